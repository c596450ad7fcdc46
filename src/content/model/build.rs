//! From parts to faces: placing, roughening, painting and baking shade.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use glam::{Affine3A, Vec3};

use super::part::{ModelFile, Part};
use super::shapes::{self, Loft, area_vector};
use super::{Corner, Detail, Face, INDOOR_EXPOSURE, Model, Solid};
use crate::base::{Bounds, Rng, Srgb, smoothstep};
use crate::content::Palette;
use crate::content::file::DataFile;
use crate::content::palette::Paint;

/// Models may include each other this deep, which also stops one that includes itself.
const DEEPEST_NESTING: usize = 5;
const MOST_FACES: usize = 200_000;
/// The share of the sky's light that reaches the very base of a shaded model.
const BASE_EXPOSURE: f32 = 0.5;
/// A face is indoors if the air this far in front of it is.
const FACE_CLEARANCE: f32 = 0.03;

pub fn build_all(
    files: &BTreeMap<String, DataFile>,
    palette: &Palette,
) -> Result<BTreeMap<String, Model>> {
    let builder = Builder { files, paints: palette.0.clone(), depth: 0 };
    files.iter().map(|(id, file)| Ok((id.clone(), builder.model(file)?))).collect()
}

/// The model in `file`, with the changes of colour that `asker` gives.
pub fn build_recolored(
    files: &BTreeMap<String, DataFile>,
    palette: &Palette,
    file: &DataFile,
    recolor: &BTreeMap<String, String>,
    asker: &DataFile,
) -> Result<Model> {
    let paints =
        Builder { files, paints: palette.0.clone(), depth: 0 }.within(asker, recolor)?.paints;
    Builder { files, paints, depth: 0 }.model(file)
}

struct Builder<'a> {
    files: &'a BTreeMap<String, DataFile>,
    /// The palette, as the models that include this one have recoloured it.
    paints: BTreeMap<String, Paint>,
    depth: usize,
}

impl Builder<'_> {
    fn model(&self, file: &DataFile) -> Result<Model> {
        let written: ModelFile = file.parse()?;
        let mut model = written.without_parts();
        for (index, part) in (0..).zip(&written.parts) {
            let problem =
                |error| file.problem(&part.name, format!("part `{}`: {error}", part.name));
            if let Some(joint) = &part.joint {
                file.look_up("joint", joint, &model.joints)?;
            }
            let first = model.faces.len();
            match &part.model {
                Some(_) if self.depth == DEEPEST_NESTING => {
                    Err(anyhow!("models include each other too deeply"))
                }
                Some(other) => {
                    let other = self
                        .within(file, &part.recolor)?
                        .model(file.look_up("model", other, self.files)?)?;
                    include(&mut model, part, &other)
                }
                None => add_part(
                    &mut model,
                    part,
                    file.look_up("color", &part.color, &self.paints)?,
                    index,
                ),
            }
            .map_err(problem)?;
            if let Some(color) = &part.inside {
                let lining = file.look_up("color", color, &self.paints)?.rgb;
                let indoors =
                    model.faces[first..].iter_mut().filter(|face| is_indoors(face, &written.rooms));
                indoors.for_each(|face| face.color = lining);
            }
        }
        bake_shade(&mut model, &written.rooms, written.shade_height);
        let corners = model.faces.iter().flat_map(|face| &face.corners);
        model.bounds = Bounds::around(corners.map(|corner| corner.position));
        Ok(model)
    }

    /// For a model that `file` includes.
    fn within(&self, file: &DataFile, recolor: &BTreeMap<String, String>) -> Result<Self> {
        let mut paints = self.paints.clone();
        for (old, new) in recolor {
            file.look_up("color", old, &self.paints)?;
            paints.insert(old.clone(), *file.look_up("color", new, &self.paints)?);
        }
        Ok(Self { files: self.files, paints, depth: self.depth + 1 })
    }
}

fn is_indoors(face: &Face, rooms: &[Bounds]) -> bool {
    let middle = Bounds::around(face.corners.iter().map(|it| it.position)).center();
    rooms.iter().any(|room| room.contains(middle + face.normal * FACE_CLEARANCE))
}

