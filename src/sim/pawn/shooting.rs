//! A shot: its spread, its pellets and its recoil.

use super::{HeldItem, Pawn, PawnAction, StepContext};
use crate::base::{Guid, PlayerId, Rng, ViewDelta};
use crate::content::GunDef;
use crate::sim::ballistics::Projectile;
use crate::sim::weapon::GunTickEvent;
use crate::sim::{AimLine, GameEvent, PlayerCommand, Ray, SightSetting, Skill};

/// The pellets of one shot.
#[derive(Clone, Debug)]
pub struct ShotPellets {
    pub gun: Guid,
    pub suppressor: Option<Guid>,
    pub sight_setting: SightSetting,
    /// Whoever knows where the targets are must converge this line first.
    pub line: AimLine,
    /// This is the tangent of the cone's half angle.
    spread: f32,
    /// On a course, pellets stray only up and down.
    is_flat: bool,
    remaining: u8,
    rng: Rng,
}

impl ShotPellets {
    pub fn fired_event(&self, by: PlayerId) -> GameEvent {
        GameEvent::Fired { by, gun: self.gun, suppressor: self.suppressor, from: self.line.eye }
    }

    /// Returns the next pellet as a flying bullet, with the line that an instant one would take.
    pub fn next_flying(&mut self, gun: &GunDef) -> Option<(Ray, Projectile)> {
        let line = self.next()?;
        Some((line, Projectile::fired(gun.round, line, self.line.facing, self.sight_setting)))
    }
}

impl Iterator for ShotPellets {
    type Item = Ray;

    fn next(&mut self) -> Option<Ray> {
        self.remaining = self.remaining.checked_sub(1)?;
        let stray = self.rng.in_disc() * self.spread * ViewDelta::new((!self.is_flat).into(), 1.0);
        Some(Ray {
            origin: self.line.eye,
            direction: self.line.facing * stray.extend(-1.0).normalize(),
        })
    }
}

impl Pawn {
    /// Returns the half angle of the cone that a shot would now leave in, in degrees.
    pub fn spread(&self, gun: &GunDef) -> f32 {
        gun.spread * self.pose_factor(gun) * self.marksmanship()
    }

    /// Returns what the pose multiplies recoil and kick by. Aiming makes a gun far more accurate,
    /// but only somewhat tamer, hence the root.
    pub fn recoil_factor(&self, gun: &GunDef) -> f32 {
        self.pose_factor(gun).max(0.0).sqrt() * self.marksmanship()
    }

    fn marksmanship(&self) -> f32 {
        self.skills.mastery(Skill::Marksman).reduces_by(0.4)
    }

    fn pose_factor(&self, gun: &GunDef) -> f32 {
        gun.poses.factor(self.motion.stance.posture(), self.motion.is_moving(), self.aim.alpha)
    }

    pub(super) fn step_gun(
        &mut self,
        command: &PlayerCommand,
        context: StepContext,
    ) -> Option<PawnAction> {
        let sight = self.sight(context.content);
        let HeldItem::Gun(weapon) = &mut self.in_hand else { return None };
        let by = self.id;
        let guid = weapon.gun;
        let gun = context.content.gun(weapon.gun)?;
        let has_clicked = weapon.step_controls(gun, sight, command);
        let Some(event) = weapon.step(gun, command, self.skills.mastery(Skill::Dexterity)) else {
            return has_clicked.then_some(PawnAction::Cosmetic(GameEvent::AdjustedGun { by }));
        };
        Some(match event {
            GunTickEvent::Fired => PawnAction::Fired(self.shoot(guid, gun, context)),
            GunTickEvent::BeganReload => {
                PawnAction::Cosmetic(GameEvent::BeganReload { by, gun: guid })
            }
            GunTickEvent::DryFired => PawnAction::Cosmetic(GameEvent::DryFired { by }),
            GunTickEvent::ChangedFireMode => {
                PawnAction::Cosmetic(GameEvent::ChangedFireMode { by })
            }
        })
    }

    fn shoot(&mut self, guid: Guid, gun: &GunDef, context: StepContext) -> ShotPellets {
        let mut pellets = ShotPellets {
            suppressor: self.in_hand.attachments().suppressor,
            sight_setting: self.sight_setting(),
            ..self.pellets(guid, gun, libm::tanf(self.spread(gun).to_radians()), context)
        };
        let [yaw, rise] =
            [gun.recoil.yaw, gun.recoil.rise].map(|[low, high]| pellets.rng.between(low, high));
        if !context.mode_rules.is_side_on() {
            self.aim.add_recoil(
                ViewDelta::new(yaw, -rise) * self.recoil_factor(gun),
                gun.recoil.recovery,
            );
        }
        pellets
    }

    pub(super) fn pellets(
        &mut self,
        guid: Guid,
        gun: &GunDef,
        spread: f32,
        context: StepContext,
    ) -> ShotPellets {
        let rng = Rng::keyed(&[self.spread_seed.into(), u64::from(self.shots_fired)]);
        self.shots_fired = self.shots_fired.wrapping_add(1);
        ShotPellets {
            gun: guid,
            suppressor: None,
            sight_setting: SightSetting::default(),
            line: self.aim_line(context),
            spread,
            is_flat: context.mode_rules.is_side_on(),
            remaining: gun.pellets.get(),
            rng,
        }
    }
}
