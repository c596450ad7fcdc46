//! What goes on a gun besides a sight and a bayonet: a suppressor, a lamp and a sunshade.

use serde::Deserialize;

use crate::base::Srgb;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AccessoryDef {
    /// The ids of guns that take it, besides those that list it themselves.
    #[serde(default)]
    pub fits: Vec<String>,
    pub suppressor: Option<SuppressorDef>,
    pub lamp: Option<GunLampDef>,
    /// A sunshade keeps the sun and the rain off a scope's objective.
    #[serde(default)]
    pub sunshade: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SuppressorDef {
    /// This multiplies the distance from which a shot is heard.
    pub noise: f32,
    /// This replaces the gun's own sound.
    pub sound: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GunLampDef {
    pub rgb: Srgb,
    pub brightness: f32,
    pub range: f32,
    /// The whole cone is this many degrees across.
    pub cone: f32,
    /// Only an image intensifier sees its light.
    #[serde(default)]
    pub infrared: bool,
    /// It also casts a thin beam along the line of sight.
    #[serde(default)]
    pub laser: bool,
}
