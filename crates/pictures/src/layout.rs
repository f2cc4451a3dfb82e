//! Lays out a chart as a display list: binned data, axes and a legend.

use super::{Anchor, Colour, INK, Label, Patch, Plot, WHITE};

// The margins around the data, in pixels.
const LEFT: u32 = 90;
const TOP: u32 = 84;
const BOTTOM: u32 = 60;
const LEGEND_WIDTH: u32 = 230;

const LEGEND_PITCH: u32 = 24;
/// Room for the longest title.
const LEAST_WIDTH: u32 = 900;
const TICK_LENGTH: u32 = 6;

// The heights of text.
const TITLE: f32 = 20.0;
const AXIS_NAME: f32 = 15.0;
const TEXT: f32 = 14.0;

// These differ in lightness, as the ramp of Grundy values does, so no reader needs their hues.
const LOST: Colour = [0; 3];
const WON: Colour = [0xCF, 0xE4, 0xF3];
const DOT: Colour = [0x00, 0x72, 0xB2];

const LOSES: &str = "the player to move loses";
const WINS: &str = "the player to move wins";

pub struct Axis {
    pub name: String,
    /// It runs from 0 to this.
    pub most: u64,
}

pub enum Marks {
    /// For one variable: each of its values with the position's value.
    Points(Vec<(u64, u32)>),
    /// For two: the least value in each bin, row by row from the bottom, where there is a position.
    Map(Axis, Vec<Option<u32>>),
}

pub struct Chart {
    pub title: String,
    pub subtitle: String,
    pub grundy: bool,
    pub across: Axis,
    pub marks: Marks,
}

impl Axis {
    /// The most bins on each side of a map.
    const MAP: u32 = 600;

    fn bins(&self, most: u32) -> u32 {
        self.most.saturating_add(1).min(most.into()) as u32
    }

    fn bin(&self, number: u64, bins: u32) -> u32 {
        (u128::from(number) * u128::from(bins) / (u128::from(self.most) + 1)) as u32
    }

    pub fn map_bins(&self) -> usize {
        self.bins(Self::MAP) as usize
    }

    pub fn map_bin(&self, number: u64) -> usize {
        self.bin(number, self.bins(Self::MAP)) as usize
    }

    /// Round numbers to label.
    fn ticks(&self) -> impl Iterator<Item = u64> {
        // Long numbers leave room for fewer labels.
        let wanted = if self.most > 9_999_999 { 3 } else { 8 };
        let mut steps = (0..19).flat_map(|power| [1, 2, 5].map(|lead| lead * 10u64.pow(power)));
        let step = steps.find(|step| self.most / step <= wanted).unwrap_or(self.most);
        (0..=self.most / step).map(move |tick| tick * step)
    }
}

/// An axis in pixels: so many bins, each so wide.
#[derive(Clone, Copy)]
struct Scale {
    bins: u32,
    pitch: u32,
}

impl Scale {
    fn new(axis: &Axis, most_bins: u32, pixels: u32) -> Self {
        let bins = axis.bins(most_bins);
        Self { bins, pitch: (pixels / bins).max(1) }
    }

    fn length(self) -> u32 {
        self.bins * self.pitch
    }

    fn middle(self, axis: &Axis, number: u64) -> u32 {
        axis.bin(number, self.bins) * self.pitch + self.pitch / 2
    }
}

/// The colour of a Grundy value.
fn ramp(value: u32, highest: u32) -> Colour {
    // The colours come in steps, so that neighbours join into runs.
    const STEPS: f64 = 32.0;
    // The darkest part of the ramp is left out, to keep it apart from the lost positions.
    const DARKEST: f64 = 0.25;
    if value == 0 {
        return LOST;
    }
    let share = f64::from(value - 1) / f64::from(highest.saturating_sub(1).max(1));
    let stepped = (share * STEPS).round() / STEPS;
    colorous::VIRIDIS.eval_continuous(DARKEST + (1.0 - DARKEST) * stepped).as_array()
}

/// Text that is safe in XML and fits on its line.
fn fitted(text: &str, most: usize) -> String {
    let safe =
        |c: char| if c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}') { ' ' } else { c };
    let mut kept: String = text.chars().take(most).map(safe).collect();
    if text.chars().count() > most {
        kept.push('…');
    }
    kept
}

/// A chart's marks as coloured bins.
struct Grid {
    up: Axis,
    /// Whether the vertical axis runs from `lose` to `win`, in place of numbers.
    up_is_outcome: bool,
    /// Across, and up.
    scales: [Scale; 2],
    /// Row by row from the bottom.
    colours: Vec<Option<Colour>>,
    legend: Vec<(Colour, String)>,
}

impl Grid {
    fn of_points(across: &Axis, points: Vec<(u64, u32)>, grundy: bool) -> Self {
        let highest = points.iter().map(|&(_, value)| value).max().unwrap_or(0).max(1);
        let (name, height) = if grundy { ("Grundy value", 440) } else { ("outcome", 160) };
        let up = Axis { name: name.to_owned(), most: highest.into() };
        let columns = Scale::new(across, 400, 800);
        let rows = Scale::new(&up, 220, height);
        let mut colours = vec![None; (columns.bins * rows.bins) as usize];
        for (number, value) in points {
            let row = up.bin(value.into(), rows.bins);
            let column = across.bin(number, columns.bins);
            let cell = &mut colours[(row * columns.bins + column) as usize];
            *cell = if value == 0 { Some(LOST) } else { cell.or(Some(DOT)) };
        }
        let legend = vec![(LOST, LOSES.to_owned()), (DOT, WINS.to_owned())];
        Self { up, up_is_outcome: !grundy, scales: [columns, rows], colours, legend }
    }

