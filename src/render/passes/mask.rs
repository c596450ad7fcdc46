//! Early-Z masks. A scope or goggles hide much of a view, so that part gets the nearest depth
//! before the world is drawn. It is then never shaded, and occlusion culling counts it as covered.

use glam::{UVec2, Vec2};

use super::lens::Lens;
use crate::render::Size;
use crate::render::graph::PassBuilder;
use crate::render::occlusion::{CircleSide, OcclusionCuller};
use crate::render::shader::{DepthMode, Program, shader_struct};

/// The surround starts at this many lens radii, which leaves room for filters.
const SURROUND_RADIUS: f32 = 1.03;
/// Within this many lens radii, even recoil does not reveal a single scope's blur.
const MIDDLE_RADIUS: f32 = 0.75;

static SURROUND: Program = Program::new("mask");
static GOGGLES: Program = Program::new("mask").with_vertex("goggles");

shader_struct! {
    struct MaskParams {
        size: Vec2,
        radii: Vec2,
    }
}

#[derive(Clone, Copy)]
pub struct OpticMask {
    pub region: MaskRegion,
    /// A later pass reads the masked pixels, so they must be cleared.
    pub is_read: bool,
}

/// Each `radii` is the lens's radius over the target's width, and over its height.
#[derive(Clone, Copy)]
pub enum MaskRegion {
    /// Everything outside the lens.
    Surround { radii: Vec2 },
    /// The middle of the lens. It is only used for culling, because its target is too small for
    /// more to pay.
    Middle { radii: Vec2 },
    /// The glass of a dual scope.
    Glass(Lens),
    /// The corners that goggles leave black.
    Goggles,
}

impl OpticMask {
    /// Adds the mask to the occlusion culler, which must have begun the view.
    pub fn cover(&self, culler: &mut OcclusionCuller, extent: Size) {
        let pixels = |radii: Vec2| radii.y * extent[1] as f32;
        match self.region {
            MaskRegion::Surround { radii } => {
                culler.cover_circle(pixels(radii) * SURROUND_RADIUS, CircleSide::Outside)
            }
            MaskRegion::Middle { radii } => {
                culler.cover_circle(pixels(radii) * MIDDLE_RADIUS, CircleSide::Inside)
            }
            MaskRegion::Glass(lens) => {
                for triangle in lens.glass_triangles() {
                    culler.cover_triangle(triangle);
                }
            }
            MaskRegion::Goggles => {}
        }
    }

    pub fn draw(&self, pass: &mut PassBuilder, extent: Size) {
        let size = UVec2::from(extent).as_vec2();
        match self.region {
            MaskRegion::Surround { radii } => {
                let radii = radii * SURROUND_RADIUS;
                let margin = (size * (0.5 - radii)).as_uvec2();
                pass.set_scissor(margin.into(), (UVec2::from(extent) - 2 * margin).into());
                pass.params(&MaskParams { size, radii });
                pass.draw_rings(SURROUND.pipeline().with_depth(DepthMode::Replace), 0..1);
            }
            MaskRegion::Goggles => {
                pass.params(&MaskParams { size, radii: Vec2::ZERO });
                pass.draw_rings(GOGGLES.pipeline().with_depth(DepthMode::Replace), 0..1);
            }
            MaskRegion::Glass(lens) => {
                lens.draw_depth(pass.set_viewport([0, 0], extent, 1.0..1.0));
                pass.set_viewport([0, 0], extent, 0.0..1.0);
            }
            MaskRegion::Middle { .. } => {}
        }
    }
}
