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
const DRAWN: Colour = [0xE6, 0x9F, 0x00];
const DOT: Colour = [0x00, 0x72, 0xB2];

const LOSES: &str = "the player to move loses";
const WINS: &str = "the player to move wins";
const DRAWS: &str = "a draw";

pub struct Axis {
    pub name: String,
    /// The number at its start. Its places count from there, up to `most`.
    pub least: i64,
    pub most: u64,
}

pub enum Marks {
    /// For one variable: each of its values with the position's value.
    Points(Vec<(u64, u64)>),
    /// For two: the least value in each bin, row by row from the bottom, where there is a position.
    Map(Axis, Vec<Option<u64>>),
}

/// What the values of the marks are.
#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    /// 0 for a loss, and 1 for a win.
    Outcomes,
    /// 0 for a loss, 1 for a draw and 2 for a win.
    WithDraws,
    Grundy,
    /// How far each score is above this one.
    Scores(i64),
}

pub struct Chart {
    pub title: String,
    pub subtitle: String,
    pub values: Values,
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

    fn label(&self, place: u64) -> String {
        (i128::from(self.least) + i128::from(place)).to_string()
    }

    /// The places of round numbers.
    fn ticks(&self) -> impl Iterator<Item = u64> {
        // Long numbers leave room for fewer labels.
        let wanted = if self.most > 9_999_999 { 3 } else { 8 };
        let mut steps = (0..19).flat_map(|power| [1, 2, 5].map(|lead| lead * 10u64.pow(power)));
        let step = steps.find(|step| self.most / step <= wanted).unwrap_or(self.most);
        let first = (-i128::from(self.least)).rem_euclid(step.into()) as u64;
        (0..=(self.most - first) / step).map(move |tick| first + tick * step)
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

/// The colour of a Grundy value, or of a score.
fn ramp(value: u64, highest: u64) -> Colour {
    // The colours come in steps, so that neighbours join into runs.
    const STEPS: f64 = 32.0;
    // The darkest part of the ramp is left out, to keep it apart from the lost positions.
    const DARKEST: f64 = 0.25;
    if value == 0 {
        return LOST;
    }
    let share = (value - 1) as f64 / highest.saturating_sub(1).max(1) as f64;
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
    /// What the vertical axis has in place of numbers, if anything.
    up_words: &'static [&'static str],
    /// Across, and up.
    scales: [Scale; 2],
    /// Row by row from the bottom.
    colours: Vec<Option<Colour>>,
    legend: Vec<(Colour, String)>,
}

impl Values {
    /// An axis for values up to this one.
    fn axis(self, highest: u64) -> Axis {
        let (name, least, most) = match self {
            Self::Outcomes => ("outcome", 0, 1),
            Self::WithDraws => ("outcome", 0, 2),
            Self::Grundy => ("Grundy value", 0, highest),
            Self::Scores(least) => ("score", least, highest),
        };
        Axis { name: name.to_owned(), least, most }
    }

    /// The colour and the words for the outcome that a value stands for, if it does.
    fn outcome(self, value: u64, won: Colour) -> Option<(Colour, String)> {
        let (colour, text) = match (self, value) {
            (Self::Scores(_), _) => return None,
            (_, 0) => (LOST, LOSES),
            (Self::WithDraws, 1) => (DRAWN, DRAWS),
            _ => (won, WINS),
        };
        Some((colour, text.to_owned()))
    }
}

impl Grid {
    fn of_points(across: &Axis, points: Vec<(u64, u64)>, kind: Values) -> Self {
        let up = kind.axis(points.iter().map(|&(_, value)| value).max().unwrap_or(0).max(1));
        let up_words: &[_] = match kind {
            Values::Outcomes => &["lose", "win"],
            Values::WithDraws => &["lose", "draw", "win"],
            _ => &[],
        };
        let columns = Scale::new(across, 400, 800);
        let rows = Scale::new(&up, 220, if up_words.is_empty() { 440 } else { 160 });
        let mut colours = vec![None; (columns.bins * rows.bins) as usize];
        for (number, value) in points {
            let row = up.bin(value, rows.bins);
            let column = across.bin(number, columns.bins);
            let cell = &mut colours[(row * columns.bins + column) as usize];
            let colour = kind.outcome(value, DOT).map_or(DOT, |(colour, _)| colour);
            *cell = if colour == LOST { Some(LOST) } else { cell.or(Some(colour)) };
        }
        let shown = 0..up_words.len().max(2) as u64;
        let legend = shown.filter_map(|value| kind.outcome(value, DOT)).collect();
        Self { up, up_words, scales: [columns, rows], colours, legend }
    }

    fn of_map(across: &Axis, up: Axis, values: Vec<Option<u64>>, kind: Values) -> Self {
        let highest = values.iter().flatten().copied().max().unwrap_or(0);
        let range = kind.axis(highest);
        let entry = |value: u64| match (kind, kind.outcome(value, WON)) {
            (Values::Grundy, _) if value == 0 => (LOST, format!("0: {LOSES}")),
            (Values::Grundy, _) => (ramp(value, highest), format!("Grundy value {value}")),
            (_, Some(outcome)) => outcome,
            (_, None) => (ramp(value + 1, highest + 1), format!("score {}", range.label(value))),
        };
        // The legend shows round values, and the least Grundy value that wins.
        let mut shown: Vec<_> =
            range.ticks().chain((kind == Values::Grundy).then_some(1)).collect();
        shown.sort_unstable();
        shown.dedup();
        let mut legend: Vec<_> = shown.into_iter().filter(|&it| it <= highest).map(entry).collect();
        let colour = |value: u64| entry(value).0;
        if values.contains(&None) {
            legend.push((WHITE, "no position".to_owned()));
        }
        let scales = [across, &up].map(|axis| Scale::new(axis, Axis::MAP, 640));
        let colours = values.into_iter().map(|value| value.map(colour)).collect();
        Self { up, up_words: &[], scales, colours, legend }
    }
}

impl Chart {
    pub fn plot(self) -> Plot {
        let Chart { title, subtitle, values: kind, across, marks } = self;
        let grid = match marks {
            Marks::Points(points) => Grid::of_points(&across, points, kind),
            Marks::Map(up, values) => Grid::of_map(&across, up, values, kind),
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
            self.label(&across.label(tick), [x, bottom + 22], Anchor::Middle, TEXT);
        }
        for tick in grid.up.ticks() {
            let y = bottom - 1 - rows.middle(&grid.up, tick);
            let word = grid.up_words.get(tick as usize);
            let text = word.map_or(grid.up.label(tick), |word| (*word).to_owned());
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
