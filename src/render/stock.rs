//! The scenery as culling sees it. Each level of each mesh is one or more clusters, each of which
//! is culled, and drawn, as a whole.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec4Swizzles};

use super::cull::{Grid, Hull, Occluder, Prop, Sight};
use super::reduce::reductions;
use super::vertex::Materials;
use super::{Geometry, Level, Mesh, MeshId, Placed, Reach, Scenery, Style, Vertex};
use crate::base::{Bounds, smoothstep};
use crate::profile::Kind;

/// What has a last distance shrinks into the ground from this share of it on, so nothing pops.
const SHRINK_FROM: f32 = 0.7;
/// A cluster is halved while it is both longer than this many metres and has more triangles than this.
const CLUSTER_LENGTH: f32 = 34.0;
const CLUSTER_TRIANGLES: usize = 128;
/// Bounds the draws of a dense mesh, whose units may be far smaller than metres.
const MOST_HALVINGS: u32 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClusterId(pub usize);

pub struct Cluster {
    pub name: Arc<str>,
    pub indices: Range<u32>,
    pub style: Style,
    pub kind: Kind,
    /// 0 is its mesh's finest level.
    pub coarseness: usize,
    pub materials: Materials,
    hull: Hull,
    occluders: Range<usize>,
}

struct StockedLevel {
    reach: Reach,
    /// How far it strays from the level that was made by hand, in the mesh's own units.
    error: f32,
    clusters: Range<usize>,
}

pub struct StockedMesh {
    hull: Hull,
    /// The shortest reach first, and within one reach the largest error.
    levels: Vec<StockedLevel>,
    pub casts_shadow: bool,
    pub style: Style,
}

impl StockedMesh {
    /// How far away it is drawn at all.
    pub fn reach(&self) -> Reach {
        self.levels.last().map_or(Reach::cover(0.0), |level| level.reach)
    }

    /// The clusters to draw and the share of its height that is left, or `None` beyond the last level.
    pub fn level(&self, distance: f32, detail: f32, tolerance: f32) -> Option<(Range<usize>, f32)> {
        let fits = |it: &&StockedLevel| distance < it.reach.at(detail) && it.error <= tolerance;
        let clusters = &self.levels.iter().find(fits)?.clusters;
        let end = self.reach().at(detail);
        let left = if end.is_finite() { smoothstep(end, end * SHRINK_FROM, distance) } else { 1.0 };
        (left > 0.0).then(|| (clusters.clone(), left))
    }
}

/// One cluster of one thing in view.
#[derive(Clone, Copy)]
pub struct Seen {
    pub placed: Placed,
    pub cluster: ClusterId,
    pub hull: Hull,
}

#[derive(Default)]
pub struct Stock {
    pub clusters: Vec<Cluster>,
    pub grid: Grid,
    /// Whether the wind moves any of it.
    pub sways: bool,
    meshes: Vec<StockedMesh>,
    occluders: Vec<Occluder>,
}

impl Stock {
    /// Also returns every mesh's geometry in one, which the clusters' indices refer to.
    pub fn new(scenery: &Scenery) -> (Self, Geometry) {
        let mut stock = Self::default();
        let mut all = Geometry::default();
        for mesh in scenery.meshes.iter() {
            stock.add(mesh, &mut all);
        }
        stock.sways = all.vertices.iter().any(|vertex| vertex.place_and_sway().w != 0.0);
        let props = scenery.props.iter().map(|it| (stock.prop(it), stock.mesh(it.mesh).reach()));
        stock.grid = Grid::new(props);
        (stock, all)
    }

    pub fn mesh(&self, id: MeshId) -> &StockedMesh {
        &self.meshes[id.0]
    }

    pub fn prop(&self, placed: &Placed) -> Prop {
        Prop { placed: *placed, hull: self.mesh(placed.mesh).hull.transformed(placed.transform()) }
    }

    pub fn occluders(&self, cluster: ClusterId) -> &[Occluder] {
        &self.occluders[self.clusters[cluster.0].occluders.clone()]
    }

