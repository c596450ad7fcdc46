//! The view uniform. `shaders/lib/view.wgsl` declares the same fields, and says what they mean.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use super::cascades::{CascadedShadowMaps, MAX_CASCADES};
use super::lights::{LIGHT_BANDS, MAX_LIGHTS, VisibleLights};
use super::{Frame, HallucinationEffect, RenderView, Size};

/// Reversed depth is precise enough for this even with no far plane.
const NEAR_PLANE: f32 = 0.02;
/// No camera is nearer to a wall than this, in metres. Past about 5:1, a window's near plane has to
/// come closer to keep its corners within it.
const CAMERA_CLEARANCE: f32 = 0.19;
/// The gun takes its shadow from this many metres toward the sun, clear of its holder's own body.
const VIEWMODEL_SHADOW_LEAD: f32 = 1.4;
/// Fog starts this many metres away. It is evaluated per vertex, so a long face underfoot would
/// otherwise be fogged by its far end.
const FOG_START: f32 = 30.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ViewUniform {
    pub clip_from_eye: Mat4,
    light_from_eye: Mat4,
    eye_and_seconds: Vec4,
    anchor_and_pixel: Vec4,
    right: Vec4,
    up: Vec4,
    forward: Vec4,
    size: Vec4,
    key_direction_and_fog: Vec4,
    key_light_and_night: Vec4,
    sky_light_and_heat: Vec4,
    ground_and_body_light: Vec4,
    zenith_and_fog_start: Vec4,
    horizon_and_false_color: Vec4,
    sun_glow_and_warp: Vec4,
    sun_direction: Vec4,
    moon_direction: Vec4,
    tint_and_gain: Vec4,
    intensifier: Vec4,
    scope: Vec4,
    lens_center_and_clarity: Vec4,
    lens_right: Vec4,
    lens_up: Vec4,
    shadows_ssao_and_brightness: Vec4,
    focus_cube: Vec4,
    cascades: [Vec4; MAX_CASCADES + 1],
    light_bands: [[u32; LIGHT_BANDS]; 2],
    lights: [[Vec4; 3]; MAX_LIGHTS],
}

/// Returns the matrix from eye-relative world space to clip space.
pub fn projection(view: &RenderView, [width, height]: Size) -> Mat4 {
    let aspect = width as f32 / height as f32;
    let fov = 2.0 * view.tan_half_fov.atan();
    let corner = Vec3::new(view.tan_half_fov * aspect, view.tan_half_fov, 1.0);
    let near = NEAR_PLANE.min(CAMERA_CLEARANCE / corner.length());
    glam::camera::rh::proj::directx::perspective_infinite_reverse(fov, aspect, near)
        * Mat4::from_quat(view.rotation.inverse())
}

impl ViewUniform {
    /// Describes `view` as it is drawn into a target of `size`.
    pub fn new(
        frame: &Frame,
        view: &RenderView,
        size: Size,
        cascades: &CascadedShadowMaps,
    ) -> Self {
        let [width, height] = size.map(|side| side as f32);
        let depth = cascades.depth_of(view.position);
        let texel = 1.0 / cascades.resolution as f32;
        let mut uniform = Self {
            light_from_eye: Mat4::from_mat3(cascades.light_from_world),
            eye_and_seconds: view.position.extend(frame.seconds),
            anchor_and_pixel: view.position.extend(2.0 * view.tan_half_fov / height),
            size: Vec4::new(width, height, 1.0 / width, 1.0 / height),
            shadows_ssao_and_brightness: Vec4::new(depth, texel, 0.0, frame.brightness),
            focus_cube: cascades.focus_cube(view.position),
            cascades: cascades.uv_mappings(view.position),
            ..Self::zeroed()
        };
        uniform.set_lighting(view);
        uniform.set_optics(frame, view, height / frame.size[1] as f32);
        uniform.with_aspect_of(view, size)
    }

    #[must_use]
    pub fn with_aspect_of(self, view: &RenderView, size: Size) -> Self {
        let aspect = size[0] as f32 / size[1] as f32;
        let axis = |direction: Vec3| (view.rotation * direction).extend(0.0);
        Self {
            clip_from_eye: projection(view, size),
            right: axis(Vec3::X * view.tan_half_fov * aspect),
            up: axis(Vec3::Y * view.tan_half_fov),
            forward: axis(Vec3::NEG_Z),
            ..self
        }
    }

    /// The viewmodel's instances are already relative to the eye.
    #[must_use]
    pub fn for_viewmodel(mut self, view: &RenderView, cascades: &CascadedShadowMaps) -> Self {
        let lead = view.lighting.key_direction * VIEWMODEL_SHADOW_LEAD;
        self.shadows_ssao_and_brightness.x = cascades.depth_of(view.position + lead);
        Self { anchor_and_pixel: Vec4::W * self.anchor_and_pixel.w, ..self }
    }

