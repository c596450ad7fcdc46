//! Tools that put a server under load: `nightglass bots` and `nightglass profile server`.

mod bot_swarm;
mod server_profile;

pub use bot_swarm::{BotSwarmOptions, run_bots};
pub use server_profile::{ServerLoadOptions, profile_server};
