//! What the arms do with what they hold.

use glam::Vec3;

use super::Pose;
use crate::base::smoothstep;
use crate::content::Bone::*;
use crate::sim::{Figure, Gesture, Move};

/// Degrees: how far the upper arm is raised, how far it is turned in, and how far the elbow is bent.
type Arm = [f32; 3];
const ON_GRIP: Arm = [26.0, 32.0, 76.0];
const ON_FORE: Arm = [66.0, 26.0, 14.0];
const AT_MAGAZINE: Arm = [32.0, 36.0, 42.0];
const CARRYING: Arm = [18.0, 8.0, 72.0];
/// Both arms, with what they hold lowered against a wall.
const LOWERED: [Arm; 2] = [[-32.0, 26.0, 84.0], [6.0, 52.0, 26.0]];
const HANGING: Arm = [-12.0, 8.0, 10.0];
const AT_MOUTH: Arm = [55.0, 42.0, 122.0];
const AT_BELLY: Arm = [18.0, 50.0, 70.0];
const OVERHEAD: Arm = [150.0, -10.0, 70.0];
const DRAWN_BACK: Arm = [-20.0, 0.0, 115.0];
const STRETCHED: Arm = [82.0, 18.0, 6.0];
/// Degrees: how far a gunner's chest is turned, left shoulder first, and how far aiming lifts the arms.
const BLADED: f32 = 24.0;
const SHOULDERED: f32 = 26.0;
const KNOCKS: f32 = 2.5;

impl Pose {
    /// `pitch` is in degrees above level. The chest takes half of it, and the arms the rest.
    pub(super) fn holding(self, figure: &Figure, pitch: f32) -> Self {
        let rise = pitch / 2.0 - self.turns[Chest as usize].x + SHOULDERED * figure.aim_alpha;
        let raised = |[up, inward, bend]: Arm| [up + rise, inward, bend];
        let ready = match figure.held {
            None => self,
            Some(_) if !figure.is_armed => {
                self.right(CARRYING).lerp(self.right(HANGING), figure.lowered)
            }
            Some(_) => {
                let left = if figure.is_reloading { AT_MAGAZINE } else { ON_FORE };
                self.right(raised(ON_GRIP))
                    .left(raised(left))
                    .turn(Chest, Vec3::new(pitch / 2.0, -BLADED, 0.0))
                    .turn(Head, Vec3::Y * BLADED)
                    .lerp(self.right(LOWERED[0]).left(LOWERED[1]), figure.lowered)
            }
        };
        figure.gesture.map_or(ready, |gesture| ready.gesturing(gesture))
    }

    fn gesturing(self, gesture: Gesture) -> Self {
        let progress = gesture.progress(0.0);
        let climax = gesture.kind.climax();
        let (wound, spent) = match gesture.kind {
            Move::Swing | Move::Throw => (self.right(OVERHEAD), self.right(STRETCHED)),
            Move::Punch | Move::Thrust => (self.right(DRAWN_BACK), self.right(STRETCHED)),
            Move::Bash | Move::Jab => (self, self.right(STRETCHED).left(STRETCHED)),
            Move::Saw => {
                return self.right(ON_GRIP).left(ON_FORE).turn(Chest, Vec3::NEG_Y * BLADED);
            }
            Move::Eat | Move::Drink => return self.lerp(self.right(AT_MOUTH), held_for(progress)),
            Move::Build | Move::Salvage => {
                let knock = (progress * KNOCKS * std::f32::consts::PI).sin().abs();
                return self.lerp(
                    self.right(STRETCHED).lerp(self.right(OVERHEAD), knock * 0.6),
                    held_for(progress),
                );
            }
            Move::Apply | Move::Tend => {
                let tending = self.right(AT_BELLY).left(AT_BELLY).bend(Head, -25.0);
                return self.lerp(tending, held_for(progress));
            }
        };
        self.lerp(wound.turn(Chest, Vec3::Y * -20.0), smoothstep(0.0, climax * 0.6, progress))
            .lerp(
                spent.turn(Chest, Vec3::new(-12.0, 20.0, 0.0)),
                smoothstep(climax * 0.6, climax, progress),
            )
            .lerp(self, smoothstep(climax, 1.0, progress))
    }

    fn right(mut self, [up, inward, bend]: Arm) -> Self {
        self.turns[ArmRight as usize] = Vec3::new(up, inward, 0.0);
        self.turns[ForearmRight as usize] = Vec3::X * bend;
        self
    }

    fn left(mut self, [up, inward, bend]: Arm) -> Self {
        self.turns[ArmLeft as usize] = Vec3::new(up, -inward, 0.0);
        self.turns[ForearmLeft as usize] = Vec3::X * bend;
        self
    }
}

/// 1 but for the start and the end.
fn held_for(progress: f32) -> f32 {
    smoothstep(0.0, 0.15, progress) * smoothstep(1.0, 0.88, progress)
}
