//! Foot planting. A foot stays on its foothold in the world until the gait lifts it, and then swings to where
//! the body will be. Only the gait's phase times it, so it can follow a body at any rate.

use std::f32::consts::PI;

use glam::{Affine3A, FloatExt, Quat, Vec3, Vec3Swizzles};

use super::pose::sided;
use super::{Gait, SIDES};
use crate::base::smoothstep;
use crate::sim::{CollisionSpace, Ray};

/// A foot is down for at most this share of a cycle. Over a half, both feet are down at times.
const MAX_DUTY: f32 = 0.6;
/// A planted foot is dragged once it is this many metres from its place, or turned by this many radians.
const MAX_STRETCH: f32 = 0.8;
const MAX_TWIST: f32 = 1.5;
/// A foot lifts early once it trails this many metres from a hip that has sunk to this height.
const MAX_TRAIL: f32 = 0.96;
const LOWEST_HIP: f32 = 0.68;
/// The toes point out by this many radians when standing.
const SPLAY: f32 = 0.16;
/// The ground is probed from this share of a swing, and again whenever the target has moved this many metres.
const PROBE_FROM: f32 = 0.6;
const PROBE_SPACING: f32 = 0.04;
/// A foothold may be this many metres above or below the body, and this many more for each metre away.
const STEP_HEIGHT: f32 = 0.3;
const MAX_SLOPE: f32 = 0.9;
/// A sole does not lie on a surface whose normal has less Y than this.
const MIN_NORMAL_Y: f32 = 0.65;

/// With no space, the ground is level with the body.
type Ground<'a> = Option<&'a CollisionSpace>;

/// How a body is moving at one instant.
#[derive(Clone, Copy)]
pub struct Stride {
    /// This takes model space to the world, and may mirror it.
    pub transform: Affine3A,
    pub gait: Gait,
    /// The cycles a second.
    pub cadence: f32,
    /// The body passes over a planted foot by at most this many metres.
    pub contact_length: f32,
    /// Standing feet are this many metres to each side.
    pub half_width: f32,
}

impl Stride {
    /// Returns the share of a cycle for which a foot is down.
    pub(super) fn duty(&self) -> f32 {
        (self.contact_length * self.cadence / self.gait.speed.max(f32::EPSILON)).min(MAX_DUTY)
    }

    /// This is 0 at rest, and 1 from a slow walk.
    pub(super) fn moving(&self) -> f32 {
        smoothstep(0.0, 0.7, self.gait.speed)
    }

    fn position(&self) -> Vec3 {
        self.transform.translation.into()
    }

    /// Returns the radians by which the feet turn left, to run along the movement forward or backward.
    fn twist(&self, velocity: Vec3) -> f32 {
        let [right, back] =
            [self.transform.x_axis, self.transform.z_axis].map(|axis| velocity.dot(axis.into()));
        let angle = (-right).atan2(-back);
        let backward = angle - PI.copysign(angle);
        0.7 * angle.lerp(backward, smoothstep(1.7, 2.2, angle.abs()))
            * smoothstep(0.0, 2.0, self.gait.speed)
    }

