//! Shows the ghost of the piece in hand, or of the one picked up in the workzone, and turns the
//! player's buttons into build requests.

use super::{Client, PlacementGhost};
use crate::base::PlayerId;
use crate::content::PieceRole;
use crate::net::PlayerRequest;
use crate::sim::building::{BuildAimRay, BuildContext, BuildSiteOccupant, PieceId};
use crate::sim::{CommandButton, GameEvent, GestureKind, PlayerCommand, PlayerFigure, Ray};

const WORKZONE_REACH_METRES: f32 = 200.0;

impl Client {
    /// Returns the piece that the workzone would pick up.
    pub fn pointed_at(&self, ray: Ray) -> Option<PieceId> {
        self.space.cast_ray(ray, WORKZONE_REACH_METRES)?.piece
    }

    pub fn ghost(&self, pointer: BuildAimRay) -> Option<PlacementGhost> {
        let pawn = self.pawn();
        let mut context = BuildContext::new(&self.space, &self.content);
        let kind = if pointer.in_workzone {
            let selected = self.placement.selected?;
            context.ignoring = Some(selected);
            self.space.pieces().get(selected)?.kind
        } else if let Some(ghost) = &self.placement.frozen {
            return Some(ghost.clone());
        } else if pawn.motion.stance.needs_both_hands() {
            return None;
        } else {
            pawn.in_hand.guid()?
        };
        let (plan, is_snapped) =
            context.propose_placement(kind, pointer.ray, self.placement.adjustment)?;
        // The workzone edits from any distance.
        let eye = if pointer.in_workzone { None } else { Some(pawn.motion.eye()) };
        let is_allied = |owner: PlayerId| pointer.in_workzone || self.is_allied_with(owner);
        let site = context.validate_placement(kind, plan, eye, self.site_occupants());
        let verdict = site.and_then(|site| context.check_claims(kind, site.position(), is_allied));
        let is_freestanding = !is_snapped && self.content.piece(kind)?.role == PieceRole::Floor;
        Some(PlacementGhost { kind, plan, verdict, is_freestanding })
    }

    /// Returns every body that could be in a piece's way.
    fn site_occupants(&self) -> impl Iterator<Item = BuildSiteOccupant> {
        let players = self
            .remote_players(1.0)
            .chain([(self.id(), PlayerFigure::of(self.pawn()))])
            .filter_map(|(id, figure)| BuildSiteOccupant::player(id, &figure));
        let actors = self.actors(1.0).filter_map(|(_, actor)| BuildSiteOccupant::actor(&actor));
        players.chain(actors)
    }

    /// Call this once a tick, before the command is sent.
    pub fn update_ghost(&mut self, command: &PlayerCommand, pointer: BuildAimRay) {
        self.unfreeze_ghost();
        if !pointer.in_workzone {
            self.placement.selected = None;
        }
        let pressed = |button: CommandButton| command.pressed.has(button);
        let takes_input = self.placement.frozen.is_none() && command.pressed != Default::default();
        let ghost = if takes_input { self.ghost(pointer) } else { None };
        let Some(ghost) = ghost else {
            self.pick_in_workzone(command, pointer);
            return;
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
            let up = i8::from(pressed(CommandButton::Reload));
            let down = i8::from(pressed(CommandButton::FireMode));
            self.placement.adjustment.raise(up - down);
        }
    }

    fn pick_in_workzone(&mut self, command: &PlayerCommand, pointer: BuildAimRay) {
        if !pointer.in_workzone {
            return;
        }
        let Some(id) = self.placement.selected.or_else(|| self.pointed_at(pointer.ray)) else {
            return;
        };
        if command.pressed.has(CommandButton::Fire) {
            self.placement.selected = Some(id);
        } else if command.pressed.has(CommandButton::Melee) {
            self.send_request(PlayerRequest::EditPiece(id, None));
        }
    }

    fn request_placement(&mut self, ghost: PlacementGhost) {
        if let Err(error) = &ghost.verdict {
            self.events.push(GameEvent::Refused { by: self.id(), why: error.clone().into() });
        } else if let Some(id) = self.placement.selected.take() {
            self.send_request(PlayerRequest::EditPiece(id, Some(ghost.plan)));
        } else if !self.pawn().is_busy()
            && let Ok(ticket) = self.send_tracked_request(PlayerRequest::Build(ghost.plan))
        {
            self.placement.frozen = Some(ghost);
            self.placement.ticket = Some(ticket);
        }
    }

    /// Lets the ghost move again once the server has responded and the work is over.
    fn unfreeze_ghost(&mut self) {
        if let Some(ticket) = self.placement.ticket {
            let Some(response) = self.take_response(ticket) else { return };
            self.placement.ticket = None;
            if let Err(why) = response {
                self.events.push(GameEvent::Refused { by: self.id(), why });
            }
        }
        if self.pawn().gesture.is_none_or(|gesture| gesture.kind != GestureKind::Build) {
            self.placement.frozen = None;
        }
    }
}
