use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::{Guid, Look, PlayerId, Tick, TimeOfDay};
use crate::content::Slot;
use crate::sim::{
    Actor, ActorId, Command, Event, Gait, Kit, Mode, Pawn, Pose, Refusal, Rules, Space, Stance,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToServer {
    Command(Command),
    /// Each gets one `Answer`, in order.
    Request(Request),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// `None` empties the hands.
    Equip(Option<Guid>),
    /// `None` takes the sight off.
    Attach(Option<Guid>),
    Wear(Guid),
    Unwear(Slot),
    /// A console line that changes the world.
    Admin(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToClient {
    /// Comes first, and again whenever the mode starts afresh. A snapshot follows.
    Welcome {
        mode: Mode,
        seed: u64,
    },
    Snapshot(Box<Snapshot>),
    /// Comes when it changes.
    Kit(Box<Kit>),
    Events(Vec<Event>),
    /// Comes after the snapshot and the kit that show its effect.
    Answer(Result<(), Refusal>),
}

/// The world as one client may see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub tick: Tick,
    pub time: TimeOfDay,
    pub rules: Rules,
    /// The client's own, after its command numbered `acknowledged`.
    pub pawn: Pawn,
    pub acknowledged: u32,
    /// Changes when the server did something to the pawn that no command asked for.
    pub interventions: u32,
    pub actors: Vec<(ActorId, Actor)>,
    pub bystanders: Vec<(PlayerId, Bystander)>,
}

/// Another player, as far as they can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bystander {
    pub position: Vec3,
    pub eye_height: f32,
    pub look: Look,
    pub stance: Stance,
    pub gait: Gait,
    pub gun: Option<Guid>,
    pub sight: Option<Guid>,
    /// The glasses that they have switched on.
    pub lit_glasses: Option<Guid>,
}

impl Bystander {
    pub fn of(pawn: &Pawn, space: &Space, lit_glasses: Option<Guid>) -> Self {
        Self {
            position: pawn.motion.position,
            eye_height: pawn.motion.eye_height,
            look: pawn.look(),
            stance: pawn.motion.stance,
            gait: pawn.motion.gait(space),
            gun: pawn.weapon.map(|weapon| weapon.gun),
            sight: pawn.weapon.and_then(|weapon| weapon.sight),
            lit_glasses,
        }
    }

    pub fn pose(&self) -> Pose {
        Pose::person(
            self.gait,
            self.eye_height,
            Look::NORTH.pitch - self.look.pitch,
            self.gun.is_some(),
        )
    }
}
