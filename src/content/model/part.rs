//! The schema of a model's file, and of each part in it.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use serde::Deserialize;

use super::FixtureDef;
use super::attachments::{CraftingPlace, LairDef, SmokeColumnDef};
use super::building_shapes::{ModelStairsShape, ModelWallShape};
use super::digits::DigitsShape;
use super::grass::GrassBladesShape;
use super::leaves::LeafScatter;
use super::loft::LoftedShape;
use super::shapes::{
    CylinderShape, ExtrusionShape, LatheShape, TaperedBoxShape, cuboid, cylinder, ellipsoid,
    extrusion, lathe,
};
use super::tube::TubeShape;
use super::{ItemDispenserDef, Ladder, LampDef, Model, ModelAttachments, PartLod, SurfaceFinish};
use crate::base::Aabb;
use crate::content::PersonJoint;

const DEFAULT_SIDES: u8 = 8;
/// A body and its clothes must change LOD together, or one would show through the other.
const PERSON_FAR_LOD_DISTANCE: f32 = 18.0;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelFile {
    pub parts: Vec<ModelPart>,
    points: BTreeMap<String, Vec3>,
    joints: BTreeMap<String, Vec3>,
    /// Adds a joint for each bone, and for each chain of them.
    person: bool,
    lamps: Vec<LampDef>,
    loot: Vec<Vec3>,
    ladders: Vec<Ladder>,
    rungs: Vec<Vec3>,
    pickups: Vec<ItemDispenserDef>,
    pub rooms: Vec<Aabb>,
    cellars: Vec<Aabb>,
    crafting: Option<String>,
    smoke: Vec<SmokeColumnDef>,
    lairs: Vec<LairDef>,
    fixture: Option<FixtureDef>,
    canopy: Option<f32>,
    far_from: Option<f32>,
    hidden_from: Option<f32>,
    shadowless: bool,
    /// Up to this height the model darkens toward its base.
    pub shade_height: f32,
}

