//! Copies textures out of the middle of a frame, for the profiler to show.

use anyhow::{Context, Result};
use glam::{UVec2, UVec4};
use wgpu::TextureFormat;

use crate::base::text;
use crate::profile::{GraphLayout, TexelEncoding, TextureSnapshot};
use crate::render::graph::{BufferDesc, FrameGraph, GraphDescription, PassScope};
use crate::render::shader::{Program, TexelKind, shader_struct};

/// The snapshots of one frame fit in 128 MiB, the largest storage buffer that every adapter binds.
const MAX_TEXELS: usize = (128 << 20) / size_of::<UVec4>();
/// The side must match the shader's `@workgroup_size`.
const WORKGROUP_SIDE: u32 = 8;

static COPY: Program =
    Program::compute("snapshot", "copy_texels").with_switches(&["DEPTH", "INTEGER", "FLOAT"]);
pub static SNAPSHOT_TEXELS: BufferDesc = BufferDesc::storage::<UVec4>("snapshot_texels");

shader_struct! {
    struct SnapshotParams {
        size: UVec2,
        stride: u32,
        first: u32,
    }
}

#[derive(Clone, Debug)]
pub enum SnapshotRequest {
    /// Asks for the graph's layout alone.
    Nothing,
    /// Asks for one texture whole, as it is after a pass that uses it.
    Cell { pass: String, resource: String },
    /// Asks for every image of the frame, each shrunk to about this many texels.
    All { max_texels: usize },
}

/// A frame's graph, and the textures that were asked for.
pub struct FrameInspection {
    pub layout: GraphLayout,
    pub snapshots: Vec<TextureSnapshot>,
}

/// The snapshots that come back have no texels yet. Theirs follow one another in `SNAPSHOT_TEXELS`.
pub fn add(
    graph: &mut FrameGraph,
    GraphDescription { layout, images }: GraphDescription,
    request: &SnapshotRequest,
) -> Result<FrameInspection> {
    let (wanted, max_texels) = match request {
        SnapshotRequest::Nothing => (Vec::new(), 0),
        SnapshotRequest::Cell { pass, resource } => {
            (vec![find_image(&layout, pass, resource)?], MAX_TEXELS)
        }
        SnapshotRequest::All { max_texels } => {
            ((0..images.len()).collect(), (*max_texels).min(MAX_TEXELS / images.len().max(1)))
        }
    };
    let mut snapshots = Vec::new();
    let mut first = 0;
    // Adding a pass moves the later ones, so the last comes first.
    for &index in wanted.iter().rev() {
        let image = images[index];
        let desc = graph.desc(image.handle);
        let size_at = |stride: u32| UVec2::from(desc.extent.map(|side| side.div_ceil(stride)));
        let fits = |stride: &u32| size_at(*stride).element_product() as usize <= max_texels.max(1);
        let stride = (1..).find(fits).unwrap_or(1);
        let size = size_at(stride);
        let kind = TexelKind::of(desc.format);
        let kernel = COPY
            .pipeline()
            .with("DEPTH", kind == TexelKind::Depth)
            .with("INTEGER", kind == TexelKind::Uint)
            .with("FLOAT", kind == TexelKind::Float);
        let [x, y] = size.to_array().map(|side| side.div_ceil(WORKGROUP_SIDE));
        graph.scope = PassScope::Snapshot(index);
        let mut pass = graph.pass("snapshot");
        pass.params(&SnapshotParams { size, stride, first }).read("source", image.handle);
        pass.write_buffer(&SNAPSHOT_TEXELS).dispatch(kernel, [x, y, 1]).finish();
        graph.move_last_to(image.position);
        first += size.element_product();
        snapshots.push(TextureSnapshot {
            pass: layout.passes[image.pass].name,
            resource: layout.resources[image.resource].name.clone(),
            image: index,
            format: desc.format_name(),
            encoding: encoding(desc.format),
            channels: desc.format.components().into(),
            stride,
            size: size.into(),
            texels: Vec::new(),
        });
    }
    if !snapshots.is_empty() {
        graph.reserve(&SNAPSHOT_TEXELS, first as usize);
        graph.divert_screen();
    }
    Ok(FrameInspection { layout, snapshots })
}

fn find_image(layout: &GraphLayout, pass: &str, resource: &str) -> Result<usize> {
    let found = layout.passes.iter().find(|other| other.name == pass);
    let names = layout.passes.iter().map(|pass| pass.name);
    let uses = &found.ok_or_else(|| text::unknown("pass", pass, names))?.uses;
    let name_of = |index: usize| &layout.resources[index].name;
    let used = uses.iter().find(|used| name_of(used.resource) == resource);
    let names = uses.iter().map(|used| name_of(used.resource));
    let image = used.ok_or_else(|| text::unknown("resource", resource, names))?.image;
    image.with_context(|| format!("`{resource}` is a buffer or has MSAA, and cannot be shown"))
}

fn encoding(format: TextureFormat) -> TexelEncoding {
    match TexelKind::of(format) {
        TexelKind::Depth => TexelEncoding::Depth,
        TexelKind::Uint => TexelEncoding::Integer,
        TexelKind::Float if format.block_copy_size(None) == Some(format.components().into()) => {
            TexelEncoding::Display
        }
        TexelKind::Float => TexelEncoding::Linear,
    }
}
