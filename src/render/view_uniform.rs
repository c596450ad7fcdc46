//! The uniform that describes a view to the shaders that draw the world. `shaders/lib/view.wgsl` says
//! what its fields mean.

use glam::{Mat4, UVec2, Vec2, Vec3};

use super::lights::ViewLights;
use super::shader::shader_struct;
use super::{CloudLayer, EnvironmentLighting, Fog, RenderView, Size, ViewportFrame, WindSway};

/// Reversed depth is precise enough for this even with no far plane.
const NEAR_PLANE: f32 = 0.02;
/// No camera is nearer to a wall than this, in metres. Past about 5:1, a window's near plane has to
/// come closer to keep its corners within it.
const CAMERA_CLEARANCE: f32 = 0.19;
/// Fog starts where it would have reached this optical depth, or this many metres away. It may be
/// evaluated per vertex, and a long face underfoot would otherwise be fogged by its far end.
const FOG_START_DEPTH: f32 = 0.07;
const MAX_FOG_START: f32 = 30.0;
/// The eye counts as at most this many of the mist's heights above it, so that no exponent overflows.
const MAX_MIST_LEVEL: f32 = 60.0;
/// A halo has this signal after the tube's gain, which is just past white.
const HALO_SIGNAL: f32 = 2.4;

shader_struct! {
    pub struct ViewUniform {
        pub clip_from_eye: Mat4,
        pub previous_clip_from_eye: Mat4,
        pub eye: Vec3,
        pub seconds: f32,
        pub anchor: Vec3,
        pub previous_gust: f32,
        pub right: Vec3,
        pub pixel_angle: f32,
        pub up: Vec3,
        pub mip_bias: f32,
        pub forward: Vec3,
        pub is_viewmodel: f32,
        pub texel: Vec2,
        pub jitter: Vec2,
        pub sway: Vec3,
        pub wind_speed: f32,
        pub glint_direction: Vec3,
        pub glint_visibility: f32,
        pub mirror_height: f32,
        pub inverse_lush_distance: f32,
        pub tube_cosine: f32,
        pub magnification: f32,
        pub environment: EnvironmentUniform,
        pub lights: ViewLights,
    }
}

shader_struct! {
    pub struct EnvironmentUniform {
        key_direction: Vec3,
        wetness: f32,
        key_light: Vec3,
        night: f32,
        sky_light: Vec3,
        shows_heat: f32,
        ground_light: Vec3,
        body_light: f32,
        zenith: Vec3,
        fog_start: f32,
        horizon: Vec3,
        rain: f32,
        sunward_horizon: Vec3,
        ground_warmth: f32,
        mote_light: Vec3,
        stone_warmth: f32,
        sun_glow: Vec3,
        halo_light: f32,
        sun_disc: Vec3,
        _after_sun_disc: f32,
        sky_scale: Vec3,
        _after_sky_scale: f32,
        sky_floor: Vec3,
        _after_sky_floor: f32,
        sun_direction: Vec3,
        _after_sun_direction: f32,
        moon_direction: Vec3,
        _after_moon_direction: f32,
        eye_in_mist: Vec2,
        _after_eye_in_mist: Vec2,
        fog: Fog,
        clouds: CloudLayer,
    }
}

pub fn aspect_of([width, height]: Size) -> f32 {
    width as f32 / height as f32
}

/// Returns the matrix from eye-relative world space to clip space.
pub fn projection(view: &RenderView, aspect: f32) -> Mat4 {
    let fov = 2.0 * view.tan_half_fov.atan();
    let corner = Vec3::new(view.tan_half_fov * aspect, view.tan_half_fov, 1.0);
    let near = NEAR_PLANE.min(CAMERA_CLEARANCE / corner.length());
    glam::camera::rh::proj::directx::perspective_infinite_reverse(fov, aspect, near)
        * Mat4::from_quat(view.rotation.inverse())
}

/// Returns the cosine of the widest angle from the view's axis at which infrared is seen. It is over 1 with no tube.
fn tube_cosine(view: &RenderView) -> f32 {
    let Some(tube) = view.tube() else { return 2.0 };
    tube.field_tangent.map_or(-2.0, |tangent| (tangent / view.magnification.max(1.0)).atan().cos())
}

