//! Every message that crosses a link after the handshake.
//!
//! Messages are encoded by position, not by name, so any change here needs a new protocol number in
//! `quic/handshake.rs`.

use std::collections::BTreeSet;
use std::fmt;

use glam::Vec2;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::delta::SnapshotDelta;
use super::packet::Channel;
use super::{
    AppearanceUpdate, PackedPellet, PieceUpdateBatch, PlayerState, SnapshotAck, encoded_size,
};
use crate::base::{Guid, PlayerId, Tick, TimeOfDay};
use crate::content::ClothingSlot;
use crate::content::map::{AdditionId, FixtureId, PropId};
use crate::sim::building::{PieceId, PlacementPose};
use crate::sim::{
    Arena, AttachmentMount, Character, CosmeticToggle, DeathMarkers, DoorState, DroppedItemId,
    GameEvent, GameMode, InventoryCell, ItemPlacement, PickupDestination, PlaceMark, PlayerCommand,
    PlayerGear, PlayerScore, Reputation, RequestRefusal, SightAdjustment, Skill, StorageContainer,
    StoryState, Team, Weather,
};

pub const MAX_CHAT_CHARS: usize = 160;
/// A text of this many characters fits in a message, however many bytes each one takes.
pub const MAX_TEXT_CHARS: usize = 1000;
/// Each datagram from a client repeats up to this many unacknowledged commands.
pub const MAX_REDUNDANT_COMMANDS: usize = 8;

pub trait NetMessage: Serialize + DeserializeOwned {
    /// A longer encoded message closes the link.
    const MAX_BYTES: usize;

    fn channel(&self) -> Channel;
}

/// A message from a client to the server. None names its sender, so a client can act only as itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClientMessage {
    /// The newest unacknowledged commands, oldest first, so that a lost one arrives with the next.
    Commands(Vec<PlayerCommand>, SnapshotAck),
    /// Each request gets one `ServerMessage::Response`, in order.
    Request(PlayerRequest),
}

impl NetMessage for ClientMessage {
    const MAX_BYTES: usize = 1024;

    fn channel(&self) -> Channel {
        match self {
            Self::Commands(..) => Channel::Unreliable,
            Self::Request(_) => Channel::Reliable,
        }
    }
}

/// Something that a player asks the server to do, which the server may refuse.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PlayerRequest {
    /// Takes an item in hand. `None` empties the hands.
    Equip(Option<Guid>),
    Attach(Guid),
    Detach(AttachmentMount),
    AdjustSight(SightAdjustment),
    /// Starts a stage of the trials, counted from 0, for everybody.
    Trial(u8),
    /// Drops an item. `None` drops the one in hand.
    Drop(Option<Guid>),
    DropFrom(InventoryCell),
    Hold(InventoryCell),
    Move(InventoryCell, ItemPlacement),
    /// Takes all that fits from the open container.
    TakeAll,
    /// Eats, drinks or applies what is in the cell.
    Consume(InventoryCell),
    Split(InventoryCell),
    /// Puts a kind of item in a slot of the hotbar, counted from 0, or with `None` takes it off.
    AssignHotbar(Guid, Option<u8>),
    /// Pins a place on the map, or takes away the pin that is there.
    TogglePin(Vec2),
    Take(DroppedItemId, PickupDestination),
    /// Wears what is in the cell, or with `InventoryCell::NOTHING` takes the garment off.
    Wear(ClothingSlot, InventoryCell),
    /// Takes a garment off into the inventory, or with `None` onto the ground.
    TakeOff(ClothingSlot, Option<ItemPlacement>),
    /// Builds the piece that is in hand.
    Build(PlacementPose),
    /// Moves a piece in the workzone, or with `None` removes it.
    EditPiece(PieceId, Option<PlacementPose>),
    /// Invites a player to the group, by id or by name.
    Invite(String),
    AcceptInvitation,
    LeaveGroup,
    /// Crafts the item with this GUID.
    Craft(Guid),
    Learn(Skill),
    Toggle(CosmeticToggle, bool),
    Character(Character),
    /// Chooses a loadout by its index in the content.
    Loadout(u8),
    SwitchTeam,
    /// Sends a chat line. One that starts with a slash is a command.
    Say {
        text: String,
        to_team: bool,
    },
    /// Runs a line that an admin has typed.
    ConsoleLine(String),
    Admin(AdminRequest),
}

