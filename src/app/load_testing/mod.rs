//! Tools that put a server under load: `nightglass bots` and `nightglass profile server`.

pub mod bot_swarm;
pub mod server_profile;
