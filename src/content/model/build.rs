//! From parts to faces: placing, roughening, painting and baking shade.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};

use super::part::{ModelFile, Part};
use super::shapes::{self, Loft, area_vector};
use super::{Corner, Detail, Face, Lamp, Model, Solid};
use crate::base::{Rng, Srgb, smoothstep};
use crate::content::Palette;
use crate::content::file::DataFile;
use crate::content::palette::Paint;

/// Models may include each other this deep, which also stops one that includes itself.
const DEEPEST_NESTING: usize = 4;
const MOST_FACES: usize = 200_000;
/// The share of the sky's light that reaches the very base of a shaded model.
const BASE_EXPOSURE: f32 = 0.5;

pub fn build_all(
    files: &BTreeMap<String, DataFile>,
    palette: &Palette,
) -> Result<BTreeMap<String, Model>> {
    let builder = Builder { files, palette };
    files.iter().map(|(id, file)| Ok((id.clone(), builder.model(file, 0)?))).collect()
}

struct Builder<'a> {
    files: &'a BTreeMap<String, DataFile>,
    palette: &'a Palette,
}

impl Builder<'_> {
    fn model(&self, file: &DataFile, depth: usize) -> Result<Model> {
        let ModelFile {
            parts,
            points,
            joints,
            lamps,
            far_from,
            hidden_from,
            shadowless,
            shade_height,
        } = file.parse()?;
        let mut model =
            Model { points, joints, lamps, far_from, hidden_from, shadowless, ..Model::default() };
        for (index, part) in (0..).zip(&parts) {
            let problem =
                |error| file.problem(&part.name, format!("part `{}`: {error}", part.name));
            if let Some(joint) = &part.joint {
                file.look_up("joint", joint, &model.joints)?;
            }
            match &part.model {
                Some(_) if depth == DEEPEST_NESTING => {
                    return Err(problem(anyhow::anyhow!("models include each other too deeply")));
                }
                Some(other) => {
                    let other = self.model(file.look_up("model", other, self.files)?, depth + 1)?;
                    include(&mut model, part, &other).map_err(problem)?;
                }
                None => {
                    let paint = file.look_up("color", &part.color, &self.palette.0)?;
                    add_part(&mut model, part, paint, index).map_err(problem)?;
                }
            }
        }
        if shade_height > 0.0 {
            for corner in model.faces.iter_mut().flat_map(|face| &mut face.corners) {
                let raised = smoothstep(0.0, shade_height, corner.position.y);
                corner.exposure *= BASE_EXPOSURE + (1.0 - BASE_EXPOSURE) * raised;
            }
        }
        Ok(model)
    }
}

fn add_part(model: &mut Model, part: &Part, paint: &Paint, index: u64) -> Result<()> {
    let lofts = shapes::of(part)?;
    for (copy, placement) in (0..).zip(part.placements()) {
        for loft in &lofts {
            let loft = placed(loft, placement, part.rough, [index, copy]);
            let points: Vec<Vec3> = loft.rings.concat();
            ensure!(
                points.iter().all(|point| point.is_finite()),
                "its size or place is not a number"
            );
            add_faces(model, part, paint, &loft, Rng::keyed(&[index, copy]));
            if part.solid {
                model.solids.push(Solid { points, surface: paint.surface });
            }
        }
        ensure!(model.faces.len() <= MOST_FACES, "the model has over {MOST_FACES} faces");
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

fn add_faces(model: &mut Model, part: &Part, paint: &Paint, loft: &Loft, mut rng: Rng) {
    let heights = || loft.rings.iter().flatten().map(|corner| corner.y);
    let (bottom, top) = (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
    let corner = |&position: &Vec3| {
        let up = (position.y - bottom) / (top - bottom).max(f32::EPSILON);
        Corner { position, exposure: 1.0 - part.shade * (1.0 - up), sway: part.sway * up }
    };
    for polygon in loft.polygons() {
        // A roughened quadrilateral is no longer flat, and looks better as two facets.
        let facets = match polygon.as_slice() {
            &[a, b, c, d] if part.rough > 0.0 => vec![vec![a, b, c], vec![a, c, d]],
            _ => vec![polygon],
        };
        for facet in facets {
            let brightness = 1.0 + part.mottle * rng.signed();
            model.faces.push(Face {
                normal: area_vector(&facet).normalize_or(Vec3::Y),
                corners: facet.iter().map(corner).collect(),
                color: Srgb(paint.rgb.0.map(|byte| (f32::from(byte) * brightness) as u8)),
                gloss: paint.gloss,
                finish: part.finish,
                detail: part.detail,
                joint: part.joint.clone(),
            });
        }
    }
}

fn include(model: &mut Model, part: &Part, other: &Model) -> Result<()> {
    for placement in part.placements() {
        let place = |point: Vec3| placement.transform_point3(point);
        for face in &other.faces {
            let mut face = Face { joint: part.joint.clone(), ..face.clone() };
            face.corners.iter_mut().for_each(|corner| corner.position = place(corner.position));
            if placement.matrix3.determinant() < 0.0 {
                face.corners.reverse();
            }
            let positions: Vec<Vec3> = face.corners.iter().map(|corner| corner.position).collect();
            ensure!(positions.iter().all(|point| point.is_finite()), "its place is not a number");
            face.normal = area_vector(&positions).normalize_or(Vec3::Y);
            face.detail = if part.detail == Detail::Always { face.detail } else { part.detail };
            model.faces.push(face);
        }
        model.solids.extend(other.solids.iter().map(|solid| Solid {
            points: solid.points.iter().copied().map(place).collect(),
            surface: solid.surface,
        }));
        model.lamps.extend(other.lamps.iter().map(|lamp| Lamp {
            at: place(lamp.at),
            toward: placement.transform_vector3(lamp.toward),
            ..*lamp
        }));
        ensure!(model.faces.len() <= MOST_FACES, "the model has over {MOST_FACES} faces");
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
