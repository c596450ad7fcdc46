//! Finds the water that a view should mirror the land in.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::glint::glint;
use crate::content::map::Terrain;
use crate::render::{RenderView, ScopeEffect, ScopeRendering, ViewportFrame};

/// The ground is sampled along this many bearings to each side, in steps that grow from the first distance.
const BEARINGS: i8 = 5;
const STEPS: i32 = 16;
const FIRST_DISTANCE: f32 = 2.5;
const STEP_GROWTH: f32 = 1.45;
/// Water that fills less than this share of the view is not worth a second drawing of the land.
const MIN_COVERAGE: f32 = 0.002;

pub fn choose_mirrors(terrain: &Terrain, frame: &mut ViewportFrame) {
    let aspect = frame.size[0] as f32 / frame.size[1] as f32;
    choose_mirror(&mut frame.view, aspect, terrain);
    if let Some(ScopeEffect { rendering: ScopeRendering::Dual(lens), .. }) = &mut frame.scope {
        choose_mirror(lens, 1.0, terrain);
    }
}

fn choose_mirror(view: &mut RenderView, aspect: f32, terrain: &Terrain) {
    view.mirror_height = mirror_height(view, aspect, terrain);
    view.glint = glint(view, |point| terrain.height(point.xz()));
}

/// Returns the level of the water that fills most of `view`, if hills leave enough of any.
fn mirror_height(view: &RenderView, aspect: f32, terrain: &Terrain) -> Option<f32> {
    if view.lighting.shows_heat || view.lighting.is_submerged {
        return None;
    }
    let eye = view.position;
    // When the view is straight down, its top shows which way it faces.
    let ahead = (view.rotation * Vec3::new(0.0, 0.01, -1.0)).xz().normalize_or(Vec2::X);
    let half_width = (view.tan_half_fov * aspect).atan();
    let mut coverages = SmallVec::<[(f32, f32); 8]>::new();
    for bearing in -BEARINGS..=BEARINGS {
        let direction =
            Vec2::from_angle(half_width * f32::from(bearing) / f32::from(BEARINGS)).rotate(ahead);
        let mut skyline = -view.tan_half_fov.max(1.0);
        for distance in (0..STEPS).map(|step| FIRST_DISTANCE * STEP_GROWTH.powi(step)) {
            let point = eye.xz() + direction * distance;
            let ground = terrain.height(point);
            let water =
                terrain.water_level(point).filter(|level| ground < *level && *level < eye.y);
            let slope = (water.unwrap_or(ground) - eye.y) / distance;
            if let Some(level) = water.filter(|_| slope > skyline) {
                let share =
                    (slope - skyline) / (2.0 * view.tan_half_fov * f32::from(2 * BEARINGS + 1));
                match coverages.iter_mut().find(|(other, _)| *other == level) {
                    Some((_, coverage)) => *coverage += share,
                    None => coverages.push((level, share)),
                }
            }
            skyline = skyline.max(slope);
        }
    }
    let largest = coverages.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
    largest.filter(|(_, coverage)| *coverage > MIN_COVERAGE).map(|(level, _)| level)
}
