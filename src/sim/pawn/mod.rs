//! The one step function, which the server runs for real and the client runs to predict.

mod hands;
mod muzzle;
mod record;
mod riding;
mod shooting;
mod sidelong;

use glam::{Quat, Vec3};
pub use hands::{Deed, InHand};
pub use record::{HandsRecord, PawnRecord};
use serde::{Deserialize, Serialize};
pub use shooting::Volley;
pub use sidelong::Run;

use super::aim::{Aim, Raised};
use super::boom::Outlook;
use super::motion::{Intent, Motion};
use super::skill::{Skill, Skills};
use super::wardrobe::Outfit;
use super::weapon::Cooling;
use super::{
    BlockingBody, Boom, Button, Cause, Command, EdgeApproach, Gesture, Harm, Ride, Rules,
    Sightline, Space, Stance, Vitals,
};
use crate::base::{Look, PlayerId, Turn, heading};
use crate::content::Content;
use crate::content::map::Stand;

/// All of a player that their commands change. It crosses the wire exactly, so a client that
/// replays the same commands from the same pawn arrives where the server did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pawn {
    pub id: PlayerId,
    /// Seeds its spread and recoil. Unlike the id, it is the same on every machine that plays the same script.
    pub luck: u8,
    pub motion: Motion,
    /// The player's own angles, from the last command.
    pub hand: Look,
    pub aim: Aim,
    pub outlook: Outlook,
    pub vitals: Vitals,
    pub in_hand: InHand,
    cooling: Option<Cooling>,
    pub gesture: Option<Gesture>,
    /// With any gun. It seeds spread and recoil.
    pub shots_fired: u32,
    pub outfit: Outfit,
    pub skills: Skills,
    pub is_left_handed: bool,
    /// Until it can be hurt. Any attack ends that early.
    pub shield_ticks: u8,
    /// Counts its jumps from place to place, going round, so that none is drawn or shot at as a slide.
    pub teleports: u8,
    /// While they sit in a vehicle, their angles are relative to it.
    pub ride: Option<Ride>,
    /// On a course, where the keys decide their angles.
    pub run: Option<Run>,
}

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub content: &'a Content,
    pub space: &'a Space,
    pub rules: Rules,
    /// The other people who are near. Only a step needs them.
    pub bodies: &'a [BlockingBody],
}

/// What a step leaves for the caller to act on, so that replaying one has no effects.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub deed: Option<Deed>,
    /// Already taken from the pawn's health.
    pub harm: Option<Harm>,
}

impl Pawn {
    pub fn new(id: PlayerId, spawn: Stand, space: &Space, rules: &Rules) -> Self {
        Self {
            id,
            luck: 1,
            motion: Motion::standing_at(space.layout.terrain.on_ground(spawn.at), space),
            hand: Look { yaw: spawn.yaw.rem_euclid(360.0), ..Look::NORTH },
            aim: Aim::default(),
            outlook: Outlook::new(rules),
            vitals: Vitals::default(),
            in_hand: InHand::Nothing,
            cooling: None,
            gesture: None,
            shots_fired: 0,
            outfit: Outfit::BARE,
            skills: Skills::default(),
            is_left_handed: false,
            shield_ticks: 0,
            teleports: 0,
            ride: None,
            run: space.layout.map.course.as_ref().map(|_| Run::default()),
        }
    }

    /// At `spawn` and facing its way, though the player's own angles are still what they were.
    pub fn respawn(&mut self, spawn: Stand, space: &Space, rules: &Rules) {
        let fresh = Self::new(self.id, spawn, space, rules);
        let Self { luck, hand, in_hand, shots_fired, outfit, is_left_handed, outlook, .. } = *self;
        let teleports = self.teleports.wrapping_add(1);
        *self = Self {
            luck,
            hand,
            in_hand,
            shots_fired,
            outfit,
            is_left_handed,
            outlook,
            teleports,
            skills: self.skills,
            run: self.run.map(|it| Run { scroll: None, ..it }),
            ..fresh
        };
        match self.run {
            Some(_) => self.hand = fresh.hand,
            None => self.aim.recoil(fresh.hand - hand, Turn::ZERO),
        }
    }

    /// Stops all that the living do.
    pub fn die(&mut self) {
        self.gesture = None;
        self.aim.lower();
        self.motion.go_limp();
    }

    /// Where the player would face with their own angles at `hand`, before sway. The dead do not turn.
    pub fn look_with(&self, hand: Look) -> Look {
        let hand = if self.vitals.is_alive() && self.run.is_none() { hand } else { self.hand };
        self.limit(hand + self.aim.offset)
    }

    /// As near to `look` as their stance or their seat allows.
    pub fn limit(&self, look: Look) -> Look {
        self.ride.map_or_else(|| look.limited(self.motion.stance.pitches()), |it| it.limit(look))
    }

    /// In the world, and before sway.
    pub fn facing(&self) -> Quat {
        self.ride.map_or(self.look().rotation(), |it| it.facing(self.look()))
    }

    pub fn look(&self) -> Look {
        self.look_with(self.hand)
    }

    /// The player's own angles with which it goes on facing as it does, whatever its recoil.
    pub fn resting_hand(&self) -> Look {
        self.look() + -self.aim.offset
    }

    pub fn boom(&self) -> Boom {
        self.outlook.boom(&self.motion)
    }

    /// For shooting, striking, throwing and using.
    pub fn sightline(&self, around: Surroundings) -> Sightline {
        if self.ride.is_some() {
            let eye = self.seated_eye(around.space);
            return Sightline { eye, facing: self.facing(), camera: eye };
        }
        self.boom().sightline(self.look() + self.aim.sway, around.space)
    }

