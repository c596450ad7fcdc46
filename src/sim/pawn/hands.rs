//! The hands' part of a step: the gun, or whatever else is held.

use serde::{Deserialize, Serialize};

use super::{Pawn, Surroundings};
use crate::base::{Guid, Rng, Turn};
use crate::content::{Content, Gun, Manner, MeleeMotion, Sight, Usage};
use crate::sim::weapon::Working;
use crate::sim::{
    Attachments, Blow, Button, Command, Event, Gesture, Move, Ray, Sightline, Skill, Weapon,
};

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

/// The pellets of one shot.
#[derive(Clone, Debug)]
pub struct Volley {
    pub gun: Guid,
    /// Whoever knows where the targets are must converge it first.
    pub line: Sightline,
    /// The tangent of the cone's half angle.
    spread: f32,
    /// On a course it strays only up and down.
    is_flat: bool,
    left: u8,
    rng: Rng,
}

impl Iterator for Volley {
    type Item = Ray;

    fn next(&mut self) -> Option<Ray> {
        self.left = self.left.checked_sub(1)?;
        let stray = self.rng.in_disc() * self.spread * Turn::new((!self.is_flat).into(), 1.0);
        Some(Ray {
            origin: self.line.eye,
            direction: self.line.facing * stray.extend(-1.0).normalize(),
        })
    }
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

    /// The half angle of the cone that a shot would now leave in, in degrees.
    pub fn spread(&self, gun: &Gun) -> f32 {
        gun.spread * self.pose_factor(gun) * self.marksmanship()
    }

    /// What the pose multiplies recoil and kick by. Aiming makes a gun far more exact, but only
    /// somewhat tamer, hence the root.
    pub fn unsteadiness(&self, gun: &Gun) -> f32 {
        self.pose_factor(gun).max(0.0).sqrt() * self.marksmanship()
    }

    fn marksmanship(&self) -> f32 {
        self.skills.mastery(Skill::Marksman).reduces_by(0.4)
    }

    fn pose_factor(&self, gun: &Gun) -> f32 {
        gun.poses.factor(self.motion.stance.posture(), self.motion.is_moving(), self.aim.alpha)
    }

    /// Takes `fresh` in hand. The same gun as before keeps its timers.
    pub fn hold(&mut self, fresh: InHand) {
        if fresh.guid() != self.in_hand.guid() {
            self.aim.lower();
            self.gesture = None;
        }
        match (&mut self.in_hand, fresh) {
            (InHand::Gun(old), InHand::Gun(new)) if old.gun == new.gun => {
                (old.state, old.reserve) = (new.state, new.reserve);
            }
            (old, new) => *old = new,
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
        let (content, are_taken) = (around.content, self.motion.stance.needs_both_hands());
        let command = if are_taken { &Command::IDLE } else { command };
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
        let (fires, strikes) =
            (command.pressed.has(Button::Fire), command.pressed.has(Button::Melee));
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
            weapon.reload_ticks = 0;
        }
        self.gesture = Some(gesture);
        let (by, with) = (self.id, self.in_hand.guid());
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

    fn work_gun(&mut self, command: &Command, around: Surroundings) -> Option<Deed> {
        let InHand::Gun(weapon) = &mut self.in_hand else { return None };
        let (by, guid, gun) = (self.id, weapon.gun, around.content.gun(weapon.gun)?);
        Some(match weapon.step(gun, command, self.skills.mastery(Skill::Dexterity))? {
            Working::Fired => Deed::Fired(self.shoot(guid, gun, around)),
            Working::BeganReload => Deed::Showed(Event::BeganReload { by, gun: guid }),
            Working::Clicked => Deed::Showed(Event::Clicked { by }),
            Working::ChangedMode => Deed::Showed(Event::ChangedMode { by }),
        })
    }

    fn shoot(&mut self, guid: Guid, gun: &Gun, around: Surroundings) -> Volley {
        let mut volley = self.volley(guid, gun, libm::tanf(self.spread(gun).to_radians()), around);
        let [yaw, rise] =
            [gun.recoil.yaw, gun.recoil.rise].map(|[low, high]| volley.rng.between(low, high));
        if self.run.is_none() {
            self.aim.recoil(Turn::new(yaw, -rise) * self.unsteadiness(gun), gun.recoil.recovery);
        }
        volley
    }

    pub(super) fn volley(
        &mut self,
        guid: Guid,
        gun: &Gun,
        spread: f32,
        around: Surroundings,
    ) -> Volley {
        let rng = Rng::keyed(&[self.luck.into(), u64::from(self.shots_fired)]);
        self.shots_fired = self.shots_fired.wrapping_add(1);
        Volley {
            gun: guid,
            line: self.sightline(around),
            spread,
            is_flat: self.run.is_some(),
            left: gun.pellets.get(),
            rng,
        }
    }
}
