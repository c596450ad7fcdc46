//! The rules of the game. Nothing here knows a clock, a file, a socket or a GPU, so the same seed
//! and commands give the same world.

mod actor;
mod aim;
mod body;
mod command;
mod event;
mod inventory;
mod kit;
mod motion;
mod pawn;
mod rack;
mod rules;
mod skill;
mod space;
mod stance;
mod trace;
mod walk;
mod wardrobe;
mod weapon;
mod world;

pub use actor::{Actor, ActorId, ActorKind, Spawnable};
pub use body::{Gait, Medium, Pose, Skeleton, Zone};
pub use command::{Button, Command};
pub use event::{Event, Hit, Struck};
pub use inventory::Item;
pub use kit::{Kit, Refusal};
pub use pawn::{Pawn, Surroundings};
pub use rack::pickup_in_reach;
pub use rules::{Mode, Rules, ScopeOverlay};
pub use space::{Ray, Space};
pub use stance::Stance;
pub use trace::trace;
pub use weapon::{Deed, Weapon};
pub use world::{Player, World};

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
