//! Carrying, aiming and reloading. The item is placed first, and the hands then reach for it.

use glam::{FloatExt, Quat, Vec3};

use super::pose::{sided, tipped, turned};
use super::skeleton::{gripping, hand_holding};
use super::{BodyPose, LimbTarget};
use crate::base::smoothstep;
use crate::content::{Bone, Content};
use crate::sim::pawn::ARM_LENGTH;
use crate::sim::{PlayerFigure, Stance};

/// A gun whose `fore` is within this many metres of its grip is a pistol.
const MAX_PISTOL_SPAN: f32 = 0.1;
/// The left hand goes no further along a gun than this many metres.
const MAX_SPAN: f32 = 0.37;
/// A gun that makes way for a wall points this many degrees up, or down if there is room for that.
const LOWERED_PITCH_LOW: f32 = 86.0;
const LOWERED_PITCH_STANDING: f32 = -82.0;

/// A raised viewer's eyepiece is this many metres ahead of the point between the eyes.
const FACE_DEPTH: f32 = 0.12;

const MAGAZINE_TRAVEL: Vec3 = Vec3::new(-0.04, -0.34, 0.08);
const ROUND_TRAVEL: Vec3 = Vec3::new(-0.03, -0.16, 0.05);

/// The left hand goes to the magazine, takes it down to the belt, brings another and returns.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReloadMotion {
    /// The hand's progress from the gun's `fore` to its magazine, from 0 to 1.
    pub reaching: f32,
    /// The magazine's offset from its place, in the gun's space.
    pub magazine: Vec3,
}

impl ReloadMotion {
    /// `progress` runs from 0 to 1.
    pub fn at(progress: f32, loads_singly: bool) -> Self {
        let hump = |from: [f32; 2], to: [f32; 2]| {
            smoothstep(from[0], from[1], progress) * smoothstep(to[1], to[0], progress)
        };
        if loads_singly {
            Self {
                reaching: hump([0.0, 0.2], [0.88, 1.0]),
                magazine: ROUND_TRAVEL * hump([0.0, 0.3], [0.4, 0.85]),
            }
        } else {
            Self {
                reaching: hump([0.05, 0.2], [0.8, 0.95]),
                magazine: MAGAZINE_TRAVEL * hump([0.22, 0.42], [0.52, 0.76]),
            }
        }
    }
}

/// How an item is held. Its points are relative to its grip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Grip {
    Empty,
    OneHanded,
    /// The eye goes to `eyepiece`.
    Viewer {
        eyepiece: Vec3,
    },
    Pistol {
        magazine: Vec3,
    },
    TwoHanded {
        fore: Vec3,
        magazine: Vec3,
    },
}

impl Grip {
    pub fn of(figure: &PlayerFigure, content: &Content) -> Self {
        let item = figure.held.and_then(|guid| content.item(guid));
        let Some(model) = item.and_then(|item| content.models.get(&item.model)) else {
            return Self::Empty;
        };
        let grip = model.point("grip");
        let fore = model.point("fore") - grip;
        let magazine = model.joints.get("magazine").map_or(fore / 2.0, |pivot| pivot - grip);
        if item.is_some_and(|item| item.viewer.is_some()) {
            Self::Viewer { eyepiece: model.point("eyepiece") - grip }
        } else if !model.has_point("fore") {
            Self::OneHanded
        } else if fore.length() < MAX_PISTOL_SPAN {
            Self::Pistol { magazine }
        } else {
            Self::TwoHanded { fore: fore.with_z(fore.z.max(-MAX_SPAN)), magazine }
        }
    }

    /// Returns the degrees by which the chest turns left. A long gun puts the left shoulder first.
    pub fn twist(self) -> f32 {
        match self {
            Self::Empty | Self::OneHanded | Self::Viewer { .. } => 0.0,
            Self::Pistol { .. } => -8.0,
            Self::TwoHanded { .. } => -38.0,
        }
    }

    pub fn takes_both_hands(self) -> bool {
        matches!(self, Self::Viewer { .. } | Self::Pistol { .. } | Self::TwoHanded { .. })
    }
}

/// Where an item's grip is, and how the item is turned.
#[derive(Clone, Copy)]
pub(super) struct ItemPose {
    pub grip: Vec3,
    pub rotation: Quat,
}

impl ItemPose {
    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            grip: self.grip.lerp(other.grip, share),
            rotation: self.rotation.lerp(other.rotation, share),
        }
    }
}

/// What moves a held item, besides its holder's trunk.
#[derive(Clone, Copy)]
pub(super) struct Handling {
    pub grip: Grip,
    /// This is the direction of the look, in model space.
    pub aim: Quat,
    /// Each blend weight runs from 0 to 1.
    pub sprinting: f32,
    pub reloading: f32,
    pub recoil: f32,
    pub prone: f32,
    pub reload: ReloadMotion,
}

