//! Draws the UI's thumbnails side by side, into a sheet that is kept until one of them changes. Those
//! that are animated have a sheet of their own.

use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3};

use crate::render::graph::{FrameGraph, PassScope, TextureDesc, TextureHandle};
use crate::render::instances::GpuMeshInstance;
use crate::render::mesh_pipeline::MeshShading;
use crate::render::mesh_registry::MeshClusterId;
use crate::render::scene_culler::SceneCuller;
use crate::render::shader_features::ShaderFeatures;
use crate::render::texture::{DEPTH_FORMAT, UI_FORMAT};
use crate::render::view_uniform::ViewUniform;
use crate::render::{MeshInstance, ThumbnailCamera, Thumbnails};

const PASS_NAMES: [&str; 2] = ["icons", "preview"];
/// A sheet starts at this size. It is then widened to the widest thumbnail, and grows downward.
const FIRST_SIZES: [UVec2; 2] = [UVec2::new(1024, 256), UVec2::new(256, 256)];
/// This is the largest texture that every adapter offers.
const MAX_SIZE: u32 = 8192;
/// This many pixels between thumbnails keep filtering from mixing them.
const GAP: u32 = 2;
/// A thumbnail shows this many metres in front of its origin, and as many behind.
const HALF_DEPTH: f32 = 100.0;

#[derive(Default)]
struct Sheet {
    size: UVec2,
    /// What the texture shows.
    drawn: Thumbnails,
    /// What this frame wants it to show, and the top left pixel of each.
    wanted: Thumbnails,
    origins: Vec<UVec2>,
    texture: Option<TextureHandle>,
}

/// Where a thumbnail is to be sampled.
#[derive(Clone, Copy)]
pub(super) struct ThumbnailCell {
    pub texture: TextureHandle,
    pub uv_origin: Vec2,
    pub uv_size: Vec2,
}

#[derive(Default)]
pub struct ThumbnailSheets {
    sheets: [Sheet; 2],
    /// Each of the frame's thumbnails has a sheet, and an index in it.
    places: Vec<(usize, usize)>,
}

impl ThumbnailSheets {
    pub fn add_passes(
        &mut self,
        graph: &mut FrameGraph,
        scene: &mut SceneCuller,
        thumbnails: &Thumbnails,
        samples: u32,
    ) {
        self.places.clear();
        for sheet in &mut self.sheets {
            sheet.wanted.clear();
            sheet.texture = None;
        }
        for view in &thumbnails.views {
            let index = usize::from(view.camera.is_animated);
            let wanted = &mut self.sheets[index].wanted;
            self.places.push((index, wanted.views.len()));
            wanted.copy_view(thumbnails, view);
        }
        for (index, sheet) in self.sheets.iter_mut().enumerate() {
            if sheet.wanted.views.is_empty() {
                continue;
            }
            sheet.pack(FIRST_SIZES[index]);
            let desc = TextureDesc::new(sheet.size.into(), UI_FORMAT);
            let mut texture = graph.persistent_texture(PASS_NAMES[index], desc);
            if sheet.wanted != sheet.drawn {
                texture = sheet.draw(graph, scene, PASS_NAMES[index], texture, samples);
                sheet.drawn.clear();
                for view in &sheet.wanted.views {
                    sheet.drawn.copy_view(&sheet.wanted, view);
                }
            }
            sheet.texture = Some(texture);
        }
    }

    pub(super) fn cell(&self, thumbnail: usize) -> Option<ThumbnailCell> {
        let &(sheet, index) = self.places.get(thumbnail)?;
        let sheet = &self.sheets[sheet];
        let camera = sheet.wanted.views[index].camera;
        Some(ThumbnailCell {
            texture: sheet.texture?,
            uv_origin: sheet.origins.get(index)?.as_vec2() / sheet.size.as_vec2(),
            uv_size: UVec2::from(camera.size).as_vec2() / sheet.size.as_vec2(),
        })
    }
}

impl Sheet {
    /// Lays the thumbnails out in rows. Any that the largest sheet has no room for get no origin.
    fn pack(&mut self, first_size: UVec2) {
        let sizes = self.wanted.views.iter().map(|view| UVec2::from(view.camera.size));
        let widest = sizes.clone().map(|size| size.x).max().unwrap_or_default();
        let width = self.size.x.max(first_size.x).max(widest).next_power_of_two().min(MAX_SIZE);
        let mut cursor = UVec2::ZERO;
        let mut bottom = 0;
        self.origins.clear();
        for size in sizes {
            if cursor.x + size.x > width {
                cursor = UVec2::new(0, bottom + GAP);
            }
            if (cursor + size).max_element() > MAX_SIZE {
                break;
            }
            self.origins.push(cursor);
            bottom = bottom.max(cursor.y + size.y);
            cursor.x += size.x + GAP;
        }
        self.size =
            UVec2::new(width, self.size.y.max(first_size.y).max(bottom).next_power_of_two());
    }

    fn draw(
        &self,
        graph: &mut FrameGraph,
        scene: &mut SceneCuller,
        name: &'static str,
        sheet: TextureHandle,
        samples: u32,
    ) -> TextureHandle {
        let is_warmup = matches!(graph.scope, PassScope::Warmup(_));
        let desc = TextureDesc { samples, ..graph.desc(sheet) };
        let color = if samples > 1 { graph.texture("thumbnail color", desc) } else { sheet };
        let depth = graph.texture("thumbnail depth", desc.with_format(DEPTH_FORMAT));
        let mut pass = graph.pass(name);
        for (view, origin) in self.wanted.views.iter().zip(&self.origins) {
            let camera = &view.camera;
            pass.own_uniform(
                "view",
                &ViewUniform::unlit(projection(camera), Vec3::ZERO, Default::default()),
            );
            pass.set_viewport((*origin).into(), camera.size, 0.0..1.0)
                .set_scissor((*origin).into(), camera.size);
            batch(scene, self.wanted.contents(view));
            let list = scene.batcher.finish_list();
            scene.draw_opaque(&mut pass, &list, MeshShading::Thumbnail);
            if is_warmup {
                scene.draw_warmup(&mut pass, MeshShading::Thumbnail, false, false);
            }
        }
        let color = pass.depth(depth).leaving_gaps(true).write(color);
        if samples > 1 { graph.resolve_into(color, sheet) } else { color }
    }
}

fn projection(camera: &ThumbnailCamera) -> Mat4 {
    let scale = 2.0 * camera.pixels_per_metre / UVec2::from(camera.size).as_vec2();
    Mat4::from_scale(scale.extend(0.5 / HALF_DEPTH))
        * Mat4::from_translation((-camera.center).extend(HALF_DEPTH))
}

fn batch(scene: &mut SceneCuller, (instances, joints): (&[MeshInstance], &[Affine3A])) {
    let first_joint = scene.joints.add(joints);
    for instance in instances {
        for cluster in scene.meshes.mesh(instance.mesh).finest_clusters().map(MeshClusterId) {
            scene.batcher.add_opaque(
                cluster,
                ShaderFeatures::ALL,
                GpuMeshInstance::new(&MeshInstance { first_joint, ..*instance }, 0),
            );
        }
    }
}
