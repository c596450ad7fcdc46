use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A colour as people write it: three gamma-encoded bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Srgb(pub [u8; 3]);

impl Srgb {
    pub fn from_linear(light: Vec3) -> Self {
        Self(light.to_array().map(|light| {
            let encoded = if light <= 0.003_130_8 {
                light * 12.92
            } else {
                1.055 * light.powf(1.0 / 2.4) - 0.055
            };
            (encoded * 255.0).round() as u8
        }))
    }

    /// Returns linear light, from 0 to 1.
    pub fn to_linear(self) -> Vec3 {
        Vec3::from(self.0.map(|byte| {
            let encoded = f32::from(byte) / 255.0;
            if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
        }))
    }
}

/// Returns the brightness of a linear colour.
#[cfg(feature = "client")]
pub fn luminance(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}
