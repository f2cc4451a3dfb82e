//! Where everything in a chart goes.

use super::{Colour, INK, Label, Patch, Plot, WHITE};

const LEFT: u32 = 90;
const TOP: u32 = 84;
const LEGEND_WIDTH: u32 = 230;
// These differ in lightness, as the ramp of Grundy values does, so no reader needs their hues.
const LOST: Colour = [0; 3];
const WON: Colour = [0xCF, 0xE4, 0xF3];
const DOT: Colour = [0x00, 0x72, 0xB2];

pub(crate) struct Axis {
    pub(crate) name: String,
    /// It runs from 0 to this.
    pub(crate) most: u64,
}

pub(crate) enum Marks {
    /// For one variable: each of its values with the position's value.
    Points(Vec<(u64, u32)>),
    /// For two: the least value in each bin, row by row from the bottom, where there is a position.
    Map(Axis, Vec<Option<u32>>),
}

pub(crate) struct Chart {
    pub(crate) title: String,
    pub(crate) subtitle: String,
    pub(crate) grundy: bool,
    pub(crate) across: Axis,
    pub(crate) marks: Marks,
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

    pub(crate) fn map_bins(&self) -> usize {
        self.bins(Self::MAP) as usize
    }

    pub(crate) fn map_bin(&self, number: u64) -> usize {
        self.bin(number, self.bins(Self::MAP)) as usize
    }

    /// Round numbers to label.
    fn ticks(&self) -> impl Iterator<Item = u64> {
        let wanted = if self.most > 9_999_999 { 3 } else { 8 };
        let steps = (0..19).flat_map(|power| [1, 2, 5].map(|lead| lead * 10u64.pow(power)));
        let step = steps.into_iter().find(|step| self.most / step <= wanted).unwrap_or(self.most);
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

fn ramp(value: u32, highest: u32) -> Colour {
    // In steps, so that neighbours join into runs. The darkest end is left to the lost positions.
    let share = f64::from(value.saturating_sub(1)) / f64::from(highest.saturating_sub(1).max(1));
    if value == 0 {
        LOST
    } else {
        colorous::VIRIDIS.eval_continuous(0.25 + 0.75 * (share * 32.0).round() / 32.0).as_array()
    }
}

/// Text that is safe in XML and fits on its line.
fn fitted(text: &str, most: usize) -> String {
    let kept = text
        .chars()
        .map(|c| if c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}') { ' ' } else { c });
    kept.take(most).chain((text.chars().count() > most).then_some('…')).collect()
}

impl Chart {
    pub(crate) fn plot(self) -> Plot {
        let Chart { title, subtitle, grundy, across, marks } = self;
        let (mut legend, by_outcome) = (Vec::new(), !grundy && matches!(marks, Marks::Points(_)));
        let (up, scales, colours) = match marks {
            Marks::Points(points) => {
                let highest = points.iter().map(|point| point.1).max().unwrap_or(0).max(1);
                let up = Axis {
                    name: if grundy { "Grundy value" } else { "outcome" }.to_owned(),
                    most: highest.into(),
                };
                let scales = [
                    Scale::new(&across, 400, 800),
                    Scale::new(&up, 220, if grundy { 440 } else { 160 }),
                ];
                let mut colours = vec![None; (scales[0].bins * scales[1].bins) as usize];
                for (number, value) in points {
                    let cell = &mut colours[(up.bin(value.into(), scales[1].bins) * scales[0].bins
                        + across.bin(number, scales[0].bins))
                        as usize];
                    *cell = if value == 0 { Some(LOST) } else { cell.or(Some(DOT)) };
                }
                legend.extend([
                    (LOST, "the player to move loses".to_owned()),
                    (DOT, "the player to move wins".to_owned()),
                ]);
                (up, scales, colours)
            }
            Marks::Map(up, values) => {
                let (highest, scales) = (
                    values.iter().flatten().copied().max().unwrap_or(0),
                    [&across, &up].map(|axis| Scale::new(axis, Axis::MAP, 640)),
                );
                let colour = |value: u32| {
                    if grundy {
                        ramp(value, highest)
                    } else if value == 0 {
                        LOST
                    } else {
                        WON
                    }
                };
                legend.push((
                    LOST,
                    format!("{}the player to move loses", if grundy { "0: " } else { "" }),
                ));
                let shown = Axis { name: String::new(), most: highest.into() };
                let shown =
                    shown.ticks().map(|tick| (tick as u32).max(1)).skip(usize::from(highest <= 8));
                legend.extend(shown.map(|value| {
                    (
                        colour(value),
                        if grundy {
                            format!("Grundy value {value}")
                        } else {
                            "the player to move wins".to_owned()
                        },
                    )
                }));
                legend.extend(values.contains(&None).then(|| (WHITE, "no position".to_owned())));
                (up, scales, values.into_iter().map(|value| value.map(colour)).collect())
            }
        };
        let [width, height] = scales.map(Scale::length);
        let frame = Patch { at: [LEFT, TOP], size: [width, height], colour: WHITE };
        let size = [
            (LEFT + width + LEGEND_WIDTH).max(900),
            (TOP + height + 60).max(TOP + 24 * legend.len() as u32 + 20),
        ];
        let mut plot = Plot {
            size,
            cells: cells(&colours, scales),
            frame,
            patches: Vec::new(),
            labels: Vec::new(),
        };
        plot.label(&fitted(&title, 60), [LEFT, 28], 0.0, 20.0);
        plot.label(&fitted(&subtitle, 120), [LEFT, 50], 0.0, 14.0);
        plot.label(&fitted(&across.name, 40), [LEFT + width / 2, TOP + height + 46], 0.5, 15.0);
        plot.label(
            &fitted(&up.name, 40),
            [LEFT - 8, TOP - 12],
            if up.name.chars().count() > 10 { 0.5 } else { 1.0 },
            15.0,
        );
        plot.ink([LEFT - 1, TOP], [1, height + 1]);
        plot.ink([LEFT, TOP + height], [width, 1]);
        for tick in across.ticks() {
            let x = LEFT + scales[0].middle(&across, tick);
            plot.ink([x, TOP + height], [1, 6]);
            plot.label(&tick.to_string(), [x, TOP + height + 22], 0.5, 14.0);
        }
        for tick in up.ticks() {
            let y = TOP + height - 1 - scales[1].middle(&up, tick);
            plot.ink([LEFT - 6, y], [6, 1]);
            plot.label(
                &if by_outcome {
                    ["lose", "win"][tick as usize].to_owned()
                } else {
                    tick.to_string()
                },
                [LEFT - 10, y + 5],
                1.0,
                14.0,
            );
        }
        for (y, (colour, text)) in (TOP..).step_by(24).zip(legend) {
            plot.ink([LEFT + width + 18, y], [16, 16]);
            plot.patches.push(Patch { at: [LEFT + width + 19, y + 1], size: [14, 14], colour });
            plot.label(&text, [LEFT + width + 42, y + 13], 0.0, 14.0);
        }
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
            cells.extend(run[0].map(|colour| Patch {
                at: [x, TOP + (up.bins - 1 - row) * up.pitch],
                size,
                colour,
            }));
            x += size[0];
        }
    }
    cells
}

impl Plot {
    fn ink(&mut self, at: [u32; 2], size: [u32; 2]) {
        self.patches.push(Patch { at, size, colour: INK });
    }

    fn label(&mut self, text: &str, at: [u32; 2], anchor: f32, height: f32) {
        self.labels.push(Label { text: text.to_owned(), at, anchor, height });
    }
}
