//! Playing with others: the local players' identities, joining a server, and hosting one.

mod course_best_times;
mod hosting;
mod identities;
mod joining;
mod known_servers;
mod player_profile;
mod rejoin;
mod trial_best_scores;

pub use hosting::{ServerJoinDetails, ServerThread, TickPacer, listen, run_server_loop};
pub use identities::LocalIdentities;
pub use joining::{ConnectAttempt, RemoteServer};
pub use known_servers::KnownServers;
pub use player_profile::PlayerProfile;
pub use rejoin::{Reconnector, is_outage};
