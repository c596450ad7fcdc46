//! Draws built pieces as one static batch for each chunk of the map, and the placement ghost.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::effects;
use super::indoor::BaseLighting;
use super::pool::EffectPool;
use super::{FrameContext, ModelCatalog, lamps};
use crate::base::trace::{self, SpanKind};
use crate::base::{Aabb, Rng, ViewAngles, ease_factor, smoothstep, yaw_rotation};
use crate::camera::CameraTool;
use crate::content::PieceRole;
use crate::content::model::ModelAttachments;
use crate::render::{
    EntityId, EnvironmentLighting, LightVolumeId, MeshInstance, StaticBatch, ViewportFrame,
};
use crate::sim::building::{BuildingPiece, PieceChunk, PieceChunkKey, PieceId};
use crate::sim::{GameEvent, PieceEventKind};

const SWING_SECONDS: f32 = 0.3;
/// A swing event belongs to the door whose foot is within this many metres.
const SWING_RADIUS: f32 = 1.9;
const GHOST_TURN_EASING: f32 = 8.0;
const VALID_TINT: Vec3 = Vec3::new(0.2, 1.0, 0.25);
const INVALID_TINT: Vec3 = Vec3::new(1.3, 0.1, 0.07);
const HIGHLIGHT_TINT: Vec3 = Vec3::new(1.3, 0.55, 0.1);
/// Pieces differ in brightness by this share.
const BRIGHTNESS_VARIATION: f32 = 0.07;
/// A piece that is about to break keeps this share of its brightness.
const RUINED_BRIGHTNESS: f32 = 0.4;

#[derive(Default)]
struct StructureChunkBatch {
    revision: u32,
    batch: Option<Arc<StaticBatch>>,
    /// Doors move, so they are drawn as dynamic instances and are not in the batch.
    doors: Vec<(PieceId, LightVolumeId)>,
    attachments: ModelAttachments,
    /// The bounds of the pieces' origins.
    bounds: Option<Aabb>,
}

pub struct StructureVisuals {
    chunks: BTreeMap<PieceChunkKey, StructureChunkBatch>,
    pub lighting: BaseLighting,
    door_swings: EffectPool<Vec3>,
    /// The displayed yaw, which eases after the ghost's real yaw.
    ghost_yaw: Option<f32>,
}

impl Default for StructureVisuals {
    fn default() -> Self {
        Self {
            chunks: BTreeMap::new(),
            lighting: BaseLighting::default(),
            door_swings: EffectPool::new("doors", 16, SWING_SECONDS),
            ghost_yaw: None,
        }
    }
}

fn piece_instances<'a>(
    piece: &BuildingPiece,
    openness: f32,
    light_volume: LightVolumeId,
    context: &FrameContext<'a>,
    catalog: &'a ModelCatalog,
) -> impl Iterator<Item = MeshInstance> + use<'a> {
    let content = &*context.client.content;
    let transform = piece.transform(&context.client.content, openness);
    let noise = Rng::keyed(&piece.site.position().to_array().map(|axis| u64::from(axis.to_bits())))
        .signed();
    let health = f32::from(piece.health);
    content.piece(piece.kind).into_iter().flat_map(move |def| {
        let tint = Vec3::splat(
            (1.0 + BRIGHTNESS_VARIATION * noise)
                * (RUINED_BRIGHTNESS + (1.0 - RUINED_BRIGHTNESS) * health / f32::from(def.health)),
        );
        catalog.instances(&def.model, transform).map(move |instance| MeshInstance {
            tint,
            light_volume,
            ..instance
        })
    })
}

impl StructureChunkBatch {
    fn new(
        chunk: &PieceChunk,
        lighting: &mut BaseLighting,
        context: &FrameContext,
        catalog: &ModelCatalog,
    ) -> Self {
        let mut cached = Self { revision: chunk.revision, ..Self::default() };
        let mut instances = Vec::with_capacity(chunk.pieces.len());
        for &id in &chunk.pieces {
            let Some(piece) = context.client.space.pieces().get(id) else { continue };
            let origin = Aabb::from_points([piece.site.position()]);
            cached.bounds = Some(cached.bounds.map_or(origin, |bounds| bounds.union(origin)));
            let light_volume = lighting.volume_of(piece, &catalog.buildings);
            if piece.role == PieceRole::Door {
                cached.doors.push((id, light_volume));
            } else {
                instances.extend(piece_instances(piece, 0.0, light_volume, context, catalog));
            }
            if let Some(def) = context.client.content.piece(piece.kind)
                && def.role == PieceRole::Furniture
                && let Some(model) = catalog.model(&def.model)
            {
                cached.attachments.add(&model.attachments, piece.site.transform());
            }
        }
        Self { batch: StaticBatch::new(instances).map(Arc::new), ..cached }
    }
}

