use std::collections::BTreeMap;

use glam::{Affine3A, Vec2, Vec3};

use super::{Map, Placement, Scatter, Terrain};
use crate::base::{Rng, heading};

/// The model that a plate 1 m across hangs in.
const PLATE_FRAME: &str = "plate_frame";
/// Strewn props take one of a few sizes, so that they can share collision shapes.
const SCALE_STEP: f32 = 0.1;
/// The least upward part of the ground's normal on which anything is strewn.
const FLATTEST_BARE_SLOPE: f32 = 0.8;

/// All that never moves. The server and each client make their own from the same seed.
pub struct Layout {
    pub map: Map,
    pub terrain: Terrain,
    /// By the id of their model.
    pub props: BTreeMap<String, Vec<Prop>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    pub position: Vec3,
    pub yaw: f32,
    pub scale: f32,
    /// From −1, cool and dark, to 1, warm and light.
    pub tint: f32,
}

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
    pub fn generate(map: &Map, seed: u64) -> Self {
        let terrain = Terrain::generate(&map.terrain, seed);
        let mut layout = Self { map: map.clone(), terrain, props: BTreeMap::new() };
        for placement in &map.props {
            layout.place(placement);
        }
        for plate in &map.plates {
            let position = layout.on_ground(plate.at);
            layout.add(PLATE_FRAME, Prop { position, yaw: 0.0, scale: plate.diameter, tint: 0.0 });
        }
        for (index, scatter) in (0..).zip(&map.scatter) {
            layout.strew(scatter, Rng::keyed(&[seed, index]));
        }
        layout
    }

    pub fn on_ground(&self, point: Vec2) -> Vec3 {
        Vec3::new(point.x, self.terrain.height(point), point.y)
    }

    fn add(&mut self, model: &str, prop: Prop) {
        self.props.entry(model.to_owned()).or_default().push(prop);
    }

    fn place(&mut self, placement: &Placement) {
        let Placement { ref model, at, height, yaw, scale, row } = *placement;
        let (count, step) = row.unwrap_or((1, Vec2::ZERO));
        for index in 0..count {
            let position = self.on_ground(at + step * f32::from(index)) + Vec3::Y * height;
            self.add(model, Prop { position, yaw, scale, tint: 0.0 });
        }
    }

    fn strew(&mut self, scatter: &Scatter, mut rng: Rng) {
        let (min, max) = scatter.area.corners();
        for _ in 0..scatter.count {
            let point = Vec2::new(rng.between(min.x, max.x), rng.between(min.y, max.y));
            let scale = rng.between(scatter.scale[0], scatter.scale[1]);
            let prop = Prop {
                position: self.on_ground(point),
                yaw: rng.between(0.0, 360.0),
                scale: (scale / SCALE_STEP).round().max(1.0) * SCALE_STEP,
                tint: rng.signed(),
            };
            if let Some(model) = rng.pick(&scatter.models)
                && self.suits(scatter, point)
            {
                self.add(model, prop);
            }
        }
    }

    fn suits(&self, scatter: &Scatter, point: Vec2) -> bool {
        let in_woods =
            |[low, high]: [f32; 2]| (low..=high).contains(&self.terrain.woodedness(point));
        scatter.keep_out.iter().all(|area| area.distance(point) > 0.0)
            && scatter.woods.is_none_or(in_woods)
            && self.terrain.surface(point).1.y >= FLATTEST_BARE_SLOPE
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::Content;

    fn range(seed: u64) -> Layout {
        Layout::generate(Content::shared().map("range").unwrap(), seed)
    }

    #[test]
    fn one_seed_gives_one_layout_and_another_seed_another() {
        assert_eq!(range(7).props, range(7).props);
        assert_ne!(range(7).props, range(8).props);
    }

    #[test]
    fn the_range_is_level_where_it_promises_to_be() {
        let terrain = range(3).terrain;
        for (x, z) in (-20..=100).flat_map(|x| (-400..=60).map(move |z| (x, z))) {
            assert_eq!(terrain.height(Vec2::new(x as f32, z as f32)), 0.0, "at {x}, {z}");
        }
    }
}
