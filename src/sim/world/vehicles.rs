//! The world's vehicles: their coming and going, what harms them, and what they harm.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{Player, World};
use crate::base::{Aabb, PlayerId, TICK_SECONDS, TICKS_PER_SECOND};
use crate::sim::vehicle::SAFE_IMPACT;
use crate::sim::vitals::SAFE_LANDING;
use crate::sim::{
    ChassisState, DamageCause, DamageInfo, DamageTarget, GameEvent, MAX_VEHICLES, RequestRefusal,
    Vehicle, VehicleId, VehicleSound,
};

/// Until a wreck goes, and one of the map's is back at its berth: in survival, and elsewhere.
const WRECK_TICKS: [u32; 2] = [10 * 60 * TICKS_PER_SECOND, 30 * TICKS_PER_SECOND];
/// Metres round a berth that must be free for that.
const SPAWN_CLEARANCE: f32 = 5.0;
const BLAST_RADIUS: f32 = 9.0;
/// Metres a second that a crash must take to hurt those inside, and their damage for each one more.
const BRUISING: [f32; 2] = [13.0, 4.0];
/// The same for whoever is run into.
const RAMMING: [f32; 2] = [3.0, 14.0];
/// A vehicle whose fall slows by this many metres a second in one tick has met the ground.
const LANDING_JOLT: f32 = 3.0;
/// Radians a second, from a zombie's blow.
const ROCKING_SPIN: f32 = 0.8;
/// Of its own health, for each of those.
const DENT: f32 = 4.0;
/// The shares of a bullet's and a blast's damage that it takes.
const BULLETS: f32 = 0.35;
const BLASTS: f32 = 3.0;

pub struct VehicleEntry {
    pub vehicle: Vehicle,
    /// By its place among the map's.
    spawn: Option<usize>,
    /// Who last harmed it.
    attacker: PlayerId,
    ticks_wrecked: u32,
    /// How fast it was coming down a tick ago, in metres a second. It is `None` during a landing.
    fall_speed: Option<f32>,
}

#[derive(Default)]
pub struct Vehicles {
    pub all: BTreeMap<VehicleId, VehicleEntry>,
    /// Of mods that are missing.
    missing_mod_records: Vec<VehicleRecord>,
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
}

impl World {
    pub fn vehicle(&self, id: VehicleId) -> Option<&Vehicle> {
        Some(&self.vehicles.all.get(&id)?.vehicle)
    }

    pub fn add_vehicle(
        &mut self,
        vehicle: Vehicle,
        berth: Option<usize>,
    ) -> Result<VehicleId, RequestRefusal> {
        self.check_position(vehicle.chassis.position)?;
        let free = (0..MAX_VEHICLES).map(VehicleId).find(|id| !self.vehicles.all.contains_key(id));
        let full =
            || RequestRefusal::BadCommand(format!("the world already has {MAX_VEHICLES} vehicles"));
        let id = free.ok_or_else(full)?;
        let ticks_wrecked = vehicle.is_wreck().into();
        self.vehicles.all.insert(
            id,
            VehicleEntry {
                vehicle,
                spawn: berth,
                attacker: PlayerId::NOBODY,
                ticks_wrecked,
                fall_speed: Some(0.0),
            },
        );
        self.set_vehicle(id, vehicle);
        Ok(id)
    }

    /// And moves whoever sits in it.
    pub fn set_vehicle(&mut self, id: VehicleId, vehicle: Vehicle) {
        self.vehicles.all.entry(id).and_modify(|it| it.vehicle = vehicle);
        self.space.set_vehicle(id, Some(&vehicle.quantized()));
        for player in self
            .players
            .values_mut()
            .filter(|it| it.pawn.ride.is_some_and(|it| it.seat.vehicle == id))
        {
            player.pawn.follow_vehicle(vehicle, &self.content);
        }
    }

    /// For a change that no driver could predict.
    fn change_vehicle(&mut self, id: VehicleId, change: impl FnOnce(&mut Vehicle)) -> Option<()> {
        let mut vehicle = *self.vehicle(id)?;
        change(&mut vehicle);
        self.set_vehicle(id, vehicle);
        self.players.get_mut(&self.seat_occupant(id, 0)?)?.interventions += 1;
        Some(())
    }

