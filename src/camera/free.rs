//! The camera that leaves the body. Its toggles combine, and it is out while any that places it is on.

use glam::{Vec2, Vec3};
use strum::{Display, EnumString, VariantArray};

use super::pose::{FURTHEST, Pose};
use crate::base::{Look, TICK_SECONDS, Turn, ease, ease_share};
use crate::settings::Control;
use crate::sim::{Button, Command, Pawn, Permission};

const SMOOTHING: f32 = 4.0;
const SPRINT_FACTOR: f32 = 3.0;
/// Fire narrows the view and aim widens it, by this many powers of e a second, within these degrees.
const ZOOM_RATE: f32 = 0.8;
const FOV_RANGE: [f32; 2] = [5.0, 120.0];
/// How fast a body that is steered from outside turns to the way that it walks.
const BODY_TURNING: f32 = 10.0;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, strum::VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum Tool {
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

impl Tool {
    const PLACING: [Self; 4] = [Self::Fly, Self::Track, Self::Lock, Self::Focus];

    pub fn control(self) -> Control {
        match self {
            Self::Fly => Control::CameraFly,
            Self::Track => Control::CameraTrack,
            Self::Lock => Control::CameraLock,
            Self::Focus => Control::CameraFocus,
            Self::Smooth => Control::CameraSmooth,
            Self::Workzone => Control::CameraWorkzone,
            Self::Stats => Control::CameraStats,
        }
    }

    pub fn of(control: Control) -> Option<Self> {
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
pub struct Tools([bool; Tool::VARIANTS.len()]);

impl Tools {
    pub fn has(self, tool: Tool) -> bool {
        self.0[tool as usize]
    }

    pub fn iter(self) -> impl Iterator<Item = Tool> {
        Tool::VARIANTS.iter().copied().filter(move |tool| self.has(*tool))
    }

    pub(super) fn set(&mut self, tool: Tool, is_on: bool) {
        self.0[tool as usize] = is_on;
    }

    pub fn free_the_camera(self) -> bool {
        Tool::PLACING.into_iter().any(|tool| self.has(tool))
    }

    /// Otherwise look input turns the body.
    pub(super) fn take_the_look(self) -> bool {
        self.has(Tool::Fly) || (self.free_the_camera() && !self.has(Tool::Focus))
    }
}

/// Where the player is.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    pub feet: Vec3,
    /// What the third-person camera turns about.
    pub pivot: Vec3,
}

#[derive(Debug)]
pub struct FreeCamera {
    pose: Pose,
    /// It trails `pose` while smoothing is on.
    pub shown: Pose,
    pub fov: f32,
    /// The player's, at the last update.
    feet: Vec3,
    /// What `Lock` turns about.
    pub pinned: Vec3,
    /// The last tick's, which flying follows until the next.
    helm: Command,
}

impl FreeCamera {
    pub fn new(pose: Pose, fov: f32, anchor: Anchor) -> Self {
        Self {
            pose,
            shown: pose,
            fov,
            feet: anchor.feet,
            pinned: anchor.pivot,
            helm: Command::IDLE,
        }
    }

    pub fn jump_to(&mut self, pose: Pose) {
        self.pose = pose;
        self.shown = pose;
    }

    pub fn turn(&mut self, turn: Turn, tools: Tools) {
        if tools.has(Tool::Focus) {
            return;
        }
        let before = self.pose.look;
        let look = (self.pose.look + turn).limited(Look::ANY_PITCH);
        if tools.has(Tool::Lock) && look != before {
            let swing = look.rotation() * before.rotation().inverse();
            self.pose.position =
                self.pinned + swing.normalize() * (self.pose.position - self.pinned);
        }
        self.pose.look = look;
        self.trail(0.0, tools);
    }

    /// Takes what is the camera's out of a tick's command, and returns what is left for the body.
    pub fn share(&mut self, command: Command, pawn: &Pawn, tools: Tools) -> Command {
        self.helm = if tools.has(Tool::Fly) { command } else { Command::IDLE };
        if tools.has(Tool::Fly) {
            let passed = [Button::Vision, Button::Perspective];
            return Command {
                movement: Vec2::ZERO,
                held: pawn.motion.stance.button().into_iter().collect(),
                pressed: passed.into_iter().filter(|it| command.pressed.has(*it)).collect(),
                ..command
            };
        }
        if !tools.take_the_look() || command.direction() == Vec2::ZERO {
            return command;
        }
        // With the mouse on the camera, forward is away from the camera, and the body follows its feet.
        let push = command.direction();
        let facing = pawn.look_with(command.look);
        let way = Look { yaw: self.shown.look.yaw + push.x.atan2(push.y).to_degrees(), ..facing };
        let turn = (way - facing) * ease_share(BODY_TURNING, TICK_SECONDS);
        let (right, forward) = (way - (facing + turn)).x.to_radians().sin_cos();
        let movement = Vec2::new(right, forward) * push.length();
        Command { look: command.look + turn, movement, ..command }
    }

    /// `speed` is in metres a second.
    pub fn update(&mut self, seconds: f32, anchor: Anchor, speed: f32, tools: Tools) {
        let carried = anchor.feet - std::mem::replace(&mut self.feet, anchor.feet);
        if tools.has(Tool::Track) && !tools.has(Tool::Lock) {
            self.pose.position += carried;
        }
        self.fly(seconds, speed);
        if tools.has(Tool::Focus) && anchor.pivot != self.pose.position {
            self.pose.look = Look::along(anchor.pivot - self.pose.position);
        }
        self.trail(seconds, tools);
    }

    fn fly(&mut self, seconds: f32, speed: f32) {
        let push = self.helm.direction();
        let holds = |button: Button| f32::from(self.helm.held.has(button));
        let way = self.pose.look.rotation() * Vec3::new(push.x, 0.0, -push.y)
            + Vec3::Y * (self.helm.lean() + holds(Button::Jump));
        let speed = speed * SPRINT_FACTOR.powf(holds(Button::Sprint));
        let position = self.pose.position + way.clamp_length_max(1.0) * speed * seconds;
        self.pose.position = position.clamp(Vec3::splat(-FURTHEST), Vec3::splat(FURTHEST));
        let widening = (holds(Button::Aim) - holds(Button::Fire)) * ZOOM_RATE * seconds;
        self.fov = (self.fov * widening.exp()).clamp(FOV_RANGE[0], FOV_RANGE[1]);
    }

    fn trail(&mut self, seconds: f32, tools: Tools) {
        let Pose { position, look } = self.shown;
        let to = self.pose;
        let eased = || Pose {
            position: ease(position, to.position, SMOOTHING, seconds),
            look: (look + (to.look - look) * ease_share(SMOOTHING, seconds))
                .limited(Look::ANY_PITCH),
        };
        self.shown = if tools.has(Tool::Smooth) { eased() } else { to };
    }
}
