//! Draws a plot as SVG.

use super::png::Canvas;
use super::{Anchor, Label, Patch, Plot};
use base64::prelude::{BASE64_STANDARD, Engine};

/// More boxes of data than this are embedded as one small image.
const MOST_BOXES: usize = 6000;

/// One element for boxes of the same colour.
fn path(patches: &[Patch]) -> String {
    let outline = |Patch { at: [x, y], size: [width, height], .. }: &Patch| {
        format!("M{x} {y}h{width}v{height}h-{width}z")
    };
    let [red, green, blue] = patches[0].colour;
    format!(
        "<path fill=\"#{red:02x}{green:02x}{blue:02x}\" d=\"{}\"/>\n",
        patches.iter().map(outline).collect::<String>()
    )
}

fn text(Label { text, at: [x, y], anchor, height }: &Label) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let anchor = match anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    format!(
        "<text x=\"{x}\" y=\"{y}\" font-size=\"{height}\" text-anchor=\"{anchor}\">{text}</text>\n"
    )
}

impl Plot {
    /// The text of an SVG file.
    pub fn svg(&self) -> String {
        let mut patches = Vec::new();
        let mut image = String::new();
        if self.cells.len() > MOST_BOXES {
            let Patch { at: [x, y], size: [width, height], .. } = self.frame;
            let png = Canvas::new(self.frame, self.cells.iter()).encode();
            let data = BASE64_STANDARD.encode(png);
            image = format!(
                "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" href=\"data:image/png;base64,{data}\"/>\n"
            );
        } else {
            patches.extend(&self.cells);
            patches.sort_by_key(|patch: &Patch| patch.colour);
        }
        patches.extend(&self.patches);
        let paths: String = patches.chunk_by(|a, b| a.colour == b.colour).map(path).collect();
        let labels: String = self.labels.iter().map(text).collect();
        let [width, height] = self.size;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"sans-serif\" fill=\"#202020\" shape-rendering=\"crispEdges\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{image}{paths}{labels}</svg>\n"
        )
    }
}
