//! The light volumes of a map's buildings. Each model is solved once, as the map loads.

use glam::{Affine3A, Vec3};

use super::{LocalVolume, MARGIN, VolumeIndex};
use crate::base::Aabb;
use crate::content::Content;
use crate::content::map::MapLayout;
use crate::content::model::{Model, PartLod};
use crate::render::{LightVolume, LightVolumeId, MAX_LIGHT_GRIDS, MAX_LIGHT_VOLUMES};

/// At most this many models have a grid, which leaves the rest of the atlas to bases.
const MAX_MODELS: usize = MAX_LIGHT_GRIDS / 2;
const MAX_BUILDINGS: usize = MAX_LIGHT_VOLUMES / 2;
/// A model with no rooms is a shelter if it has this many square metres of ceiling, between these heights.
const MIN_CEILING_AREA: f32 = 10.0;
const CEILING_HEIGHTS: std::ops::Range<f32> = 1.9..12.0;
/// A model that is longer or taller than this many metres would get voxels as large as its rooms.
const MAX_SIZE: Vec3 = Vec3::new(50.0, 22.0, 50.0);

#[derive(Default)]
pub struct BuildingLighting {
    pub volumes: Vec<LightVolume>,
    /// The number of different grids.
    pub grid_count: usize,
    index: VolumeIndex,
}

impl BuildingLighting {
    pub fn new(content: &Content, layout: &MapLayout) -> Self {
        let mut lighting = Self::default();
        // Repainted copies of a model share its grid.
        let mut solved: Vec<(&Model, LocalVolume)> = Vec::new();
        for (id, props) in &layout.props {
            let Some(model) = content.models.get(id).filter(|model| is_shelter(model)) else {
                continue;
            };
            let floor = model.cellars.iter().map(|cellar| cellar.min.y).fold(0.0, f32::min);
            let bounds = Aabb { min: model.bounds.min.with_y(floor), ..model.bounds };
            let known = solved.iter().position(|(other, _)| has_same_shape(model, other));
            if known.is_none() && solved.len() < MAX_MODELS {
                let grid_bounds =
                    Aabb { min: (bounds.min - MARGIN).with_y(floor), max: bounds.max + MARGIN };
                let volume =
                    LocalVolume::solve(grid_bounds, [(model, Affine3A::IDENTITY)].into_iter());
                solved.push((model, volume));
            } else if known.is_none() {
                continue;
            }
            let (_, volume) = &solved[known.unwrap_or(solved.len() - 1)];
            for prop in props.iter().take(MAX_BUILDINGS - lighting.volumes.len()) {
                lighting.volumes.push(volume.placed(prop.position, prop.yaw, prop.scale));
                let id = LightVolumeId(lighting.volumes.len() as u32);
                lighting.index.insert(id, bounds.expanded(0.1), prop.transform());
            }
        }
        Self { grid_count: solved.len(), ..lighting }
    }

    pub fn volume_at(&self, point: Vec3) -> Option<LightVolumeId> {
        self.index.find(point)
    }
}

fn has_same_shape(a: &Model, b: &Model) -> bool {
    let corners = |model: &'_ Model| -> Vec<Vec3> {
        model.hulls.iter().flat_map(|hull| hull.points.iter().copied()).collect()
    };
    a.bounds == b.bounds && a.faces.len() == b.faces.len() && corners(a) == corners(b)
}

fn is_shelter(model: &Model) -> bool {
    let ceilings = model.faces.iter().filter(|face| {
        face.normal.y < -0.5
            && face.lod != PartLod::Far
            && CEILING_HEIGHTS.contains(&face.vertices[0].position.y)
    });
    let area = |corners: Aabb| 4.0 * corners.half_extents().x * corners.half_extents().z;
    let ceiling_area: f32 = ceilings
        .map(|face| area(Aabb::from_points(face.vertices.iter().map(|vertex| vertex.position))))
        .filter(|area| *area > 2.0)
        .sum();
    let fits = (model.bounds.max - model.bounds.min).cmplt(MAX_SIZE).all();
    fits && model.is_wall() && (!model.rooms.is_empty() || ceiling_area > MIN_CEILING_AREA)
}
