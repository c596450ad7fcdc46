/// The steps of loading a map, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loading {
    /// The server makes its world.
    Land,
    /// Or else it is on another machine.
    Calling,
    /// The client makes its own copy.
    Joining,
    #[cfg(feature = "client")]
    Scenery,
    #[cfg(feature = "client")]
    Upload,
}

#[cfg(feature = "client")]
impl Loading {
    /// The key of what to tell the player, and about what share of the work is done when it starts.
    pub fn describe(self) -> (&'static str, f32) {
        match self {
            Self::Land => ("loading.land", 0.05),
            Self::Calling => ("loading.calling", 0.1),
            Self::Joining => ("loading.joining", 0.3),
            Self::Scenery => ("loading.scenery", 0.55),
            Self::Upload => ("loading.upload", 0.9),
        }
    }
}
