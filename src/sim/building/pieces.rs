//! Every built piece, indexed by id, by lattice spot and by chunk of the map.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine3A, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{BaseId, LatticeSpot, PieceLayer, PieceSite};
use crate::base::{Guid, PlayerId, yaw_rotation};
use crate::content::{Content, PieceRole};
use crate::sim::CollisionSpace;
use crate::sim::space::PlacedPieceShape;

pub const MAX_PIECES: usize = 100_000;
/// A chunk is this many metres along each side.
const CHUNK_SIZE: f32 = 16.0;
const DOOR_DEGREES: f32 = -90.0;

/// Ids are below `MAX_PIECES`, and that of a removed piece is used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PieceId(pub u32);

impl PieceId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BuildingPiece {
    pub kind: Guid,
    pub role: PieceRole,
    pub site: PieceSite,
    pub health: u16,
    pub owner: PlayerId,
    /// Only a door is ever open.
    pub is_open: bool,
}

impl BuildingPiece {
    /// The piece starts at full health. Returns `None` if `kind` is not a kind of piece.
    pub fn new(kind: Guid, site: PieceSite, owner: PlayerId, content: &Content) -> Option<Self> {
        let def = content.piece(kind)?;
        Some(Self { kind, role: def.role, site, health: def.health, owner, is_open: false })
    }

    pub fn layer(&self) -> PieceLayer {
        PieceLayer::of(self.role)
    }

    /// `openness` swings a door about its hinge, from 0 (shut) to 1.
    pub fn transform(&self, content: &Content, openness: f32) -> Affine3A {
        let model = if openness > 0.0 {
            content.piece(self.kind).and_then(|def| content.models.get(&def.model))
        } else {
            None
        };
        let Some(hinge) = model.map(|model| model.point("hinge")) else {
            return self.site.transform();
        };
        let swing =
            Affine3A::from_rotation_translation(yaw_rotation(DOOR_DEGREES * openness), hinge);
        self.site.transform() * swing * Affine3A::from_translation(-hinge)
    }

    pub fn placed_shape(
        &self,
        space: &CollisionSpace,
        content: &Content,
    ) -> Option<PlacedPieceShape> {
        space.placed_shape(self.kind, self.transform(content, f32::from(self.is_open)), content)
    }

    fn key(&self) -> (BaseId, LatticeSpot, PieceLayer) {
        (self.site.base.id, self.site.spot, self.layer())
    }

    fn chunk(&self) -> PieceChunkKey {
        (self.site.position().xz() / CHUNK_SIZE).floor().as_ivec2().to_array()
    }
}

pub type PieceChunkKey = [i32; 2];

/// The pieces on one square of the map, so that the scene can rebuild only what has changed.
#[derive(Default)]
pub struct PieceChunk {
    pub pieces: Vec<PieceId>,
    /// The revision goes up whenever one of the pieces changes.
    pub revision: u32,
}

#[derive(Default)]
pub struct BuiltPieces {
    pieces: Vec<Option<BuildingPiece>>,
    count: usize,
    spots: HashMap<(BaseId, LatticeSpot, PieceLayer), PieceId>,
    pub chunks: BTreeMap<PieceChunkKey, PieceChunk>,
}

impl BuiltPieces {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn get(&self, id: PieceId) -> Option<&BuildingPiece> {
        self.pieces.get(id.index())?.as_ref()
    }

    pub fn at(&self, base: BaseId, spot: LatticeSpot, layer: PieceLayer) -> Option<PieceId> {
        self.spots.get(&(base, spot, layer)).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (PieceId, &BuildingPiece)> {
        (0..).map(PieceId).zip(&self.pieces).filter_map(|(id, slot)| Some((id, slot.as_ref()?)))
    }

    /// Replaces the piece with this id, and returns the old one.
    ///
    /// A client may hear of a new piece before it hears that the last in that spot has gone.
    pub(in crate::sim) fn set(
        &mut self,
        id: PieceId,
        piece: Option<BuildingPiece>,
    ) -> Option<BuildingPiece> {
        self.pieces.resize(self.pieces.len().max(id.index() + 1), None);
        let old = std::mem::replace(&mut self.pieces[id.index()], piece);
        self.count = self.count + usize::from(piece.is_some()) - usize::from(old.is_some());
        if let Some(old) = old {
            if self.spots.get(&old.key()) == Some(&id) {
                self.spots.remove(&old.key());
            }
            self.touch_chunk(&old).retain(|listed| *listed != id);
        }
        if let Some(new) = piece {
            self.spots.insert(new.key(), id);
            self.touch_chunk(&new).push(id);
        }
        old
    }

    fn touch_chunk(&mut self, piece: &BuildingPiece) -> &mut Vec<PieceId> {
        let chunk = self.chunks.entry(piece.chunk()).or_default();
        chunk.revision = chunk.revision.wrapping_add(1);
        &mut chunk.pieces
    }
}
