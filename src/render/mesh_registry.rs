//! The static scene's meshes, prepared for culling. Each LOD is split into clusters, and a cluster
//! is culled and drawn as a whole.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec4Swizzles};

use super::cull::{BoundedInstance, BoundingVolume, CullGrid, Frustum, OccluderTriangle};
use super::mesh::DrawState;
use super::simplify::{SimplifiedMesh, generate_lods};
use super::skinning::SKINNED_VOLUME;
use super::vertex::ShadingModelSet;
use super::{
    LodExtras, LodRange, Mesh, MeshGeometry, MeshId, MeshInstance, MeshLod, MeshMaterial,
    MeshVertex, StaticScene,
};
use crate::base::{Aabb, smoothstep};
use crate::profile::GeometryCategory;

/// A mesh with a limited range shrinks into the ground from this fraction of it, so that it does
/// not pop.
const SHRINK_FROM: f32 = 0.7;
/// A cluster is split while it exceeds both this length in metres and this triangle count.
const MAX_CLUSTER_LENGTH: f32 = 34.0;
const MAX_CLUSTER_TRIANGLES: usize = 128;
/// This limits the draws of a dense mesh, whose units may be far smaller than metres.
const MAX_SPLIT_DEPTH: u32 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshClusterId(pub usize);

pub struct MeshCluster {
    pub name: Arc<str>,
    pub indices: Range<u32>,
    pub material: MeshMaterial,
    pub is_skinned: bool,
    pub kind: GeometryCategory,
    /// LOD 0 is the mesh's finest.
    pub lod: usize,
    pub shading_models: ShadingModelSet,
    pub volume: BoundingVolume,
    occluders: Range<usize>,
}

impl MeshCluster {
    pub fn draw_state(&self) -> DrawState {
        DrawState { material: self.material, is_skinned: self.is_skinned }
    }
}

pub struct RegisteredLod {
    pub range: LodRange,
    /// The geometric error against the authored LOD, in the mesh's own units.
    pub error: f32,
    pub extras: LodExtras,
    pub clusters: Range<usize>,
}

pub struct RegisteredMesh {
    pub volume: BoundingVolume,
    /// The LODs are sorted by increasing range, and within one range by decreasing error.
    pub lods: Vec<RegisteredLod>,
    /// No LOD has more clusters than this.
    pub max_clusters: usize,
    pub casts_shadow: bool,
    pub is_wall: bool,
    pub is_skinned: bool,
    pub material: MeshMaterial,
}

impl RegisteredMesh {
    /// Returns the distance beyond which the mesh is not drawn.
    pub fn range(&self) -> LodRange {
        self.lods.last().map_or(LodRange::cover(0.0), |lod| lod.range)
    }

    /// Returns the clusters of the finest LOD.
    pub fn finest_clusters(&self) -> Range<usize> {
        self.lods.iter().find(|lod| lod.error == 0.0).map_or(0..0, |lod| lod.clusters.clone())
    }

    /// Returns the clusters to draw and a scale for the mesh's height, or `None` beyond the last
    /// LOD.
    fn select_lod(
        &self,
        distance: f32,
        tolerance: f32,
        frustum: &Frustum,
    ) -> Option<(Range<usize>, f32)> {
        let detail = frustum.detail;
        let fits = |lod: &&RegisteredLod| {
            distance < lod.range.max_distance(detail)
                && lod.error <= tolerance
                && lod.extras <= frustum.extras
        };
        let clusters = &self.lods.iter().find(fits)?.clusters;
        let end = self.range().max_distance(detail);
        let height_scale =
            if end.is_finite() { smoothstep(end, end * SHRINK_FROM, distance) } else { 1.0 };
        (height_scale > 0.0).then(|| (clusters.clone(), height_scale))
    }
}

/// One cluster of an instance that is inside the frustum.
#[derive(Clone, Copy)]
pub struct VisibleCluster {
    pub instance: MeshInstance,
    pub cluster: MeshClusterId,
    pub volume: BoundingVolume,
    pub previous: u32,
}

#[derive(Default)]
pub struct MeshRegistry {
    pub clusters: Vec<MeshCluster>,
    pub grid: CullGrid,
    /// This holds the transparent props again, for when the GPU culls all the others.
    pub transparent_grid: CullGrid,
    /// The wind moves at least one vertex.
    pub has_sway: bool,
    meshes: Vec<RegisteredMesh>,
    occluders: Vec<OccluderTriangle>,
}

