//! Draws the gun and hands over the world, with the scope's image on the lens.

use glam::{Affine3A, Vec3};

use super::ViewportContext;
use super::lens::Lens;
use super::lighting::SceneLighting;
use super::shadow::SunShadows;
use super::world::SceneImage;
use super::zoom::ZoomImages;
use crate::render::batches::DrawList;
use crate::render::frame::RESERVED_PARTS;
use crate::render::instances::GpuMeshInstance;
use crate::render::mesh_pipeline::{LitShading, MeshShading};
use crate::render::mesh_registry::MeshClusterId;
use crate::render::shader_features::{FeatureSelector, ShaderFeatures};
use crate::render::temporal::CameraSlot;
use crate::render::texture::DEPTH_FORMAT;
use crate::render::{RenderView, Strategy, ViewportFrame};

/// The gun takes its shadow from this many metres toward the sun, clear of its holder's own body.
const SHADOW_LEAD: f32 = 1.4;

pub fn camera(frame: &ViewportFrame) -> RenderView {
    RenderView { tan_half_fov: frame.viewmodel.tan_half_fov, focus: None, ..frame.view }
}

/// `lens_image` is a dual scope's own view, and `zoom` a single scope's. The colour that comes back
/// has one sample a pixel.
pub fn add(
    context: &mut ViewportContext,
    scene: SceneImage,
    mut lighting: SceneLighting,
    lens: &Lens,
    lens_image: Option<SceneImage>,
    zoom: Option<ZoomImages>,
) -> SceneImage {
    let (frame, options, is_warmup) = (context.frame, context.options, context.is_warmup());
    let desc = context.full_view(camera(frame), Some(CameraSlot::Viewmodel));
    // The parts are already relative to the eye.
    let view = context.add_view(&desc, 1.0, |uniform| uniform.anchor = Vec3::ZERO);
    let list = gather(context, &desc.camera, view.pixel_angle);
    let has_motion = scene.motion.is_some();
    let lit = LitShading { options, has_motion, ..LitShading::plain(options) };

    let graph = &mut *context.graph;
    lighting.shadows = lighting.shadows.map(|shadows| SunShadows {
        uniform: graph.uniform(&context.state.cascades.uniform(frame.view.position, SHADOW_LEAD)),
        ..shadows
    });
    let layer = &frame.viewmodel;
    let is_empty = layer.parts.is_empty() && layer.sprites.is_empty() && layer.lens.is_none();
    let depth = (!is_empty || zoom.is_some())
        .then(|| graph.texture("viewmodel depth", desc.target.with_format(DEPTH_FORMAT)));
    // A single scope samples the world's colour, so it cannot also draw into it.
    let color = if zoom.is_some() { graph.texture("zoomed", desc.target) } else { scene.color };

    let mut pass = graph.pass("viewmodel");
    lighting.bind(&mut pass, &view);
    let is_raised = frame.raised_scope().is_some();
    if let Some(zoom) = zoom.filter(|_| !is_raised) {
        zoom.draw_rising(&mut pass, lens);
    }
    // The lens goes before the gun: its depth hides the inside of the tube even where it is clear glass.
    lens.draw_glass(&mut pass, frame, lens_image, zoom.map(|zoom| zoom.sharp), has_motion);
    if is_warmup {
        let is_specialized = options.strategy == Strategy::Software;
        context.scene.draw_warmup(&mut pass, MeshShading::Lit(lit), false, is_specialized);
    }
    context.scene.draw_opaque(&mut pass, &list, MeshShading::Lit(lit));
    if let Some(zoom) = zoom.filter(|_| is_raised) {
        zoom.draw_surround(&mut pass, has_motion);
    }
    context.streams.sprites.draw(&mut pass, &layer.sprites, &lit);
    let (color, motion) = pass.depth(depth).write_pair(color, scene.motion);
    SceneImage { color: graph.resolved(color), motion }
}

fn gather(context: &mut ViewportContext, camera: &RenderView, pixel_angle: f32) -> DrawList {
    let ViewportContext { scene, streams, state, frame, options, .. } = context;
    let selector = FeatureSelector {
        view: camera,
        pixel_angle,
        // The gun is always in the nearest cascade.
        shadow_coverage: |_| [true, false],
        min_shadow_range: 0.0,
    };
    let meshes = &scene.meshes;
    for (index, part) in frame.viewmodel.parts.iter().enumerate() {
        // Lights are matched in the world's space.
        let bounds = meshes
            .with_bounds(part)
            .volume
            .bounds
            .transformed(Affine3A::from_translation(camera.position));
        let previous = streams.previous_transforms.add(state.viewmodel_parts.get(index), part);
        for cluster in meshes.mesh(part.mesh).finest_clusters() {
            let features = match options.strategy {
                Strategy::Gpu => ShaderFeatures::ALL,
                Strategy::Software => selector.select(
                    &meshes.clusters[cluster],
                    bounds,
                    0.0,
                    streams.lights.reach(bounds),
                    frame.has_light_volume(part),
                ),
            };
            scene.batcher.add_opaque(
                MeshClusterId(cluster),
                features,
                GpuMeshInstance::new(part, previous),
            );
        }
    }
    state.viewmodel_parts.clear();
    state.viewmodel_parts.reserve(RESERVED_PARTS);
    state.viewmodel_parts.extend_from_slice(&frame.viewmodel.parts);
    scene.batcher.finish_list()
}
