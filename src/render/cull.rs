//! Deciding what a view can see: whole cells of the map first, and then each thing in those left.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3, Vec3Swizzles, Vec4};

use super::Placed;

const CELL_SIZE: f32 = 48.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Sphere {
    pub center: Vec3,
    pub radius: f32,
}

impl Sphere {
    /// About the middle of the spheres' bounding box.
    pub fn around(spheres: impl Iterator<Item = Self> + Clone) -> Self {
        let (min, max) = spheres.clone().fold((Vec3::MAX, Vec3::MIN), |(min, max), it| {
            (min.min(it.center - it.radius), max.max(it.center + it.radius))
        });
        let center = (min + max) / 2.0;
        Self {
            center,
            radius: spheres.map(|it| it.center.distance(center) + it.radius).fold(0.0, f32::max),
        }
    }

    pub fn placed(self, placed: &Placed) -> Self {
        Self {
            center: placed.position + placed.rotation * self.center * placed.scale,
            radius: self.radius * placed.scale,
        }
    }

    /// To its surface. Negative inside.
    pub fn distance(self, point: Vec3) -> f32 {
        self.center.distance(point) - self.radius
    }
}

/// What one pass looks at.
pub struct Sight {
    eye: Vec3,
    /// They face inward, and are relative to the eye.
    planes: [Vec4; 6],
    magnification: f32,
}

impl Sight {
    pub fn new(eye: Vec3, clip_from_eye: Mat4, magnification: f32) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_eye.row(row));
        // An infinite far plane has no normal, and keeps everything.
        let unit = |plane: Vec4| plane / plane.truncate().length().max(f32::MIN_POSITIVE.sqrt());
        Self { eye, planes: [w + x, w - x, w + y, w - y, z, w - z].map(unit), magnification }
    }

    /// How far away `bounds` seems, or `None` if it is out of view.
    pub fn apparent_distance(&self, bounds: Sphere) -> Option<f32> {
        let center = (bounds.center - self.eye).extend(1.0);
        let is_inside = self.planes.iter().all(|plane| plane.dot(center) >= -bounds.radius);
        is_inside.then(|| bounds.distance(self.eye) / self.magnification)
    }
}

#[derive(Clone, Copy)]
pub struct Bounded {
    pub placed: Placed,
    pub bounds: Sphere,
}

struct Cell {
    bounds: Sphere,
    /// Nothing in it is drawn from further than this.
    reach: f32,
    props: Vec<Bounded>,
}

/// The props that never move, by where they stand.
#[derive(Default)]
pub struct Grid(Vec<Cell>);

impl Grid {
    /// Each prop comes with the distance up to which it is drawn.
    pub fn new(props: impl Iterator<Item = (Bounded, f32)>) -> Self {
        // Grass gets cells of its own, which distance then drops whole.
        let mut cells: BTreeMap<([i32; 2], u32), Vec<Bounded>> = BTreeMap::new();
        for (prop, reach) in props {
            let cell = (prop.bounds.center.xz() / CELL_SIZE).floor().as_ivec2();
            cells.entry((cell.into(), reach.to_bits())).or_default().push(prop);
        }
        let cell = |((_, reach), props): (([i32; 2], u32), Vec<Bounded>)| Cell {
            bounds: Sphere::around(props.iter().map(|prop| prop.bounds)),
            reach: f32::from_bits(reach),
            props,
        };
        Self(cells.into_iter().map(cell).collect())
    }

    /// The props of every cell that may be in view.
    pub fn candidates<'a>(&'a self, sight: &'a Sight) -> impl Iterator<Item = &'a Bounded> {
        let is_seen = |cell: &&Cell| {
            sight.apparent_distance(cell.bounds).is_some_and(|away| away < cell.reach)
        };
        self.0.iter().filter(is_seen).flat_map(|cell| &cell.props)
    }
}

#[cfg(test)]
mod tests {
    use glam::camera::rh::proj::directx::perspective_infinite_reverse;

    use super::*;

    #[test]
    fn a_sphere_is_kept_while_any_of_it_is_in_view_and_seems_nearer_under_zoom() {
        let sight =
            Sight::new(Vec3::X, perspective_infinite_reverse(90f32.to_radians(), 1.0, 0.02), 4.0);
        let seen = |x: f32, z: f32| {
            sight.apparent_distance(Sphere { center: Vec3::new(1.0 + x, 0.0, z), radius: 1.0 })
        };
        assert_eq!(seen(0.0, -4001.0), Some(1000.0));
        assert!(seen(11.4, -10.0).is_some());
        assert_eq!((seen(11.5, -10.0), seen(0.0, 2.0)), (None, None));
    }
}
