//! A ragdoll: particles at the joints, moved by Verlet integration and held together by distance constraints.
//! It exists only on a client, since nothing collides with the dead.

use std::ops::RangeInclusive;

use glam::{Affine3A, Mat3, Quat, Vec3};
use smallvec::{SmallVec, smallvec};

use crate::base::Rng;
use crate::content::Bone;
use crate::sim::{BodyPose, CollisionSpace, LimbTarget, Physique, Ray, SkeletonPose};

const STEP_SECONDS: f32 = 1.0 / 60.0;
const ITERATIONS: usize = 6;
/// A hinge is put right by at most this many metres in an iteration, so that it never kicks.
const MAX_HINGE_CORRECTION: f32 = 0.003;
const FRICTION: f32 = 0.9;
/// A particle stays this many metres off what it rests on.
const CONTACT_GAP: f32 = 0.002;
/// Water takes this share of a particle's speed in a second, and the air this much.
const WATER_DRAG: f32 = 5.0;
const AIR_DRAG: f32 = 0.5;
/// Under water, the trunk and the limbs are buoyed up by these multiples of their weight.
const TRUNK_BUOYANCY: f32 = 2.0;
const LIMB_BUOYANCY: f32 = 0.95;
/// A ragdoll sleeps once no particle has strayed by this many metres for this many steps.
const REST_DISTANCE: f32 = 0.03;
const REST_STEPS: u32 = 30;
/// One that is wedged and trembling sleeps after this many steps.
const MAX_STEPS: u32 = 900;
/// A blow is felt most within this many metres of where it lands.
const BLOW_SPREAD: f32 = 0.45;
/// The knees give way at this many metres a second, so that a body folds and does not topple like a plank.
const BUCKLING_SPEED: f32 = 1.3;

// The particles come in pairs, right first, but for the last two.
const HIP: usize = 0;
const SHOULDER: usize = 2;
const ELBOW: usize = 4;
const WRIST: usize = 6;
const KNEE: usize = 8;
const ANKLE: usize = 10;
const WAIST: usize = 12;
const HEAD: usize = 13;
const PARTICLES: usize = 14;

/// The middle of the mannequin's skull.
const SKULL: Vec3 = Vec3::new(0.0, 1.71, 0.0);

/// What killed a body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blow {
    /// With no point, the blow moves the whole body alike.
    pub point: Option<Vec3>,
    /// The velocity that it gives, in metres a second.
    pub velocity: Vec3,
}

#[derive(Clone, Copy)]
struct Particle {
    position: Vec3,
    previous: Vec3,
    /// The particle was here when the ragdoll last moved.
    resting_at: Vec3,
    radius: f32,
    inverse_mass: f32,
    buoyancy: f32,
}

struct DistanceConstraint {
    ends: [usize; 2],
    range: RangeInclusive<f32>,
}

/// All of them fit inline, so that a death allocates nothing.
type Constraints = SmallVec<[DistanceConstraint; 36]>;

pub struct Ragdoll {
    physique: &'static Physique,
    /// This is −1 for a body that is drawn mirrored, and otherwise 1.
    handedness: f32,
    particles: [Particle; PARTICLES],
    constraints: Constraints,
    /// The head lolls to this side, in radians.
    head_turn: f32,
    unspent_seconds: f32,
    steps: u32,
    steps_at_rest: u32,
}

fn joint_positions(skeleton: &SkeletonPose) -> [Vec3; PARTICLES] {
    let mut positions = [skeleton.pivot(Bone::Chest); PARTICLES];
    positions[HEAD] = skeleton.bone_transform(Bone::Head).transform_point3(SKULL);
    for side in 0..2 {
        let bones = Bone::ARMS[side].into_iter().chain(Bone::LEGS[side]);
        for (first, bone) in [SHOULDER, ELBOW, WRIST, HIP, KNEE, ANKLE].into_iter().zip(bones) {
            positions[first + side] = skeleton.pivot(bone);
        }
    }
    positions
}