impl MeshRegistry {
    /// Also returns the merged geometry of all meshes, which the clusters' index ranges refer to.
    pub fn new(scene: &StaticScene) -> (Self, MeshGeometry) {
        let mut registry = Self::default();
        let mut merged = MeshGeometry::default();
        for mesh in &scene.meshes {
            registry.add_mesh(mesh, &mut merged);
        }
        registry.has_sway =
            merged.vertices.iter().any(|vertex| vertex.position_and_sway().w != 0.0);
        let props = scene
            .props
            .iter()
            .map(|prop| (registry.with_bounds(prop), registry.mesh(prop.mesh).range()));
        let is_transparent = |(prop, _): &(BoundedInstance, LodRange)| {
            registry.mesh(prop.instance.mesh).material.is_transparent()
        };
        let grids = (CullGrid::new(props.clone().filter(is_transparent)), CullGrid::new(props));
        (registry.transparent_grid, registry.grid) = grids;
        (registry, merged)
    }

    pub fn meshes(&self) -> &[RegisteredMesh] {
        &self.meshes
    }

    /// Returns one cluster with triangles for each kind of material that the scene has, skinned and not.
    pub fn cluster_of_each_pipeline(&self) -> Vec<&MeshCluster> {
        let mut found: Vec<&MeshCluster> = Vec::new();
        let kind =
            |cluster: &MeshCluster| (std::mem::discriminant(&cluster.material), cluster.is_skinned);
        for cluster in self.clusters.iter().filter(|cluster| !cluster.indices.is_empty()) {
            if !found.iter().any(|other| kind(other) == kind(cluster)) {
                found.push(cluster);
            }
        }
        found
    }

    /// Returns loose bounds, which are quick to find, around those of `instances` that cast shadows.
    pub fn caster_bounds(&self, instances: &[MeshInstance]) -> Option<Aabb> {
        let loose_bounds = |instance: &MeshInstance| {
            let mesh = self.mesh(instance.mesh);
            let bounds = mesh.volume.bounds;
            let center = instance.position + instance.rotation * (bounds.center() * instance.scale);
            let extent = bounds.half_extents() * instance.scale;
            // A skinned instance is never rotated.
            let reach = if mesh.is_skinned { extent } else { Vec3::splat(extent.length()) };
            mesh.casts_shadow.then_some(Aabb { min: center - reach, max: center + reach })
        };
        instances.iter().filter_map(loose_bounds).reduce(Aabb::union)
    }

    pub fn mesh(&self, id: MeshId) -> &RegisteredMesh {
        &self.meshes[id.0]
    }

    pub fn with_bounds(&self, instance: &MeshInstance) -> BoundedInstance {
        BoundedInstance {
            instance: *instance,
            volume: self.mesh(instance.mesh).volume.transformed(instance.transform()),
            previous: 0,
        }
    }

    pub fn occluders(&self, cluster: MeshClusterId) -> &[OccluderTriangle] {
        &self.occluders[self.clusters[cluster.0].occluders.clone()]
    }

    /// Selects a LOD for `bounded`, and returns its clusters that are inside `frustum`.
    pub fn visible_clusters(
        &self,
        bounded: &BoundedInstance,
        frustum: &Frustum,
    ) -> impl Iterator<Item = VisibleCluster> {
        let mesh = self.mesh(bounded.instance.mesh);
        let lod = if frustum.intersects(bounded.volume.bounds) {
            let distance = frustum.lod_distance(bounded, mesh.range());
            mesh.select_lod(distance, frustum.max_lod_error(bounded), frustum)
        } else {
            None
        };
        let (clusters, height) = lod.unwrap_or_default();
        let instance = MeshInstance {
            scale: bounded.instance.scale * Vec3::new(1.0, height, 1.0),
            ..bounded.instance
        };
        let is_whole = clusters.len() == 1;
        clusters.filter_map(move |index| {
            let volume = if is_whole {
                bounded.volume
            } else {
                self.clusters[index].volume.transformed(instance.transform())
            };
            let is_drawn = !self.clusters[index].indices.is_empty()
                && (is_whole || frustum.intersects(volume.bounds));
            is_drawn.then_some(VisibleCluster {
                instance,
                cluster: MeshClusterId(index),
                volume,
                previous: bounded.previous,
            })
        })
    }

