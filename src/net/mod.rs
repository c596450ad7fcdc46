//! What the server and its clients say to each other, and the links that carry it as bytes.

mod link;
mod message;

pub use link::{Link, LinkError, loopback};
pub use message::{Request, Snapshot, ToClient, ToServer};
