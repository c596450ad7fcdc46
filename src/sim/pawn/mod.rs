//! The one step function, which the server runs with authority and the client runs to predict.

mod course;
mod hands;
mod muzzle;
mod record;
mod riding;
mod shooting;

pub use course::CourseRun;
use glam::{Quat, Vec3};
pub use hands::{HeldItem, PawnAction};
pub use muzzle::ARM_LENGTH;
pub use record::{HandsRecord, PawnRecord};
use serde::{Deserialize, Serialize};
pub use shooting::ShotPellets;

use super::aim::{AimState, AimSwayInputs};
use super::camera_boom::CameraBoomState;
use super::motion::{MoveIntent, MovementState};
use super::skill::{Skill, SkillLevels};
use super::wardrobe::OutfitModifiers;
use super::weapon::HolsteredCooldown;
use super::{
    AimLine, BlockingBody, CameraBoom, CollisionSpace, CommandButton, DamageCause, DamageInfo,
    GameRules, HandGesture, MapEdgeApproach, ModeRules, PlayerCommand, PlayerVitals, RideState,
    Stance,
};
use crate::base::{PlayerId, ViewAngles, ViewDelta, yaw_rotation};
use crate::content::map::SpawnPoint;
use crate::content::{Content, ItemUsage};

/// A player whom a zombie holds has this share of their speed.
const GRABBED_SPEED: f32 = 0.3;
const VIEWER_AIM_SECONDS: f32 = 0.3;
/// A viewer is light, and is braced against the face, so it sways by only this share of what a gun does.
const VIEWER_SHAKINESS: f32 = 0.3;

/// All of a player that their commands change.
///
/// Prediction rests on three invariants:
///
/// - `step` reads nothing but the pawn, the command and the `StepContext`. It has no clock, and its
///   only randomness is seeded from the pawn.
/// - `step` writes nothing but the pawn. All else is returned in a `StepOutcome`, which a replay drops.
/// - The pawn crosses the wire exactly, so a client that replays the same commands from the same
///   pawn arrives where the server did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pawn {
    pub id: PlayerId,
    /// This seeds spread and recoil. Unlike the id, it is the same on every machine that plays the
    /// same script.
    pub spread_seed: u8,
    pub motion: MovementState,
    /// These are the player's own angles from the last command, without recoil or sway.
    pub input_look: ViewAngles,
    pub aim: AimState,
    pub boom_state: CameraBoomState,
    pub vitals: PlayerVitals,
    pub in_hand: HeldItem,
    holstered_cooldown: Option<HolsteredCooldown>,
    pub gesture: Option<HandGesture>,
    /// This counts the shots from every gun, and seeds spread and recoil.
    pub shots_fired: u32,
    pub outfit: OutfitModifiers,
    pub skills: SkillLevels,
    pub is_left_handed: bool,
    /// Tubes and thermal sights show nothing until the player has another battery.
    pub is_battery_flat: bool,
    /// The pawn cannot be hurt for this many more ticks. Any attack of its own ends that early.
    pub shield_ticks: u8,
    /// Counts teleports, and wraps. Interpolation and lag compensation never blend two positions
    /// whose counts differ.
    pub teleports: u8,
    /// While the player sits in a vehicle, their angles are relative to it.
    pub ride: Option<RideState>,
    /// A pawn has a run exactly if its mode is side-on. The movement keys then decide its angles.
    pub course_run: Option<CourseRun>,
}

/// All that a step may read besides the pawn and its command.
#[derive(Clone, Copy)]
pub struct StepContext<'a> {
    pub content: &'a Content,
    pub space: &'a CollisionSpace,
    pub rules: GameRules,
    pub mode_rules: ModeRules,
    /// These are the other people near by. Only movement needs them.
    pub bodies: &'a [BlockingBody],
}

/// What a step leaves for the caller to act on, so that replaying one has no effects.
#[derive(Clone, Debug, Default)]
pub struct StepOutcome {
    pub action: Option<PawnAction>,
    /// The damage has already been taken from the pawn's health.
    pub damage: Option<DamageInfo>,
}

impl Pawn {
    pub fn new(id: PlayerId, spawn: SpawnPoint, context: StepContext) -> Self {
        let space = context.space;
        Self {
            id,
            spread_seed: 1,
            motion: MovementState::standing_at(space.layout.terrain.on_ground(spawn.at), space),
            input_look: ViewAngles { yaw: spawn.yaw.rem_euclid(360.0), ..ViewAngles::NORTH },
            aim: AimState::default(),
            boom_state: CameraBoomState::new(&context.rules),
            vitals: PlayerVitals::default(),
            in_hand: HeldItem::Nothing,
            holstered_cooldown: None,
            gesture: None,
            shots_fired: 0,
            outfit: OutfitModifiers::BARE,
            skills: SkillLevels::default(),
            is_left_handed: false,
            is_battery_flat: false,
            shield_ticks: 0,
            teleports: 0,
            ride: None,
            course_run: context.mode_rules.is_side_on().then(CourseRun::default),
        }
    }

