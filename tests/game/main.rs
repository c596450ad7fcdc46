//! The built program, used as a person or a script would use it.

#![cfg(feature = "client")]

mod action;
mod ballistics;
mod bodies;
#[cfg(target_os = "linux")]
mod browser;
mod building;
mod cameras;
mod clothes;
mod command_line;
mod course;
mod defaults;
mod diagnostics;
mod docs;
mod fairness;
mod first_night;
mod harness;
mod hitches;
mod hosting;
mod inspection;
mod lamps;
mod layers;
mod models;
mod optics;
mod outages;
mod pictures;
mod pilot;
mod playing;
mod profiling;
#[cfg(target_os = "linux")]
mod report;
mod saving;
mod scopes;
mod strategies;
mod temporal;
mod tiers;
mod together;
mod tubes;
mod tuning;
#[cfg(target_os = "linux")]
mod validation;
mod vehicles;
mod views;
mod vision;
mod weather;
#[cfg(target_os = "linux")]
mod window;
mod world;
mod yard;
