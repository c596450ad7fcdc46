//! Things that stand still, but come and go. They are culled a group at a time, and a group that
//! has not changed costs the shadow maps nothing.

use std::sync::OnceLock;

use glam::Vec3;

use super::Placed;
use super::cull::{Hull, Prop};
use super::stock::Stock;

/// Scenery that is not drawn, known by where it stands.
#[derive(Default)]
pub struct Absent(Vec<[u32; 3]>);

impl Absent {
    pub fn set(&mut self, positions: impl Iterator<Item = Vec3>) {
        self.0.clear();
        self.0.extend(positions.map(|it| it.to_array().map(f32::to_bits)));
        self.0.sort_unstable();
    }

    pub(super) fn has(&self, prop: &Prop) -> bool {
        self.0.binary_search(&prop.placed.position.to_array().map(f32::to_bits)).is_ok()
    }
}

/// A group that lies close together. To change it, make another.
pub struct Fixture {
    placed: Vec<Placed>,
    /// What it stands in for, whose shadow goes when it comes.
    replaced: Vec<Placed>,
    culled: OnceLock<(Hull, Vec<Prop>)>,
}

impl Fixture {
    pub fn new(placed: Vec<Placed>) -> Option<Self> {
        Self::in_place_of(Vec::new(), placed)
    }

    /// The frame's `absent` must have the scenery that is `replaced`.
    pub fn in_place_of(replaced: Vec<Placed>, placed: Vec<Placed>) -> Option<Self> {
        (!placed.is_empty()).then(|| Self { placed, replaced, culled: OnceLock::new() })
    }

    fn culled(&self, stock: &Stock) -> &(Hull, Vec<Prop>) {
        self.culled.get_or_init(|| {
            let props: Vec<Prop> = self.placed.iter().map(|it| stock.prop(it)).collect();
            let hulls = props
                .iter()
                .copied()
                .chain(self.replaced.iter().map(|it| stock.prop(it)))
                .map(|it| it.hull);
            (hulls.fold(props[0].hull, Hull::union), props)
        })
    }

    pub(super) fn hull(&self, stock: &Stock) -> Hull {
        self.culled(stock).0
    }

    pub(super) fn props(&self, stock: &Stock) -> &[Prop] {
        &self.culled(stock).1
    }
}
