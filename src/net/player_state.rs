//! The part of a snapshot that is about the receiving player.

use serde::{Deserialize, Serialize};

use crate::base::TimeOfDay;
use crate::sim::{GameRules, ModeState, Pawn, PermissionSet, PlayerCareer, RestState};

/// A client's own player, and the rules that it plays by. Unlike an entity it is never quantised,
/// because prediction must restart from exactly what the server has.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerState {
    pub rules: GameRules,
    pub permissions: PermissionSet,
    pub is_admin: bool,
    /// The rules and any lever decide this between them.
    pub bullets_fly: bool,
    /// The battery of the player's tubes has this percentage left.
    pub battery: u8,
    pub rest: RestState,
    pub loadout: u8,
    pub career: PlayerCareer,
    /// The pawn as it was after the command numbered `acked_sequence`.
    pub pawn: Pawn,
    pub acked_sequence: u32,
    /// This count changes when the server does something to the pawn that no command asked for.
    pub interventions: u32,
    pub time: TimeOfDay,
    pub mode_state: ModeState,
}
