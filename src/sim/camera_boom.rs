//! The third-person camera boom. It decides what the crosshair covers, and so where a bullet goes,
//! which is why it is here and not in `camera`.

use glam::{FloatExt, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::motion::{HEIGHT_EASING, MovementState};
use super::{AimLine, CollisionSpace, CommandButton, GameRules, PlayerCommand, Ray, Stance};
use crate::base::{TICK_SECONDS, ViewAngles, ease, smoothstep};

/// No camera comes nearer than this to a solid, in metres. It fits wherever a body does.
const CAMERA_RADIUS: f32 = 0.39;
/// The pivot keeps this many metres inside the capsule's ends, so that the camera's sweep starts in the open.
const PIVOT_MARGIN: f32 = 0.395;
/// The camera of somebody prone is lifted by this many metres, or it would lie on the ground.
const PRONE_LIFT: f32 = 0.5;
/// The camera floats this many metres above water.
const WATER_CLEARANCE: f32 = 0.3;
const BOOM_LENGTH: f32 = 2.0;
/// The boom points back by `BACK` for each slant, below, that it points right and up.
const BACK: f32 = 1.5;
const OVER_SHOULDER: Vec2 = Vec2::new(1.0, 0.25);
const OVER_HEAD: Vec2 = Vec2::new(0.5, 0.5);
const SIDE_EASING: f32 = 8.0;

/// The predicted state of the boom: the player's choice of view, and the parts that ease.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CameraBoomState {
    pub is_third_person: bool,
    /// This is −1 if the last lean was to the left, and else 1.
    shoulder: f32,
    pivot_height: f32,
    /// The boom points this far right and up for each `BACK` that it points back.
    slant: Vec2,
}

impl CameraBoomState {
    pub fn new(rules: &GameRules) -> Self {
        Self {
            is_third_person: rules.camera.is_third_person(false, false),
            shoulder: 1.0,
            pivot_height: pivot_height(Stance::Stand, rules),
            slant: if rules.shoulder_camera { OVER_SHOULDER } else { OVER_HEAD * Vec2::Y },
        }
    }

    pub fn apply_rules(&mut self, rules: &GameRules, is_driving: bool) {
        self.is_third_person = rules.camera.is_third_person(self.is_third_person, is_driving);
    }

    pub fn step(&mut self, command: &PlayerCommand, motion: &MovementState, rules: &GameRules) {
        self.is_third_person ^= command.pressed.has(CommandButton::Perspective);
        self.apply_rules(rules, motion.stance == Stance::Drive);
        if command.lean() != 0.0 {
            self.shoulder = command.lean();
        }
        let height = pivot_height(motion.stance, rules);
        self.pivot_height = ease(self.pivot_height, height, HEIGHT_EASING, TICK_SECONDS);
        self.slant = if rules.shoulder_camera {
            OVER_SHOULDER.with_x(ease(self.slant.x, self.shoulder, SIDE_EASING, TICK_SECONDS))
        } else {
            OVER_HEAD * Vec2::new(motion.lean, 1.0)
        };
    }

    pub fn boom(&self, motion: &MovementState) -> CameraBoom {
        CameraBoom {
            feet: motion.position,
            eye: motion.eye(),
            stance: motion.stance,
            pivot_height: self.pivot_height,
            slant: self.slant,
            extension: self.is_third_person.into(),
        }
    }
}

/// The limits apply before the easing, or the camera would drop with a jerk as a body crouches.
fn pivot_height(stance: Stance, rules: &GameRules) -> f32 {
    let wanted = if rules.shoulder_camera { stance.camera_height() } else { stance.eye_height() };
    within_capsule(wanted, stance) + if stance == Stance::Prone { PRONE_LIFT } else { 0.0 }
}

fn within_capsule(height: f32, stance: Stance) -> f32 {
    height.clamp(PIVOT_MARGIN, stance.capsule_height() - PIVOT_MARGIN)
}

/// All that positions a player's camera at one moment, apart from its rotation.
#[derive(Clone, Copy, Debug)]
pub struct CameraBoom {
    pub feet: Vec3,
    pub eye: Vec3,
    stance: Stance,
    pivot_height: f32,
    slant: Vec2,
    /// This is 0 with the camera at the eyes, and 1 with it all the way out.
    pub extension: f32,
}

impl CameraBoom {
    #[must_use]
    pub fn lerp(self, later: Self, share: f32) -> Self {
        Self {
            feet: self.feet.lerp(later.feet, share),
            eye: self.eye.lerp(later.eye, share),
            // The lower of two capsules fits all the way between them.
            stance: std::cmp::min_by(self.stance, later.stance, |a, b| {
                a.capsule_height().total_cmp(&b.capsule_height())
            }),
            pivot_height: self.pivot_height.lerp(later.pivot_height, share),
            slant: self.slant.lerp(later.slant, share),
            extension: self.extension.lerp(later.extension, share),
        }
    }

    /// Returns the point `height` above the feet, or as high toward it as a camera has room.
    pub fn point_above_feet(&self, height: f32, space: &CollisionSpace) -> Vec3 {
        let inside = within_capsule(height, self.stance);
        let up = Ray { origin: self.feet + Vec3::Y * inside, direction: Vec3::Y };
        if height > inside { sweep_camera(up, height - inside, space) } else { up.origin }
    }

    pub fn pivot(&self, space: &CollisionSpace) -> Vec3 {
        self.point_above_feet(self.pivot_height, space)
    }

    pub fn aim_line(&self, look: ViewAngles, space: &CollisionSpace) -> AimLine {
        let facing = look.rotation();
        AimLine { eye: self.eye, facing, camera: self.camera_position(facing, space) }
    }

    pub fn camera_position(&self, rotation: Quat, space: &CollisionSpace) -> Vec3 {
        if self.extension == 0.0 {
            return self.eye;
        }
        let origin = self.eye.lerp(self.pivot(space), self.extension);
        let direction = rotation * self.slant.extend(BACK).normalize();
        let path = Ray { origin, direction };
        let length = BOOM_LENGTH * self.extension;
        let hit = space.sweep_ball_with_vehicles(CAMERA_RADIUS, path, length);
        self.keep_above_water(path.at(hit.map_or(length, |hit| hit.distance)), space)
    }

    /// The camera goes under water with the eyes and not before, or a swimmer could not see the shore.
    fn keep_above_water(&self, camera: Vec3, space: &CollisionSpace) -> Vec3 {
        let depth = space.water_depth(camera - Vec3::Y * WATER_CLEARANCE);
        let eyes_above = self.eye.y - (camera.y - WATER_CLEARANCE + depth);
        let lift =
            depth * smoothstep(-WATER_CLEARANCE, WATER_CLEARANCE, eyes_above) * self.extension;
        if lift > 0.0 {
            sweep_camera(Ray { origin: camera, direction: Vec3::Y }, lift, space)
        } else {
            camera
        }
    }
}

/// Returns the point `length` along `path`, or as far as a camera gets before a solid.
pub fn sweep_camera(path: Ray, length: f32, space: &CollisionSpace) -> Vec3 {
    path.at(space.sweep_ball(CAMERA_RADIUS, path, length).map_or(length, |hit| hit.distance))
}
