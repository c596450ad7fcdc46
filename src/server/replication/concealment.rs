//! Which pieces a client may know of. It is sent none from inside a stranger's closed room, and is
//! not told who owns a stranger's.

use std::collections::{BTreeSet, HashMap};

use crate::base::PlayerId;
use crate::server::visibility::room_at;
use crate::sim::building::{BaseId, BuildContext, BuildingPiece, PieceId, PieceLayer, RoomId};
use crate::sim::{Permission, PermissionSet, World};

/// All that decides which pieces one client is sent.
#[derive(Clone, Default, PartialEq)]
pub struct PieceVisibilityRights {
    /// A permission lets this player know of every piece.
    is_exempt: bool,
    /// The player and the members of their group.
    allies: Vec<PlayerId>,
    /// The closed room that the player is in.
    pub room: Option<RoomId>,
}

impl PieceVisibilityRights {
    pub fn new(id: PlayerId, permissions: PermissionSet, world: &mut World) -> Self {
        if permissions.has(Permission::FreeCamera) || permissions.has(Permission::Workzone) {
            return Self { is_exempt: true, ..Self::default() };
        }
        let feet = world.players[&id].pawn.motion.position;
        let allies = world.groups.mates_of(id).chain([id]).collect();
        Self { is_exempt: false, allies, room: room_at(world, feet) }
    }

    /// Whether the client is sent all of this owner's pieces, with the owner's id.
    pub fn knows_owner(&self, owner: PlayerId) -> bool {
        self.is_exempt || self.allies.contains(&owner)
    }

    pub fn knows_same_owners_as(&self, other: &Self) -> bool {
        self.is_exempt == other.is_exempt && self.allies == other.allies
    }

    pub fn allows(&self, piece: &PieceEnclosure) -> bool {
        let is_in_view = match piece.rooms {
            Some(rooms) => self.room.is_some_and(|own| rooms.contains(&own)),
            None => true,
        };
        is_in_view || self.knows_owner(piece.owner)
    }
}

/// A piece's owner, and the closed rooms that it can be seen from.
pub struct PieceEnclosure {
    pub id: PieceId,
    owner: PlayerId,
    /// The room on each side of the piece, or `None` if it can be seen from outside.
    rooms: Option<[RoomId; 2]>,
}

impl PieceEnclosure {
    fn new(id: PieceId, piece: &BuildingPiece, world: &mut World) -> Self {
        let context = BuildContext::new(&world.space, &world.content);
        Self { id, owner: piece.owner, rooms: world.structures.rooms.rooms_around(piece, context) }
    }
}

/// For each base, the pieces that its rooms may conceal from some client.
#[derive(Default)]
pub struct ConcealablePieces(HashMap<BaseId, BTreeSet<PieceId>>);

impl ConcealablePieces {
    /// Returns the piece as a client with `clearance` may know it, if at all. A stranger's piece is
    /// tracked from then on.
    pub fn disclose(
        &mut self,
        id: PieceId,
        clearance: &PieceVisibilityRights,
        world: &mut World,
    ) -> Option<BuildingPiece> {
        let piece = *world.space.pieces().get(id)?;
        if clearance.knows_owner(piece.owner) {
            return Some(piece);
        }
        if !matches!(piece.layer(), PieceLayer::Deck | PieceLayer::Corner) {
            self.0.entry(piece.site.base.id).or_default().insert(id);
        }
        let is_allowed = clearance.allows(&PieceEnclosure::new(id, &piece, world));
        is_allowed.then_some(BuildingPiece { owner: PlayerId::NOBODY, ..piece })
    }

    /// Returns the enclosure of each tracked piece of `base`, and forgets those that have gone.
    pub fn enclosures(&mut self, base: BaseId, world: &mut World) -> Vec<PieceEnclosure> {
        let mut enclosures = Vec::new();
        let Some(ids) = self.0.get_mut(&base) else { return enclosures };
        ids.retain(|&id| match world.space.pieces().get(id).copied() {
            Some(piece) if piece.site.base.id == base => {
                enclosures.push(PieceEnclosure::new(id, &piece, world));
                true
            }
            _ => false,
        });
        if ids.is_empty() {
            self.0.remove(&base);
        }
        enclosures
    }
}
