//! Which of `world.wgsl`'s forms draws a painted mesh. Each instance gets the cheapest that leaves
//! out nothing which could show on it, so they give the same picture. Only round a scope
//! is anything given up.

use strum::{EnumCount, VariantArray};

use super::cascades::Cascades;
use super::stock::Cluster;
use super::{Diagnosis, Material, Size, Style, View};
use crate::base::Bounds;
use crate::settings::{Graphics, Occlusion};

/// The ground's patches have faded where a pixel spans this many metres. `world.wgsl` has it too.
const PATCHES_END: f32 = 0.07;
/// In metres. `occlusion.wgsl` has faded it out by then.
pub const OCCLUSION_REACH: f32 = 45.0;

/// In the order that they are drawn, which is roughly from near to far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, VariantArray)]
pub enum Shading {
    /// Sun shadows and ambient occlusion.
    Shadowed,
    /// Also the ground's patches.
    Ground,
    /// Those two with harder shadows, for round a raised scope.
    Aside,
    GroundAside,
    /// The first two, with a scope's own cascade.
    Focused,
    GroundFocused,
    /// Also every material, heat, and the view's first light.
    Lamp,
    /// Also any other lights.
    Lamps,
    /// Lit at its corners alone.
    Plain,
    /// The same, with shadows, lamps and every material there: for a raised scope, whose faces are a texel or two across.
    Tube,
    /// `Plain`, with every material and heat.
    Special,
}

impl Shading {
    /// For what the player is not looking at.
    pub fn aside(self) -> Self {
        match self {
            Self::Shadowed | Self::Focused => Self::Aside,
            Self::Ground | Self::GroundFocused => Self::GroundAside,
            _ => self,
        }
    }
}

/// What decides it for one view.
pub struct Shader<'a> {
    view: &'a View,
    cascades: &'a Cascades,
    occlusion_reach: f32,
    /// The depth at which the ground's patches end.
    patch_depth: f32,
    shows_cascades: bool,
    has_focus: bool,
}

impl<'a> Shader<'a> {
    pub fn new(
        view: &'a View,
        size: Size,
        cascades: &'a Cascades,
        graphics: &Graphics,
        diagnosis: Diagnosis,
    ) -> Self {
        let has_occlusion = graphics.occlusion == Occlusion::ScreenSpace;
        Self {
            view,
            cascades,
            occlusion_reach: if has_occlusion { OCCLUSION_REACH } else { 0.0 },
            patch_depth: PATCHES_END * size[1] as f32 / (2.0 * view.half_tangent),
            shows_cascades: diagnosis == Diagnosis::Cascades,
            has_focus: true,
        }
    }

    /// The gun has no ambient occlusion, and is always in the nearest cascade.
    #[must_use]
    pub fn for_viewmodel(self) -> Self {
        Self { occlusion_reach: 0.0, has_focus: false, ..self }
    }

    /// `depth` is its least, and `lights` are those that reach it.
    pub fn choose(&self, cluster: &Cluster, bounds: Bounds, depth: f32, lights: u32) -> Shading {
        let has = |it: Material| cluster.materials.has(it);
        let shows_heat = self.view.lighting.shows_heat;
        let is_special = shows_heat || has(Material::Cloud) || has(Material::Unlit);
        let is_patched = has(Material::Ground) && depth < self.patch_depth;
        let is_focused = self.has_focus && self.cascades.focus_holds(bounds);
        let is_shadowed = self.shows_cascades
            || bounds.distance(self.view.position) < self.occlusion_reach
            || !shows_heat && self.cascades.hold(bounds);
        match lights {
            0 if cluster.style != Style::Painted => Shading::Plain,
            _ if cluster.style != Style::Painted => Shading::Lamps,
            2.. if !shows_heat => Shading::Lamps,
            1 if !shows_heat => Shading::Lamp,
            _ if is_special && (is_patched || is_shadowed || is_focused) => Shading::Lamp,
            _ if is_special => Shading::Special,
            _ if is_focused && is_patched => Shading::GroundFocused,
            _ if is_focused => Shading::Focused,
            _ if is_patched => Shading::Ground,
            _ if is_shadowed => Shading::Shadowed,
            _ => Shading::Plain,
        }
    }
}
