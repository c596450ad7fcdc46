//! The cascades as the shaders that receive shadows see them. `shaders/lib/shadows.wgsl` says what the
//! fields mean.

use glam::{Affine3A, Mat4, Vec3, Vec4};

use super::map::light_from_world;
use super::{CascadedShadowMaps, FOCUS_CASCADE, MAX_CASCADES, ShadowCascade};
use crate::base::Aabb;
use crate::render::shader::shader_struct;

/// With no focus, it is put this many metres away.
const NOWHERE: f32 = 1e9;
/// A cascade that has no map reaches this many metres.
const NO_RANGE: f32 = 1e-6;

shader_struct! {
    pub struct ShadowUniform {
        light_from_eye: Mat4,
        focus: Vec3,
        texel: f32,
        cascades: [CascadeUniform; MAX_CASCADES + 1],
    }
}

shader_struct! {
    pub struct CascadeUniform {
        u: Vec4,
        v: Vec4,
        depth: Vec4,
        inverse_range: f32,
        texel_size: f32,
        layer: f32,
        _padding: f32,
    }
}

impl CascadedShadowMaps {
    /// Receivers are tested as if they were `lead` metres nearer to the light.
    pub fn uniform(&self, eye: Vec3, lead: f32) -> ShadowUniform {
        let axes = light_from_world(self.toward_light);
        let eye_from_light = Affine3A::from_mat3(axes.transpose());
        let cascade_uniform = |ShadowCascade { map, wanted, .. }: &ShadowCascade| {
            let origin = eye + self.toward_light * lead;
            let rows = Mat4::from(map.texture_from(origin) * eye_from_light);
            CascadeUniform {
                u: rows.row(0),
                v: rows.row(1),
                depth: rows.row(2),
                inverse_range: 1.0 / wanted.range,
                texel_size: map.texel_size,
                layer: map.layer as f32,
                _padding: 0.0,
            }
        };
        let absent = CascadeUniform { inverse_range: 1.0 / NO_RANGE, ..Default::default() };
        let focus = self.cascades[FOCUS_CASCADE].as_ref();
        ShadowUniform {
            light_from_eye: Mat4::from_mat3(axes),
            focus: focus.map_or(Vec3::splat(NOWHERE), |focus| axes * (focus.wanted.target - eye)),
            texel: 1.0 / self.resolution as f32,
            cascades: self
                .cascades
                .each_ref()
                .map(|it| it.as_ref().map_or(absent, cascade_uniform)),
        }
    }

    /// Returns a test for whether the cascades around the eye, and the focus cascade, reach some bounds.
    pub fn coverage(&self) -> impl Fn(Aabb) -> [bool; 2] + use<> {
        let axes = light_from_world(self.toward_light);
        let outermost = self.cascades[..MAX_CASCADES].iter().flatten().last();
        let cubes = [outermost, self.cascades[FOCUS_CASCADE].as_ref()]
            .map(|cascade| cascade.map(|cascade| (cascade.wanted.target, cascade.wanted.range)));
        move |bounds: Aabb| {
            let extent = axes.abs() * bounds.half_extents();
            let reaches = |(target, range): (Vec3, f32)| {
                ((axes * (bounds.center() - target)).abs() - extent).max_element() < range
            };
            cubes.map(|cube| cube.is_some_and(reaches))
        }
    }
}
