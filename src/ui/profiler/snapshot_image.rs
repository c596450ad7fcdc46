//! Turns a texture's snapshot into an image that egui can draw.

use egui::{Color32, ColorImage, Rect, TextureHandle, TextureOptions, Vec2, pos2};

use crate::profile::{TexelMapping, TextureSnapshot};
use crate::ui::theme::{FULL_UV, UiPen};

/// The image has a pixel for each of the screen's, so that a magnified texel stays square and sharp.
#[derive(Default)]
pub struct SnapshotImage {
    made: Option<(ImageKey, TextureHandle)>,
}

#[derive(Clone, PartialEq)]
struct ImageKey {
    /// A change of adapter replaces the context, and its textures with it.
    context: egui::Context,
    region: Rect,
    mapping: TexelMapping,
    pixels: [usize; 2],
}

/// Returns the largest rectangle in `room` that has the snapshot's shape.
pub fn fit(snapshot: &TextureSnapshot, room: Rect) -> Rect {
    let size = Vec2::from(snapshot.size.map(|side| side as f32));
    Rect::from_min_size(room.min, size * (room.size() / size).min_elem())
}

/// Returns the texel at `uv`, which runs from 0 to 1 over the whole snapshot.
pub fn texel_at(snapshot: &TextureSnapshot, uv: egui::Pos2) -> [u32; 2] {
    let [width, height] = snapshot.size;
    [(uv.x, width), (uv.y, height)].map(|(at, side)| ((at * side as f32) as u32).min(side - 1))
}

impl SnapshotImage {
    /// Fills `rect` with the `region` of `snapshot`, which is in UVs.
    pub fn draw(
        &mut self,
        pen: &UiPen,
        rect: Rect,
        snapshot: &TextureSnapshot,
        region: Rect,
        mapping: TexelMapping,
    ) {
        let context = pen.painter.ctx();
        let size = rect.size() * pen.painter.pixels_per_point();
        let pixels = [size.x, size.y].map(|side| (side.round() as usize).max(1));
        let key = ImageKey { context: context.clone(), region, mapping, pixels };
        self.made.take_if(|(made, _)| *made != key);
        let (_, texture) = self.made.get_or_insert_with(|| {
            let image = render(snapshot, &key);
            (key, context.load_texture("snapshot", image, TextureOptions::NEAREST))
        });
        pen.painter.image(texture.id(), rect, FULL_UV, Color32::WHITE);
    }
}

fn render(snapshot: &TextureSnapshot, key: &ImageKey) -> ColorImage {
    let [width, height] = key.pixels;
    let mut bytes = Vec::with_capacity(3 * width * height);
    for y in 0..height {
        for x in 0..width {
            let inside = pos2((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32);
            let texel = texel_at(snapshot, key.region.lerp_inside(inside.to_vec2()));
            bytes.extend(snapshot.color(snapshot.value(texel).unwrap_or_default(), key.mapping));
        }
    }
    ColorImage::from_rgb(key.pixels, &bytes)
}
