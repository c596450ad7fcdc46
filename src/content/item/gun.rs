use std::num::NonZeroU8;

use glam::{Vec2, Vec3};
use serde::Deserialize;
use strum::IntoStaticStr;

use super::{HitZoneDamage, RoundDef};
use crate::base::TICKS_PER_SECOND;
use crate::content::data::default_factor;

/// Angles are in degrees and distances in metres.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GunDef {
    /// The damage of each pellet to the torso.
    pub(in crate::content) damage: f32,
    pub(in crate::content) head_multiplier: f32,
    pub(in crate::content) limb_multiplier: f32,
    #[serde(default = "default_pellets")]
    pub pellets: NonZeroU8,
    /// An instant bullet reaches this far, and a sight can be zeroed to it.
    pub range: f32,
    pub rounds_per_minute: f32,
    /// There is at least one mode, and a new gun is set to the first.
    pub fire_modes: Vec<FireMode>,
    pub magazine: NonZeroU8,
    /// The id of the gun's ammunition item.
    pub rounds: String,
    /// The barrel multiplies the muzzle speed of the rounds by this.
    #[serde(default = "default_factor")]
    pub(in crate::content) barrel_factor: f32,
    /// How its bullets fly. Loading works this out from `rounds` and `barrel_factor`.
    #[serde(skip)]
    pub round: RoundDef,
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
    /// The ids of the suppressors, lamps and sunshades that fit.
    #[serde(default)]
    pub accessories: Vec<String>,
    /// The half angle of the cone that shots leave in.
    pub spread: f32,
    pub recoil: RecoilParams,
    pub kick: ViewmodelKickParams,
    pub poses: PostureSpreadTable,
    /// The speed of an instant bullet's tracer, in metres a second.
    pub tracer_speed: f32,
    pub sound: String,
    pub reload_sound: String,
    /// A gun with this sound is worked by hand: its bolt turns and slides after each shot.
    pub bolt_sound: Option<String>,
    /// Zombies hear a shot from this far.
    pub noise_radius: f32,
    /// The id of the model that the gun ejects.
    pub casing: String,
    /// The viewmodel's position when it is not aimed, in view space: right, up and back.
    pub hip_position: Vec3,
    /// The eye's position when aiming down the iron sights, in model space.
    pub aim_position: Vec3,
}

impl GunDef {
    pub fn damage(&self) -> HitZoneDamage {
        HitZoneDamage::new(self.damage, self.head_multiplier, self.limb_multiplier)
    }

    pub fn ticks_between_shots(&self) -> f32 {
        60.0 * TICKS_PER_SECOND as f32 / self.rounds_per_minute
    }

    /// Returns the mode that is selected after the selector has been switched `turns` times.
    pub fn fire_mode(&self, turns: u8) -> FireMode {
        self.fire_modes[usize::from(turns) % self.fire_modes.len()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FireMode {
    Semi,
    /// Each pull of the trigger fires three rounds.
    Burst,
    Auto,
}

/// Recoil moves the real aim. Each shot turns it by random angles from the `yaw` and `rise` ranges.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecoilParams {
    pub yaw: [f32; 2],
    pub rise: [f32; 2],
    /// The fractions of yaw and of rise that are recovered automatically.
    pub recovery: Vec2,
}

/// Kick moves only the viewmodel, and never the aim.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ViewmodelKickParams {
    /// The maximum yaw and pitch that one shot adds.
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

/// Each pair is the spread factor while still, and then while moving.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct PostureSpreadFactors {
    hip: [f32; 2],
    aimed: [f32; 2],
}

impl PostureSpreadTable {
    pub(in crate::content) fn factors(&self) -> impl Iterator<Item = f32> {
        let poses = [&self.standing, &self.crouching, &self.prone];
        poses.into_iter().flat_map(|pose| [pose.hip, pose.aimed]).flatten()
    }

    /// Returns the spread multiplier. `aim_alpha` runs from 0 at the hip to 1 when fully aimed.
    pub fn factor(&self, posture: FiringPosture, moving: bool, aim_alpha: f32) -> f32 {
        let pose = match posture {
            FiringPosture::Standing => &self.standing,
            FiringPosture::Crouching => &self.crouching,
            FiringPosture::Prone => &self.prone,
        };
        let select =
            |[when_still, when_moving]: [f32; 2]| if moving { when_moving } else { when_still };
        let hip = select(pose.hip);
        let aimed = select(pose.aimed);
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
    use super::*;
    use crate::content::Content;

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
