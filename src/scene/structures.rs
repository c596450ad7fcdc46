//! Built pieces, a chunk of the map at a time, and the ghost of the next.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::pool::EffectPool;
use super::{FrameContext, ModelCatalog, lamps};
use crate::base::{Rng, ViewAngles, ease_factor, smoothstep, yaw_rotation};
use crate::camera::CameraTool;
use crate::content::PieceRole;
use crate::content::model::ModelAttachments;
use crate::render::{Frame, MeshInstance, StaticBatch};
use crate::sim::building::{BuildingPiece, PieceChunk, PieceChunkKey, PieceId};
use crate::sim::{GameEvent, PieceAction};

const SWING_SECONDS: f32 = 0.3;
/// Metres from a door's foot to where its swing was heard.
const SWING_RADIUS: f32 = 1.9;
const GHOST_TURN_EASING: f32 = 8.0;
const VALID_TINT: Vec3 = Vec3::new(0.2, 1.0, 0.25);
const INVALID_TINT: Vec3 = Vec3::new(1.3, 0.1, 0.07);
const HIGHLIGHT_TINT: Vec3 = Vec3::new(1.3, 0.55, 0.1);
/// As shares of its brightness: how much pieces differ, and what is left of one about to break.
const BRIGHTNESS_VARIATION: f32 = 0.07;
const RUINED_BRIGHTNESS: f32 = 0.4;

#[derive(Default)]
struct StructureChunkBatch {
    revision: u32,
    batch: Option<Arc<StaticBatch>>,
    /// They move, and so are drawn as bodies.
    doors: Vec<PieceId>,
    fittings: ModelAttachments,
}

pub struct StructureVisuals {
    chunks: BTreeMap<PieceChunkKey, StructureChunkBatch>,
    door_swings: EffectPool<Vec3>,
    /// It trails the real one.
    ghost_yaw: Option<f32>,
}

impl Default for StructureVisuals {
    fn default() -> Self {
        Self {
            chunks: BTreeMap::new(),
            door_swings: EffectPool::new("doors", 16, SWING_SECONDS),
            ghost_yaw: None,
        }
    }
}

fn piece_instances<'a>(
    piece: &BuildingPiece,
    openness: f32,
    context: &FrameContext<'a>,
    catalog: &'a ModelCatalog,
) -> impl Iterator<Item = MeshInstance> + use<'a> {
    let content = &*context.client.content;
    let place = piece.transform(&context.client.content, openness);
    let luck =
        Rng::keyed(&piece.site.position().to_array().map(|it| u64::from(it.to_bits()))).signed();
    let health = f32::from(piece.health);
    content.piece(piece.kind).into_iter().flat_map(move |def| {
        let tint = Vec3::splat(
            (1.0 + BRIGHTNESS_VARIATION * luck)
                * (RUINED_BRIGHTNESS + (1.0 - RUINED_BRIGHTNESS) * health / f32::from(def.health)),
        );
        catalog.instances(&def.model, place).map(move |it| MeshInstance { tint, ..it })
    })
}

impl StructureChunkBatch {
    fn new(chunk: &PieceChunk, context: &FrameContext, catalog: &ModelCatalog) -> Self {
        let mut drawn = Self { revision: chunk.revision, ..Self::default() };
        let mut still = Vec::with_capacity(chunk.pieces.len());
        for (id, piece) in chunk
            .pieces
            .iter()
            .filter_map(|id| Some((*id, context.client.space.pieces().get(*id)?)))
        {
            match piece.role {
                PieceRole::Door => drawn.doors.push(id),
                _ => still.extend(piece_instances(piece, 0.0, context, catalog)),
            }
            let furniture = context
                .client
                .content
                .piece(piece.kind)
                .filter(|it| it.role == PieceRole::Furniture);
            if let Some(it) = furniture.and_then(|it| catalog.model(&it.model)) {
                drawn.fittings.add(&it.attachments, piece.site.transform());
            }
        }
        Self { batch: StaticBatch::new(still).map(Arc::new), ..drawn }
    }
}

impl StructureVisuals {
    pub fn on_event(&mut self, event: &GameEvent, now: f64) {
        if let GameEvent::PieceChanged { at, work: PieceAction::Swung, .. } = event {
            self.door_swings.add(now, *at);
        }
    }

    pub fn update(&mut self, seconds: f32, context: &FrameContext) {
        self.ghost_yaw = context.ghost().map(|ghost| {
            let [shown, real] = [self.ghost_yaw.unwrap_or(ghost.plan.yaw), ghost.plan.yaw]
                .map(|yaw| ViewAngles { yaw, ..ViewAngles::NORTH });
            shown.yaw + (real - shown).x * ease_factor(GHOST_TURN_EASING, seconds)
        });
    }

    /// `night` is how deep that is.
    pub fn add_to_frame(
        &mut self,
        context: &FrameContext,
        catalog: &ModelCatalog,
        night: f32,
        frame: &mut Frame,
    ) {
        let built = context.client.space.pieces();
        for (key, chunk) in &built.chunks {
            let drawn = self.chunks.entry(*key).or_default();
            if drawn.revision != chunk.revision {
                *drawn = StructureChunkBatch::new(chunk, context, catalog);
            }
            frame.static_batches.extend(drawn.batch.clone());
            lamps::add_lamps(&drawn.fittings.lamps, night, context.seconds, frame);
            for door in drawn.doors.iter().filter_map(|id| built.get(*id)) {
                let swings = self
                    .door_swings
                    .alive(context.seconds)
                    .filter(|(_, at)| at.distance(door.site.position()) < SWING_RADIUS);
                let share = smoothstep(
                    0.0,
                    SWING_SECONDS,
                    swings.map(|(age, _)| age).fold(SWING_SECONDS, f32::min),
                );
                frame.dynamic_instances.extend(piece_instances(
                    door,
                    if door.is_open { share } else { 1.0 - share },
                    context,
                    catalog,
                ));
            }
        }
        frame
            .dynamic_instances
            .extend(self.ghost(context, catalog).or_else(|| highlight(context, catalog)));
    }

    fn ghost(&self, context: &FrameContext, catalog: &ModelCatalog) -> Option<MeshInstance> {
        let ghost = context.ghost()?;
        let place = Affine3A::from_rotation_translation(
            yaw_rotation(self.ghost_yaw.unwrap_or(ghost.plan.yaw)),
            ghost.plan.position,
        );
        Some(MeshInstance {
            tint: if ghost.verdict.is_ok() { VALID_TINT } else { INVALID_TINT },
            ..catalog.ghost_instance(ghost.kind, place)?
        })
    }
}

/// Of what the workzone would pick up.
fn highlight(context: &FrameContext, catalog: &ModelCatalog) -> Option<MeshInstance> {
    let client = context.client;
    let view = Some(&context.camera).filter(|it| it.tools.has(CameraTool::Workzone))?;
    let piece = client.space.pieces().get(client.pointed_at(view.pointer.ray)?)?;
    Some(MeshInstance {
        tint: HIGHLIGHT_TINT,
        ..catalog.ghost_instance(
            piece.kind,
            piece.transform(&client.content, f32::from(piece.is_open)),
        )?
    })
}
