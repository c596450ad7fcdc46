//! Melee weapons, grenades and consumables. Times are in seconds and distances in metres.

use glam::Vec3;
use serde::Deserialize;

use super::HitZoneDamage;
use crate::content::HarvestKind;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeleeDef {
    pub(in crate::content) damage: f32,
    pub(in crate::content) head_multiplier: f32,
    pub(in crate::content) limb_multiplier: f32,
    pub reach: f32,
    /// The health that a blow restores to the player's own piece. A tool that repairs also salvages.
    #[serde(default)]
    pub repairs: u16,
    /// The fraction of a vehicle's tank that the item fills. Refuelling uses the item up.
    #[serde(default)]
    pub fuel: f32,
    /// The kind of resource to which the tool does its full damage.
    pub suits: Option<HarvestKind>,
    /// The time from the start of one blow to the start of the next.
    pub seconds: f32,
    pub motion: MeleeMotion,
    pub sound: String,
    pub hip_position: Vec3,
}

impl MeleeDef {
    pub fn damage(&self) -> HitZoneDamage {
        HitZoneDamage::new(self.damage, self.head_multiplier, self.limb_multiplier)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MeleeMotion {
    Swing,
    /// A stab with a blade that is carried upright.
    Thrust,
    /// A stab with a blade that points ahead.
    Jab,
    /// The attack continues while the button is held, like a saw.
    Repeat,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GrenadeDef {
    /// The damage at the centre of the blast.
    pub damage: f32,
    pub radius: f32,
    /// The camera shake at the centre of the blast.
    pub shake_degrees: f32,
    /// The fuse starts when the grenade leaves the hand.
    pub fuse_seconds: f32,
    /// The speed at which it leaves the hand, in metres a second.
    pub throw_speed: f32,
    pub hip_position: Vec3,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConsumableDef {
    /// The time that using the item takes. It has its effect, and is used up, only at the end.
    pub seconds: f32,
    pub manner: ConsumeAnimation,
    #[serde(default)]
    pub health: f32,
    /// `stamina`, `food` and `water` are the fractions of each bar that are restored.
    #[serde(default)]
    pub stamina: f32,
    #[serde(default)]
    pub food: f32,
    #[serde(default)]
    pub water: f32,
    #[serde(default)]
    pub mends_legs: bool,
    #[serde(default)]
    pub hallucination_seconds: f32,
    pub sound: String,
    pub hip_position: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ConsumeAnimation {
    Eat,
    Drink,
    Apply,
}
