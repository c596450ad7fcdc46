//! Built pieces, a chunk of the map at a time, and the ghost of the next.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::pool::Pool;
use super::{Catalog, Moment, lamps};
use crate::base::{Look, Rng, ease_share, heading, smoothstep};
use crate::camera::Tool;
use crate::content::Role;
use crate::content::model::Fittings;
use crate::render::{Fixture, Frame, Placed};
use crate::sim::building::{Chunk, ChunkKey, Piece, PieceId};
use crate::sim::{Event, Work};

const SWING_SECONDS: f32 = 0.3;
/// Metres from a door's foot to where its swing was heard.
const SWING_RADIUS: f32 = 1.9;
const GHOST_TURNING: f32 = 8.0;
const GREEN: Vec3 = Vec3::new(0.2, 1.0, 0.25);
const RED: Vec3 = Vec3::new(1.3, 0.1, 0.07);
const HIGHLIGHT: Vec3 = Vec3::new(1.3, 0.55, 0.1);
/// As shares of its brightness: how much pieces differ, and what is left of one about to break.
const MOTTLE: f32 = 0.07;
const RUINED: f32 = 0.4;

#[derive(Default)]
struct Drawn {
    revision: u32,
    fixture: Option<Arc<Fixture>>,
    /// They move, and so are drawn as bodies.
    doors: Vec<PieceId>,
    fittings: Fittings,
}

pub struct Estate {
    chunks: BTreeMap<ChunkKey, Drawn>,
    swings: Pool<Vec3>,
    /// It trails the real one.
    ghost_yaw: Option<f32>,
}

impl Default for Estate {
    fn default() -> Self {
        Self {
            chunks: BTreeMap::new(),
            swings: Pool::new("doors", 16, SWING_SECONDS),
            ghost_yaw: None,
        }
    }
}

fn placed<'a>(
    piece: &Piece,
    openness: f32,
    moment: &Moment<'a>,
    catalog: &'a Catalog,
) -> impl Iterator<Item = Placed> + use<'a> {
    let content = &*moment.client.content;
    let place = piece.place(&moment.client.content, openness);
    let luck =
        Rng::keyed(&piece.site.position().to_array().map(|it| u64::from(it.to_bits()))).signed();
    let health = f32::from(piece.health);
    content.buildable(piece.kind).into_iter().flat_map(move |def| {
        let tint = Vec3::splat(
            (1.0 + MOTTLE * luck) * (RUINED + (1.0 - RUINED) * health / f32::from(def.health)),
        );
        catalog.place(&def.model, place).map(move |it| Placed { tint, ..it })
    })
}

impl Drawn {
    fn of(chunk: &Chunk, moment: &Moment, catalog: &Catalog) -> Self {
        let mut drawn = Self { revision: chunk.revision, ..Self::default() };
        let mut still = Vec::with_capacity(chunk.pieces.len());
        for (id, piece) in
            chunk.pieces.iter().filter_map(|id| Some((*id, moment.client.space.built().get(*id)?)))
        {
            match piece.role {
                Role::Door => drawn.doors.push(id),
                _ => still.extend(placed(piece, 0.0, moment, catalog)),
            }
            let furniture =
                moment.client.content.buildable(piece.kind).filter(|it| it.role == Role::Furniture);
            if let Some(it) = furniture.and_then(|it| catalog.model(&it.model)) {
                drawn.fittings.add(&it.fittings, piece.site.place());
            }
        }
        Self { fixture: Fixture::new(still).map(Arc::new), ..drawn }
    }
}

impl Estate {
    pub fn witness(&mut self, event: &Event, now: f64) {
        if let Event::Worked { at, work: Work::Swung, .. } = event {
            self.swings.add(now, *at);
        }
    }

    pub fn advance(&mut self, seconds: f32, moment: &Moment) {
        self.ghost_yaw = moment.ghost().map(|ghost| {
            let [shown, real] = [self.ghost_yaw.unwrap_or(ghost.plan.yaw), ghost.plan.yaw]
                .map(|yaw| Look { yaw, ..Look::NORTH });
            shown.yaw + (real - shown).x * ease_share(GHOST_TURNING, seconds)
        });
    }

    /// `night` is how deep that is.
    pub fn add(&mut self, moment: &Moment, catalog: &Catalog, night: f32, frame: &mut Frame) {
        let built = moment.client.space.built();
        for (key, chunk) in &built.chunks {
            let drawn = self.chunks.entry(*key).or_default();
            if drawn.revision != chunk.revision {
                *drawn = Drawn::of(chunk, moment, catalog);
            }
            frame.fixtures.extend(drawn.fixture.clone());
            lamps::add(&drawn.fittings.lamps, night, moment.seconds, frame);
            for door in drawn.doors.iter().filter_map(|id| built.get(*id)) {
                let swings = self
                    .swings
                    .alive(moment.seconds)
                    .filter(|(_, at)| at.distance(door.site.position()) < SWING_RADIUS);
                let share = smoothstep(
                    0.0,
                    SWING_SECONDS,
                    swings.map(|(age, _)| age).fold(SWING_SECONDS, f32::min),
                );
                frame.bodies.extend(placed(
                    door,
                    if door.is_open { share } else { 1.0 - share },
                    moment,
                    catalog,
                ));
            }
        }
        frame.bodies.extend(self.ghost(moment, catalog).or_else(|| highlight(moment, catalog)));
    }

    fn ghost(&self, moment: &Moment, catalog: &Catalog) -> Option<Placed> {
        let ghost = moment.ghost()?;
        let place = Affine3A::from_rotation_translation(
            heading(self.ghost_yaw.unwrap_or(ghost.plan.yaw)),
            ghost.plan.position,
        );
        Some(Placed {
            tint: if ghost.verdict.is_ok() { GREEN } else { RED },
            ..catalog.ghost(ghost.kind, place)?
        })
    }
}

/// Of what the workzone would pick up.
fn highlight(moment: &Moment, catalog: &Catalog) -> Option<Placed> {
    let client = moment.client;
    let view = Some(&moment.perspective).filter(|it| it.tools.has(Tool::Workzone))?;
    let piece = client.space.built().get(client.pointed_at(view.pointer.ray)?)?;
    Some(Placed {
        tint: HIGHLIGHT,
        ..catalog.ghost(piece.kind, piece.place(&client.content, f32::from(piece.is_open)))?
    })
}
