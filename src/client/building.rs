//! The ghost of the piece in hand, or of the one picked up in the workzone, and asking for it to be built.

use std::collections::VecDeque;

use super::{Client, RequestTicket};
use crate::base::{Guid, PlayerId};
use crate::net::{DisconnectReason, PieceBatch, PlayerRequest};
use crate::sim::building::{
    BuildContext, BuildPointer, BuildingPiece, GhostAdjustment, MAX_PIECES, PieceId,
    PlacementError, PlacementRequest, SiteOccupant,
};
use crate::sim::{CommandButton, GameEvent, GestureKind, PlayerCommand, PlayerFigure, Ray};

/// From across a network, so that a frame's share of streaming stays small whatever has piled up.
const MAX_PIECES_PER_FRAME: usize = 128;
/// Metres.
const WORKZONE_REACH: f32 = 200.0;

#[derive(Clone, Debug, PartialEq)]
pub struct PlacementGhost {
    pub kind: Guid,
    pub plan: PlacementRequest,
    pub verdict: Result<(), PlacementError>,
    /// It would start a base, so its height can be changed.
    pub is_freestanding: bool,
}

#[derive(Default)]
pub struct PiecePlacement {
    pub adjustment: GhostAdjustment,
    /// Picked up in the workzone.
    pub selected: Option<PieceId>,
    /// It stays still from the asking until the work ends. The ticket lasts until the answer.
    frozen: Option<(PlacementGhost, Option<RequestTicket>)>,
    /// Heard of, and not yet in the space.
    arriving: VecDeque<(PieceId, Option<BuildingPiece>)>,
    placed_this_frame: usize,
}

impl Client {
    /// Lets more pieces in. Whoever draws no frames calls it each tick.
    pub fn begin_frame(&mut self) {
        self.placement.placed_this_frame = 0;
    }

    pub(super) fn on_pieces(&mut self, batch: &PieceBatch) -> Result<(), DisconnectReason> {
        let is_wanted = !self.decoder.skips_entities;
        for piece in batch.pieces(&self.content).filter(|_| is_wanted) {
            self.placement.arriving.push_back(piece?);
        }
        if self.placement.arriving.len() > 4 * MAX_PIECES {
            Err(DisconnectReason::Flooding)
        } else {
            Ok(())
        }
    }

    pub(super) fn apply_received_pieces(&mut self) {
        let PiecePlacement { arriving, placed_this_frame, selected, .. } = &mut self.placement;
        let room = if self.link.is_bandwidth_limited {
            MAX_PIECES_PER_FRAME.saturating_sub(*placed_this_frame)
        } else {
            usize::MAX
        };
        for (id, piece) in arriving.drain(..room.min(arriving.len())) {
            let old = self.space.set_piece(id, piece, &self.content);
            selected.take_if(|it| *it == id && old.map(|it| it.site) != piece.map(|it| it.site));
            *placed_this_frame += 1;
        }
    }

    pub fn is_allied_with(&self, other: PlayerId) -> bool {
        other == self.id() || self.group.mates.contains(&other)
    }

    /// What the workzone would pick up.
    pub fn pointed_at(&self, ray: Ray) -> Option<PieceId> {
        self.space.cast_ray(ray, WORKZONE_REACH)?.piece
    }

