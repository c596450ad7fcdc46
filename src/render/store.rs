//! The scenery on the GPU: every mesh in one pair of buffers, and the props in a grid.

use std::ops::Range;

use wgpu::util::DeviceExt;

use super::cull::{Bounded, Grid, Sphere};
use super::{Geometry, Mesh, MeshId, Placed, Scenery};

/// One level of detail of one mesh. Each that is in view is one draw call.
#[derive(Clone, Copy, Debug)]
pub struct LevelId(pub usize);

struct StoredMesh {
    bounds: Sphere,
    /// With the distance up to which each is drawn.
    levels: Vec<(f32, LevelId)>,
    casts_shadow: bool,
}

pub struct Store {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    /// The indices of each level.
    pub levels: Vec<Range<u32>>,
    pub grid: Grid,
    meshes: Vec<StoredMesh>,
}

impl Store {
    pub fn new(device: &wgpu::Device, scenery: &Scenery) -> Self {
        let (mut all, mut levels) = (Geometry::default(), Vec::new());
        let meshes =
            scenery.meshes.iter().map(|mesh| append(mesh, &mut all, &mut levels)).collect();
        let buffer = |label: &str, contents: &[u8], usage: wgpu::BufferUsages| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some(label),
                contents,
                usage,
            })
        };
        let mut store = Self {
            vertices: buffer(
                "vertices",
                bytemuck::cast_slice(&all.vertices),
                wgpu::BufferUsages::VERTEX,
            ),
            indices: buffer(
                "indices",
                bytemuck::cast_slice(&all.indices),
                wgpu::BufferUsages::INDEX,
            ),
            levels,
            grid: Grid::default(),
            meshes,
        };
        let reach =
            |mesh: MeshId| store.meshes[mesh.0].levels.last().map_or(0.0, |(until, _)| *until);
        store.grid =
            Grid::new(scenery.props.iter().map(|prop| (store.bounded(prop), reach(prop.mesh))));
        store
    }

    pub fn bounded(&self, placed: &Placed) -> Bounded {
        Bounded { placed: *placed, bounds: self.meshes[placed.mesh.0].bounds.placed(placed) }
    }

    pub fn casts_shadow(&self, mesh: MeshId) -> bool {
        self.meshes[mesh.0].casts_shadow
    }

    /// `None` beyond the last level.
    pub fn level(&self, mesh: MeshId, distance: f32) -> Option<LevelId> {
        self.meshes[mesh.0]
            .levels
            .iter()
            .find(|(until, _)| distance < *until)
            .map(|(_, level)| *level)
    }

    pub fn bytes(&self) -> u64 {
        self.vertices.size() + self.indices.size()
    }
}

fn append(mesh: &Mesh, all: &mut Geometry, ranges: &mut Vec<Range<u32>>) -> StoredMesh {
    let mut levels = Vec::new();
    for level in &mesh.levels {
        let (base, first) = (all.vertices.len() as u32, all.indices.len() as u32);
        all.vertices.extend(&level.geometry.vertices);
        all.indices.extend(level.geometry.indices.iter().map(|index| base + index));
        levels.push((level.until, LevelId(ranges.len())));
        ranges.push(first..all.indices.len() as u32);
    }
    let vertices = mesh.levels.iter().flat_map(|level| &level.geometry.vertices);
    let bounds = Sphere::around(
        vertices.map(|vertex| Sphere { center: vertex.position.into(), radius: 0.0 }),
    );
    StoredMesh { bounds, levels, casts_shadow: mesh.casts_shadow }
}