    /// A zombie shoves it along `direction`, high on its side.
    pub(super) fn rock_vehicle(&mut self, id: VehicleId, direction: Vec3) {
        self.change_vehicle(id, |it| {
            it.chassis.angular_velocity += Vec3::Y.cross(direction) * ROCKING_SPIN;
            it.wake();
        });
        if let Some(at) = self.vehicle(id).map(|it| it.chassis.position) {
            let what = VehicleSound::Crash(SAFE_IMPACT / 2.0);
            self.events.push(GameEvent::VehicleSounded { by: PlayerId::NOBODY, at, what });
        }
    }

    pub(super) fn spawn_map_vehicle(&mut self, index: usize) -> Option<VehicleId> {
        let layout = self.space.layout.clone();
        let berth = layout.map.vehicles.get(index)?;
        let chassis = ChassisState::parked(layout.terrain.on_ground(berth.at), berth.yaw);
        let vehicle = Vehicle::new(self.content.vehicle_named(&berth.kind).ok()?, chassis);
        self.add_vehicle(Vehicle { fuel: berth.fuel.clamp(0.0, 1.0), ..vehicle }, Some(index)).ok()
    }

    pub(super) fn wake_vehicles(&mut self, bounds: Aabb) {
        let near = self
            .vehicles
            .all
            .values_mut()
            .filter(|it| bounds.distance(it.vehicle.chassis.position) < SPAWN_CLEARANCE);
        for it in near {
            it.vehicle.wake();
        }
    }

    /// Once a tick. A driven one has been moved by its driver's command.
    pub(super) fn step_vehicles(&mut self) {
        let busy = self
            .vehicles
            .all
            .iter()
            .filter(|(_, it)| !it.vehicle.is_asleep() || it.vehicle.is_wreck());
        for (id, mut vehicle) in busy.map(|(id, it)| (*id, it.vehicle)).collect::<Vec<_>>() {
            let driver = self.seat_occupant(id, 0);
            if driver.is_none() {
                let impact = vehicle.step(id, None, &self.content, &self.space);
                self.set_vehicle(id, vehicle);
                self.on_vehicle_crash(id, PlayerId::NOBODY, impact);
            }
            self.run_over(id, driver);
            self.track_vehicle_fall(id);
            if vehicle.is_wreck() {
                self.step_wreck(id);
            }
        }
    }

    pub(super) fn on_vehicle_crash(
        &mut self,
        id: VehicleId,
        by: PlayerId,
        impact: f32,
    ) -> Option<()> {
        let chassis = self.vehicle(id).filter(|_| impact > SAFE_IMPACT / 2.0)?.chassis;
        self.events.push(GameEvent::VehicleSounded {
            by,
            at: chassis.position,
            what: VehicleSound::Crash(impact),
        });
        let harm = DamageInfo {
            amount: (impact - BRUISING[0]) * BRUISING[1],
            cause: DamageCause::Crash,
            direction: -chassis.forward(),
        };
        for it in self.passengers(id).into_iter().filter(|_| harm.amount > 0.0) {
            self.deal_damage(DamageTarget::Player(it), harm);
        }
        Some(())
    }

    /// Its springs spread a landing over several ticks, but those inside have fallen all the same.
    fn track_vehicle_fall(&mut self, id: VehicleId) -> Option<()> {
        let VehicleEntry { vehicle, fall_speed, .. } = self.vehicles.all.get_mut(&id)?;
        let at = vehicle.chassis.position;
        let speed = -vehicle.chassis.velocity.y;
        let landing = fall_speed.take_if(|before| *before - speed > LANDING_JOLT);
        if fall_speed.is_some() || speed < SAFE_LANDING {
            *fall_speed = Some(speed);
        }
        let landing = landing? * self.space.water_cushion(at);
        for sitter in self.passengers(id) {
            self.end_fall(sitter, landing);
        }
        Some(())
    }