    pub fn ghost(&self, BuildPointer { ray, in_workzone }: BuildPointer) -> Option<PlacementGhost> {
        if let Some((ghost, _)) = self.placement.frozen.as_ref().filter(|_| !in_workzone) {
            return Some(ghost.clone());
        }
        let pawn = self.pawn();
        let ignoring = self.placement.selected.filter(|_| in_workzone);
        let kind = match in_workzone {
            true => self.space.pieces().get(ignoring?)?.kind,
            false => pawn.in_hand.guid().filter(|_| !pawn.motion.stance.needs_both_hands())?,
        };
        let survey = BuildContext { ignoring, ..BuildContext::new(&self.space, &self.content) };
        let (plan, is_snapped) = survey.propose_placement(kind, ray, self.placement.adjustment)?;
        let players = self
            .remote_players(1.0)
            .chain([(pawn.id, PlayerFigure::of(pawn))])
            .filter_map(|(id, it)| SiteOccupant::player(id, &it));
        let occupants =
            players.chain(self.actors(1.0).filter_map(|(_, it)| SiteOccupant::actor(&it)));
        let verdict = survey
            .validate_placement(kind, plan, (!in_workzone).then(|| pawn.motion.eye()), occupants)
            .map(drop);
        let stands_free =
            !is_snapped && self.content.piece(kind)?.role == crate::content::PieceRole::Floor;
        Some(PlacementGhost { kind, plan, verdict, is_freestanding: stands_free })
    }

    /// Once a tick, before the command is sent.
    pub fn update_ghost(&mut self, command: &PlayerCommand, pointer: BuildPointer) {
        self.unfreeze_ghost();
        self.placement.selected.take_if(|_| !pointer.in_workzone);
        let pressed = |button: CommandButton| command.pressed.has(button);
        let is_idle = self.placement.frozen.is_none() && command.pressed != Default::default();
        let Some(ghost) = is_idle.then(|| self.ghost(pointer)).flatten() else {
            return self.pick_in_workzone(command, pointer);
        };
        if pressed(CommandButton::Aim) {
            self.placement.adjustment.turn(command.held.has(CommandButton::Sprint));
        } else if pressed(CommandButton::Fire) {
            self.request_placement(ghost);
        } else if pressed(CommandButton::Use) && pointer.in_workzone {
            self.placement.selected = None;
        } else if pressed(CommandButton::Melee) {
            self.pick_in_workzone(command, pointer);
        } else if ghost.is_freestanding {
            self.placement.adjustment.raise(
                i8::from(pressed(CommandButton::Reload))
                    - i8::from(pressed(CommandButton::FireMode)),
            );
        }
    }

    fn pick_in_workzone(
        &mut self,
        command: &PlayerCommand,
        BuildPointer { ray, in_workzone }: BuildPointer,
    ) {
        let Some(id) =
            in_workzone.then(|| self.placement.selected.or_else(|| self.pointed_at(ray))).flatten()
        else {
            return;
        };
        if command.pressed.has(CommandButton::Fire) {
            self.placement.selected = Some(id);
        } else if command.pressed.has(CommandButton::Melee) {
            self.send_request(PlayerRequest::EditPiece(id, None));
        }
    }

    fn request_placement(&mut self, ghost: PlacementGhost) {
        match (&ghost.verdict, self.placement.selected) {
            (Err(denial), _) => {
                self.events.push(GameEvent::Refused { by: self.id(), why: denial.clone().into() })
            }
            (Ok(()), Some(id)) => {
                self.placement.selected = None;
                self.send_request(PlayerRequest::EditPiece(id, Some(ghost.plan)));
            }
            (Ok(()), None) if self.pawn().is_busy() => {}
            (Ok(()), None) => {
                self.placement.frozen = self
                    .send_tracked_request(PlayerRequest::Build(ghost.plan))
                    .ok()
                    .map(|ticket| (ghost, Some(ticket)))
            }
        }
    }

    fn unfreeze_ghost(&mut self) {
        if let Some(ticket) = self.placement.frozen.as_ref().and_then(|(_, ticket)| *ticket) {
            let (by, Some(answer)) = (self.id(), self.take_response(ticket)) else { return };
            self.events.extend(answer.err().map(|why| GameEvent::Refused { by, why }));
            for (_, ticket) in self.placement.frozen.iter_mut() {
                *ticket = None;
            }
        }
        let is_working =
            self.pawn().gesture.is_some_and(|gesture| gesture.kind == GestureKind::Build);
        self.placement.frozen.take_if(|_| !is_working);
    }
}
