//! The saved form of a map and of what is on it: dropped items, grenades, vehicles and pieces.

use anyhow::Result;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::story::{SavedAnimal, SavedContainer, SavedStory};
use super::weather::SavedWeather;
use super::zombie::SavedZombie;
use super::{MAX_SPEED, SavedInventoryItem, SavedItem, finite, finite_number, is_default};
use crate::base::{Guid, PlayerId, TimeOfDay};
use crate::content::map::AdditionId;
use crate::sim::building::{BaseId, BaseLattice, LatticeSpot, PieceSite};
use crate::sim::{self, ChassisState};

fn rotation(numbers: [f32; 4]) -> Quat {
    let rotation = Quat::from_array(numbers);
    if rotation.is_normalized() { rotation } else { Quat::IDENTITY }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedDropCause {
    Dropped,
    Spilled,
    Died,
}

#[derive(Serialize, Deserialize)]
pub struct SavedDroppedItem {
    item: SavedItem,
    position: [f32; 3],
    rotation: [f32; 4],
    ticks_left: u32,
    owner: u64,
    fall: SavedDropCause,
}

impl SavedDroppedItem {
    pub fn of(dropped: &sim::DroppedItemRecord) -> Self {
        Self {
            item: SavedItem::of(&dropped.item),
            position: finite(dropped.position),
            rotation: finite(dropped.rotation),
            ticks_left: dropped.ticks_left,
            owner: dropped.owner.0,
            fall: match dropped.cause {
                sim::ItemDropCause::Dropped => SavedDropCause::Dropped,
                sim::ItemDropCause::Spilled => SavedDropCause::Spilled,
                sim::ItemDropCause::Died => SavedDropCause::Died,
            },
        }
    }

    pub fn read(self) -> Result<sim::DroppedItemRecord> {
        Ok(sim::DroppedItemRecord {
            item: self.item.read()?,
            position: self.position.into(),
            rotation: rotation(self.rotation),
            ticks_left: self.ticks_left,
            owner: PlayerId(self.owner),
            cause: match self.fall {
                SavedDropCause::Dropped => sim::ItemDropCause::Dropped,
                SavedDropCause::Spilled => sim::ItemDropCause::Spilled,
                SavedDropCause::Died => sim::ItemDropCause::Died,
            },
        })
    }
}

#[derive(Serialize, Deserialize)]
struct SavedGrenade {
    item: SavedItem,
    position: [f32; 3],
    velocity: [f32; 3],
    ticks_left: u32,
    owner: u64,
}

impl SavedGrenade {
    fn of(grenade: &sim::LiveGrenadeRecord) -> Self {
        Self {
            item: SavedItem::of(&grenade.item),
            position: finite(grenade.position),
            velocity: finite(grenade.velocity),
            ticks_left: grenade.ticks_left,
            owner: grenade.owner.0,
        }
    }

    fn read(self) -> Result<sim::LiveGrenadeRecord> {
        Ok(sim::LiveGrenadeRecord {
            item: self.item.read()?,
            position: self.position.into(),
            velocity: Vec3::from(self.velocity).clamp_length_max(MAX_SPEED),
            ticks_left: self.ticks_left,
            owner: PlayerId(self.owner),
        })
    }
}

#[derive(Serialize, Deserialize)]
struct SavedVehicle {
    kind: String,
    /// The index of the map's vehicle spawn that it came from.
    berth: Option<usize>,
    position: [f32; 3],
    rotation: [f32; 4],
    velocity: [f32; 3],
    #[serde(default)]
    spin: [f32; 3],
    health: f32,
    fuel: f32,
    power: f32,
    #[serde(default)]
    steering: f32,
    /// It lacks the part that its spawn names.
    #[serde(default, skip_serializing_if = "is_default")]
    broken: bool,
}

impl SavedVehicle {
    fn of(vehicle: &sim::VehicleRecord) -> Self {
        let [health, fuel, power, steering] =
            finite([vehicle.health, vehicle.fuel, vehicle.power, vehicle.steering]);
        Self {
            kind: vehicle.kind.clone(),
            berth: vehicle.spawn,
            position: finite(vehicle.chassis.position),
            rotation: finite(vehicle.chassis.rotation),
            velocity: finite(vehicle.chassis.velocity),
            spin: finite(vehicle.chassis.angular_velocity),
            health,
            fuel,
            power,
            steering,
            broken: !vehicle.is_mended,
        }
    }

    fn read(self) -> sim::VehicleRecord {
        let chassis = ChassisState {
            position: self.position.into(),
            rotation: rotation(self.rotation),
            velocity: Vec3::from(self.velocity).clamp_length_max(MAX_SPEED),
            angular_velocity: Vec3::from(self.spin).clamp_length_max(MAX_SPEED),
        };
        let Self { kind, berth, health, fuel, power, steering, broken, .. } = self;
        sim::VehicleRecord {
            kind,
            spawn: berth,
            chassis,
            health,
            fuel,
            power,
            steering,
            is_mended: !broken,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedMap {
    time_ms: u32,
    ground_checksum: Option<u32>,
    ground_revision: u32,
    difficulty: Option<String>,
    lying: Vec<SavedDroppedItem>,
    /// Each felled prop's position, and the ticks until it comes back.
    stumps: Vec<([f32; 3], u32)>,
    /// Each loot spawn's position, its round, and the ticks until it is refilled.
    stocks: Vec<([f32; 3], u32, u32)>,
    vehicles: Vec<SavedVehicle>,
    #[serde(default)]
    grenades: Vec<SavedGrenade>,
    #[serde(default)]
    zombies: Vec<SavedZombie>,
    #[serde(default)]
    sites_filled: bool,
    #[serde(default)]
    age_ticks: u32,
    #[serde(default)]
    weather: Option<SavedWeather>,
    #[serde(default)]
    animals: Option<Vec<SavedAnimal>>,
    /// The ids of the additions that were built, and of those that were left out.
    #[serde(default)]
    built: Vec<u32>,
    #[serde(default)]
    left_out: Vec<u32>,
    #[serde(default)]
    doors: Vec<([f32; 3], String)>,
    #[serde(default)]
    containers: Vec<SavedContainer>,
    #[serde(default)]
    story: SavedStory,
    /// Each empty post's place and index, and the ticks until it is manned again.
    #[serde(default)]
    vacancies: Vec<(String, usize, u32)>,
}

impl SavedMap {
    pub fn of(state: &sim::ArenaStateRecord) -> Self {
        let additions = |is_built: bool| {
            state
                .additions
                .iter()
                .filter(|(_, built)| **built == is_built)
                .map(|(id, _)| id.0)
                .collect()
        };
        Self {
            animals: state
                .animals
                .as_ref()
                .map(|animals| animals.iter().map(SavedAnimal::of).collect()),
            built: additions(true),
            left_out: additions(false),
            doors: state
                .doors
                .iter()
                .map(|(at, door)| (finite(*at), <&str>::from(door).to_owned()))
                .collect(),
            containers: state.containers.iter().map(SavedContainer::of).collect(),
            story: SavedStory::of(&state.story),
            vacancies: state
                .vacancies
                .iter()
                .map(|((place, index), ticks)| (place.clone(), *index, *ticks))
                .collect(),
            time_ms: state.time.milliseconds(),
            ground_checksum: state.terrain_version.checksum,
            ground_revision: state.terrain_version.revision,
            difficulty: state.difficulty.map(|difficulty| difficulty.to_string()),
            lying: state.dropped_items.iter().map(SavedDroppedItem::of).collect(),
            stumps: state.stumps.iter().map(|(at, left)| (finite(*at), *left)).collect(),
            stocks: state
                .loot_spawns
                .iter()
                .map(|spawn| (finite(spawn.at), spawn.round, spawn.ticks_left))
                .collect(),
            vehicles: state.vehicles.iter().map(SavedVehicle::of).collect(),
            grenades: state.grenades.iter().map(SavedGrenade::of).collect(),
            zombies: state.zombies.iter().map(SavedZombie::of).collect(),
            sites_filled: state.has_filled_sites,
            age_ticks: state.age,
            weather: state.weather.map(SavedWeather::of),
        }
    }

    pub fn read(self) -> Result<sim::ArenaStateRecord> {
        let loot_spawn = |(at, round, ticks_left): ([f32; 3], u32, u32)| sim::LootSpawnRecord {
            at: at.into(),
            round,
            ticks_left,
        };
        let built = self.built.into_iter().map(|id| (AdditionId(id), true));
        let left_out = self.left_out.into_iter().map(|id| (AdditionId(id), false));
        let door = |(at, state): ([f32; 3], String)| Ok((at.into(), state.parse()?));
        Ok(sim::ArenaStateRecord {
            animals: self
                .animals
                .map(|animals| animals.into_iter().map(SavedAnimal::read).collect()),
            additions: built.chain(left_out).collect(),
            doors: self.doors.into_iter().map(door).collect::<Result<_>>()?,
            containers: self
                .containers
                .into_iter()
                .map(SavedContainer::read)
                .collect::<Result<_>>()?,
            story: self.story.read(),
            vacancies: self
                .vacancies
                .into_iter()
                .map(|(place, index, ticks)| ((place, index), ticks))
                .collect(),
            time: TimeOfDay::from_milliseconds(self.time_ms),
            terrain_version: sim::TerrainVersion {
                checksum: self.ground_checksum,
                revision: self.ground_revision,
            },
            difficulty: self.difficulty.map(|name| name.parse()).transpose()?,
            dropped_items: self
                .lying
                .into_iter()
                .map(SavedDroppedItem::read)
                .collect::<Result<_>>()?,
            stumps: self.stumps.into_iter().map(|(at, left)| (at.into(), left)).collect(),
            loot_spawns: self.stocks.into_iter().map(loot_spawn).collect(),
            vehicles: self.vehicles.into_iter().map(SavedVehicle::read).collect(),
            grenades: self.grenades.into_iter().map(SavedGrenade::read).collect::<Result<_>>()?,
            zombies: self.zombies.into_iter().map(SavedZombie::read).collect::<Result<_>>()?,
            has_filled_sites: self.sites_filled,
            age: self.age_ticks,
            weather: self.weather.map(SavedWeather::read).transpose()?,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedPiece {
    guid: Guid,
    base: u32,
    origin: [f32; 3],
    yaw: f32,
    /// The piece's X, Z and level on its base's lattice.
    spot: (i16, i16, i8),
    turn: u8,
    health: u16,
    owner: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    open: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    items: Vec<SavedInventoryItem>,
    #[serde(default, skip_serializing_if = "is_default")]
    sleepers: Vec<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    mislaid: bool,
}

impl SavedPiece {
    pub fn of(piece: &sim::PieceRecord) -> Self {
        let PieceSite { base, spot, turn } = piece.site;
        Self {
            guid: piece.kind,
            base: base.id.0,
            origin: finite(base.origin),
            yaw: finite_number(base.yaw),
            spot: (spot.x, spot.z, spot.level),
            turn,
            health: piece.health,
            owner: piece.owner.0,
            open: piece.is_open,
            items: piece.items.iter().map(SavedInventoryItem::of).collect(),
            sleepers: piece.sleepers.iter().map(|id| id.0).collect(),
            mislaid: piece.is_out_of_play,
        }
    }

    pub fn read(self) -> Result<sim::PieceRecord> {
        let base = BaseLattice { id: BaseId(self.base), origin: self.origin.into(), yaw: self.yaw };
        let (x, z, level) = self.spot;
        Ok(sim::PieceRecord {
            kind: self.guid,
            site: PieceSite { base, spot: LatticeSpot { x, z, level }, turn: self.turn },
            health: self.health,
            owner: PlayerId(self.owner),
            is_open: self.open,
            items: self.items.into_iter().map(SavedInventoryItem::read).collect::<Result<_>>()?,
            sleepers: self.sleepers.into_iter().map(PlayerId).collect(),
            is_out_of_play: self.mislaid,
        })
    }
}
