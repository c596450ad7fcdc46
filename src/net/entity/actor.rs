//! A zombie or a target on the wire. Its health stays on the server, and the client works out its velocity.

use super::words::{DEGREES, EntityWords, FINE, OBJECT_METRES, Quantizer, flag};
use crate::base::Tick;
use crate::sim::{Actor, ActorKind, ActorSpawnKind, Gait, ZOMBIE_STEPS, ZombieKind};

// These are the values of the kind word. Each kind of zombie has its own, from `FIRST_ZOMBIE` on.
const PLATE: i32 = 0;
const DUMMY: i32 = 1;
const MARKER: i32 = 2;
const FIRST_ZOMBIE: i32 = 3;

// These are the fields of the state word.
const ALERTED: i32 = 1;
const DOWN: i32 = 1 << 1;
const WALKING: i32 = 1 << 2;
const SWING_SHIFT: i32 = 3;

const SWING: Quantizer = Quantizer::new(36.0, 1.0);
/// The phase is sent as its lead over the clock, which stays the same for as long as the cadence does.
const PHASE_LEAD: Quantizer = Quantizer::new(128.0, 1.0);

/// Returns the phase of a gait that has kept the actor's cadence since tick 0.
fn clock_phase(actor: &Actor, tick: Tick) -> f32 {
    (f64::from(tick.0) * f64::from(actor.cycles_per_tick()) % f64::from(Gait::WRAP_CYCLES)) as f32
}

struct ActorQuantizers {
    metres: Quantizer,
    degrees: Quantizer,
    radians: Quantizer,
}

impl ActorQuantizers {
    const TARGET: Self = Self { metres: OBJECT_METRES, degrees: DEGREES, radians: FINE };
    /// Zombies are packed coarsely, so that a third of a second of running takes one byte.
    const ZOMBIE: Self = Self {
        metres: Quantizer::new(ZOMBIE_STEPS, 20_000.0),
        degrees: Quantizer::new(1.0 / 6.0, 720.0),
        radians: Quantizer::new(30.0, 30.0),
    };

    fn for_kind(kind: i32) -> Self {
        if kind >= FIRST_ZOMBIE { Self::ZOMBIE } else { Self::TARGET }
    }
}

pub fn pack(actor: &Actor, tick: Tick) -> [i32; 10] {
    let (kind, diameter) = match actor.kind {
        ActorKind::Plate { diameter } => (PLATE, diameter),
        ActorKind::Dummy { .. } => (DUMMY, 0.0),
        ActorKind::Marker => (MARKER, 0.0),
        ActorKind::Zombie { zombie_kind, .. } => (FIRST_ZOMBIE + zombie_kind as i32, 0.0),
    };
    let ActorQuantizers { metres, degrees, radians } = ActorQuantizers::for_kind(kind);
    let [x, y, z] = metres.pack_vec3(actor.position);
    let state = flag(actor.is_alerted, ALERTED)
        | flag(actor.is_down(), DOWN)
        | flag(actor.gait.speed > 0.1, WALKING)
        | SWING.pack(actor.swing) << SWING_SHIFT;
    [
        x,
        z,
        y,
        degrees.pack(actor.yaw),
        state,
        radians.pack(actor.tilt),
        radians.pack(actor.tilt_speed),
        PHASE_LEAD.pack((actor.gait.phase - clock_phase(actor, tick)).rem_euclid(1.0)),
        kind,
        FINE.pack(diameter),
    ]
}

pub fn unpack(words: &EntityWords, tick: Tick) -> Option<Actor> {
    let [x, z, y, yaw, state, tilt, tilt_speed, phase_lead, kind, diameter, ..] = *words;
    let ActorQuantizers { metres, degrees, radians } = ActorQuantizers::for_kind(kind);
    let position = metres.unpack_vec3([x, y, z]);
    let yaw = degrees.unpack(yaw);
    let mut actor = match kind {
        ..=PLATE => Actor::plate(position, FINE.unpack(diameter.max(1))),
        DUMMY => Actor::spawned(ActorSpawnKind::Dummy, position, yaw),
        MARKER => Actor::spawned(ActorSpawnKind::Marker, position, yaw),
        FIRST_ZOMBIE.. => {
            let zombie = ZombieKind::from_repr((kind - FIRST_ZOMBIE) as usize)?;
            Actor::spawned(ActorSpawnKind::Zombie(zombie), position, yaw)
        }
    };
    // The client needs only to know whether these two are zero.
    if let ActorKind::Zombie { ticks_down, .. } = &mut actor.kind {
        *ticks_down = (state & DOWN).unsigned_abs();
    }
    actor.gait.speed = if state & WALKING != 0 { 1.0 } else { 0.0 };
    actor.tilt = radians.unpack(tilt);
    actor.tilt_speed = radians.unpack(tilt_speed);
    actor.is_alerted = state & ALERTED != 0;
    actor.swing = SWING.unpack(state >> SWING_SHIFT);
    actor.gait.phase =
        (clock_phase(&actor, tick) + PHASE_LEAD.unpack(phase_lead)).rem_euclid(Gait::WRAP_CYCLES);
    Some(actor)
}
