/// The steps of loading a map, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loading {
    /// The server makes its world.
    Land,
    /// The client makes its own copy.
    Joining,
    #[cfg(feature = "client")]
    Scenery,
    #[cfg(feature = "client")]
    Upload,
}

#[cfg(feature = "client")]
impl Loading {
    /// What to tell the player, and about what share of the work is done when it starts.
    pub fn describe(self) -> (&'static str, f32) {
        match self {
            Self::Land => ("Shaping the land", 0.05),
            Self::Joining => ("Joining the world", 0.3),
            Self::Scenery => ("Growing the grass", 0.55),
            Self::Upload => ("Sending it to the GPU", 0.9),
        }
    }
}
