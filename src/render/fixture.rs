//! Things that stand still, but come and go. They are culled a group at a time, and a group that
//! has not changed costs the shadow maps nothing.

use std::sync::OnceLock;

use super::Placed;
use super::cull::{Hull, Prop};
use super::stock::Stock;

/// A group that lies close together. To change it, make another.
pub struct Fixture {
    placed: Vec<Placed>,
    culled: OnceLock<(Hull, Vec<Prop>)>,
}

impl Fixture {
    pub fn new(placed: Vec<Placed>) -> Option<Self> {
        (!placed.is_empty()).then(|| Self { placed, culled: OnceLock::new() })
    }

    fn culled(&self, stock: &Stock) -> &(Hull, Vec<Prop>) {
        self.culled.get_or_init(|| {
            let props: Vec<Prop> = self.placed.iter().map(|it| stock.prop(it)).collect();
            (props.iter().fold(props[0].hull, |whole, it| whole.union(it.hull)), props)
        })
    }

    pub(super) fn hull(&self, stock: &Stock) -> Hull {
        self.culled(stock).0
    }

    pub(super) fn props(&self, stock: &Stock) -> &[Prop] {
        &self.culled(stock).1
    }
}
