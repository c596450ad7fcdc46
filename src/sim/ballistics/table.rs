//! A round's trajectory at each range, as a range card and `nightglass ballistics` list it.

use glam::Vec3;
use serde::Serialize;

use super::Projectile;
use crate::content::RoundDef;

/// The first four figures after the range are those of a level bore.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TrajectoryRow {
    pub range_m: u16,
    pub time_s: f32,
    pub speed_m_s: f32,
    /// The bullet is this far under the line of the bore.
    pub drop_m: f32,
    pub wind_drift_m: f32,
    /// The bullet is this far above the line of sight.
    pub path_m: f32,
    /// Aiming this much higher undoes the path.
    pub hold_mrad: f32,
}

/// A row for each 100 m, for as far as the bullet goes.
pub struct TrajectoryTable {
    range_m: u16,
    sight_height: f32,
    wind: Vec3,
    level: Projectile,
    drifting: Projectile,
    zeroed: Projectile,
}

impl TrajectoryTable {
    const STEP_METRES: u16 = 100;

    /// The bore points `elevation` radians above the line of sight. A positive `crosswind` blows from the left.
    pub fn new(round: RoundDef, elevation: f32, sight_height: f32, crosswind: f32) -> Self {
        let level = Projectile::downrange(round, 0.0);
        Self {
            range_m: 0,
            sight_height,
            wind: Vec3::X * crosswind,
            level,
            drifting: level,
            zeroed: Projectile::downrange(round, elevation),
        }
    }
}

impl Iterator for TrajectoryTable {
    type Item = TrajectoryRow;

    fn next(&mut self) -> Option<TrajectoryRow> {
        self.range_m = self.range_m.checked_add(Self::STEP_METRES)?;
        let metres = f32::from(self.range_m);
        self.level = self.level.at_range(metres, Vec3::ZERO)?;
        self.drifting = self.drifting.at_range(metres, self.wind)?;
        self.zeroed = self.zeroed.at_range(metres, Vec3::ZERO)?;
        let path_m = self.zeroed.position.y - self.sight_height;
        Some(TrajectoryRow {
            range_m: self.range_m,
            time_s: self.level.seconds,
            speed_m_s: self.level.velocity.length(),
            drop_m: -self.level.position.y,
            wind_drift_m: self.drifting.position.x,
            path_m,
            hold_mrad: -1000.0 * path_m / metres,
        })
    }
}
