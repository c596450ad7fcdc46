//! The range card: where to aim the held gun, with its sight as it is set and the wind as it blows.

use glam::Vec3;
use serde::Serialize;

use super::{SIGHT_HEIGHT, TrajectoryTable};
use crate::content::Content;
use crate::sim::{Pawn, Stance, Wind};

/// People and dummies are this many metres tall.
pub const FIGURE_HEIGHT: f32 = 1.9;
const MAX_ROWS: usize = 12;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct RangeCardRow {
    pub range_m: u16,
    /// A standing figure spans this much.
    pub figure_mrad: f32,
    /// The shooter must aim this much higher than the target, and then this much to its right.
    pub hold_mrad: f32,
    pub wind_mrad: f32,
    /// The shooter must aim this far ahead of somebody who walks across.
    pub lead_mrad: f32,
}

/// Returns the metres a second that the wind blows from the pawn's left to its right.
pub fn crosswind(pawn: &Pawn, wind: Wind) -> f32 {
    let ahead = pawn.facing() * Vec3::NEG_Z;
    wind.velocity_3d().dot(ahead.cross(Vec3::Y).normalize_or(Vec3::X))
}

/// Lists a row for each 100 m of the held gun's range.
pub fn range_card(
    pawn: &Pawn,
    content: &Content,
    wind: Wind,
) -> Option<impl Iterator<Item = RangeCardRow> + use<>> {
    let gun = pawn.gun(content)?;
    let bore = pawn.sight_setting().bore_angles(gun.round);
    let rows = (gun.range as usize / 100).clamp(1, MAX_ROWS);
    let table = TrajectoryTable::new(gun.round, bore.y, SIGHT_HEIGHT, crosswind(pawn, wind));
    Some(table.take(rows).map(move |row| {
        let mrad = |metres: f32| 1000.0 * metres / f32::from(row.range_m);
        RangeCardRow {
            range_m: row.range_m,
            figure_mrad: mrad(FIGURE_HEIGHT),
            hold_mrad: row.hold_mrad,
            wind_mrad: -mrad(row.wind_drift_m) - 1000.0 * bore.x,
            lead_mrad: mrad(Stance::Stand.speed() * row.time_s),
        }
    }))
}