fn constraints(physique: &'static Physique) -> Constraints {
    // Limbs with targets far below hang straight.
    let hanging = [LimbTarget::limp(Vec3::NEG_Y * 1e3, Vec3::Z); 2];
    let upright = BodyPose {
        arms: hanging,
        legs: hanging,
        ..BodyPose::trunk(physique, Vec3::ZERO, [Quat::IDENTITY; 3])
    };
    let rest = joint_positions(&upright.skeleton());
    let between = |a: usize, b: usize, shares: RangeInclusive<f32>| {
        let length = rest[a].distance(rest[b]);
        DistanceConstraint { ends: [a, b], range: length * shares.start()..=length * shares.end() }
    };
    let rigid = |a: usize, b: usize| between(a, b, 1.0..=1.0);
    let mut all: Constraints = smallvec![
        rigid(HIP, HIP + 1),
        rigid(SHOULDER, SHOULDER + 1),
        between(HEAD, WAIST, 0.96..=1.0),
        between(KNEE, KNEE + 1, 0.9..=3.2),
        between(ANKLE, ANKLE + 1, 0.7..=5.0),
    ];
    for (side, other) in [(0, 1), (1, 0)] {
        all.extend([
            rigid(HIP + side, WAIST),
            rigid(SHOULDER + side, WAIST),
            rigid(SHOULDER + side, HEAD),
            rigid(SHOULDER + side, ELBOW + side),
            rigid(ELBOW + side, WRIST + side),
            rigid(HIP + side, KNEE + side),
            rigid(KNEE + side, ANKLE + side),
            // A link across a joint limits how far it bends: the spine, an elbow, a hip or a knee.
            between(SHOULDER + side, HIP + side, 0.94..=1.03),
            between(SHOULDER + side, HIP + other, 0.94..=1.02),
            between(SHOULDER + side, WRIST + side, 0.5..=1.0),
            between(SHOULDER + other, ELBOW + side, 0.85..=2.0),
            between(WAIST, WRIST + side, 0.7..=5.0),
            between(SHOULDER + side, KNEE + side, 0.72..=1.1),
            between(HIP + side, ANKLE + side, 0.55..=1.0),
        ]);
    }
    all
}