impl BodyPose {
    /// Returns the item as it is carried between gestures.
    pub(super) fn carried_item(&self, figure: &PlayerFigure, handling: Handling) -> ItemPose {
        let Handling { grip, aim, sprinting, reloading, recoil, prone, .. } = handling;
        let collar = self.shoulder(0.0);
        let at = |origin: Vec3, frame: Quat, offset: [f32; 3], rotation: Quat| ItemPose {
            grip: origin + frame * Vec3::from(offset),
            rotation: frame * rotation,
        };
        let (ready, aimed) = match grip {
            Grip::Empty | Grip::OneHanded => {
                // The item swings with the arm, at a third of its reach.
                let swing = (self.arms[0].end - self.shoulder(1.0)).with_y(0.0) * 0.35;
                let upright = ItemPose {
                    grip: self.shoulder(1.0) + Vec3::new(0.05, -0.43, -0.22) + swing,
                    rotation: tipped(-22.0),
                };
                let hanging = ItemPose {
                    grip: self.shoulder(1.0) + Vec3::new(0.08, -0.58, 0.05),
                    rotation: tipped(-80.0),
                };
                let lying = ItemPose {
                    grip: self.arms[0].end + Vec3::new(0.0, 0.04, -0.07),
                    rotation: turned(0.0, 10.0, 50.0),
                };
                return upright.lerp(hanging, figure.lowered).lerp(lying, prone);
            }
            Grip::Viewer { eyepiece } => {
                ([0.06, -0.16, -0.3], (Vec3::NEG_Z * FACE_DEPTH - eyepiece).into())
            }
            Grip::Pistol { .. } => ([0.05, -0.14, -0.4], [0.02, -0.13, -0.5]),
            Grip::TwoHanded { .. } => ([0.13, -0.16, -0.21], [0.085, -0.185, -0.24]),
        };
        let from_floor = Vec3::new(0.0, 0.08, -0.05) * prone;
        let ready = at(collar + from_floor, aim, ready, Quat::IDENTITY);
        let aimed = at(self.eyes() + Vec3::Z * 0.12 * prone, aim, aimed, Quat::IDENTITY);
        let running = at(collar, Quat::IDENTITY, [0.17, -0.27, -0.17], turned(-32.0, 42.0, 15.0));
        let loading = at(
            collar + from_floor,
            Quat::IDENTITY.lerp(aim, 0.5),
            [0.12, -0.17, -0.22],
            turned(16.0, 14.0, -22.0),
        );
        let lowered = if matches!(figure.stance, Stance::Crouch | Stance::Prone) {
            ItemPose {
                grip: ready.grip.with_z(ready.grip.z.max(-0.26)),
                rotation: tipped(LOWERED_PITCH_LOW),
            }
        } else {
            at(
                collar.with_z(0.0),
                Quat::IDENTITY,
                [0.06, -0.14, -0.21],
                tipped(LOWERED_PITCH_STANDING),
            )
        };
        let held = ready
            .lerp(aimed, smoothstep(0.0, 1.0, figure.aim_alpha))
            .lerp(running, sprinting)
            .lerp(loading, reloading);
        let held = ItemPose {
            grip: held.grip.with_z(held.grip.z.max(-ARM_LENGTH)).lerp(lowered.grip, figure.lowered),
            rotation: held.rotation.slerp(lowered.rotation, figure.lowered),
        };
        at(held.grip, held.rotation, [0.0, 0.004 * recoil, 0.04 * recoil], tipped(3.5 * recoil))
    }

    /// Puts the right hand on the item, and the left too if it takes both.
    pub(super) fn holding(mut self, item: ItemPose, handling: Handling) -> Self {
        let Handling { grip, reload, prone, .. } = handling;
        let elbow = |side: f32, out: f32| {
            sided(side, out.lerp(1.0, prone), (-1.0).lerp(-0.45, prone), 0.45)
        };
        self.arms[0] = gripping(1.0, item.grip, hand_holding(item.rotation), elbow(1.0, 0.65));
        let (point, rotation, magazine) = match grip {
            Grip::Empty | Grip::OneHanded => return self,
            Grip::Viewer { eyepiece } => {
                let across = Vec3::X * (2.0 * eyepiece.x).min(-0.05);
                (across, hand_holding(Quat::IDENTITY), Vec3::ZERO)
            }
            Grip::Pistol { magazine } => {
                (Vec3::new(-0.03, -0.02, -0.005), hand_holding(turned(0.0, -20.0, 0.0)), magazine)
            }
            Grip::TwoHanded { fore, magazine } => {
                (fore - Vec3::Y * 0.015, turned(0.0, 45.0, 0.0) * turned(0.0, 0.0, 105.0), magazine)
            }
        };
        let hand = |point: Vec3, rotation: Quat| {
            gripping(
                -1.0,
                item.grip + item.rotation * point,
                item.rotation * rotation,
                elbow(-1.0, 0.35),
            )
        };
        // A hand that cannot reach its place holds the gun a little further back.
        let reach: f32 = self.physique.lengths(Bone::ARMS[1]).iter().sum();
        let shortfall = hand(point, rotation).end.distance(self.shoulder(-1.0)) - 0.98 * reach;
        let point = point + Vec3::Z * (1.8 * shortfall).clamp(0.0, point.z.abs() / 2.0);
        let loading = hand(magazine + reload.magazine, hand_holding(turned(0.0, -35.0, 0.0)));
        self.arms[1] = LimbTarget::lerp(hand(point, rotation), loading, reload.reaching);
        self
    }
}