    /// Each is struck once, on the tick that the hull reaches them.
    fn run_over(&mut self, id: VehicleId, driver: Option<PlayerId>) -> Option<()> {
        let vehicle = *self.vehicle(id)?;
        let content = self.content.clone();
        let (direction, speed) = vehicle.chassis.velocity.normalize_and_length();
        let def = content.vehicle(vehicle.kind).filter(|_| speed > RAMMING[0])?;
        let body = def.hull[0].expanded(0.3);
        let into_it = vehicle.chassis.transform().inverse();
        let travel = vehicle.chassis.velocity * TICK_SECONDS;
        let is_struck = |feet: Vec3, stride: Vec3| {
            let [now, before] = [Vec3::ZERO, travel - stride]
                .map(|it| body.contains(into_it.transform_point3(feet + Vec3::Y + it)));
            let middle = vehicle.chassis.transform().transform_point3(body.center());
            now && !before && !self.space.crosses_solid(middle, feet + Vec3::Y)
        };
        let walkers =
            self.players.values().filter(|it| it.pawn.ride.is_none() && it.pawn.vitals.is_alive());
        let people = walkers.map(|Player { pawn, .. }| {
            (
                DamageTarget::Player(pawn.id),
                pawn.motion.position,
                pawn.motion.velocity * TICK_SECONDS,
            )
        });
        let actors = self.actors.iter().map(|(id, it)| {
            let glide = self
                .zombie_ai
                .brains
                .get(id)
                .map_or(Vec3::ZERO, |mind| mind.locomotion.step_per_tick);
            (DamageTarget::Actor(id), it.position, glide)
        });
        let harm = DamageInfo {
            amount: (speed - RAMMING[0]) * RAMMING[1],
            cause: driver.map_or(DamageCause::Crash, DamageCause::Melee),
            direction,
        };
        let struck = people.chain(actors).filter(|(target, feet, stride)| {
            is_struck(*feet, *stride) && self.can_hurt(harm.cause, *target)
        });
        for (target, at, _) in struck.collect::<Vec<_>>() {
            self.deal_damage(target, harm);
            self.events.push(GameEvent::VehicleSounded {
                by: driver.unwrap_or(PlayerId::NOBODY),
                at,
                what: VehicleSound::Crash(SAFE_IMPACT),
            });
            self.change_vehicle(id, |it| it.health = (it.health - DENT / def.health).max(0.0));
        }
        Some(())
    }

    /// A hammer mends it, and a can fills it.
    pub(super) fn damage_vehicle(&mut self, id: VehicleId, harm: DamageInfo) -> Option<()> {
        let vehicle = *self.vehicle(id).filter(|it| !it.is_wreck())?;
        let content = self.content.clone();
        let whole = content.vehicle(vehicle.kind)?.health;
        let by = harm.cause.attacker().unwrap_or(PlayerId::NOBODY);
        let tool = self.players.get(&by).and_then(|it| content.melee(it.pawn.in_hand.guid()?));
        let change = match (harm.cause, tool) {
            (DamageCause::Melee(_), Some(can)) if can.fuel > 0.0 => {
                (vehicle.fuel < 1.0)
                    .then(|| self.change_kit(by, |kit, _| kit.take_held(1)).ok())??;
                self.events.push(GameEvent::VehicleSounded {
                    by,
                    at: vehicle.chassis.position,
                    what: VehicleSound::Refuelled,
                });
                return self.change_vehicle(id, |it| it.fuel = (it.fuel + can.fuel).min(1.0));
            }
            (DamageCause::Melee(_), Some(tool)) if tool.repairs > 0 => {
                f32::from(tool.repairs) / 2.0
            }
            (DamageCause::Shot(_), _) => -harm.amount * BULLETS,
            (DamageCause::Explosion(_), _) => -harm.amount * BLASTS,
            _ => -harm.amount,
        };
        self.vehicles.all.get_mut(&id)?.attacker = by;
        self.change_vehicle(id, |it| it.health = (it.health + change / whole).clamp(0.0, 1.0))
    }

