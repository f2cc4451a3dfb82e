//! Rasterises a plot, with an embedded font.

use super::{Anchor, Colour, INK, Label, Patch, Plot, WHITE};
use ab_glyph::{Font, FontRef, ScaleFont, point};

/// The embedded font is scaled by this to look as large as the SVG's text.
const FONT_SCALE: f32 = 1.15;
/// The font is a light one, so the coverage of its edges is raised to this power to darken them.
const EDGE_GAMMA: f32 = 0.6;

pub(super) struct Canvas {
    area: Patch,
    pixels: Vec<Colour>,
}

impl Canvas {
    /// The patches, which all lie inside `area`.
    pub(super) fn new<'a>(area: Patch, patches: impl Iterator<Item = &'a Patch>) -> Self {
        let mut pixels = vec![area.colour; (area.size[0] * area.size[1]) as usize];
        for Patch { at: [x, y], size: [width, height], colour } in patches {
            let left = x - area.at[0];
            let top = y - area.at[1];
            for row in top..top + height {
                let start = (row * area.size[0] + left) as usize;
                pixels[start..][..*width as usize].fill(*colour);
            }
        }
        Self { area, pixels }
    }

    fn write(&mut self, label: &Label, font: &FontRef) {
        let font = font.as_scaled(label.height * FONT_SCALE);
        let width: f32 = label.text.chars().map(|c| font.h_advance(font.glyph_id(c))).sum();
        let before_anchor = match label.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => width / 2.0,
            Anchor::End => width,
        };
        let mut x = (label.at[0] as f32 - before_anchor).round();
        for mut glyph in label.text.chars().map(|c| font.scaled_glyph(c)) {
            glyph.position = point(x, label.at[1] as f32);
            x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let x = x.wrapping_add_signed(corner.x as i32);
                let y = y.wrapping_add_signed(corner.y as i32);
                self.blend_ink(x, y, cover.min(1.0).powf(EDGE_GAMMA));
            });
        }
    }

    /// Covers a share of a pixel with ink, unless it is off the canvas.
    fn blend_ink(&mut self, x: u32, y: u32, cover: f32) {
        let [width, height] = self.area.size;
        if x < width && y < height {
            for (channel, ink) in self.pixels[(y * width + x) as usize].iter_mut().zip(INK) {
                *channel = (f32::from(*channel) * (1.0 - cover) + f32::from(ink) * cover) as u8;
            }
        }
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.area.size[0], self.area.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::NoFilter);
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()));
        written.expect("the pixels fill the size, and memory takes any bytes");
        bytes
    }
}

impl Plot {
    /// The bytes of a PNG file. Its font has Latin, Greek and Cyrillic letters.
    pub fn png(&self) -> Vec<u8> {
        let mut canvas = Canvas::new(
            Patch { at: [0, 0], size: self.size, colour: WHITE },
            self.cells.iter().chain(&self.patches),
        );
        let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT)
            .expect("the embedded font is sound");
        for label in &self.labels {
            canvas.write(label, &font);
        }
        canvas.encode()
    }
}
