//! The ghost of the piece in hand, or of the one picked up in the workzone, and asking for it to be built.

use std::collections::VecDeque;

use super::{Client, Ticket};
use crate::base::{Guid, PlayerId};
use crate::net::{Batch, Parting, Request};
use crate::sim::building::{
    Adjustment, Denial, MOST_PIECES, Occupant, Piece, PieceId, Plan, Pointer, Survey,
};
use crate::sim::{Button, Command, Event, Figure, Move, Ray};

/// From across a network, so that a frame's share of streaming stays small whatever has piled up.
const PIECES_A_FRAME: usize = 128;
/// Metres.
const WORKZONE_REACH: f32 = 200.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Ghost {
    pub kind: Guid,
    pub plan: Plan,
    pub verdict: Result<(), Denial>,
    /// It would start a base, so its height can be changed.
    pub stands_free: bool,
}

#[derive(Default)]
pub struct Builder {
    pub adjustment: Adjustment,
    /// Picked up in the workzone.
    pub selected: Option<PieceId>,
    /// It stays still from the asking until the work ends. The ticket lasts until the answer.
    frozen: Option<(Ghost, Option<Ticket>)>,
    /// Heard of, and not yet in the space.
    arriving: VecDeque<(PieceId, Option<Piece>)>,
    placed_this_frame: usize,
}

impl Client {
    /// Lets more pieces in. Whoever draws no frames calls it each tick.
    pub fn begin_frame(&mut self) {
        self.builder.placed_this_frame = 0;
    }

    pub(super) fn hear_of_pieces(&mut self, batch: &Batch) -> Result<(), Parting> {
        let is_wanted = !self.decoder.is_blind;
        for piece in batch.pieces(&self.content).filter(|_| is_wanted) {
            self.builder.arriving.push_back(piece?);
        }
        if self.builder.arriving.len() > 4 * MOST_PIECES { Err(Parting::Flooding) } else { Ok(()) }
    }

    pub(super) fn place_pieces(&mut self) {
        let Builder { arriving, placed_this_frame, selected, .. } = &mut self.builder;
        let room = if self.link.is_narrow {
            PIECES_A_FRAME.saturating_sub(*placed_this_frame)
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
        other == self.id() || self.fellowship.mates.contains(&other)
    }

    /// What the workzone would pick up.
    pub fn pointed_at(&self, ray: Ray) -> Option<PieceId> {
        self.space.cast_ray(ray, WORKZONE_REACH)?.piece
    }

    pub fn ghost(&self, Pointer { ray, in_workzone }: Pointer) -> Option<Ghost> {
        if let Some((ghost, _)) = self.builder.frozen.as_ref().filter(|_| !in_workzone) {
            return Some(ghost.clone());
        }
        let pawn = self.pawn();
        let ignoring = self.builder.selected.filter(|_| in_workzone);
        let kind = match in_workzone {
            true => self.space.built().get(ignoring?)?.kind,
            false => pawn.in_hand.guid().filter(|_| !pawn.motion.stance.needs_both_hands())?,
        };
        let survey = Survey { ignoring, ..Survey::new(&self.space, &self.content) };
        let (plan, is_snapped) = survey.propose(kind, ray, self.builder.adjustment)?;
        let players = self
            .bystanders(1.0)
            .chain([(pawn.id, Figure::of(pawn))])
            .filter_map(|(id, it)| Occupant::player(id, &it));
        let occupants = players.chain(self.actors(1.0).filter_map(|(_, it)| Occupant::actor(&it)));
        let verdict = survey
            .validate(kind, plan, (!in_workzone).then(|| pawn.motion.eye()), occupants)
            .map(drop);
        let stands_free =
            !is_snapped && self.content.buildable(kind)?.role == crate::content::Role::Floor;
        Some(Ghost { kind, plan, verdict, stands_free })
    }

    /// Once a tick, before the command is sent.
    pub fn steer_ghost(&mut self, command: &Command, pointer: Pointer) {
        self.thaw();
        self.builder.selected.take_if(|_| !pointer.in_workzone);
        let pressed = |button: Button| command.pressed.has(button);
        let is_idle = self.builder.frozen.is_none() && command.pressed != Default::default();
        let Some(ghost) = is_idle.then(|| self.ghost(pointer)).flatten() else {
            return self.pick_in_workzone(command, pointer);
        };
        if pressed(Button::Aim) {
            self.builder.adjustment.turn(command.held.has(Button::Sprint));
        } else if pressed(Button::Fire) {
            self.ask_for(ghost);
        } else if pressed(Button::Use) && pointer.in_workzone {
            self.builder.selected = None;
        } else if pressed(Button::Melee) {
            self.pick_in_workzone(command, pointer);
        } else if ghost.stands_free {
            self.builder
                .adjustment
                .raise(i8::from(pressed(Button::Reload)) - i8::from(pressed(Button::FireMode)));
        }
    }

    fn pick_in_workzone(&mut self, command: &Command, Pointer { ray, in_workzone }: Pointer) {
        let Some(id) =
            in_workzone.then(|| self.builder.selected.or_else(|| self.pointed_at(ray))).flatten()
        else {
            return;
        };
        if command.pressed.has(Button::Fire) {
            self.builder.selected = Some(id);
        } else if command.pressed.has(Button::Melee) {
            self.ask(Request::Rework(id, None));
        }
    }

    fn ask_for(&mut self, ghost: Ghost) {
        match (&ghost.verdict, self.builder.selected) {
            (Err(denial), _) => {
                self.events.push(Event::Refused { by: self.id(), why: denial.clone().into() })
            }
            (Ok(()), Some(id)) => {
                self.builder.selected = None;
                self.ask(Request::Rework(id, Some(ghost.plan)));
            }
            (Ok(()), None) if self.pawn().is_busy() => {}
            (Ok(()), None) => {
                self.builder.frozen = self
                    .request(Request::Build(ghost.plan))
                    .ok()
                    .map(|ticket| (ghost, Some(ticket)))
            }
        }
    }

    fn thaw(&mut self) {
        if let Some(ticket) = self.builder.frozen.as_ref().and_then(|(_, ticket)| *ticket) {
            let (by, Some(answer)) = (self.id(), self.take_answer(ticket)) else { return };
            self.events.extend(answer.err().map(|why| Event::Refused { by, why }));
            for (_, ticket) in self.builder.frozen.iter_mut() {
                *ticket = None;
            }
        }
        let is_working = self.pawn().gesture.is_some_and(|gesture| gesture.kind == Move::Build);
        self.builder.frozen.take_if(|_| !is_working);
    }
}
