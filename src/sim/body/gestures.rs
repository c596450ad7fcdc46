//! Procedural arm animation for holding items and for gestures.

use glam::Vec3;

use super::BodyPose;
use crate::base::smoothstep;
use crate::content::Bone::*;
use crate::sim::{GestureKind, HandGesture, PlayerFigure};

/// Three angles in degrees: the upper arm's rise, its turn inward, and the elbow's bend.
type ArmAngles = [f32; 3];
const ON_GRIP: ArmAngles = [26.0, 32.0, 76.0];
const ON_FORE: ArmAngles = [66.0, 26.0, 14.0];
const AT_MAGAZINE: ArmAngles = [32.0, 36.0, 42.0];
const CARRYING: ArmAngles = [18.0, 8.0, 72.0];
/// The arms take these angles when a gun is lowered against a wall.
const LOWERED_RIGHT: ArmAngles = [-32.0, 26.0, 84.0];
const LOWERED_LEFT: ArmAngles = [6.0, 52.0, 26.0];
const HANGING: ArmAngles = [-12.0, 8.0, 10.0];
const AT_MOUTH: ArmAngles = [55.0, 42.0, 122.0];
const AT_BELLY: ArmAngles = [18.0, 50.0, 70.0];
const OVERHEAD: ArmAngles = [150.0, -10.0, 70.0];
const DRAWN_BACK: ArmAngles = [-20.0, 0.0, 115.0];
const STRETCHED: ArmAngles = [82.0, 18.0, 6.0];
/// Whoever holds a gun turns their chest by this many degrees, left shoulder first.
const BLADED: f32 = 24.0;
/// Aiming lifts the arms by this many degrees.
const SHOULDERED: f32 = 26.0;
const HAMMER_STROKES: f32 = 2.5;

impl BodyPose {
    /// `pitch` is in degrees above level. The chest takes half of it, and the arms the rest.
    pub(super) fn holding(self, figure: &PlayerFigure, pitch: f32) -> Self {
        let rise = pitch / 2.0 - self.bone_angles[Chest as usize].x + SHOULDERED * figure.aim_alpha;
        let raised = |[up, inward, bend]: ArmAngles| [up + rise, inward, bend];
        let ready = match figure.held {
            None => self,
            Some(_) if !figure.is_armed => {
                self.with_right_arm(CARRYING).lerp(self.with_right_arm(HANGING), figure.lowered)
            }
            Some(_) => {
                let left = if figure.is_reloading { AT_MAGAZINE } else { ON_FORE };
                self.with_right_arm(raised(ON_GRIP))
                    .with_left_arm(raised(left))
                    .rotate(Chest, Vec3::new(pitch / 2.0, -BLADED, 0.0))
                    .rotate(Head, Vec3::Y * BLADED)
                    .lerp(
                        self.with_right_arm(LOWERED_RIGHT).with_left_arm(LOWERED_LEFT),
                        figure.lowered,
                    )
            }
        };
        figure.gesture.map_or(ready, |gesture| ready.gesturing(gesture))
    }

    fn gesturing(self, gesture: HandGesture) -> Self {
        let progress = gesture.progress(0.0);
        let impact = gesture.kind.effect_point();
        let (wind_up, follow_through) = match gesture.kind {
            GestureKind::Swing | GestureKind::Throw => {
                (self.with_right_arm(OVERHEAD), self.with_right_arm(STRETCHED))
            }
            GestureKind::Punch | GestureKind::Thrust => {
                (self.with_right_arm(DRAWN_BACK), self.with_right_arm(STRETCHED))
            }
            GestureKind::Bash | GestureKind::Jab => {
                (self, self.with_right_arm(STRETCHED).with_left_arm(STRETCHED))
            }
            GestureKind::Saw => {
                return self
                    .with_right_arm(ON_GRIP)
                    .with_left_arm(ON_FORE)
                    .rotate(Chest, Vec3::NEG_Y * BLADED);
            }
            GestureKind::Eat | GestureKind::Drink => {
                return self.lerp(self.with_right_arm(AT_MOUTH), hold_weight(progress));
            }
            GestureKind::Build | GestureKind::Salvage => {
                let stroke = (progress * HAMMER_STROKES * std::f32::consts::PI).sin().abs();
                return self.lerp(
                    self.with_right_arm(STRETCHED)
                        .lerp(self.with_right_arm(OVERHEAD), stroke * 0.6),
                    hold_weight(progress),
                );
            }
            GestureKind::Apply | GestureKind::Tend => {
                let tending =
                    self.with_right_arm(AT_BELLY).with_left_arm(AT_BELLY).bend(Head, -25.0);
                return self.lerp(tending, hold_weight(progress));
            }
        };
        self.lerp(wind_up.rotate(Chest, Vec3::Y * -20.0), smoothstep(0.0, impact * 0.6, progress))
            .lerp(
                follow_through.rotate(Chest, Vec3::new(-12.0, 20.0, 0.0)),
                smoothstep(impact * 0.6, impact, progress),
            )
            .lerp(self, smoothstep(impact, 1.0, progress))
    }

    fn with_right_arm(mut self, [up, inward, bend]: ArmAngles) -> Self {
        self.bone_angles[ArmRight as usize] = Vec3::new(up, inward, 0.0);
        self.bone_angles[ForearmRight as usize] = Vec3::X * bend;
        self
    }

    fn with_left_arm(mut self, [up, inward, bend]: ArmAngles) -> Self {
        self.bone_angles[ArmLeft as usize] = Vec3::new(up, -inward, 0.0);
        self.bone_angles[ForearmLeft as usize] = Vec3::X * bend;
        self
    }
}

/// The weight is 1 through a gesture, and fades in and out at its ends.
fn hold_weight(progress: f32) -> f32 {
    smoothstep(0.0, 0.15, progress) * smoothstep(1.0, 0.88, progress)
}