    /// Starts a new life at `spawn`. The client keeps its own angles, so the aim's offset turns the
    /// pawn to face the spawn's way.
    pub fn respawn(&mut self, spawn: SpawnPoint, context: StepContext) {
        let fresh = Self::new(self.id, spawn, context);
        let Self {
            spread_seed,
            input_look,
            in_hand,
            shots_fired,
            outfit,
            is_left_handed,
            boom_state,
            ..
        } = *self;
        let teleports = self.teleports.wrapping_add(1);
        *self = Self {
            spread_seed,
            input_look,
            in_hand,
            shots_fired,
            outfit,
            is_left_handed,
            boom_state,
            teleports,
            skills: self.skills,
            course_run: self.course_run.map(|run| CourseRun { scroll: None, ..run }),
            ..fresh
        };
        if context.mode_rules.is_side_on() {
            self.input_look = fresh.input_look;
        } else {
            self.aim.turn(fresh.input_look - input_look);
        }
    }

    /// This is `ModeRules::is_side_on`, for callers that have only the pawn.
    pub fn is_side_on(&self) -> bool {
        self.course_run.is_some()
    }

    /// Stops all that only the living do.
    pub fn die(&mut self) {
        self.gesture = None;
        self.aim.lower();
        self.motion.go_limp();
    }

    /// Returns the view angles for `input_look`, with recoil but before sway. The dead do not turn.
    pub fn look_with(&self, input_look: ViewAngles) -> ViewAngles {
        let input_look =
            if self.vitals.is_alive() && !self.is_side_on() { input_look } else { self.input_look };
        self.clamp_look(input_look + self.aim.offset)
    }

    /// Clamps `look` to what the stance or the seat allows.
    pub fn clamp_look(&self, look: ViewAngles) -> ViewAngles {
        match self.ride {
            Some(ride) => ride.clamp_look(look),
            None => look.clamped(self.motion.stance.pitch_range()),
        }
    }

    /// Returns the view's rotation in world space, before sway.
    pub fn facing(&self) -> Quat {
        self.ride.map_or(self.look().rotation(), |ride| ride.facing(self.look()))
    }

    pub fn look(&self) -> ViewAngles {
        self.look_with(self.input_look)
    }

    /// Returns the input angles that keep the pawn facing as it does, whatever its recoil.
    pub fn resting_input_look(&self) -> ViewAngles {
        self.look() + -self.aim.offset
    }

    pub fn boom(&self) -> CameraBoom {
        self.boom_state.boom(&self.motion)
    }

    /// Returns the line for shooting, striking, throwing and using.
    pub fn aim_line(&self, context: StepContext) -> AimLine {
        if let Some(ride) = self.ride {
            let eye = self.seated_eye(context.space);
            return AimLine { eye, facing: ride.facing(self.look() + self.aim.sway), camera: eye };
        }
        self.boom().aim_line(self.look() + self.aim.sway, context.space)
    }

    /// Runs one tick.
    pub fn step(&mut self, command: &PlayerCommand, context: StepContext) -> StepOutcome {
        if !self.vitals.is_alive() {
            self.step_dead(context.space);
            return StepOutcome::default();
        }
        let course = context.space.layout.map.course.as_ref();
        let command = &course.map_or(*command, |course| self.course_command(command, course));
        self.input_look = command.look;
        let aims = command.held.has(CommandButton::Aim)
            && self.may_aim(context.content)
            && self.has_room_to_aim(context);
        let fall =
            if self.ride.is_none() { self.step_movement(command, aims, context) } else { None };
        let ride_action = self.step_ride(command, context);
        self.update_weapon_lowering(context);
        self.boom_state.step(command, &self.motion, &context.rules);
        // The shot leaves before the sway moves on, so that it goes where the last frame showed.
        let hands_action = self.step_hands(command, context);
        let action = ride_action.or(hands_action);
        let attacks = matches!(
            action,
            Some(PawnAction::Fired(_) | PawnAction::Struck(_) | PawnAction::Threw)
        );
        self.shield_ticks = if attacks { 0 } else { self.shield_ticks.saturating_sub(1) };

        let is_submerged = context.space.water_depth(self.motion.eye()) > 0.0;
        let lungs = self.skills.mastery(Skill::Lungs);
        let drowning = if is_submerged { self.vitals.dive(lungs) } else { None };
        let holds_breath = !is_submerged
            && self.vitals.breathe(aims && command.held.has(CommandButton::HoldBreath), lungs);
        self.step_aim(aims, holds_breath, context.content);

        let damage_from = |cause: DamageCause| {
            move |amount: f32| DamageInfo { amount, cause, direction: Vec3::Y }
        };
        // A course has its own pits and hazards in place of fall damage.
        let terrain_damage = match course {
            Some(course) => self.step_course(course),
            None => fall.map(damage_from(DamageCause::Fall)),
        };
        let drowning = drowning.map(damage_from(DamageCause::Drowning));
        let starvation = self.step_hunger(context).map(damage_from(DamageCause::Starvation));
        let damage = terrain_damage.or(drowning).or(starvation);
        if let Some(damage) = damage {
            self.vitals.hurt(damage.amount);
        }
        StepOutcome { action, damage }
    }

