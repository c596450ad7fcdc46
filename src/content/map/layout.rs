use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::clearings::{PropClearingGrid, PropClearingLevel};
use super::prop::PlacementRepeat;
use super::sky_occlusion::BakedSkyOcclusion;
use super::{
    CourseDef, GroundPolygon, LootPoint, MapDef, MapSite, PropId, PropInstance, PropPlacement,
    Terrain,
};
use crate::base::{Aabb, Rng};
use crate::content::model::{Model, ModelAttachments};

/// The model of the frame for a target plate 1 m across.
const PLATE_FRAME: &str = "plate_frame";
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
    clearings: PropClearingGrid,
    sky_occlusion: BakedSkyOcclusion,
    seed: u64,
}

impl MapLayout {
    pub(in crate::content) fn generate(
        map_id: &str,
        map: &MapDef,
        models: &BTreeMap<String, Model>,
        seed: u64,
    ) -> Self {
        let mut layout = Self::terrain_only(map, seed);
        if let Some(course) = &map.course {
            for (index, block) in course.blocks.iter().enumerate() {
                let position = block.bounds().center();
                let prop = PropInstance { position, yaw: 0.0, scale: 1.0, tint: 0.0 };
                layout.add_prop(models, &CourseDef::block_model_id(map_id, index), prop);
            }
        }
        for (site, placement) in map.placements() {
            layout.add_placement(models, site, placement);
        }
        for plate in &map.plates {
            let position = layout.terrain.on_ground(plate.at);
            let frame = PropInstance { position, yaw: 0.0, scale: plate.diameter, tint: 0.0 };
            layout.add_prop(models, PLATE_FRAME, frame);
        }
        for (index, rule) in (0..).zip(&map.scatter) {
            let is_allowed = |point: Vec2| {
                layout.clearings.at(point) == PropClearingLevel::Wild
                    && map.site_at(point).is_none()
            };
            let scattered = rule.generate(&layout.terrain, is_allowed, Rng::keyed(&[seed, index]));
            for (model_id, prop) in scattered {
                layout.add_prop(models, model_id, prop);
            }
        }
        layout
    }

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

    fn add_prop(&mut self, models: &BTreeMap<String, Model>, model_id: &str, prop: PropInstance) {
        let Some(model) = models.get(model_id) else { return };
        self.attachments.add(&model.attachments, prop.transform());
        self.sky_occlusion.add(model, &prop, &self.terrain);
        self.props.entry(model_id.to_owned()).or_default().push(prop);
    }

    fn add_placement(
        &mut self,
        models: &BTreeMap<String, Model>,
        site: Option<&MapSite>,
        placement: &PropPlacement,
    ) {
        let PropPlacement { model: ref model_id, at, height, afloat, yaw, scale, row } = *placement;
        let origin = site.map_or(Vec2::ZERO, |site| site.at);
        let first_new_loot = self.attachments.loot.len();
        for point in PlacementRepeat::positions(row, origin + at) {
            let ground = self.terrain.on_ground(point);
            let base = match self.terrain.water_level(point) {
                Some(water) if afloat => water,
                _ => ground.y,
            };
            let position = ground.with_y(base + height);
            let prop = PropInstance { position, yaw, scale, tint: 0.0 };
            self.add_prop(models, model_id, prop);
            if let Some(model) = models.get(model_id)
                && let Some(footprint) = footprint(model, &prop)
            {
                self.clearings.clear(&footprint);
            }
        }
        if let Some(table) = site.and_then(|site| site.loot.as_ref()) {
            for &at in &self.attachments.loot[first_new_loot..] {
                self.loot.push(LootPoint { at, table: table.clone() });
            }
        }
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

/// Returns the ground under a building's rooms.
fn footprint(model: &Model, prop: &PropInstance) -> Option<GroundPolygon> {
    let Aabb { min, max } = model.rooms.iter().copied().reduce(Aabb::union)?;
    let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
    let vertices = corners.map(|corner| prop.transform().transform_point3(corner).xz());
    Some(GroundPolygon::new("", vertices.into()))
}