fn bake_shade(model: &mut Model, rooms: &[Bounds], shade_height: f32) {
    for face in &mut model.faces {
        let is_indoors = is_indoors(face, rooms);
        for corner in &mut face.corners {
            if is_indoors {
                corner.exposure *= INDOOR_EXPOSURE;
            } else if shade_height > 0.0 {
                let raised = smoothstep(0.0, shade_height, corner.position.y);
                corner.exposure *= BASE_EXPOSURE + (1.0 - BASE_EXPOSURE) * raised;
            }
        }
    }
}

fn check(model: &Model, first_new_face: usize) -> Result<()> {
    let mut corners = model.faces[first_new_face..].iter().flat_map(|face| &face.corners);
    ensure!(corners.all(|it| it.position.is_finite()), "its size or place is not a number");
    ensure!(model.faces.len() <= MOST_FACES, "the model has over {MOST_FACES} faces");
    Ok(())
}

fn add_part(model: &mut Model, part: &Part, paint: &Paint, index: u64) -> Result<()> {
    let lofts = shapes::of(part)?;
    for (copy, placement) in (0..).zip(part.placements()) {
        let (first, joint) = (model.faces.len(), part.joint_at(placement));
        let brush = Brush { part, paint, joint };
        for loft in &lofts {
            let loft = placed(loft, placement, part.rough, [index, copy]);
            let points: Vec<Vec3> = loft.rings.concat();
            ensure!(points.iter().all(|it| it.is_finite()), "its size or place is not a number");
            brush.paint_loft(&loft, Rng::keyed(&[index, copy]), &mut model.faces);
            if part.solid {
                model.solids.push(Solid { points, surface: paint.surface });
            }
        }
        let mut rng = Rng::keyed(&[index, copy]);
        for blade in part.blades.as_ref().map_or(Vec::new(), |blades| blades.triangles(&mut rng)) {
            let blade = blade.map(|corner| placement.transform_point3(corner));
            // Lit as the ground is, so that grass melts into it with distance.
            model.faces.push(Face {
                normal: Vec3::Y,
                ..brush.face(&blade, Bounds::around(blade), &mut rng)
            });
        }
        check(model, first)?;
    }
    Ok(())
}

fn placed(loft: &Loft, placement: Affine3A, rough: f32, [index, copy]: [u64; 2]) -> Loft {
    let place = |corner: &Vec3| {
        // Keyed by place, so that corners which coincide stay together.
        let [x, y, z] = (*corner * 1000.0).round().to_array().map(|mm| mm as i64 as u64);
        let push = Rng::keyed(&[index, copy, x, y, z]).in_cube() * rough;
        placement.transform_point3(*corner + push)
    };
    Loft { rings: loft.rings.iter().map(|ring| ring.iter().map(place).collect()).collect() }
}

struct Brush<'a> {
    part: &'a Part,
    paint: &'a Paint,
    joint: Option<String>,
}

impl Brush<'_> {
    fn paint_loft(&self, loft: &Loft, mut rng: Rng, faces: &mut Vec<Face>) {
        let whole = Bounds::around(loft.rings.concat());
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
    fn face(&self, polygon: &[Vec3], whole: Bounds, rng: &mut Rng) -> Face {
        let Self { part, paint, .. } = self;
        let corner = |&position: &Vec3| {
            let up = (position.y - whole.min.y) / (whole.max.y - whole.min.y).max(f32::EPSILON);
            Corner { position, exposure: 1.0 - part.shade * (1.0 - up), sway: part.sway * up }
        };
        let brightness = 1.0 + part.mottle * rng.signed();
        Face {
            normal: area_vector(polygon).normalize_or(Vec3::Y),
            corners: polygon.iter().map(corner).collect(),
            color: Srgb(paint.rgb.0.map(|byte| (f32::from(byte) * brightness) as u8)),
            gloss: paint.gloss,
            finish: part.finish,
            detail: part.detail,
            joint: self.joint.clone(),
        }
    }
}

