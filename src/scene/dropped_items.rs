//! Adds dropped items to the frame, with their glints and fuses.

use std::ops::Range;

use glam::{Affine3A, Vec3, Vec4};

use super::{FrameContext, ModelCatalog};
use crate::base::smoothstep;
use crate::render::{EffectSprite, EntityId, MeshInstance, SpriteShape, ViewportFrame};
use crate::sim::DroppedItemState;

/// The lists start with room for this many items, so that a steady frame does not allocate.
const RESERVED_ITEMS: usize = 512;

/// A live grenade glows, so that it can be seen and fled.
const FUSE_RADIUS: f32 = 0.22;
const FUSE_COLOR: Vec4 = Vec4::new(1.6, 0.4, 0.08, 0.0);

const GLINT_SECONDS: f64 = 2.5;
const GLINT_RANGE: f32 = 14.0;
const GLINT_COLOR: Vec4 = Vec4::new(0.9, 0.55, 0.2, 0.0);

/// Most items lie still, so each keeps the last frame's instances until its state changes.
#[derive(Default)]
pub struct DroppedItemVisuals {
    last_frame: InstancedItems,
    this_frame: InstancedItems,
}

struct InstancedItems {
    items: Vec<(DroppedItemState, Range<usize>)>,
    instances: Vec<MeshInstance>,
}

impl Default for InstancedItems {
    fn default() -> Self {
        Self {
            items: Vec::with_capacity(RESERVED_ITEMS),
            instances: Vec::with_capacity(4 * RESERVED_ITEMS),
        }
    }
}

impl DroppedItemVisuals {
    pub fn add_to_frame(
        &mut self,
        context: &FrameContext,
        catalog: &ModelCatalog,
        frame: &mut ViewportFrame,
    ) {
        let Self { last_frame, this_frame } = self;
        std::mem::swap(last_frame, this_frame);
        let InstancedItems { items, instances } = this_frame;
        items.clear();
        instances.clear();
        for (id, dropped) in context.client.dropped_items(context.blend) {
            let first = instances.len();
            match last_frame.items.get(items.len()) {
                Some((state, range)) if *state == dropped => {
                    instances.extend_from_slice(&last_frame.instances[range.clone()]);
                }
                _ => instances.extend(item_instances(&dropped, context, catalog)),
            }
            items.push((dropped, first..instances.len()));
            frame.entities.add(EntityId::new("item", id)).extend_from_slice(&instances[first..]);
            add_sprites(&dropped, context, frame);
        }
    }
}

fn item_instances<'a>(
    dropped: &DroppedItemState,
    context: &FrameContext<'a>,
    catalog: &'a ModelCatalog,
) -> impl Iterator<Item = MeshInstance> + use<'a> {
    let transform = Affine3A::from_rotation_translation(dropped.rotation, dropped.position);
    let attachments = dropped.attachments;
    let tint = context.baked_shade(dropped.position);
    let item = context.client.content.item(dropped.guid);
    item.into_iter()
        .flat_map(move |item| catalog.resting_item_instances(item, attachments, transform))
        .map(move |instance| MeshInstance { tint, ..instance })
}

fn add_sprites(dropped: &DroppedItemState, context: &FrameContext, frame: &mut ViewportFrame) {
    let fuse = EffectSprite {
        shape: SpriteShape::Glow,
        position: dropped.position,
        radius: FUSE_RADIUS,
        color: FUSE_COLOR,
        heat: 1.0,
    };
    if dropped.is_live {
        frame.sprites.push(fuse);
    }
    // Loot glints now and then, or players would walk past a tin in a dim room.
    let phase =
        (context.seconds / GLINT_SECONDS + f64::from(dropped.position.x)).rem_euclid(1.0) as f32;
    let nearness = smoothstep(
        GLINT_RANGE,
        GLINT_RANGE / 2.0,
        dropped.position.distance(context.camera.viewpoint.position),
    );
    let glint = nearness * smoothstep(0.0, 0.08, phase) * smoothstep(0.3, 0.08, phase);
    if dropped.is_loot && glint > 0.0 {
        let position = dropped.position + Vec3::Y * 0.12;
        frame.sprites.push(EffectSprite {
            position,
            color: GLINT_COLOR * glint,
            heat: 0.0,
            ..fuse
        });
    }
}
