//! A scope's lens: where it is on the screen, how its image maps onto it, and the draws of its glass.

use std::f32::consts::TAU;

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::world::SceneImage;
use super::{ViewportContext, viewmodel};
use crate::render::graph::{PassBuilder, TextureDesc, TextureHandle, Uniform};
use crate::render::shader::{DepthMode, Program, shader_struct};
use crate::render::texture::HDR_FORMAT;
use crate::render::view_uniform::{aspect_of, projection};
use crate::render::{EyepieceLens, ScopeRendering, ViewportFrame};

/// The middle of a lens needs only one tap unless its texture is this many times finer than the
/// screen.
const MAX_SINGLE_TAP_DENSITY: f32 = 1.5;

const SWITCHES: &[&str] = &["SINGLE", "RISING", "MIDDLE", "MOTION"];
static IMAGE: Program = Program::new("lens").with_switches(SWITCHES);
static GLASS: Program = Program::new("lens").with_fragment("glass").with_switches(SWITCHES);
static DEPTH: Program = Program::new("lens").with_fragment("depth_only").with_switches(SWITCHES);
static OVERLAY: Program = Program::new("scope_overlay");

shader_struct! {
    /// `shaders/lib/optics.wgsl` says what the fields mean.
    struct LensUniform {
        clip_from_eye: Mat4,
        center: Vec3,
        clarity: f32,
        right: Vec3,
        strength: f32,
        up: Vec3,
        pixel_radius: f32,
        sky_light: Vec3,
        eye_box_size: f32,
        image_region: Vec4,
        image_coverage: Vec2,
        radii: Vec2,
        texel: Vec2,
        eye_box: Vec2,
    }
}

#[derive(Clone, Copy)]
pub struct Lens {
    pub(super) uniform: Uniform,
    /// The lens's radius over the viewport's width, and over its height.
    pub(super) radii: Vec2,
    /// The texture that the lens shows, and the fractions of the viewport that it covers.
    pub(super) image: TextureDesc,
    pub(super) coverage: Vec2,
    /// The image has this many texels to a pixel of the main view, along each side.
    density: f32,
    eyepiece: Option<EyepieceLens>,
    clip_from_eye: Mat4,
}

impl Lens {
    pub(super) fn new(context: &mut ViewportContext) -> Self {
        let frame = context.frame;
        let main = context.scene_target();
        let extent = UVec2::from(main.extent).as_vec2();
        let radii = frame.lens_radius / context.screen_size();
        let is_dual =
            frame.scope.is_some_and(|scope| matches!(scope.rendering, ScopeRendering::Dual(_)));
        let (image, coverage) = match context.options.graphics.scope_quality.texture_size() {
            _ if !is_dual => (main, Vec2::ONE),
            Some(side) => (TextureDesc::new([side; 2], HDR_FORMAT), 2.0 * radii),
            None => {
                let image = pixel_aligned(main, radii);
                (image, UVec2::from(image.extent).as_vec2() / extent)
            }
        };
        let clip_from_eye = Mat4::from_translation(context.clip_jitter().extend(0.0))
            * projection(&viewmodel::camera(frame), aspect_of(frame.size));
        let eyepiece = frame.viewmodel.lens.unwrap_or_default();
        let uniform = context.graph.uniform(&LensUniform {
            clip_from_eye,
            center: eyepiece.center,
            clarity: eyepiece.clarity,
            right: eyepiece.rotation * Vec3::X * eyepiece.radius,
            strength: frame.scope.map_or(0.0, |scope| scope.strength),
            up: eyepiece.rotation * Vec3::Y * eyepiece.radius,
            pixel_radius: radii.y * extent.y,
            sky_light: frame.view.lighting.sky_light,
            eye_box_size: 1.0 - frame.scope.map_or(0.0, |scope| scope.eye_box_narrowing),
            image_region: image.uv_region(),
            image_coverage: coverage,
            radii,
            texel: extent.recip(),
            eye_box: frame.scope.map_or(Vec2::ZERO, |scope| scope.eye_box),
        });
        let density = image.extent[1] as f32 / (coverage.y * extent.y);
        Self {
            uniform,
            radii,
            image,
            coverage,
            density,
            eyepiece: frame.viewmodel.lens,
            clip_from_eye,
        }
    }

    /// Returns the glass as a triangle fan, in clip space.
    pub(super) fn glass_triangles(self) -> impl Iterator<Item = [Vec4; 3]> {
        const SIDES: u32 = 12;
        self.eyepiece.into_iter().flat_map(move |eyepiece| {
            let vertex = move |side: u32| {
                let spoke =
                    Vec2::from_angle((side % SIDES) as f32 * TAU / SIDES as f32) * eyepiece.radius;
                self.clip_from_eye
                    * (eyepiece.center + eyepiece.rotation * spoke.extend(0.0)).extend(1.0)
            };
            (2..SIDES).map(move |side| [0, side - 1, side].map(vertex))
        })
    }

    pub(super) fn draw_depth(&self, pass: &mut PassBuilder) {
        pass.uniform("lens", self.uniform)
            .draw_rings(DEPTH.pipeline().with_depth(DepthMode::Write), 0..2);
    }

    /// Draws the glass on the gun. It shows a dual scope's `own_image`, or else a raised single
    /// scope's `main_image`, or else what lies behind it.
    pub(super) fn draw_glass(
        &self,
        pass: &mut PassBuilder,
        frame: &ViewportFrame,
        own_image: Option<SceneImage>,
        main_image: Option<TextureHandle>,
        has_motion: bool,
    ) {
        if self.eyepiece.is_none() {
            return;
        }
        let is_raised = frame.raised_scope().is_some();
        let image = IMAGE.pipeline().with_depth(DepthMode::Write);
        pass.uniform("lens", self.uniform);
        let (rim, has_plain_middle) = match (own_image, main_image) {
            (Some(own), _) => {
                pass.read("image", own.color).read("image_motion", own.motion);
                let rim = image.with("RISING", !is_raised).with("MOTION", has_motion);
                (rim, is_raised && self.density <= MAX_SINGLE_TAP_DENSITY)
            }
            // The main view's own motion vectors are already in place.
            (None, Some(main)) if is_raised => {
                pass.read("image", main);
                (image.with("SINGLE", true), true)
            }
            (None, _) => (
                GLASS.pipeline().with("MOTION", has_motion).with_depth(DepthMode::Write).blended(),
                false,
            ),
        };
        pass.draw_rings(rim.with("MIDDLE", has_plain_middle), 0..1).draw_rings(rim, 1..2);
    }

    /// Draws the overlay scope's black surround over the finished image, if that is the scope in use.
    pub fn draw_overlay(&self, pass: &mut PassBuilder, frame: &ViewportFrame) {
        if frame.scope.is_some_and(|scope| matches!(scope.rendering, ScopeRendering::Overlay)) {
            pass.uniform("lens", self.uniform).draw_fullscreen(OVERLAY.pipeline().blended());
        }
    }
}

/// Describes a texture that holds the lens, and whose texels lie exactly on the pixels of `main`.
/// Nothing is then resampled, so the lens is as sharp as the view around it.
fn pixel_aligned(main: TextureDesc, radii: Vec2) -> TextureDesc {
    let fit = |size: [u32; 2]| {
        let size = UVec2::from(size);
        let margin = (size.as_vec2() * (0.5 - radii) + 1e-3).as_uvec2();
        (size - 2 * margin).max(UVec2::ONE)
    };
    let size = fit(main.size);
    TextureDesc { size: size.into(), extent: fit(main.extent).min(size).into(), ..main }
}
