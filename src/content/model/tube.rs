//! A tube, which is the shape of a limb, a trunk and what is worn over them.

use anyhow::{Result, bail};
use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::loft::LoftedShape;

/// A stack of level rings, each a rectangle with its corners cut off.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TubeShape {
    rings: Vec<TubeRing>,
    /// A corner's cut takes this share of the half width and the half depth.
    #[serde(default = "default_corner")]
    corner: f32,
}

fn default_corner() -> f32 {
    0.55
}

/// A ring is written as `[y, width, depth]`, which may be followed by its middle's `x` and `z`.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Vec<f32>")]
struct TubeRing {
    center: Vec3,
    half_size: Vec2,
}

impl TryFrom<Vec<f32>> for TubeRing {
    type Error = &'static str;

    fn try_from(numbers: Vec<f32>) -> Result<Self, Self::Error> {
        let [y, width, depth, x, z] = match numbers[..] {
            [y, width, depth] => [y, width, depth, 0.0, 0.0],
            [y, width, depth, x, z] => [y, width, depth, x, z],
            _ => return Err("a ring is [y, width, depth] or [y, width, depth, x, z]"),
        };
        Ok(Self { center: Vec3::new(x, y, z), half_size: Vec2::new(width, depth) / 2.0 })
    }
}

impl TubeShape {
    pub fn loft(&self, sides: u8) -> Result<LoftedShape> {
        match sides {
            4 => Ok(self.square_loft()),
            8 => Ok(self.octagonal_loft()),
            _ => bail!("a tube has 4 or 8 sides"),
        }
    }

    fn octagonal_loft(&self) -> LoftedShape {
        let flat = 1.0 - self.corner.clamp(0.0, 1.0);
        self.loft_of(&[Vec2::new(1.0, flat), Vec2::new(flat, 1.0)])
    }

    /// This is the far LOD. It is as wide on average as the octagonal one, so it is as easy to see.
    pub fn square_loft(&self) -> LoftedShape {
        // A convex outline's mean width is proportional to its perimeter.
        let cut = self.corner.clamp(0.0, 1.0) * (1.0 - std::f32::consts::FRAC_1_SQRT_2);
        self.loft_of(&[Vec2::splat(1.0 - cut)])
    }

    /// `quarter` is a quarter of the outline of a ring from −1 to 1.
    fn loft_of(&self, quarter: &[Vec2]) -> LoftedShape {
        let turns = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        let outline =
            turns.into_iter().flat_map(|turn| quarter.iter().map(move |point| turn.rotate(*point)));
        let ring = |ring: &TubeRing| {
            let offsets = outline.clone().map(|point| point * ring.half_size);
            offsets.map(|offset| ring.center + Vec3::new(offset.x, 0.0, offset.y)).collect()
        };
        LoftedShape { rings: self.rings.iter().map(ring).collect() }
    }
}
