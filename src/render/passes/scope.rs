//! What a scope does to the views of the world: the second one that a dual scope adds, and the part of
//! the main one that any scope hides.

use super::context::ViewDesc;
use super::lens::Lens;
use super::lighting::SceneLighting;
use super::mask::{MaskRegion, OpticMask};
use super::world::{self, EffectPassNames, SceneImage, WorldPassNames, WorldView};
use super::{ViewportContext, nightvision};
use crate::render::temporal::CameraSlot;
use crate::render::{RenderView, ScopeRendering};

/// Around a dual scope, grass loses this fraction of its range as the scope comes up.
const PERIPHERAL_DETAIL_LOSS: f32 = 0.4;

const MAIN_PASSES: WorldPassNames = WorldPassNames {
    world: "world",
    effects: Some(EffectPassNames {
        clouds: ["clouds", "clouds/blur"],
        reflection: "reflection",
        shafts: ["shafts", "shafts/blend"],
        rain: "rain",
    }),
};
const LENS_PASSES: WorldPassNames = WorldPassNames {
    world: "scope/world",
    effects: Some(EffectPassNames {
        clouds: ["scope/clouds", "scope/clouds/blur"],
        reflection: "scope/reflection",
        shafts: ["scope/shafts", "scope/shafts/blend"],
        rain: "scope/rain",
    }),
};

pub fn main_view(context: &ViewportContext, lens: &Lens) -> WorldView {
    let frame = context.frame;
    let intensifier = frame.view.intensifier;
    let desc = context.full_view(frame.view, Some(CameraSlot::Main));
    let mut view =
        WorldView { names: &MAIN_PASSES, desc, mask: None, coarseness: 1.0, detail: 1.0 };
    let surround = MaskRegion::Surround { radii: lens.radii };
    let region = match frame.scope {
        None => intensifier.filter(|it| it.has_rim).map(|_| MaskRegion::Goggles),
        Some(scope) => match scope.rendering {
            ScopeRendering::Overlay => (scope.strength == 1.0).then_some(surround),
            ScopeRendering::Single => frame.raised_scope().map(|_| surround),
            ScopeRendering::Dual(_) => {
                view.coarseness += scope.strength;
                view.detail -= scope.strength * PERIPHERAL_DETAIL_LOSS;
                Some(MaskRegion::Glass(*lens))
            }
        },
    };
    // The viewmodel's pass draws over what the other scopes mask.
    let is_read =
        frame.scope.is_none_or(|scope| matches!(scope.rendering, ScopeRendering::Overlay));
    WorldView { mask: region.map(|region| OpticMask { region, is_read }), ..view }
}

/// Draws the world and its night vision a second time, for a dual scope's lens.
pub fn add_lens_view(
    context: &mut ViewportContext,
    lens: &Lens,
    lighting: SceneLighting,
) -> Option<SceneImage> {
    let ScopeRendering::Dual(camera) = context.frame.scope?.rendering else { return None };
    let radii = lens.radii / lens.coverage;
    let camera = RenderView { tan_half_fov: camera.tan_half_fov / (2.0 * radii.y), ..camera };
    let view = WorldView {
        names: &LENS_PASSES,
        desc: ViewDesc {
            camera,
            slot: Some(CameraSlot::Lens),
            target: lens.image,
            coverage: lens.coverage,
        },
        mask: Some(OpticMask {
            region: MaskRegion::Surround { radii },
            is_read: camera.intensifier.is_some(),
        }),
        coarseness: 1.0,
        detail: 1.0,
    };
    let image = world::add(context, &view, lighting, None);
    let color = context.graph.resolved(image.color);
    Some(SceneImage { color: nightvision::add_to_lens(context.graph, &camera, color), ..image })
}
