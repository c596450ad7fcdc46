//! The rules that span several parts of the `World`, as plain functions over it.
//!
//! `commands::run_command` and `tick::step` are the two ways in that every tick takes. The server
//! calls the rest to carry out requests, and a mode's hooks may call any of them.

pub mod batteries;
pub mod bullets;
pub mod combat;
pub mod commands;
pub mod construction;
pub mod danger;
pub mod explosions;
mod harvesting;
pub mod items;
pub mod night;
pub mod persistence;
pub mod placing;
pub mod progression;
pub mod rejoining;
pub mod seats;
pub mod spawning;
pub mod tick;
mod using;
mod vehicle_damage;
mod vehicle_pushing;
pub(super) mod weather;
pub mod zombie_spawning;
