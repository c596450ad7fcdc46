//! The world's vehicles, and the spawns at which the map's own come back.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Players;
use super::actors::check_position;
use crate::base::{Aabb, PlayerId};
use crate::content::Content;
use crate::sim::vitals::SAFE_LANDING;
use crate::sim::{ChassisState, CollisionSpace, MAX_VEHICLES, RequestRefusal, Vehicle, VehicleId};

/// This many metres round a spawn must be free for its vehicle to come back.
const SPAWN_CLEARANCE: f32 = 5.0;
/// A vehicle wakes when a solid changes within this many metres of it.
const WAKE_DISTANCE: f32 = 5.0;
/// A vehicle whose fall slows by this many metres a second in one tick has met the ground.
const LANDING_JOLT: f32 = 3.0;

pub struct SimulatedVehicle {
    pub vehicle: Vehicle,
    /// An index into the map's vehicle spawns.
    pub spawn: Option<usize>,
    /// The player who last damaged the vehicle.
    pub attacker: PlayerId,
    pub ticks_wrecked: u32,
    /// The part that its spawn says it needs has been fitted, or it needs none.
    pub is_mended: bool,
    /// How fast the vehicle was coming down a tick ago, in metres a second. The speed is `None` during a landing.
    fall_speed: Option<f32>,
}

