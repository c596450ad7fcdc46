//! Where a zoomed view spends its grass, its fine LODs and its extra shadow cascade.

use glam::{FloatExt, Vec2, Vec3};

use super::FrameContext;
use crate::base::ease_factor;
use crate::content::map::MapLayout;
use crate::sim::Ray;

/// A ray finds the focus within this many metres, or else it is at the default distance.
const MAX_DISTANCE: f32 = 600.0;
const DEFAULT_DISTANCE: f32 = 400.0;
/// Leaves are not solid, so a ray that hits nothing is searched for them in steps of this many metres.
const CANOPY_STEP: f32 = 8.0;
/// Leaves within this many metres are taken to be ones that the player is looking past.
const MIN_CANOPY_DISTANCE: f32 = 48.0;
/// The probes lie around the line of sight, in half heights of the zoomed view.
const PROBES: [Vec2; 3] = [Vec2::new(-0.35, 0.0), Vec2::new(0.35, 0.0), Vec2::new(0.0, -0.1)];
/// The focus follows quickly into the distance. It comes back slowly, so that a sweep across something
/// near does not take it away from what lies behind.
const OUTWARD_EASING: f32 = 6.0;
const INWARD_EASING: f32 = 1.5;

#[derive(Default)]
pub struct ScopeFocus {
    /// This is `None` while nothing is zoomed.
    distance: Option<f32>,
}

impl ScopeFocus {
    pub fn update(&mut self, seconds: f32, context: &FrameContext) {
        let optics = context.camera.optics;
        let is_zoomed = optics.scope.is_some() || optics.view_zoom > 1.0;
        self.distance = is_zoomed.then(|| {
            let wanted = measure(context);
            let Some(distance) = self.distance else { return wanted };
            let easing = if wanted > distance { OUTWARD_EASING } else { INWARD_EASING };
            distance.lerp(wanted, ease_factor(easing, seconds))
        });
    }

    pub fn point(&self, context: &FrameContext) -> Vec3 {
        let viewpoint = context.camera.viewpoint;
        viewpoint.position + viewpoint.forward() * self.distance.unwrap_or_else(|| measure(context))
    }
}

/// Returns the distance along the line of sight, or the probes' median if that is further, as it is
/// when a post stands in the way. The rays pass through players, or the change in LOD would give away
/// one who is behind a bush.
fn measure(context: &FrameContext) -> f32 {
    let (viewpoint, optics) = (context.camera.viewpoint, context.camera.optics);
    let zoom = if optics.scope.is_some() { optics.sight_zoom } else { optics.view_zoom };
    let cast = |probe: Vec2| {
        let direction =
            viewpoint.rotation * (probe * viewpoint.half_tangent(zoom)).extend(-1.0).normalize();
        let ray = Ray { origin: viewpoint.position, direction };
        let space = &context.client.space;
        let solid = space.cast_ray(ray, MAX_DISTANCE).map(|hit| hit.point.distance(ray.origin));
        solid.or_else(|| distance_to_canopy(ray, &space.layout)).unwrap_or(DEFAULT_DISTANCE)
    };
    let mut distances = PROBES.map(cast);
    distances.sort_unstable_by(f32::total_cmp);
    cast(Vec2::ZERO).max(distances[PROBES.len() / 2])
}

fn distance_to_canopy(ray: Ray, layout: &MapLayout) -> Option<f32> {
    (0..)
        .map(|step| MIN_CANOPY_DISTANCE + step as f32 * CANOPY_STEP)
        .take_while(|&distance| distance < MAX_DISTANCE)
        .find(|&distance| layout.is_in_canopy(ray.origin + ray.direction * distance))
}
