//! An item's icon is its model, drawn once for each size that it is shown at.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI};

use egui::emath::Rot2;
use egui::{Color32, Mesh, Rect, TextureHandle, TextureOptions, pos2};
use glam::{Affine3A, Quat, Vec2, Vec3Swizzles};

use super::rasterizer::IconRasterizer;
use crate::base::Guid;
use crate::content::{ClothingSlot, Content, ItemDef};
use crate::sim::GunAttachments;
use crate::ui::theme::UiPen;

/// Of its rectangle.
const FILL_SHARE: f32 = 0.86;
const MAX_CACHED: usize = 256;

#[derive(Clone, Copy)]
pub struct ItemIconDesc<'a> {
    pub item: &'a ItemDef,
    /// The item's own, or a skin's.
    pub model: &'a str,
    pub attachments: GunAttachments,
}

#[derive(PartialEq, Eq, Hash)]
struct ItemIconKey(String, [Option<Guid>; 2], [usize; 2]);

#[derive(Default)]
pub struct ItemIconCache(HashMap<ItemIconKey, TextureHandle>);

/// Guns show their side, clothes their front, and what is held upright is laid down.
fn icon_rotation(item: &ItemDef, content: &Content) -> Quat {
    let extent =
        content.models.get(&item.model).map(|it| it.bounds.half_extents()).unwrap_or_default();
    let tilt = Quat::from_rotation_x;
    let yaw = Quat::from_rotation_y;
    match item.slot() {
        Some(ClothingSlot::Backpack) => tilt(0.15) * yaw(0.4),
        Some(ClothingSlot::Shirt | ClothingSlot::Pants | ClothingSlot::Vest) => {
            tilt(0.1) * yaw(PI - 0.15)
        }
        Some(_) => tilt(0.25) * yaw(PI - 0.55),
        None if item.piece.is_some() => tilt(0.45) * yaw(-0.55),
        None if item.size.0 == item.size.1 => tilt(0.4) * yaw(-1.0),
        None if extent.y > extent.z => Quat::from_rotation_z(-FRAC_PI_2) * yaw(-FRAC_PI_2),
        None => tilt(0.1) * yaw(-FRAC_PI_2),
    }
}

impl ItemIconCache {
    pub fn draw(
        &mut self,
        pen: &UiPen,
        content: &Content,
        subject: ItemIconDesc,
        rect: Rect,
        is_turned: bool,
    ) {
        let upright = Rect::from_center_size(
            rect.center(),
            if is_turned { rect.size().yx() } else { rect.size() },
        );
        let size = <[f32; 2]>::from(upright.size() * pen.painter.pixels_per_point())
            .map(|it| (it.round() as usize).max(1));
        let ItemIconDesc { item, model, attachments } = subject;
        if self.0.len() > MAX_CACHED {
            self.0.clear();
        }
        let key = ItemIconKey(model.to_owned(), [attachments.sight, attachments.bayonet], size);
        let texture = self.0.entry(key).or_insert_with(|| {
            let mut sketch = IconRasterizer::default();
            sketch.add_item(
                content,
                model,
                attachments,
                Affine3A::from_quat(icon_rotation(item, content)),
            );
            let bounds = sketch.bounds();
            let room = Vec2::from(size.map(|it| it as f32)) * FILL_SHARE / 2.0;
            let image = sketch.render(
                size,
                bounds.center().xy(),
                (room / bounds.half_extents().xy()).min_element(),
            );
            pen.painter.ctx().load_texture("icon", image, TextureOptions::LINEAR)
        });
        let mut mesh = Mesh::with_texture(texture.id());
        mesh.add_rect_with_uv(
            upright,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        mesh.rotate(Rot2::from_angle(if is_turned { -FRAC_PI_2 } else { 0.0 }), rect.center());
        pen.painter.add(mesh);
    }
}
