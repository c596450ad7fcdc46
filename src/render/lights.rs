//! Clustered lights, for forward shading.
//!
//! A view keeps the lights in its frustum, and gives each one bit of a mask. Its frustum is cut
//! into columns, rows and depth slices, each with such a mask. A pixel's cluster is where its three
//! meet, so it loops over the bits that all of them have.

use std::f32::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use glam::{UVec2, UVec4, Vec2, Vec3, Vec4};

use super::cull::Frustum;
use super::graph::{FrameGraph, Uniform};
use super::lamp_shadows::AtlasSlot;
use super::shader::shader_struct;
use super::{PunctualLight, RenderView, Size};
use crate::base::Aabb;

pub const MAX_LIGHTS: usize = 256;
/// There are this many columns, rows and slices. `lib/lights.wgsl` has the same number.
const BANDS: usize = 32;
/// Each doubling of depth from 1 m has this many slices. `lib/lights.wgsl` has the same number.
const SLICES_PER_OCTAVE: f32 = 3.0;
/// `lib/lights.wgsl` has the same number.
const INFRARED_BIT: u32 = 24;
/// A block has a light for each bit of a mask.
const BLOCK_LIGHTS: usize = u32::BITS as usize;

shader_struct! {
    pub struct GpuLight {
        position: Vec3,
        inverse_range_squared: f32,
        /// The colour is divided by the range squared.
        color: Vec3,
        /// The place of its cube map, as `AtlasSlot::packed` has it, and above that `INFRARED_BIT`.
        map: u32,
        /// A ray's dot product with this, plus the offset, runs from 0 at the cone's edge to 1 on its axis.
        cone_axis: Vec3,
        cone_offset: f32,
    }
}

shader_struct! {
    pub struct LightBlock {
        lights: [GpuLight; BLOCK_LIGHTS],
        /// The masks of the columns, the rows and the slices are kept in fours.
        masks: [UVec4; 3 * BANDS / 4],
    }
}

/// A shader reads the blocks as a uniform, which on a software adapter is three times as fast as a
/// storage buffer.
pub type LightBlocks = [LightBlock; MAX_LIGHTS / BLOCK_LIGHTS];

shader_struct! {
    /// What a shader knows of a view's lights without the clusters.
    pub struct ViewLights {
        nearest: GpuLight,
        /// The size of one texel of the shadows' atlas, in UV units.
        atlas_texel: Vec2,
        block_count: u32,
        _padding: u32,
    }
}

/// Which of a view's lights reach an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightReach {
    None,
    NearestOnly,
    Others,
}

/// The lights of the view that was built last.
pub struct LightClusters {
    /// The lights that the view keeps, from near to far.
    selected: Vec<(PunctualLight, AtlasSlot)>,
    blocks: Box<LightBlocks>,
}

impl Default for LightClusters {
    fn default() -> Self {
        Self { selected: Vec::with_capacity(MAX_LIGHTS), blocks: Box::default() }
    }
}

impl LightClusters {
    /// There may be at most `MAX_LIGHTS`, from near to far.
    pub fn build(
        &mut self,
        lights: impl Iterator<Item = (PunctualLight, AtlasSlot)>,
        view: &RenderView,
        aspect: f32,
        frustum: &Frustum,
        atlas_size: Size,
    ) -> ViewLights {
        self.selected.clear();
        let has_tube = view.tube().is_some();
        self.selected.extend(lights.filter(|(light, _)| {
            (has_tube || !light.is_infrared) && frustum.intersects(light.bounds())
        }));
        let block_count = self.block_count();
        for block in &mut self.blocks[..block_count] {
            block.masks = Default::default();
        }
        self.blocks[0].lights[0] =
            GpuLight { map: AtlasSlot::coarse(0).packed(), ..GpuLight::default() };
        let view_from_world = view.rotation.inverse();
        for (index, (light, map)) in self.selected.iter().enumerate() {
            let position = light.position - view.position;
            let range = light.range;
            let (block, bit) = (&mut self.blocks[index / BLOCK_LIGHTS], index % BLOCK_LIGHTS);
            block.lights[bit] = GpuLight::new(light, position, *map);

            let center = view_from_world * position;
            let depth = -center.z;
            let bands = [
                screen_bands(Vec2::new(center.x, depth), range, view.tan_half_fov * aspect),
                screen_bands(Vec2::new(-center.y, depth), range, view.tan_half_fov),
                slice_at(depth - range)..=slice_at(depth + range),
            ];
            let masks: &mut [u32] = bytemuck::cast_slice_mut(&mut block.masks);
            for (axis, bands) in masks.chunks_mut(BANDS).zip(bands) {
                for band in bands {
                    axis[band] |= 1 << bit;
                }
            }
        }
        let nearest = self.blocks[0].lights[0];
        let atlas_texel = UVec2::from(atlas_size).as_vec2().recip();
        ViewLights { nearest, atlas_texel, block_count: block_count as u32, _padding: 0 }
    }

