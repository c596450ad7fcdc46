//! A model's file, as written.

use std::collections::BTreeMap;

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use serde::Deserialize;

use strum::VariantArray;

use super::building_shapes::{StairsShape, WallShape};
use super::grass::GrassBladesShape;
use super::{Ladder, LampDef, Model, ModelAttachments, PartLod, PickupDef, SurfaceFinish};
use crate::base::Aabb;
use crate::content::Bone;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelFile {
    pub parts: Vec<ModelPart>,
    points: BTreeMap<String, Vec3>,
    joints: BTreeMap<String, Vec3>,
    /// Gives it a joint for each bone.
    person: bool,
    lamps: Vec<LampDef>,
    loot: Vec<Vec3>,
    ladders: Vec<Ladder>,
    pickups: Vec<PickupDef>,
    pub rooms: Vec<Aabb>,
    canopy: Option<f32>,
    far_from: Option<f32>,
    hidden_from: Option<f32>,
    shadowless: bool,
    /// Up to this height the model darkens toward its base.
    pub shade_height: f32,
}

impl ModelFile {
    pub fn without_parts(&self) -> Model {
        let Self { canopy, far_from, hidden_from, shadowless, .. } = *self;
        // A bone's movement already allows for its pivot.
        let bones = Bone::VARIANTS
            .iter()
            .filter(|_| self.person)
            .map(|bone| (<&str>::from(bone).to_owned(), Vec3::ZERO));
        Model {
            points: self.points.clone(),
            joints: self.joints.clone().into_iter().chain(bones).collect(),
            attachments: ModelAttachments {
                lamps: self.lamps.clone(),
                loot: self.loot.clone(),
                ladders: self.ladders.clone(),
                pickups: self.pickups.clone(),
            },
            rooms: self.rooms.clone(),
            canopy_radius: canopy,
            far_lod_distance: far_from,
            cull_distance: hidden_from,
            shadowless,
            ..Model::default()
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelPart {
    pub name: String,
    pub color: String,
    /// The colour of its faces that are in a room.
    pub inside: Option<String>,

    // A part has exactly one of these shapes.
    #[serde(rename = "box")]
    pub cuboid: Option<Vec3>,
    pub taper: Option<TaperedBoxShape>,
    pub cylinder: Option<CylinderShape>,
    pub cone: Option<CylinderShape>,
    pub ball: Option<Vec3>,
    pub lathe: Option<LatheShape>,
    pub outline: Option<ExtrusionShape>,
    pub digits: Option<DigitsShape>,
    pub wall: Option<WallShape>,
    pub stairs: Option<StairsShape>,
    pub blades: Option<GrassBladesShape>,
    /// A glTF file, from the model's own folder.
    pub file: Option<String>,
    /// Another model's parts.
    pub model: Option<String>,
    /// For that model: the colours to replace, each with its replacement.
    pub recolor: BTreeMap<String, String>,

    pub sides: Option<u8>,
    pub bevel: f32,
    /// How far corners are pushed about at random, in metres.
    pub rough: f32,
    /// How much faces differ in brightness, as a share.
    pub mottle: f32,
    /// How much darker the bottom of the part is than its top, as a share.
    pub shade: f32,
    /// How far the wind moves the top of the part, in metres.
    pub sway: f32,
    pub finish: SurfaceFinish,
    pub detail: PartLod,
    pub solid: bool,
    /// It has no faces, and so is only solid.
    pub unseen: bool,
    pub joint: Option<String>,

    at: Vec3,
    /// Degrees about Z, then X, then Y.
    turn: Vec3,
    scale: Option<Vec3>,
    /// Adds the part's mirror image across X = 0.
    mirror: bool,
    repeat: Option<PartRepeat>,
}

/// A box whose top has another width and depth.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaperedBoxShape {
    pub size: Vec3,
    pub top: Vec2,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CylinderShape {
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
    pub end_radius: Option<f32>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LatheShape {
    pub axis: Vec3,
    /// Pairs of a place along the axis and a radius. Ending where it began makes a hollow ring.
    pub profile: Vec<Vec2>,
}

/// A side view, as pairs of Z and Y, extruded across X.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExtrusionShape {
    pub width: f32,
    pub points: Vec<Vec2>,
}

/// A painted number that is read from +Z.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DigitsShape {
    pub number: u32,
    pub height: f32,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PartRepeat {
    count: u8,
    step: Vec3,
    /// Degrees about the model's Y axis from one copy to the next.
    around: f32,
}

impl ModelPart {
    /// An outline or a lathe may be hollow, which its hull is not.
    pub fn is_opaque(&self) -> bool {
        let is_convex = self.outline.is_none() && self.lathe.is_none();
        is_convex && !self.unseen && self.detail != PartLod::Trim
    }

    /// The mirror image of a part on a `_right` joint is on the `_left` one.
    pub fn joint_at(&self, placement: Affine3A) -> Option<String> {
        let joint = self.joint.as_ref()?;
        let mirrored =
            joint.strip_suffix("_right").filter(|_| placement.matrix3.determinant() < 0.0);
        Some(mirrored.map_or(joint.clone(), |name| format!("{name}_left")))
    }

    /// Where each copy of the part goes.
    pub fn transforms(&self) -> Vec<Affine3A> {
        let turn = self.turn.map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z);
        let scale = self.scale.unwrap_or(Vec3::ONE);
        let first = Affine3A::from_scale_rotation_translation(scale, rotation, self.at);
        let once = PartRepeat { count: 1, ..PartRepeat::default() };
        let repeat = self.repeat.as_ref().unwrap_or(&once);
        let sides: &[f32] = if self.mirror { &[1.0, -1.0] } else { &[1.0] };
        let copies = (0..repeat.count).map(f32::from).map(|index| {
            let around = Quat::from_rotation_y((repeat.around * index).to_radians());
            Affine3A::from_rotation_translation(around, repeat.step * index) * first
        });
        let mirrored = |copy: Affine3A| {
            sides.iter().map(move |&side| Affine3A::from_scale(Vec3::new(side, 1.0, 1.0)) * copy)
        };
        copies.flat_map(mirrored).collect()
    }
}
