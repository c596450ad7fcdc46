//! Adds the faces and hulls of one part to a model: transformed, roughened and painted.

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};

use super::loft::{LoftedShape, area_vector};
use super::part::ModelPart;
use super::{ConvexHullDef, FaceVertex, Model, ModelAttachments, ModelFace, PartLod};
use crate::base::{Aabb, Rng, Srgb};
use crate::content::palette::PaletteEntry;

pub const MAX_FACES: usize = 500_000;

/// Counts the faces and everything else that a copy of a part can add, since `MAX_FACES` bounds all.
pub fn element_count(model: &Model) -> usize {
    let ModelAttachments { lamps, loot, ladders, rungs, pickups, fixtures, crafting, smoke, lairs } =
        &model.attachments;
    let points =
        lamps.len() + loot.len() + rungs.len() + crafting.len() + smoke.len() + lairs.len();
    let attachments = points + ladders.len() + pickups.len() + fixtures.len();
    model.faces.len() + model.hulls.len() + model.rooms.len() + model.cellars.len() + attachments
}

fn check_limits(model: &Model, first_new_face: usize) -> Result<()> {
    let mut positions = model.faces[first_new_face..].iter().flat_map(ModelFace::positions);
    ensure!(positions.all(Vec3::is_finite), "its size or place is not a number");
    ensure!(element_count(model) <= MAX_FACES, "the model has over {MAX_FACES} faces");
    Ok(())
}

/// Adds each copy of a part that has a shape of its own. `part_index` seeds its random variation.
pub fn add_shape(
    model: &mut Model,
    part: &ModelPart,
    paint: &PaletteEntry,
    part_index: u64,
) -> Result<()> {
    let lofts = part.lofts()?;
    let vertex_count: usize = lofts.iter().flat_map(|loft| &loft.rings).map(Vec::len).sum();
    ensure!(vertex_count <= MAX_FACES, "the model has over {MAX_FACES} faces");
    for (copy_index, transform) in (0..).zip(part.transforms()) {
        let first_new_face = model.faces.len();
        let seed = [part_index, copy_index];
        let mut builder =
            ModelFaceBuilder { part, paint, joint: part.joint_at(transform), lod: part.detail };
        if let Some(tube) = &part.tube
            && part.detail == PartLod::Always
            && part.sides.is_none()
            && model.far_lod_distance.is_some()
            && !part.unseen
        {
            builder.lod = PartLod::Far;
            let far = place_loft(&tube.square_loft(), transform, 0.0, seed);
            builder.add_loft(&far, Rng::keyed(&seed), &mut model.faces);
            builder.lod = PartLod::Near;
        }
        for loft in &lofts {
            let loft = place_loft(loft, transform, part.rough, seed);
            let points: Vec<Vec3> = loft.rings.concat();
            ensure!(
                points.iter().all(|point| point.is_finite()),
                "its size or place is not a number"
            );
            if !part.unseen {
                builder.add_loft(&loft, Rng::keyed(&seed), &mut model.faces);
            }
            if part.solid {
                model.hulls.push(ConvexHullDef {
                    points,
                    surface: paint.surface,
                    is_opaque: part.is_opaque(),
                });
            }
        }
        if let Some(scatter) = &part.leaves {
            let leaves = scatter.cover(&model.faces[first_new_face..], &mut Rng::keyed(&seed))?;
            model.faces.extend(leaves);
        }
        if let Some(blades) = &part.blades {
            let mut rng = Rng::keyed(&seed);
            for blade in blades.triangles(&mut rng) {
                let blade = blade.map(|vertex| transform.transform_point3(vertex));
                let face = builder.face(&blade, Aabb::from_points(blade), &mut rng);
                // Grass is lit as the ground is, so that it melts into the ground with distance.
                model.faces.push(ModelFace { normal: Vec3::Y, ..face });
            }
        }
        check_limits(model, first_new_face)?;
    }
    Ok(())
}

