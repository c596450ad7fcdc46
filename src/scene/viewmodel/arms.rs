//! The arms of the viewmodel. A hand is placed first, and an elbow is then found between it and its shoulder.
//! All is in a right-hander's camera space.

use glam::{Affine3A, Quat, Vec3};

use crate::render::MeshInstance;
use crate::scene::ModelCatalog;
use crate::scene::catalog::MIRROR;
use crate::scene::costume::PlayerCostume;

/// The arm's two lengths are in metres, and match `view_forearm.toml` and `view_upper_arm.toml`.
const FOREARM_LENGTH: f32 = 0.27;
const UPPER_ARM_LENGTH: f32 = 0.3;
/// The right shoulder is out of sight, however the viewmodel's field of view changes.
const SHOULDER: Vec3 = Vec3::new(0.21, -0.3, 0.02);
/// The right elbow hangs this way from the line between the shoulder and the wrist.
const ELBOW_POLE: Vec3 = Vec3::new(0.55, -1.0, 0.0);
const HAND_HEAT: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandShape {
    Grip,
    Cup,
    Fist,
    Open,
}

impl HandShape {
    /// Returns the radians by which the wrist may bend. Past that, the forearm goes with the hand.
    fn max_wrist_bend(self) -> f32 {
        match self {
            Self::Grip => 1.35,
            Self::Cup | Self::Open => 0.75,
            Self::Fist => 0.4,
        }
    }

    /// Returns the model, and the side that it is modelled for.
    fn model(self) -> (&'static str, f32) {
        match self {
            Self::Grip => ("view_hand_grip", 1.0),
            Self::Cup => ("view_hand_cup", -1.0),
            Self::Fist => ("view_hand_fist", 1.0),
            Self::Open => ("view_hand_open", 1.0),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Hand {
    /// This is 1 for the right hand, and −1 for the left.
    pub side: f32,
    pub shape: HandShape,
    pub transform: Affine3A,
}

/// Returns the direction from the wrist to the elbow, by two-bone inverse kinematics.
fn toward_elbow(shoulder: Vec3, wrist: Vec3, side: f32) -> Vec3 {
    let (inward, distance) = (shoulder - wrist).normalize_and_length();
    // The upper arm stretches to reach, and so an elbow is never quite straight.
    let upper = UPPER_ARM_LENGTH.max(distance - 0.86 * FOREARM_LENGTH);
    let cosine = (FOREARM_LENGTH.powi(2) + distance * distance - upper * upper)
        / (2.0 * FOREARM_LENGTH * distance);
    let cosine = cosine.clamp(-1.0, 1.0);
    let outward = (ELBOW_POLE * Vec3::ONE.with_x(side))
        .reject_from_normalized(inward)
        .normalize_or(Vec3::NEG_Y);
    inward * cosine + outward * (1.0 - cosine * cosine).sqrt()
}

impl Hand {
    /// `to_world` takes camera space to the world's axes.
    pub fn add_arm(
        self,
        to_world: Affine3A,
        costume: &PlayerCostume,
        catalog: &ModelCatalog,
        out: &mut Vec<MeshInstance>,
    ) {
        let (id, modelled_side) = self.shape.model();
        let Some(model) = catalog.model(id) else { return };
        let hand =
            if self.side == modelled_side { self.transform } else { self.transform * MIRROR };
        let wrist = hand.transform_point3(model.point("wrist"));
        let natural = (hand.transform_point3(model.point("elbow")) - wrist).normalize_or(Vec3::Z);
        let shoulder = SHOULDER * Vec3::ONE.with_x(self.side);
        let solved = toward_elbow(shoulder, wrist, self.side);
        let elbow =
            wrist + natural.rotate_towards(solved, self.shape.max_wrist_bend()) * FOREARM_LENGTH;

        let twist = Quat::from_affine3a(&self.transform);
        let along = |from: Vec3, to: Vec3, length: f32| {
            let rotation =
                Quat::from_rotation_arc(twist * Vec3::Z, (to - from).normalize_or(Vec3::Z)) * twist;
            Affine3A::from_scale_rotation_translation(
                Vec3::ONE.with_z(from.distance(to) / length),
                rotation,
                from,
            )
        };
        let forearm = along(wrist, elbow, FOREARM_LENGTH);
        let upper_arm = along(elbow, shoulder, UPPER_ARM_LENGTH);
        let (skin, sleeve) = (Some(costume.skin_tint()), costume.sleeve_tint());
        for (model, transform, tint) in [
            (id, hand, skin),
            ("view_forearm", forearm, skin),
            ("view_sleeve", forearm, sleeve),
            (
                if sleeve.is_some() { "view_upper_sleeve" } else { "view_upper_arm" },
                upper_arm,
                sleeve.or(skin),
            ),
        ] {
            let Some(tint) = tint else { continue };
            let instances = catalog.instances(model, to_world * transform);
            out.extend(instances.map(|instance| MeshInstance {
                heat: HAND_HEAT,
                tint,
                ..instance
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_elbow_is_a_forearm_from_the_wrist_and_bends_down_and_outward_at_any_reach() {
        for (side, reach) in [(1.0, 0.25), (-1.0, 0.45), (1.0, 0.7), (-1.0, 1.3)] {
            let shoulder = SHOULDER * Vec3::ONE.with_x(side);
            let wrist = shoulder + Vec3::NEG_Z * reach;
            let elbow = wrist + toward_elbow(shoulder, wrist, side) * FOREARM_LENGTH;
            assert!((elbow.distance(wrist) - FOREARM_LENGTH).abs() < 1e-4);
            assert!(elbow.y < wrist.y - 0.05 && (elbow.x - wrist.x) * side > 0.02, "{elbow}");
        }
    }
}
