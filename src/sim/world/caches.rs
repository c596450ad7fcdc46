//! Loot. It lies in the world only while somebody is near, and what is there is fixed until it is taken.

use glam::Vec3;

use super::{LooseId, Lying, World};
use crate::base::{Rng, TICKS_PER_SECOND, heading};
use crate::content::map::Layout;
use crate::content::{Content, ItemDef};
use crate::sim::Item;

const RESTOCK_TICKS: u32 = 12 * 60 * TICKS_PER_SECOND;
/// Metres from the nearest player: it is laid out within the first, and cleared away beyond the second.
const PRESENCE: [f32; 2] = [70.0, 110.0];
/// Nothing comes back with somebody this near.
const PRIVACY: f32 = 15.0;
/// Metres from a point to each of the things at it, and above it.
const SPREAD: f32 = 0.22;
const LIFT: f32 = 0.2;

/// What is saved of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stock {
    pub at: Vec3,
    /// How often it has been filled again, which seeds what it holds.
    pub round: u32,
    /// Until it is. With 0 it is full.
    pub ticks_left: u32,
}

pub struct Cache {
    pub stock: Stock,
    table: String,
    lying: Option<LooseId>,
}

pub fn caches(layout: &Layout, content: &Content) -> Vec<Cache> {
    let at_each = layout.loot.iter().flat_map(|point| {
        let rolls = content.loot.get(&point.table).map_or(0, |table| table.rolls);
        (0..rolls).map(move |roll| {
            let aside = heading(360.0 * f32::from(roll) / f32::from(rolls)) * Vec3::X * SPREAD;
            let stock =
                Stock { at: point.at + aside * f32::from(rolls > 1), round: 0, ticks_left: 0 };
            Cache { stock, table: point.table.clone(), lying: None }
        })
    });
    at_each.collect()
}

/// A gun comes loaded.
pub fn found((def, count): (&ItemDef, u16)) -> Item {
    Item { count, ..Item::new(def) }
}

impl World {
    /// Once a tick, for a sixtieth of them.
    pub(super) fn tend_caches(&mut self) {
        for index in ((self.age % TICKS_PER_SECOND) as usize..self.caches.len())
            .step_by(TICKS_PER_SECOND as usize)
        {
            let nearest = self.distance_to_players(self.caches[index].stock.at);
            let Cache { stock, lying, .. } = &mut self.caches[index];
            match (*lying, stock.ticks_left) {
                (Some(_), _) if nearest > PRESENCE[1] => {
                    drop(lying.take().map(|id| self.remove_loose(id)))
                }
                (None, 0) if nearest < PRESENCE[0] => self.lay_out(index),
                (None, 1..=TICKS_PER_SECOND) if nearest < PRIVACY => {}
                (_, left) => stock.ticks_left = left.saturating_sub(TICKS_PER_SECOND),
            }
        }
    }

    fn lay_out(&mut self, index: usize) {
        let content = self.content.clone();
        let Cache { stock, table, .. } = &self.caches[index];
        let at = stock.at;
        let mut rng = Rng::keyed(&[self.seed, index as u64, stock.round.into()]);
        let plenty = self.rules.difficulty.plenty();
        let item = content.loot.get(table).and_then(|table| table.roll(plenty, &mut rng, &content));
        let lying = item.map(found).map(|item| Lying {
            rotation: self.resting_turn(&item, rng.unit() * 360.0),
            ..Lying::fresh(item, at + Vec3::Y * LIFT)
        });
        self.caches[index].lying = lying.map(|it| self.lay_loot(it));
        if self.caches[index].lying.is_none() {
            self.caches[index].empty();
        }
    }

    /// At once, so that no save holds it both here and with whoever took it.
    pub(super) fn note_gone(&mut self, id: LooseId) {
        self.caches.iter_mut().filter(|it| it.lying == Some(id)).for_each(Cache::empty);
    }

    pub(super) fn restore_stocks(&mut self, stocks: &[Stock]) {
        for Cache { stock, .. } in &mut self.caches {
            let saved = stocks.iter().find(|it| it.at.distance(stock.at) < SPREAD / 4.0);
            *stock = saved.map_or(*stock, |it| Stock { at: stock.at, ..*it });
        }
    }
}

impl Cache {
    fn empty(&mut self) {
        self.stock = Stock {
            round: self.stock.round.wrapping_add(1),
            ticks_left: RESTOCK_TICKS,
            ..self.stock
        };
        self.lying = None;
    }
}
