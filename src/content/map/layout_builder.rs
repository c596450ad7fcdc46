//! Puts a map's props on its terrain: its own first, then the scatter, and last what its places add.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::clearings::PropClearingLevel;
use super::siting::{ObstacleGrid, find_site};
use super::{
    AdditionId, CourseDef, FixtureId, GroundPolygon, LootPoint, MapAddition, MapDef, MapFixture,
    MapLayout, PlaceDef, PropId, PropInstance, PropRefit,
};
use crate::base::{Aabb, Rng};
use crate::content::model::{FixtureDef, FixtureKind, Model};

/// The model of the frame for a target plate 1 m across.
const PLATE_FRAME: &str = "plate_frame";

struct LayoutBuilder<'a> {
    layout: MapLayout,
    map: &'a MapDef,
    models: &'a BTreeMap<String, Model>,
    /// Each door's index among the fixtures, and among the props of its model.
    doors: Vec<(usize, usize)>,
}

impl MapLayout {
    pub(in crate::content) fn generate(
        map_id: &str,
        map: &MapDef,
        models: &BTreeMap<String, Model>,
        seed: u64,
        left_out: &BTreeSet<AdditionId>,
    ) -> Self {
        let mut layout = Self::terrain_only(map, seed);
        layout.left_out.clone_from(left_out);
        let mut builder = LayoutBuilder { layout, map, models, doors: Vec::new() };
        builder.add_course(map_id);
        builder.add_placements();
        builder.add_plates();
        builder.add_scatter(seed);
        for place in &map.places {
            builder.add_place(place);
        }
        builder.finish()
    }
}

impl<'a> LayoutBuilder<'a> {
    fn add_course(&mut self, map_id: &str) {
        let Some(course) = &self.map.course else { return };
        for (index, block) in course.blocks.iter().enumerate() {
            let position = block.bounds().center();
            let prop = PropInstance { position, yaw: 0.0, scale: 1.0, tint: 0.0 };
            self.add_prop(&CourseDef::block_model_id(map_id, index), prop, None);
        }
    }

    fn add_placements(&mut self) {
        for (site, placement) in self.map.placements() {
            let own_table = placement.loot.as_ref().or(site.and_then(|site| site.loot.as_ref()));
            for point in placement.positions(site.map_or(Vec2::ZERO, |site| site.at)) {
                let prop = placement.instance_at(point, &self.layout.terrain);
                self.clear_ground_under(&placement.model, &prop);
                let (model, table) = match self.refit_at(point) {
                    Some((place, refit))
                        if self.admit(&refit.model, prop, Some(&placement.model)) =>
                    {
                        (&refit.model, refit.loot.as_ref().or(place.loot.as_ref()).or(own_table))
                    }
                    _ => (&placement.model, own_table),
                };
                self.add_prop(model, prop, table);
            }
        }
    }

    /// Finds the refit for the prop at `point`. If several places have one, the last place wins.
    fn refit_at(&self, point: Vec2) -> Option<(&'a PlaceDef, &'a PropRefit)> {
        self.map.places.iter().rev().find_map(|place| {
            let is_here =
                |refit: &&PropRefit| point.distance(place.at + refit.at) < PropRefit::TOLERANCE;
            Some((place, place.refits.iter().find(is_here)?))
        })
    }

    fn add_plates(&mut self) {
        for plate in &self.map.plates {
            let position = self.layout.terrain.on_ground(plate.at);
            let frame = PropInstance { position, yaw: 0.0, scale: plate.diameter, tint: 0.0 };
            self.add_prop(PLATE_FRAME, frame, None);
        }
    }

    fn add_scatter(&mut self, seed: u64) {
        for (index, rule) in (0..).zip(&self.map.scatter) {
            let is_allowed = |point: Vec2| {
                self.layout.clearings.at(point) == PropClearingLevel::Wild
                    && self.map.site_at(point).is_none()
            };
            let rng = Rng::keyed(&[seed, index]);
            for (model_id, prop) in rule.generate(&self.layout.terrain, is_allowed, rng) {
                self.add_prop(model_id, prop, None);
            }
        }
    }

    fn add_place(&mut self, place: &PlaceDef) {
        let center = if place.search > 0.0 { self.find_site(place) } else { place.at };
        self.layout.place_centers.push(center);
        for placement in &place.props {
            for point in placement.positions(center) {
                let prop = placement.instance_at(point, &self.layout.terrain);
                // The ground is cleared either way, so that what one world leaves out moves no later place.
                self.clear_ground_under(&placement.model, &prop);
                if self.admit(&placement.model, prop, None) {
                    self.add_prop(
                        &placement.model,
                        prop,
                        placement.loot.as_ref().or(place.loot.as_ref()),
                    );
                }
            }
        }
    }

