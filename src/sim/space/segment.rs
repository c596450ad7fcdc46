//! What lies between two points, for all that must not get from one side of a solid to the other.

use glam::{Vec3, Vec3A};
use rapier3d::geometry::Aabb;

use super::{Among, Block, Contact, Ray, Space, aabb};
use crate::base::Bounds;

impl Space {
    /// The pieces' and props' solids whose boxes `ray` crosses within `range`.
    pub(super) fn blocks_along(&self, ray: Ray, range: f32) -> impl Iterator<Item = Block<'_>> {
        // A finite stand-in for 1/0 keeps NaN out of the slab test.
        let rates = Vec3A::from(ray.direction).recip().clamp(Vec3A::splat(-1e9), Vec3A::splat(1e9));
        let origin = Vec3A::from(ray.origin);
        let is_crossed = move |bounds: &Aabb| {
            let low = (Vec3A::from(bounds.mins) - origin) * rates;
            let high = (Vec3A::from(bounds.maxs) - origin) * rates;
            low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(range)
        };
        let props = self.landscape.blocks_where(Among::AllButTerrain, is_crossed, &self.felled);
        self.masonry.blocks_where(is_crossed).chain(props)
    }

    /// The first prop or piece that a point enters on its way from `from` to `to`.
    ///
    /// Unlike a ray, it may leave a solid that it starts in, and it ignores the terrain. That also
    /// makes it several times as fast.
    pub fn first_entered(&self, from: Vec3, to: Vec3) -> Option<Contact> {
        let direction = (to - from).try_normalize()?;
        let ray = Ray { origin: from, direction };
        let range = from.distance(to);
        let chords = self.blocks_along(ray, range).filter_map(|it| Some((it, it.chord(ray)?)));
        let entered = chords.filter(|(_, chord)| chord.span[0] > 0.0 && chord.span[0] <= range);
        let (block, chord) = entered.min_by(|a, b| a.1.span[0].total_cmp(&b.1.span[0]))?;
        Some(Contact {
            distance: chord.span[0],
            point: ray.at(chord.span[0]),
            normal: chord.normal,
            surface: block.surface,
            piece: block.piece(),
            prop: self.prop_of(&block),
        })
    }

    /// The least distance at which any of `origins` enters a solid, if that is within `range` along `direction`.
    /// They are close together, so one search of the trees serves them all.
    pub fn room_ahead(&self, origins: &[Vec3], direction: Vec3, range: f32) -> Option<f32> {
        let bounds =
            aabb(Bounds::around(origins.iter().flat_map(|it| [*it, it + direction * range])));
        let props = self.landscape.blocks(Among::AllButTerrain, bounds, &self.felled);
        let mut room = f32::MAX;
        for block in self.masonry.blocks(bounds).chain(props) {
            let chords =
                origins.iter().filter_map(|&origin| block.chord(Ray { origin, direction }));
            room = chords.map(|it| it.span[0]).filter(|it| *it > 0.0).fold(room, f32::min);
        }
        (room <= range).then_some(room)
    }

    pub fn crosses_a_solid(&self, from: Vec3, to: Vec3) -> bool {
        self.first_entered(from, to).is_some()
    }
}
