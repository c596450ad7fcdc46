//! Rain: a box of drops that wraps around the eye, and a depth map of the roofs that stop them.
//!
//! The drops are too thin to hide anybody. That is the work of the fog, which is the same on every tier.

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::ViewportContext;
use super::context::SceneView;
use super::lighting::SceneLighting;
use super::world::SceneImage;
use crate::base::Aabb;
use crate::profile::GeometryCategory;
use crate::render::RenderView;
use crate::render::cull::{EntityFilter, Frustum, MeshFilter, ViewFilter};
use crate::render::graph::{TextureDesc, TextureHandle};
use crate::render::mesh_pipeline::{LitShading, MeshShading};
use crate::render::scene_culler::ViewportContents;
use crate::render::shader::{DepthMode, Program, shader_struct};
use crate::render::texture::DEPTH_FORMAT;
use crate::render::view_uniform::ViewUniform;
use crate::settings::RainQuality;

const MAP_SIZE: u32 = 256;
/// The map reaches this many metres from its centre. `rain.wgsl` has the same numbers.
const MAP_EXTENTS: Vec3 = Vec3::new(20.0, 100.0, 20.0);
/// The eye may stray this far before the map is drawn again, since the drops keep within 12 m of it.
const MAX_DRIFT: f32 = 7.0;
/// The heaviest rain has these many drops and splashes.
const DROPS: f32 = 5000.0;
const SPLASHES: f32 = 500.0;

const SWITCHES: &[&str] =
    &["MOTION", "SHOWS_OVERDRAW", "NEAREST_LIGHT", "CLUSTERED_LIGHTS", "FILTERED_LAMPS"];
static STREAKS: Program = Program::new("rain").with_switches(SWITCHES);
static SPLASH: Program = Program::new("rain")
    .with_vertex("splash_vertex")
    .with_fragment("splash")
    .with_switches(SWITCHES);

shader_struct! {
    struct RainParams {
        map_center: Vec3,
        _padding: f32,
        /// The wind's velocity along X and Z.
        wind: Vec2,
        _after_wind: Vec2,
    }
}

/// The centre of the map of roofs, while what it holds is up to date.
#[derive(Default)]
pub struct RoofMapState(Option<Vec3>);

impl RoofMapState {
    pub fn mark_changed(&mut self, bounds: Aabb) {
        self.0.take_if(|center| {
            bounds.overlaps(Aabb { min: *center - MAP_EXTENTS, max: *center + MAP_EXTENTS })
        });
    }
}

#[derive(Clone, Copy)]
pub struct RoofMap {
    depths: TextureHandle,
    center: Vec3,
}

/// Returns `None` while it is not raining.
pub fn add_roofs(context: &mut ViewportContext) -> Option<RoofMap> {
    let is_warmup = context.is_warmup();
    let ViewportContext { graph, scene, state, frame, .. } = context;
    if frame.view.lighting.rain == 0.0 {
        return None;
    }
    let eye = frame.view.position;
    let map = graph.persistent_texture("roofs", TextureDesc::new([MAP_SIZE; 2], DEPTH_FORMAT));
    if let Some(center) = state.roofs.0.filter(|center| center.distance(eye) < MAX_DRIFT) {
        return Some(RoofMap { depths: map, center });
    }
    state.roofs.0 = Some(eye);
    let [across, up, along] = MAP_EXTENTS.recip().to_array();
    let depth = Vec4::new(0.0, up / 2.0, 0.0, 0.5);
    let from_above =
        Mat4::from_cols(Vec4::X * across, Vec4::NEG_Z * along, depth, Vec4::W).transpose();
    let view = RenderView { position: eye, magnification: 1.0, ..Default::default() };
    let frustum = Frustum::new(&view, from_above, 1.0).without_trim();
    let filter = ViewFilter {
        meshes: MeshFilter::Solid,
        entities: EntityFilter::None,
        ..ViewFilter::OPAQUE
    };
    let contents = ViewportContents { frame, tracker: &state.entities };
    let list = scene.cull_depth_on_cpu(contents, &frustum, &filter);
    let mut pass = graph.pass("rain/roofs");
    pass.own_uniform("view", &ViewUniform::unlit(from_above, eye, frame.sway));
    if is_warmup {
        scene.draw_warmup(&mut pass, MeshShading::Depth, false, false);
    }
    scene.draw_opaque(&mut pass, &list, MeshShading::Depth);
    Some(RoofMap { depths: pass.write_depth(map), center: eye })
}

pub(super) fn add(
    context: &mut ViewportContext,
    name: &'static str,
    view: &SceneView,
    lighting: SceneLighting,
    shading: &LitShading,
    (image, depth): (SceneImage, TextureHandle),
) -> SceneImage {
    let Some(roofs) = lighting.roofs else { return image };
    let frame = context.frame;
    let wind = Vec2::new(frame.wind.x, frame.wind.z);
    let mut pass = context.graph.pass(name);
    lighting.bind(&mut pass, view);
    pass.read("roofs", roofs.depths);
    pass.params(&RainParams { map_center: roofs.center, wind, ..Default::default() });
    let has_splashes = context.options.graphics.rain == RainQuality::Splashes;
    let kinds = [Some((&STREAKS, DROPS)), has_splashes.then_some((&SPLASH, SPLASHES))];
    for (program, most) in kinds.into_iter().flatten() {
        let pipeline = program.pipeline().with("NEAREST_LIGHT", true).with_depth(DepthMode::Test);
        let count = (most * frame.view.lighting.rain) as u32;
        pass.set_pipeline(shading.finish(pipeline.blended()));
        // A streak is one thin triangle, and a splash is a small one.
        pass.draw(3 * count, 0..1, GeometryCategory::Effects);
    }
    let (color, motion) = pass.depth(depth).write_pair(image.color, image.motion);
    SceneImage { color, motion }
}