    /// A shader always reads the first block.
    fn block_count(&self) -> usize {
        self.selected.len().div_ceil(BLOCK_LIGHTS).max(1)
    }

    /// Only the blocks that have lights are uploaded.
    pub fn uniform(&self, graph: &mut FrameGraph) -> Uniform {
        graph.partial_uniform(&self.blocks, self.block_count())
    }

    pub fn reach(&self, bounds: Aabb) -> LightReach {
        let reaches = |(light, _): &(PunctualLight, AtlasSlot)| light.reaches(bounds);
        match self.selected.iter().rposition(reaches) {
            None => LightReach::None,
            Some(0) => LightReach::NearestOnly,
            Some(_) => LightReach::Others,
        }
    }
}

impl GpuLight {
    /// `position` is relative to the eye.
    fn new(light: &PunctualLight, position: Vec3, map: AtlasSlot) -> Self {
        let inverse_range_squared = light.range.powi(-2);
        let edge = light.cos_half_angle;
        let cone = if edge > -1.0 { light.direction.extend(-edge) / (1.0 - edge) } else { Vec4::W };
        Self {
            position,
            inverse_range_squared,
            color: light.color * inverse_range_squared,
            map: map.packed() | u32::from(light.is_infrared) << INFRARED_BIT,
            cone_axis: cone.truncate(),
            cone_offset: cone.w,
        }
    }
}

/// Returns the bands that a circle touches. The X of its `center` runs across them, and Y is depth.
fn screen_bands(center: Vec2, radius: f32, tan_half_fov: f32) -> RangeInclusive<usize> {
    const MAX_ANGLE: f32 = FRAC_PI_2 - 1e-3;
    let distance = center.length();
    if distance <= radius {
        return 0..=BANDS - 1;
    }
    let middle = center.x.atan2(center.y);
    let half_angle = (radius / distance).asin();
    let band = |angle: f32| {
        let clip = angle.clamp(-MAX_ANGLE, MAX_ANGLE).tan() / tan_half_fov;
        (((clip + 1.0) / 2.0 * BANDS as f32) as usize).min(BANDS - 1)
    };
    band(middle - half_angle)..=band(middle + half_angle)
}

fn slice_at(depth: f32) -> usize {
    ((depth.max(1.0).log2() * SLICES_PER_OCTAVE) as usize).min(BANDS - 1)
}

#[cfg(test)]
mod tests {
    use glam::camera::rh::proj::directx::perspective_infinite_reverse;

    use super::*;
    use crate::render::LightMobility;

    fn cluster(positions: impl IntoIterator<Item = Vec3>) -> LightClusters {
        let lamp = |position| {
            (
                PunctualLight::point(position, Vec3::ONE, 1.0, LightMobility::Fixed),
                AtlasSlot::coarse(0),
            )
        };
        let view = RenderView { tan_half_fov: 1.0, ..Default::default() };
        let frustum =
            Frustum::new(&view, perspective_infinite_reverse(90f32.to_radians(), 1.0, 0.02), 1.0);
        let mut clusters = LightClusters::default();
        clusters.build(positions.into_iter().map(lamp), &view, 1.0, &frustum, [1, 1]);
        clusters
    }

    #[test]
    fn a_small_light_is_in_only_the_bands_that_it_covers() {
        // It is halfway to the right edge and to the top, and 2⁷ m deep: on a boundary each way.
        let masks = cluster([Vec3::new(64.0, 64.0, -128.0)]).blocks[0].masks;
        let lit: Vec<Vec<usize>> = bytemuck::cast_slice::<_, u32>(&masks)
            .chunks(BANDS)
            .map(|masks| (0..BANDS).filter(|&band| masks[band] == 1).collect())
            .collect();
        assert_eq!(lit, [[23, 24], [7, 8], [20, 21]]);
    }
}
