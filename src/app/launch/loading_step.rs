/// The steps of loading a map, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadingStep {
    /// The server makes its world.
    GeneratingWorld,
    /// Or else it is on another machine.
    Connecting,
    /// The client makes its own copy.
    Joining,
    #[cfg(feature = "client")]
    BuildingScenery,
    #[cfg(feature = "client")]
    Uploading,
}

#[cfg(feature = "client")]
impl LoadingStep {
    /// The key of what to tell the player, and about what share of the work is done when it starts.
    pub fn describe(self) -> (&'static str, f32) {
        match self {
            Self::GeneratingWorld => ("loading.land", 0.05),
            Self::Connecting => ("loading.calling", 0.1),
            Self::Joining => ("loading.joining", 0.3),
            Self::BuildingScenery => ("loading.scenery", 0.55),
            Self::Uploading => ("loading.upload", 0.9),
        }
    }
}
