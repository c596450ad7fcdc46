//! The one command language of the console and of scripts: parsing, help and completion.
//!
//! Names of items, actions and settings stay text here. Whoever runs a command looks them up.

mod meaning;
mod parse;
mod syntax;

use glam::{Vec2, Vec3};
pub use parse::{parse, split_words};
pub use syntax::{CompletionKind, complete, help, is_command};

use crate::base::{TimeOfDay, ViewAngles};

#[derive(Clone, Debug, PartialEq)]
pub enum ConsoleCommand {
    /// Runs on the server, and needs admin.
    Admin(AdminCommand),
    /// One of the requests that any player makes.
    Gameplay(GameplayCommand),
    Character {
        feature: String,
        choice: String,
    },
    Input(ScriptedInputCommand),
    Camera(CameraCommand),
    Frontend(FrontendCommand),
    Set {
        key: String,
        value: String,
    },
    Get {
        key: String,
    },
    Wait {
        ticks: u32,
    },
    Hitch {
        seconds: f64,
    },
    /// Of those at this machine, from 1: who the lines that follow are for.
    Seat(usize),
    /// How many play at this machine.
    Seats(usize),
    Players,
    Settings,
    State,
    Places,
    Pieces,
    Help,
    Quit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AdminCommand {
    Mode { mode: String, map: Option<String> },
    Hosting(HostingCommand),
    Save,
    Township { count: usize, center: Vec2 },
    Time(TimeOfDay),
    Give { item: String, count: u16, player: Option<String> },
    Teleport(Vec3, Option<String>),
    Horde { size: usize, player: Option<String> },
    Xp { amount: i32, player: Option<String> },
    Reputation { amount: i32, player: Option<String> },
    Spawn { kind: String, position: Vec3 },
    Damage { amount: f32, player: Option<String> },
    Explode { at: Vec3, radius: f32 },
    SetRule { key: String, value: String },
    Permit { permission: String, player: Option<String>, is_granted: bool },
}

/// For running a server.
#[derive(Clone, Debug, PartialEq)]
pub enum HostingCommand {
    Admin { player: String, is_admin: bool },
    Allow { player: String, is_allowed: bool },
    AllowList(bool),
    Kick { player: String, reason: String },
    Ban { player: String, reason: String },
    Unban(String),
    Broadcast(String),
    Access,
    Plugins,
    Reload,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CameraCommand {
    /// Without a state, it flips the tool.
    Switch {
        tool: String,
        is_on: Option<bool>,
    },
    Off,
    /// Without a text, it prints one.
    Pose(Option<String>),
    Fly {
        seconds: f32,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum GameplayCommand {
    Equip(String),
    Unequip,
    Attach(String),
    /// Without a mount, the sight.
    Detach(Option<String>),
    /// Without an item, what is in hand.
    Drop(Option<String>),
    Wear(String),
    Unwear(String),
    /// From one cell to another, each a page and then a column and a row.
    Move {
        from: [u8; 3],
        to: [u8; 3],
        is_turned: bool,
    },
    /// The nearest of its kind, from the ground.
    Take(String),
    Toggle {
        toggle: String,
        is_on: Option<bool>,
    },
    Craft(String),
    Learn(String),
    Invite(String),
    AcceptInvitation,
    LeaveGroup,
    Loadout(String),
    SwitchTeam,
    Say {
        text: String,
        to_team: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScriptedInputCommand {
    Look(ViewAngles),
    Mouse(Vec2),
    /// Notches of the wheel, for a free-standing foundation.
    Lift(i8),
    Press(String),
    Release(String),
    Tap(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum FrontendCommand {
    Show(OverlayPanel, bool),
    Inventory(bool),
    Screenshot(String),
    Passes,
    LoseGpu,
    /// Opens the page with this name, or with `off` closes the menu.
    Menu(String),
    Freeze(bool),
    View(String),
    Capture(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OverlayPanel {
    Hud,
    Guide,
    Profiler,
}

/// Players at one machine.
pub const MAX_LOCAL_PLAYERS: usize = 4;

/// Keys that start with this are the server's rules, and the rest are the player's settings.
pub const RULE_PREFIX: &str = "rules.";
