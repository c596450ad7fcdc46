use std::num::NonZeroU8;

use glam::{Vec2, Vec3};
use serde::Deserialize;
use strum::IntoStaticStr;

use super::HitZoneDamage;
use super::item::default_factor;
use crate::base::TICKS_PER_SECOND;

/// Angles are in degrees and distances in metres.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GunDef {
    /// Of each pellet.
    pub(super) damage: f32,
    pub(super) head_multiplier: f32,
    pub(super) limb_multiplier: f32,
    #[serde(default = "default_pellets")]
    pub pellets: NonZeroU8,
    pub range: f32,
    pub rounds_per_minute: f32,
    /// Never empty. A new gun is set to the first.
    pub fire_modes: Vec<FireMode>,
    pub magazine: NonZeroU8,
    /// The id of the item that it fires.
    pub rounds: String,
    pub reload_seconds: f32,
    /// A reload takes `reload_seconds` for each round, and the trigger ends it after the next.
    #[serde(default)]
    pub loads_singly: bool,
    #[serde(default = "default_aim_seconds")]
    pub aim_seconds: f32,
    /// Multiplies the holder's speed while aiming.
    #[serde(default = "default_aim_speed")]
    pub aim_speed: f32,
    /// Narrows the main view while aiming with no scope.
    #[serde(default = "default_factor")]
    pub zoom: f32,
    /// The ids of the sights that fit.
    pub sights: Vec<String>,
    /// The ids of the melee weapons that fit under the muzzle.
    #[serde(default)]
    pub bayonets: Vec<String>,
    /// The half angle of the cone that shots leave in.
    pub spread: f32,
    pub recoil: RecoilParams,
    pub kick: ViewmodelKickParams,
    pub poses: PostureSpreadTable,
    /// Metres a second.
    pub tracer_speed: f32,
    pub sound: String,
    pub reload_sound: String,
    /// Zombies hear a shot from this far.
    pub noise_radius: f32,
    /// The model of what it ejects.
    pub casing: String,
    /// Where the model's origin is when carried, from the eye: right, up and back.
    pub hip_position: Vec3,
    /// Where the eye is when aiming with no sight, in the model.
    pub aim_position: Vec3,
}

impl GunDef {
    pub fn damage(&self) -> HitZoneDamage {
        HitZoneDamage::new(self.damage, self.head_multiplier, self.limb_multiplier)
    }

    pub fn ticks_between_shots(&self) -> f32 {
        60.0 * TICKS_PER_SECOND as f32 / self.rounds_per_minute
    }

    /// The mode that the selector stands at after `turns` turns.
    pub fn fire_mode(&self, turns: u8) -> FireMode {
        self.fire_modes[usize::from(turns) % self.fire_modes.len()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FireMode {
    Semi,
    /// Three rounds for each pull.
    Burst,
    Auto,
}

/// Moves the real aim.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecoilParams {
    pub yaw: [f32; 2],
    pub rise: [f32; 2],
    /// The shares of yaw and rise that come back by themselves.
    pub recovery: Vec2,
}

/// Moves only the model in the player's hands.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ViewmodelKickParams {
    /// The most yaw and pitch that one shot adds.
    pub degrees: Vec2,
    pub return_speed: f32,
    pub snappiness: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FiringPosture {
    Standing,
    Crouching,
    Prone,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PostureSpreadTable {
    standing: PostureSpreadFactors,
    crouching: PostureSpreadFactors,
    prone: PostureSpreadFactors,
}

/// Factors for keeping still and for moving.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct PostureSpreadFactors {
    hip: [f32; 2],
    aimed: [f32; 2],
}

impl PostureSpreadTable {
    pub(super) fn factors(&self) -> impl Iterator<Item = f32> {
        let poses = [&self.standing, &self.crouching, &self.prone];
        poses.into_iter().flat_map(|pose| [pose.hip, pose.aimed]).flatten()
    }

    /// What spread is multiplied by.
    pub fn factor(&self, posture: FiringPosture, moving: bool, aim_alpha: f32) -> f32 {
        let pose = match posture {
            FiringPosture::Standing => &self.standing,
            FiringPosture::Crouching => &self.crouching,
            FiringPosture::Prone => &self.prone,
        };
        let hip = pose.hip[usize::from(moving)];
        let aimed = pose.aimed[usize::from(moving)];
        hip + (aimed - hip) * aim_alpha
    }
}

fn default_aim_seconds() -> f32 {
    0.2
}

fn default_aim_speed() -> f32 {
    0.75
}

fn default_pellets() -> NonZeroU8 {
    NonZeroU8::MIN
}

#[cfg(test)]
mod tests {
    use super::super::Content;
    use super::*;

    #[test]
    fn aimed_is_steadier_than_the_hip_and_still_than_moving() {
        let content = Content::shared();
        let guns: Vec<&GunDef> = content.items().filter_map(|item| item.gun.as_ref()).collect();
        assert!(guns.len() >= 6);
        for gun in guns {
            for posture in [FiringPosture::Standing, FiringPosture::Crouching, FiringPosture::Prone]
            {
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
