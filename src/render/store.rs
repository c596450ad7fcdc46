//! The scenery on the GPU: every mesh in one set of buffers, and the props in a grid.

use std::ops::Range;

use anyhow::{Result, ensure};
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use super::bindings::Bindings;
use super::cull::{Bounded, Grid};
use super::skins::Skins;
use super::{Geometry, Gpu, Mesh, MeshId, Placed, Reach, Scenery, Style};
use crate::base::{Bounds, smoothstep};
use crate::profile::Kind;

/// What has a last distance shrinks into the ground from this share of it on, so nothing pops.
const SHRINK_FROM: f32 = 0.7;

/// One level of detail of one mesh. Each that is in view is one draw call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LevelId(pub usize);

pub struct StoredLevel {
    pub indices: Range<u32>,
    pub style: Style,
    pub kind: Kind,
    /// 0 is its mesh's finest.
    pub coarseness: usize,
}

pub struct StoredMesh {
    bounds: Bounds,
    levels: Vec<(Reach, LevelId)>,
    pub casts_shadow: bool,
    pub style: Style,
}

impl StoredMesh {
    /// How far away it is drawn at all.
    pub fn reach(&self) -> Reach {
        self.levels.last().map_or(Reach::cover(0.0), |(reach, _)| *reach)
    }

    /// The level to draw and the share of its height that is left, or `None` beyond the last.
    pub fn level(&self, distance: f32, detail: f32) -> Option<(LevelId, f32)> {
        let (_, level) = self.levels.iter().find(|(reach, _)| distance < reach.at(detail))?;
        let end = self.reach().at(detail);
        let left = if end.is_finite() { smoothstep(end, end * SHRINK_FROM, distance) } else { 1.0 };
        (left > 0.0).then_some((*level, left))
    }
}

pub struct Store {
    pub vertices: wgpu::Buffer,
    /// Alongside `vertices`, as far as the last that has a skin.
    pub texture_places: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub levels: Vec<StoredLevel>,
    pub skins: Skins,
    pub grid: Grid,
    meshes: Vec<StoredMesh>,
}

impl Store {
    pub fn new(gpu: &Gpu, bindings: &Bindings, scenery: &Scenery) -> Result<Self> {
        let (mut all, mut levels) = (Geometry::default(), Vec::new());
        let meshes = scenery.meshes.iter().map(|mesh| append(mesh, &mut all, &mut levels));
        let meshes = meshes.collect();
        let buffer = |label: &str, contents: &[u8], usage: BufferUsages| {
            let most = gpu.device.limits().max_buffer_size;
            ensure!(
                contents.len() as u64 <= most,
                "the scene's {label} take over {} MiB, which is the most that one buffer holds",
                most >> 20
            );
            let label = Some(label);
            Ok(gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label,
                contents,
                usage,
            }))
        };
        let places = bytemuck::cast_slice(&all.texture_places);
        let mut store = Self {
            vertices: buffer(
                "vertices",
                bytemuck::cast_slice(&all.vertices),
                BufferUsages::VERTEX,
            )?,
            texture_places: buffer("texture coordinates", places, BufferUsages::VERTEX)?,
            indices: buffer("indices", bytemuck::cast_slice(&all.indices), BufferUsages::INDEX)?,
            levels,
            skins: Skins::new(gpu, bindings, &scenery.skins),
            grid: Grid::default(),
            meshes,
        };
        let props = scenery.props.iter();
        store.grid =
            Grid::new(props.map(|prop| (store.bounded(prop), store.mesh(prop.mesh).reach())));
        Ok(store)
    }

    pub fn mesh(&self, id: MeshId) -> &StoredMesh {
        &self.meshes[id.0]
    }

    pub fn bounded(&self, placed: &Placed) -> Bounded {
        let bounds = self.mesh(placed.mesh).bounds.transformed(placed.transform());
        Bounded { placed: *placed, bounds }
    }

    pub fn bytes(&self) -> u64 {
        self.vertices.size() + self.texture_places.size() + self.indices.size() + self.skins.bytes
    }
}

fn append(mesh: &Mesh, all: &mut Geometry, stored: &mut Vec<StoredLevel>) -> StoredMesh {
    let mut levels = Vec::new();
    for level in &mesh.levels {
        let first = all.indices.len() as u32;
        all.append(&level.geometry);
        let (indices, coarseness) = (first..all.indices.len() as u32, levels.len());
        levels.push((level.reach, LevelId(stored.len())));
        stored.push(StoredLevel { indices, style: mesh.style, kind: mesh.kind, coarseness });
    }
    let vertices = mesh.levels.iter().flat_map(|level| &level.geometry.vertices);
    let bounds = Bounds::around(vertices.flat_map(|vertex| vertex.sweep()));
    StoredMesh { bounds, levels, casts_shadow: mesh.casts_shadow, style: mesh.style }
}
