//! A camera that flies along the map's fixed route.

use glam::{Vec3, Vec3Swizzles};

use super::CameraPose;
use crate::base::{TICK_SECONDS, ViewAngles, catmull_rom};
use crate::content::map::MapLayout;

/// The camera looks at the point on its route that is this share of a segment ahead.
const LOOK_AHEAD: f32 = 0.35;
/// The camera tilts down by this many degrees.
const LOOK_DOWN: f32 = 5.0;
/// The camera stays at least this many metres above the ground or the water.
const MIN_HEIGHT: f32 = 1.7;

/// A camera that follows a spline through the route's points.
#[derive(Clone, Debug)]
pub struct FlythroughCamera {
    route: Vec<Vec3>,
    /// Progress runs from 0 at the start of the route to 1 at its end.
    progress: f32,
    /// The whole route takes this long.
    seconds: f32,
}

impl FlythroughCamera {
    /// Returns `None` if the map has no route.
    pub fn new(layout: &MapLayout, seconds: f32) -> Option<Self> {
        let route: Vec<Vec3> = layout
            .map
            .flight
            .iter()
            .map(|point| *point + Vec3::Y * surface_height(layout, *point))
            .collect();
        (route.len() >= 2).then_some(Self { route, progress: 0.0, seconds })
    }

    #[must_use]
    pub fn with_progress(self, progress: f32) -> Self {
        Self { progress, ..self }
    }

    /// Advances by one tick. Returns `None` once the route has ended.
    pub fn ticked(self) -> Option<Self> {
        let progress = self.progress + TICK_SECONDS / self.seconds;
        (progress <= 1.0).then_some(Self { progress, ..self })
    }

    /// Returns the pose `blend` of the way to the next tick.
    pub fn pose(&self, layout: &MapLayout, blend: f32) -> CameraPose {
        let segments = (self.route.len() - 1) as f32 - LOOK_AHEAD;
        let parameter = (self.progress + blend * TICK_SECONDS / self.seconds).min(1.0) * segments;
        let eye = catmull_rom(&self.route, parameter);
        let ahead =
            (catmull_rom(&self.route, parameter + LOOK_AHEAD) - eye).normalize_or(Vec3::NEG_Z);
        let look = ViewAngles {
            yaw: ViewAngles::from_direction(ahead).yaw,
            pitch: 90.0 + LOOK_DOWN - ahead.y.asin().to_degrees() / 2.0,
        };
        let position = eye.with_y(eye.y.max(surface_height(layout, eye) + MIN_HEIGHT));
        let subject =
            layout.map.flight_subject.and_then(|subject| (subject - position).try_normalize());
        CameraPose { position, look: subject.map_or(look, ViewAngles::from_direction) }
    }
}

fn surface_height(layout: &MapLayout, point: Vec3) -> f32 {
    let ground = layout.terrain.height(point.xz());
    layout.terrain.water_level(point.xz()).map_or(ground, |water| water.max(ground))
}
