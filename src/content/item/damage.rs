/// The damage of one hit in each hit zone.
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

    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        Self { head: self.head * factor, torso: self.torso * factor, limb: self.limb * factor }
    }
}
