//! What a player's animation remembers between frames: their footwork, and weights that ease.
//!
//! None of it crosses the wire. It follows from the replicated figure alike at any rate, so the server
//! keeps one for the hit zones, and each client one for the picture.

use glam::{FloatExt, Vec3};

use super::gestures::GestureState;
use super::holding::{Grip, Handling, ReloadMotion};
use super::ladder::Rungs;
use super::on_foot::Carriage;
use super::pose::turned;
use super::seated::seated_turn;
use super::{BodyPose, Footwork, MovementMedium, Physique, Stride};
use crate::base::{Guid, ease, smoothstep};
use crate::content::Content;
use crate::sim::{CollisionSpace, LEAN_DEGREES, PlayerFigure, Stance, Vehicle};

const BLEND_EASING: f32 = 12.0;
const RECOIL_EASING: f32 = 16.0;
/// The trunk leans by this many degrees for each metre a second that it has gained lately.
const LEAN_PER_SPEED: f32 = 4.5;
const MAX_MOMENTUM_LEAN: f32 = 14.0;
const MOMENTUM_EASING: f32 = 6.0;
/// A landing is at its lowest after this many seconds, by these metres for each second in the air.
const LANDING_SECONDS: f32 = 0.09;
const LANDING_DEPTH: f32 = 0.26;
const MAX_LANDING_DEPTH: f32 = 0.34;
/// A flinch is at its furthest after this many seconds. It is kept small, since the hit zones do not follow it.
const FLINCH_SECONDS: f32 = 0.06;
const FLINCH_PER_DAMAGE: f32 = 0.6;
const MAX_FLINCH: f32 = 9.0;
/// A crouch lowers the pelvis by this many metres, and bows the chest by this many degrees.
const CROUCH_DROP: f32 = 0.44;
const CROUCH_BOW: f32 = 32.0;
/// A full lean shifts the hips by this many metres.
const LEAN_SHIFT: f32 = 0.16;

/// What a pose may depend on besides its figure.
#[derive(Clone, Copy)]
pub struct PoseContext<'a> {
    pub content: &'a Content,
    pub space: &'a CollisionSpace,
    /// The vehicle that the figure sits in.
    pub vehicle: Option<Vehicle>,
}

#[derive(Clone, Copy, Debug)]
pub struct PlayerAnimator {
    footwork: Footwork,
    /// The velocity as it was a moment ago.
    momentum: Vec3,
    ground_normal: Vec3,
    /// Each blend weight, from here to `recoil`, runs from 0 to 1.
    airborne: f32,
    swimming: f32,
    climbing: f32,
    sprinting: f32,
    reloading: f32,
    drawn: f32,
    recoil: f32,
    seconds_in_air: f32,
    seconds_since_landing: f32,
    landing_depth: f32,
    /// The last blow tips the trunk by this many degrees, in this direction of the world.
    flinch: Vec3,
    seconds_since_flinch: f32,
    seconds_reloading: f32,
    gesture: Option<GestureState>,
    held: Option<Guid>,
    teleports: u8,
}

/// The response of a critically damped spring to a blow, which peaks at 1 when `time` is 1.
fn spring_response(time: f32) -> f32 {
    time * (1.0 - time).exp()
}

fn crouching(figure: &PlayerFigure) -> f32 {
    f32::inverse_lerp(Stance::Stand.eye_height(), Stance::Crouch.eye_height(), figure.eye_height)
        .clamp(0.0, 1.0)
}

fn lying(figure: &PlayerFigure) -> f32 {
    f32::inverse_lerp(Stance::Crouch.eye_height(), Stance::Prone.eye_height(), figure.eye_height)
        .clamp(0.0, 1.0)
}

fn stride(figure: &PlayerFigure) -> Stride {
    let on_foot = if figure.stance == Stance::Crouch { Stance::Crouch } else { Stance::Stand };
    Stride {
        transform: figure.transform(),
        gait: figure.gait,
        cadence: on_foot.cadence(figure.gait.speed),
        contact_length: 0.84,
        half_width: 0.15,
    }
}

impl PlayerAnimator {
    /// Makes the animator of a figure that has always been as it is now.
    pub fn settled(figure: &PlayerFigure, space: &CollisionSpace) -> Self {
        Self::with_footwork(figure, Footwork::steady(&stride(figure), space))
    }

    /// Makes the animator of a figure that is shown outside the world.
    pub fn on_level_ground(figure: &PlayerFigure) -> Self {
        Self::with_footwork(figure, Footwork::on_level_ground(&stride(figure)))
    }

