//! Paths past what cannot be walked: onto a ledge, over a fence, down a drop or across a gap.

use glam::Vec3;

use super::CapsuleMover;
use super::space::BODY_RADIUS;

/// A clamber may rise by these metres. The last is a little more than a player's jump gets onto.
const RISES: [f32; 5] = [0.0, 0.7, 1.0, 1.3, 1.6];
const LEAP_RISES: [f32; 2] = [0.7, 1.6];
/// Leaps are tried at these lengths in metres. A sprinting player jumps a little short of the last.
pub const LEAP_LENGTHS: [f32; 4] = [2.0, 3.0, 4.0, 5.0];
/// Obstacles are probed for no lower than this many metres, since anything less is a step.
const STEP_HEIGHT: f32 = 0.45;
/// The drop is swept a metre at a time.
const MAX_DROP_METRES: u8 = 24;

/// The points that the feet pass through, in reverse order: the landing, the far side and the top.
pub type ClamberPath = [Vec3; 3];

/// Finds a path that covers the level `stride`, or most of it, and ends standing.
pub fn clamber(mover: CapsuleMover, feet: Vec3, stride: Vec3) -> Option<ClamberPath> {
    let reach = stride + stride.try_normalize()? * BODY_RADIUS;
    let is_open = |rise: f32| {
        let origin = feet + Vec3::Y * (rise + 0.05).max(STEP_HEIGHT);
        !mover.space.crosses_solid(origin, origin + reach)
    };
    let highest = RISES[RISES.len() - 1];
    if !is_open(highest) {
        return None;
    }
    let lowest = RISES.into_iter().find(|rise| is_open(*rise))?;
    if let Some(path) = try_path(mover, feet, lowest, stride) {
        return Some(path);
    }
    if lowest == highest {
        return None;
    }
    // The rays miss a bank, a vehicle and what is off to one side. Those are only ever climbed onto.
    try_path(mover, feet, highest, stride).filter(|[end, ..]| end.y > feet.y + STEP_HEIGHT / 2.0)
}

/// Finds a path up a wall of up to `max_height` metres, and onto it or over it along the level `stride`.
pub fn scale_wall(
    mover: CapsuleMover,
    feet: Vec3,
    stride: Vec3,
    max_height: f32,
) -> Option<ClamberPath> {
    let rises = (2..=max_height as u8).map(f32::from);
    let is_open = |rise: &f32| {
        let origin = feet + Vec3::Y * (rise + 0.05);
        !mover.space.crosses_solid(origin, origin + stride)
    };
    rises.filter(is_open).take(2).find_map(|rise| try_path(mover, feet, rise, stride))
}

/// Finds a path across a gap to the end of the level `stride`, which is no further than a player can jump.
pub fn leap(mover: CapsuleMover, feet: Vec3, stride: Vec3) -> Option<ClamberPath> {
    let is_across = |[end, ..]: &ClamberPath| (*end - feet).with_y(0.0).distance(stride) < 1.0;
    LEAP_RISES.into_iter().find_map(|rise| try_path(mover, feet, rise, stride).filter(is_across))
}

fn try_path(mover: CapsuleMover, feet: Vec3, rise: f32, stride: Vec3) -> Option<ClamberPath> {
    let top = mover.air_move(feet, Vec3::Y * rise).feet;
    let mut moved = mover.air_move(top, stride);
    let across = moved.feet;
    let makes_headway = |to: Vec3| (to - feet).dot(stride) > stride.length_squared() / 2.0;
    if !makes_headway(across) {
        return None;
    }
    for _ in 0..MAX_DROP_METRES {
        if moved.on_ground {
            return makes_headway(moved.feet).then_some([moved.feet, across, top]);
        }
        moved = mover.air_move(moved.feet, Vec3::NEG_Y);
    }
    None
}