    /// The wind bends a shadow map's casters as it did at `seconds`.
    #[must_use]
    pub fn for_shadow_map(self, clip_from_eye: Mat4, seconds: f32) -> Self {
        Self { clip_from_eye, eye_and_seconds: self.eye_and_seconds.with_w(seconds), ..self }
    }

    /// Makes the lens fill the target, as it does in a dual scope's own texture.
    pub fn fill_with_lens(&mut self) {
        self.scope.z = self.size.y / 2.0;
    }

    /// Returns the angle that the centre pixel spans, in radians.
    pub fn pixel_angle(&self) -> f32 {
        self.anchor_and_pixel.w
    }

    /// Returns the lens's radius in the target's pixels.
    pub fn lens_radius(&self) -> f32 {
        self.scope.z
    }

    /// Tells the shaders that `input_texture` holds this view's SSAO.
    pub fn enable_ssao(&mut self) {
        self.shadows_ssao_and_brightness.z = 1.0;
    }

    pub fn set_lights(&mut self, view: &RenderView, lights: &VisibleLights) {
        self.light_bands = lights.band_masks(view, self.size.x / self.size.y);
        for (slot, light) in self.lights.iter_mut().zip(lights.as_slice()) {
            *slot = [
                (light.position - view.position).extend(light.range),
                light.color.extend(0.0),
                light.direction.extend(light.cos_half_angle),
            ];
        }
    }

    fn set_lighting(&mut self, view: &RenderView) {
        let lighting = &view.lighting;
        self.key_direction_and_fog = lighting.key_direction.extend(lighting.fog_density);
        self.key_light_and_night = lighting.key_light.extend(lighting.night);
        self.sky_light_and_heat = lighting.sky_light.extend(f32::from(lighting.shows_heat));
        self.ground_and_body_light = lighting.ground_light.extend(lighting.body_light);
        self.zenith_and_fog_start =
            lighting.zenith.extend(if lighting.is_submerged { 0.0 } else { FOG_START });
        self.horizon_and_false_color = lighting.horizon.extend(0.0);
        self.sun_glow_and_warp = lighting.sun_glow.extend(0.0);
        self.sun_direction = lighting.sun_direction.extend(0.0);
        self.moon_direction = lighting.moon_direction.extend(0.0);
    }

    /// `scale` is the target's height over the screen's.
    fn set_optics(&mut self, frame: &Frame, view: &RenderView, scale: f32) {
        let HallucinationEffect { color, warp } = frame.hallucination.unwrap_or_default();
        self.horizon_and_false_color.w = color;
        self.sun_glow_and_warp.w = warp;
        if let Some(intensifier) = view.intensifier {
            self.tint_and_gain = intensifier.tint.extend(intensifier.gain);
            self.intensifier = Vec4::new(
                intensifier.grain,
                intensifier.grain_size,
                intensifier.glow,
                f32::from(intensifier.has_rim),
            );
        }
        self.scope = frame.scope.map_or(Vec4::Z, |scope| {
            scope.eye_box.extend(scope.radius * scale).extend(scope.strength)
        });
        if let Some(lens) = frame.viewmodel.lens {
            self.lens_center_and_clarity = lens.center.extend(lens.clarity);
            self.lens_right = (lens.rotation * Vec3::X * lens.radius).extend(0.0);
            self.lens_up = (lens.rotation * Vec3::Y * lens.radius).extend(0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shaders_block_is_as_long_as_this_one_and_its_fields_start_in_the_same_places() {
        use std::mem::offset_of;

        use wgpu::naga::TypeInner;
        let shader =
            crate::render::shaders::load(&crate::base::AssetFolder::built_in_shaders(), "tonemap");
        let module = shader.unwrap().module;
        let (_, view) =
            module.types.iter().find(|entry| entry.1.name.as_deref() == Some("View")).unwrap();
        let TypeInner::Struct { members, span } = &view.inner else { panic!() };
        assert_eq!(*span as usize, size_of::<ViewUniform>());
        for (name, offset) in [
            ("size", offset_of!(ViewUniform, size)),
            ("lens_right", offset_of!(ViewUniform, lens_right)),
            ("cascades", offset_of!(ViewUniform, cascades)),
            ("lights", offset_of!(ViewUniform, lights)),
        ] {
            let member =
                members.iter().find(|member| member.name.as_deref() == Some(name)).unwrap();
            assert_eq!(member.offset as usize, offset, "{name}");
        }
    }

    #[test]
    fn the_near_plane_is_at_two_centimetres_and_its_corners_stay_clear_of_walls_at_any_aspect() {
        let view = RenderView { tan_half_fov: 60f32.to_radians().tan(), ..RenderView::default() };
        let corner = |size| projection(&view, size).inverse().project_point3(Vec3::ONE);
        assert!(
            [[1280, 720], [5120, 1440], [600, 4000]]
                .iter()
                .all(|size| (corner(*size).z + 0.02).abs() < 1e-6)
        );
        assert!(
            [[5120, 1440], [7680, 1080], [8000, 1]].iter().all(|size| corner(*size).length() < 0.2)
        );
    }
}
