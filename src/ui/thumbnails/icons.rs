//! Item icons. An icon is the item's model, rendered once for each size that it is shown at.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI};

use egui::emath::Rot2;
use egui::{Color32, Mesh, Rect, TextureHandle, TextureOptions};
use glam::{Affine3A, Quat, Vec2, Vec3Swizzles};

use super::rasterizer::IconRasterizer;
use crate::base::Guid;
use crate::content::{ClothingSlot, Content, ItemDef};
use crate::sim::GunAttachments;
use crate::ui::theme::{FULL_UV, UiPen};

/// A model fills this share of its icon.
const FILL_SHARE: f32 = 0.86;
const MAX_CACHED: usize = 256;

#[derive(Clone, Copy)]
pub struct ItemIconDesc<'a> {
    pub item: &'a ItemDef,
    /// The model is the item's own, or a skin's.
    pub model: &'a str,
    pub attachments: GunAttachments,
}

#[derive(PartialEq, Eq, Hash)]
struct ItemIconKey {
    model: String,
    sight: Option<Guid>,
    bayonet: Option<Guid>,
    size: [usize; 2],
}

#[derive(Default)]
pub struct ItemIconCache(HashMap<ItemIconKey, TextureHandle>);

/// Guns show their side, clothes show their front, and an upright item is laid on its side.
fn icon_rotation(item: &ItemDef, content: &Content) -> Quat {
    let extent = content
        .models
        .get(&item.model)
        .map(|model| model.bounds.half_extents())
        .unwrap_or_default();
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
        icon: ItemIconDesc,
        rect: Rect,
        is_turned: bool,
    ) {
        let upright = Rect::from_center_size(
            rect.center(),
            if is_turned { rect.size().yx() } else { rect.size() },
        );
        let size = <[f32; 2]>::from(upright.size() * pen.painter.pixels_per_point())
            .map(|side| (side.round() as usize).max(1));
        let ItemIconDesc { item, model, attachments } = icon;
        if self.0.len() > MAX_CACHED {
            self.0.clear();
        }
        let key = ItemIconKey {
            model: model.to_owned(),
            sight: attachments.sight,
            bayonet: attachments.bayonet,
            size,
        };
        let texture = self.0.entry(key).or_insert_with(|| {
            let mut rasterizer = IconRasterizer::default();
            rasterizer.add_item(
                content,
                model,
                attachments,
                Affine3A::from_quat(icon_rotation(item, content)),
            );
            let bounds = rasterizer.bounds();
            let half_size = Vec2::from(size.map(|side| side as f32)) * FILL_SHARE / 2.0;
            let image = rasterizer.render(
                size,
                bounds.center().xy(),
                (half_size / bounds.half_extents().xy()).min_element(),
            );
            pen.painter.ctx().load_texture("icon", image, TextureOptions::LINEAR)
        });
        let mut mesh = Mesh::with_texture(texture.id());
        mesh.add_rect_with_uv(upright, FULL_UV, Color32::WHITE);
        mesh.rotate(Rot2::from_angle(if is_turned { -FRAC_PI_2 } else { 0.0 }), rect.center());
        pen.painter.add(mesh);
    }
}