    /// Returns the level foothold of a foot that comes down in this many cycles, which may be negative.
    fn foothold(&self, side: f32, cycles: f32) -> Foothold {
        let velocity = self.gait.velocity();
        let standing = 1.0 - self.moving();
        let twist = self.twist(velocity);
        let home =
            sided(side, self.half_width * 0.7.lerp(1.0, standing), 0.0, side * 0.04 * standing);
        let toes = Quat::from_rotation_y(twist - side * SPLAY * standing) * Vec3::NEG_Z;
        // A heel can lift behind the body, so less of the contact is in front of it.
        let seconds = (cycles + 0.36 * self.duty()) / self.cadence.max(f32::EPSILON);
        Foothold {
            position: self.transform.transform_point3(Quat::from_rotation_y(twist) * home)
                + velocity * seconds,
            forward: self.transform.transform_vector3(toes),
            normal: Vec3::Y,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Foothold {
    /// The point of the ground under the ankle.
    pub position: Vec3,
    /// The toes point this way, which is level.
    pub forward: Vec3,
    pub normal: Vec3,
}

impl Foothold {
    /// Over a drop, or under something too tall to step on, the foot stays level with the body.
    fn grounded(self, body: Vec3, ground: Ground) -> Self {
        let range = STEP_HEIGHT + MAX_SLOPE * self.position.xz().distance(body.xz());
        let down = Ray { origin: self.position.with_y(body.y + range), direction: Vec3::NEG_Y };
        match ground.and_then(|space| space.cast_ray(down, 2.0 * range)) {
            Some(hit) if hit.distance > 0.0 => {
                let normal = if hit.normal.y > MIN_NORMAL_Y { hit.normal } else { Vec3::Y };
                Self { position: hit.point, normal, ..self }
            }
            _ => Self { position: self.position.with_y(body.y), ..self },
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Swing {
    from: Foothold,
    /// The foot was this far above the body when it lifted.
    from_height: f32,
    lifted_at: f32,
    /// The ground under the target was last probed here.
    probed: Option<Vec3>,
}

#[derive(Clone, Copy, Debug)]
struct Foot {
    /// The foot is on this, or is swinging to it.
    hold: Foothold,
    swing: Option<Swing>,
    /// This is the share of a cycle since the foot came down.
    phase: f32,
}

/// A foot as a pose needs it, in model space.
#[derive(Clone, Copy)]
pub(super) struct FootSample {
    pub sole: Foothold,
    /// The foot is this many metres above `sole`.
    pub lift: f32,
    /// This is 1 on the ground, and 0 in the middle of a swing.
    pub support: f32,
}

impl Foot {
    fn landed(stride: &Stride, side: f32, phase: f32, ground: Ground) -> Self {
        Self {
            hold: stride.foothold(side, -phase).grounded(stride.position(), ground),
            swing: None,
            phase,
        }
    }

    fn follow(&mut self, stride: &Stride, side: f32, phase: f32, ground: Ground) {
        // A correction may take the phase back a little, even across a footfall.
        match phase - self.phase {
            ..-0.3 => *self = Self::landed(stride, side, phase, ground),
            0.85.. => return,
            _ => {}
        }
        let body = stride.position();
        if self.swing.is_none() && (phase > stride.duty() || self.is_left_behind(stride)) {
            let lifted_at = stride.duty().clamp(self.phase.min(phase), phase);
            self.swing = Some(Swing {
                from: self.hold,
                from_height: self.hold.position.y - body.y,
                lifted_at,
                probed: None,
            });
        }
        self.phase = phase;
        let progress = self.swing_progress();
        let Some(swing) = &mut self.swing else { return self.keep_within_reach(stride) };
        let target = stride.foothold(side, 1.0 - phase);
        let is_probed =
            swing.probed.is_some_and(|at| at.xz().distance(target.position.xz()) < PROBE_SPACING);
        if is_probed {
            self.hold = Foothold {
                position: target.position.with_y(self.hold.position.y),
                normal: self.hold.normal,
                ..target
            };
        } else if progress > PROBE_FROM {
            swing.probed = Some(target.position);
            self.hold = target.grounded(body, ground);
        } else {
            self.hold = target;
        }
    }

    /// Going up stairs, a foot must lift before its time.
    fn is_left_behind(&self, stride: &Stride) -> bool {
        let offset = self.hold.position - stride.position();
        let is_behind = offset.dot(stride.gait.velocity()) < 0.0 && stride.moving() == 1.0;
        is_behind && offset.distance(Vec3::Y * LOWEST_HIP) > MAX_TRAIL
    }

    /// A body that is shoved or spun outruns its steps.
    fn keep_within_reach(&mut self, stride: &Stride) {
        let body = stride.position();
        let facing = -Vec3::from(stride.transform.z_axis);
        let twist = facing.cross(self.hold.forward).y.atan2(facing.dot(self.hold.forward));
        let offset = (self.hold.position - body).with_y(0.0);
        if twist.abs() > MAX_TWIST || offset.length() > MAX_STRETCH {
            let back = Quat::from_rotation_y(twist.clamp(-MAX_TWIST, MAX_TWIST) - twist);
            let position = body + back * offset.clamp_length_max(MAX_STRETCH);
            self.hold.position = position.with_y(self.hold.position.y);
            self.hold.forward = back * self.hold.forward;
        }
    }

    fn swing_progress(&self) -> f32 {
        self.swing.map_or(0.0, |swing| {
            f32::inverse_lerp(swing.lifted_at, 1.0, self.phase).clamp(0.0, 1.0)
        })
    }

    fn sample(&self, body: Vec3) -> FootSample {
        let Some(Swing { from, from_height, .. }) = self.swing else {
            return FootSample { sole: self.hold, lift: 0.0, support: 1.0 };
        };
        let progress = self.swing_progress();
        let share = smoothstep(0.0, 1.0, progress).lerp(progress, 0.3);
        let carried = body.y + from_height * (1.0 - share);
        let height = carried.lerp(self.hold.position.y, smoothstep(PROBE_FROM, 1.0, progress));
        let length = from.position.distance(self.hold.position);
        // A long stride kicks the heel up early.
        let arc =
            (PI * progress.powf(0.85.lerp(0.62, smoothstep(1.0, 3.0, length)))).sin().max(0.0);
        FootSample {
            sole: Foothold {
                position: from.position.lerp(self.hold.position, share).with_y(height),
                forward: from
                    .forward
                    .lerp(self.hold.forward, share)
                    .normalize_or(self.hold.forward),
                normal: from.normal.lerp(self.hold.normal, share).normalize_or(Vec3::Y),
            },
            lift: (0.05 * length.sqrt() + 0.075 * length) * arc * smoothstep(0.0, 0.05, length),
            support: 1.0 - smoothstep(0.0, 0.25, progress) * smoothstep(1.0, 0.75, progress),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Footwork([Foot; 2]);

fn phase_of(stride: &Stride, side: f32) -> f32 {
    (stride.gait.phase + 0.25 * (1.0 - side)).rem_euclid(1.0)
}

impl Footwork {
    /// After a gap of this many seconds a whole step may have been missed, and the feet must start afresh.
    pub const MAX_GAP_SECONDS: f32 = 0.25;

    /// Places the feet of a body that has always moved as it does now.
    pub fn steady(stride: &Stride, space: &CollisionSpace) -> Self {
        Self::steady_on(stride, Some(space))
    }

    pub fn on_level_ground(stride: &Stride) -> Self {
        Self::steady_on(stride, None)
    }

    fn steady_on(stride: &Stride, ground: Ground) -> Self {
        let landed = |side: f32| Foot {
            phase: phase_of(stride, side).min(stride.duty()),
            ..Foot::landed(stride, side, phase_of(stride, side), ground)
        };
        let mut footwork = Self(SIDES.map(landed));
        for swinging in footwork.0.iter_mut().filter(|foot| foot.phase == stride.duty()) {
            // Its foothold may be too far behind to say how high it was.
            swinging.hold.position.y = stride.position().y;
        }
        footwork.follow_on(stride, ground);
        footwork
    }

    pub fn follow(&mut self, stride: &Stride, space: &CollisionSpace) {
        self.follow_on(stride, Some(space));
    }

    fn follow_on(&mut self, stride: &Stride, ground: Ground) {
        for (foot, side) in self.0.iter_mut().zip(SIDES) {
            foot.follow(stride, side, phase_of(stride, side), ground);
        }
    }

    /// Returns whether the right foot and the left are on the ground.
    #[cfg(test)]
    pub fn are_planted(&self) -> [bool; 2] {
        self.0.map(|foot| foot.swing.is_none())
    }

    pub(super) fn samples(&self, stride: &Stride) -> [FootSample; 2] {
        // The transform does not scale, so its transpose undoes it.
        let to_model = stride.transform.matrix3.transpose();
        self.0.map(|foot| {
            let sample = foot.sample(stride.position());
            let Foothold { position, forward, normal } = sample.sole;
            let sole = Foothold {
                position: to_model * (position - stride.position()),
                forward: to_model * forward,
                normal: to_model * normal,
            };
            FootSample { sole, ..sample }
        })
    }
}
