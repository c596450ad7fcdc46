use serde::{Deserialize, Serialize};

use crate::base::{Guid, PlayerId, Tick, TimeOfDay};
use crate::content::Slot;
use crate::sim::{
    Actor, ActorId, Command, Event, Figure, Kit, LooseId, Mode, Mount, Pawn, Permissions, Refusal,
    Rules, Strewn,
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
    Attach(Guid),
    Detach(Mount),
    /// `None` is what is in hand.
    Drop(Option<Guid>),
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
    pub permissions: Permissions,
    /// The client's own, after its command numbered `acknowledged`.
    pub pawn: Pawn,
    pub acknowledged: u32,
    /// Changes when the server did something to the pawn that no command asked for.
    pub interventions: u32,
    pub actors: Vec<(ActorId, Actor)>,
    pub bystanders: Vec<(PlayerId, Figure)>,
    pub loose: Vec<(LooseId, Strewn)>,
}
