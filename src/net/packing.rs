//! The whole numbers that a sighting crosses the wire as.
//!
//! Whole numbers differ little from one snapshot to the next, and whatever they are, they stand for
//! something finite. Those that change most come first, where one byte of a mask covers them.

use glam::{Quat, Vec3};
use slotmap::KeyData;

use super::{Sighting, Tag};
use crate::base::{Guid, Look, PlayerId};
use crate::content::Content;
use crate::sim::{
    Actor, ActorKind, Attachments, Breed, FULL_HEALTH, Figure, Gait, Gesture, Medium, Move,
    PLAYER_STEPS, Seating, Spawnable, Stance, Strewn, Team, VehicleId, ZOMBIE_STEPS,
};

pub const WORDS: usize = 24;
pub type Words = [i32; WORDS];
/// Which of a player's words is for spectators alone.
pub(super) const HEALTH_WORD: usize = 13;

/// A number's steps to the unit, and how far from zero it may be.
#[derive(Clone, Copy)]
pub(super) struct Grain(pub f32, pub f32);

const PLAYER_METRES: Grain = Grain(PLAYER_STEPS, 20_000.0);
const THING_METRES: Grain = Grain(1000.0, 20_000.0);
pub(super) const SHOT_METRES: Grain = Grain(32.0, 20_000.0);
const DEGREES: Grain = Grain(8.0, 720.0);
const WALKED: Grain = Grain(40.0, Gait::LAP);
const SPEED: Grain = Grain(10.0, 100.0);
const SHARE: Grain = Grain(60.0, 1.0);
const HEIGHT: Grain = Grain(100.0, 3.0);
/// Radians, radians a second, the parts of a rotation, and a plate's width.
const FINE: Grain = Grain(2000.0, 30.0);

/// Metres, degrees and radians. A third of a second's run then takes one byte.
const ZOMBIE_GRAINS: [Grain; 3] =
    [Grain(ZOMBIE_STEPS, 20_000.0), Grain(1.0 / 6.0, 720.0), Grain(30.0, 30.0)];
const SWING: Grain = Grain(12.0, 1.0);
/// It takes four bits.
const LOWERED: Grain = Grain(15.0, 1.0);
const FIRST_BREED: i32 = 3;

impl Grain {
    pub fn pack(self, value: f32) -> i32 {
        (value.clamp(-self.1, self.1) * self.0).round() as i32
    }

    pub fn unpack(self, word: i32) -> f32 {
        (word as f32 / self.0).clamp(-self.1, self.1)
    }
}

impl Sighting {
    /// The last two words are its id.
    pub(super) fn pack(&self, content: &Content) -> Words {
        let mut words = Words::default();
        let mut start_with = |first: &[i32]| words[..first.len()].copy_from_slice(first);
        match self {
            Self::Player(_, figure) => start_with(&pack_figure(figure, content)),
            Self::Actor(_, actor) => start_with(&pack_actor(actor)),
            Self::Vehicle(_, vehicle) => start_with(&super::vehicles::pack(vehicle)),
            Self::Loose(_, strewn) => start_with(&pack_strewn(strewn, content)),
        }
        [words[WORDS - 2], words[WORDS - 1]] =
            [self.id_bits() as i32, (self.id_bits() >> 32) as i32];
        words
    }

    pub(super) fn unpack(tag: Tag, words: &Words, content: &Content) -> Option<Self> {
        let [.., low, high] = words.map(|word| u64::from(word.cast_unsigned()));
        let id = high << 32 | low;
        let key = KeyData::from_ffi(high << 32 | low);
        if let Some(id) = tag.vehicle() {
            return Some(Self::Vehicle(id, super::vehicles::unpack(words, content)?));
        }
        Some(match tag {
            _ if tag.is_a_players() => Self::Player(PlayerId(id), unpack_figure(words, content)?),
            _ if tag.is_an_actors() => Self::Actor(key.into(), unpack_actor(words)?),
            _ => Self::Loose(key.into(), unpack_strewn(words, content)?),
        })
    }
}

/// Zero is none.
fn pack_item(guid: Option<Guid>, content: &Content) -> i32 {
    guid.and_then(|guid| content.item_number(guid)).map_or(0, |number| number as i32 + 1)
}

fn unpack_item(word: i32, content: &Content) -> Option<Guid> {
    content.item_numbered(ordinal(word)?)
}

/// Of a word that counts from 1.
fn ordinal(word: i32) -> Option<usize> {
    usize::try_from(word).ok()?.checked_sub(1)
}

fn pack_figure(it: &Figure, content: &Content) -> [i32; 22] {
    let [x, y, z] = it.position.to_array().map(|metres| PLAYER_METRES.pack(metres));
    let [yaw, pitch] = [it.look.yaw, it.look.pitch].map(|degrees| DEGREES.pack(degrees));
    let walked = WALKED.pack(it.gait.walked);
    let speed = SPEED.pack(it.gait.speed);
    let [lean, aim, fallen] = [it.lean, it.aim_alpha, it.fallen].map(|share| SHARE.pack(share));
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
        it.seat.map_or(0, |it| 1 + i32::from(u16::from_le_bytes([it.place, it.vehicle.0]))),
    ]
}