impl ViewUniform {
    /// Describes a still `view` with no lights, as it is drawn into `extent` pixels.
    pub fn new(view: &RenderView, aspect: f32, extent: Size, frame: &ViewportFrame) -> Self {
        let clip_from_eye = projection(view, aspect);
        Self {
            clip_from_eye,
            previous_clip_from_eye: clip_from_eye,
            eye: view.position,
            seconds: frame.seconds,
            anchor: view.position,
            previous_gust: frame.sway.phase,
            sway: frame.sway.bend.extend(frame.sway.phase),
            wind_speed: frame.wind.length(),
            glint_direction: view.glint.direction,
            glint_visibility: view.glint.visibility,
            mirror_height: view.mirror_height.unwrap_or_default(),
            right: view.rotation * Vec3::X * view.tan_half_fov * aspect,
            pixel_angle: 2.0 * view.tan_half_fov / extent[1] as f32,
            up: view.rotation * Vec3::Y * view.tan_half_fov,
            forward: view.rotation * Vec3::NEG_Z,
            texel: UVec2::from(extent).as_vec2().recip(),
            tube_cosine: tube_cosine(view),
            magnification: view.magnification.max(1.0),
            environment: EnvironmentUniform {
                halo_light: view.tube().map_or(0.0, |tube| HALO_SIGNAL / tube.gain),
                ..EnvironmentUniform::new(&view.lighting, view.position)
            },
            ..Self::default()
        }
    }

    /// Describes a view that draws no light.
    pub fn unlit(clip_from_eye: Mat4, eye: Vec3, sway: WindSway) -> Self {
        let sway = sway.bend.extend(sway.phase);
        Self { clip_from_eye, eye, anchor: eye, sway, ..Self::default() }
    }
}

impl EnvironmentUniform {
    fn new(lighting: &EnvironmentLighting, eye: Vec3) -> Self {
        let fog = Fog { mist_height: lighting.fog.mist_height.max(1.0), ..lighting.fog };
        let eye_level = ((eye.y - fog.mist_base) / fog.mist_height).clamp(0.0, MAX_MIST_LEVEL);
        let fog_start = (FOG_START_DEPTH / (fog.density + fog.mist_density)).min(MAX_FOG_START);
        Self {
            key_direction: lighting.key_direction,
            wetness: lighting.wetness,
            key_light: lighting.key_light,
            night: lighting.night,
            sky_light: lighting.sky_light,
            ground_light: lighting.ground_light,
            body_light: lighting.body_light,
            zenith: lighting.zenith,
            horizon: lighting.horizon,
            rain: lighting.rain,
            mote_light: lighting.mote_light,
            sunward_horizon: lighting.sunward_horizon,
            sun_glow: lighting.sun_glow,
            sun_disc: lighting.sun_disc,
            sky_scale: lighting.sky_scale,
            sky_floor: lighting.sky_floor,
            sun_direction: lighting.sun_direction,
            moon_direction: lighting.moon_direction,
            clouds: lighting.clouds,
            shows_heat: f32::from(lighting.shows_heat),
            ground_warmth: lighting.ground_warmth,
            stone_warmth: lighting.stone_warmth,
            fog_start,
            eye_in_mist: Vec2::new(eye_level, fog.mist_density * (-eye_level).exp()),
            fog,
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_near_plane_is_at_two_centimetres_and_its_corners_stay_clear_of_walls_at_any_aspect() {
        let view = RenderView { tan_half_fov: 60f32.to_radians().tan(), ..RenderView::default() };
        let corner = |size| projection(&view, aspect_of(size)).inverse().project_point3(Vec3::ONE);
        for size in [[1280, 720], [5120, 1440], [600, 4000]] {
            assert!((corner(size).z + 0.02).abs() < 1e-6);
        }
        for size in [[5120, 1440], [7680, 1080], [8000, 1]] {
            assert!(corner(size).length() < 0.2);
        }
    }
}
