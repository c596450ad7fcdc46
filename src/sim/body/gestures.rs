//! Blows, throws, meals and dressings, as key poses of the right hand and the chest.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Quat, Vec3};

use super::BodyPose;
use super::holding::{Handling, ItemPose};
use super::pose::{sided, tipped, turned};
use super::skeleton::{gripping, hand_holding};
use crate::base::{TICK_SECONDS, smoothstep};
use crate::sim::{GestureKind, HandGesture};

const HAMMER_STROKES: f32 = 2.5;

/// The grip is in metres from between the shoulders, along the aim. Angles are in degrees.
#[derive(Clone, Copy, Debug)]
pub(super) struct KeyPose {
    grip: Vec3,
    /// The item is tipped back, turned left and rolled left by these.
    angles: Vec3,
    /// The chest turns left and bows by these.
    pub twist: f32,
    pub bow: f32,
}

const fn key(grip: [f32; 3], angles: [f32; 3], twist: f32, bow: f32) -> KeyPose {
    KeyPose { grip: Vec3::from_array(grip), angles: Vec3::from_array(angles), twist, bow }
}

const OVERHEAD: KeyPose = key([0.3, 0.34, 0.08], [75.0, -10.0, -20.0], -32.0, -7.0);
const CHOPPED: KeyPose = key([0.04, -0.16, -0.62], [-78.0, 14.0, 16.0], 26.0, 17.0);
const RELEASED: KeyPose = key([0.14, 0.16, -0.6], [5.0, 5.0, 0.0], 30.0, 14.0);
const GUARD: KeyPose = key([0.2, -0.03, -0.14], [45.0, 0.0, 15.0], -22.0, 3.0);
const PUNCHED: KeyPose = key([0.04, 0.08, -0.72], [4.0, 6.0, 80.0], 32.0, 10.0);
const DRAWN_BACK: KeyPose = key([0.2, -0.26, 0.0], [3.0, 6.0, 0.0], -14.0, -3.0);
const THRUST: KeyPose = key([0.08, -0.12, -0.4], [2.0, 3.0, 0.0], -12.0, 16.0);
const STABBED: KeyPose = key([0.06, -0.08, -0.7], [-62.0, 5.0, 0.0], 26.0, 12.0);
const BUTTED: KeyPose = key([0.16, -0.03, -0.5], [8.0, 78.0, 25.0], 34.0, 10.0);
const SAWING: KeyPose = key([0.13, -0.34, -0.26], [0.0, 4.0, 0.0], 6.0, 8.0);
const EATING: KeyPose = key([0.03, 0.1, -0.19], [35.0, 55.0, 10.0], 5.0, 2.0);
const DRINKING: KeyPose = key([0.02, 0.2, -0.22], [20.0, 75.0, -75.0], 4.0, -7.0);
const DRESSING: KeyPose = key([0.0, -0.2, -0.34], [-10.0, 50.0, 30.0], 4.0, 9.0);
const TENDING: KeyPose = key([0.08, -0.22, -0.52], [-10.0, 20.0, 30.0], 4.0, 16.0);

impl KeyPose {
    fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            grip: self.grip.lerp(other.grip, share),
            angles: self.angles.lerp(other.angles, share),
            twist: self.twist.lerp(other.twist, share),
            bow: self.bow.lerp(other.bow, share),
        }
    }

    /// Moves the hand round a small upright circle, `turns` times.
    fn circling(self, turns: f32, radius: f32) -> Self {
        let (sin, cos) = (turns * TAU).sin_cos();
        Self { grip: self.grip + Vec3::new(0.0, sin, cos) * radius, ..self }
    }

    /// Returns the gesture's pose now, and its weight.
    fn of(gesture: HandGesture, blend: f32) -> (Self, f32) {
        let progress = gesture.progress(blend).min(1.0);
        let sustained =
            |pose: Self| (pose, smoothstep(0.0, 0.15, progress) * smoothstep(1.0, 0.88, progress));
        let [wind_up, follow_through] = match gesture.kind {
            GestureKind::Swing => [OVERHEAD, CHOPPED],
            GestureKind::Throw => [OVERHEAD, RELEASED],
            GestureKind::Punch => [GUARD, PUNCHED],
            GestureKind::Thrust => [DRAWN_BACK, STABBED],
            GestureKind::Jab => [DRAWN_BACK, THRUST],
            GestureKind::Bash => [DRAWN_BACK, BUTTED],
            GestureKind::Saw => return (SAWING.circling(progress, 0.008), 1.0),
            GestureKind::Eat => return sustained(EATING.circling(4.0 * progress, 0.02)),
            GestureKind::Drink => return sustained(DRINKING),
            GestureKind::Apply => return sustained(DRESSING.circling(5.0 * progress, 0.08)),
            GestureKind::Tend => return sustained(TENDING.circling(5.0 * progress, 0.05)),
            GestureKind::Build | GestureKind::Salvage => {
                let stroke = (progress * HAMMER_STROKES * PI).sin().abs();
                return sustained(CHOPPED.lerp(OVERHEAD, 0.1 + 0.5 * stroke));
            }
        };
        let impact = gesture.kind.effect_point();
        let strike = smoothstep(0.55 * impact, impact, progress);
        let mut pose = wind_up.lerp(follow_through, strike);
        // The hand swings out in an arc, and does not cut across it.
        pose.grip += (wind_up.grip + follow_through.grip) * 0.9 * strike * (1.0 - strike);
        (pose, smoothstep(0.0, 0.55 * impact, progress) * smoothstep(1.0, impact + 0.08, progress))
    }

    /// What goes to the mouth or the other arm follows less of the aim than a blow does.
    pub fn item(self, kind: GestureKind, body: &BodyPose, aim: Quat) -> ItemPose {
        let is_own_body =
            matches!(kind, GestureKind::Eat | GestureKind::Drink | GestureKind::Apply);
        let frame = Quat::IDENTITY.lerp(aim, if is_own_body { 0.4 } else { 0.85 });
        let Vec3 { x: back, y: left, z: roll } = self.angles;
        ItemPose {
            grip: body.shoulder(0.0) + frame * self.grip,
            rotation: frame * turned(back, left, roll),
        }
    }
}

