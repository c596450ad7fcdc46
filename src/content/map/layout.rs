//! A generated map: its terrain, its props, and all that they bring with them.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};

use super::clearings::{PropClearingGrid, PropClearingLevel};
use super::sky_occlusion::BakedSkyOcclusion;
use super::{
    AdditionId, FixtureId, GroundPolygon, LootPoint, MapAddition, MapDef, MapFixture, PropId,
    PropInstance, Terrain,
};
use crate::base::{Aabb, Rng};
use crate::content::StoryStepDef;
use crate::content::model::ModelAttachments;

/// Keeps the undergrowth's random numbers apart from the scatter's.
const UNDERGROWTH_KEY: u64 = 1 << 32;

/// The static part of a world. The server and each client generate their own from the same seed.
pub struct MapLayout {
    pub map: MapDef,
    pub terrain: Terrain,
    /// Roads and yards, in drawing order: each lies on those before it.
    pub paving: Vec<GroundPolygon>,
    /// The props, grouped by the id of their model.
    pub props: BTreeMap<String, Vec<PropInstance>>,
    /// The attachments of all the props, in world space.
    pub attachments: ModelAttachments,
    pub loot: Vec<LootPoint>,
    pub fixtures: Vec<MapFixture>,
    /// Lists the containers that always hold an item, by the item's id.
    pub(in crate::content) caches: BTreeMap<String, Vec<FixtureId>>,
    /// Holds the first station of each model, by the model's id.
    pub(super) stations: BTreeMap<String, FixtureId>,
    pub cellars: Vec<Aabb>,
    /// The middle of each of the map's places, where the seed has let it stand.
    pub place_centers: Vec<Vec2>,
    /// Everything that the places add, whether it is left out or not.
    pub additions: Vec<MapAddition>,
    pub left_out: BTreeSet<AdditionId>,
    pub(super) clearings: PropClearingGrid,
    pub(super) sky_occlusion: BakedSkyOcclusion,
    seed: u64,
}

impl MapLayout {
    /// Generates the ground and its paving, with no props.
    pub fn terrain_only(map: &MapDef, seed: u64) -> Self {
        let terrain = Terrain::generate(map, seed);
        let paving = paving_polygons(map);
        let mut clearings = PropClearingGrid::new(&terrain);
        for polygon in &paving {
            clearings.clear(polygon);
        }
        Self {
            map: map.clone(),
            sky_occlusion: BakedSkyOcclusion::new(&terrain),
            terrain,
            paving,
            props: BTreeMap::new(),
            attachments: ModelAttachments::default(),
            loot: map.loot.clone(),
            fixtures: Vec::new(),
            caches: BTreeMap::new(),
            stations: BTreeMap::new(),
            cellars: Vec::new(),
            place_centers: Vec::new(),
            additions: Vec::new(),
            left_out: BTreeSet::new(),
            clearings,
            seed,
        }
    }

    /// Iterates over the props, each with its id and the id of its model.
    pub fn all_props(&self) -> impl Iterator<Item = (PropId, (&str, &PropInstance))> {
        let props = self.props.iter().flat_map(|(model_id, instances)| {
            instances.iter().map(|prop| (model_id.as_str(), prop))
        });
        (0..).map(PropId).zip(props)
    }

    /// Returns the id of the prop's model, and the prop.
    pub fn prop(&self, id: PropId) -> Option<(&str, &PropInstance)> {
        let mut index = id.0 as usize;
        for (model_id, instances) in &self.props {
            if let Some(prop) = instances.get(index) {
                return Some((model_id, prop));
            }
            index -= instances.len();
        }
        None
    }

    /// Generates the grass and flowers, each with the id of its model. They are not stored, since a
    /// server needs none.
    pub fn undergrowth(&self) -> impl Iterator<Item = (&str, PropInstance)> {
        (0..).zip(&self.map.undergrowth).flat_map(|(index, rule)| {
            let is_allowed = |point: Vec2| self.clearings.at(point) != PropClearingLevel::Bare;
            let rng = Rng::keyed(&[self.seed, UNDERGROWTH_KEY, index]);
            rule.generate(&self.terrain, is_allowed, rng)
        })
    }

