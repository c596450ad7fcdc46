//! The one uniform block. `shaders/lib/view.wgsl` declares the same fields, and says what they mean.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use super::cascades::{Cascades, MOST_CASCADES};
use super::{Frame, Light, Size, View};

/// One for each bit of an instance's light mask.
pub const MOST_LIGHTS: usize = 32;
/// Reversed depth is precise enough for this even with no far plane.
const NEAR_PLANE: f32 = 0.02;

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
    zenith: Vec4,
    horizon: Vec4,
    sun_glow: Vec4,
    sun_direction: Vec4,
    moon_direction: Vec4,
    tint_and_gain: Vec4,
    tube: Vec4,
    scope: Vec4,
    lens_center_and_clarity: Vec4,
    lens_right: Vec4,
    lens_up: Vec4,
    shadow_count_and_texel: Vec4,
    cascades: [Vec4; MOST_CASCADES],
    lights: [[Vec4; 3]; MOST_LIGHTS],
}

impl ViewUniform {
    /// `view`, drawn into a target of `size`.
    pub fn new(frame: &Frame, view: &View, size: Size, cascades: &Cascades) -> Self {
        let [width, height] = size.map(|side| side as f32);
        let (aspect, fov) = (width / height, 2.0 * view.half_tangent.atan());
        let projection =
            glam::camera::rh::proj::directx::perspective_infinite_reverse(fov, aspect, NEAR_PLANE);
        let axis = |direction: Vec3| (view.rotation * direction).extend(0.0);
        let mut uniform = Self {
            clip_from_eye: projection * Mat4::from_quat(view.rotation.inverse()),
            light_from_eye: Mat4::from_quat(cascades.rotation),
            eye_and_seconds: view.position.extend(frame.seconds),
            anchor_and_pixel: view.position.extend(2.0 * view.half_tangent / height),
            right: axis(Vec3::X * view.half_tangent * aspect),
            up: axis(Vec3::Y * view.half_tangent),
            forward: axis(Vec3::NEG_Z),
            size: Vec4::new(width, height, 1.0 / width, 1.0 / height),
            shadow_count_and_texel: Vec4::new(
                cascades.count as f32,
                1.0 / cascades.pixels as f32,
                0.0,
                0.0,
            ),
            cascades: cascades.cubes,
            ..Self::zeroed()
        };
        uniform.set_lighting(view, &frame.lights);
        uniform.set_optics(frame, view);
        uniform
    }

    /// For instances that are placed relative to the eye.
    #[must_use]
    pub fn anchored_at_eye(self) -> Self {
        Self { anchor_and_pixel: Vec4::W * self.anchor_and_pixel.w, ..self }
    }

    fn set_lighting(&mut self, view: &View, lights: &[Light]) {
        let lighting = &view.lighting;
        self.key_direction_and_fog = lighting.key_direction.extend(lighting.fog_density);
        self.key_light_and_night = lighting.key_light.extend(lighting.night);
        self.sky_light_and_heat = lighting.sky_light.extend(f32::from(lighting.shows_heat));
        self.ground_and_body_light = lighting.ground_light.extend(lighting.body_light);
        self.zenith = lighting.zenith.extend(0.0);
        self.horizon = lighting.horizon.extend(0.0);
        self.sun_glow = lighting.sun_glow.extend(0.0);
        self.sun_direction = lighting.sun_direction.extend(0.0);
        self.moon_direction = lighting.moon_direction.extend(0.0);
        for (slot, light) in self.lights.iter_mut().zip(lights) {
            *slot = [
                (light.position - view.position).extend(light.range),
                light.color.extend(0.0),
                light.direction.extend(light.cone),
            ];
        }
    }

    fn set_optics(&mut self, frame: &Frame, view: &View) {
        if let Some(tube) = view.intensifier {
            self.tint_and_gain = tube.tint.extend(tube.gain);
            self.tube = Vec4::new(tube.grain, tube.grain_size, tube.glow, f32::from(tube.has_rim));
        }
        self.scope = frame
            .scope
            .map_or(Vec4::Z, |scope| scope.eye_box.extend(scope.radius).extend(scope.strength));
        if let Some(lens) = frame.viewmodel.lens {
            self.lens_center_and_clarity = lens.center.extend(lens.clarity);
            self.lens_right = (lens.rotation * Vec3::X * lens.radius).extend(0.0);
            self.lens_up = (lens.rotation * Vec3::Y * lens.radius).extend(0.0);
        }
    }
}
