//! Works out where a miss went, and why.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::base::TICK_SECONDS;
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
    /// The sight was on the target, and zeroed for another distance.
    Zero,
    /// The shooter allowed too little for the bullet's fall, the wind or the target's motion, or too much.
    TooLittleHold,
    TooMuchHold,
    TooLittleWind,
    TooMuchWind,
    TooLittleLead,
    TooMuchLead,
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
    /// The target reaches `half_size` to each side of that, and up and down.
    pub fn new(
        shot: &ShotOutcome,
        center: impl Fn(f32) -> Vec3,
        half_size: Vec2,
        wind: Vec3,
    ) -> Self {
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
        let fell_short = (shot.ticks_flown + 1) as f32 * TICK_SECONDS < seconds;
        let cause =
            if miss.length() < TOLERANCE || (fell_short && miss.abs().cmplt(half_size).all()) {
                MissCause::Cover
            } else {
                let travel = flat(center(seconds) - center(0.0)).x;
                blame(miss, flat(passed - aimed_at), travel, half_size)
            };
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
fn blame(miss: Vec2, curve: Vec2, travel: f32, half_size: Vec2) -> MissCause {
    let either = |is_too_little: bool, too_little, too_much| {
        if is_too_little { too_little } else { too_much }
    };
    if miss.y.abs() > miss.x.abs() {
        let held_over = miss.y - curve.y;
        if curve.y.abs() < TOLERANCE {
            MissCause::Aim
        } else if held_over.abs() < half_size.min_element().max(TOLERANCE) {
            MissCause::Zero
        } else {
            either(miss.y < 0.0, MissCause::TooLittleHold, MissCause::TooMuchHold)
        }
    } else if travel.abs() > curve.x.abs().max(TOLERANCE) {
        either(miss.x * travel < 0.0, MissCause::TooLittleLead, MissCause::TooMuchLead)
    } else if curve.x.abs() > TOLERANCE {
        either(miss.x * curve.x > 0.0, MissCause::TooLittleWind, MissCause::TooMuchWind)
    } else {
        MissCause::Aim
    }
}
