//! The visible state of a player: what other clients draw, and what bullets are traced against.

use glam::{Affine3A, FloatExt, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Gait, GunAttachments, HandGesture, HeldGun, Pawn, Ray, Stance, Team, VehicleSeat};
use crate::base::{Guid, TICK_SECONDS, ViewAngles, yaw_rotation};
use crate::content::{Content, GunLampDef};

const FALLING_SECONDS: f32 = 0.55;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerFigure {
    pub position: Vec3,
    pub eye_height: f32,
    pub lean: f32,
    pub look: ViewAngles,
    pub stance: Stance,
    pub gait: Gait,
    pub held: Option<Guid>,
    /// Whether the held item is a gun, and so takes both hands.
    pub is_armed: bool,
    /// This is 0 at the hip, and 1 with the sight fully up.
    pub aim_alpha: f32,
    /// The held item is lowered this far against a wall, from 0 to 1.
    pub lowered: f32,
    pub attachments: GunAttachments,
    /// Only a client with a tube is told that an infrared lamp is on.
    pub is_lamp_on: bool,
    pub gesture: Option<HandGesture>,
    pub is_reloading: bool,
    /// This goes from 0 while alive to 1 when lying dead.
    pub fallen: f32,
    pub is_left_handed: bool,
    /// Only those who may see spectator stats are sent the health.
    pub health: Option<f32>,
    pub team: Option<Team>,
    /// A player who has just respawned cannot be hurt yet.
    pub is_shielded: bool,
    /// This copies `Pawn::teleports`.
    pub teleports: u8,
    pub seat: Option<VehicleSeat>,
    /// A gunner turns with their turret, and `held` is the gun that it shoots like.
    pub is_gunner: bool,
    /// A seated player's look is relative to this.
    pub vehicle_rotation: Quat,
}

impl PlayerFigure {
    /// The figure has no team, since a pawn knows nothing of teams.
    pub fn of(pawn: &Pawn) -> Self {
        let motion = &pawn.motion;
        let vitals = &pawn.vitals;
        let in_hand = pawn.in_hand.guid().filter(|_| pawn.has_free_hands());
        let ticks_dead = vitals.ticks_dead as f32 + f32::from(!vitals.is_alive());
        Self {
            position: motion.position,
            eye_height: motion.eye_height,
            lean: motion.lean,
            look: pawn.look(),
            stance: motion.stance,
            gait: motion.gait(),
            held: in_hand.or(pawn.ride.and_then(|ride| ride.gun)),
            is_armed: pawn.weapon().is_some(),
            aim_alpha: pawn.aim.alpha,
            lowered: pawn.aim.lowered,
            attachments: pawn.in_hand.attachments(),
            is_lamp_on: in_hand.is_some() && pawn.weapon().is_some_and(|it| it.state.is_lamp_on),
            gesture: pawn.gesture,
            is_reloading: pawn.weapon().is_some_and(HeldGun::is_reloading),
            fallen: (ticks_dead * TICK_SECONDS / FALLING_SECONDS).min(1.0).powi(2),
            is_left_handed: pawn.is_left_handed,
            health: Some(vitals.health),
            team: None,
            is_shielded: pawn.shield_ticks > 0,
            teleports: pawn.teleports,
            seat: pawn.ride.map(|ride| ride.seat),
            is_gunner: pawn.ride.is_some_and(|ride| ride.gun.is_some()),
            vehicle_rotation: pawn
                .ride
                .map_or(Quat::IDENTITY, |ride| ride.vehicle.chassis.rotation),
        }
    }

    /// Nobody slides through a teleport. A `share` past 1 extrapolates the movement, but not the stance.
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

    /// Returns the view's rotation in world space.
    pub fn facing(&self) -> Quat {
        self.vehicle_rotation * self.look.rotation()
    }

    /// Returns the line of sight of a raised scope or viewer that no sunshade covers, and that so may glint.
    pub fn bare_lens(&self, content: &Content) -> Option<Ray> {
        let is_bare = self.aim_alpha > 0.5 && self.attachments.sunshade.is_none();
        let sight = self.attachments.sight_on(self.held.filter(|_| is_bare)?, content)?;
        sight.is_scope().then(|| Ray { origin: self.eye(), direction: self.facing() * Vec3::NEG_Z })
    }

    /// Returns the held gun's lamp, while it is known to shine.
    pub fn lit_lamp<'a>(&self, content: &'a Content) -> Option<&'a GunLampDef> {
        content.gun_lamp(self.attachments.lamp.filter(|_| self.is_lamp_on && self.fallen == 0.0)?)
    }

    /// Returns 1, or −1 for a left-handed player.
    pub fn handedness(&self) -> f32 {
        if self.is_left_handed { -1.0 } else { 1.0 }
    }

    /// The transform mirrors the left-handed, so that their pose is a right-hander's.
    pub fn transform(&self) -> Affine3A {
        let yaw = if self.seat.is_none() || self.is_gunner { self.look.yaw } else { 0.0 };
        let rotation = self.vehicle_rotation * yaw_rotation(yaw);
        Affine3A::from_scale_rotation_translation(
            Vec3::ONE.with_x(self.handedness()),
            rotation,
            self.position,
        )
    }
}
