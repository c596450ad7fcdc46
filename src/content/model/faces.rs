//! The faces of one part: placing, roughening and painting.

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};

use super::part::ModelPart;
use super::shapes::{self, LoftedShape, area_vector};
use super::{ConvexHullDef, FaceVertex, Model, ModelAttachments, ModelFace, PartLod};
use crate::base::{Aabb, Rng, Srgb};
use crate::content::palette::PaletteEntry;

pub const MAX_FACES: usize = 500_000;

/// Its faces, and all else that each copy of a part adds.
pub fn element_count(
    Model { faces, hulls: solids, rooms, attachments: fittings, .. }: &Model,
) -> usize {
    let ModelAttachments { lamps, loot, ladders, pickups } = fittings;
    faces.len()
        + solids.len()
        + rooms.len()
        + lamps.len()
        + loot.len()
        + ladders.len()
        + pickups.len()
}

fn check_limits(model: &Model, first_new_face: usize) -> Result<()> {
    let mut corners = model.faces[first_new_face..].iter().flat_map(|face| &face.vertices);
    ensure!(corners.all(|it| it.position.is_finite()), "its size or place is not a number");
    ensure!(element_count(model) <= MAX_FACES, "the model has over {MAX_FACES} faces");
    Ok(())
}

pub fn add_part(
    model: &mut Model,
    part: &ModelPart,
    paint: &PaletteEntry,
    index: u64,
) -> Result<()> {
    let lofts = shapes::build_lofts(part)?;
    let corners: usize = lofts.iter().flat_map(|it| &it.rings).map(Vec::len).sum();
    ensure!(corners <= MAX_FACES, "the model has over {MAX_FACES} faces");
    for (copy, placement) in (0..).zip(part.transforms()) {
        let first = model.faces.len();
        let joint = part.joint_at(placement);
        let brush = FaceBuilder { part, paint, joint };
        for loft in &lofts {
            let loft = place_loft(loft, placement, part.rough, [index, copy]);
            let points: Vec<Vec3> = loft.rings.concat();
            ensure!(points.iter().all(|it| it.is_finite()), "its size or place is not a number");
            if !part.unseen {
                brush.add_loft(&loft, Rng::keyed(&[index, copy]), &mut model.faces);
            }
            if part.solid {
                model.hulls.push(ConvexHullDef {
                    points,
                    surface: paint.surface,
                    is_opaque: part.is_opaque(),
                });
            }
        }
        let mut rng = Rng::keyed(&[index, copy]);
        for blade in part.blades.as_ref().map_or(Vec::new(), |blades| blades.triangles(&mut rng)) {
            let blade = blade.map(|corner| placement.transform_point3(corner));
            // Lit as the ground is, so that grass melts into it with distance.
            model.faces.push(ModelFace {
                normal: Vec3::Y,
                ..brush.face(&blade, Aabb::from_points(blade), &mut rng)
            });
        }
        check_limits(model, first)?;
    }
    Ok(())
}

fn place_loft(
    loft: &LoftedShape,
    placement: Affine3A,
    rough: f32,
    [index, copy]: [u64; 2],
) -> LoftedShape {
    let place = |corner: &Vec3| {
        // Keyed by place, so that corners which coincide stay together.
        let [x, y, z] = (*corner * 1000.0).round().to_array().map(|mm| mm as i64 as u64);
        let push = Rng::keyed(&[index, copy, x, y, z]).in_cube() * rough;
        placement.transform_point3(*corner + push)
    };
    LoftedShape { rings: loft.rings.iter().map(|ring| ring.iter().map(place).collect()).collect() }
}

struct FaceBuilder<'a> {
    part: &'a ModelPart,
    paint: &'a PaletteEntry,
    joint: Option<String>,
}

impl FaceBuilder<'_> {
    fn add_loft(&self, loft: &LoftedShape, mut rng: Rng, faces: &mut Vec<ModelFace>) {
        let whole = Aabb::from_points(loft.rings.concat());
        for polygon in loft.polygons() {
            // A roughened quadrilateral is no longer flat, and looks better as two facets.
            let facets = match polygon.as_slice() {
                &[a, b, c, d] if self.part.rough > 0.0 => vec![vec![a, b, c], vec![a, c, d]],
                _ => vec![polygon],
            };
            faces.extend(facets.iter().map(|facet| self.face(facet, whole, &mut rng)));
        }
    }

    /// Shade and sway run from the bottom to the top of the `whole` that the face belongs to.
    fn face(&self, polygon: &[Vec3], whole: Aabb, rng: &mut Rng) -> ModelFace {
        let Self { part, paint, .. } = self;
        let corner = |&position: &Vec3| {
            let up = (position.y - whole.min.y) / (whole.max.y - whole.min.y).max(f32::EPSILON);
            FaceVertex { position, exposure: 1.0 - part.shade * (1.0 - up), sway: part.sway * up }
        };
        let brightness = 1.0 + part.mottle * rng.signed();
        ModelFace {
            normal: area_vector(polygon).normalize_or(Vec3::Y),
            vertices: polygon.iter().map(corner).collect(),
            color: Srgb(paint.rgb.0.map(|byte| (f32::from(byte) * brightness) as u8)),
            gloss: paint.gloss,
            finish: part.finish,
            lod: part.detail,
            joint: self.joint.clone(),
            textured: None,
        }
    }
}

pub fn include_model(
    model: &mut Model,
    part: &ModelPart,
    other: &Model,
    is_solid: bool,
) -> Result<()> {
    for placement in part.transforms() {
        let first = model.faces.len();
        let place = |point: Vec3| placement.transform_point3(point);
        // A part that is only for near has no use for the other model's far shapes.
        for face in
            other.faces.iter().filter(|it| it.lod != PartLod::Far || part.detail == PartLod::Always)
        {
            let mut face = face.clone();
            face.transform(placement);
            face.lod = face.lod.max(part.detail);
            face.joint =
                part.joint_at(placement).or(face.joint.filter(|it| model.joints.contains_key(it)));
            model.faces.push(face);
        }
        model.hulls.extend(other.hulls.iter().filter(|_| is_solid).map(|solid| ConvexHullDef {
            points: solid.points.iter().copied().map(place).collect(),
            ..*solid
        }));
        model.rooms.extend(other.rooms.iter().map(|room| room.transformed(placement)));
        model.attachments.add(&other.attachments, placement);
        check_limits(model, first)?;
    }
    Ok(())
}
