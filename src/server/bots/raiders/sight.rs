//! What a raider can see. Each limit is inside what a player in their place would have.

use glam::{FloatExt, Vec3};

use crate::sim::{
    AirDensity, Illumination, Player, Ray, RewoundCover, SightScreens, Stance, World, daylight_at,
    glint_strength,
};

/// This is the cosine of half a raider's field of view, which is 100° wide.
const FIELD_OF_VIEW_COSINE: f32 = 0.64;
/// Within this many metres, a raider notices somebody on any side and in any light.
const TOUCH_RANGE: f32 = 2.0;
/// A naked eye makes out a body from these many metres at night, and by a lamp's light.
const NIGHT_RANGE: f32 = 10.0;
const LAMPLIT_RANGE: f32 = 45.0;
/// A tube shows a body from this many metres.
const TUBE_RANGE: f32 = 60.0;
/// A searchlight shows a body within this share of its range.
const SEARCHLIGHT_SHARE: f32 = 0.5;
/// A lamp, a muzzle's flash or a lens's glint is seen these many times as far as a body by day.
const SHINE_FACTOR: f32 = 1.25;
/// Somebody who keeps still, or shows only part of themselves, is seen from this share of the range.
const STILL_SHARE: f32 = 0.7;
const PARTLY_HIDDEN_SHARE: f32 = 0.6;
/// A body is lost in air that lets less than this share of its light through.
const MIN_TRANSMITTANCE: f32 = 0.35;
/// The chest is at this share of the eyes' height.
const CHEST_HEIGHT_SHARE: f32 = 0.7;

pub struct RaiderEyes<'a> {
    pub world: &'a World,
    pub screens: &'a SightScreens,
    pub raider: &'a Player,
    /// The raider sees somebody who walks upright in clear daylight from this many metres.
    pub sight: f32,
}

/// A point of a body that can be seen.
#[derive(Clone, Copy, Debug)]
pub struct Glimpse {
    pub point: Vec3,
    /// This is 0 at the limit of sight, and 1 at arm's length.
    pub clarity: f32,
}

impl RaiderEyes<'_> {
    fn eye(&self) -> Vec3 {
        self.raider.pawn.motion.eye()
    }

    /// `has_fired` says that the person's muzzle has just flashed.
    pub fn see_person(&self, person: &Player, has_fired: bool) -> Option<Glimpse> {
        let motion = &person.pawn.motion;
        let (direction, distance) = (motion.eye() - self.eye()).normalize_and_length();
        if distance > self.sight * SHINE_FACTOR
            || (distance > TOUCH_RANGE && !self.faces(direction))
        {
            return None;
        }
        let range = self.range_to(person, has_fired).min(self.air_range()).max(TOUCH_RANGE);
        if distance > range {
            return None;
        }

        let chest = motion.position + Vec3::Y * motion.eye_height * CHEST_HEIGHT_SHARE;
        let (point, range) =
            match [chest, motion.eye()].map(|point| self.is_in_view(point, Some(person))) {
                [true, true] => (chest, range),
                [true, false] => (chest, range * PARTLY_HIDDEN_SHARE),
                [false, true] => (motion.eye(), range * PARTLY_HIDDEN_SHARE),
                [false, false] => return None,
            };
        (distance <= range).then_some(Glimpse { point, clarity: 1.0 - distance / range })
    }

    /// A zombie is loud, so a raider need not face one.
    pub fn sees_zombie(&self, chest: Vec3) -> bool {
        let range = self.lit_range(chest, self.sight).min(self.air_range());
        chest.distance(self.eye()) < range && self.is_in_view(chest, None)
    }

    fn faces(&self, direction: Vec3) -> bool {
        direction.dot(self.raider.pawn.look().forward()) > FIELD_OF_VIEW_COSINE
    }

    /// Returns the metres from which the person can be seen through clear air, with nothing between.
    fn range_to(&self, person: &Player, has_fired: bool) -> f32 {
        let World { content, time, weather, space, .. } = self.world;
        let motion = &person.pawn.motion;
        let illumination = person.illumination(content);
        let is_dark = daylight_at(motion.eye(), *time, space) < 0.5;
        let shows_laser = self.uses_tube() && person.pawn.lit_lamp(content).is_some();
        let lens = person.figure().bare_lens(content);
        let glints =
            lens.is_some_and(|lens| glint_strength(lens, self.eye(), *time, weather) > 0.0);
        if has_fired
            || glints
            || (is_dark && (illumination == Illumination::CarriedLamp || shows_laser))
        {
            return self.sight * SHINE_FACTOR;
        }

        let exposure = match motion.stance {
            Stance::Crouch | Stance::Swim => 0.55,
            Stance::Prone => 0.25,
            Stance::Stand | Stance::Sprint | Stance::Climb | Stance::Sit | Stance::Drive => 1.0,
        };
        let by_lamp = if illumination == Illumination::NearLamp {
            LAMPLIT_RANGE.min(self.sight)
        } else {
            0.0
        };
        let stillness = if motion.is_moving() { 1.0 } else { STILL_SHARE };
        self.lit_range(motion.eye(), self.sight).max(by_lamp) * exposure * stillness
    }

    /// Returns how far the day, the raider's tube or their own lamp shows a body at `point`.
    fn lit_range(&self, point: Vec3, by_day: f32) -> f32 {
        let World { content, time, space, .. } = self.world;
        let pawn = &self.raider.pawn;
        let direction = (point - self.eye()).normalize_or_zero();
        let lamp = pawn.lit_lamp(content).filter(|lamp| {
            !lamp.infrared
                && direction.dot(pawn.look().forward()) > (lamp.cone / 2.0).to_radians().cos()
        });
        let by_searchlight = lamp.map_or(0.0, |lamp| lamp.range * SEARCHLIGHT_SHARE);
        // A tube has no light to work with underground.
        let by_sky = match space.layout.cellar_at(point) {
            Some(_) => 0.0,
            None if self.uses_tube() => TUBE_RANGE,
            None => NIGHT_RANGE,
        };
        // Dusk takes detail away sooner than it takes the light.
        let daylight = daylight_at(point, *time, space).powi(2);
        by_sky.max(by_searchlight).min(by_day).lerp(by_day, daylight)
    }

    fn uses_tube(&self) -> bool {
        self.raider.has_tube(&self.world.content)
    }

    /// The mist counts as if it were as thick everywhere as at sea level.
    fn air_range(&self) -> f32 {
        let air = AirDensity::at(self.world.time, self.world.weather.conditions);
        -libm::logf(MIN_TRANSMITTANCE) / (air.even + air.mist)
    }

    /// Somebody's own vehicle does not hide them.
    fn is_in_view(&self, point: Vec3, person: Option<&Player>) -> bool {
        let World { space, smoke, content, .. } = self.world;
        let origin = self.eye();
        let (direction, distance) = (point - origin).normalize_and_length();
        let aboard = person.and_then(|person| Some(person.pawn.ride?.seat.vehicle));
        space
            .first_cover(Ray { origin, direction }, distance, aboard, RewoundCover::PRESENT)
            .is_none()
            && !smoke.hides(origin, point)
            && !self.screens.hides(origin, point, space, content)
    }
}
