//! The whole numbers that a sighting crosses the wire as.
//!
//! Whole numbers differ little from one snapshot to the next, and whatever they are, they stand for
//! something finite. Those that change most come first, where one byte of a mask covers them.

use glam::{Quat, Vec3};
use slotmap::KeyData;

use crate::base::{Guid, PlayerId, ViewAngles};
use crate::content::Content;
use crate::net::{EntityState, NetId};
use crate::sim::{
    Actor, ActorKind, DroppedItemState, FULL_HEALTH, Gait, GestureKind, GunAttachments,
    HandGesture, MovementMedium, PLAYER_STEPS, PlayerFigure, SpawnKind, Stance, Team, VehicleId,
    VehicleSeat, ZOMBIE_STEPS, ZombieKind,
};

pub const WORDS_PER_ENTITY: usize = 24;
pub type EntityWords = [i32; WORDS_PER_ENTITY];
/// Which of a player's words is for spectators alone.
pub(in crate::net) const HEALTH_WORD: usize = 13;

/// A number's steps to the unit, and how far from zero it may be.
#[derive(Clone, Copy)]
pub(in crate::net) struct Quantizer(pub f32, pub f32);

const PLAYER_METRES: Quantizer = Quantizer(PLAYER_STEPS, 20_000.0);
const OBJECT_METRES: Quantizer = Quantizer(1000.0, 20_000.0);
pub(in crate::net) const SHOT_METRES: Quantizer = Quantizer(32.0, 20_000.0);
const DEGREES: Quantizer = Quantizer(8.0, 720.0);
const WALKED: Quantizer = Quantizer(40.0, Gait::WRAP_DISTANCE);
const SPEED: Quantizer = Quantizer(10.0, 100.0);
const FRACTION: Quantizer = Quantizer(60.0, 1.0);
const HEIGHT: Quantizer = Quantizer(100.0, 3.0);
/// Radians, radians a second, the parts of a rotation, and a plate's width.
const FINE: Quantizer = Quantizer(2000.0, 30.0);

/// Metres, degrees and radians. A third of a second's run then takes one byte.
const ZOMBIE_QUANTIZERS: [Quantizer; 3] =
    [Quantizer(ZOMBIE_STEPS, 20_000.0), Quantizer(1.0 / 6.0, 720.0), Quantizer(30.0, 30.0)];
const SWING: Quantizer = Quantizer(12.0, 1.0);
/// It takes four bits.
const LOWERED: Quantizer = Quantizer(15.0, 1.0);
const FIRST_BREED: i32 = 3;

impl Quantizer {
    pub fn pack(self, value: f32) -> i32 {
        (value.clamp(-self.1, self.1) * self.0).round() as i32
    }

    pub fn unpack(self, word: i32) -> f32 {
        (word as f32 / self.0).clamp(-self.1, self.1)
    }
}

impl EntityState {
    /// The last two words are its id.
    pub(in crate::net) fn pack(&self, content: &Content) -> EntityWords {
        let mut words = EntityWords::default();
        let mut start_with = |first: &[i32]| words[..first.len()].copy_from_slice(first);
        match self {
            Self::Player(_, figure) => start_with(&pack_player(figure, content)),
            Self::Actor(_, actor) => start_with(&pack_actor(actor)),
            Self::Vehicle(_, vehicle) => start_with(&super::vehicle::pack(vehicle)),
            Self::DroppedItem(_, strewn) => start_with(&pack_dropped_item(strewn, content)),
        }
        [words[WORDS_PER_ENTITY - 2], words[WORDS_PER_ENTITY - 1]] =
            [self.id_bits() as i32, (self.id_bits() >> 32) as i32];
        words
    }

    pub(in crate::net) fn unpack(
        tag: NetId,
        words: &EntityWords,
        content: &Content,
    ) -> Option<Self> {
        let [.., low, high] = words.map(|word| u64::from(word.cast_unsigned()));
        let id = high << 32 | low;
        let key = KeyData::from_ffi(high << 32 | low);
        if let Some(id) = tag.vehicle() {
            return Some(Self::Vehicle(id, super::vehicle::unpack(words, content)?));
        }
        Some(match tag {
            _ if tag.is_player() => Self::Player(PlayerId(id), unpack_player(words, content)?),
            _ if tag.is_actor() => Self::Actor(key.into(), unpack_actor(words)?),
            _ => Self::DroppedItem(key.into(), unpack_dropped_item(words, content)?),
        })
    }
}

