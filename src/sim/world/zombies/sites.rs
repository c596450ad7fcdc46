//! The places that each keep a number of zombies.

use glam::{Vec2, Vec3};

use super::ZombieAi;
use crate::content::map::{MapLayout, SiteZombieCounts};
use crate::sim::world::actors::Actors;
use crate::sim::{Difficulty, ZombieKind, ZombieOrigin};

/// A place's zombies appear within this many metres of its middle.
const PLACE_RADIUS: f32 = 20.0;

#[derive(Clone, Copy)]
pub enum ZombieSite {
    /// The zombies appear on the ground, within `radius` metres of the centre.
    Area { center: Vec2, radius: f32, population: SiteZombieCounts },
    /// One zombie waits here, at any difficulty.
    Lair { feet: Vec3, kind: ZombieKind },
}

pub struct ZombieSites {
    /// A saved `ZombieOrigin::Site` is an index into this list, so the map's sites come first, in order.
    pub sites: Vec<ZombieSite>,
    /// Whether the sites have had their zombies since the rules last allowed them.
    pub are_filled: bool,
}

impl ZombieSite {
    fn wanted(self, difficulty: Difficulty) -> Vec<(ZombieKind, usize)> {
        let scaled = |count: u8| (f32::from(count) * difficulty.severity_factor()).round() as usize;
        match self {
            Self::Area { population, .. } => {
                population.by_kind().map(|(kind, count)| (kind, scaled(count))).into()
            }
            Self::Lair { kind, .. } => vec![(kind, 1)],
        }
    }
}

impl ZombieSites {
    pub fn of(layout: &MapLayout) -> Self {
        let sites = layout.map.sites.iter().map(|site| ZombieSite::Area {
            center: site.at,
            radius: site.radius * 0.8,
            population: site.zombies,
        });
        let places = layout.map.places.iter().zip(&layout.place_centers);
        let places = places.map(|(place, &center)| ZombieSite::Area {
            center,
            radius: PLACE_RADIUS,
            population: place.zombies,
        });
        let lairs = layout
            .attachments
            .lairs
            .iter()
            .map(|lair| ZombieSite::Lair { feet: lair.at, kind: lair.kind });
        Self { sites: sites.chain(places).chain(lairs).collect(), are_filled: false }
    }

    pub fn keeps_any(&self) -> bool {
        self.sites
            .iter()
            .flat_map(|site| site.wanted(Difficulty::Normal))
            .any(|(_, count)| count > 0)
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
        for (kind, wanted) in
            self.sites[index].wanted(difficulty).into_iter().filter(|(_, count)| *count > 0)
        {
            let present = ai.count_from(actors, ZombieOrigin::Site(index), kind);
            missing.extend(std::iter::repeat_n(kind, wanted.saturating_sub(present)));
        }
        missing
    }
}
