//! Warm-up frames, which are drawn before play and never shown.
//!
//! A driver finishes compiling a pipeline only when it is first drawn with, and allocates a texture
//! only when it is first drawn into. These frames do both for all that aiming, goggles, a shot, a
//! hallucination, rain, a shore or nightfall can need, so that none of those stalls a real frame.

use glam::{Vec2, Vec3, Vec4};

use crate::base::{JointWeights, Material, Srgb};
use crate::profile::GeometryCategory;
use crate::render::{
    EffectSprite, EnvironmentLighting, EyepieceLens, Frame, ImageIntensifier, Mesh, MeshGeometry,
    MeshMaterial, MeshVertex, RenderView, ScopeEffect, ScopeRendering, ShadingModel, Size,
    SpriteShape, StaticScene, ThermalSensor, ThumbnailCamera, ViewportFrame,
};
use crate::settings::ScopeMode;

pub const GOGGLES: ImageIntensifier = ImageIntensifier {
    tint: Vec3::Y,
    gain: 1.0,
    grain: 0.0,
    grain_size: 1.0,
    glow: 0.0,
    has_rim: true,
    field_tangent: None,
    sensor: None,
};
const THERMAL_SIGHT: ImageIntensifier =
    ImageIntensifier { sensor: Some(ThermalSensor { rows: 320.0, palette: 0 }), ..GOGGLES };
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
    for (material, is_skinned) in [
        (MeshMaterial::VertexColored, false),
        (MeshMaterial::VertexColored, true),
        (MeshMaterial::Water(id), false),
        (MeshMaterial::DeepSea(id), false),
        (MeshMaterial::Blended(id), false),
    ] {
        let mut triangle = MeshGeometry::default();
        triangle
            .push_polygon([MeshVertex::new(Vec3::Y, Srgb([0; 3]), ShadingModel::Matte, 0.0); 3]);
        if is_skinned {
            triangle.push_joint_weights([JointWeights::rigid(0); 3]);
        }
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
    let mut viewport = ViewportFrame { size, view, lens_radius: 1.0, ..ViewportFrame::default() };
    viewport.viewmodel.tan_half_fov = 1.0;
    (scene, Frame { size, viewports: vec![viewport], ..Frame::default() })
}

/// Returns frames like `real`, which between them use everything.
pub fn warmup_frames(real: &ViewportFrame, mode: ScopeMode) -> Vec<Frame> {
    // The overlay scope is always included, because a server may force it on anybody.
    let aims = [None, Some((mode, 0.5)), Some((mode, 1.0)), Some((ScopeMode::Overlay, 1.0))];
    let mut frames = Vec::new();
    for aim in aims {
        for intensifier in [None, Some(GOGGLES)] {
            let viewports = vec![viewport(real, aim, intensifier)];
            frames.push(Frame { size: real.size, viewports, ..Frame::default() });
        }
    }
    frames.extend(optics_frames(real, mode));
    frames[0].viewports[0].resolution_cut = 0.5;
    frames[1].viewports[0].hallucination = Some(Default::default());
    add_ui(&mut frames[0]);
    frames
}

/// Returns a raised scope with its glass, by eye and by goggles, and a thermal sight in `mode` and as an overlay.
fn optics_frames(real: &ViewportFrame, mode: ScopeMode) -> [Frame; 4] {
    let visions = [
        (mode, None),
        (mode, Some(GOGGLES)),
        (mode, Some(THERMAL_SIGHT)),
        (ScopeMode::Overlay, Some(THERMAL_SIGHT)),
    ];
    visions.map(|(mode, intensifier)| {
        let mut viewport = viewport(real, Some((mode, 1.0)), intensifier);
        if let Some(scope) = &mut viewport.scope {
            scope.glass = Some(Default::default());
        }
        Frame { size: real.size, viewports: vec![viewport], ..Frame::default() }
    })
}

/// `aim` holds the scope's mode and how far it is raised.
pub fn viewport(
    real: &ViewportFrame,
    aim: Option<(ScopeMode, f32)>,
    intensifier: Option<ImageIntensifier>,
) -> ViewportFrame {
    let mut view = RenderView { intensifier, focus: None, ..real.view };
    view.lighting.night = f32::from(intensifier.is_some());
    view.lighting.shows_heat = false;
    view.lighting.rain = 0.01;
    view.lighting.sun_disc = Vec3::ONE;
    // Each scope has a frame with a reflection and one without, by day and by night between them.
    let is_mirrored = intensifier.is_some() == aim.is_some_and(|(_, strength)| strength == 1.0);
    view.mirror_height = is_mirrored.then_some(view.position.y - 1.0);
    let focused = RenderView { focus: Some(view.position), ..view };
    let scope = aim.map(|(mode, strength)| {
        let is_raised = strength == 1.0;
        let rendering = match mode {
            ScopeMode::Dual if is_raised => ScopeRendering::Dual(focused),
            // A lens may have night vision when the view around it has none, and the other way round.
            ScopeMode::Dual => ScopeRendering::Dual(RenderView {
                intensifier: intensifier.xor(Some(GOGGLES)),
                ..focused
            }),
            ScopeMode::Single => ScopeRendering::Single,
            ScopeMode::Overlay => ScopeRendering::Overlay,
        };
        if is_raised && mode != ScopeMode::Dual {
            view = focused;
        }
        ScopeEffect {
            rendering,
            strength,
            eye_box: Vec2::ZERO,
            eye_box_narrowing: 0.0,
            glass: None,
        }
    });
    let mut frame = ViewportFrame {
        size: real.size,
        lens_radius: real.lens_radius,
        view,
        scope,
        sprites: vec![SPRITE],
        beams: vec![Default::default()],
        ..ViewportFrame::default()
    };
    frame.viewmodel.tan_half_fov = 1.0;
    frame.viewmodel.lens = Some(EyepieceLens::default());
    frame.viewmodel.sprites = vec![SPRITE];
    frame
}

fn add_ui(frame: &mut Frame) {
    let camera = ThumbnailCamera {
        size: [1, 1],
        center: Vec2::ZERO,
        pixels_per_metre: 1.0,
        is_animated: false,
    };
    for texture in [egui::TextureId::default(), frame.thumbnails.add(camera, [], None)] {
        let mut mesh = egui::Mesh::with_texture(texture);
        mesh.add_rect_with_uv(egui::Rect::ZERO, egui::Rect::ZERO, egui::Color32::TRANSPARENT);
        let primitive = egui::epaint::Primitive::Mesh(mesh);
        frame
            .overlay
            .primitives
            .push(egui::ClippedPrimitive { clip_rect: egui::Rect::ZERO, primitive });
    }
}