/// Zero is none.
fn pack_item(guid: Option<Guid>, content: &Content) -> i32 {
    guid.and_then(|guid| content.item_index(guid)).map_or(0, |number| number as i32 + 1)
}

fn unpack_item(word: i32, content: &Content) -> Option<Guid> {
    content.item_at_index(optional_index(word)?)
}

/// Of a word that counts from 1.
fn optional_index(word: i32) -> Option<usize> {
    usize::try_from(word).ok()?.checked_sub(1)
}

fn pack_player(it: &PlayerFigure, content: &Content) -> [i32; 22] {
    let [x, y, z] = it.position.to_array().map(|metres| PLAYER_METRES.pack(metres));
    let [yaw, pitch] = [it.look.yaw, it.look.pitch].map(|degrees| DEGREES.pack(degrees));
    let walked = WALKED.pack(it.gait.walked);
    let speed = SPEED.pack(it.gait.speed);
    let [lean, aim, fallen] = [it.lean, it.aim_alpha, it.fallen].map(|share| FRACTION.pack(share));
    // The dead must never round to the living.
    let fallen = fallen.max((it.fallen > 0.0).into());
    let flags = [it.is_armed, it.is_reloading, it.is_shielded, it.is_left_handed].map(i32::from);
    let state = it.stance as i32
        | (it.gait.medium as i32) << 3
        | flags[0] << 5
        | flags[1] << 6
        | flags[2] << 7
        | flags[3] << 8
        | LOWERED.pack(it.lowered) << 9;
    let [kind, ticks, length] =
        it.gesture.map_or([0; 3], |it| [it.kind as i32 + 1, it.ticks as i32, it.length as i32]);
    let health = it.health.map_or(0, |health| health.ceil() as i32 + 1);
    let items = [it.held, it.attachments.sight, it.attachments.bayonet];
    let [held, sight, bayonet] = items.map(|guid| pack_item(guid, content));
    let eye = HEIGHT.pack(it.eye_height);
    let team = it.team.map_or(0, |team| team as i32 + 1);
    [
        x,
        z,
        y,
        yaw,
        pitch,
        walked,
        speed,
        eye,
        lean,
        aim,
        state,
        ticks,
        fallen,
        health,
        kind,
        length,
        held,
        sight,
        bayonet,
        team,
        it.teleports.into(),
        it.seat.map_or(0, |it| 1 + i32::from(u16::from_le_bytes([it.index, it.vehicle.0]))),
    ]
}

fn unpack_player(words: &EntityWords, content: &Content) -> Option<PlayerFigure> {
    let [x, z, y, yaw, pitch, walked, speed, eye, lean, aim, state, ticks, fallen, rest @ ..] =
        *words;
    let [health, kind, length, held, sight, bayonet, team, teleports, seat, ..] = rest;
    let item = |word: i32| unpack_item(word, content);
    let bits = |from: u32, count: u32| (state >> from & ((1 << count) - 1)) as usize;
    let length = length.unsigned_abs();
    Some(PlayerFigure {
        position: Vec3::from([x, y, z].map(|word| PLAYER_METRES.unpack(word))),
        eye_height: HEIGHT.unpack(eye),
        lean: FRACTION.unpack(lean),
        look: ViewAngles { yaw: DEGREES.unpack(yaw), pitch: DEGREES.unpack(pitch) },
        stance: Stance::from_repr(bits(0, 3))?,
        gait: Gait {
            speed: SPEED.unpack(speed),
            walked: WALKED.unpack(walked),
            medium: MovementMedium::from_repr(bits(3, 2))?,
        },
        held: item(held),
        is_armed: bits(5, 1) == 1,
        aim_alpha: FRACTION.unpack(aim),
        lowered: LOWERED.unpack(bits(9, 4) as i32),
        attachments: GunAttachments { sight: item(sight), bayonet: item(bayonet) },
        gesture: optional_index(kind).and_then(GestureKind::from_repr).map(|kind| HandGesture {
            kind,
            ticks: ticks.unsigned_abs().min(length),
            length,
        }),
        is_reloading: bits(6, 1) == 1,
        fallen: FRACTION.unpack(fallen).abs(),
        is_left_handed: bits(8, 1) == 1,
        health: optional_index(health).map(|health| (health as f32).min(FULL_HEALTH)),
        team: optional_index(team).and_then(Team::from_repr),
        is_shielded: bits(7, 1) == 1,
        teleports: teleports as u8,
        seat: optional_index(seat)
            .map(|it| VehicleSeat { vehicle: VehicleId((it >> 8) as u8), index: it as u8 }),
        vehicle_rotation: Quat::IDENTITY,
    })
}

