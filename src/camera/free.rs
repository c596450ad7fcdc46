//! The free camera and its tools. The tools combine, and the camera is detached from the body while
//! any tool that positions it is on.

use glam::{Vec2, Vec3};
use strum::{Display, EnumString, VariantArray};

use super::pose::{CameraPose, MAX_COORDINATE};
use crate::base::{TICK_SECONDS, ViewAngles, ViewDelta, ease, ease_factor};
use crate::settings::BindableAction;
use crate::sim::{CommandButton, Pawn, Permission, PlayerCommand};

const SMOOTHING: f32 = 4.0;
const SPRINT_FACTOR: f32 = 3.0;
/// Fire narrows the field of view and aim widens it, by this many powers of e a second.
const ZOOM_RATE: f32 = 0.8;
/// The field of view stays within these limits, in degrees.
const MIN_FOV: f32 = 5.0;
const MAX_FOV: f32 = 120.0;
/// A body that is steered from the free camera turns toward its walking direction at this rate.
const BODY_TURN_EASING: f32 = 10.0;

/// An admin's camera tool, which is switched on and off separately.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, strum::VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum CameraTool {
    /// The player's controls move the camera and not the body.
    Fly,
    /// The camera moves along with the body.
    Track,
    /// The camera orbits the point where the body was.
    Lock,
    /// The camera looks at the body.
    Focus,
    /// The camera eases toward its target pose.
    Smooth,
    /// Fire, aim, melee and use work on built pieces, in any view.
    Workzone,
    /// Spectator stats show over players, in any view.
    Stats,
}

impl CameraTool {
    const DETACHING: [Self; 4] = [Self::Fly, Self::Track, Self::Lock, Self::Focus];

    pub fn control(self) -> BindableAction {
        match self {
            Self::Fly => BindableAction::CameraFly,
            Self::Track => BindableAction::CameraTrack,
            Self::Lock => BindableAction::CameraLock,
            Self::Focus => BindableAction::CameraFocus,
            Self::Smooth => BindableAction::CameraSmooth,
            Self::Workzone => BindableAction::CameraWorkzone,
            Self::Stats => BindableAction::CameraStats,
        }
    }

    pub fn from_control(control: BindableAction) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|tool| tool.control() == control)
    }

    pub fn permission(self) -> Permission {
        match self {
            Self::Stats => Permission::SpectatorStats,
            Self::Workzone => Permission::Workzone,
            Self::Fly | Self::Track | Self::Lock | Self::Focus | Self::Smooth => {
                Permission::FreeCamera
            }
        }
    }
}

/// The camera tools that are switched on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CameraToolSet([bool; CameraTool::VARIANTS.len()]);

impl CameraToolSet {
    pub fn has(self, tool: CameraTool) -> bool {
        self.0[tool as usize]
    }

    pub fn iter(self) -> impl Iterator<Item = CameraTool> {
        CameraTool::VARIANTS.iter().copied().filter(move |tool| self.has(*tool))
    }

    pub(super) fn set(&mut self, tool: CameraTool, is_on: bool) {
        self.0[tool as usize] = is_on;
    }

    pub fn detaches_camera(self) -> bool {
        CameraTool::DETACHING.into_iter().any(|tool| self.has(tool))
    }

    /// Returns whether look input turns the free camera instead of the body.
    pub(super) fn captures_look_input(self) -> bool {
        self.has(CameraTool::Fly) || (self.detaches_camera() && !self.has(CameraTool::Focus))
    }
}

/// The points on the player that the free camera follows.
#[derive(Clone, Copy, Debug)]
pub struct FreeCameraAnchor {
    pub feet: Vec3,
    /// The third-person camera orbits this point.
    pub pivot: Vec3,
}

#[derive(Debug)]
pub struct FreeCamera {
    target: CameraPose,
    /// The displayed pose, which trails `target` while smoothing is on.
    pub smoothed: CameraPose,
    pub fov: f32,
    /// The player's position at the last update.
    last_feet: Vec3,
    /// The point that `CameraTool::Lock` orbits.
    pub lock_pivot: Vec3,
    /// The last tick's command, which flying follows until the next tick.
    fly_command: PlayerCommand,
}

impl FreeCamera {
    pub fn new(pose: CameraPose, fov: f32, anchor: FreeCameraAnchor) -> Self {
        Self {
            target: pose,
            smoothed: pose,
            fov,
            last_feet: anchor.feet,
            lock_pivot: anchor.pivot,
            fly_command: PlayerCommand::IDLE,
        }
    }

