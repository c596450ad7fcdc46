//! Warm-up frames, which are drawn before play and never shown.
//!
//! A driver finishes compiling a pipeline only when it is first drawn with, and allocates a texture
//! only when it is first drawn into. These frames do both for all that aiming, goggles, a shot, a
//! hallucination or nightfall can need, so that none of those stalls a real frame.

use glam::{Vec2, Vec3, Vec4};

use super::{
    EffectSprite, EnvironmentLighting, EyepieceLens, Frame, ImageIntensifier, Mesh, MeshGeometry,
    MeshMaterial, MeshVertex, RenderView, ScopeEffect, ScopeRendering, ShadingModel, Size,
    SpriteShape, StaticScene,
};
use crate::base::{Material, Srgb};
use crate::profile::GeometryCategory;
use crate::settings::ScopeMode;

pub const GOGGLES: ImageIntensifier = ImageIntensifier {
    tint: Vec3::Y,
    gain: 1.0,
    grain: 0.0,
    grain_size: 1.0,
    glow: 0.0,
    has_rim: true,
};
const SPRITE: EffectSprite = EffectSprite {
    shape: SpriteShape::Glow,
    position: Vec3::ZERO,
    radius: 0.0,
    color: Vec4::ZERO,
    heat: 0.0,
};

/// Returns a scene that is enough to warm up most pipelines before there is a world.
pub fn placeholder_scene(size: Size) -> (StaticScene, Frame) {
    let mut scene = StaticScene::default();
    let id = scene.add_material(Material::default());
    // Only a mod's models need the other materials.
    for material in
        [MeshMaterial::VertexColored, MeshMaterial::Water(id), MeshMaterial::Blended(id)]
    {
        let mut triangle = MeshGeometry::default();
        triangle
            .push_polygon([MeshVertex::new(Vec3::Y, Srgb([0; 3]), ShadingModel::Matte, 0.0); 3]);
        scene.add_mesh(Mesh::with_one_lod(
            "stand-in",
            GeometryCategory::Props,
            triangle.with_zero_uvs(),
            material,
        ));
    }
    let lighting = EnvironmentLighting { key_direction: Vec3::Y, ..EnvironmentLighting::default() };
    let view =
        RenderView { tan_half_fov: 1.0, magnification: 1.0, lighting, ..RenderView::default() };
    (scene, Frame { size, view, ..Frame::default() })
}

/// The overlay scope is always included, because a server may force it on anybody.
pub fn frames(real_frame: &Frame, mode: ScopeMode) -> impl Iterator<Item = Frame> {
    let aims = [None, Some((mode, 0.5)), Some((mode, 1.0)), Some((ScopeMode::Overlay, 1.0))];
    aims.into_iter().flat_map(|aim| {
        [None, Some(GOGGLES)].map(|intensifier| frame(real_frame, aim, intensifier))
    })
}

pub fn scope_rendering(mode: ScopeMode, view: RenderView) -> ScopeRendering {
    match mode {
        ScopeMode::Dual => ScopeRendering::Dual(view),
        ScopeMode::Single => ScopeRendering::Single,
        ScopeMode::Overlay => ScopeRendering::Overlay,
    }
}

/// `aim` holds the scope's mode and how far it is raised.
fn frame(
    real_frame: &Frame,
    aim: Option<(ScopeMode, f32)>,
    intensifier: Option<ImageIntensifier>,
) -> Frame {
    let mut view =
        RenderView { intensifier, focus: aim.map(|_| real_frame.view.position), ..real_frame.view };
    view.lighting.night = f32::from(intensifier.is_some());
    view.lighting.shows_heat = false;
    let scope = aim.map(|(mode, strength)| {
        let rendering = scope_rendering(mode, view);
        // The radius is large enough that the middle of the lens uses its own pipeline.
        ScopeEffect { rendering, radius: f32::from(u16::MAX), strength, eye_box: Vec2::ZERO }
    });
    let mut frame = Frame {
        size: real_frame.size,
        is_warmup: true,
        view,
        scope,
        hallucination: intensifier.filter(|_| aim.is_none()).map(|_| Default::default()),
        sprites: vec![SPRITE],
        ..Frame::default()
    };
    frame.viewmodel.tan_half_fov = 1.0;
    frame.viewmodel.lens = Some(EyepieceLens::default());
    frame.viewmodel.sprites = vec![SPRITE];
    frame.overlay.pixels_per_point = 1.0;
    frame
}
