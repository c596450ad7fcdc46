//! The table of what differs between modes. Unlike `GameRules`, no admin can change it.

use crate::base::{TICKS_PER_SECOND, TimeOfDay};
use crate::sim::world::dropped_items::LIFETIME_TICKS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MovementPlane {
    Free,
    /// Players and zombies keep to Z = 0, and are seen from the side. The map needs a `course`.
    SideOn,
}

/// What falls to the ground when a player dies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeathDrop {
    Nothing,
    /// The item in hand and one stack of its rounds fall, and the rest vanishes.
    HeldItem,
    /// All that the player carried falls, and their clothes too if the host's rules say so.
    Everything,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModeRules {
    pub default_map: &'static str,
    pub movement: MovementPlane,
    /// The time at which a running day starts, unless the map has its own. A world with neither stays at noon.
    pub day_from: Option<TimeOfDay>,
    /// The weather changes by itself. Otherwise it is clear and still, unless the host says so.
    pub changing_weather: bool,
    /// Bullets drop and drift, unless the host says otherwise.
    pub bullets_fly: bool,
    /// The map's levers let any player switch between instant and flying bullets.
    pub levers: bool,

    /// Players get hungry and thirsty, and can drink at wells and lakes.
    pub hunger: bool,
    /// Tubes and thermal sights run on batteries.
    pub batteries: bool,
    /// Trees and rocks can be harvested.
    pub harvest: bool,
    /// The map's sites keep their zombies.
    pub site_zombies: bool,
    /// Hordes hunt the players by night, and so nobody may skip to another time of day.
    pub hordes: bool,
    /// The map's story is played: locks hold, vehicles need parts, and raiders keep their posts.
    pub story: bool,
    /// A melee blow costs stamina, and is slower without any.
    pub tiring_blows: bool,
    /// A killed zombie may drop an item.
    pub zombie_loot: bool,

    /// The menus offer the rules of a match, and bots fill the empty places. The clock and the
    /// winner are not included: the mode's hooks keep them in `ModeState::Match`, as a skirmish's do.
    pub matches: bool,
    /// The map's trials are played, one stage at a time.
    pub stages: bool,
    /// The guide lists the steps of the tutorial.
    pub tutorial: bool,
    /// The goals of a first day are shown and rewarded.
    pub goals: bool,
    pub experience: bool,
    /// Killing a player changes the killer's reputation.
    pub bounties: bool,
    /// Players may form groups.
    pub groups: bool,
    /// Players choose a loadout, and start each life with it.
    pub loadouts: bool,
    /// Everybody is on one side: only friendly fire hurts, and a body never stays behind when its player leaves.
    pub is_cooperative: bool,

    /// A world file keeps the players, their pieces, what they dropped and the zombies.
    pub is_persistent: bool,
    /// The game is saved even when no world file is named.
    pub saves_by_default: bool,
    /// A world file keeps the difficulty.
    pub saves_difficulty: bool,
    /// A world file keeps clothes as worn. Otherwise they come back in the inventory.
    pub saves_wardrobe: bool,

    pub death_drop: DeathDrop,
    /// The dead may ask to respawn after this many ticks.
    pub min_respawn_ticks: u32,
    /// The dead respawn unasked after this many ticks.
    pub max_respawn_ticks: u32,
    /// A wreck goes after this many ticks, and one of the map's vehicles is then back at its spawn.
    pub vehicle_respawn_ticks: u32,
    /// What a player drops lies for this many ticks.
    pub dropped_item_ticks: u32,
}

impl ModeRules {
    /// Free play with no needs and no hordes. Each mode states how it differs from this.
    pub const SANDBOX: Self = Self {
        default_map: "range",
        movement: MovementPlane::Free,
        day_from: None,
        changing_weather: false,
        bullets_fly: false,
        levers: false,
        hunger: false,
        batteries: false,
        harvest: false,
        site_zombies: true,
        hordes: false,
        story: false,
        tiring_blows: false,
        zombie_loot: false,
        matches: false,
        stages: false,
        tutorial: false,
        goals: false,
        experience: true,
        bounties: true,
        groups: true,
        loadouts: false,
        is_cooperative: false,
        is_persistent: true,
        saves_by_default: false,
        saves_difficulty: false,
        saves_wardrobe: false,
        death_drop: DeathDrop::Everything,
        min_respawn_ticks: 3 * TICKS_PER_SECOND,
        max_respawn_ticks: 15 * TICKS_PER_SECOND,
        vehicle_respawn_ticks: 30 * TICKS_PER_SECOND,
        dropped_item_ticks: LIFETIME_TICKS,
    };

    pub fn is_side_on(&self) -> bool {
        self.movement == MovementPlane::SideOn
    }
}