    pub fn jump_to(&mut self, pose: CameraPose) {
        self.target = pose;
        self.smoothed = pose;
    }

    pub fn turn(&mut self, turn: ViewDelta, tools: CameraToolSet) {
        if tools.has(CameraTool::Focus) {
            return;
        }
        let before = self.target.look;
        let look = (self.target.look + turn).clamped(ViewAngles::FULL_PITCH_RANGE);
        if tools.has(CameraTool::Lock) && look != before {
            let swing = look.rotation() * before.rotation().inverse();
            self.target.position =
                self.lock_pivot + swing.normalize() * (self.target.position - self.lock_pivot);
        }
        self.target.look = look;
        self.smooth(0.0, tools);
    }

    /// Removes the camera's input from a tick's command, and returns the rest for the body.
    pub fn filter_command(
        &mut self,
        command: PlayerCommand,
        pawn: &Pawn,
        tools: CameraToolSet,
    ) -> PlayerCommand {
        self.fly_command = if tools.has(CameraTool::Fly) { command } else { PlayerCommand::IDLE };
        if tools.has(CameraTool::Fly) {
            let passed = [CommandButton::Vision, CommandButton::Perspective];
            return PlayerCommand {
                movement: Vec2::ZERO,
                held: pawn.motion.stance.button().into_iter().collect(),
                pressed: passed.into_iter().filter(|button| command.pressed.has(*button)).collect(),
                ..command
            };
        }
        if !tools.captures_look_input() || command.direction() == Vec2::ZERO {
            return command;
        }
        // While the mouse turns the camera, forward is away from the camera, and the body turns to
        // face the way that it walks.
        let stick = command.direction();
        let facing = pawn.look_with(command.look);
        let direction = ViewAngles {
            yaw: self.smoothed.look.yaw + stick.x.atan2(stick.y).to_degrees(),
            ..facing
        };
        let turn = (direction - facing) * ease_factor(BODY_TURN_EASING, TICK_SECONDS);
        let (right, forward) = (direction - (facing + turn)).x.to_radians().sin_cos();
        let movement = Vec2::new(right, forward) * stick.length();
        PlayerCommand { look: command.look + turn, movement, ..command }
    }

    /// `speed` is in metres a second.
    pub fn update(
        &mut self,
        seconds: f32,
        anchor: FreeCameraAnchor,
        speed: f32,
        tools: CameraToolSet,
    ) {
        let moved = anchor.feet - self.last_feet;
        self.last_feet = anchor.feet;
        if tools.has(CameraTool::Track) && !tools.has(CameraTool::Lock) {
            self.target.position += moved;
        }
        self.fly(seconds, speed);
        if tools.has(CameraTool::Focus) && anchor.pivot != self.target.position {
            self.target.look = ViewAngles::from_direction(anchor.pivot - self.target.position);
        }
        self.smooth(seconds, tools);
    }

    fn fly(&mut self, seconds: f32, speed: f32) {
        let stick = self.fly_command.direction();
        let holds = |button: CommandButton| f32::from(self.fly_command.held.has(button));
        let direction = self.target.look.rotation() * Vec3::new(stick.x, 0.0, -stick.y)
            + Vec3::Y * (self.fly_command.lean() + holds(CommandButton::Jump));
        let speed = speed * SPRINT_FACTOR.powf(holds(CommandButton::Sprint));
        let position = self.target.position + direction.clamp_length_max(1.0) * speed * seconds;
        self.target.position =
            position.clamp(Vec3::splat(-MAX_COORDINATE), Vec3::splat(MAX_COORDINATE));
        let widening =
            (holds(CommandButton::Aim) - holds(CommandButton::Fire)) * ZOOM_RATE * seconds;
        self.fov = (self.fov * widening.exp()).clamp(MIN_FOV, MAX_FOV);
    }

    fn smooth(&mut self, seconds: f32, tools: CameraToolSet) {
        if !tools.has(CameraTool::Smooth) {
            self.smoothed = self.target;
            return;
        }
        let CameraPose { position, look } = self.smoothed;
        let look = look + (self.target.look - look) * ease_factor(SMOOTHING, seconds);
        self.smoothed = CameraPose {
            position: ease(position, self.target.position, SMOOTHING, seconds),
            look: look.clamped(ViewAngles::FULL_PITCH_RANGE),
        };
    }
}