/// Its health stays with the server. A zombie is packed coarsely, and its gait is left for the client to work out.
fn pack_actor(it: &Actor) -> [i32; 9] {
    let (kind, diameter) = match it.kind {
        ActorKind::Plate { diameter } => (0, diameter),
        ActorKind::Dummy { .. } => (1, 0.0),
        ActorKind::Marker => (2, 0.0),
        ActorKind::Zombie { breed, .. } => (FIRST_BREED + breed as i32, 0.0),
    };
    let [metres, degrees, radians] = actor_quantizers(kind);
    let [x, y, z] = it.position.to_array().map(|it| metres.pack(it));
    let state = i32::from(it.is_alerted)
        | i32::from(it.is_down()) << 1
        | i32::from(it.gait.speed > 0.1) << 2
        | SWING.pack(it.swing) << 3;
    [
        x,
        z,
        y,
        degrees.pack(it.yaw),
        state,
        radians.pack(it.tilt),
        radians.pack(it.tilt_speed),
        kind,
        FINE.pack(diameter),
    ]
}

fn actor_quantizers(kind: i32) -> [Quantizer; 3] {
    if kind >= FIRST_BREED { ZOMBIE_QUANTIZERS } else { [OBJECT_METRES, DEGREES, FINE] }
}

fn unpack_actor(words: &EntityWords) -> Option<Actor> {
    let [x, z, y, yaw, state, tilt, tilt_speed, kind, diameter, ..] = *words;
    let [metres, degrees, radians] = actor_quantizers(kind);
    let position = Vec3::from([x, y, z].map(|word| metres.unpack(word)));
    let spawned = |what: SpawnKind| Actor::spawned(what, position, degrees.unpack(yaw));
    let mut actor = match kind {
        ..=0 => Actor::plate(position, FINE.unpack(diameter.max(1))),
        1 => spawned(SpawnKind::Dummy),
        2 => spawned(SpawnKind::Marker),
        _ => spawned(SpawnKind::Zombie(ZombieKind::from_repr((kind - FIRST_BREED) as usize)?)),
    };
    if let ActorKind::Zombie { ticks_down, .. } = &mut actor.kind {
        *ticks_down = (state & 2).unsigned_abs();
    }
    actor.tilt = radians.unpack(tilt);
    actor.tilt_speed = radians.unpack(tilt_speed);
    actor.is_alerted = state & 1 != 0;
    actor.swing = SWING.unpack(state >> 3);
    actor.gait.speed = f32::from(state & 4 != 0);
    Some(actor)
}

fn pack_dropped_item(it: &DroppedItemState, content: &Content) -> [i32; 13] {
    let [x, y, z] = it.position.to_array().map(|metres| OBJECT_METRES.pack(metres));
    let [i, j, k, w] = it.rotation.to_array().map(|part| FINE.pack(part));
    let items = [Some(it.guid), it.attachments.sight, it.attachments.bayonet];
    let [item, sight, bayonet] = items.map(|guid| pack_item(guid, content));
    let flags =
        i32::from(it.is_live) | i32::from(it.is_death_drop) << 1 | i32::from(it.is_loot) << 2;
    [x, y, z, i, j, k, w, item, sight, bayonet, it.count.into(), flags, it.quality.into()]
}

fn unpack_dropped_item(words: &EntityWords, content: &Content) -> Option<DroppedItemState> {
    let [x, y, z, i, j, k, w, guid, sight, bayonet, count, flags, quality, ..] = *words;
    let item = |word: i32| unpack_item(word, content);
    let rotation = glam::Vec4::from([i, j, k, w].map(|word| FINE.unpack(word))).try_normalize()?;
    Some(DroppedItemState {
        guid: item(guid)?,
        count: count as u16,
        quality: quality as u8,
        attachments: GunAttachments { sight: item(sight), bayonet: item(bayonet) },
        position: Vec3::from([x, y, z].map(|word| OBJECT_METRES.unpack(word))),
        rotation: Quat::from_vec4(rotation),
        is_live: flags & 1 != 0,
        is_death_drop: flags & 2 != 0,
        is_loot: flags & 4 != 0,
    })
}
