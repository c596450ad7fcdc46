use std::num::NonZeroU8;

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::item::unchanged;

/// Angles are in degrees and distances in metres.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gun {
    pub damage: f32,
    pub head_multiplier: f32,
    pub limb_multiplier: f32,
    pub range: f32,
    pub rounds_per_minute: f32,
    pub fire_mode: FireMode,
    pub magazine: NonZeroU8,
    /// The id of the item that it fires.
    pub rounds: String,
    pub reload_seconds: f32,
    #[serde(default = "default_aim_seconds")]
    pub aim_seconds: f32,
    /// Narrows the main view while aiming with no scope.
    #[serde(default = "unchanged")]
    pub zoom: f32,
    /// The ids of the sights that fit.
    pub sights: Vec<String>,
    /// The half angle of the cone that shots leave in.
    pub spread: f32,
    pub recoil: Recoil,
    pub kick: Kick,
    pub poses: Poses,
    /// Metres a second.
    pub tracer_speed: f32,
    pub sound: String,
    /// Where the model's origin is when carried, from the eye: right, up and back.
    pub hip_position: Vec3,
    /// Where the eye is when aiming with no sight, in the model.
    pub aim_position: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FireMode {
    Semi,
    Auto,
}

/// Moves the real aim.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recoil {
    pub yaw: [f32; 2],
    pub rise: [f32; 2],
    /// The shares of yaw and rise that come back by themselves.
    pub recovery: Vec2,
}

/// Moves only the model in the player's hands.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kick {
    /// The most yaw and pitch that one shot adds.
    pub degrees: Vec2,
    pub return_speed: f32,
    pub snappiness: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Posture {
    Standing,
    Crouching,
    Prone,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Poses {
    standing: Pose,
    crouching: Pose,
    prone: Pose,
}

/// Factors for keeping still and for moving.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pose {
    hip: [f32; 2],
    aimed: [f32; 2],
}

impl Poses {
    /// What spread is multiplied by.
    pub fn factor(&self, posture: Posture, moving: bool, aim_alpha: f32) -> f32 {
        let pose = match posture {
            Posture::Standing => &self.standing,
            Posture::Crouching => &self.crouching,
            Posture::Prone => &self.prone,
        };
        let (hip, aimed) = (pose.hip[usize::from(moving)], pose.aimed[usize::from(moving)]);
        hip + (aimed - hip) * aim_alpha
    }
}

fn default_aim_seconds() -> f32 {
    0.2
}

#[cfg(test)]
mod tests {
    use super::super::Content;
    use super::*;

    #[test]
    fn aimed_is_steadier_than_the_hip_and_still_than_moving() {
        let content = Content::shared();
        for gun in ["carbine", "marksman_rifle"].map(|id| content.gun(content.guid(id)).unwrap()) {
            for posture in [Posture::Standing, Posture::Crouching, Posture::Prone] {
                let factor = |moving, aim| gun.poses.factor(posture, moving, aim);
                assert!(
                    factor(false, 1.0) < factor(false, 0.0)
                        && factor(true, 1.0) < factor(true, 0.0)
                );
                assert!(
                    factor(false, 0.0) < factor(true, 0.0)
                        && factor(false, 1.0) < factor(true, 1.0)
                );
            }
        }
    }
}
