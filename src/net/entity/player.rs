//! A remote player on the wire.

use glam::Quat;

use super::words::{DEGREES, EntityWords, Quantizer, flag, optional_index, pack_held, unpack_held};
use crate::base::{ViewAngles, wrap_degrees};
use crate::content::Content;
use crate::sim::{
    FULL_HEALTH, Gait, GestureKind, HandGesture, MovementMedium, PLAYER_STEPS, PlayerFigure,
    Stance, Team, VehicleId, VehicleSeat,
};

const STATE_WORD: usize = 10;
const HEALTH_WORD: usize = 13;

const METRES: Quantizer = Quantizer::new(PLAYER_STEPS, 20_000.0);
const PHASE: Quantizer = Quantizer::new(256.0, Gait::WRAP_CYCLES);
const SPEED: Quantizer = Quantizer::new(10.0, 100.0);
/// The movement's heading is relative to the look, so it seldom changes. It shares the speed's word.
const HEADING: Quantizer = Quantizer::new(1.0 / 3.0, 180.0);
const HEADING_SHIFT: i32 = 10;
const FRACTION: Quantizer = Quantizer::new(60.0, 1.0);
const HEIGHT: Quantizer = Quantizer::new(100.0, 3.0);
/// This quantizer has 16 values, which take four bits.
const LOWERED: Quantizer = Quantizer::new(15.0, 1.0);

// The state word has the stance in its lowest bits, and then these fields.
const STANCE_MASK: i32 = 0b111;
const MEDIUM_SHIFT: i32 = 3;
const MEDIUM_MASK: i32 = 0b11;
const ARMED: i32 = 1 << 5;
const RELOADING: i32 = 1 << 6;
const SHIELDED: i32 = 1 << 7;
const LEFT_HANDED: i32 = 1 << 8;
const LOWERED_SHIFT: i32 = 9;
const LOWERED_MASK: i32 = 0b1111;
const GUNNER: i32 = 1 << 13;
const LAMP: i32 = 1 << 14;
const INFRARED_LAMP: i32 = 1 << 15;

/// What only some clients may know of other players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlayerDisclosure {
    pub health: bool,
    pub infrared: bool,
}

impl PlayerDisclosure {
    /// Zeroes whatever is not disclosed in a player's words.
    pub fn redact(self, words: &mut EntityWords) {
        if !self.health {
            words[HEALTH_WORD] = 0;
        }
        if !self.infrared {
            words[STATE_WORD] &= !INFRARED_LAMP;
        }
    }
}

pub fn pack(figure: &PlayerFigure, content: &Content) -> [i32; 22] {
    let [x, y, z] = METRES.pack_vec3(figure.position);
    let state = figure.stance as i32
        | (figure.gait.medium as i32) << MEDIUM_SHIFT
        | flag(figure.is_armed, ARMED)
        | flag(figure.is_reloading, RELOADING)
        | flag(figure.is_shielded, SHIELDED)
        | flag(figure.is_gunner, GUNNER)
        | figure
            .lit_lamp(content)
            .map_or(0, |lamp| if lamp.infrared { INFRARED_LAMP } else { LAMP })
        | flag(figure.is_left_handed, LEFT_HANDED)
        | LOWERED.pack(figure.lowered) << LOWERED_SHIFT;
    let [gesture_kind, gesture_ticks, gesture_length] = match figure.gesture {
        Some(gesture) => [gesture.kind as i32 + 1, gesture.ticks as i32, gesture.length as i32],
        None => [0; 3],
    };
    let held = pack_held(figure.held, figure.attachments, content);
    // A dead player must never round to a living one.
    let fallen = FRACTION.pack(figure.fallen).max(i32::from(figure.fallen > 0.0));
    [
        x,
        z,
        y,
        DEGREES.pack(figure.look.yaw),
        DEGREES.pack(figure.look.pitch),
        PHASE.pack(figure.gait.phase),
        pack_velocity(figure),
        HEIGHT.pack(figure.eye_height),
        FRACTION.pack(figure.lean),
        FRACTION.pack(figure.aim_alpha),
        state,
        gesture_ticks,
        fallen,
        figure.health.map_or(0, |health| health.ceil() as i32 + 1),
        gesture_kind,
        gesture_length,
        held[0],
        held[1],
        held[2],
        figure.team.map_or(0, |team| team as i32 + 1),
        figure.teleports.into(),
        figure.seat.map_or(0, pack_seat),
    ]
}

pub fn unpack(words: &EntityWords, content: &Content) -> Option<PlayerFigure> {
    let [x, z, y, yaw, pitch, phase, velocity, eye_height, lean, aim, state, rest @ ..] = *words;
    let [gesture_ticks, fallen, health, gesture_kind, gesture_length, rest @ ..] = rest;
    let [first_pair, second_pair, third_pair, team, teleports, seat, ..] = rest;
    let (held, attachments) = unpack_held([first_pair, second_pair, third_pair], content);
    Some(PlayerFigure {
        position: METRES.unpack_vec3([x, y, z]),
        eye_height: HEIGHT.unpack(eye_height),
        lean: FRACTION.unpack(lean),
        look: ViewAngles { yaw: DEGREES.unpack(yaw), pitch: DEGREES.unpack(pitch) },
        stance: Stance::from_repr((state & STANCE_MASK) as usize)?,
        gait: Gait {
            speed: SPEED.unpack(velocity & ((1 << HEADING_SHIFT) - 1)),
            heading: DEGREES.unpack(yaw) + HEADING.unpack(velocity >> HEADING_SHIFT),
            phase: PHASE.unpack(phase),
            medium: MovementMedium::from_repr((state >> MEDIUM_SHIFT & MEDIUM_MASK) as usize)?,
        },
        held,
        is_armed: state & ARMED != 0,
        aim_alpha: FRACTION.unpack(aim),
        lowered: LOWERED.unpack(state >> LOWERED_SHIFT & LOWERED_MASK),
        attachments,
        is_lamp_on: state & (LAMP | INFRARED_LAMP) != 0,
        gesture: unpack_gesture(gesture_kind, gesture_ticks, gesture_length),
        is_reloading: state & RELOADING != 0,
        fallen: FRACTION.unpack(fallen).abs(),
        is_left_handed: state & LEFT_HANDED != 0,
        health: optional_index(health).map(|health| (health as f32).min(FULL_HEALTH)),
        team: optional_index(team).and_then(Team::from_repr),
        is_shielded: state & SHIELDED != 0,
        teleports: teleports as u8,
        seat: unpack_seat(seat),
        is_gunner: state & GUNNER != 0,
        vehicle_rotation: Quat::IDENTITY,
    })
}

fn pack_velocity(figure: &PlayerFigure) -> i32 {
    let speed = SPEED.pack(figure.gait.speed);
    let heading = HEADING.pack(wrap_degrees(figure.gait.heading - figure.look.yaw));
    if speed > 0 { speed | heading << HEADING_SHIFT } else { 0 }
}

fn unpack_gesture(kind: i32, ticks: i32, length: i32) -> Option<HandGesture> {
    let kind = GestureKind::from_repr(optional_index(kind)?)?;
    let length = length.unsigned_abs();
    Some(HandGesture { kind, ticks: ticks.unsigned_abs().min(length), length })
}

fn pack_seat(seat: VehicleSeat) -> i32 {
    1 + i32::from(u16::from_le_bytes([seat.index, seat.vehicle.0]))
}

fn unpack_seat(word: i32) -> Option<VehicleSeat> {
    let [index, vehicle] = (optional_index(word)? as u16).to_le_bytes();
    Some(VehicleSeat { vehicle: VehicleId(vehicle), index })
}