    /// Those of `prop` that are in `sight`, at the level that its distance calls for.
    pub fn clusters_seen(&self, prop: &Prop, sight: &Sight) -> impl Iterator<Item = Seen> {
        let level = sight.level(self.mesh(prop.placed.mesh), prop);
        let (clusters, height) = level.unwrap_or_default();
        let placed =
            Placed { scale: prop.placed.scale * Vec3::new(1.0, height, 1.0), ..prop.placed };
        let is_whole = clusters.len() == 1;
        clusters.filter_map(move |index| {
            let hull = if is_whole {
                prop.hull
            } else {
                self.clusters[index].hull.transformed(placed.transform())
            };
            (is_whole || sight.sees(hull.bounds)).then_some(Seen {
                placed,
                cluster: ClusterId(index),
                hull,
            })
        })
    }

    fn add(&mut self, mesh: &Mesh, all: &mut Geometry) {
        let mut levels = Vec::new();
        // What little there is to see of a person matters.
        let may_reduce = mesh.style.is_solid() && mesh.kind != Kind::People;
        for Level { reach, geometry } in &mesh.levels {
            let start = levels.len();
            let reductions = if may_reduce { reductions(geometry) } else { Vec::new() };
            for (error, geometry) in [(0.0, geometry)]
                .into_iter()
                .chain(reductions.iter().map(|it| (it.error, &it.geometry)))
            {
                let first = self.clusters.len();
                let first_index = all.indices.len();
                all.append(geometry);
                let (triangles, _) = all.indices[first_index..].as_chunks_mut();
                self.add_clusters(
                    mesh,
                    levels.len(),
                    &all.vertices,
                    triangles,
                    (first_index as u32, 0),
                );
                levels.insert(
                    start,
                    StockedLevel { reach: *reach, error, clusters: first..self.clusters.len() },
                );
            }
        }
        let vertices = mesh.levels.iter().flat_map(|level| &level.geometry.vertices);
        let hull = Hull::around(vertices.flat_map(Vertex::sweep));
        self.meshes.push(StockedMesh {
            hull,
            levels,
            casts_shadow: mesh.casts_shadow,
            style: mesh.style,
        });
    }

    /// Reorders `triangles`, which begin at the index `start`, so that each cluster's lie together.
    fn add_clusters(
        &mut self,
        mesh: &Mesh,
        coarseness: usize,
        vertices: &[Vertex],
        triangles: &mut [[u32; 3]],
        (start, halvings): (u32, u32),
    ) {
        let vertex = |index: &u32| &vertices[*index as usize];
        let middle = |triangle: &[u32; 3]| {
            triangle.iter().map(|it| vertex(it).place_and_sway().xyz()).sum::<Vec3>() / 3.0
        };
        let size = Bounds::around(triangles.iter().map(middle)).extent() * 2.0;
        // What is blended relies on its own order, and clouds are never partly hidden for long.
        let is_solid = !mesh.style.is_clear() && mesh.kind != Kind::Clouds;
        if is_solid
            && halvings < MOST_HALVINGS
            && size.max_element() > CLUSTER_LENGTH
            && triangles.len() > CLUSTER_TRIANGLES
        {
            let axis = size.max_position();
            let half = triangles.len() / 2;
            triangles
                .select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
            let (low, high) = triangles.split_at_mut(half);
            self.add_clusters(mesh, coarseness, vertices, low, (start, halvings + 1));
            return self.add_clusters(
                mesh,
                coarseness,
                vertices,
                high,
                (start + 3 * half as u32, halvings + 1),
            );
        }
        let first = self.occluders.len();
        if is_solid && !matches!(mesh.style, Style::Masked(_)) {
            self.occluders.extend(Occluder::of(vertices, triangles));
        }
        let corners = triangles.as_flattened().iter().map(vertex);
        self.clusters.push(Cluster {
            name: mesh.name.clone(),
            indices: start..start + 3 * triangles.len() as u32,
            style: mesh.style,
            kind: mesh.kind,
            coarseness,
            materials: Materials::of(corners.clone()),
            hull: Hull::around(corners.flat_map(Vertex::sweep)),
            occluders: first..self.occluders.len(),
        });
    }
}
