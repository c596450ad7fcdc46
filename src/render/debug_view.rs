//! Ways to draw a frame that show how it is made.

use glam::Vec3;
use strum::{Display, EnumString, VariantArray};

/// What replaces the world's own colours. `shaders/lib/debug_view.wgsl` has the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum DebugView {
    #[default]
    Normal = 0,
    /// How often each pixel was shaded.
    Overdraw = 1,
    Cascades = 2,
    /// Levels of detail.
    Levels = 3,
}

impl DebugView {
    /// The colour of the level or cascade with each index, and of each count of overdraw from 1 up.
    pub const COLORS: [[u8; 3]; 5] =
        [[64, 110, 217], [77, 191, 102], [242, 217, 64], [242, 115, 38], [217, 51, 166]];

    pub(super) fn tint(index: usize) -> Vec3 {
        let color = Self::COLORS[index.min(Self::COLORS.len() - 1)];
        Vec3::from(color.map(|channel| (f32::from(channel) / 255.0).powf(2.2)))
    }
}
