/// A skill's level over its highest level, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Mastery(f32);

impl Mastery {
    pub const NONE: Self = Self(0.0);
    #[cfg(test)]
    pub const FULL: Self = Self(1.0);

    /// The factor for a skill that takes off `share` at full mastery.
    pub fn reduces_by(self, share: f32) -> f32 {
        1.0 - share * self.0
    }
}