/// The gesture that is shown, which runs smoothly between the whole ticks that are replicated.
#[derive(Clone, Copy, Debug)]
pub(super) struct GestureState {
    gesture: HandGesture,
    /// The gesture has run this many ticks more than it says.
    extra_ticks: f32,
    /// This falls from 1 once the gesture is cut short, as a throw is when the hand is empty.
    weight: f32,
}

impl GestureState {
    pub fn follow(shown: Option<Self>, gesture: Option<HandGesture>, seconds: f32) -> Option<Self> {
        /// Snapshots are this many ticks apart.
        const MAX_EXTRA_TICKS: f32 = 2.0;
        const FADE_SECONDS: f32 = 0.3;
        let extra_ticks = shown.map_or(0.0, |shown| shown.extra_ticks + seconds / TICK_SECONDS);
        match (shown, gesture) {
            (Some(shown), Some(gesture)) if shown.gesture == gesture => {
                Some(Self { extra_ticks: extra_ticks.min(MAX_EXTRA_TICKS), ..shown })
            }
            (_, Some(gesture)) => Some(Self { gesture, extra_ticks: 0.0, weight: 1.0 }),
            (Some(shown), None) => {
                let weight = shown.weight - seconds / FADE_SECONDS;
                (weight > 0.0).then_some(Self { extra_ticks, weight, ..shown })
            }
            (None, None) => None,
        }
    }

    pub fn kind(self) -> GestureKind {
        self.gesture.kind
    }

    /// Returns the pose, and its weight.
    pub fn key_pose(self) -> (KeyPose, f32) {
        let (pose, weight) = KeyPose::of(self.gesture, self.extra_ticks);
        (pose, weight * smoothstep(0.0, 1.0, self.weight))
    }
}

impl BodyPose {
    /// Gives a left hand that holds nothing its part in a gesture.
    pub(super) fn with_off_hand(
        mut self,
        kind: GestureKind,
        weight: f32,
        handling: Handling,
    ) -> Self {
        let collar = self.shoulder(0.0);
        let elbow = sided(-1.0, 0.6, -1.0, 0.3);
        let fist = |offset: [f32; 3], rotation: Quat| {
            gripping(-1.0, collar + Vec3::from(offset), hand_holding(rotation), elbow)
        };
        let target = match kind {
            _ if handling.grip.takes_both_hands() => return self,
            GestureKind::Punch => fist([-0.13, 0.02, -0.24], tipped(55.0)),
            GestureKind::Throw => fist([-0.25, -0.02, -0.45], tipped(10.0)),
            GestureKind::Apply => fist([0.14, -0.27, -0.36], turned(0.0, -70.0, -80.0)),
            GestureKind::Tend | GestureKind::Build | GestureKind::Salvage => {
                fist([-0.14, -0.24, -0.48], turned(0.0, -15.0, -60.0))
            }
            GestureKind::Swing | GestureKind::Thrust => fist([-0.3, -0.3, -0.2], tipped(10.0)),
            GestureKind::Bash
            | GestureKind::Jab
            | GestureKind::Saw
            | GestureKind::Eat
            | GestureKind::Drink => return self,
        };
        self.arms[1] = self.arms[1].lerp(target, weight * (1.0 - handling.prone));
        self
    }
}