    fn of_map(across: &Axis, up: Axis, values: Vec<Option<u32>>, grundy: bool) -> Self {
        let highest = values.iter().flatten().copied().max().unwrap_or(0);
        let colour = |value: u32| match value {
            0 => LOST,
            _ if grundy => ramp(value, highest),
            _ => WON,
        };
        let mut legend =
            vec![(LOST, if grundy { format!("0: {LOSES}") } else { LOSES.to_owned() })];
        // The legend shows round values, with 1 in place of 0 unless 1 is among them already.
        let range = Axis { name: String::new(), most: highest.into() };
        for tick in range.ticks().skip(usize::from(highest <= 8)) {
            let value = (tick as u32).max(1);
            let text = if grundy { format!("Grundy value {value}") } else { WINS.to_owned() };
            legend.push((colour(value), text));
        }
        if values.contains(&None) {
            legend.push((WHITE, "no position".to_owned()));
        }
        let scales = [across, &up].map(|axis| Scale::new(axis, Axis::MAP, 640));
        let colours = values.into_iter().map(|value| value.map(colour)).collect();
        Self { up, up_is_outcome: false, scales, colours, legend }
    }
}

impl Chart {
    pub fn plot(self) -> Plot {
        let Chart { title, subtitle, grundy, across, marks } = self;
        let grid = match marks {
            Marks::Points(points) => Grid::of_points(&across, points, grundy),
            Marks::Map(up, values) => Grid::of_map(&across, up, values, grundy),
        };
        let [width, height] = grid.scales.map(Scale::length);
        let legend_height = LEGEND_PITCH * grid.legend.len() as u32 + 20;
        let mut plot = Plot {
            size: [
                (LEFT + width + LEGEND_WIDTH).max(LEAST_WIDTH),
                TOP + legend_height.max(height + BOTTOM),
            ],
            cells: cells(&grid.colours, grid.scales),
            frame: Patch { at: [LEFT, TOP], size: [width, height], colour: WHITE },
            patches: Vec::new(),
            labels: Vec::new(),
        };
        plot.label(&fitted(&title, 60), [LEFT, 28], Anchor::Start, TITLE);
        plot.label(&fitted(&subtitle, 120), [LEFT, 50], Anchor::Start, TEXT);
        plot.add_axes(&across, &grid);
        plot.add_legend(&grid.legend);
        plot
    }
}

/// The coloured bins as boxes, with equal neighbours in a row joined.
fn cells(colours: &[Option<Colour>], [across, up]: [Scale; 2]) -> Vec<Patch> {
    let mut cells = Vec::new();
    for (row, colours) in (0..).zip(colours.chunks(across.bins as usize)) {
        let mut x = LEFT;
        for run in colours.chunk_by(|a, b| a == b) {
            let size = [run.len() as u32 * across.pitch, up.pitch];
            if let Some(colour) = run[0] {
                let y = TOP + (up.bins - 1 - row) * up.pitch;
                cells.push(Patch { at: [x, y], size, colour });
            }
            x += size[0];
        }
    }
    cells
}

impl Plot {
    fn add_axes(&mut self, across: &Axis, grid: &Grid) {
        let [width, height] = self.frame.size;
        let [columns, rows] = grid.scales;
        let bottom = TOP + height;
        let below_axis = [LEFT + width / 2, bottom + 46];
        self.label(&fitted(&across.name, 40), below_axis, Anchor::Middle, AXIS_NAME);
        // A long name would not fit to the left of its axis.
        let anchor = if grid.up.name.chars().count() > 10 { Anchor::Middle } else { Anchor::End };
        self.label(&fitted(&grid.up.name, 40), [LEFT - 8, TOP - 12], anchor, AXIS_NAME);
        self.ink([LEFT - 1, TOP], [1, height + 1]);
        self.ink([LEFT, bottom], [width, 1]);
        for tick in across.ticks() {
            let x = LEFT + columns.middle(across, tick);
            self.ink([x, bottom], [1, TICK_LENGTH]);
            self.label(&tick.to_string(), [x, bottom + 22], Anchor::Middle, TEXT);
        }
        for tick in grid.up.ticks() {
            let y = bottom - 1 - rows.middle(&grid.up, tick);
            let text = if grid.up_is_outcome {
                ["lose", "win"][tick as usize].to_owned()
            } else {
                tick.to_string()
            };
            self.ink([LEFT - TICK_LENGTH, y], [TICK_LENGTH, 1]);
            self.label(&text, [LEFT - 10, y + 5], Anchor::End, TEXT);
        }
    }

    /// Each entry is a swatch in a border of ink, with its text beside it.
    fn add_legend(&mut self, legend: &[(Colour, String)]) {
        const SWATCH: u32 = 14;
        let x = LEFT + self.frame.size[0] + 18;
        for (row, (colour, text)) in (0..).zip(legend) {
            let y = TOP + row * LEGEND_PITCH;
            self.ink([x, y], [SWATCH + 2; 2]);
            self.patches.push(Patch { at: [x + 1, y + 1], size: [SWATCH; 2], colour: *colour });
            self.label(text, [x + SWATCH + 10, y + 13], Anchor::Start, TEXT);
        }
    }

    fn ink(&mut self, at: [u32; 2], size: [u32; 2]) {
        self.patches.push(Patch { at, size, colour: INK });
    }

    fn label(&mut self, text: &str, at: [u32; 2], anchor: Anchor, height: f32) {
        self.labels.push(Label { text: text.to_owned(), at, anchor, height });
    }
}
