//! The hands' part of a step: the gun, or whatever else is held.

use serde::{Deserialize, Serialize};

use super::{Pawn, Surroundings, Volley};
use crate::base::Guid;
use crate::content::{Content, Gun, Manner, MeleeMotion, Sight, Usage};
use crate::sim::weapon::Cooling;
use crate::sim::{Attachments, Blow, Button, Command, Event, Gesture, Move, Skill, Weapon};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum InHand {
    Nothing,
    Gun(Weapon),
    /// A melee weapon, a grenade, a consumable or a piece.
    Tool(Guid),
}

impl InHand {
    pub fn guid(&self) -> Option<Guid> {
        match *self {
            Self::Nothing => None,
            Self::Gun(Weapon { gun: guid, .. }) | Self::Tool(guid) => Some(guid),
        }
    }

    pub fn attachments(&self) -> Attachments {
        match self {
            Self::Gun(weapon) => weapon.state.attachments,
            Self::Nothing | Self::Tool(_) => Attachments::default(),
        }
    }
}

/// What the hands did in a tick.
#[derive(Clone, Debug)]
pub enum Deed {
    Fired(Volley),
    /// Something that is only to be seen and heard.
    Showed(Event),
    Struck(Blow),
    Threw,
    /// The pawn has had the good of it.
    Consumed,
    /// A build has come to its noise, and to its end.
    Hammered,
    Built,
    Salvaged,
    /// A dressing is ready for somebody else.
    Tended,
    /// What they drive lost this many metres a second to what it struck.
    Crashed(f32),
}

impl Pawn {
    pub fn weapon(&self) -> Option<&Weapon> {
        match &self.in_hand {
            InHand::Gun(weapon) => Some(weapon),
            InHand::Nothing | InHand::Tool(_) => None,
        }
    }

    pub fn gun<'a>(&self, content: &'a Content) -> Option<&'a Gun> {
        content.gun(self.weapon()?.gun)
    }

    pub fn sight<'a>(&self, content: &'a Content) -> Option<&'a Sight> {
        content.sight(self.in_hand.attachments().sight?)
    }

    pub fn usage<'a>(&self, content: &'a Content) -> Option<Usage<'a>> {
        content.usage(self.in_hand.guid()?)
    }

    /// Takes `fresh` in hand. The same gun as before keeps its timers.
    pub fn hold(&mut self, fresh: InHand) {
        if fresh.guid() != self.in_hand.guid() {
            self.aim.lower();
            self.gesture = None;
        }
        match (&mut self.in_hand, fresh) {
            (InHand::Gun(old), InHand::Gun(new)) if old.gun == new.gun => {
                old.state = new.state;
                old.reserve = new.reserve;
            }
            (_, mut new) => {
                let stowed = self.weapon().copied();
                let drawn = if let InHand::Gun(weapon) = &mut new { Some(weapon) } else { None };
                Cooling::swap(&mut self.cooling, stowed.as_ref(), drawn);
                self.in_hand = new;
            }
        }
    }

    /// In the middle of a reload, a blow, a throw or a meal.
    pub fn is_busy(&self) -> bool {
        self.gesture.is_some() || self.weapon().is_some_and(Weapon::is_reloading)
    }

    pub(super) fn may_aim(&self) -> bool {
        self.weapon().is_some_and(|weapon| !weapon.is_reloading())
            && self.gesture.is_none()
            && !self.motion.stance.needs_both_hands()
    }

    pub(super) fn use_hands(&mut self, command: &Command, around: Surroundings) -> Option<Deed> {
        let content = around.content;
        let are_taken = self.motion.stance.needs_both_hands();
        let command = if are_taken { &Command::IDLE } else { command };
        self.cooling = self.cooling.and_then(Cooling::ticked);
        self.gesture = self.gesture.filter(|_| !are_taken);
        let climax = self.gesture.as_mut().and_then(|it| it.advance().then_some(it.kind));
        let ended = self.gesture.take_if(|gesture| gesture.is_over());
        let deed = match (climax, self.gesture) {
            (Some(kind), _) => self.complete(kind, content),
            _ if ended.is_some_and(|it| it.kind == Move::Build) => Some(Deed::Built),
            (None, None) => self.begin(command, content),
            (None, Some(_)) => None,
        };
        // The gun's timers run on while it is swung.
        let worked =
            self.work_gun(if self.gesture.is_some() { &Command::IDLE } else { command }, around);
        deed.or(worked)
    }

    /// The blow that the melee button would deal.
    fn blow(&self, content: &Content) -> Blow {
        let bayonet = self.in_hand.attachments().bayonet.and_then(|guid| content.melee(guid));
        match self.usage(content) {
            Some(Usage::Melee(melee)) => Blow::with(melee),
            Some(Usage::Gun(_)) => bayonet.map_or(Blow::BASH, Blow::with_bayonet),
            _ => Blow::PUNCH,
        }
    }

    fn begin(&mut self, command: &Command, content: &Content) -> Option<Deed> {
        let fires = command.pressed.has(Button::Fire);
        let strikes = command.pressed.has(Button::Melee);
        let keeps_on = command.held.has(Button::Fire) || command.held.has(Button::Melee);
        let strike = || Gesture::new(self.blow(content).kind, self.blow(content).seconds);
        let gesture = match self.usage(content) {
            Some(Usage::Grenade(_)) if fires => Gesture::throw(),
            Some(Usage::Consumable(it)) if fires => Gesture::new(it.manner.into(), it.seconds),
            Some(Usage::Consumable(it))
                if it.manner == Manner::Apply && command.pressed.has(Button::Aim) =>
            {
                Gesture::new(Move::Tend, it.seconds)
            }
            Some(Usage::Melee(it)) if it.repairs > 0 && command.pressed.has(Button::Aim) => {
                Gesture::work(Move::Salvage)
            }
            Some(Usage::Melee(it)) if keeps_on && it.motion == MeleeMotion::Repeat => strike(),
            Some(Usage::Melee(_)) | None if fires => strike(),
            _ if strikes => strike(),
            _ => return None,
        };
        if let InHand::Gun(weapon) = &mut self.in_hand {
            weapon.trigger.reload_ticks = 0;
        }
        self.gesture = Some(gesture);
        let by = self.id;
        let with = self.in_hand.guid();
        Some(Deed::Showed(Event::Gestured { by, kind: gesture.kind, with }))
    }

    fn complete(&mut self, kind: Move, content: &Content) -> Option<Deed> {
        match (kind, self.usage(content)) {
            (Move::Throw, _) => Some(Deed::Threw),
            (Move::Build, _) => Some(Deed::Hammered),
            (Move::Salvage, _) => Some(Deed::Salvaged),
            (Move::Tend, _) => Some(Deed::Tended),
            (Move::Eat | Move::Drink | Move::Apply, Some(Usage::Consumable(it))) => {
                self.vitals.consume(it, self.skills.mastery(Skill::FirstAid));
                Some(Deed::Consumed)
            }
            (Move::Eat | Move::Drink | Move::Apply, _) => None,
            _ => Some(Deed::Struck(self.blow(content))),
        }
    }
}