fn unpack_figure(words: &Words, content: &Content) -> Option<Figure> {
    let [x, z, y, yaw, pitch, walked, speed, eye, lean, aim, state, ticks, fallen, rest @ ..] =
        *words;
    let [health, kind, length, held, sight, bayonet, team, teleports, seat, ..] = rest;
    let item = |word: i32| unpack_item(word, content);
    let bits = |from: u32, count: u32| (state >> from & ((1 << count) - 1)) as usize;
    let length = length.unsigned_abs();
    Some(Figure {
        position: Vec3::from([x, y, z].map(|word| PLAYER_METRES.unpack(word))),
        eye_height: HEIGHT.unpack(eye),
        lean: SHARE.unpack(lean),
        look: Look { yaw: DEGREES.unpack(yaw), pitch: DEGREES.unpack(pitch) },
        stance: Stance::from_repr(bits(0, 3))?,
        gait: Gait {
            speed: SPEED.unpack(speed),
            walked: WALKED.unpack(walked),
            medium: Medium::from_repr(bits(3, 2))?,
        },
        held: item(held),
        is_armed: bits(5, 1) == 1,
        aim_alpha: SHARE.unpack(aim),
        lowered: LOWERED.unpack(bits(9, 4) as i32),
        attachments: Attachments { sight: item(sight), bayonet: item(bayonet) },
        gesture: ordinal(kind).and_then(Move::from_repr).map(|kind| Gesture {
            kind,
            ticks: ticks.unsigned_abs().min(length),
            length,
        }),
        is_reloading: bits(6, 1) == 1,
        fallen: SHARE.unpack(fallen).abs(),
        is_left_handed: bits(8, 1) == 1,
        health: ordinal(health).map(|health| (health as f32).min(FULL_HEALTH)),
        team: ordinal(team).and_then(Team::from_repr),
        is_shielded: bits(7, 1) == 1,
        teleports: teleports as u8,
        seat: ordinal(seat)
            .map(|it| Seating { vehicle: VehicleId((it >> 8) as u8), place: it as u8 }),
        frame: Quat::IDENTITY,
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
    let [metres, degrees, radians] = actor_grains(kind);
    let [x, y, z] = it.position.to_array().map(|it| metres.pack(it));
    let state = i32::from(it.is_roused)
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

fn actor_grains(kind: i32) -> [Grain; 3] {
    if kind >= FIRST_BREED { ZOMBIE_GRAINS } else { [THING_METRES, DEGREES, FINE] }
}

fn unpack_actor(words: &Words) -> Option<Actor> {
    let [x, z, y, yaw, state, tilt, tilt_speed, kind, diameter, ..] = *words;
    let [metres, degrees, radians] = actor_grains(kind);
    let position = Vec3::from([x, y, z].map(|word| metres.unpack(word)));
    let spawned = |what: Spawnable| Actor::spawned(what, position, degrees.unpack(yaw));
    let mut actor = match kind {
        ..=0 => Actor::plate(position, FINE.unpack(diameter.max(1))),
        1 => spawned(Spawnable::Dummy),
        2 => spawned(Spawnable::Marker),
        _ => spawned(Spawnable::Zombie(Breed::from_repr((kind - FIRST_BREED) as usize)?)),
    };
    if let ActorKind::Zombie { ticks_down, .. } = &mut actor.kind {
        *ticks_down = (state & 2).unsigned_abs();
    }
    actor.tilt = radians.unpack(tilt);
    actor.tilt_speed = radians.unpack(tilt_speed);
    actor.is_roused = state & 1 != 0;
    actor.swing = SWING.unpack(state >> 3);
    actor.gait.speed = f32::from(state & 4 != 0);
    Some(actor)
}

fn pack_strewn(it: &Strewn, content: &Content) -> [i32; 13] {
    let [x, y, z] = it.position.to_array().map(|metres| THING_METRES.pack(metres));
    let [i, j, k, w] = it.rotation.to_array().map(|part| FINE.pack(part));
    let items = [Some(it.guid), it.attachments.sight, it.attachments.bayonet];
    let [item, sight, bayonet] = items.map(|guid| pack_item(guid, content));
    let flags =
        i32::from(it.is_live) | i32::from(it.is_death_drop) << 1 | i32::from(it.is_loot) << 2;
    [x, y, z, i, j, k, w, item, sight, bayonet, it.count.into(), flags, it.quality.into()]
}

fn unpack_strewn(words: &Words, content: &Content) -> Option<Strewn> {
    let [x, y, z, i, j, k, w, guid, sight, bayonet, count, flags, quality, ..] = *words;
    let item = |word: i32| unpack_item(word, content);
    let rotation = glam::Vec4::from([i, j, k, w].map(|word| FINE.unpack(word))).try_normalize()?;
    Some(Strewn {
        guid: item(guid)?,
        count: count as u16,
        quality: quality as u8,
        attachments: Attachments { sight: item(sight), bayonet: item(bayonet) },
        position: Vec3::from([x, y, z].map(|word| THING_METRES.unpack(word))),
        rotation: Quat::from_vec4(rotation),
        is_live: flags & 1 != 0,
        is_death_drop: flags & 2 != 0,
        is_loot: flags & 4 != 0,
    })
}