    fn find_site(&self, place: &PlaceDef) -> Vec2 {
        let MapLayout { props, terrain, clearings, additions, .. } = &self.layout;
        let standing = props.iter().map(|(model, props)| (model, props.as_slice()));
        let added = additions.iter().map(|it| (&it.model, std::slice::from_ref(&it.prop)));
        let obstacles = ObstacleGrid::around(place, standing.chain(added), self.models);
        find_site(place, &obstacles, terrain, clearings, self.models)
    }

    /// Notes an addition, and returns whether this world has it.
    fn admit(&mut self, model: &str, prop: PropInstance, replaces: Option<&String>) -> bool {
        let addition = MapAddition { model: model.to_owned(), prop, replaces: replaces.cloned() };
        let is_admitted = !self.layout.left_out.contains(&addition.id());
        self.layout.additions.push(addition);
        is_admitted
    }

    /// Keeps whatever is scattered later away from a building's rooms. A cellar leaves the grass above it.
    fn clear_ground_under(&mut self, model_id: &str, prop: &PropInstance) {
        let rooms = self.models.get(model_id).into_iter().flat_map(|model| &model.rooms);
        let above_ground = rooms.copied().filter(|room| room.max.y > 0.0);
        let Some(Aabb { min, max }) = above_ground.reduce(Aabb::union) else { return };
        let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
        let vertices = corners.map(|corner| prop.transform().transform_point3(corner).xz());
        self.layout.clearings.clear(&GroundPolygon::new("", vertices.into()));
    }

    /// `table` is for the model's loot points, and for those of its containers that name none.
    fn add_prop(&mut self, model_id: &str, prop: PropInstance, table: Option<&String>) {
        let Some(model) = self.models.get(model_id) else { return };
        let transform = prop.transform();
        if model.fixture.is_some() {
            self.add_fixture(model_id, transform, table);
        }
        if model.is_door() {
            return;
        }
        for included in &model.attachments.fixtures {
            self.add_fixture(&included.model, transform * included.transform, table);
        }

        let layout = &mut self.layout;
        if let Some(table) = table {
            let points = model.attachments.loot.iter().map(|at| transform.transform_point3(*at));
            layout.loot.extend(points.map(|at| LootPoint { at, table: table.clone() }));
        }
        layout.cellars.extend(model.cellars.iter().map(|cellar| cellar.transformed(transform)));
        layout.attachments.add(&model.attachments, transform);
        layout.sky_occlusion.add(model, &prop, &layout.terrain);
        layout.props.entry(model_id.to_owned()).or_default().push(prop);
    }

    fn add_fixture(&mut self, model_id: &str, mut transform: Affine3A, table: Option<&String>) {
        let Some(model) = self.models.get(model_id) else { return };
        let Some(def) = &model.fixture else { return };
        if model.is_door() {
            // A prop only turns and scales evenly, so a mirrored door keeps its opening and swings the other way.
            let leaf = transform.transform_vector3(Vec3::X);
            let yaw = libm::atan2f(leaf.z, leaf.x).to_degrees();
            let position = transform.translation.into();
            let door = PropInstance { position, yaw, scale: leaf.length(), tint: 0.0 };
            let props = self.layout.props.entry(model_id.to_owned()).or_default();
            self.doors.push((self.layout.fixtures.len(), props.len()));
            props.push(door);
            transform = door.transform();
        }
        if def.kind == FixtureKind::Station {
            let id = FixtureId(self.layout.fixtures.len() as u32);
            self.layout.stations.entry(model_id.to_owned()).or_insert(id);
        }
        self.layout.fixtures.push(MapFixture {
            model: model_id.to_owned(),
            def: FixtureDef { loot: def.loot.as_ref().or(table).cloned(), ..def.clone() },
            transform,
            bounds: model.bounds,
            prop: None,
        });
    }

    /// Props are numbered model by model, so a door's id is known only once all of them stand.
    fn finish(self) -> MapLayout {
        let mut layout = self.layout;
        // A ladder that is made for any slope reaches under the ground, and is climbed from where it leaves it.
        let mut ladders = std::mem::take(&mut layout.attachments.ladders);
        for ladder in ladders.iter_mut().filter(|ladder| layout.cellar_at(ladder.foot).is_none()) {
            ladder.foot.y = ladder.foot.y.max(layout.terrain.on_ground(ladder.foot.xz()).y);
        }
        layout.attachments.ladders = ladders;
        for (fixture, index) in self.doors {
            let door = &mut layout.fixtures[fixture];
            let earlier = layout.props.range::<String, _>(..&door.model);
            let first: usize = earlier.map(|(_, props)| props.len()).sum();
            door.prop = Some(PropId((first + index) as u32));
        }
        layout
    }
}