impl StructureVisuals {
    pub fn on_event(&mut self, event: &GameEvent, now: f64) {
        if let GameEvent::PieceChanged { at, action: PieceEventKind::Swung, .. } = event {
            self.door_swings.add(now, *at);
        }
    }

    pub fn update(&mut self, seconds: f32, context: &FrameContext) {
        self.ghost_yaw = context.ghost().map(|ghost| {
            let real = ViewAngles { yaw: ghost.plan.yaw, ..ViewAngles::NORTH };
            let shown = ViewAngles { yaw: self.ghost_yaw.unwrap_or(real.yaw), ..real };
            shown.yaw + (real - shown).x * ease_factor(GHOST_TURN_EASING, seconds)
        });
    }

    pub fn add_to_frame(
        &mut self,
        context: &FrameContext,
        catalog: &ModelCatalog,
        daylight: &EnvironmentLighting,
        frame: &mut ViewportFrame,
    ) {
        let pieces = context.client.space.pieces();
        let mut span = None;
        for (key, chunk) in &pieces.chunks {
            let cached = self.chunks.entry(*key).or_default();
            if cached.revision != chunk.revision {
                span.get_or_insert_with(|| trace::span(SpanKind::Streaming));
                let rebuilt = StructureChunkBatch::new(chunk, &mut self.lighting, context, catalog);
                for bounds in cached.bounds.into_iter().chain(rebuilt.bounds) {
                    self.lighting.mark_changed(bounds.center(), bounds.half_extents().length());
                }
                *cached = rebuilt;
            }
            frame.static_batches.extend(cached.batch.clone());
            lamps::add_lamps(&cached.attachments.lamps, daylight.night, context, frame);
            effects::add_smoke_columns(&cached.attachments.smoke, daylight, context, frame);
            for &(id, light_volume) in &cached.doors {
                let Some(door) = pieces.get(id) else { continue };
                let swings = self
                    .door_swings
                    .alive(context.seconds)
                    .filter(|(_, at)| at.distance(door.site.position()) < SWING_RADIUS);
                let age = swings.map(|(age, _)| age).fold(SWING_SECONDS, f32::min);
                let progress = smoothstep(0.0, SWING_SECONDS, age);
                let openness = if door.is_open { progress } else { 1.0 - progress };
                frame.entities.add(EntityId::new("door", id)).extend(piece_instances(
                    door,
                    openness,
                    light_volume,
                    context,
                    catalog,
                ));
            }
        }
        drop(span);
        self.lighting.add_to_frame(context, &catalog.buildings, frame);
        frame
            .entities
            .add(EntityId::new("ghost", ()))
            .extend(self.ghost(context, catalog).or_else(|| highlight(context, catalog)));
    }

    fn ghost(&self, context: &FrameContext, catalog: &ModelCatalog) -> Option<MeshInstance> {
        let ghost = context.ghost()?;
        let transform = Affine3A::from_rotation_translation(
            yaw_rotation(self.ghost_yaw.unwrap_or(ghost.plan.yaw)),
            ghost.plan.position,
        );
        Some(MeshInstance {
            tint: if ghost.verdict.is_ok() { VALID_TINT } else { INVALID_TINT },
            ..catalog.ghost_instance(ghost.kind, transform)?
        })
    }
}

/// Highlights the piece that the workzone would pick up.
fn highlight(context: &FrameContext, catalog: &ModelCatalog) -> Option<MeshInstance> {
    let client = context.client;
    if !context.camera.tools.has(CameraTool::Workzone) {
        return None;
    }
    let piece = client.space.pieces().get(client.pointed_at(context.camera.pointer.ray)?)?;
    let transform = piece.transform(&client.content, f32::from(piece.is_open));
    Some(MeshInstance { tint: HIGHLIGHT_TINT, ..catalog.ghost_instance(piece.kind, transform)? })
}
