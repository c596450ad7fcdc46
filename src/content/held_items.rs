//! What can be held besides a gun. Times are in seconds and distances in metres.

use glam::Vec3;
use serde::Deserialize;

use super::HarvestKind;

/// The health that one hit takes, by where it lands.
#[derive(Clone, Copy, Debug)]
pub struct HitZoneDamage {
    pub head: f32,
    pub torso: f32,
    pub limb: f32,
}

impl HitZoneDamage {
    pub const fn new(torso: f32, head_multiplier: f32, limb_multiplier: f32) -> Self {
        Self { head: torso * head_multiplier, torso, limb: torso * limb_multiplier }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeleeDef {
    pub(super) damage: f32,
    pub(super) head_multiplier: f32,
    pub(super) limb_multiplier: f32,
    pub reach: f32,
    /// The health that a blow gives back to a piece of one's own. With any, it salvages too.
    #[serde(default)]
    pub repairs: u16,
    /// The share of a tank that it pours into a vehicle, which uses it up.
    #[serde(default)]
    pub fuel: f32,
    /// What it harvests at its full damage.
    pub suits: Option<HarvestKind>,
    /// From the start of one blow to the start of the next.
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
    /// With a blade that is carried upright, and with one that points ahead.
    Thrust,
    Jab,
    /// It goes on while the button is held, as a saw does.
    Repeat,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GrenadeDef {
    /// At the centre of the blast.
    pub damage: f32,
    pub radius: f32,
    /// How far it throws a camera at its centre.
    pub shake_degrees: f32,
    /// From the moment that it leaves the hand.
    pub fuse_seconds: f32,
    /// Metres a second.
    pub throw_speed: f32,
    pub hip_position: Vec3,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConsumableDef {
    /// It takes effect, and is used up, only at the end of these.
    pub seconds: f32,
    pub manner: ConsumeAnimation,
    #[serde(default)]
    pub health: f32,
    /// These three are shares of the whole.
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
