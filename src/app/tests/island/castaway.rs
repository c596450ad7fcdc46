//! A bot that plays survival through a client, and how it walks.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::fighting::Marksmanship;
use super::route;
use crate::base::{Aabb, PlayerId, Rng, TICKS_PER_SECOND, ViewAngles};
use crate::client::Client;
use crate::content::map::FixtureId;
use crate::sim::testing::{holding, tapping};
use crate::sim::{CommandButton, DoorState, DroppedItemId, PlayerCommand, Stance, UseTarget};

/// Beyond this many metres, the way is planned by the lie of the land.
const NEAR: f32 = 45.0;
const MAX_FAILURES: u32 = 8;
/// A fallen raider is relieved after this long.
const RELIEF_TICKS: u32 = 48 * 60 * TICKS_PER_SECOND;
/// The bot crouches within this many metres of a place that raiders hold.
const STALKING_DISTANCE: f32 = 190.0;

#[derive(Default)]
struct Journey {
    goal: Vec3,
    stops: Vec<Vec3>,
    steps: Vec<Vec3>,
    /// The bot was here at the last check for being stuck.
    checkpoint: Vec3,
    failures: u32,
    /// A bot that finds no way scrambles toward this point until this tick.
    scramble: (Vec3, u32),
}

pub enum Progress {
    Going(PlayerCommand),
    There,
    NoWay,
}

pub struct Castaway {
    pub rng: Rng,
    pub clock: u32,
    journey: Journey,
    pub aim: Marksmanship,
    /// A reckless bot runs upright, whoever is watching.
    pub is_reckless: bool,
    /// Each raider whom the bot has seen fall, where, and at which tick.
    pub fallen: BTreeMap<PlayerId, (Vec3, u32)>,
    /// The bot has been through these containers, or found no way to them, at these ticks.
    pub emptied: BTreeMap<FixtureId, u32>,
    /// The bot has given up on the things that lie at these points.
    pub out_of_reach: BTreeSet<[i32; 3]>,
    /// The bot is on its way to this item, however far round that is.
    pub coveted: Option<DroppedItemId>,
    /// Counts the lookouts that the bot has tried round each place.
    pub lookouts: BTreeMap<usize, u16>,
    /// The bot first came to each place from this bearing.
    pub approaches: BTreeMap<usize, f32>,
    /// The bot came to its lookout at this tick.
    pub watching_since: Option<u32>,
    /// What the bot is about, for the message of a test that fails.
    pub errand: String,
}

