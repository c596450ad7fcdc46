//! Where the sun's shadow maps lie.
//!
//! Each cascade is a cube of fixed size, aligned with the light and snapped to its own texels.
//! Turning or moving the camera therefore never changes which texel a point falls in, and shadow
//! edges hold still.

use glam::{Mat4, Quat, Vec3, Vec4};

use super::View;
use crate::settings::Shadows;

pub const MOST_CASCADES: usize = 4;
/// A cascade's centre lies this share of its reach ahead of the eye, where more of it is in view.
const LEAD: f32 = 0.3;
/// Its half size, as a share of its reach: enough for 60° to either side of the view.
const COVER: f32 = 0.9;
/// Things this far toward the light from the centre still cast. `shadows.wgsl` has the same number.
const CASTER_REACH: f32 = 500.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cascades {
    /// From the world's axes to the light's, in which +Z points at the light.
    pub rotation: Quat,
    /// Each centre, from the eye along the light's axes, and then the half size.
    pub cubes: [Vec4; MOST_CASCADES],
    pub count: usize,
    pub pixels: u32,
}

impl Cascades {
    pub fn fit(view: &View, shadows: Shadows) -> Self {
        let rotation = Quat::from_rotation_arc(view.lighting.key_direction, Vec3::Z);
        let (eye, ahead) = (rotation * view.position, rotation * view.rotation * Vec3::NEG_Z);
        let mut cubes = [Vec4::ZERO; MOST_CASCADES];
        for (cube, reach) in cubes.iter_mut().zip(shadows.reaches()) {
            let half_size = reach * COVER;
            let texel = 2.0 * half_size / shadows.pixels() as f32;
            let center = ((eye + ahead * reach * LEAD) / texel).round() * texel;
            *cube = (center - eye).extend(half_size);
        }
        Self { rotation, cubes, count: shadows.reaches().len(), pixels: shadows.pixels() }
    }

    /// For positions relative to the eye. Depth is 1 at `CASTER_REACH` toward the light, and 0 at the cube's far side.
    pub fn clip_from_eye(&self, index: usize) -> Mat4 {
        let (center, half_size) = (self.cubes[index].truncate(), self.cubes[index].w);
        let scale = Vec3::new(half_size, half_size, half_size + CASTER_REACH).recip();
        Mat4::from_scale(scale)
            * Mat4::from_rotation_translation(self.rotation, Vec3::Z * half_size - center)
    }
}

#[cfg(test)]
mod tests {
    use super::super::Lighting;
    use super::*;

    fn clip(eye: Vec3, yaw: f32, point: Vec3) -> Vec3 {
        let lighting = Lighting { key_direction: Vec3::new(0.36, 0.8, 0.48), ..Default::default() };
        let view = View {
            position: eye,
            rotation: Quat::from_rotation_y(yaw),
            lighting,
            ..Default::default()
        };
        Cascades::fit(&view, Shadows::Medium).clip_from_eye(1).project_point3(point - eye)
    }

    #[test]
    fn a_point_keeps_its_place_within_a_texel_as_the_camera_moves_and_turns() {
        let texel = |eye, yaw| clip(eye, yaw, Vec3::new(3.0, 0.0, -9.0)).truncate() * 512.0;
        let moved = texel(Vec3::new(1.234, 1.7, -0.77), 0.6) - texel(Vec3::ZERO, 0.0);
        assert!(moved.abs_diff_eq(moved.round(), 0.01), "{moved}");
    }

    #[test]
    fn the_last_cascade_holds_a_point_at_its_full_reach() {
        let point = clip(Vec3::ZERO, 0.0, Vec3::new(0.0, 0.0, -80.0));
        assert!(
            point.truncate().abs().max_element() < 1.0 && (0.0..1.0).contains(&point.z),
            "{point}"
        );
    }
}