    fn add_mesh(&mut self, mesh: &Mesh, merged: &mut MeshGeometry) {
        let mut lods = Vec::new();
        // People are never simplified, because the little that shows of a distant one matters.
        let may_simplify = mesh.material.is_opaque() && mesh.kind != GeometryCategory::People;
        for &MeshLod { range, ref geometry, extras } in &mesh.lods {
            let position = lods.len();
            let clusters = self.add_lod(mesh, lods.len(), geometry, merged);
            lods.push(RegisteredLod { range, error: 0.0, extras, clusters });
            if !may_simplify {
                continue;
            }
            for SimplifiedMesh { error, geometry } in generate_lods(geometry) {
                let clusters = self.add_lod(mesh, lods.len(), &geometry, merged);
                lods.insert(position, RegisteredLod { range, error, extras, clusters });
            }
        }
        let vertices = mesh.lods.iter().flat_map(|lod| &lod.geometry.vertices);
        let mut volume = BoundingVolume::around(vertices.flat_map(MeshVertex::sway_extremes));
        let is_skinned = mesh.is_skinned();
        if is_skinned {
            // A skinned instance's scale is its size, so the errors must be in those units too.
            for lod in &mut lods {
                lod.error /= volume.bounds.half_extents().max_element().max(f32::EPSILON);
            }
            volume = SKINNED_VOLUME;
        }
        self.meshes.push(RegisteredMesh {
            volume,
            max_clusters: lods.iter().map(|lod| lod.clusters.len()).max().unwrap_or_default(),
            lods,
            casts_shadow: mesh.casts_shadow,
            is_wall: mesh.is_wall,
            is_skinned,
            material: mesh.material,
        });
    }

    /// Appends `geometry` to `merged`, and returns the clusters that it was split into.
    fn add_lod(
        &mut self,
        mesh: &Mesh,
        lod: usize,
        geometry: &MeshGeometry,
        merged: &mut MeshGeometry,
    ) -> Range<usize> {
        let first_cluster = self.clusters.len();
        let first_index = merged.indices.len();
        merged.append(geometry);
        let (triangles, _) = merged.indices[first_index..].as_chunks_mut();
        self.add_clusters(mesh, lod, &merged.vertices, triangles, first_index as u32, 0);
        first_cluster..self.clusters.len()
    }

    /// Splits `triangles` at the median, recursively, and reorders them so that each cluster is
    /// contiguous. They begin at `start` in the index buffer.
    fn add_clusters(
        &mut self,
        mesh: &Mesh,
        lod: usize,
        vertices: &[MeshVertex],
        triangles: &mut [[u32; 3]],
        start: u32,
        depth: u32,
    ) {
        let vertex = |index: &u32| &vertices[*index as usize];
        let centroid = |triangle: &[u32; 3]| {
            triangle.iter().map(|index| vertex(index).position_and_sway().xyz()).sum::<Vec3>() / 3.0
        };
        let size = Aabb::from_points(triangles.iter().map(centroid)).half_extents() * 2.0;
        let is_skinned = mesh.is_skinned();
        // Blending relies on the triangles' order, clouds are never partly hidden for long, and a skin moves.
        let is_solid =
            mesh.material.is_opaque() && mesh.kind != GeometryCategory::Clouds && !is_skinned;
        if is_solid
            && depth < MAX_SPLIT_DEPTH
            && size.max_element() > MAX_CLUSTER_LENGTH
            && triangles.len() > MAX_CLUSTER_TRIANGLES
        {
            let axis = size.max_position();
            let half = triangles.len() / 2;
            triangles.select_nth_unstable_by(half, |a, b| {
                centroid(a)[axis].total_cmp(&centroid(b)[axis])
            });
            let (low, high) = triangles.split_at_mut(half);
            self.add_clusters(mesh, lod, vertices, low, start, depth + 1);
            self.add_clusters(mesh, lod, vertices, high, start + 3 * half as u32, depth + 1);
            return;
        }
        let first = self.occluders.len();
        // A distant body is not jittered with the rest of its view, so it cannot be an exact occluder.
        let is_body = mesh.kind == GeometryCategory::People;
        if is_solid && !is_body && !matches!(mesh.material, MeshMaterial::Masked(_)) {
            self.occluders.extend(OccluderTriangle::largest_of(vertices, triangles));
        }
        let cluster_vertices = triangles.as_flattened().iter().map(vertex);
        self.clusters.push(MeshCluster {
            name: mesh.name.clone(),
            indices: start..start + 3 * triangles.len() as u32,
            material: mesh.material,
            is_skinned,
            kind: mesh.kind,
            lod,
            shading_models: ShadingModelSet::of(cluster_vertices.clone()),
            volume: if is_skinned {
                SKINNED_VOLUME
            } else {
                BoundingVolume::around(cluster_vertices.flat_map(MeshVertex::sway_extremes))
            },
            occluders: first..self.occluders.len(),
        });
    }
}
