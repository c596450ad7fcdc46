//! Which pieces a client may know of: not those inside a stranger's closed room, nor who owns a stranger's.

use std::collections::{BTreeSet, HashMap};

use crate::base::PlayerId;
use crate::server::visibility::room_at;
use crate::server::{ClientConnection, Server};
use crate::sim::Permission;
use crate::sim::building::{BaseId, BuildContext, BuildingPiece, PieceId, PieceLayer, RoomId};

/// All that decides which pieces one client is told of.
#[derive(Clone, Default, PartialEq)]
pub struct PieceClearance {
    is_exempt: bool,
    /// Their group, and they themself.
    allies: Vec<PlayerId>,
    room: Option<RoomId>,
}

impl PieceClearance {
    fn knows_owner(&self, owner: PlayerId) -> bool {
        self.is_exempt || self.allies.contains(&owner)
    }

    /// `rooms` are those that the piece is shut in.
    fn allows(&self, owner: PlayerId, rooms: Option<[RoomId; 2]>) -> bool {
        let is_in_view =
            rooms.is_none_or(|rooms| self.room.is_some_and(|own| rooms.contains(&own)));
        is_in_view || self.knows_owner(owner)
    }
}

/// Each base lists the pieces that its rooms may conceal from some client.
pub type ConcealablePieces = HashMap<BaseId, BTreeSet<PieceId>>;

impl Server {
    pub(in crate::server) fn clearance_of(&mut self, id: PlayerId) -> PieceClearance {
        let Some((member, player)) = self.members.get(&id).zip(self.world.players.get(&id)) else {
            return PieceClearance::default();
        };
        if [Permission::FreeCamera, Permission::Workzone]
            .iter()
            .any(|it| member.permissions.has(*it))
        {
            return PieceClearance { is_exempt: true, ..PieceClearance::default() };
        }
        let feet = player.pawn.motion.position;
        let allies = self.world.mates_of(id).chain([id]).collect();
        PieceClearance { is_exempt: false, allies, room: room_at(&mut self.world, feet) }
    }

    fn rooms_around(&mut self, piece: &BuildingPiece) -> Option<[RoomId; 2]> {
        let survey = BuildContext::new(&self.world.space, &self.world.content);
        self.world.structures.rooms.rooms_around(piece, survey)
    }

    /// The piece as somebody with `clearance` may know it, if at all.
    pub(in crate::server) fn disclose(
        &mut self,
        id: PieceId,
        clearance: &PieceClearance,
    ) -> Option<BuildingPiece> {
        let piece = *self.world.space.pieces().get(id)?;
        if clearance.knows_owner(piece.owner) {
            return Some(piece);
        }
        if !matches!(piece.layer(), PieceLayer::Deck | PieceLayer::Corner) {
            self.concealable.entry(piece.site.base.id).or_default().insert(id);
        }
        let rooms = self.rooms_around(&piece);
        clearance
            .allows(piece.owner, rooms)
            .then_some(BuildingPiece { owner: PlayerId::NOBODY, ..piece })
    }

    /// Queues the pieces of `base` that have come into view or gone out of it, for each of `connections`.
    pub(in crate::server) fn review_base(
        &mut self,
        base: BaseId,
        connections: &mut [ClientConnection],
    ) {
        let Some(mut ids) = self.concealable.remove(&base) else { return };
        ids.retain(|&id| {
            let piece = self.world.space.pieces().get(id).copied();
            let Some(piece) = piece.filter(|it| it.site.base.id == base) else { return false };
            let rooms = self.rooms_around(&piece);
            for ClientConnection { pieces: feed, .. } in connections.iter_mut() {
                if feed.clearance.allows(piece.owner, rooms) != feed.client_has(id) {
                    feed.queue_changed(&[id]);
                }
            }
            true
        });
        if !ids.is_empty() {
            self.concealable.insert(base, ids);
        }
    }

    /// Follows a player from room to room, into and out of a group, and through a change of permissions.
    pub(in crate::server) fn review_clearance(&mut self, connection: &mut ClientConnection) {
        let now = self.clearance_of(connection.player);
        if now == connection.pieces.clearance {
            return;
        }
        let before = std::mem::replace(&mut connection.pieces.clearance, now.clone());
        if (before.is_exempt, &before.allies) != (now.is_exempt, &now.allies) {
            let pieces = self.world.space.pieces().iter();
            let affected =
                pieces.filter(|(_, it)| before.knows_owner(it.owner) != now.knows_owner(it.owner));
            connection.pieces.resend(affected.map(|(id, _)| id));
        }
        for room in [before.room, now.room].into_iter().flatten() {
            self.review_base(room.base, std::slice::from_mut(connection));
        }
    }
}
