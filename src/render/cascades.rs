//! Where the sun's shadow maps lie.
//!
//! Each cascade is a cube of fixed size, aligned with the light, that only ever moves by whole
//! texels. Turning or moving the camera therefore never changes which texel a point falls in, and
//! shadow edges hold still. As the sun moves, each grid turns about its own centre, and not about a
//! distant origin, so it does not sweep across the ground either.

use glam::{Mat4, Quat, Vec3, Vec4};

use super::Frame;
use crate::settings::Shadows;

/// Those about the eye.
pub const MOST_CASCADES: usize = 4;
/// The index of the one more that covers a scope's focus.
pub const FOCUS_CASCADE: usize = MOST_CASCADES;
/// A cascade's centre lies this share of its reach ahead of the eye, where more of it is in view.
const LEAD: f32 = 0.3;
/// Its half size, as a share of its reach: enough for 60° to either side of the view.
const COVER: f32 = 0.9;
/// The focus cascade's half size is a power of two between these, so that it seldom changes.
const FOCUS_SIZES: [f32; 2] = [16.0, 128.0];
/// Things this far toward the light from the centre still cast. `shadows.wgsl` has the same number.
const CASTER_REACH: f32 = 500.0;
/// Radians. A light that turns further in one frame has been set, and the grids start afresh.
const LIGHT_JUMP: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cascades {
    /// From the world's axes to the light's, in which +Z points at the light.
    pub rotation: Quat,
    /// Each centre in the world, and then the half size, which is 0 for one not in use.
    cubes: [Vec4; MOST_CASCADES + 1],
    pub count: usize,
    pub pixels: u32,
}

impl Cascades {
    pub fn follow(&mut self, frame: &Frame, shadows: Shadows) {
        let view = &frame.view;
        let rotation = Quat::from_rotation_arc(view.lighting.key_direction, Vec3::Z);
        let is_steady =
            rotation.angle_between(self.rotation) < LIGHT_JUMP && self.pixels == shadows.pixels();
        let ahead = view.rotation * Vec3::NEG_Z;
        let about_eye = |reach: &f32| (view.position + ahead * reach * LEAD, reach * COVER);
        let about_focus = frame.focused().map(|(point, radius)| {
            (point, radius.clamp(FOCUS_SIZES[0], FOCUS_SIZES[1]).log2().ceil().exp2())
        });
        for (index, cube) in self.cubes.iter_mut().enumerate() {
            let wanted = if index == FOCUS_CASCADE {
                about_focus
            } else {
                shadows.reaches().get(index).map(about_eye)
            };
            *cube = wanted.map_or(Vec4::ZERO, |(center, half_size)| {
                let from =
                    if is_steady && cube.w == half_size { cube.truncate() } else { Vec3::ZERO };
                let texel = 2.0 * half_size / shadows.pixels() as f32;
                let step = (rotation * (center - from) / texel).round() * texel;
                (from + rotation.inverse() * step).extend(half_size)
            });
        }
        (self.rotation, self.count, self.pixels) =
            (rotation, shadows.reaches().len(), shadows.pixels());
    }

    /// Each centre, from `eye` along the light's axes, and then the half size.
    pub fn cubes_from(&self, eye: Vec3) -> [Vec4; MOST_CASCADES + 1] {
        self.cubes.map(|cube| (self.rotation * (cube.truncate() - eye)).extend(cube.w))
    }

    /// Depth is 1 at `CASTER_REACH` toward the light, and 0 at the cube's far side.
    pub fn clip_from_eye(&self, index: usize, eye: Vec3) -> Mat4 {
        let cube = self.cubes_from(eye)[index];
        let scale = Vec3::new(cube.w, cube.w, cube.w + CASTER_REACH).recip();
        Mat4::from_scale(scale)
            * Mat4::from_rotation_translation(self.rotation, Vec3::Z * cube.w - cube.truncate())
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::super::{Lighting, View};
    use super::*;

    const HOME: Vec3 = Vec3::new(400.0, 20.0, -300.0);

    /// Where the point `ahead` metres north of `HOME` falls in the second cascade.
    fn clip(cascades: &mut Cascades, step: Vec3, yaw: f32, sun_turn: f32, ahead: f32) -> Vec3 {
        let key_direction = Quat::from_rotation_y(sun_turn) * Vec3::new(0.36, 0.8, 0.48);
        let lighting = Lighting { key_direction, ..Default::default() };
        let rotation = Quat::from_rotation_y(yaw);
        let view = View { position: HOME + step, rotation, lighting, ..Default::default() };
        cascades.follow(&Frame { view, ..Default::default() }, Shadows::Medium);
        cascades.clip_from_eye(1, view.position).project_point3(Vec3::NEG_Z * ahead - step)
    }

    fn slip_in_texels(step: Vec3, yaw: f32, sun_turn: f32) -> f32 {
        let mut cascades = Cascades::default();
        let before = clip(&mut cascades, Vec3::ZERO, 0.0, 0.0, 20.0);
        let moved: Vec2 =
            (clip(&mut cascades, step, yaw, sun_turn, 20.0) - before).truncate() * 512.0;
        moved.distance(moved.round())
    }

    #[test]
    fn a_point_keeps_its_place_within_a_texel_as_the_camera_moves_and_turns() {
        assert!(slip_in_texels(Vec3::new(1.234, 1.7, -0.77), 0.6, 0.0) < 0.01);
    }

    #[test]
    fn a_moving_sun_does_not_sweep_the_grid_along_far_from_the_origin() {
        // About the origin, 500 m away, this turn would move the grid by a third of a texel.
        assert!(slip_in_texels(Vec3::ZERO, 0.0, 1e-4) < 0.01);
    }

    #[test]
    fn the_last_cascade_holds_a_point_at_its_full_reach() {
        let point = clip(&mut Cascades::default(), Vec3::ZERO, 0.0, 0.0, 80.0);
        assert!(
            point.truncate().abs().max_element() < 1.0 && (0.0..1.0).contains(&point.z),
            "{point}"
        );
    }
}
