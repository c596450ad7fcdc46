//! Works out where a miss went, and why.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::sim::Ray;
use crate::sim::mode::ShotOutcome;

/// Anything that moves the bullet by less than this many metres could not have caused a miss.
const TOLERANCE: f32 = 0.2;
/// A shot that was aimed more than this many radians off, and these metres, was not meant for the target.
const MAX_AIM_ERROR: f32 = 0.03;
const MAX_AIM_METRES: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum MissCause {
    /// The shooter allowed too little for the bullet's fall, or too much.
    Drop,
    Overheld,
    Wind,
    Lead,
    Aim,
    /// The bullet was on its way to the target, and something stopped it.
    Cover,
    Wild,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MissReport {
    /// The bullet passed this many centimetres right of the target's middle, and above it.
    centimetres: [i16; 2],
    pub metres_away: u16,
    pub cause: MissCause,
}

impl MissReport {
    /// `center` gives the target's middle at so many seconds after the shot, as the shooter saw it.
    pub fn new(shot: &ShotOutcome, center: impl Fn(f32) -> Vec3, wind: Vec3) -> Self {
        let line = shot.sight_line;
        let (downrange, distance) = (center(0.0) - line.origin).normalize_and_length();
        let metres_away = distance.round() as u16;
        let right = downrange.cross(Vec3::Y).normalize_or(Vec3::X);
        let flat = |offset: Vec3| Vec2::new(offset.dot(right), offset.dot(right.cross(downrange)));

        let aimed_at = line.at(distance / line.direction.dot(downrange).max(f32::EPSILON));
        let max_error = (MAX_AIM_ERROR * distance).max(MAX_AIM_METRES);
        let plane = Ray { origin: center(0.0), direction: downrange };
        let passing = match shot.at_muzzle {
            Some(bullet) => bullet.reaching(plane, wind).map(|it| (it.position, it.seconds)),
            None => Some((aimed_at, 0.0)),
        };
        let Some((passed, seconds)) =
            passing.filter(|_| aimed_at.distance(plane.origin) < max_error)
        else {
            return Self { centimetres: [0; 2], metres_away, cause: MissCause::Wild };
        };

        let miss = flat(passed - center(seconds));
        let cause = blame(miss, flat(passed - aimed_at), flat(center(seconds) - center(0.0)).x);
        Self {
            centimetres: miss.to_array().map(|metres| (metres * 100.0).round() as i16),
            metres_away,
            cause,
        }
    }

    /// Returns how far right and up the bullet passed, in metres.
    pub fn offset(self) -> Vec2 {
        Vec2::from(self.centimetres.map(f32::from)) / 100.0
    }
}

/// `curve` is how far the bullet left the line of sight, and `travel` how far the target went meanwhile.
fn blame(miss: Vec2, curve: Vec2, travel: f32) -> MissCause {
    if miss.length() < TOLERANCE {
        MissCause::Cover
    } else if miss.y.abs() > miss.x.abs() {
        match (miss.y < 0.0, curve.y) {
            (true, fall) if fall < -TOLERANCE => MissCause::Drop,
            (false, fall) if fall.abs() > TOLERANCE => MissCause::Overheld,
            _ => MissCause::Aim,
        }
    } else if travel.abs() > curve.x.abs().max(TOLERANCE) {
        MissCause::Lead
    } else if curve.x.abs() > TOLERANCE {
        MissCause::Wind
    } else {
        MissCause::Aim
    }
}
