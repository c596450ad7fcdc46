use serde::{Deserialize, Serialize};

use super::delta::SnapshotDelta;
use super::link::{Channel, NetMessage};
use super::{AppearanceUpdate, PackedShot, PieceBatch, ServerLink, SnapshotAck};
use crate::base::{Guid, PlayerId, Tick, TimeOfDay};
use crate::content::ClothingSlot;
use crate::content::map::PropId;
use crate::sim::building::{PieceId, PlacementRequest};
use crate::sim::{
    Arena, AttachmentMount, Character, CosmeticToggle, DeathMarkers, DroppedItemId, GameEvent,
    GameRules, InventoryCell, ItemPlacement, MatchState, Pawn, PermissionSet, PickupDestination,
    PlayerCareer, PlayerCommand, PlayerKit, PlayerScore, Reputation, RequestRefusal, Skill,
    StorageContainer, Team,
};

/// 30 snapshots a second.
pub const TICKS_PER_SNAPSHOT: u32 = 2;
/// In letters.
pub const MAX_CHAT_CHARS: usize = 160;
/// Of a text in a message, however many bytes its letters take.
pub const MAX_TEXT_CHARS: usize = 1000;
pub const MAX_REDUNDANT_COMMANDS: usize = 8;

/// Somebody who has proved who they are, and wants to play.
pub struct IncomingPlayer {
    pub id: PlayerId,
    pub name: String,
    pub link: ServerLink,
}

/// Nothing here says who asks, so a client can act only as itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClientMessage {
    /// The newest few, oldest first, so that one which is lost comes with the next.
    Commands(Vec<PlayerCommand>, SnapshotAck),
    /// Each gets one `ScriptResult`, in order.
    Request(PlayerRequest),
}

impl NetMessage for ClientMessage {
    const MAX_BYTES: usize = 1024;

    fn channel(&self) -> Channel {
        if let Self::Commands(..) = self { Channel::Unreliable } else { Channel::Reliable }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PlayerRequest {
    /// `None` empties the hands.
    Equip(Option<Guid>),
    Attach(Guid),
    Detach(AttachmentMount),
    /// `None` is what is in hand.
    Drop(Option<Guid>),
    DropFrom(InventoryCell),
    Hold(InventoryCell),
    Move(InventoryCell, ItemPlacement),
    Take(DroppedItemId, PickupDestination),
    /// Wears what is in the cell, or with `Cell::NOTHING` takes the garment off.
    Wear(ClothingSlot, InventoryCell),
    /// Takes a garment off into a place, or else onto the ground.
    TakeOff(ClothingSlot, Option<ItemPlacement>),
    /// With the piece in hand.
    Build(PlacementRequest),
    /// The workzone: moves a piece, or with no plan removes it.
    EditPiece(PieceId, Option<PlacementRequest>),
    /// By id or name, as the console takes them.
    Invite(String),
    AcceptInvitation,
    LeaveGroup,
    /// The item to make.
    Craft(Guid),
    Learn(Skill),
    Toggle(CosmeticToggle, bool),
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

impl PlayerRequest {
    pub fn fits_in_message(&self) -> bool {
        encoded_size(self) < ClientMessage::MAX_BYTES
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ServerMessage {
    /// Comes first, and again whenever the mode starts afresh.
    Welcome(Box<WelcomeMessage>),
    Snapshot(Box<Snapshot>),
    /// Comes when it changes, but for the rounds of the gun in hand, which the pawn tells.
    Kit(Box<PlayerKit>),
    /// Those that must not be missed.
    Events(Vec<GameEvent>),
    Appearance(PlayerId, AppearanceUpdate),
    Pieces(PieceBatch),
    /// Trees and rocks that have gone, or with `false` are back.
    FelledProps(Vec<(PropId, bool)>),
    /// The crate that the player has open.
    OpenContainer(Option<StorageContainer>),
    Group(GroupState),
    Remains(DeathMarkers),
    Roster {
        changed: Vec<RosterEntry>,
        removed: Vec<PlayerId>,
    },
    Chat(ChatLine),
    /// A part of what a console line prints. Its answer follows the last.
    ConsoleOutput(String),
    /// The commands that plugins have added, each with what it does.
    PluginCommands(Vec<(String, String)>),
    /// Its effect shows in snapshots from this tick on.
    Response(Result<(), RequestRefusal>, Tick),
}

impl NetMessage for ServerMessage {
    const MAX_BYTES: usize = 1 << 18;

    fn channel(&self) -> Channel {
        if let Self::Snapshot(_) = self { Channel::Unreliable } else { Channel::Reliable }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WelcomeMessage {
    pub arena: Arena,
    pub seed: u64,
    /// Counts the times that a mode was started.
    pub round: u32,
    pub tick: Tick,
    pub player: PlayerState,
    pub kit: PlayerKit,
    pub roster: Vec<RosterEntry>,
}

/// What a client is told exactly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerState {
    pub rules: GameRules,
    pub permissions: PermissionSet,
    pub is_admin: bool,
    pub loadout: u8,
    pub career: PlayerCareer,
    /// After the command numbered `acknowledged`.
    pub pawn: Pawn,
    pub acked_sequence: u32,
    /// Changes when the server did something to the pawn that no command asked for.
    pub interventions: u32,
    pub time: TimeOfDay,
    pub standing: Option<MatchState>,
}

/// What has changed in the world, as far as one client may know and has room to be told.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub round: u32,
    pub delta: SnapshotDelta,
    /// What others did since the last, which is only to be seen and heard.
    pub shots: Vec<PackedShot>,
    pub events: Vec<GameEvent>,
}

/// One player's group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupState {
    /// Present or not.
    pub mates: Vec<PlayerId>,
    pub invited_by: Option<PlayerId>,
}

/// A line of the scoreboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RosterEntry {
    pub id: PlayerId,
    pub name: String,
    /// Its number among those in the game. Somebody else may have it later.
    pub connection: u16,
    pub reputation: Reputation,
    pub team: Option<Team>,
    pub score: PlayerScore,
    /// A bot has none.
    pub ping_ms: Option<u16>,
}

/// A line of the chat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ChatLine {
    /// With no speaker, it is the server's.
    Said {
        by: Option<PlayerId>,
        text: String,
        to_team: bool,
    },
    Joined(String),
    Left(String),
}

pub fn encoded_size(value: &impl Serialize) -> usize {
    postcard::serialize_with_flavor(value, postcard::ser_flavors::Size::default())
        .unwrap_or_default()
}
