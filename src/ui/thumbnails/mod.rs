//! Icons and the character preview. They are small and flat-shaded, so the CPU draws them, and they
//! cost the frame graph no view and look the same on every tier.

mod icons;
mod preview;
mod rasterizer;

pub use icons::{ItemIconCache, ItemIconDesc};
pub use preview::CharacterPreview;
