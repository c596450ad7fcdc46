//! The typed form of every console command. `table.rs` has their syntax.

use glam::{Vec2, Vec3};

use crate::base::{TimeOfDay, ViewAngles};

/// A parsed line. The commands outside the families run both at a player's machine and at a dedicated
/// server's terminal, and so are handled in `app/script/handlers.rs` and `app/dedicated/terminal.rs`.
#[derive(Clone, Debug, PartialEq)]
pub enum ConsoleCommand {
    Admin(AdminCommand),
    Gameplay(GameplayCommand),
    Input(ScriptedInputCommand),
    Camera(FreeCameraCommand),
    Frontend(FrontendCommand),
    Local(LocalCommand),
    Get { key: String },
    Wait { ticks: u32 },
    Players,
    State,
    Pieces,
    Help,
    Quit,
}

/// A command for the game at a player's machine. It is handled in `app/script/handlers.rs`.
#[derive(Clone, Debug, PartialEq)]
pub enum LocalCommand {
    Character {
        feature: String,
        choice: String,
    },
    Set {
        key: String,
        value: String,
    },
    /// Sets every graphics option from the tier with this name or file.
    LoadTier(String),
    SaveTier(String),
    Hitch {
        seconds: f64,
    },
    /// Makes the lines that follow act as this local player, counted from 1.
    Seat(usize),
    /// Sets the number of local players.
    Seats(usize),
    /// Ends a profile's setup. `app/profiling/scenarios.rs` splits the script here.
    StartTiming,
    Settings,
    Places,
}

/// A command that runs on the server, for admins only. It is handled in `server/admin_commands.rs`.
///
/// A `player` of `None` is whoever gave the command.
#[derive(Clone, Debug, PartialEq)]
pub enum AdminCommand {
    Mode {
        mode: String,
        map: Option<String>,
    },
    Moderation(ModerationCommand),
    Save,
    /// Completes the step of the story that has this id.
    Story(String),
    Airdrop,
    Township {
        count: usize,
        center: Vec2,
    },
    Time(TimeOfDay),
    Weather(String),
    Wind {
        speed: f32,
        bearing: f32,
    },
    Moon {
        days: f32,
    },
    Give {
        item: String,
        count: u16,
        player: Option<String>,
    },
    Teleport(Vec3, Option<String>),
    Horde {
        size: usize,
        player: Option<String>,
    },
    Xp {
        amount: i32,
        player: Option<String>,
    },
    Reputation {
        amount: i32,
        player: Option<String>,
    },
    Spawn {
        kind: String,
        position: Vec3,
    },
    Damage {
        amount: f32,
        player: Option<String>,
    },
    Explode {
        at: Vec3,
        radius: f32,
    },
    SetRule {
        key: String,
        value: String,
    },
    Permit {
        permission: String,
        player: Option<String>,
        is_granted: bool,
    },
}

/// An admin's command for access, moderation or plugins. It is handled in `server/admin_commands.rs`.
#[derive(Clone, Debug, PartialEq)]
pub enum ModerationCommand {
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

/// A command that any player may give. `app/script/requests.rs` turns it into a `PlayerRequest`.
#[derive(Clone, Debug, PartialEq)]
pub enum GameplayCommand {
    Equip(String),
    Unequip,
    Attach(String),
    /// Empties a mount of the held gun, which by default is the sight's.
    Detach(Option<String>),
    Zoom(f32),
    Zero {
        metres: u16,
    },
    /// Starts a stage of the trials, counted from 1.
    Trial(u8),
    /// Drops an item, which by default is the one in hand.
    Drop(Option<String>),
    Wear(String),
    Unwear(String),
    /// Moves an item between two inventory cells, each given as page, column and row.
    Move {
        from: [u8; 3],
        to: [u8; 3],
        is_turned: bool,
    },
    /// Picks up the nearest dropped item of this kind.
    Take(String),
    TakeAll,
    Consume(String),
    Split(String),
    /// The slot counts from 1. With no item, it is emptied.
    Hotbar {
        slot: u8,
        item: Option<String>,
    },
    Pin(Vec2),
    /// Sets a cosmetic toggle, or flips it if `is_on` is `None`.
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

/// A command that stands in for the keys or the mouse. It is handled in `app/script/handlers.rs`.
#[derive(Clone, Debug, PartialEq)]
pub enum ScriptedInputCommand {
    Look(ViewAngles),
    Mouse(Vec2),
    /// Raises a free-standing foundation's ghost by this many notches of the wheel.
    Lift(i8),
    Press(String),
    Release(String),
    Tap(String),
}

/// A command for the free camera. It is handled in `app/session/local_player.rs`.
#[derive(Clone, Debug, PartialEq)]
pub enum FreeCameraCommand {
    /// Sets a camera tool, or flips it if `is_on` is `None`.
    Switch {
        tool: String,
        is_on: Option<bool>,
    },
    Off,
    /// Moves the free camera to a pose, or prints its pose if none is given.
    Pose(Option<String>),
    Fly {
        seconds: f32,
    },
}

/// A command for the renderer or the UI. It is handled in `app/frontend/commands.rs`.
#[derive(Clone, Debug, PartialEq)]
pub enum FrontendCommand {
    Show(ToggleablePanel, bool),
    Inventory(bool),
    Screenshot(String),
    Passes,
    LoseGpu,
    /// Opens the page with this name, or closes the menu if the name is `off`.
    Menu(String),
    Freeze(FreezeMode),
    View(String),
    Capture(bool),
    KeepRecording,
    ListHitches,
    PickFrame(FrameChoice),
    /// Writes a frame's view as a script, by default into the data folder.
    SaveView(Option<String>),
    FrameGraph,
    PickTexture {
        pass: String,
        resource: String,
        texel: Option<[u32; 2]>,
    },
    PickModel([u32; 2]),
    ReloadShaders,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FreezeMode {
    Off,
    On,
    /// The flight recorder freezes itself at the next hitch.
    Spike,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameChoice {
    /// The frame that came this many before the newest.
    Ago(usize),
    WorstHitch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToggleablePanel {
    Hud,
    Guide,
    Profiler,
    Inspector,
}
