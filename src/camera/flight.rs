use glam::{Vec3, Vec3Swizzles};

use super::Pose;
use crate::base::{Look, TICK_SECONDS, spline};
use crate::content::map::Layout;

/// It looks at the place on its route this share of a leg ahead, and this many degrees below that.
const LOOK_AHEAD: f32 = 0.35;
const LOOK_DOWN: f32 = 5.0;
/// Metres above the ground.
const LOWEST: f32 = 1.7;

/// A camera on the map's fixed route.
#[derive(Clone, Debug)]
pub struct Flight {
    route: Vec<Vec3>,
    /// From 0 to 1.
    progress: f32,
    seconds: f32,
}

impl Flight {
    /// `None` if the map has no route.
    pub fn over(layout: &Layout, seconds: f32) -> Option<Self> {
        let route: Vec<Vec3> =
            layout.map.flight.iter().map(|it| *it + Vec3::Y * floor(layout, *it)).collect();
        (route.len() >= 2).then_some(Self { route, progress: 0.0, seconds })
    }

    #[must_use]
    pub fn at(self, progress: f32) -> Self {
        Self { progress, ..self }
    }

    /// `None` once it has landed.
    pub fn ticked(self) -> Option<Self> {
        let progress = self.progress + TICK_SECONDS / self.seconds;
        (progress <= 1.0).then_some(Self { progress, ..self })
    }

    /// `blend` of the way to the next tick.
    pub fn view(&self, layout: &Layout, blend: f32) -> Pose {
        let legs = (self.route.len() - 1) as f32 - LOOK_AHEAD;
        let place = (self.progress + blend * TICK_SECONDS / self.seconds).min(1.0) * legs;
        let eye = spline(&self.route, place);
        let ahead = (spline(&self.route, place + LOOK_AHEAD) - eye).normalize_or(Vec3::NEG_Z);
        let look = Look {
            yaw: Look::along(ahead).yaw,
            pitch: 90.0 + LOOK_DOWN - ahead.y.asin().to_degrees() / 2.0,
        };
        let position = eye.with_y(eye.y.max(floor(layout, eye) + LOWEST));
        let subject = layout.map.flight_subject.and_then(|it| (it - position).try_normalize());
        Pose { position, look: subject.map_or(look, Look::along) }
    }
}

fn floor(layout: &Layout, point: Vec3) -> f32 {
    let ground = layout.terrain.height(point.xz());
    layout.terrain.water_level(point.xz()).map_or(ground, |water| water.max(ground))
}