    fn with_footwork(figure: &PlayerFigure, footwork: Footwork) -> Self {
        let mut animator = Self {
            footwork,
            momentum: Vec3::ZERO,
            ground_normal: Vec3::Y,
            airborne: 0.0,
            swimming: 0.0,
            climbing: 0.0,
            sprinting: 0.0,
            reloading: 0.0,
            drawn: 1.0,
            recoil: 0.0,
            seconds_in_air: 0.0,
            seconds_since_landing: 0.0,
            landing_depth: 0.0,
            flinch: Vec3::ZERO,
            seconds_since_flinch: 0.0,
            seconds_reloading: 0.0,
            gesture: None,
            held: figure.held,
            teleports: figure.teleports,
        };
        animator.ease_weights(figure, f32::INFINITY);
        animator
    }

    /// Catches up with `figure`, which is `seconds` later than the last.
    pub fn follow(&mut self, figure: &PlayerFigure, seconds: f32, space: &CollisionSpace) {
        if figure.teleports != self.teleports
            || !(0.0..Footwork::MAX_GAP_SECONDS).contains(&seconds)
        {
            *self = Self::settled(figure, space);
            return;
        }
        let is_on_foot = figure.gait.medium == MovementMedium::Ground && figure.seat.is_none();
        if is_on_foot && self.seconds_in_air == 0.0 && figure.stance != Stance::Prone {
            self.footwork.follow(&stride(figure), space);
        } else {
            self.footwork = Footwork::steady(&stride(figure), space);
        }
        self.seconds_since_landing += seconds;
        self.seconds_since_flinch += seconds;
        if figure.gait.medium == MovementMedium::Air {
            self.seconds_in_air += seconds;
        } else if self.seconds_in_air > 0.0 {
            self.landing_depth = (LANDING_DEPTH * self.seconds_in_air).min(MAX_LANDING_DEPTH);
            self.seconds_since_landing = 0.0;
            self.seconds_in_air = 0.0;
        }
        self.seconds_reloading =
            if figure.is_reloading { self.seconds_reloading + seconds } else { 0.0 };
        if std::mem::replace(&mut self.held, figure.held) != figure.held {
            self.drawn = 0.0;
        }
        self.ease_weights(figure, seconds);
    }

    fn ease_weights(&mut self, figure: &PlayerFigure, seconds: f32) {
        let medium = figure.gait.medium;
        for (weight, applies) in [
            (&mut self.airborne, medium == MovementMedium::Air),
            (&mut self.swimming, medium == MovementMedium::Water),
            (&mut self.climbing, medium == MovementMedium::Ladder),
            (&mut self.sprinting, figure.stance == Stance::Sprint && !figure.is_reloading),
            (&mut self.reloading, figure.is_reloading),
            (&mut self.drawn, true),
        ] {
            *weight = ease(*weight, f32::from(applies), BLEND_EASING, seconds);
        }
        self.gesture = GestureState::follow(self.gesture, figure.gesture, seconds);
        self.recoil = ease(self.recoil, 0.0, RECOIL_EASING, seconds);
        self.momentum = ease(self.momentum, figure.gait.velocity(), MOMENTUM_EASING, seconds);
        let [right, left] = self.footwork.samples(&stride(figure)).map(|foot| foot.sole.normal);
        let normal = figure.transform().transform_vector3(right + left).normalize_or(Vec3::Y);
        self.ground_normal = ease(self.ground_normal, normal, MOMENTUM_EASING, seconds);
    }

    /// Kicks the gun and the shoulder. It moves no hit zone by more than a few centimetres, so the server skips it.
    pub fn fire(&mut self) {
        self.recoil = 1.0;
    }

    /// Rocks the trunk for a moment, along a blow that travels in `direction`. The server skips this too.
    pub fn flinch(&mut self, direction: Vec3, damage: f32) {
        self.flinch = direction.with_y(0.0) * (damage * FLINCH_PER_DAMAGE).min(MAX_FLINCH);
        self.seconds_since_flinch = 0.0;
    }

    #[cfg(test)]
    pub fn footwork(&self) -> &Footwork {
        &self.footwork
    }

    pub fn reload_motion(&self, figure: &PlayerFigure, content: &Content) -> ReloadMotion {
        let Some(gun) = figure.held.and_then(|guid| content.gun(guid)) else {
            return ReloadMotion::default();
        };
        let progress = self.seconds_reloading / gun.reload_seconds;
        ReloadMotion::at(
            if gun.loads_singly { progress.fract() } else { progress },
            gun.loads_singly,
        )
    }

