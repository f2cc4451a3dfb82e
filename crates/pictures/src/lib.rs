//! Pictures of values: a chart is laid out once, as boxes and labels, and drawn as SVG or PNG.

mod layout;
mod png;
mod svg;

pub use layout::{Axis, Chart, Marks, Values};

type Colour = [u8; 3];

const WHITE: Colour = [255; 3];
const INK: Colour = [32; 3];

/// A picture of a game's values. It needs no fonts from the system.
#[derive(Clone, Debug)]
pub struct Plot {
    size: [u32; 2],
    /// The data, drawn first, within `frame`.
    cells: Vec<Patch>,
    frame: Patch,
    /// Axes and the legend's colours.
    patches: Vec<Patch>,
    labels: Vec<Label>,
}

/// A box of one colour, in pixels from the top left.
#[derive(Clone, Copy, Debug)]
struct Patch {
    at: [u32; 2],
    size: [u32; 2],
    colour: Colour,
}

#[derive(Clone, Debug)]
struct Label {
    text: String,
    /// The point of the baseline that `anchor` names.
    at: [u32; 2],
    anchor: Anchor,
    height: f32,
}

#[derive(Clone, Copy, Debug)]
enum Anchor {
    Start,
    Middle,
    End,
}
