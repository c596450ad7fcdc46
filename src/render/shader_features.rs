//! The features that a mesh's shader is compiled with.
//!
//! A GPU runs one shader that has them all. A software adapter pays for each in every pixel, used or
//! not, so there an instance gets only those that could show on it. The image is the same.

use super::lights::LightReach;
use super::mesh::DrawState;
use super::mesh_registry::MeshCluster;
use super::{MeshMaterial, RenderView, ShadingModel};
use crate::base::Aabb;

/// The ground's patches have faded where a pixel spans this many metres. `lib/ground.wgsl` has it too.
const PATCHES_END: f32 = 0.07;

/// A set of features. Sets sort roughly from near to far, which is the order to draw them in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShaderFeatures(std::cmp::Reverse<u8>);

impl ShaderFeatures {
    pub const NONE: Self = Self::from_bits(0);
    /// The cloud and unlit shading models, and thermal views.
    pub const SPECIAL: Self = Self::from_bits(1);
    pub const PATCHES: Self = Self::from_bits(1 << 1);
    /// Shadow maps and SSAO, where the settings have them.
    pub const SHADOWS: Self = Self::from_bits(1 << 2);
    pub const FOCUS_CASCADE: Self = Self::from_bits(1 << 3);
    /// The light volume of a building.
    pub const INDOOR: Self = Self::from_bits(1 << 4);
    /// The view's nearest light, such as a muzzle flash, which needs no loop.
    pub const NEAREST_LIGHT: Self = Self::from_bits(1 << 5);
    pub const CLUSTERED_LIGHTS: Self = Self::from_bits(1 << 6);
    pub const COUNT: usize = 1 << 7;
    pub const ALL: Self = Self::from_bits(Self::COUNT as u8 - 1);

    const fn from_bits(bits: u8) -> Self {
        Self(std::cmp::Reverse(bits))
    }

    pub fn index(self) -> usize {
        self.0.0.into()
    }

    pub fn contains(self, other: Self) -> bool {
        self.0.0 & other.0.0 == other.0.0
    }

    #[must_use]
    fn with(self, other: Self, is_wanted: bool) -> Self {
        Self::from_bits(self.0.0 | if is_wanted { other.0.0 } else { 0 })
    }

    /// Adds features to a rare combination, so that there are 10 shaders to compile and not 128.
    #[must_use]
    fn rounded_up(self) -> Self {
        let has = |feature: Self| self.contains(feature);
        let is_rare = has(Self::NEAREST_LIGHT)
            || has(Self::CLUSTERED_LIGHTS)
            || (has(Self::INDOOR) && (has(Self::PATCHES) || has(Self::FOCUS_CASCADE)))
            || (has(Self::SPECIAL) && self != Self::SPECIAL);
        let usual = Self::from_bits(Self::ALL.0.0 & !Self::CLUSTERED_LIGHTS.0.0);
        self.with(usual, is_rare)
            .with(Self::SHADOWS, has(Self::PATCHES) || has(Self::FOCUS_CASCADE))
    }

    /// Lists every set that `FeatureSelector` can give to a mesh with `state`.
    pub fn all_for(state: DrawState) -> impl Iterator<Item = Self> {
        let all = (0..Self::COUNT as u8).map(Self::from_bits);
        all.filter(move |features| features.fitted_to(state) == *features)
    }

    /// Skins and materials other than vertex colours cover few pixels, and differ only in whether they have lights.
    fn fitted_to(self, state: DrawState) -> Self {
        if state.material == MeshMaterial::VertexColored && !state.is_skinned {
            return self.rounded_up();
        }
        let lights = Self::NEAREST_LIGHT.0.0 | Self::CLUSTERED_LIGHTS.0.0;
        Self::from_bits(if self.0.0 & lights == 0 {
            Self::ALL.0.0 & !lights
        } else {
            Self::ALL.0.0
        })
    }
}

/// Selects the features for the instances of one view, on a software adapter.
pub struct FeatureSelector<'a, Coverage> {
    pub view: &'a RenderView,
    pub pixel_angle: f32,
    /// This says whether the cascades around the eye, and the focus cascade, reach some bounds.
    pub shadow_coverage: Coverage,
    /// Everything within this many metres gets `SHADOWS`, wherever the maps end.
    pub min_shadow_range: f32,
}

impl<Coverage: Fn(Aabb) -> [bool; 2]> FeatureSelector<'_, Coverage> {
    /// `depth` is the cluster's nearest view depth.
    pub fn select(
        &self,
        cluster: &MeshCluster,
        bounds: Aabb,
        depth: f32,
        lights: LightReach,
        is_indoors: bool,
    ) -> ShaderFeatures {
        use ShaderFeatures as Features;
        let shows_heat = self.view.lighting.shows_heat;
        let has = |model: ShadingModel| cluster.shading_models.contains(model);
        let [is_shadowed, is_focused] = (self.shadow_coverage)(bounds).map(|it| it && !shows_heat);
        let is_near = bounds.distance(self.view.position) < self.min_shadow_range;
        Features::NONE
            .with(
                Features::SPECIAL,
                shows_heat || has(ShadingModel::Cloud) || has(ShadingModel::Unlit),
            )
            .with(
                Features::PATCHES,
                has(ShadingModel::Ground) && depth * self.pixel_angle < PATCHES_END,
            )
            .with(Features::SHADOWS, is_shadowed || is_near)
            .with(Features::FOCUS_CASCADE, is_focused)
            .with(Features::INDOOR, is_indoors)
            .with(Features::NEAREST_LIGHT, lights != LightReach::None && !shows_heat)
            .with(Features::CLUSTERED_LIGHTS, lights == LightReach::Others && !shows_heat)
            .fitted_to(cluster.draw_state())
    }
}