impl SimulatedVehicle {
    /// Runs once a tick, and returns the speed of a fall that has just ended. The springs spread a
    /// landing over several ticks, but those inside have fallen all the same.
    pub fn track_fall(&mut self) -> Option<f32> {
        let speed = -self.vehicle.chassis.velocity.y;
        let landing_speed = self.fall_speed.take_if(|before| *before - speed > LANDING_JOLT);
        if self.fall_speed.is_some() || speed < SAFE_LANDING {
            self.fall_speed = Some(speed);
        }
        landing_speed
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct VehicleRecord {
    pub kind: String,
    pub spawn: Option<usize>,
    pub chassis: ChassisState,
    pub health: f32,
    pub fuel: f32,
    pub power: f32,
    pub steering: f32,
    pub is_mended: bool,
}

#[derive(Default)]
pub struct Vehicles {
    pub all: BTreeMap<VehicleId, SimulatedVehicle>,
    /// Vehicles of missing mods wait here, out of play, and are saved again.
    missing_mod_records: Vec<VehicleRecord>,
}

impl Vehicles {
    pub fn of_map(space: &mut CollisionSpace, content: &Content) -> Self {
        let mut vehicles = Self::default();
        for spawn in 0..space.layout.map.vehicles.len() {
            vehicles.fill_spawn(space, content, spawn);
        }
        vehicles
    }

    pub fn get(&self, id: VehicleId) -> Option<&Vehicle> {
        Some(&self.all.get(&id)?.vehicle)
    }

    pub fn add(
        &mut self,
        space: &mut CollisionSpace,
        vehicle: Vehicle,
        spawn: Option<usize>,
    ) -> Result<VehicleId, RequestRefusal> {
        check_position(space, vehicle.chassis.position)?;
        let Some(id) = (0..MAX_VEHICLES).map(VehicleId).find(|id| !self.all.contains_key(id))
        else {
            let why = format!("the world already has {MAX_VEHICLES} vehicles");
            return Err(RequestRefusal::BadCommand(why));
        };
        // A vehicle that is added as a wreck has had its explosion.
        let ticks_wrecked = u32::from(vehicle.is_wreck());
        let attacker = PlayerId::NOBODY;
        let entry = SimulatedVehicle {
            vehicle,
            spawn,
            attacker,
            ticks_wrecked,
            is_mended: true,
            fall_speed: Some(0.0),
        };
        self.all.insert(id, entry);
        space.set_vehicle(id, Some(&vehicle.quantized()));
        Ok(id)
    }

    /// Replaces a vehicle's state, and moves its collider and whoever sits in it.
    pub fn set(
        &mut self,
        space: &mut CollisionSpace,
        players: &mut Players,
        content: &Content,
        id: VehicleId,
        vehicle: Vehicle,
    ) {
        if let Some(entry) = self.all.get_mut(&id) {
            entry.vehicle = vehicle;
        }
        space.set_vehicle(id, Some(&vehicle.quantized()));
        for player in players.values_mut() {
            if player.pawn.ride.is_some_and(|ride| ride.seat.vehicle == id) {
                player.pawn.follow_vehicle(vehicle, content);
            }
        }
    }

    pub fn wake_near(&mut self, bounds: Aabb) {
        for SimulatedVehicle { vehicle, .. } in self.all.values_mut() {
            if bounds.distance(vehicle.chassis.position) < WAKE_DISTANCE {
                vehicle.wake();
            }
        }
    }

    /// Takes a wreck away and fills its spawn again, unless something stands on that spawn.
    pub fn replace_wreck(
        &mut self,
        space: &mut CollisionSpace,
        players: &Players,
        content: &Content,
        id: VehicleId,
    ) {
        let spawn = self.all.get(&id).and_then(|wreck| wreck.spawn);
        if spawn.is_some_and(|spawn| !self.is_spawn_free(space, players, spawn, id)) {
            return;
        }
        self.all.remove(&id);
        space.set_vehicle(id, None);
        if let Some(spawn) = spawn {
            self.fill_spawn(space, content, spawn);
        }
    }

    fn fill_spawn(&mut self, space: &mut CollisionSpace, content: &Content, index: usize) {
        let layout = space.layout.clone();
        let Some(spawn) = layout.map.vehicles.get(index) else { return };
        let Ok(kind) = content.vehicle_named(&spawn.kind) else { return };
        let chassis = ChassisState::parked(layout.terrain.on_ground(spawn.at), spawn.yaw);
        let vehicle = Vehicle { fuel: spawn.fuel.clamp(0.0, 1.0), ..Vehicle::new(kind, chassis) };
        if let Ok(id) = self.add(space, vehicle, Some(index)) {
            self.set_mended(id, spawn.needs.is_none());
        }
    }

    pub fn set_mended(&mut self, id: VehicleId, is_mended: bool) {
        if let Some(entry) = self.all.get_mut(&id) {
            entry.is_mended = is_mended;
        }
    }

    fn is_spawn_free(
        &self,
        space: &CollisionSpace,
        players: &Players,
        index: usize,
        ignoring: VehicleId,
    ) -> bool {
        let layout = &space.layout;
        let spawn = layout.map.vehicles.get(index);
        let at = spawn.map_or(Vec3::ZERO, |spawn| layout.terrain.on_ground(spawn.at));
        let mut others = self.all.iter().filter(|(id, _)| **id != ignoring);
        players.distance_to(at) > SPAWN_CLEARANCE
            && others
                .all(|(_, other)| other.vehicle.chassis.position.distance(at) > SPAWN_CLEARANCE)
            && space.pieces_in(Aabb::from_points([at]).expanded(SPAWN_CLEARANCE)).next().is_none()
    }

    /// The seat nearest to `point`, if any is within `range` metres.
    pub fn nearest_seat(
        &self,
        content: &Content,
        point: Vec3,
        range: f32,
    ) -> Option<(VehicleId, u8)> {
        let mut nearest = None;
        let mut min_distance = range;
        for (id, SimulatedVehicle { vehicle, .. }) in &self.all {
            let Some(def) = content.vehicle(vehicle.kind) else { continue };
            for (index, seat) in (0..).zip(&def.seats) {
                let distance = vehicle.chassis.transform().transform_point3(*seat).distance(point);
                if distance < min_distance {
                    min_distance = distance;
                    nearest = Some((*id, index));
                }
            }
        }
        nearest
    }

    pub fn records(&self, content: &Content) -> Vec<VehicleRecord> {
        let records = self.all.values().filter_map(|entry| {
            let Vehicle { kind, chassis, health, fuel, power, steering, .. } = entry.vehicle;
            let kind = content.vehicle(kind)?.id.clone();
            Some(VehicleRecord {
                kind,
                spawn: entry.spawn,
                chassis,
                health,
                fuel,
                power,
                steering,
                is_mended: entry.is_mended,
            })
        });
        records.chain(self.missing_mod_records.iter().cloned()).collect()
    }

    /// Each saved vehicle takes the place of the one that its spawn began with.
    pub fn restore(
        &mut self,
        space: &mut CollisionSpace,
        content: &Content,
        records: Vec<VehicleRecord>,
    ) {
        for record in records {
            let spawn = record.spawn;
            for (id, _) in
                self.all.extract_if(.., |_, fresh| spawn.is_some() && fresh.spawn == spawn)
            {
                space.set_vehicle(id, None);
            }
            let vehicle = content.vehicle_named(&record.kind).ok().map(|kind| Vehicle {
                health: record.health.clamp(0.0, 1.0),
                fuel: record.fuel.clamp(0.0, 1.0),
                power: record.power.clamp(0.0, 1.0),
                steering: record.steering,
                ..Vehicle::new(kind, record.chassis)
            });
            match vehicle.and_then(|vehicle| self.add(space, vehicle, spawn).ok()) {
                Some(id) => self.set_mended(id, record.is_mended),
                None => self.missing_mod_records.push(record),
            }
        }
    }
}