/// What an admin's keys and menus can order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AdminRequest {
    SetTime(TimeOfDay),
    SetRule { key: String, value: String },
    Restart { mode: GameMode, map: String },
}

/// The server's log words a request as the console line that does the same.
impl fmt::Display for AdminRequest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SetTime(time) => write!(out, "time {time}"),
            Self::SetRule { key, value } => write!(out, "set {key} {value}"),
            Self::Restart { mode, map } => write!(out, "mode {mode} {map}"),
        }
    }
}

impl PlayerRequest {
    pub fn fits_in_message(&self) -> bool {
        encoded_size(self) < ClientMessage::MAX_BYTES
    }
}

/// A message from the server to one client. All but snapshots are reliable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ServerMessage {
    /// This message comes first, and again whenever a mode starts.
    Welcome(Box<WelcomeMessage>),
    Snapshot(Box<Snapshot>),
    /// The gear is sent when it changes, except for the held gun's rounds, which the pawn carries.
    Gear(Box<PlayerGear>),
    /// Events that the client must not miss. Cosmetic ones go in snapshots.
    Events(Vec<GameEvent>),
    Appearance(PlayerId, AppearanceUpdate),
    Pieces(PieceUpdateBatch),
    /// Trees and rocks that have been felled, or with `false` have come back.
    FelledProps(Vec<(PropId, bool)>),
    Doors(Vec<(FixtureId, DoorState)>),
    Story(Box<StoryState>),
    /// The pins of the player and of their group.
    Pins(Vec<Vec2>),
    /// The container that the player has open.
    OpenContainer(Option<StorageContainer>),
    Group(GroupState),
    DeathMarkers(DeathMarkers),
    PlaceMarks(Vec<PlaceMark>),
    Roster {
        changed: Vec<RosterEntry>,
        removed: Vec<PlayerId>,
    },
    /// The client steps the weather by itself until the next of these.
    Weather(Weather),
    Chat(ChatLine),
    /// A part of a console line's output. The `Response` follows the last part.
    ConsoleOutput(String),
    /// The name and the description of each command that plugins have added.
    PluginCommands(Vec<(String, String)>),
    /// The result of the oldest open request, and the tick from which snapshots show its effect.
    Response(Result<(), RequestRefusal>, Tick),
}

impl NetMessage for ServerMessage {
    const MAX_BYTES: usize = 1 << 18;

    fn channel(&self) -> Channel {
        if let Self::Snapshot(_) = self { Channel::Unreliable } else { Channel::Reliable }
    }
}

/// All that a client needs to build the map and start predicting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WelcomeMessage {
    pub arena: Arena,
    pub seed: u64,
    pub left_out: BTreeSet<AdditionId>,
    /// The round goes up each time that a mode starts. Every snapshot carries it.
    pub round: u32,
    pub tick: Tick,
    pub weather: Weather,
    pub player: PlayerState,
    pub gear: PlayerGear,
    pub roster: Vec<RosterEntry>,
}

/// The changes in the world that one client may see and has the bandwidth for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub round: u32,
    pub delta: SnapshotDelta,
    /// These shots and events are cosmetic, so they are not sent again if the snapshot is lost.
    pub shots: Vec<PackedPellet>,
    pub events: Vec<GameEvent>,
}

/// One player's group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupState {
    /// The other members, including those who are offline.
    pub mates: Vec<PlayerId>,
    pub invited_by: Option<PlayerId>,
}

/// A line of the scoreboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RosterEntry {
    pub id: PlayerId,
    pub name: String,
    /// The player's connection number, which may be reused after they leave.
    pub connection: u16,
    pub reputation: Reputation,
    pub team: Option<Team>,
    pub score: PlayerScore,
    /// A bot has no ping.
    pub ping_ms: Option<u16>,
    /// A raider is listed only for their name and their clothes, and is on no scoreboard.
    pub is_raider: bool,
}

/// A line of the chat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ChatLine {
    /// A line with no speaker comes from the server.
    Said {
        by: Option<PlayerId>,
        text: String,
        to_team: bool,
    },
    Joined(String),
    Left(String),
}
