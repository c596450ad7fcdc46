//! Who is on duty: manning the map's posts, sending a party for an airdrop, and clearing the dead away.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::brain::{RaiderBrain, RaiderOrders};
use crate::base::{Aabb, PlayerId, Rng, TICKS_PER_SECOND, yaw_rotation};
use crate::server::bots::random_character;
use crate::server::players::PlayerTable;
use crate::sim::systems::raiders;
use crate::sim::{AirdropState, RaiderDuty, Ray, World};

/// No relief arrives and no raider leaves with a person within this many metres.
const PRIVACY: f32 = 120.0;
/// A post is given up while a piece stands within this many metres.
const TAKEN_RADIUS: f32 = 15.0;
const CORPSE_TICKS: u32 = 120 * TICKS_PER_SECOND;
/// A party for an airdrop sets out this many metres from it, and stands guard this many from it.
const MARCH: f32 = 200.0;
const GUARD_RADIUS: f32 = 5.0;

#[derive(Default)]
pub struct DutyRoster {
    /// Counts the raiders so far, which gives each an id that no person has.
    raiders_added: u64,
    /// A party has been sent for the airdrop that lands at this tick.
    answered_airdrop: Option<u32>,
}

impl DutyRoster {
    pub fn update(&mut self, players: &mut PlayerTable, world: &mut World, seed: u64) {
        let is_wanted = world.mode_rules.story
            && world.rules().raiders
            && world.players.people().next().is_some();
        let airdrop = world.story.airdrop;
        let is_done = |id: &PlayerId| {
            let raider = &world.players[id];
            let is_far = world.players.distance_to(raider.feet()) > PRIVACY;
            let has_no_errand = world.garrisons.duties[id].post.is_none()
                && self.answered_airdrop != airdrop.map(|it| it.landing_tick);
            !is_wanted || raider.pawn.vitals.ticks_dead > CORPSE_TICKS || (has_no_errand && is_far)
        };
        for id in world.garrisons.duties.keys().copied().filter(is_done).collect::<Vec<_>>() {
            raiders::remove(world, id);
            players.remove(id);
        }
        if is_wanted {
            self.man_posts(players, world, seed);
            if let Some(airdrop) = airdrop
                .filter(|it| !it.has_landed && self.answered_airdrop != Some(it.landing_tick))
            {
                self.answered_airdrop = Some(airdrop.landing_tick);
                self.send_party(airdrop, players, world, seed);
            }
        }
    }

    fn man_posts(&mut self, players: &mut PlayerTable, world: &mut World, seed: u64) {
        let layout = world.space.layout.clone();
        for (place, center) in layout.map.places.iter().zip(&layout.place_centers) {
            for (index, def) in place.raiders.iter().enumerate() {
                let post = (place.id.clone(), index);
                let ground = layout.terrain.on_ground(*center + def.at);
                let is_due = world.garrisons.vacancies.get(&post).is_none_or(|ticks_left| {
                    *ticks_left == 0 && world.players.distance_to(ground) > PRIVACY
                }) && world
                    .garrisons
                    .duties
                    .values()
                    .all(|duty| duty.post.as_ref() != Some(&post))
                    && world
                        .space
                        .pieces_in(Aabb::from_points([ground]).expanded(TAKEN_RADIUS))
                        .next()
                        .is_none();
                if !is_due {
                    continue;
                }
                // A world that has left a tower out has its guard on the ground.
                let down =
                    Ray { origin: ground + Vec3::Y * (def.height + 0.3), direction: Vec3::NEG_Y };
                let feet = world.space.cast_ray(down, f32::MAX).map_or(ground, |floor| floor.point);
                let patrol = def.patrol.iter().map(|point| *center + *point).collect();
                let orders =
                    RaiderOrders { post: feet, yaw: def.yaw, patrol, is_on_the_way: false };
                world.garrisons.vacancies.remove(&post);
                self.add(
                    RaiderDuty { kind: def.kind.clone(), post: Some(post) },
                    orders,
                    feet,
                    players,
                    world,
                    seed,
                );
            }
        }
    }

    /// The party sets out from the dry land that is furthest from anybody.
    fn send_party(
        &mut self,
        airdrop: AirdropState,
        players: &mut PlayerTable,
        world: &mut World,
        seed: u64,
    ) {
        let layout = world.space.layout.clone();
        let Some(def) = layout.map.story.as_ref().and_then(|story| story.airdrop.as_ref()) else {
            return;
        };
        if world.story.day() < def.raiders_from_day {
            return;
        }
        let toward = |bearing: f32| (yaw_rotation(bearing) * Vec3::NEG_Z).xz();
        let ground_at = |bearing: f32, metres: f32| {
            layout.terrain.on_ground(airdrop.at.xz() + toward(bearing) * metres)
        };
        let is_dry = |bearing: &f32| {
            (1..=10u8).all(|tenth| {
                world.space.water_depth(ground_at(*bearing, MARCH * f32::from(tenth) / 10.0)) == 0.0
            })
        };
        let privacy = |bearing: &f32| world.players.distance_to(ground_at(*bearing, MARCH));
        let bearings = (0..12u8).map(|twelfth| f32::from(twelfth) * 30.0).filter(is_dry);
        let Some(bearing) = bearings
            .filter(|it| privacy(it) > PRIVACY)
            .max_by(|a, b| privacy(a).total_cmp(&privacy(b)))
        else {
            return;
        };

        for (index, kind) in (0u8..).zip(&def.raiders) {
            let yaw = bearing + 360.0 * f32::from(index) / def.raiders.len() as f32;
            let start = layout
                .terrain
                .on_ground(ground_at(bearing, MARCH).xz() + Vec2::X * 3.0 * f32::from(index));
            let patrol = vec![ground_at(yaw + 60.0, 2.0 * GUARD_RADIUS).xz()];
            let orders = RaiderOrders {
                post: ground_at(yaw, GUARD_RADIUS),
                yaw,
                patrol,
                is_on_the_way: true,
            };
            self.add(
                RaiderDuty { kind: kind.clone(), post: None },
                orders,
                start,
                players,
                world,
                seed,
            );
        }
    }

    fn add(
        &mut self,
        duty: RaiderDuty,
        orders: RaiderOrders,
        feet: Vec3,
        players: &mut PlayerTable,
        world: &mut World,
        seed: u64,
    ) {
        let content = world.content.clone();
        let Some(def) = content.raiders.get(&duty.kind) else { return };
        self.raiders_added += 1;
        let id = PlayerId(u64::MAX - self.raiders_added);
        let yaw = orders.yaw;
        let brain = RaiderBrain::new(id, seed, orders, def.aim_error);
        if players.add_raider(id, &def.name, brain).is_none() {
            return;
        }
        if !raiders::add(world, id, duty, feet, yaw) {
            players.remove(id);
            return;
        }
        players[id].character = random_character(Rng::keyed(&[seed, id.0]), &content);
        players[id].apply_character(world);
    }
}
