//! A shot: its spread, its pellets and its recoil.

use super::{Deed, InHand, Pawn, Surroundings};
use crate::base::{Guid, Rng, Turn};
use crate::content::Gun;
use crate::sim::weapon::Working;
use crate::sim::{Command, Event, Ray, Sightline, Skill};

/// The pellets of one shot.
#[derive(Clone, Debug)]
pub struct Volley {
    pub gun: Guid,
    /// Whoever knows where the targets are must converge it first.
    pub line: Sightline,
    /// The tangent of the cone's half angle.
    spread: f32,
    /// On a course it strays only up and down.
    is_flat: bool,
    left: u8,
    rng: Rng,
}

impl Iterator for Volley {
    type Item = Ray;

    fn next(&mut self) -> Option<Ray> {
        self.left = self.left.checked_sub(1)?;
        let stray = self.rng.in_disc() * self.spread * Turn::new((!self.is_flat).into(), 1.0);
        Some(Ray {
            origin: self.line.eye,
            direction: self.line.facing * stray.extend(-1.0).normalize(),
        })
    }
}

impl Pawn {
    /// The half angle of the cone that a shot would now leave in, in degrees.
    pub fn spread(&self, gun: &Gun) -> f32 {
        gun.spread * self.pose_factor(gun) * self.marksmanship()
    }

    /// What the pose multiplies recoil and kick by. Aiming makes a gun far more exact, but only
    /// somewhat tamer, hence the root.
    pub fn unsteadiness(&self, gun: &Gun) -> f32 {
        self.pose_factor(gun).max(0.0).sqrt() * self.marksmanship()
    }

    fn marksmanship(&self) -> f32 {
        self.skills.mastery(Skill::Marksman).reduces_by(0.4)
    }

    fn pose_factor(&self, gun: &Gun) -> f32 {
        gun.poses.factor(self.motion.stance.posture(), self.motion.is_moving(), self.aim.alpha)
    }

    pub(super) fn work_gun(&mut self, command: &Command, around: Surroundings) -> Option<Deed> {
        let InHand::Gun(weapon) = &mut self.in_hand else { return None };
        let by = self.id;
        let guid = weapon.gun;
        let gun = around.content.gun(weapon.gun)?;
        Some(match weapon.step(gun, command, self.skills.mastery(Skill::Dexterity))? {
            Working::Fired => Deed::Fired(self.shoot(guid, gun, around)),
            Working::BeganReload => Deed::Showed(Event::BeganReload { by, gun: guid }),
            Working::Clicked => Deed::Showed(Event::Clicked { by }),
            Working::ChangedMode => Deed::Showed(Event::ChangedMode { by }),
        })
    }

    fn shoot(&mut self, guid: Guid, gun: &Gun, around: Surroundings) -> Volley {
        let mut volley = self.volley(guid, gun, libm::tanf(self.spread(gun).to_radians()), around);
        let [yaw, rise] =
            [gun.recoil.yaw, gun.recoil.rise].map(|[low, high]| volley.rng.between(low, high));
        if self.run.is_none() {
            self.aim.recoil(Turn::new(yaw, -rise) * self.unsteadiness(gun), gun.recoil.recovery);
        }
        volley
    }

    pub(super) fn volley(
        &mut self,
        guid: Guid,
        gun: &Gun,
        spread: f32,
        around: Surroundings,
    ) -> Volley {
        let rng = Rng::keyed(&[self.luck.into(), u64::from(self.shots_fired)]);
        self.shots_fired = self.shots_fired.wrapping_add(1);
        Volley {
            gun: guid,
            line: self.sightline(around),
            spread,
            is_flat: self.run.is_some(),
            left: gun.pellets.get(),
            rng,
        }
    }
}
