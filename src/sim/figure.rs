//! A player as others see them, and as bullets meet them.

use glam::{Affine3A, FloatExt, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    BodyPose, Gait, GunAttachments, HandGesture, HeldGun, Pawn, Ray, Stance, Team, TraceHit,
    VehicleSeat,
};
use crate::base::{Guid, TICK_SECONDS, ViewAngles, yaw_rotation};

/// The dead keel over by this many radians, in this many seconds.
const FALLEN_TILT: f32 = 1.5;
const FALLING_SECONDS: f32 = 0.55;
/// The pitch of a gun that has made way for a wall, when standing and when low.
const LOWERED_PITCHES: [f32; 2] = [172.0, 4.0];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerFigure {
    pub position: Vec3,
    pub eye_height: f32,
    pub lean: f32,
    pub look: ViewAngles,
    pub stance: Stance,
    pub gait: Gait,
    pub held: Option<Guid>,
    /// Whether that is a gun, and so takes both hands.
    pub is_armed: bool,
    /// From 0, at the hip, to 1.
    pub aim_alpha: f32,
    /// What is held has come down this far against a wall, from 0 to 1.
    pub lowered: f32,
    pub attachments: GunAttachments,
    pub gesture: Option<HandGesture>,
    pub is_reloading: bool,
    /// From 0, alive, to 1, lying dead.
    pub fallen: f32,
    pub is_left_handed: bool,
    /// Only for those who may see spectator stats.
    pub health: Option<f32>,
    pub team: Option<Team>,
    /// Newly respawned, and not yet to be hurt.
    pub is_shielded: bool,
    /// As the pawn's.
    pub teleports: u8,
    pub seat: Option<VehicleSeat>,
    /// The rotation of the vehicle that they sit in, which their look is relative to.
    pub vehicle_rotation: Quat,
}

impl PlayerFigure {
    /// With no team, of which a pawn knows nothing.
    pub fn of(pawn: &Pawn) -> Self {
        let motion = &pawn.motion;
        let vitals = &pawn.vitals;
        let ticks_dead = vitals.ticks_dead as f32 + f32::from(!vitals.is_alive());
        Self {
            position: motion.position,
            eye_height: motion.eye_height,
            lean: motion.lean,
            look: pawn.look(),
            stance: motion.stance,
            gait: motion.gait(),
            held: pawn
                .in_hand
                .guid()
                .filter(|_| !motion.stance.needs_both_hands())
                .or(pawn.ride.and_then(|it| it.gun)),
            is_armed: pawn.weapon().is_some(),
            aim_alpha: pawn.aim.alpha,
            lowered: pawn.aim.lowered,
            attachments: pawn.in_hand.attachments(),
            gesture: pawn.gesture,
            is_reloading: pawn.weapon().is_some_and(HeldGun::is_reloading),
            fallen: (ticks_dead * TICK_SECONDS / FALLING_SECONDS).min(1.0).powi(2),
            is_left_handed: pawn.is_left_handed,
            health: Some(vitals.health),
            team: None,
            is_shielded: pawn.shield_ticks > 0,
            teleports: pawn.teleports,
            seat: pawn.ride.map(|it| it.seat),
            vehicle_rotation: pawn.ride.map_or(Quat::IDENTITY, |it| it.vehicle.chassis.rotation),
        }
    }

    /// Nobody slides through a teleport. Past a `share` of 1, only the walk goes on.
    #[must_use]
    pub fn lerp(self, later: Self, share: f32) -> Self {
        if self.teleports != later.teleports {
            return later;
        }
        let within = share.min(1.0);
        Self {
            position: self.position.lerp(later.position, share),
            eye_height: self.eye_height.lerp(later.eye_height, within),
            lean: self.lean.lerp(later.lean, within),
            aim_alpha: self.aim_alpha.lerp(later.aim_alpha, within),
            lowered: self.lowered.lerp(later.lowered, within),
            fallen: self.fallen.lerp(later.fallen, within),
            look: self.look + (later.look - self.look) * share,
            vehicle_rotation: if later.seat.is_some() {
                self.vehicle_rotation.lerp(later.vehicle_rotation, share)
            } else {
                later.vehicle_rotation
            },
            gait: self.gait.lerp(later.gait, share),
            ..later
        }
    }

    pub fn eye(&self) -> Vec3 {
        self.position + Vec3::Y * self.eye_height
    }

    /// In the world.
    pub fn facing(&self) -> Quat {
        self.vehicle_rotation * self.look.rotation()
    }

    /// The way that a long gun points: along the look, or against a wall at the floor. Somebody low
    /// has no room there, and points it up.
    pub fn gun_rotation(&self) -> Quat {
        let is_low = matches!(self.stance, Stance::Crouch | Stance::Prone);
        let pitch = self.look.pitch.lerp(LOWERED_PITCHES[usize::from(is_low)], self.lowered);
        ViewAngles { pitch, ..self.look }.rotation()
    }

    /// Whoever works a turret turns with it, and holds its gun. Other sitters only turn their heads.
    pub fn is_gunner(&self) -> bool {
        self.seat.is_some() && self.held.is_some()
    }

    /// Somebody who dies prone or afloat stays as they are.
    fn fall_progress(&self) -> f32 {
        if matches!(self.stance, Stance::Prone | Stance::Swim) { 0.0 } else { self.fallen }
    }

    /// 1, or −1 for somebody who is mirrored.
    pub fn handedness(&self) -> f32 {
        if self.is_left_handed { -1.0 } else { 1.0 }
    }

    /// It mirrors the left-handed, so their pose is a right-hander's.
    pub fn transform(&self) -> Affine3A {
        let yaw = if self.seat.is_none() || self.is_gunner() { self.look.yaw } else { 0.0 };
        let rotation = self.vehicle_rotation
            * yaw_rotation(yaw)
            * Quat::from_rotation_x(self.fall_progress() * FALLEN_TILT);
        Affine3A::from_scale_rotation_translation(
            Vec3::ONE.with_x(self.handedness()),
            rotation,
            self.position,
        )
    }

    pub fn pose(&self) -> BodyPose {
        BodyPose::of_player(self).reeling(0.0, self.fall_progress())
    }

    /// Bullets pass through the dead.
    pub fn cast_ray(&self, ray: Ray) -> Option<TraceHit> {
        (self.fallen == 0.0 && BodyPose::may_be_hit(self.position, ray))
            .then(|| self.pose().cast_ray(self.transform(), ray))?
    }
}
