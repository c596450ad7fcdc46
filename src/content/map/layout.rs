use std::collections::BTreeMap;

use anyhow::Result;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::clearings::{ClearingGrid, ClearingLevel};
use super::sky_occlusion::BakedSkyOcclusion;
use super::{
    CourseDef, GroundPolygon, LootPoint, MapDef, MapSite, PlacementRepeat, PropPlacement, Terrain,
    paving,
};
use crate::base::{Aabb, Rng, yaw_rotation};
use crate::content::Content;
use crate::content::model::{Model, ModelAttachments};

/// The model that a plate 1 m across hangs in.
const PLATE_FRAME: &str = "plate_frame";
/// Sets the undergrowth's random numbers apart from the scatter's.
const UNDERGROWTH_KEY: u64 = 1 << 32;

/// All that never moves. The server and each client make their own from the same seed.
pub struct MapLayout {
    pub map: MapDef,
    pub terrain: Terrain,
    /// Each lies on those before it.
    pub paving: Vec<GroundPolygon>,
    /// By the id of their model.
    pub props: BTreeMap<String, Vec<PropInstance>>,
    /// Those of all the props, in the world's space.
    pub attachments: ModelAttachments,
    pub loot: Vec<LootPoint>,
    pub(super) clearings: ClearingGrid,
    sky_occlusion: BakedSkyOcclusion,
    seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PropInstance {
    pub position: Vec3,
    pub yaw: f32,
    pub scale: f32,
    /// From −1, cool and dark, to 1, warm and light.
    pub tint: f32,
}

/// A prop's place among all of a layout's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PropId(pub u32);

impl PropInstance {
    pub fn transform(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.scale),
            yaw_rotation(self.yaw),
            self.position,
        )
    }
}

impl MapLayout {
    pub fn generate(content: &Content, map: &str, seed: u64) -> Result<Self> {
        let id = map;
        let map = content.map(map)?;
        let mut layout = Self::terrain_only(map, seed);
        for (index, block) in map.course.iter().flat_map(|it| &it.blocks).enumerate() {
            let prop =
                PropInstance { position: block.bounds().center(), yaw: 0.0, scale: 1.0, tint: 0.0 };
            layout.add_prop(content, &CourseDef::block_model_id(id, index), prop);
        }
        for (site, placement) in map.placements() {
            layout.place(content, site, placement);
        }
        for plate in &map.plates {
            let position = layout.terrain.on_ground(plate.at);
            layout.add_prop(
                content,
                PLATE_FRAME,
                PropInstance { position, yaw: 0.0, scale: plate.diameter, tint: 0.0 },
            );
        }
        for (index, scatter) in (0..).zip(&map.scatter) {
            for (model, prop) in
                scatter.generate(&layout, ClearingLevel::Wild, Rng::keyed(&[seed, index]))
            {
                layout.add_prop(content, model, prop);
            }
        }
        Ok(layout)
    }

    /// The ground and its paving, with nothing on them.
    pub fn terrain_only(map: &MapDef, seed: u64) -> Self {
        let terrain = Terrain::generate(map, seed);
        let paving = paving::build_polygons(map);
        let mut clearings = ClearingGrid::new(&terrain);
        for patch in paving.iter() {
            clearings.clear(patch);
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

    /// Each with its id and its model.
    pub fn all_props(&self) -> impl Iterator<Item = (PropId, (&str, &PropInstance))> {
        let all =
            self.props.iter().flat_map(|(model, all)| all.iter().map(|it| (model.as_str(), it)));
        (0..).map(PropId).zip(all)
    }

    pub fn prop(&self, id: PropId) -> Option<(&str, &PropInstance)> {
        let mut index = id.0 as usize;
        self.props.iter().find_map(|(model, all)| {
            let found = all.get(index).map(|prop| (model.as_str(), prop));
            index = index.saturating_sub(all.len());
            found
        })
    }

    /// Grass and flowers, each with its model. They are made on request, since a server needs none.
    pub fn undergrowth(&self) -> impl Iterator<Item = (&str, PropInstance)> {
        (0..).zip(&self.map.undergrowth).flat_map(|(index, scatter)| {
            scatter.generate(
                self,
                ClearingLevel::Cleared,
                Rng::keyed(&[self.seed, UNDERGROWTH_KEY, index]),
            )
        })
    }

    /// The share of the sky's light that trees and roofs let through to `point`.
    pub fn sky_exposure(&self, point: Vec3) -> f32 {
        self.sky_occlusion.exposure(point, &self.terrain)
    }

    /// The same for a point that is known to be outdoors.
    pub fn outdoor_sky_exposure(&self, point: Vec3) -> f32 {
        self.sky_occlusion.outdoor_exposure(point, &self.terrain)
    }

    fn add_prop(&mut self, content: &Content, id: &str, prop: PropInstance) {
        let Some(model) = content.models.get(id) else { return };
        self.attachments.add(&model.attachments, prop.transform());
        self.sky_occlusion.add(model, &prop, &self.terrain);
        self.props.entry(id.to_owned()).or_default().push(prop);
    }

    fn place(&mut self, content: &Content, site: Option<&MapSite>, placement: &PropPlacement) {
        let PropPlacement { ref model, at, height, afloat, yaw, scale, row } = *placement;
        let first_loot = self.attachments.loot.len();
        for point in PlacementRepeat::positions(row, site.map_or(Vec2::ZERO, |site| site.at) + at) {
            let ground = self.terrain.on_ground(point);
            let base = self.terrain.water_level(point).filter(|_| afloat).unwrap_or(ground.y);
            let prop =
                PropInstance { position: ground.with_y(base + height), yaw, scale, tint: 0.0 };
            self.add_prop(content, model, prop);
            if let Some(footprint) = content.models.get(model).and_then(|it| footprint(it, &prop)) {
                self.clearings.clear(&footprint);
            }
        }
        if let Some(table) = site.and_then(|site| site.loot.as_ref()) {
            let points = self.attachments.loot[first_loot..].iter();
            self.loot.extend(points.map(|&at| LootPoint { at, table: table.clone() }));
        }
    }
}

/// The ground under a building's rooms.
fn footprint(model: &Model, prop: &PropInstance) -> Option<GroundPolygon> {
    let Aabb { min, max } = model.rooms.iter().copied().reduce(Aabb::union)?;
    let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
    Some(GroundPolygon::new(
        "",
        corners.map(|it| prop.transform().transform_point3(it).xz()).into(),
    ))
}
