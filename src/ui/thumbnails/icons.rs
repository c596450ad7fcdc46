//! Item icons. An icon is the item's model, turned and scaled to fill its place.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI};

use egui::emath::Rot2;
use egui::{Color32, Mesh, Rect};
use glam::{Affine3A, Quat, UVec2, Vec2, Vec3Swizzles};

use super::size_in_pixels;
use crate::base::{Aabb, Guid};
use crate::content::model::PartLod;
use crate::content::{ClothingSlot, Content, ItemDef};
use crate::render::ThumbnailCamera;
use crate::scene::item_models;
use crate::sim::GunAttachments;
use crate::ui::theme::{FULL_UV, UiPen};

/// A model fills this share of its icon.
const FILL_SHARE: f32 = 0.86;

#[derive(Clone, Copy)]
pub struct ItemIconDesc<'a> {
    pub item: &'a ItemDef,
    /// The model is the item's own, or a skin's.
    pub model: &'a str,
    pub attachments: GunAttachments,
}

#[derive(PartialEq, Eq, Hash)]
struct ItemIconKey {
    item: Guid,
    model: String,
    attachments: [Option<Guid>; 5],
}

/// Keeps the bounds of each icon's models, which take a visit to every vertex to find.
#[derive(Default)]
pub struct ItemIconCache(HashMap<ItemIconKey, Aabb>);

fn icon_bounds(content: &Content, icon: ItemIconDesc, transform: Affine3A) -> Aabb {
    let mut points = Vec::new();
    for (model, local, hidden_joint) in item_models(content, icon.model, icon.attachments) {
        for face in content.models.get(model).into_iter().flat_map(|model| &model.faces) {
            let is_hidden = hidden_joint.is_some() && face.joint.as_deref() == hidden_joint;
            if face.lod != PartLod::Far && !is_hidden {
                let transform = transform * local;
                points.extend(
                    face.vertices.iter().map(|vertex| transform.transform_point3(vertex.position)),
                );
            }
        }
    }
    Aabb::from_points(points)
}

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
        let Some(painter) = pen.thumbnails else { return };
        let size = size_in_pixels(upright.size(), pen.painter.pixels_per_point());
        let ItemIconDesc { item, model, attachments } = icon;
        let transform = Affine3A::from_quat(icon_rotation(item, content));
        let key = ItemIconKey {
            item: item.guid,
            model: model.to_owned(),
            attachments: attachments.to_array(),
        };
        let bounds = *self.0.entry(key).or_insert_with(|| icon_bounds(content, icon, transform));
        let half_size = UVec2::from(size).as_vec2() * FILL_SHARE / 2.0;
        let camera = ThumbnailCamera {
            size,
            center: bounds.center().xy(),
            pixels_per_metre: (half_size
                / bounds.half_extents().xy().max(Vec2::splat(f32::EPSILON)))
            .min_element(),
            is_animated: false,
        };
        let instances =
            painter.catalog.item_instances(model, attachments, transform, |_| Affine3A::IDENTITY);
        let mut mesh = Mesh::with_texture(painter.add(camera, instances, None));
        mesh.add_rect_with_uv(upright, FULL_UV, Color32::WHITE);
        mesh.rotate(Rot2::from_angle(if is_turned { -FRAC_PI_2 } else { 0.0 }), rect.center());
        pen.painter.add(mesh);
    }
}