    /// Runs one tick.
    pub fn step(&mut self, command: &Command, around: Surroundings) -> Outcome {
        if !self.vitals.is_alive() {
            self.lie_dead(around.space);
            return Outcome::default();
        }
        let course = around.space.layout.map.course.as_ref();
        let command = &course.map_or(*command, |it| self.sidelong(command, it));
        self.hand = command.look;
        let aims = command.held.has(Button::Aim) && self.may_aim() && self.has_room_to_aim(around);
        let fall = self.ride.is_none().then(|| self.travel(command, aims, around)).flatten();
        let ridden = self.ride_on(command, around);
        self.clear_muzzle(around);
        self.outlook.step(command, &self.motion, &around.rules);
        // The shot leaves before the sway moves on, so that it goes where the picture showed.
        let deed = ridden.or(self.use_hands(command, around));
        let attacks = matches!(deed, Some(Deed::Fired(_) | Deed::Struck(_) | Deed::Threw));
        self.shield_ticks = if attacks { 0 } else { self.shield_ticks.saturating_sub(1) };

        let is_submerged = around.space.water_depth(self.motion.eye()) > 0.0;
        let lungs = self.skills.mastery(Skill::Lungs);
        let drowning = if is_submerged { self.vitals.dive(lungs) } else { None };
        let holds_breath = !is_submerged
            && self.vitals.breathe(aims && command.held.has(Button::HoldBreath), lungs);
        self.steady(aims, holds_breath, around.content);

        let harm = |cause: Cause| move |amount: f32| Harm { amount, cause, direction: Vec3::Y };
        let fall = course.map_or(fall.map(harm(Cause::Fall)), |it| self.keep_to(it));
        let harm = fall.or(drowning.map(harm(Cause::Drowning)));
        let harm = harm.or(self.digest(around).map(|amount| Harm {
            amount,
            cause: Cause::Want,
            direction: Vec3::Y,
        }));
        if let Some(harm) = harm {
            self.vitals.hurt(harm.amount);
        }
        Outcome { deed, harm }
    }

    fn digest(&mut self, around: Surroundings) -> Option<f32> {
        let pace = self.skills.mastery(Skill::Metabolism).reduces_by(0.5)
            * around.rules.difficulty.harshness();
        around.space.layout.map.survival.then(|| self.vitals.digest(pace))?
    }

    /// Of their clothes and their skill.
    pub fn speed_factor(&self) -> f32 {
        self.outfit.speed * self.skills.mastery(Skill::Athletics).raises_by(0.25)
    }

    /// Returns the damage of a fall, if one ends.
    fn travel(&mut self, command: &Command, aims: bool, around: Surroundings) -> Option<f32> {
        let gun = self.gun(around.content);
        let is_busy =
            aims || self.gesture.is_some() || (gun.is_some() && command.held.has(Button::Fire));
        let intent = Intent {
            command,
            look: self.look(),
            speed_factor: self.speed_factor()
                * gun.filter(|_| aims).map_or(1.0, |gun| gun.aim_speed),
            may_sprint: (!is_busy || self.run.is_some()) && self.vitals.may_sprint(),
            may_jump: self.vitals.may_jump(),
            is_dead: false,
            // A course is one line, on which nobody could get past.
            bodies: if self.run.is_some() { &[] } else { around.bodies },
        };
        let effort = self.motion.step(intent, around.space);
        self.vitals.exert(self.motion.stance == Stance::Sprint, effort.jumped);
        self.turn_from_the_edge(command, around.space);
        self.land(effort.landing?)
    }

    /// Ends a fall at `speed`, and returns the damage that is due.
    pub fn land(&mut self, speed: f32) -> Option<f32> {
        self.vitals.land(speed, self.skills.mastery(Skill::Strength), self.outfit)
    }

    pub fn is_near_the_edge(&self, space: &Space) -> bool {
        let approach = EdgeApproach::new(space, self.motion.position, self.motion.velocity);
        self.run.is_none() && self.vitals.is_alive() && approach.is_warned()
    }

    /// It goes by where they push, since somebody who has reached the edge has no velocity.
    fn turn_from_the_edge(&mut self, command: &Command, space: &Space) {
        let push = command.direction() * self.motion.stance.speed();
        let velocity = heading(self.look().yaw) * Vec3::new(push.x, 0.0, -push.y);
        let turn = EdgeApproach::new(space, self.motion.position, velocity).turn();
        if let Some(degrees) = turn.filter(|_| self.run.is_none()) {
            self.aim.recoil(Turn::new(degrees, 0.0), Turn::ZERO);
        }
    }

    fn steady(&mut self, aims: bool, holds_breath: bool, content: &Content) {
        let Some(gun) = self.gun(content) else { return self.aim.step(None, f32::EPSILON) };
        let sight = self.sight(content).filter(|_| !self.outlook.is_third_person);
        let raised = aims.then(|| Raised {
            zoom: sight.map_or(1.0, |sight| sight.zoom),
            stance: self.motion.stance,
            lungs: self.skills.mastery(Skill::Lungs),
            holds_breath,
        });
        self.aim.step(raised, gun.aim_seconds);
    }

    /// A body still falls, and floats.
    fn lie_dead(&mut self, space: &Space) {
        self.vitals.ticks_dead = self.vitals.ticks_dead.saturating_add(1);
        for it in self.run.iter_mut() {
            it.ticks = it.ticks.saturating_add((!it.is_finished).into());
        }
        let command =
            &Command { held: self.motion.stance.button().into_iter().collect(), ..Command::IDLE };
        let intent = Intent {
            command,
            look: self.look(),
            speed_factor: 0.0,
            may_sprint: false,
            may_jump: false,
            is_dead: true,
            bodies: &[],
        };
        self.motion.step(intent, space);
    }
}
