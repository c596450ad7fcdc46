use serde::{Deserialize, Serialize};

use super::delta::Changes;
use super::link::{Lane, Message};
use super::{Batch, Dressing, Receipt, ServerLink, Shot};
use crate::base::{Guid, PlayerId, Tick, TimeOfDay};
use crate::content::Slot;
use crate::content::map::PropId;
use crate::sim::building::{PieceId, Plan};
use crate::sim::{
    Arena, Career, Cell, Character, Command, Destination, Event, Kit, LooseId, Mount, Pawn,
    Permissions, Place, Refusal, Remains, Reputation, Rules, Score, Skill, Standing, Store, Team,
    Toggle,
};

/// 30 snapshots a second.
pub const TICKS_A_SNAPSHOT: u32 = 2;
/// In letters.
pub const LONGEST_CHAT: usize = 160;
/// Of a text in a message, however many bytes its letters take.
pub const LONGEST_WORDS: usize = 1000;
pub const MOST_REPEATED_COMMANDS: usize = 8;

/// Somebody who has proved who they are, and wants to play.
pub struct Applicant {
    pub id: PlayerId,
    pub name: String,
    pub link: ServerLink,
}

/// Nothing here says who asks, so a client can act only as itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToServer {
    /// The newest few, oldest first, so that one which is lost comes with the next.
    Commands(Vec<Command>, Receipt),
    /// Each gets one `Answer`, in order.
    Request(Request),
}

impl Message for ToServer {
    const LONGEST: usize = 1024;

    fn lane(&self) -> Lane {
        if let Self::Commands(..) = self { Lane::Fast } else { Lane::Sure }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// `None` empties the hands.
    Equip(Option<Guid>),
    Attach(Guid),
    Detach(Mount),
    /// `None` is what is in hand.
    Drop(Option<Guid>),
    DropFrom(Cell),
    Hold(Cell),
    Move(Cell, Place),
    Take(LooseId, Destination),
    /// Wears what is in the cell, or with `Cell::NOTHING` takes the garment off.
    Swap(Slot, Cell),
    /// Takes a garment off into a place, or else onto the ground.
    Shed(Slot, Option<Place>),
    /// With the piece in hand.
    Build(Plan),
    /// The workzone: moves a piece, or with no plan removes it.
    Rework(PieceId, Option<Plan>),
    /// By id or name, as the console takes them.
    Invite(String),
    AcceptInvitation,
    LeaveGroup,
    /// The item to make.
    Craft(Guid),
    Learn(Skill),
    Toggle(Toggle, bool),
    Character(Character),
    /// By its place among the content's.
    Loadout(u8),
    SwitchTeam,
    /// What starts with a slash is a command.
    Say {
        text: String,
        to_team: bool,
    },
    /// A console line that changes the world.
    Admin(String),
}

impl Request {
    pub fn fits_a_message(&self) -> bool {
        size_of_encoded(self) < ToServer::LONGEST
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToClient {
    /// Comes first, and again whenever the mode starts afresh.
    Welcome(Box<Welcome>),
    Snapshot(Box<Snapshot>),
    /// Comes when it changes, but for the rounds of the gun in hand, which the pawn tells.
    Kit(Box<Kit>),
    /// Those that must not be missed.
    Events(Vec<Event>),
    Dressing(PlayerId, Dressing),
    Pieces(Batch),
    /// Trees and rocks that have gone, or with `false` are back.
    Felled(Vec<(PropId, bool)>),
    /// The crate that the player has open.
    Store(Option<Store>),
    Fellowship(Fellowship),
    Remains(Remains),
    Roster {
        changed: Vec<Member>,
        gone: Vec<PlayerId>,
    },
    Notice(Notice),
    /// A part of what a console line prints. Its answer follows the last.
    Printed(String),
    /// The commands that plugins have added, each with what it does.
    Commands(Vec<(String, String)>),
    /// Its effect shows in snapshots from this tick on.
    Answer(Result<(), Refusal>, Tick),
}

impl Message for ToClient {
    const LONGEST: usize = 1 << 18;

    fn lane(&self) -> Lane {
        if let Self::Snapshot(_) = self { Lane::Fast } else { Lane::Sure }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub arena: Arena,
    pub seed: u64,
    /// Counts the times that a mode was started.
    pub round: u32,
    pub tick: Tick,
    pub own: Own,
    pub kit: Kit,
    pub roster: Vec<Member>,
}

/// What a client is told exactly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Own {
    pub rules: Rules,
    pub permissions: Permissions,
    pub is_admin: bool,
    pub loadout: u8,
    pub career: Career,
    /// After the command numbered `acknowledged`.
    pub pawn: Pawn,
    pub acknowledged: u32,
    /// Changes when the server did something to the pawn that no command asked for.
    pub interventions: u32,
    pub time: TimeOfDay,
    pub standing: Option<Standing>,
}

/// What has changed in the world, as far as one client may know and has room to be told.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub round: u32,
    pub changes: Changes,
    /// What others did since the last, which is only to be seen and heard.
    pub shots: Vec<Shot>,
    pub events: Vec<Event>,
}

/// One player's group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fellowship {
    /// Present or not.
    pub mates: Vec<PlayerId>,
    pub invited_by: Option<PlayerId>,
}

/// A line of the scoreboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub id: PlayerId,
    pub name: String,
    /// Its number among those in the game. Somebody else may have it later.
    pub connection: u16,
    pub reputation: Reputation,
    pub team: Option<Team>,
    pub score: Score,
    /// A bot has none.
    pub ping_ms: Option<u16>,
}

/// A line of the chat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    /// With no speaker, it is the server's.
    Said {
        by: Option<PlayerId>,
        text: String,
        to_team: bool,
    },
    Joined(String),
    Left(String),
}

pub fn size_of_encoded(value: &impl Serialize) -> usize {
    postcard::serialize_with_flavor(value, postcard::ser_flavors::Size::default())
        .unwrap_or_default()
}
