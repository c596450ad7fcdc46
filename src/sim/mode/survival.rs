//! Survival: hunger, loot, zombies and a running day, on any map.
//!
//! A map that was not made for it has no loot points and no sites with zombies, so the mode finds
//! places for both near the spawns. They follow from the seed, and nothing on the map moves.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{ModeController, ModeRules};
use crate::base::{Rng, TICKS_PER_SECOND, TimeOfDay, yaw_rotation};
use crate::content::map::{LootPoint, SiteZombieCounts};
use crate::sim::world::loot::LootSpawns;
use crate::sim::world::zombies::ZombieSite;
use crate::sim::{CollisionSpace, Stance, World};

pub const RULES: ModeRules = ModeRules {
    default_map: "island",
    day_from: Some(TimeOfDay::at(8, 0)),
    changing_weather: true,
    bullets_fly: true,
    hunger: true,
    batteries: true,
    harvest: true,
    hordes: true,
    story: true,
    tiring_blows: true,
    zombie_loot: true,
    goals: true,
    saves_by_default: true,
    saves_difficulty: true,
    saves_wardrobe: true,
    vehicle_respawn_ticks: 10 * 60 * TICKS_PER_SECOND,
    ..ModeRules::SANDBOX
};

/// The default loot points take these tables in turn.
const LOOT_TABLES: [&str; 4] = ["village", "farm", "village", "military"];
const LOOT_POINTS: usize = 32;
/// Each default loot point is within this many metres of a spawn.
const LOOT_RADIUS: f32 = 45.0;
const LOOT_ATTEMPTS: usize = 16;
/// This key sets the loot points' random numbers apart from all others of the seed.
const LOOT_KEY: u64 = 2 << 32;

const ZOMBIE_SITES: usize = 4;
const SITE_POPULATION: SiteZombieCounts =
    SiteZombieCounts { walkers: 4, runners: 1, brutes: 0, screamers: 0, spitters: 0, climbers: 0 };
/// A default site's zombies appear within this many metres of its centre.
const SITE_RADIUS: f32 = 12.0;
/// A default site's centre is at least this many metres from the first spawn.
const SITE_DISTANCE: f32 = 55.0;

pub struct SurvivalMode;

impl ModeController for SurvivalMode {
    fn rules(&self) -> ModeRules {
        RULES
    }

    fn on_start(&self, world: &mut World) {
        if world.space.layout.loot.is_empty() {
            let points = default_loot_points(&world.space, world.seed);
            world.loot_spawns = LootSpawns::new(world.content.clone(), &points, world.seed);
        }
        if !world.zombie_sites.keeps_any() {
            world.zombie_sites.sites.extend(default_zombie_sites(&world.space));
        }
    }
}

fn is_open_ground(space: &CollisionSpace, feet: Vec3) -> bool {
    space.water_depth(feet) == 0.0
        && space.clamp_to_map(feet) == feet
        && space.body_fits(feet + Vec3::Y * 0.05, Stance::Stand.capsule_height())
}

/// Each point can be seen from a spawn, so none is behind a boundary or shut in.
fn default_loot_points(space: &CollisionSpace, seed: u64) -> Vec<LootPoint> {
    let terrain = &space.layout.terrain;
    let spawns = space.layout.map.spawns.iter().cycle();
    let mut rng = Rng::keyed(&[seed, LOOT_KEY]);
    let mut points = Vec::new();
    for (spawn, table) in spawns.zip(LOOT_TABLES.into_iter().cycle()).take(LOOT_POINTS) {
        let waist = terrain.on_ground(spawn.at) + Vec3::Y;
        for _ in 0..LOOT_ATTEMPTS {
            let at = terrain.on_ground(spawn.at + rng.in_disc() * LOOT_RADIUS);
            if is_open_ground(space, at) && space.has_line_of_sight(waist, at + Vec3::Y) {
                points.push(LootPoint { at, table: table.to_owned() });
                break;
            }
        }
    }
    points
}

/// The far spawns come first, since they are known to be in the playing area. A ring makes up the rest.
fn default_zombie_sites(space: &CollisionSpace) -> Vec<ZombieSite> {
    let spawns = &space.layout.map.spawns;
    let start = spawns[0].at;
    let far_spawns =
        spawns.iter().map(|spawn| spawn.at).filter(|at| at.distance(start) >= SITE_DISTANCE);
    let ring = [0.0, 180.0, 90.0, 270.0, 45.0, 225.0, 135.0, 315.0]
        .map(|bearing| start + (yaw_rotation(bearing) * Vec3::NEG_Z).xz() * SITE_DISTANCE);
    let mut centers: Vec<Vec2> = Vec::new();
    for center in far_spawns.chain(ring) {
        let ground = space.layout.terrain.on_ground(center);
        let is_on_land = space.water_depth(ground) == 0.0 && space.clamp_to_map(ground) == ground;
        let is_apart = centers.iter().all(|other| other.distance(center) > SITE_RADIUS);
        if is_on_land && is_apart && centers.len() < ZOMBIE_SITES {
            centers.push(center);
        }
    }
    let site = |center: Vec2| ZombieSite::Area {
        center,
        radius: SITE_RADIUS,
        population: SITE_POPULATION,
    };
    centers.into_iter().map(site).collect()
}