    /// Returns the fraction of the sky's light that trees and roofs let through to `point`.
    pub fn sky_exposure(&self, point: Vec3) -> f32 {
        self.sky_occlusion.exposure(point, &self.terrain)
    }

    /// This is a faster `sky_exposure`, for a point that is known to be outdoors.
    pub fn outdoor_sky_exposure(&self, point: Vec3) -> f32 {
        self.sky_occlusion.outdoor_exposure(point, &self.terrain)
    }

    pub fn is_in_canopy(&self, point: Vec3) -> bool {
        self.sky_occlusion.is_in_canopy(point, &self.terrain)
    }

    /// Returns the cellar that `point` is in.
    pub fn cellar_at(&self, point: Vec3) -> Option<Aabb> {
        self.cellars.iter().copied().find(|cellar| cellar.contains(point))
    }

    /// Whether a cellar's way in has taken the ground away from the terrain's cell at `point`.
    pub fn has_hole_at(&self, point: Vec2) -> bool {
        let Terrain { origin, cell_size, .. } = self.terrain;
        let middle = origin + (((point - origin) / cell_size).floor() + 0.5) * cell_size;
        !self.cellars.is_empty() && self.cellar_at(self.terrain.on_ground(middle)).is_some()
    }

    pub fn fixture(&self, id: FixtureId) -> Option<&MapFixture> {
        self.fixtures.get(id.0 as usize)
    }

    /// Returns a step's station, or a container that always holds its item. A world may have left that out.
    pub fn step_fixture(&self, step: &StoryStepDef) -> Option<(FixtureId, &MapFixture)> {
        if let Some(item) = &step.find {
            return self.caches_of(item).next();
        }
        let id = *self.stations.get(step.station.as_ref()?)?;
        Some((id, self.fixture(id)?))
    }

    /// Lists the containers that always hold an item.
    pub fn caches_of(
        &self,
        item: &str,
    ) -> impl Iterator<Item = (FixtureId, &MapFixture)> + use<'_> {
        let ids = self.caches.get(item).into_iter().flatten();
        ids.filter_map(|id| Some((*id, self.fixture(*id)?)))
    }

    pub fn addition_ids(&self) -> Vec<AdditionId> {
        self.additions.iter().map(MapAddition::id).collect()
    }

    /// Finds the door that `prop` is.
    pub fn door_of(&self, prop: PropId) -> Option<FixtureId> {
        self.fixtures_with_ids().find(|(_, fixture)| fixture.prop == Some(prop)).map(|(id, _)| id)
    }

    /// Finds the fixture that a save knows by `center`.
    pub fn fixture_at(&self, center: Vec3) -> Option<FixtureId> {
        const TOLERANCE: f32 = 0.05;
        let mut fixtures = self.fixtures_with_ids();
        fixtures
            .find(|(_, fixture)| fixture.center().distance(center) < TOLERANCE)
            .map(|(id, _)| id)
    }

    pub fn fixtures_with_ids(&self) -> impl Iterator<Item = (FixtureId, &MapFixture)> {
        (0..).map(FixtureId).zip(&self.fixtures)
    }
}

/// Each layer of all the roads comes before the next, so that no shoulder covers a road at a
/// junction. The sites' paving lies on top.
fn paving_polygons(map: &MapDef) -> Vec<GroundPolygon> {
    let mut layers: [Vec<GroundPolygon>; 3] = Default::default();
    for road in &map.roads {
        for (layer, polygons) in layers.iter_mut().zip(road.layers()) {
            layer.extend(polygons);
        }
    }
    let mut polygons: Vec<_> = layers.into_iter().flatten().collect();
    for site in &map.sites {
        for paving in &site.paving {
            polygons.extend(paving.polygons(site.at));
        }
    }
    polygons
}