    pub fn pose(&self, figure: &PlayerFigure, context: PoseContext) -> BodyPose {
        let pitch = 90.0 - figure.look.pitch;
        let prone = lying(figure);
        let handling = Handling {
            grip: Grip::of(figure, context.content),
            aim: turned(pitch, seated_turn(figure), 0.0),
            sprinting: self.sprinting,
            reloading: self.reloading,
            recoil: self.recoil,
            prone,
            reload: self.reload_motion(figure, context.content),
        };
        if figure.stance.is_seated() {
            let seated = BodyPose::seated(figure, handling.grip.twist() * self.drawn, context);
            return if figure.is_gunner {
                seated
            } else {
                self.with_hands(seated, figure, handling)
            };
        }
        let mut carriage = self.carriage(figure, handling);
        if let Some((key, weight)) = self.gesture.map(GestureState::key_pose) {
            carriage.twist += key.twist * weight;
            carriage.bow += key.bow * weight;
        }

        let stride = stride(figure);
        let normal =
            figure.transform().matrix3.transpose() * self.ground_normal.normalize_or(Vec3::Y);
        let standing = BodyPose::on_foot(
            &Physique::AVERAGE,
            &stride,
            self.footwork.samples(&stride),
            carriage,
        )
        .swinging_arms(&stride, 8.0);
        let free = standing
            .blend(crouching(figure), || {
                standing.with_free_arms(|side| {
                    [34.0 - 16.0 * side * stride.moving() * figure.gait.cycle().1, 14.0, 52.0]
                })
            })
            .blend(self.airborne, || {
                standing.airborne(figure.gait, smoothstep(0.3, 0.75, self.seconds_in_air))
            })
            .blend(prone, || BodyPose::prone(figure.gait, pitch, normal));

        let pose = self
            .with_hands(free, figure, handling)
            .blend(self.swimming, || BodyPose::swimming(figure.gait, pitch));
        let rungs = (self.climbing > 0.01)
            .then(|| Rungs::near(figure.position, &context.space.layout.attachments));
        match rungs.flatten() {
            Some(rungs) => {
                pose.blend(self.climbing, || BodyPose::climbing(rungs, figure.transform(), pitch))
            }
            None => pose,
        }
    }

    /// Puts the hands of `free` on what they hold, or through their gesture.
    fn with_hands(
        &self,
        mut free: BodyPose,
        figure: &PlayerFigure,
        handling: Handling,
    ) -> BodyPose {
        let mut item = free.carried_item(figure, handling);
        let mut weight = if handling.grip == Grip::Empty { 0.0 } else { self.drawn };
        if let Some(gesture) = self.gesture {
            let (key, key_weight) = gesture.key_pose();
            item = item.lerp(key.item(gesture.kind(), &free, handling.aim), key_weight);
            weight = weight.max(key_weight);
            free = free.with_off_hand(gesture.kind(), key_weight, handling);
        }
        free.blend(weight, || free.holding(item, handling))
    }

    fn carriage(&self, figure: &PlayerFigure, handling: Handling) -> Carriage {
        let to_model = figure.transform().matrix3.transpose();
        let velocity = to_model * figure.gait.velocity();
        let surge = (to_model * (figure.gait.velocity() - self.momentum) * LEAN_PER_SPEED)
            .clamp_length_max(MAX_MOMENTUM_LEAN);
        let flinch =
            to_model * self.flinch * spring_response(self.seconds_since_flinch / FLINCH_SECONDS);
        let tilt = surge
            + flinch
            + velocity * Vec3::new(1.3, 0.0, if velocity.z < 0.0 { 2.1 } else { 0.4 });
        let dip =
            self.landing_depth * spring_response(self.seconds_since_landing / LANDING_SECONDS);
        let crouch = crouching(figure);
        // A crouching walker lifts their hips to free their legs, and bows further to stay as low.
        let stalking = crouch * smoothstep(0.0, 1.5, figure.gait.speed);
        let lean = figure.lean * figure.handedness();
        let pitch = 90.0 - figure.look.pitch;
        let armed =
            f32::from(handling.grip.takes_both_hands()) * self.drawn * (1.0 - self.sprinting);
        let aiming = armed * figure.aim_alpha;
        let following =
            pitch * 0.2.lerp(0.42, armed) * if pitch < 0.0 { 1.0 - 0.5 * crouch } else { 1.0 };
        Carriage {
            crouch: CROUCH_DROP * crouch - 0.17 * stalking
                + dip * (1.0 - 0.7 * crouch)
                + 0.006 * armed,
            bow: CROUCH_BOW * crouch + 14.0 * stalking - tilt.z
                + 3.0 * self.sprinting
                + 70.0 * dip
                + 9.0 * aiming
                - following
                - 2.5 * self.recoil,
            twist: handling.grip.twist() * self.drawn * (1.0 - 0.6 * self.sprinting + 0.2 * aiming),
            roll: -0.6 * tilt.x - (LEAN_DEGREES + 4.0) * lean,
            shift: LEAN_SHIFT * lean,
            head: Vec3::new(
                0.72 * pitch - 9.0 * aiming - 14.0 * self.reloading,
                0.0,
                -13.0 * aiming - 12.0 * lean,
            ),
            lunge: 0.0,
            limp: 0.0,
        }
    }
}
