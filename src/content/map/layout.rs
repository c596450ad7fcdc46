use std::collections::BTreeMap;

use anyhow::Result;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::clearings::{Clearing, Clearings};
use super::shade::Shade;
use super::{Course, LootPoint, Map, Patch, Placement, Row, Site, Terrain, paving};
use crate::base::{Bounds, Rng, heading};
use crate::content::Content;
use crate::content::model::{Fittings, Model};

/// The model that a plate 1 m across hangs in.
const PLATE_FRAME: &str = "plate_frame";
/// Sets the undergrowth's random numbers apart from the scatter's.
const UNDERGROWTH_KEY: u64 = 1 << 32;

/// All that never moves. The server and each client make their own from the same seed.
pub struct Layout {
    pub map: Map,
    pub terrain: Terrain,
    /// Each lies on those before it.
    pub paving: Vec<Patch>,
    /// By the id of their model.
    pub props: BTreeMap<String, Vec<Prop>>,
    /// Those of all the props, in the world's space.
    pub fittings: Fittings,
    pub loot: Vec<LootPoint>,
    pub(super) clearings: Clearings,
    shade: Shade,
    seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    pub position: Vec3,
    pub yaw: f32,
    pub scale: f32,
    /// From −1, cool and dark, to 1, warm and light.
    pub tint: f32,
}

/// A prop's place among all of a layout's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PropId(pub u32);

impl Prop {
    pub fn transform(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.scale),
            heading(self.yaw),
            self.position,
        )
    }
}

impl Layout {
    pub fn generate(content: &Content, map: &str, seed: u64) -> Result<Self> {
        let id = map;
        let map = content.map(map)?;
        let mut layout = Self::bare(map, seed);
        for (index, block) in map.course.iter().flat_map(|it| &it.blocks).enumerate() {
            let prop = Prop { position: block.bounds().center(), yaw: 0.0, scale: 1.0, tint: 0.0 };
            layout.add(content, &Course::block_model(id, index), prop);
        }
        for (site, placement) in map.placements() {
            layout.place(content, site, placement);
        }
        for plate in &map.plates {
            let position = layout.terrain.on_ground(plate.at);
            layout.add(
                content,
                PLATE_FRAME,
                Prop { position, yaw: 0.0, scale: plate.diameter, tint: 0.0 },
            );
        }
        for (index, scatter) in (0..).zip(&map.scatter) {
            for (model, prop) in scatter.strew(&layout, Clearing::Wild, Rng::keyed(&[seed, index]))
            {
                layout.add(content, model, prop);
            }
        }
        Ok(layout)
    }

    /// The ground and its paving, with nothing on them.
    pub fn bare(map: &Map, seed: u64) -> Self {
        let terrain = Terrain::generate(map, seed);
        let paving = paving::lay(map);
        let mut clearings = Clearings::new(&terrain);
        for patch in paving.iter() {
            clearings.clear(patch);
        }
        Self {
            map: map.clone(),
            shade: Shade::new(&terrain),
            terrain,
            paving,
            props: BTreeMap::new(),
            fittings: Fittings::default(),
            loot: map.loot.clone(),
            clearings,
            seed,
        }
    }

    /// Each with its id and its model.
    pub fn all_props(&self) -> impl Iterator<Item = (PropId, (&str, &Prop))> {
        let all =
            self.props.iter().flat_map(|(model, all)| all.iter().map(|it| (model.as_str(), it)));
        (0..).map(PropId).zip(all)
    }

    pub fn prop(&self, id: PropId) -> Option<(&str, &Prop)> {
        let mut index = id.0 as usize;
        self.props.iter().find_map(|(model, all)| {
            let found = all.get(index).map(|prop| (model.as_str(), prop));
            index = index.saturating_sub(all.len());
            found
        })
    }

    /// Grass and flowers, each with its model. They are made on request, since a server needs none.
    pub fn undergrowth(&self) -> impl Iterator<Item = (&str, Prop)> {
        (0..).zip(&self.map.undergrowth).flat_map(|(index, scatter)| {
            scatter.strew(self, Clearing::Cleared, Rng::keyed(&[self.seed, UNDERGROWTH_KEY, index]))
        })
    }

    /// The share of the sky's light that trees and roofs let through to `point`.
    pub fn exposure(&self, point: Vec3) -> f32 {
        self.shade.anywhere(point, &self.terrain)
    }

    /// The same for a point that is known to be outdoors.
    pub fn outdoor_exposure(&self, point: Vec3) -> f32 {
        self.shade.outdoors(point, &self.terrain)
    }

    fn add(&mut self, content: &Content, id: &str, prop: Prop) {
        let Some(model) = content.models.get(id) else { return };
        self.fittings.add(&model.fittings, prop.transform());
        self.shade.add(model, &prop, &self.terrain);
        self.props.entry(id.to_owned()).or_default().push(prop);
    }

    fn place(&mut self, content: &Content, site: Option<&Site>, placement: &Placement) {
        let Placement { ref model, at, height, afloat, yaw, scale, row } = *placement;
        let first_loot = self.fittings.loot.len();
        for point in Row::places(row, site.map_or(Vec2::ZERO, |site| site.at) + at) {
            let ground = self.terrain.on_ground(point);
            let base = self.terrain.water_level(point).filter(|_| afloat).unwrap_or(ground.y);
            let prop = Prop { position: ground.with_y(base + height), yaw, scale, tint: 0.0 };
            self.add(content, model, prop);
            if let Some(footprint) = content.models.get(model).and_then(|it| footprint(it, &prop)) {
                self.clearings.clear(&footprint);
            }
        }
        if let Some(table) = site.and_then(|site| site.loot.as_ref()) {
            let points = self.fittings.loot[first_loot..].iter();
            self.loot.extend(points.map(|&at| LootPoint { at, table: table.clone() }));
        }
    }
}

/// The ground under a building's rooms.
fn footprint(model: &Model, prop: &Prop) -> Option<Patch> {
    let Bounds { min, max } = model.rooms.iter().copied().reduce(Bounds::union)?;
    let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
    Some(Patch::new("", corners.map(|it| prop.transform().transform_point3(it).xz()).into()))
}
