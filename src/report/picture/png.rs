//! Draws a plot as pixels, with an embedded font.

use super::{Colour, INK, Label, Patch, Plot, WHITE};
use ab_glyph::{Font, FontRef, ScaleFont, point};

pub(super) struct Canvas {
    area: Patch,
    pixels: Vec<Colour>,
}

impl Canvas {
    /// The patches, which all lie inside `area`.
    pub(super) fn new<'a>(area: Patch, patches: impl Iterator<Item = &'a Patch>) -> Self {
        let mut pixels = vec![area.colour; (area.size[0] * area.size[1]) as usize];
        for Patch { at: [x, y], size: [width, height], colour } in patches {
            for row in y - area.at[1]..y - area.at[1] + height {
                pixels[(row * area.size[0] + x - area.at[0]) as usize..][..*width as usize]
                    .fill(*colour);
            }
        }
        Self { area, pixels }
    }

    fn write(&mut self, label: &Label, font: &FontRef) {
        let font = font.as_scaled(label.height * 1.15);
        let width: f32 = label.text.chars().map(|c| font.h_advance(font.glyph_id(c))).sum();
        let mut x = (label.at[0] as f32 - label.anchor * width).round();
        for mut glyph in label.text.chars().map(|c| font.scaled_glyph(c)) {
            glyph.position = point(x, label.at[1] as f32);
            x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let [x, y] = [(x, corner.x), (y, corner.y)]
                    .map(|(offset, from)| offset.wrapping_add_signed(from as i32));
                if x < self.area.size[0] && y < self.area.size[1] {
                    // The font is a light one, so its edges are darkened.
                    let (pixel, cover) = (
                        &mut self.pixels[(y * self.area.size[0] + x) as usize],
                        cover.min(1.0).powf(0.6),
                    );
                    *pixel = [0, 1, 2].map(|at| {
                        (f32::from(pixel[at]) * (1.0 - cover) + f32::from(INK[at]) * cover) as u8
                    });
                }
            });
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
        self.labels.iter().for_each(|label| canvas.write(label, &font));
        canvas.encode()
    }
}
