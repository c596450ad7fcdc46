//! The camera that leaves the body. Its toggles combine, and it is out while any that places it is on.

use glam::{Vec2, Vec3};
use strum::{Display, EnumString, VariantArray};

use super::pose::{CameraPose, MAX_COORDINATE};
use crate::base::{TICK_SECONDS, ViewAngles, ViewDelta, ease, ease_factor};
use crate::settings::BindableAction;
use crate::sim::{CommandButton, Pawn, Permission, PlayerCommand};

const SMOOTHING: f32 = 4.0;
const SPRINT_FACTOR: f32 = 3.0;
/// Fire narrows the view and aim widens it, by this many powers of e a second, within these degrees.
const ZOOM_RATE: f32 = 0.8;
const FOV_RANGE: [f32; 2] = [5.0, 120.0];
/// How fast a body that is steered from outside turns to the way that it walks.
const BODY_TURN_EASING: f32 = 10.0;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, strum::VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum CameraTool {
    /// The player's controls move the camera and not the body.
    Fly,
    /// The body carries it along.
    Track,
    /// It turns about the place where the body was.
    Lock,
    /// It looks at the body.
    Focus,
    Smooth,
    /// Fire, aim, melee and use work on built pieces, in any view.
    Workzone,
    /// Spectator stats, which show in any view.
    Stats,
}

impl CameraTool {
    const PLACING: [Self; 4] = [Self::Fly, Self::Track, Self::Lock, Self::Focus];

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
            _ => Permission::FreeCamera,
        }
    }
}

/// Those that are on.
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
        CameraTool::PLACING.into_iter().any(|tool| self.has(tool))
    }

    /// Otherwise look input turns the body.
    pub(super) fn captures_look_input(self) -> bool {
        self.has(CameraTool::Fly) || (self.detaches_camera() && !self.has(CameraTool::Focus))
    }
}

/// Where the player is.
#[derive(Clone, Copy, Debug)]
pub struct CameraAnchor {
    pub feet: Vec3,
    /// What the third-person camera turns about.
    pub pivot: Vec3,
}

#[derive(Debug)]
pub struct FreeCamera {
    target: CameraPose,
    /// It trails `pose` while smoothing is on.
    pub smoothed: CameraPose,
    pub fov: f32,
    /// The player's, at the last update.
    last_feet: Vec3,
    /// What `FileLock` turns about.
    pub lock_pivot: Vec3,
    /// The last tick's, which flying follows until the next.
    fly_command: PlayerCommand,
}

impl FreeCamera {
    pub fn new(pose: CameraPose, fov: f32, anchor: CameraAnchor) -> Self {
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

    /// Takes what is the camera's out of a tick's command, and returns what is left for the body.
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
                pressed: passed.into_iter().filter(|it| command.pressed.has(*it)).collect(),
                ..command
            };
        }
        if !tools.captures_look_input() || command.direction() == Vec2::ZERO {
            return command;
        }
        // With the mouse on the camera, forward is away from the camera, and the body follows its feet.
        let push = command.direction();
        let facing = pawn.look_with(command.look);
        let way = ViewAngles {
            yaw: self.smoothed.look.yaw + push.x.atan2(push.y).to_degrees(),
            ..facing
        };
        let turn = (way - facing) * ease_factor(BODY_TURN_EASING, TICK_SECONDS);
        let (right, forward) = (way - (facing + turn)).x.to_radians().sin_cos();
        let movement = Vec2::new(right, forward) * push.length();
        PlayerCommand { look: command.look + turn, movement, ..command }
    }

    /// `speed` is in metres a second.
    pub fn update(&mut self, seconds: f32, anchor: CameraAnchor, speed: f32, tools: CameraToolSet) {
        let carried = anchor.feet - std::mem::replace(&mut self.last_feet, anchor.feet);
        if tools.has(CameraTool::Track) && !tools.has(CameraTool::Lock) {
            self.target.position += carried;
        }
        self.fly(seconds, speed);
        if tools.has(CameraTool::Focus) && anchor.pivot != self.target.position {
            self.target.look = ViewAngles::from_direction(anchor.pivot - self.target.position);
        }
        self.smooth(seconds, tools);
    }

    fn fly(&mut self, seconds: f32, speed: f32) {
        let push = self.fly_command.direction();
        let holds = |button: CommandButton| f32::from(self.fly_command.held.has(button));
        let way = self.target.look.rotation() * Vec3::new(push.x, 0.0, -push.y)
            + Vec3::Y * (self.fly_command.lean() + holds(CommandButton::Jump));
        let speed = speed * SPRINT_FACTOR.powf(holds(CommandButton::Sprint));
        let position = self.target.position + way.clamp_length_max(1.0) * speed * seconds;
        self.target.position =
            position.clamp(Vec3::splat(-MAX_COORDINATE), Vec3::splat(MAX_COORDINATE));
        let widening =
            (holds(CommandButton::Aim) - holds(CommandButton::Fire)) * ZOOM_RATE * seconds;
        self.fov = (self.fov * widening.exp()).clamp(FOV_RANGE[0], FOV_RANGE[1]);
    }

    fn smooth(&mut self, seconds: f32, tools: CameraToolSet) {
        let CameraPose { position, look } = self.smoothed;
        let to = self.target;
        let eased = || CameraPose {
            position: ease(position, to.position, SMOOTHING, seconds),
            look: (look + (to.look - look) * ease_factor(SMOOTHING, seconds))
                .clamped(ViewAngles::FULL_PITCH_RANGE),
        };
        self.smoothed = if tools.has(CameraTool::Smooth) { eased() } else { to };
    }
}
