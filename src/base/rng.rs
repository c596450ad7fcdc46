use glam::{Vec2, Vec3};

/// SplitMix64. Its sequence is part of every seeded map and spread pattern, so it is written out
/// here, where no update of a dependency can change it.
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    /// The same `keys` always give the same numbers.
    pub fn keyed(keys: &[u64]) -> Self {
        keys.iter().fold(Self(0), |mut rng, key| Self(rng.next_u64() ^ key))
    }

    fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Returns a number from 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f32 {
        (self.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Returns a number from −1 to 1.
    pub fn signed(&mut self) -> f32 {
        self.between(-1.0, 1.0)
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get((self.unit() * choices.len() as f32) as usize)
    }

    /// Returns a uniformly distributed point in the unit disc.
    pub fn in_disc(&mut self) -> Vec2 {
        let (sin, cos) = libm::sincosf(self.unit() * std::f32::consts::TAU);
        Vec2::new(cos, sin) * self.unit().sqrt()
    }

    /// Returns a uniformly distributed point in the cube from −1 to 1.
    pub fn in_cube(&mut self) -> Vec3 {
        Vec3::new(self.signed(), self.signed(), self.signed())
    }
}
