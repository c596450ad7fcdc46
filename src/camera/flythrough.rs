use glam::{Vec3, Vec3Swizzles};

use super::CameraPose;
use crate::base::{TICK_SECONDS, ViewAngles, catmull_rom};
use crate::content::map::MapLayout;

/// It looks at the place on its route this share of a leg ahead, and this many degrees below that.
const LOOK_AHEAD: f32 = 0.35;
const LOOK_DOWN: f32 = 5.0;
/// Metres above the ground.
const MIN_HEIGHT: f32 = 1.7;

/// A camera on the map's fixed route.
#[derive(Clone, Debug)]
pub struct FlythroughCamera {
    route: Vec<Vec3>,
    /// From 0 to 1.
    progress: f32,
    seconds: f32,
}

impl FlythroughCamera {
    /// `None` if the map has no route.
    pub fn new(layout: &MapLayout, seconds: f32) -> Option<Self> {
        let route: Vec<Vec3> = layout
            .map
            .flight
            .iter()
            .map(|it| *it + Vec3::Y * surface_height(layout, *it))
            .collect();
        (route.len() >= 2).then_some(Self { route, progress: 0.0, seconds })
    }

    #[must_use]
    pub fn with_progress(self, progress: f32) -> Self {
        Self { progress, ..self }
    }

    /// `None` once it has landed.
    pub fn ticked(self) -> Option<Self> {
        let progress = self.progress + TICK_SECONDS / self.seconds;
        (progress <= 1.0).then_some(Self { progress, ..self })
    }

    /// `blend` of the way to the next tick.
    pub fn pose(&self, layout: &MapLayout, blend: f32) -> CameraPose {
        let legs = (self.route.len() - 1) as f32 - LOOK_AHEAD;
        let place = (self.progress + blend * TICK_SECONDS / self.seconds).min(1.0) * legs;
        let eye = catmull_rom(&self.route, place);
        let ahead = (catmull_rom(&self.route, place + LOOK_AHEAD) - eye).normalize_or(Vec3::NEG_Z);
        let look = ViewAngles {
            yaw: ViewAngles::from_direction(ahead).yaw,
            pitch: 90.0 + LOOK_DOWN - ahead.y.asin().to_degrees() / 2.0,
        };
        let position = eye.with_y(eye.y.max(surface_height(layout, eye) + MIN_HEIGHT));
        let subject = layout.map.flight_subject.and_then(|it| (it - position).try_normalize());
        CameraPose { position, look: subject.map_or(look, ViewAngles::from_direction) }
    }
}

fn surface_height(layout: &MapLayout, point: Vec3) -> f32 {
    let ground = layout.terrain.height(point.xz());
    layout.terrain.water_level(point.xz()).map_or(ground, |water| water.max(ground))
}