impl ModelFile {
    pub fn without_parts(&self) -> Model {
        let mut joints = self.joints.clone();
        if self.person {
            // A bone's transform already includes its pivot.
            joints.extend(PersonJoint::names().map(|name| (name.to_owned(), Vec3::ZERO)));
        }
        let is_near = |part: &ModelPart| part.detail == PartLod::Near;
        let has_default_lod = self.person && !self.parts.iter().any(is_near);
        Model {
            points: self.points.clone(),
            joints,
            attachments: ModelAttachments {
                lamps: self.lamps.clone(),
                loot: self.loot.clone(),
                ladders: self.ladders.clone(),
                rungs: self.rungs.clone(),
                pickups: self.pickups.clone(),
                fixtures: Vec::new(),
                crafting: Vec::from_iter(
                    self.crafting.clone().map(|kind| CraftingPlace { kind, at: Vec3::ZERO }),
                ),
                smoke: self.smoke.clone(),
                lairs: self.lairs.clone(),
            },
            rooms: self.rooms.clone(),
            cellars: self.cellars.clone(),
            fixture: self.fixture.clone(),
            canopy_radius: self.canopy,
            far_lod_distance: self.far_from.or(has_default_lod.then_some(PERSON_FAR_LOD_DISTANCE)),
            cull_distance: self.hidden_from,
            shadowless: self.shadowless,
            ..Model::default()
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelPart {
    pub name: String,
    pub color: String,
    /// The colour of the part's faces that are in a room.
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
    pub tube: Option<TubeShape>,
    pub digits: Option<DigitsShape>,
    pub wall: Option<ModelWallShape>,
    pub stairs: Option<ModelStairsShape>,
    pub blades: Option<GrassBladesShape>,
    /// The path of a glTF file to include, relative to the model's file.
    pub file: Option<String>,
    /// The id of another model to include.
    pub model: Option<String>,
    /// The colours to replace in the included model, each with its replacement.
    pub recolor: BTreeMap<String, String>,

    pub sides: Option<u8>,
    pub bevel: f32,
    /// The maximum random displacement of a vertex, in metres.
    pub rough: f32,
    /// The fraction by which faces vary in brightness.
    pub mottle: f32,
    /// The fraction by which the bottom of the part is darker than its top.
    pub shade: f32,
    /// How far the wind moves the top of the part, in metres.
    pub sway: f32,
    pub leaves: Option<LeafScatter>,
    pub finish: SurfaceFinish,
    pub detail: PartLod,
    pub solid: bool,
    /// The part has no faces, and is only a collider.
    pub unseen: bool,
    pub joint: Option<String>,

    at: Vec3,
    /// The rotation in degrees, applied about Z, then X, then Y.
    turn: Vec3,
    scale: Option<Vec3>,
    /// Adds the part's mirror image across X = 0.
    mirror: bool,
    repeat: Option<PartRepeat>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PartRepeat {
    count: u8,
    step: Vec3,
    /// The rotation about the model's Y axis from one copy to the next, in degrees.
    around: f32,
}

impl ModelPart {
    /// Returns the lofts that make up the part's own shape. Grass has none.
    pub fn lofts(&self) -> Result<Vec<LoftedShape>> {
        let sides = self.sides.unwrap_or(DEFAULT_SIDES);
        ensure!(sides >= 3, "it needs at least 3 sides");
        let bevel = self.bevel;
        let shapes = [
            self.cuboid.map(|size| vec![cuboid(size, Vec2::new(size.x, size.z), bevel)]),
            self.taper.as_ref().map(|taper| vec![cuboid(taper.size, taper.top, bevel)]),
            self.cylinder.as_ref().map(|shape| vec![cylinder(shape, shape.radius, sides)]),
            self.cone.as_ref().map(|shape| vec![cylinder(shape, 0.0, sides)]),
            self.ball.map(|size| vec![ellipsoid(size, sides)]),
            self.lathe
                .as_ref()
                .map(|shape| vec![lathe(Vec3::ZERO, shape.axis, &shape.profile, sides)]),
            self.outline.as_ref().map(|shape| vec![extrusion(shape, bevel)]),
            self.tube.as_ref().map(|tube| tube.loft(sides).map(|loft| vec![loft])).transpose()?,
            self.digits.as_ref().map(DigitsShape::lofts),
            self.wall.as_ref().map(ModelWallShape::lofts).transpose()?,
            self.stairs.as_ref().map(ModelStairsShape::lofts),
            self.blades.as_ref().map(|_| Vec::new()),
        ];
        let mut given = shapes.into_iter().flatten();
        let (Some(lofts), None) = (given.next(), given.next()) else {
            bail!(
                "it needs exactly one of box, taper, cylinder, cone, ball, lathe, tube, outline, wall, stairs, blades, digits, file and model"
            );
        };
        let has_volume = |loft: &LoftedShape| loft.rings.len() >= 2 && loft.rings[0].len() >= 3;
        ensure!(lofts.iter().all(has_volume), "it has too few points");
        Ok(lofts)
    }

    /// Returns whether the part's hull may be used as an occluder. An outline, a lathe or a tube may be
    /// concave, so its hull would hide what the part does not.
    pub fn is_opaque(&self) -> bool {
        let is_convex = self.outline.is_none() && self.lathe.is_none() && self.tube.is_none();
        is_convex && !self.unseen && !matches!(self.detail, PartLod::Trim | PartLod::Lush)
    }

    /// Returns the joint of the copy at `transform`. The mirror image of a part on a `_right` joint
    /// is on the `_left` one.
    pub fn joint_at(&self, transform: Affine3A) -> Option<String> {
        let joint = self.joint.as_ref()?;
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        match joint.strip_suffix("_right") {
            Some(limb) if is_mirrored => Some(format!("{limb}_left")),
            _ => Some(joint.clone()),
        }
    }

    /// Returns the transform of each copy of the part.
    pub fn transforms(&self) -> Vec<Affine3A> {
        let turn = self.turn.map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z);
        let scale = self.scale.unwrap_or(Vec3::ONE);
        let first = Affine3A::from_scale_rotation_translation(scale, rotation, self.at);
        let once = PartRepeat { count: 1, ..PartRepeat::default() };
        let repeat = self.repeat.as_ref().unwrap_or(&once);
        let x_signs: &[f32] = if self.mirror { &[1.0, -1.0] } else { &[1.0] };
        let mut transforms = Vec::new();
        for index in (0..repeat.count).map(f32::from) {
            let around = Quat::from_rotation_y((repeat.around * index).to_radians());
            let copy = Affine3A::from_rotation_translation(around, repeat.step * index) * first;
            for &x_sign in x_signs {
                transforms.push(Affine3A::from_scale(Vec3::new(x_sign, 1.0, 1.0)) * copy);
            }
        }
        transforms
    }
}
