//! Bullet holes, blood stains and scorches, which stay on what is fixed for as long as it is there.

use glam::Vec3;

use super::impact::BLOOD;
use crate::base::smoothstep;
use crate::content::SurfaceKind;
use crate::profile::EffectPoolStats;
use crate::render::{EffectSprite, SpriteShape};
use crate::scene::pool::EffectPool;
use crate::sim::{CollisionSpace, Ray};

const MARK_SECONDS: f32 = 90.0;
const FADING_SECONDS: f32 = 15.0;
const MAX_MARKS: usize = 384;
/// A hole or a scorch is warm for this many seconds.
const WARM_SECONDS: f32 = 3.0;
/// A mark is lifted off its surface by this many metres, and this much more for each metre of its radius.
const LIFT: f32 = 0.008;
const LIFT_PER_RADIUS: f32 = 0.03;
/// This many marks are checked in each frame, for a door that has swung or a wall that has gone.
const CHECKS_PER_FRAME: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MarkKind {
    Hole,
    Scorch,
    /// This share of the daylight reaches it.
    Blood {
        exposure: f32,
    },
}

struct Mark {
    point: Vec3,
    normal: Vec3,
    radius: f32,
    kind: MarkKind,
    is_gone: bool,
}

pub struct Marks {
    pool: EffectPool<Mark>,
    next_checked: usize,
}

impl Default for Marks {
    fn default() -> Self {
        Self { pool: EffectPool::new("marks", MAX_MARKS, MARK_SECONDS), next_checked: 0 }
    }
}

pub fn hole_radius(surface: SurfaceKind) -> f32 {
    match surface {
        SurfaceKind::Earth => 0.11,
        SurfaceKind::Stone | SurfaceKind::Glass => 0.06,
        SurfaceKind::Wood | SurfaceKind::Cloth => 0.045,
        SurfaceKind::Metal | SurfaceKind::Water => 0.035,
    }
}

/// Returns whether a fixed surface is at `point`, and faces along `normal`.
fn is_on_surface(point: Vec3, normal: Vec3, space: &CollisionSpace) -> bool {
    const TOLERANCE: f32 = 0.05;
    let toward = Ray { origin: point + normal * TOLERANCE, direction: -normal };
    space.cast_ray(toward, 2.0 * TOLERANCE).is_some()
}

impl Marks {
    /// Marks whatever is fixed, and within `range` along `ray`. Nothing marks water or a vehicle.
    pub fn project(
        &mut self,
        ray: Ray,
        range: f32,
        radius: f32,
        kind: MarkKind,
        space: &CollisionSpace,
        now: f64,
    ) {
        let Some(hit) = space.cast_ray(ray, range).filter(|hit| hit.distance > 0.0) else { return };
        let (across, along) = hit.normal.any_orthonormal_pair();
        // A large mark shrinks until it does not hang over an edge.
        let fits = |radius: &f32| {
            *radius < 0.12
                || [across, -across, along, -along]
                    .iter()
                    .all(|way| is_on_surface(hit.point + way * radius * 0.7, hit.normal, space))
        };
        if let Some(radius) = [radius, radius / 2.0, radius / 4.0].into_iter().find(fits)
            && space.water_depth(hit.point) == 0.0
        {
            self.pool.add(
                now,
                Mark { point: hit.point, normal: hit.normal, radius, kind, is_gone: false },
            );
        }
    }

    pub fn update(&mut self, space: &CollisionSpace, now: f64) {
        for _ in 0..CHECKS_PER_FRAME {
            self.next_checked = (self.next_checked + 1) % MAX_MARKS;
            if let Some(mark) =
                self.pool.alive_at(self.next_checked, now).filter(|mark| !mark.is_gone)
            {
                mark.is_gone = !is_on_surface(mark.point, mark.normal, space);
            }
        }
    }

    /// Holes and scorches only darken, so they are right in any light.
    pub fn sprites(
        &self,
        now: f64,
        light: Vec3,
        shows_blood: bool,
    ) -> impl Iterator<Item = EffectSprite> {
        self.pool.alive(now).filter(|(_, mark)| !mark.is_gone).filter_map(move |(age, mark)| {
            let warmth = (1.0 - age / WARM_SECONDS).max(0.0);
            let (color, opacity) = match mark.kind {
                MarkKind::Hole => (Vec3::ZERO, 0.92),
                MarkKind::Scorch => (Vec3::ZERO, 0.8),
                MarkKind::Blood { .. } if !shows_blood => return None,
                MarkKind::Blood { exposure } => (BLOOD * 0.5 * light * exposure, 1.0),
            };
            Some(EffectSprite {
                shape: SpriteShape::Mark { normal: mark.normal },
                position: mark.point + mark.normal * (LIFT + LIFT_PER_RADIUS * mark.radius),
                radius: mark.radius,
                color: color.extend(1.0)
                    * opacity
                    * smoothstep(MARK_SECONDS, MARK_SECONDS - FADING_SECONDS, age),
                heat: warmth,
            })
        })
    }

    pub fn stats(&self, now: f64) -> EffectPoolStats {
        self.pool.stats(now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::testing::{PawnFixture, ledge};

    #[test]
    fn a_hole_faces_along_its_surface_for_over_a_minute_and_goes_with_it() {
        let walled = &PawnFixture::with_blocks(&[ledge(5.0, 3.0)]).space;
        let mut marks = Marks::default();
        let ray = Ray { origin: Vec3::Y, direction: Vec3::NEG_Z };
        marks.project(ray, 9.0, 0.05, MarkKind::Hole, walled, 0.0);
        let mut shown_after = |space: &CollisionSpace, seconds: f64| {
            (0..MAX_MARKS).for_each(|_| marks.update(space, seconds));
            marks.sprites(seconds, Vec3::ONE, true).collect::<Vec<_>>()
        };
        let [EffectSprite { shape: SpriteShape::Mark { normal }, position, color, .. }] =
            shown_after(walled, 70.0)[..]
        else {
            panic!()
        };
        assert!(
            normal.abs_diff_eq(Vec3::Z, 1e-3)
                && (-5.0..-4.98).contains(&position.z)
                && color.w > 0.9
        );
        assert!(shown_after(&PawnFixture::empty().space, 70.0).is_empty());
    }
}