/// Makes the rotation whose Y is `up`, and whose X is as near to `right` as it can be.
fn frame(right: Vec3, up: Vec3) -> Quat {
    let y = up.normalize_or(Vec3::Y);
    let x = right
        .reject_from_normalized(y)
        .try_normalize()
        .unwrap_or_else(|| y.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}

impl Ragdoll {
    /// Lets go of a body that `transform` places, and that was moving at `velocity`.
    pub fn new(
        skeleton: &SkeletonPose,
        transform: Affine3A,
        velocity: Vec3,
        blow: Blow,
        mut rng: Rng,
    ) -> Self {
        let physique = skeleton.physique();
        let positions = joint_positions(skeleton);
        let forward = transform.transform_vector3(Vec3::NEG_Z);
        let particles = std::array::from_fn(|index| {
            let position = transform.transform_point3(positions[index]);
            let (bone, radius, mass) = match index {
                HEAD => (Bone::Head, 0.13, 1.0),
                ..SHOULDER | WAIST => (Bone::Hips, 0.12, 2.5),
                SHOULDER..ELBOW => (Bone::Chest, 0.12, 2.5),
                ELBOW..KNEE => (Bone::ForearmRight, 0.05, 0.6),
                KNEE.. => (Bone::ShinRight, 0.08, 1.2),
            };
            let felt = blow.point.map_or(1.0, |point| {
                0.35 + (-(point.distance(position) / BLOW_SPREAD).powi(2)).exp()
            });
            let buckling = if bone == Bone::ShinRight && index < ANKLE {
                BUCKLING_SPEED * rng.between(0.4, 1.4)
            } else {
                0.0
            };
            // The feet are held back by the ground.
            let carried = if (ANKLE..WAIST).contains(&index) { 0.4 } else { 1.0 };
            let speed = (velocity + blow.velocity * felt) * carried
                + forward * buckling
                + rng.in_cube() * 0.5 / mass;
            Particle {
                position,
                previous: position - speed * STEP_SECONDS,
                resting_at: position,
                radius: radius * physique.scale(bone).z,
                inverse_mass: 1.0 / mass,
                buoyancy: if matches!(bone, Bone::ForearmRight | Bone::ShinRight) {
                    LIMB_BUOYANCY
                } else {
                    TRUNK_BUOYANCY
                },
            }
        });
        Self {
            physique,
            handedness: transform.matrix3.determinant().signum(),
            particles,
            constraints: constraints(physique),
            head_turn: rng.between(0.5, 1.1).copysign(rng.signed()),
            unspent_seconds: STEP_SECONDS,
            steps: 0,
            steps_at_rest: 0,
        }
    }

    /// Draws each limb that pokes into a solid back toward the waist, so that it starts on the body's side.
    pub fn untangle(&mut self, space: &CollisionSpace) {
        let waist = self.position();
        for particle in &mut self.particles {
            let (direction, length) = (particle.position - waist).normalize_and_length();
            let Some(hit) =
                space.sweep_ball(particle.radius, Ray { origin: waist, direction }, length)
            else {
                continue;
            };
            let shift = direction * (hit.distance - length);
            particle.position += shift;
            particle.previous += shift;
        }
    }

    pub fn is_asleep(&self) -> bool {
        self.steps_at_rest >= REST_STEPS || self.steps >= MAX_STEPS
    }

    pub fn wake(&mut self) {
        self.steps = self.steps.min(REST_STEPS);
        self.steps_at_rest = 0;
    }

    pub fn position(&self) -> Vec3 {
        self.particles[WAIST].position
    }

    pub fn advance(&mut self, seconds: f32, space: &CollisionSpace) {
        self.unspent_seconds += seconds;
        while self.unspent_seconds > STEP_SECONDS && !self.is_asleep() {
            self.unspent_seconds -= STEP_SECONDS;
            self.step(space);
        }
        if self.is_asleep() {
            self.unspent_seconds = STEP_SECONDS;
        }
    }

    fn step(&mut self, space: &CollisionSpace) {
        for particle in &mut self.particles {
            particle.integrate(space);
        }
        for _ in 0..ITERATIONS {
            self.solve_distances();
            self.solve_hinges();
        }
        let mut is_at_rest = true;
        for particle in &mut self.particles {
            particle.collide(space);
            is_at_rest &= particle.position.distance(particle.resting_at) < REST_DISTANCE;
        }
        self.steps += 1;
        self.steps_at_rest = if is_at_rest { self.steps_at_rest + 1 } else { 0 };
        if !is_at_rest {
            for particle in &mut self.particles {
                particle.resting_at = particle.position;
            }
        }
    }

    fn solve_distances(&mut self) {
        for DistanceConstraint { ends: [a, b], range } in &self.constraints {
            let (direction, length) =
                (self.particles[*b].position - self.particles[*a].position).normalize_and_length();
            let excess = length - length.clamp(*range.start(), *range.end());
            let [weight_a, weight_b] = [*a, *b].map(|index| self.particles[index].inverse_mass);
            let correction = direction * excess / (weight_a + weight_b);
            self.particles[*a].position += correction * weight_a;
            self.particles[*b].position -= correction * weight_b;
        }
    }

    /// A knee bends only forward, and a thigh swings only a little way back.
    fn solve_hinges(&mut self) {
        const MAX_THIGH_BACK: f32 = 0.1;
        let at = self.particles.map(|particle| particle.position);
        let right = (at[HIP] - at[HIP + 1]) * self.handedness;
        let back = right
            .cross(at[SHOULDER].midpoint(at[SHOULDER + 1]) - at[HIP].midpoint(at[HIP + 1]))
            .normalize_or_zero();
        for side in 0..2 {
            let [hip, knee, ankle] = [HIP, KNEE, ANKLE].map(|first| first + side);
            let forward = right.cross(at[ankle] - at[hip]).normalize_or_zero();
            let overbent = (at[hip].midpoint(at[ankle]) - at[knee]).dot(forward).max(0.0);
            self.push_apart(knee, [hip, ankle], forward * overbent);
            let overswung = ((at[knee] - at[hip]).dot(back) - MAX_THIGH_BACK).max(0.0);
            self.push_apart(hip, [knee, SHOULDER + side], back * overswung * 0.5);
        }
    }

    /// Moves `middle` by `offset` against the two `ends`, and keeps their momentum.
    fn push_apart(&mut self, middle: usize, ends: [usize; 2], offset: Vec3) {
        let weight = |index: usize| self.particles[index].inverse_mass;
        let impulse = offset.clamp_length_max(MAX_HINGE_CORRECTION)
            / (weight(middle) + (weight(ends[0]) + weight(ends[1])) / 4.0);
        for (index, share) in [(middle, 1.0), (ends[0], -0.5), (ends[1], -0.5)] {
            let particle = &mut self.particles[index];
            particle.position += impulse * share * particle.inverse_mass;
        }
    }

    /// Returns the pose between the last two steps, and the transform that places it.
    pub fn pose(&self) -> (BodyPose, Affine3A) {
        let mirror = Vec3::ONE.with_x(self.handedness);
        let origin = self.position();
        let blend = self.unspent_seconds / STEP_SECONDS;
        let at = self
            .particles
            .map(|particle| (particle.previous.lerp(particle.position, blend) - origin) * mirror);
        let [seat, collar] = [HIP, SHOULDER].map(|first| at[first].midpoint(at[first + 1]));
        let hips = frame(at[HIP] - at[HIP + 1], at[WAIST] - seat);
        let chest = frame(at[SHOULDER] - at[SHOULDER + 1], collar - at[WAIST]);
        let loll = self.head_turn * (self.steps as f32 / REST_STEPS as f32).min(1.0);
        let head = frame(chest * Vec3::X, at[HEAD] - collar) * Quat::from_rotation_y(loll);
        let pelvis = at[WAIST] - hips * self.physique.offset(Bone::Hips, Bone::Chest.pivot());
        // A straight limb does not say which way it bends, so each has a usual way too.
        let limb = |[root, middle, end]: [usize; 3], side: usize, usual: Vec3| {
            let bend = at[middle + side] - at[root + side].midpoint(at[end + side]);
            LimbTarget::limp(at[end + side], bend + usual * 0.03)
        };
        let pose = BodyPose {
            arms: [0, 1].map(|side| limb([SHOULDER, ELBOW, WRIST], side, chest * Vec3::Z)),
            legs: [0, 1].map(|side| {
                limb([HIP, KNEE, ANKLE], side, hips * Vec3::new(0.6 - 1.2 * side as f32, 0.0, -1.0))
            }),
            ..BodyPose::trunk(self.physique, pelvis, [hips, chest, head])
        };
        (pose, Affine3A::from_translation(origin) * Affine3A::from_scale(mirror))
    }
}

impl Particle {
    fn integrate(&mut self, space: &CollisionSpace) {
        let depth = space.water_depth(self.position - Vec3::Y * self.radius);
        let submerged = (depth / (2.0 * self.radius)).min(1.0);
        let drag = AIR_DRAG + WATER_DRAG * submerged;
        let fall = space.layout.map.gravity * (1.0 - self.buoyancy * submerged);
        let motion = (self.position - self.previous) * (1.0 - drag * STEP_SECONDS);
        self.previous = self.position;
        self.position += motion - Vec3::Y * fall * STEP_SECONDS * STEP_SECONDS;
    }

    /// Sweeps the step that the particle has made, and slides it along what it meets.
    fn collide(&mut self, space: &CollisionSpace) {
        const MAX_SLIDES: usize = 3;
        let mut position = self.previous;
        let mut remaining = self.position - self.previous;
        for _ in 0..MAX_SLIDES {
            let (direction, length) = remaining.normalize_and_length();
            if length < 1e-5 {
                break;
            }
            let Some(hit) = space.sweep_limb(
                self.radius,
                Ray { origin: position, direction },
                length + CONTACT_GAP,
            ) else {
                position += remaining;
                break;
            };
            let travelled = (hit.distance - CONTACT_GAP).clamp(0.0, length);
            position += direction * travelled;
            remaining = slide(direction * (length - travelled), hit.normal);
        }
        let (ground, normal) = space.terrain_under(position);
        let depth = self.radius - (position.y - ground) * normal.y;
        if depth > 0.0 {
            let along = (position - self.previous).reject_from_normalized(normal);
            position += normal * depth - along.clamp_length_max(FRICTION * depth);
            // What is pushed out of the ground must not be thrown by it.
            self.previous += normal * (position - self.previous).dot(normal).max(0.0);
        }
        self.position = position;
    }
}

/// Returns what is left of `motion` along a surface, after Coulomb friction.
fn slide(motion: Vec3, normal: Vec3) -> Vec3 {
    let along = motion.reject_from_normalized(normal);
    along - along.clamp_length_max(FRICTION * motion.dot(normal).abs())
}
