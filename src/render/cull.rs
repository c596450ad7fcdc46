//! Deciding what a view can see: whole cells of the map first, and then each thing in those left.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3, Vec3Swizzles, Vec4};

use super::{Placed, Reach, View};
use crate::base::Bounds;

const CELL_SIZE: f32 = 48.0;

/// What one pass looks at.
pub struct Sight {
    eye: Vec3,
    /// They face inward, and are relative to the eye.
    planes: [Vec4; 6],
    magnification: f32,
    focus: Option<Vec3>,
}

impl Sight {
    /// `clip_from_eye` decides what is seen, and `view` how much detail it gets.
    pub fn new(view: &View, clip_from_eye: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_eye.row(row));
        let planes = [w + x, w - x, w + y, w - y, z, w - z];
        Self { eye: view.position, planes, magnification: view.magnification, focus: view.focus }
    }

    pub fn sees(&self, bounds: Bounds) -> bool {
        let (center, extent) = ((bounds.center() - self.eye).extend(1.0), bounds.extent());
        self.planes.iter().all(|plane| plane.dot(center) >= -plane.truncate().abs().dot(extent))
    }

    /// How far away `bounds` seems, or `None` if it is out of view. What is near the focus gets the
    /// detail that it would have if the eye were there.
    pub fn apparent_distance(&self, bounds: Bounds) -> Option<f32> {
        self.sees(bounds).then(|| {
            let zoomed = bounds.distance(self.eye) / self.magnification;
            self.focus.map_or(zoomed, |focus| zoomed.min(bounds.distance(focus)))
        })
    }
}

#[derive(Clone, Copy)]
pub struct Bounded {
    pub placed: Placed,
    pub bounds: Bounds,
}

struct Cell {
    bounds: Bounds,
    /// Nothing in it is drawn from further than this.
    reach: Reach,
    props: Vec<Bounded>,
}

/// The props that never move, by where they stand.
#[derive(Default)]
pub struct Grid(Vec<Cell>);

impl Grid {
    /// Each prop comes with the reach of its last level.
    pub fn new(props: impl Iterator<Item = (Bounded, Reach)>) -> Self {
        // Grass gets cells of its own, which distance then drops whole.
        let mut cells: BTreeMap<([i32; 2], u32), Cell> = BTreeMap::new();
        for (prop, reach) in props {
            let place = (prop.bounds.center().xz() / CELL_SIZE).floor().as_ivec2();
            let empty = Cell { bounds: prop.bounds, reach, props: Vec::new() };
            let cell = cells.entry((place.into(), reach.at(1.0).to_bits())).or_insert(empty);
            cell.bounds = cell.bounds.union(prop.bounds);
            cell.props.push(prop);
        }
        Self(cells.into_values().collect())
    }

    /// The props of every cell that may be in view.
    pub fn candidates<'a>(
        &'a self,
        sight: &'a Sight,
        detail: f32,
    ) -> impl Iterator<Item = &'a Bounded> {
        let is_seen = move |cell: &&Cell| {
            sight.apparent_distance(cell.bounds).is_some_and(|away| away < cell.reach.at(detail))
        };
        self.0.iter().filter(is_seen).flat_map(|cell| &cell.props)
    }
}

#[cfg(test)]
mod tests {
    use glam::camera::rh::proj::directx::perspective_infinite_reverse;

    use super::*;

    fn seen(focus: Option<Vec3>, x: f32, z: f32) -> Option<f32> {
        let view = View { position: Vec3::X, magnification: 4.0, focus, ..Default::default() };
        let center = Vec3::new(1.0 + x, 0.0, z);
        Sight::new(&view, perspective_infinite_reverse(90f32.to_radians(), 1.0, 0.02))
            .apparent_distance(Bounds { min: center - 1.0, max: center + 1.0 })
    }

    #[test]
    fn a_box_is_kept_while_any_of_it_is_in_view_and_seems_nearer_under_zoom() {
        assert_eq!(seen(None, 0.0, -4001.0), Some(1000.0));
        assert!(seen(None, 11.9, -10.0).is_some());
        assert_eq!((seen(None, 12.1, -10.0), seen(None, 0.0, 2.0)), (None, None));
    }

    #[test]
    fn what_is_near_the_focus_seems_near() {
        assert_eq!(seen(Some(Vec3::new(1.0, 0.0, -390.0)), 0.0, -401.0), Some(10.0));
    }
}