/// Displaces each vertex at random by up to `roughness`, and then transforms it.
fn place_loft(
    loft: &LoftedShape,
    transform: Affine3A,
    roughness: f32,
    [part_index, copy_index]: [u64; 2],
) -> LoftedShape {
    let place = |vertex: &Vec3| {
        // The displacement is seeded by position, so that coincident vertices stay together.
        let [x, y, z] = (*vertex * 1000.0).round().to_array().map(|mm| mm as i64 as u64);
        let displacement = Rng::keyed(&[part_index, copy_index, x, y, z]).in_cube() * roughness;
        transform.transform_point3(*vertex + displacement)
    };
    LoftedShape { rings: loft.rings.iter().map(|ring| ring.iter().map(place).collect()).collect() }
}

/// Turns polygons into painted faces, for one copy of a part.
struct ModelFaceBuilder<'a> {
    part: &'a ModelPart,
    paint: &'a PaletteEntry,
    joint: Option<String>,
    lod: PartLod,
}

impl ModelFaceBuilder<'_> {
    fn add_loft(&self, loft: &LoftedShape, mut rng: Rng, faces: &mut Vec<ModelFace>) {
        let bounds = Aabb::from_points(loft.rings.concat());
        for polygon in loft.polygons() {
            match *polygon.as_slice() {
                // A roughened quad is no longer flat, and looks better as two triangles.
                [a, b, c, d] if self.part.rough > 0.0 => {
                    faces.push(self.face(&[a, b, c], bounds, &mut rng));
                    faces.push(self.face(&[a, c, d], bounds, &mut rng));
                }
                _ => faces.push(self.face(&polygon, bounds, &mut rng)),
            }
        }
    }

    /// Shade and sway vary from the bottom to the top of `bounds`, which enclose the whole shape.
    fn face(&self, polygon: &[Vec3], bounds: Aabb, rng: &mut Rng) -> ModelFace {
        let Self { part, paint, .. } = self;
        let vertex = |&position: &Vec3| {
            let up = (position.y - bounds.min.y) / (bounds.max.y - bounds.min.y).max(f32::EPSILON);
            FaceVertex { position, exposure: 1.0 - part.shade * (1.0 - up), sway: part.sway * up }
        };
        let brightness = 1.0 + part.mottle * rng.signed();
        ModelFace {
            normal: area_vector(polygon).normalize_or(Vec3::Y),
            vertices: polygon.iter().map(vertex).collect(),
            color: Srgb(paint.rgb.0.map(|byte| (f32::from(byte) * brightness) as u8)),
            gloss: paint.gloss,
            finish: part.finish,
            lod: self.lod,
            joint: self.joint.clone(),
            textured: None,
        }
    }
}

/// Adds a copy of `included` at each of the part's transforms.
pub fn include_model(
    model: &mut Model,
    part: &ModelPart,
    included: &Model,
    with_hulls: bool,
) -> Result<()> {
    for transform in part.transforms() {
        let first_new_face = model.faces.len();
        for face in &included.faces {
            // A part that is limited to one LOD has no use for the included model's far LOD.
            if face.lod == PartLod::Far && part.detail != PartLod::Always {
                continue;
            }
            let mut face = face.clone();
            face.transform(transform);
            face.lod = face.lod.max(part.detail);
            let own_joint = face.joint.take().filter(|joint| model.joints.contains_key(joint));
            face.joint = part.joint_at(transform).or(own_joint);
            model.faces.push(face);
        }
        if with_hulls {
            for hull in &included.hulls {
                let points = hull.points.iter().map(|&point| transform.transform_point3(point));
                model.hulls.push(ConvexHullDef { points: points.collect(), ..*hull });
            }
        }
        model.rooms.extend(included.rooms.iter().map(|room| room.transformed(transform)));
        model.cellars.extend(included.cellars.iter().map(|cellar| cellar.transformed(transform)));
        model.attachments.add(&included.attachments, transform);
        check_limits(model, first_new_face)?;
    }
    Ok(())
}