fn include(model: &mut Model, part: &Part, other: &Model) -> Result<()> {
    for placement in part.placements() {
        let (first, place) = (model.faces.len(), |point: Vec3| placement.transform_point3(point));
        let normals = placement.matrix3.inverse().transpose();
        // A part that is only for near has no use for the other model's far shapes.
        for face in other
            .faces
            .iter()
            .filter(|it| it.detail != Detail::Far || part.detail == Detail::Always)
        {
            let mut face = face.clone();
            face.corners.iter_mut().for_each(|corner| corner.position = place(corner.position));
            if placement.matrix3.determinant() < 0.0 {
                face.corners.reverse();
            }
            face.normal = (normals * face.normal).normalize_or(Vec3::Y);
            face.detail = face.detail.max(part.detail);
            face.joint =
                part.joint_at(placement).or(face.joint.filter(|it| model.joints.contains_key(it)));
            model.faces.push(face);
        }
        model.solids.extend(other.solids.iter().map(|solid| Solid {
            points: solid.points.iter().copied().map(place).collect(),
            surface: solid.surface,
        }));
        model.rooms.extend(other.rooms.iter().map(|room| room.transformed(placement)));
        model.fittings.add(&other.fittings, placement);
        check(model, first)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;
    use crate::content::Content;

    fn build(part: &str) -> Result<Model> {
        let text = format!("# A model.\nparts = [\n{{ name = 'it', {part} }},\n]");
        let files = BTreeMap::from([("test".to_owned(), DataFile::of(&text))]);
        Ok(build_all(&files, &Content::shared().palette)?.remove("test").unwrap())
    }

    /// By the divergence theorem, which holds only if the surface is closed and faces outward.
    fn volume(shape: &str) -> f32 {
        let model = build(&format!("color = 'rust', at = [3, 2, 1], {shape}")).unwrap();
        let cone = |face: &Face| {
            let corners: Vec<Vec3> = face.corners.iter().map(|corner| corner.position).collect();
            area_vector(&corners).dot(corners[0]) / 6.0
        };
        model.faces.iter().map(cone).sum()
    }

    #[test]
    fn every_shape_is_closed_faces_outward_and_has_its_volume() {
        let rod = "{ from = [0, 0, 0], to = [0, 0, -3], radius = 1 }, sides = 90";
        let tube = "[[0, 1], [0, 2], [1, 2], [1, 1], [0, 1]]";
        let ell = "[[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]";
        for (shape, expected) in [
            ("box = [1, 2, 3]".to_owned(), 6.0),
            ("box = [1, 2, 3], bevel = 0.01, turn = [10, 20, 30]".to_owned(), 6.0),
            ("box = [1, 2, 3], mirror = true, repeat = { count = 2 }".to_owned(), 24.0),
            ("taper = { size = [2, 3, 2], top = [0, 0] }".to_owned(), 4.0),
            ("wall = { from = [0, 0], to = [3, 4], height = 3, thickness = 1, openings = [[1, 1, 0, 2], [3, 2, 1, 2]] }".to_owned(), 11.0),
            ("stairs = { size = [1, 3, 3], steps = 3 }".to_owned(), 6.0),
            (format!("cylinder = {rod}"), 3.0 * PI),
            (format!("cone = {rod}"), PI),
            ("ball = [2, 2, 2], sides = 90".to_owned(), 4.0 / 3.0 * PI),
            (format!("lathe = {{ axis = [0, 0, 1], profile = {tube} }}, sides = 90"), 3.0 * PI),
            (format!("outline = {{ width = 2, points = {ell} }}, bevel = 0.01"), 6.0),
        ] {
            let found = volume(&shape);
            assert!((found / expected - 1.0).abs() < 0.005, "{shape}: {found}");
        }
    }

    #[test]
    fn a_mistake_names_the_file_the_line_and_the_cause() {
        for (part, cause) in [
            ("color = 'rusty', box = [1, 1, 1]", "did you mean `rust`"),
            ("color = 'rust'", "exactly one of"),
            ("color = 'rust', bx = [1, 1, 1]", "unknown field `bx`"),
            ("color = 'rust', box = [1, nan, 1]", "not a number"),
            ("color = 'rust', outline = { width = 1, points = [] }", "too few points"),
            ("color = 'rust', box = [1, 1, 1], joint = 'knee'", "unknown joint"),
            ("model = 'test'", "too deeply"),
        ] {
            let message = build(part).unwrap_err().to_string();
            assert!(message.starts_with("test.toml:3:") && message.contains(cause), "{message}");
        }
    }
}