    fn step_hunger(&mut self, context: StepContext) -> Option<f32> {
        if !context.mode_rules.hunger {
            return None;
        }
        let pace = self.skills.mastery(Skill::Metabolism).reduces_by(0.5)
            * context.rules.difficulty.severity_factor();
        self.vitals.step_hunger(pace)
    }

    /// Clothes and the athletics skill multiply the speed by this.
    pub fn speed_factor(&self) -> f32 {
        self.outfit.speed * self.skills.mastery(Skill::Athletics).raises_by(0.25)
    }

    /// Returns the damage of a fall, if one ends.
    fn step_movement(
        &mut self,
        command: &PlayerCommand,
        aims: bool,
        context: StepContext,
    ) -> Option<f32> {
        let gun = self.gun(context.content);
        let is_busy = aims
            || self.gesture.is_some()
            || (gun.is_some() && command.held.has(CommandButton::Fire));
        let aim_speed = if aims && let Some(gun) = gun { gun.aim_speed } else { 1.0 };
        let intent = MoveIntent {
            command,
            look: self.look(),
            speed_factor: self.speed_factor()
                * aim_speed
                * if self.vitals.is_grabbed() { GRABBED_SPEED } else { 1.0 },
            may_sprint: (!is_busy || context.mode_rules.is_side_on()) && self.vitals.may_sprint(),
            may_jump: self.vitals.may_jump(),
            is_dead: false,
            // A course is one line, on which nobody could get past.
            bodies: if context.mode_rules.is_side_on() { &[] } else { context.bodies },
        };
        let moved = self.motion.step(intent, context.space);
        self.vitals.step_stamina(self.motion.stance == Stance::Sprint, moved.jumped);
        if !context.mode_rules.is_side_on() {
            self.turn_from_map_edge(command, context.space);
        }
        self.land(moved.landing_speed?)
    }

    /// Ends a fall at `speed`, and returns the damage that is due.
    pub fn land(&mut self, speed: f32) -> Option<f32> {
        self.vitals.land(speed, self.skills.mastery(Skill::Strength), self.outfit)
    }

    pub fn is_near_map_edge(&self, space: &CollisionSpace) -> bool {
        let approach = MapEdgeApproach::new(space, self.motion.position, self.motion.velocity);
        !self.is_side_on() && self.vitals.is_alive() && approach.is_warned()
    }

    /// The turn goes by the player's push, since somebody who has reached the edge has no velocity.
    fn turn_from_map_edge(&mut self, command: &PlayerCommand, space: &CollisionSpace) {
        let push = command.direction() * self.motion.stance.speed();
        let velocity = yaw_rotation(self.look().yaw) * Vec3::new(push.x, 0.0, -push.y);
        let turn = MapEdgeApproach::new(space, self.motion.position, velocity).turn();
        if let Some(degrees) = turn {
            self.aim.turn(ViewDelta::new(degrees, 0.0));
        }
    }

    fn step_aim(&mut self, aims: bool, holds_breath: bool, content: &Content) {
        let (aim_seconds, shakiness) = match self.usage(content) {
            Some(ItemUsage::Gun(gun)) => (gun.aim_seconds, 1.0),
            Some(ItemUsage::Viewer(_)) => (VIEWER_AIM_SECONDS, VIEWER_SHAKINESS),
            // With nothing to aim, the sights go down in no time.
            _ => return self.aim.step(None, f32::EPSILON),
        };
        let aiming = aims.then(|| AimSwayInputs {
            zoom: if self.boom_state.is_third_person { 1.0 } else { self.sight_zoom(content) },
            shakiness,
            stance: self.motion.stance,
            lungs: self.skills.mastery(Skill::Lungs),
            holds_breath,
        });
        self.aim.step(aiming, aim_seconds);
    }

    /// A corpse still falls, and floats.
    fn step_dead(&mut self, space: &CollisionSpace) {
        self.vitals.ticks_dead = self.vitals.ticks_dead.saturating_add(1);
        if let Some(run) = &mut self.course_run
            && !run.is_finished
        {
            run.ticks = run.ticks.saturating_add(1);
        }
        let command = &PlayerCommand {
            held: self.motion.stance.button().into_iter().collect(),
            ..PlayerCommand::IDLE
        };
        let intent = MoveIntent {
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
