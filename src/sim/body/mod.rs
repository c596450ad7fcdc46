//! Procedural animation of people, and their hit zones.
//!
//! The state of a player or a zombie becomes a `BodyPose`, which says where the trunk, the hands and the
//! feet should be. Inverse kinematics solves that for a `SkeletonPose`. The server and each client run the
//! same code on the same replicated state, so what is seen is what is hit.
//!
//! Poses are in model space: the feet are at the origin, and a right-hander faces −Z.

mod animator;
mod footwork;
mod gait;
mod gestures;
mod hit_zones;
mod holding;
mod ladder;
mod on_foot;
mod physique;
mod pose;
mod seated;
mod skeleton;
mod stances;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod zombie_poses;

pub use animator::{PlayerAnimator, PoseContext};
pub use footwork::{Footwork, Stride};
pub use gait::{Gait, MovementMedium, StepClock};
pub use hit_zones::{HitCapsule, HitZone, cast_at_capsules};
pub use holding::ReloadMotion;
pub use physique::Physique;
pub use pose::{BodyPose, LimbTarget, SIDES};
pub use skeleton::SkeletonPose;
