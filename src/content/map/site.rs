use glam::Vec2;
use serde::Deserialize;

use crate::content::ZombieKind;

use super::geometry::closest_fraction;
use super::paving::PavingDef;
use super::prop::PropPlacement;

/// A named place on levelled ground. Its props and paving are positioned relative to `at`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapSite {
    pub name: String,
    pub at: Vec2,
    pub radius: f32,
    /// Extends the disc into a capsule by this much to each side, as for a runway.
    #[serde(default)]
    stretch: Vec2,
    /// Without a height, the site takes that of the highest ground near it.
    pub(super) height: Option<f32>,
    /// The loot table for the loot points of the site's models.
    pub loot: Option<String>,
    #[serde(default)]
    pub zombies: SiteZombieCounts,
    #[serde(default)]
    pub paving: Vec<PavingDef>,
    #[serde(default)]
    pub(super) props: Vec<PropPlacement>,
}

impl MapSite {
    /// Returns the signed distance from the site's edge, which is negative inside.
    pub fn distance(&self, point: Vec2) -> f32 {
        let ends = [self.at - self.stretch, self.at + self.stretch];
        point.distance(ends[0].lerp(ends[1], closest_fraction(ends, point))) - self.radius
    }

    pub(super) fn contains(&self, point: Vec2) -> bool {
        self.distance(point) <= 0.0
    }
}

/// How many zombies of each kind a site keeps.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteZombieCounts {
    pub walkers: u8,
    pub runners: u8,
    pub brutes: u8,
    pub screamers: u8,
    pub spitters: u8,
    pub climbers: u8,
}

impl SiteZombieCounts {
    pub fn by_kind(self) -> [(ZombieKind, u8); 6] {
        [
            (ZombieKind::Walker, self.walkers),
            (ZombieKind::Runner, self.runners),
            (ZombieKind::Brute, self.brutes),
            (ZombieKind::Screamer, self.screamers),
            (ZombieKind::Spitter, self.spitters),
            (ZombieKind::Climber, self.climbers),
        ]
    }
}
