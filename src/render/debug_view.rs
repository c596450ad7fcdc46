//! False-colour views that show how a frame is drawn.

use glam::Vec3;
use strum::{Display, EnumString, VariantArray};

/// The discriminants must match `shaders/lib/debug_view.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum DebugView {
    #[default]
    Normal = 0,
    /// Shows how often each pixel was shaded.
    Overdraw = 1,
    Cascades = 2,
    /// Shows each mesh's LOD.
    Levels = 3,
}

impl DebugView {
    /// These colours are indexed by LOD, by cascade, or by the overdraw count less one.
    pub const COLORS: [[u8; 3]; 5] =
        [[64, 110, 217], [77, 191, 102], [242, 217, 64], [242, 115, 38], [217, 51, 166]];

    pub(super) fn tint(index: usize) -> Vec3 {
        let color = Self::COLORS[index.min(Self::COLORS.len() - 1)];
        Vec3::from(color.map(|channel| (f32::from(channel) / 255.0).powf(2.2)))
    }
}
