//! A stage of the trials: a lesson, the conditions and gear for it, and the targets to hit.

use glam::Vec2;
use serde::Deserialize;

use super::ClockTime;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrialStageDef {
    /// Best scores are kept under this.
    pub id: String,
    pub name: String,
    /// An action's name in braces, such as `{aim}`, is shown as the key that it is bound to.
    pub lesson: String,
    pub time: ClockTime,
    #[serde(default)]
    pub sky: TrialSky,
    /// The wind's speed in metres a second, and the bearing that it blows from.
    #[serde(default)]
    pub wind: [f32; 2],
    /// The first item is put in hand, what fits it is attached, and garments are worn.
    pub items: Vec<String>,
    pub zoom: Option<f32>,
    /// The targets come up one at a time.
    pub targets: Vec<TrialTargetDef>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TrialSky {
    #[default]
    Clear,
    Overcast,
    Fog,
    Rain,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrialTargetDef {
    pub at: Vec2,
    /// The target is a steel plate this many metres across. Without it, it is a figure.
    pub plate: Option<f32>,
    /// It goes east and west at this many metres a second.
    #[serde(default)]
    pub speed: f32,
    #[serde(default)]
    pub marker: TrialMarker,
    /// It has a scope that catches the sun.
    #[serde(default)]
    pub glints: bool,
    /// This is shown under the lesson while the target is up, and may name keys as the lesson does.
    #[serde(default)]
    pub hint: String,
}

/// How much the HUD says of where a target is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TrialMarker {
    #[default]
    Distance,
    Arrow,
    None,
}
