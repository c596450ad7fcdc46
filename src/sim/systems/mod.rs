//! The rules that span several parts of the `World`, as plain functions over it.
//!
//! `commands::run_command` and `tick::step` are the two ways in that every tick takes. The server
//! calls the rest to carry out requests, and a mode's hooks may call any of them.

mod additions;
pub mod airdrop;
pub mod batteries;
mod beds;
pub mod bullets;
pub mod combat;
pub mod commands;
pub mod construction;
pub mod danger;
pub mod explosions;
mod fixtures;
mod harvesting;
pub mod items;
pub mod night;
pub mod persistence;
pub mod placing;
pub mod progression;
pub mod raiders;
pub mod rejoining;
pub mod resting;
pub mod seats;
pub mod siege;
pub mod spawning;
mod spikes;
pub mod story;
pub mod tick;
mod using;
mod vehicle_damage;
mod vehicle_pushing;
pub(super) mod weather;
mod wildlife;
mod zombie_attacks;
pub mod zombie_spawning;