    /// Once a tick, for a wreck. It explodes on the first.
    fn step_wreck(&mut self, id: VehicleId) -> Option<()> {
        let it = self.vehicles.all.get_mut(&id)?;
        it.ticks_wrecked = it.ticks_wrecked.saturating_add(1);
        let VehicleEntry { vehicle, spawn: berth, attacker, ticks_wrecked, .. } = *it;
        if ticks_wrecked == 1 {
            let content = self.content.clone();
            let victims = self.passengers(id);
            for victim in victims.iter() {
                self.eject(*victim);
            }
            let harm = DamageInfo {
                amount: 2.0 * crate::sim::FULL_HEALTH,
                cause: if self.players.contains_key(&attacker) {
                    DamageCause::Explosion(attacker)
                } else {
                    DamageCause::Crash
                },
                direction: Vec3::Y,
            };
            let doomed: Vec<_> = victims
                .into_iter()
                .map(DamageTarget::Player)
                .filter(|it| self.can_hurt(harm.cause, *it))
                .collect();
            for it in doomed {
                self.deal_damage(it, harm);
            }
            self.change_vehicle(id, |it| {
                it.chassis.velocity.y += 6.0;
                it.still_ticks = 0;
            });
            let grenade = content.items().find_map(|it| it.grenade.as_ref())?;
            self.explode(
                attacker,
                vehicle.chassis.transform().transform_point3(Vec3::Y),
                BLAST_RADIUS,
                grenade,
            );
        } else if ticks_wrecked > WRECK_TICKS[usize::from(!self.space.layout.map.survival)]
            && berth.is_none_or(|it| self.is_vehicle_spawn_free(it, id))
        {
            self.vehicles.all.remove(&id);
            self.space.set_vehicle(id, None);
            self.spawn_map_vehicle(berth?);
        }
        Some(())
    }

    fn is_vehicle_spawn_free(&self, berth: usize, but_for: VehicleId) -> bool {
        let layout = &self.space.layout;
        let at =
            layout.map.vehicles.get(berth).map_or(Vec3::ZERO, |it| layout.terrain.on_ground(it.at));
        let mut others = self.vehicles.all.iter().filter(|(id, _)| **id != but_for);
        self.distance_to_players(at) > SPAWN_CLEARANCE
            && others.all(|(_, it)| it.vehicle.chassis.position.distance(at) > SPAWN_CLEARANCE)
            && self
                .space
                .pieces_in(Aabb::from_points([at]).expanded(SPAWN_CLEARANCE))
                .next()
                .is_none()
    }

    pub(super) fn vehicle_records(&self) -> Vec<VehicleRecord> {
        let records = self.vehicles.all.values().filter_map(
            |VehicleEntry { vehicle, spawn: berth, .. }| {
                let Vehicle { kind, chassis, health, fuel, power, steering, .. } = *vehicle;
                Some(VehicleRecord {
                    kind: self.content.vehicle(kind)?.id.clone(),
                    spawn: *berth,
                    chassis,
                    health,
                    fuel,
                    power,
                    steering,
                })
            },
        );
        records.chain(self.vehicles.missing_mod_records.iter().cloned()).collect()
    }

    /// Each takes the place of the one that its berth began with.
    pub(super) fn restore_vehicles(&mut self, records: Vec<VehicleRecord>) {
        for record in records {
            let VehicleRecord { spawn: berth, chassis, health, fuel, power, steering, .. } = record;
            let fresh =
                self.vehicles.all.extract_if(.., |_, it| berth.is_some() && it.spawn == berth);
            for (id, _) in fresh {
                self.space.set_vehicle(id, None);
            }
            let [health, fuel, power] = [health, fuel, power].map(|it| it.clamp(0.0, 1.0));
            let kind = self.content.vehicle_named(&record.kind).ok();
            let vehicle = kind.map(|kind| Vehicle {
                health,
                fuel,
                power,
                steering,
                ..Vehicle::new(kind, chassis)
            });
            if vehicle.is_none_or(|it| self.add_vehicle(it, berth).is_err()) {
                self.vehicles.missing_mod_records.push(record);
            }
        }
    }
}
