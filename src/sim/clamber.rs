//! Getting past what cannot be walked: onto a ledge, over a fence, down a drop or across a gap.

use glam::Vec3;

use super::CapsuleMover;
use super::space::BODY_RADIUS;

/// Metres that it may rise. The last is a little more than a player's jump gets onto.
const RISES: [f32; 5] = [0.0, 0.7, 1.0, 1.3, 1.6];
const LEAP_RISES: [f32; 2] = [0.7, 1.6];
/// Metres. A sprinting player jumps a little short of the last.
pub const LEAP_LENGTHS: [f32; 4] = [2.0, 3.0, 4.0, 5.0];
/// An obstacle is felt for no lower than this, since anything less is a step.
const STEP_HEIGHT: f32 = 0.45;
/// The drop is swept a metre at a time.
const MAX_DROP_METRES: u8 = 24;

/// The places that the feet pass through, the last first: down, across and up.
pub type ClamberPath = [Vec3; 3];

/// A way to cover the level `stride`, or most of it, and stand again.
pub fn clamber(walker: CapsuleMover, feet: Vec3, stride: Vec3) -> Option<ClamberPath> {
    let reach = stride + stride.try_normalize()? * BODY_RADIUS;
    let is_open = |rise: f32| {
        let origin = feet + Vec3::Y * (rise + 0.05).max(STEP_HEIGHT);
        !walker.space.crosses_solid(origin, origin + reach)
    };
    let highest = Some(RISES[RISES.len() - 1]).filter(|rise| is_open(*rise))?;
    let lowest = RISES.into_iter().find(|rise| is_open(*rise))?;
    // The rays miss a bank, a vehicle and what is off to one side. Those are only ever climbed onto.
    let climbs = |way: &ClamberPath| way[0].y > feet.y + STEP_HEIGHT / 2.0;
    try_path(walker, feet, lowest, stride).or_else(|| {
        (lowest < highest).then(|| try_path(walker, feet, highest, stride))?.filter(climbs)
    })
}

/// A way across a gap to the end of the level `stride`, which is no further than a player can jump.
pub fn leap(walker: CapsuleMover, feet: Vec3, stride: Vec3) -> Option<ClamberPath> {
    let is_across = |[end, ..]: &ClamberPath| (*end - feet).with_y(0.0).distance(stride) < 1.0;
    LEAP_RISES.into_iter().find_map(|rise| try_path(walker, feet, rise, stride).filter(is_across))
}

fn try_path(walker: CapsuleMover, feet: Vec3, rise: f32, stride: Vec3) -> Option<ClamberPath> {
    let top = walker.air_move(feet, Vec3::Y * rise).feet;
    let mut moved = walker.air_move(top, stride);
    let across = moved.feet;
    let makes_headway = |to: Vec3| (to - feet).dot(stride) > stride.length_squared() / 2.0;
    if !makes_headway(across) {
        return None;
    }
    for _ in 0..MAX_DROP_METRES {
        if moved.on_ground {
            return makes_headway(moved.feet).then_some([moved.feet, across, top]);
        }
        moved = walker.air_move(moved.feet, Vec3::NEG_Y);
    }
    None
}
