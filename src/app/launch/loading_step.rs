//! The steps that the loading screen reports.

/// The steps of loading a map, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadingStep {
    /// A server on this machine is generating its world.
    GeneratingWorld,
    /// The client is connecting to a server on another machine. This replaces `GeneratingWorld`.
    Connecting,
    /// The client is generating its own copy of the map.
    Joining,
    #[cfg(feature = "client")]
    BuildingScenery,
    #[cfg(feature = "client")]
    Uploading,
}

#[cfg(feature = "client")]
impl LoadingStep {
    /// Returns the step's key in the language file, and roughly what fraction of the work precedes it.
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
