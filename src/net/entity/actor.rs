//! A zombie, an animal or a target on the wire. Its health stays on the server, and the client works out its velocity.

use super::words::{DEGREES, EntityWords, FINE, OBJECT_METRES, Quantizer, flag};
use crate::base::Tick;
use crate::content::CreatureDefId;
use crate::sim::{Actor, ActorKind, Creature, Gait, ZOMBIE_STEPS, ZombieKind};

// These are the values of the kind word. Each kind of zombie has its own, from `FIRST_ZOMBIE` on.
const PLATE: i32 = 0;
const DUMMY: i32 = 1;
const MARKER: i32 = 2;
const ANIMAL: i32 = 3;
const FIRST_ZOMBIE: i32 = 4;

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
    /// Zombies and animals are packed coarsely, so that a third of a second of running takes one byte.
    const ZOMBIE: Self = Self {
        metres: Quantizer::new(ZOMBIE_STEPS, 20_000.0),
        degrees: Quantizer::new(1.0 / 6.0, 720.0),
        radians: Quantizer::new(30.0, 30.0),
    };

    fn for_kind(kind: i32) -> Self {
        if kind >= ANIMAL { Self::ZOMBIE } else { Self::TARGET }
    }
}

/// The word holds the three cadences in seven bits each, and above them the id. It is never 0, since no cadence is.
fn pack_creature(Creature { def, cadences }: Creature) -> i32 {
    cadences.into_iter().fold(i32::from(def.0), |word, cadence| word << 7 | i32::from(cadence))
}

fn unpack_creature(word: i32) -> Option<Creature> {
    let cadences = [14, 7, 0].map(|shift| (word >> shift) as u8 & Creature::MAX_CADENCE);
    (word > 0).then_some(Creature { def: CreatureDefId((word >> 21) as u16), cadences })
}

pub fn pack(actor: &Actor, tick: Tick) -> [i32; 10] {
    let creature = actor.creature.map_or(0, pack_creature);
    let (kind, variety) = match actor.kind {
        ActorKind::Plate { diameter } => (PLATE, FINE.pack(diameter)),
        ActorKind::Dummy { .. } => (DUMMY, 0),
        ActorKind::Marker => (MARKER, 0),
        ActorKind::Animal { .. } => (ANIMAL, creature),
        ActorKind::Zombie { zombie_kind, .. } => (FIRST_ZOMBIE + zombie_kind as i32, creature),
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
        variety,
    ]
}

pub fn unpack(words: &EntityWords, tick: Tick) -> Option<Actor> {
    let [x, z, y, yaw, state, tilt, tilt_speed, phase_lead, kind, variety, ..] = *words;
    let ActorQuantizers { metres, degrees, radians } = ActorQuantizers::for_kind(kind);
    let position = metres.unpack_vec3([x, y, z]);
    let yaw = degrees.unpack(yaw);
    let mut actor = match kind {
        ..=PLATE => Actor::plate(position, FINE.unpack(variety.max(1))),
        DUMMY => Actor::at_rest(ActorKind::Dummy { health: 1.0, ticks_down: 0 }, position, yaw),
        MARKER => Actor::at_rest(ActorKind::Marker, position, yaw),
        ANIMAL => Actor::at_rest(ActorKind::Animal { health: 1.0, ticks_down: 0 }, position, yaw),
        FIRST_ZOMBIE.. => {
            let zombie_kind = ZombieKind::from_repr((kind - FIRST_ZOMBIE) as usize)?;
            Actor::at_rest(
                ActorKind::Zombie { zombie_kind, health: 1.0, ticks_down: 0 },
                position,
                yaw,
            )
        }
    };
    actor.creature = unpack_creature(variety).filter(|_| actor.roams());
    // The client needs only to know whether these two are zero.
    if let ActorKind::Zombie { ticks_down, .. } | ActorKind::Animal { ticks_down, .. } =
        &mut actor.kind
    {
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