impl Castaway {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::keyed(&[seed]),
            clock: 0,
            journey: Journey::default(),
            aim: Marksmanship::default(),
            is_reckless: false,
            fallen: BTreeMap::new(),
            emptied: BTreeMap::new(),
            out_of_reach: BTreeSet::new(),
            coveted: None,
            lookouts: BTreeMap::new(),
            approaches: BTreeMap::new(),
            watching_since: None,
            errand: String::new(),
        }
    }

    pub fn think(
        &mut self,
        client: &mut Client,
        plan: impl FnOnce(&mut Self, &mut Client) -> PlayerCommand,
    ) -> PlayerCommand {
        self.clock += 1;
        if self.fallen.extract_if(.., |_, (_, tick)| self.clock - *tick > RELIEF_TICKS).count() > 0
        {
            self.lookouts.clear();
            self.approaches.clear();
        }
        if client.pawn().vitals.health <= 0.0 {
            self.journey = Journey::default();
            return tapping(CommandButton::Jump);
        }
        if client.pawn().motion.stance == Stance::Climb {
            return PlayerCommand {
                look: client.pawn().input_look,
                movement: Vec2::NEG_Y,
                ..tapping(CommandButton::Jump)
            };
        }
        let mut command = self.fight(client).unwrap_or_else(|| {
            self.pack(client);
            plan(self, client)
        });
        let feet = client.pawn().motion.position;
        let is_watched =
            self.garrisons(client).any(|(_, at)| at.distance(feet.xz()) < STALKING_DISTANCE);
        let mut held = vec![];
        if is_watched && !self.is_reckless {
            held.push(CommandButton::Crouch);
        } else if command.movement.y > 0.9
            && (self.is_reckless || client.pawn().vitals.stamina > 0.6)
        {
            held.push(CommandButton::Sprint);
        }
        held.extend(
            [CommandButton::Aim, CommandButton::Fire]
                .into_iter()
                .filter(|it| command.held.has(*it)),
        );
        command.held = holding(&held).held;
        command
    }

    /// Lists the places whose raiders the bot has not all seen fall.
    pub fn garrisons<'a>(&'a self, client: &'a Client) -> impl Iterator<Item = (usize, Vec2)> + 'a {
        let layout = &client.space.layout;
        let centers = layout.place_centers.iter().copied().enumerate();
        centers.filter(move |(index, center)| {
            let fallen =
                self.fallen.values().filter(|(at, _)| at.xz().distance(*center) < 75.0).count();
            client.rules().raiders && fallen < layout.map.places[*index].raiders.len()
        })
    }

    pub fn stand(client: &Client) -> PlayerCommand {
        PlayerCommand { look: client.pawn().input_look, ..PlayerCommand::IDLE }
    }

    pub fn face(client: &Client, point: Vec3) -> PlayerCommand {
        let pawn = client.pawn();
        let look = ViewAngles::from_direction(point - pawn.motion.eye())
            + -(pawn.aim.offset + pawn.aim.sway);
        PlayerCommand { look, ..PlayerCommand::IDLE }
    }

    /// Points at a fixture, and presses the use button now and then while it is under the crosshair.
    pub fn handle(&mut self, client: &Client, id: FixtureId) -> PlayerCommand {
        let fixture = client.space.layout.fixture(id).unwrap();
        if matches!(client.in_reach(), Some(UseTarget::Fixture(found, _)) if found == id) {
            let command = if self.clock.is_multiple_of(30) {
                tapping(CommandButton::Use)
            } else {
                PlayerCommand::IDLE
            };
            return PlayerCommand { look: client.pawn().input_look, ..command };
        }
        let within = fixture.bounds.center() + self.rng.in_cube() * fixture.bounds.half_extents();
        Self::face(client, fixture.transform.transform_point3(within))
    }

    pub fn go_near(&mut self, client: &mut Client, goal: Vec3, within: f32) -> Progress {
        self.go(client, goal, |feet, _| feet.distance(goal) < within)
    }

    pub fn go_to_fixture(&mut self, client: &mut Client, id: FixtureId) -> Progress {
        let fixture = client.space.layout.fixture(id).unwrap();
        let (center, bounds) = (fixture.center(), fixture.world_bounds().expanded(0.05));
        self.go(client, center, |feet, client| is_in_reach(client, feet, center, bounds))
    }

    fn go(
        &mut self,
        client: &mut Client,
        goal: Vec3,
        is_there: impl Fn(Vec3, &Client) -> bool,
    ) -> Progress {
        let feet = client.pawn().motion.position;
        if is_there(feet, client) {
            self.journey.steps.clear();
            return Progress::There;
        }
        if self.journey.goal.distance(goal) > 0.3 {
            self.journey =
                Journey { goal, stops: self.plan_stops(client, goal), ..Journey::default() };
        }
        if self.clock.is_multiple_of(2 * TICKS_PER_SECOND) {
            let is_stuck =
                std::mem::replace(&mut self.journey.checkpoint, feet).distance(feet) < 0.4;
            if is_stuck && !self.journey.steps.is_empty() {
                self.journey.failures += 1;
                self.journey.steps.clear();
            }
        }
        while self.journey.steps.pop_if(|step| step.xz().distance(feet.xz()) < 0.35).is_some() {}
        if self.clock < self.journey.scramble.1 {
            let jump = tapping(CommandButton::Jump).pressed;
            let toward = Self::face(client, self.journey.scramble.0);
            let ahead = feet.move_towards(self.journey.scramble.0.with_y(feet.y), 4.0);
            if client.space.terrain_under(ahead).0 < feet.y - 5.0 {
                self.journey.scramble.1 = self.clock;
            }
            return Progress::Going(PlayerCommand { movement: Vec2::Y, pressed: jump, ..toward });
        }
        if self.journey.steps.last().is_none_or(|step| step.distance(feet) > 2.5) {
            self.plan_steps(client, &is_there);
        }
        if self.journey.failures >= MAX_FAILURES {
            self.journey = Journey::default();
            return Progress::NoWay;
        }
        let Some(&next) = self.journey.steps.last() else {
            let toward = feet.move_towards(goal, 15.0) + (self.rng.in_cube() * 20.0).with_y(0.0);
            self.journey.scramble = (toward, self.clock + 3 * TICKS_PER_SECOND);
            self.journey.failures += 3;
            self.journey.stops = self.plan_stops(client, goal);
            return Progress::Going(Self::stand(client));
        };

        let ahead = self.journey.steps.iter().rev().take(4);
        let is_in_the_way =
            |center: Vec3| ahead.clone().any(|step| center.distance(*step + Vec3::Y) < 0.9);
        // The way may end at a door through which the goal is in reach.
        let blocker = client.space.first_between(client.pawn().motion.eye(), goal);
        let blocker = blocker
            .filter(|hit| hit.distance < 2.5 && self.journey.steps.len() == 1)
            .and_then(|hit| hit.prop);
        let door = client.space.layout.fixtures_with_ids().find(|(id, fixture)| {
            fixture.prop.is_some()
                && !client.space.door(*id).is_open()
                && (is_in_the_way(fixture.center()) || fixture.prop == blocker)
        });
        if let Some((id, _)) = door {
            return Progress::Going(self.handle(client, id));
        }
        let toward = Self::face(client, next.with_y(client.pawn().motion.eye().y));
        // A bot that has been stuck tries a jump.
        let jumps = self.journey.failures > 1 && self.clock.is_multiple_of(TICKS_PER_SECOND);
        let pressed = if jumps { tapping(CommandButton::Jump).pressed } else { toward.pressed };
        Progress::Going(PlayerCommand { movement: Vec2::Y, pressed, ..toward })
    }

    fn plan_stops(&self, client: &Client, goal: Vec3) -> Vec<Vec3> {
        let feet = client.pawn().motion.position;
        let dangers: Vec<Vec2> =
            self.garrisons(client).map(|(_, at)| at).filter(|_| !self.is_reckless).collect();
        if feet.distance(goal) > NEAR {
            route::across_country(&client.space, feet, goal, &dangers)
        } else {
            vec![]
        }
    }

    /// The way leads through any door that the bot can open.
    fn plan_steps(&mut self, client: &mut Client, is_there: &impl Fn(Vec3, &Client) -> bool) {
        let feet = client.pawn().motion.position;
        let layout = client.space.layout.clone();
        let has_key = |key: &String| client.gear.owns(client.content.guid(key));
        let doors: Vec<(FixtureId, DoorState)> = layout
            .fixtures_with_ids()
            .filter(|(_, door)| door.prop.is_some() && door.def.key.as_ref().is_none_or(has_key))
            .map(|(id, _)| (id, client.space.door(id)))
            .collect();
        doors.iter().for_each(|(id, _)| client.space.set_door(*id, DoorState::Open));

        let Journey { goal, stops, steps, .. } = &mut self.journey;
        *steps = loop {
            while stops
                .pop_if(|stop| stop.distance(feet) < 12.0 || goal.distance(feet) < NEAR)
                .is_some()
            {}
            let Some(&stop) = stops.last() else {
                break route::on_foot(&client.space, feet, *goal, |at| is_there(at, client))
                    .unwrap_or_default();
            };
            match route::on_foot(&client.space, feet, stop, |at| at.distance(stop) < 6.0) {
                Some(steps) => break steps,
                None => drop(stops.pop()),
            }
        };
        // The first step is where the bot stands.
        if steps.len() > 1 {
            steps.pop();
        }
        doors.into_iter().for_each(|(id, state)| client.space.set_door(id, state));
    }
}

/// Whether somebody who stands at `feet`, upright or crouching, can lay hands on a fixture.
fn is_in_reach(client: &Client, feet: Vec3, center: Vec3, bounds: Aabb) -> bool {
    [1.2, 1.75].map(|height| feet + Vec3::Y * height).into_iter().all(|eye| {
        bounds.distance(eye) < 2.2
            && client.space.first_between(eye, center).is_none_or(|hit| bounds.contains(hit.point))
    })
}
