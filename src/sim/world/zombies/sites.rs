//! The places that each keep a number of zombies.

use glam::Vec2;

use super::ZombieAi;
use crate::content::map::{MapDef, SiteZombieCounts};
use crate::sim::world::actors::Actors;
use crate::sim::{Difficulty, ZombieKind, ZombieOrigin};

#[derive(Clone, Copy)]
pub struct ZombieSite {
    pub center: Vec2,
    /// The site's zombies appear within this many metres of the centre.
    pub radius: f32,
    pub population: SiteZombieCounts,
}

pub struct ZombieSites {
    /// A saved `ZombieOrigin::Site` is an index into this list, so the map's sites come first, in order.
    pub sites: Vec<ZombieSite>,
    /// Whether the sites have had their zombies since the rules last allowed them.
    pub are_filled: bool,
}

impl ZombieSites {
    pub fn of(map: &MapDef) -> Self {
        let sites = map.sites.iter().map(|site| ZombieSite {
            center: site.at,
            radius: site.radius * 0.8,
            population: site.zombies,
        });
        Self { sites: sites.collect(), are_filled: false }
    }

    pub fn keeps_any(&self) -> bool {
        self.sites.iter().any(|site| counts(site.population).iter().any(|(_, count)| *count > 0))
    }

    /// The zombies that a site lacks, an entry for each.
    pub fn missing(
        &self,
        index: usize,
        ai: &ZombieAi,
        actors: &Actors,
        difficulty: Difficulty,
    ) -> Vec<ZombieKind> {
        let mut missing = Vec::new();
        for (kind, count) in counts(self.sites[index].population) {
            let wanted = (f32::from(count) * difficulty.severity_factor()).round() as usize;
            let present = ai.count_from(actors, ZombieOrigin::Site(index), kind);
            missing.extend(std::iter::repeat_n(kind, wanted.saturating_sub(present)));
        }
        missing
    }
}

fn counts(population: SiteZombieCounts) -> [(ZombieKind, u8); 3] {
    [
        (ZombieKind::Walker, population.walkers),
        (ZombieKind::Runner, population.runners),
        (ZombieKind::Brute, population.brutes),
    ]
}
