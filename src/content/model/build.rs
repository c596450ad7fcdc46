//! Builds a model from its file: its parts, the models that it includes, and its baked shade.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::{Result, ensure};
use glam::Affine3A;

use super::IncludedFixture;
use super::faces::{MAX_FACES, add_shape, element_count, include_model};
use super::part::{ModelFile, ModelPart};
use super::{Model, ModelFace, imported};
use crate::base::{Aabb, smoothstep};
use crate::content::data::{AlreadyReported, DataFilesById};
use crate::content::palette::PaletteEntry;
use crate::content::{DataProblem, Palette, SpannedTomlFile};

/// Models may include each other this deep, which also stops one that includes itself.
const MAX_INCLUDE_DEPTH: usize = 5;
const MAX_PARTS: usize = 20_000;
/// The fraction of the sky's light that reaches the very base of a shaded model.
const BASE_EXPOSURE: f32 = 0.5;
/// A face is indoors if the point this many metres in front of it is in a room.
const FACE_CLEARANCE: f32 = 0.03;

/// Builds models, and reads each glTF file only once.
#[derive(Default)]
pub struct ModelLoader {
    /// The key is the label of a model's file, and the path that it gives for the glTF file.
    imports: RefCell<BTreeMap<[String; 2], Rc<Model>>>,
}

/// A map from old colours to new, with the file that asks for it.
type PaletteSwap<'a> = (&'a SpannedTomlFile, &'a BTreeMap<String, String>);

impl ModelLoader {
    pub fn build(
        &self,
        files: &DataFilesById,
        palette: &Palette,
        file: &SpannedTomlFile,
    ) -> Result<Model> {
        self.build_recolored(files, palette, file, (file, &BTreeMap::new()))
    }

    pub fn build_recolored(
        &self,
        files: &DataFilesById,
        palette: &Palette,
        file: &SpannedTomlFile,
        swap: PaletteSwap,
    ) -> Result<Model> {
        let palette = Cow::Borrowed(&palette.0);
        let part_count = &Cell::new(0);
        let plain = ModelBuilder { loader: self, files, palette, depth: 0, part_count };
        ModelBuilder { depth: 0, ..plain.nested(swap) }.build(file)
    }

    fn import(&self, file: &SpannedTomlFile, relative_path: &str) -> Result<Rc<Model>> {
        let key = [file.label(), relative_path.to_owned()];
        if let Some(model) = self.imports.borrow().get(&key) {
            return Ok(model.clone());
        }
        let model = Rc::new(imported::read(file, relative_path, MAX_FACES)?);
        self.imports.borrow_mut().insert(key, model.clone());
        Ok(model)
    }
}

/// Builds one model, at one depth of inclusion.
struct ModelBuilder<'a> {
    loader: &'a ModelLoader,
    files: &'a DataFilesById,
    /// The palette, as recoloured by the models that include this one.
    palette: Cow<'a, BTreeMap<String, PaletteEntry>>,
    depth: usize,
    /// The number of parts so far, in the outermost model and all that it includes.
    part_count: &'a Cell<usize>,
}

impl ModelBuilder<'_> {
    fn build(&self, file: &SpannedTomlFile) -> Result<Model> {
        let def: ModelFile = file.parse()?;
        let mut model = def.without_parts();
        // An included model is also built by itself, which checks it once.
        for column in model.attachments.smoke.iter().filter(|_| self.depth == 0) {
            file.check_range("height", column.height, 1.0..=500.0);
        }
        // Earlier errors are reported, and the last is returned.
        let mut last_error = None;
        for (index, part) in def.parts.iter().enumerate() {
            let first_new_face = model.faces.len();
            self.part_count.update(|count| count + 1);
            if let Err(mut error) = self.add_part(&mut model, file, part, index) {
                let has_location = error.is::<DataProblem>() || error.is::<AlreadyReported>();
                if !has_location {
                    error = file.problem_at_entry("parts", index, error);
                }
                if let Some(earlier) = last_error.replace(error) {
                    file.report(earlier);
                }
                // An included model is also built by itself, which finds its other problems.
                if self.depth > 0
                    || self.part_count.get() > MAX_PARTS
                    || element_count(&model) > MAX_FACES
                {
                    break;
                }
            }
            if let Some(color) = &part.inside
                && let Some(paint) = self.look_up_color(file, color)
            {
                for face in &mut model.faces[first_new_face..] {
                    if is_indoors(face, &def.rooms) {
                        face.color = paint.rgb;
                    }
                }
            }
        }
        if let Some(error) = last_error {
            return Err(error);
        }
        bake_shade(&mut model, &def.rooms, def.shade_height);
        model.update_bounds();
        Ok(model)
    }

    fn add_part(
        &self,
        model: &mut Model,
        file: &SpannedTomlFile,
        part: &ModelPart,
        index: usize,
    ) -> Result<()> {
        ensure!(
            self.part_count.get() <= MAX_PARTS,
            "with all that it includes, the model has over {MAX_PARTS} parts"
        );
        if let Some(joint) = &part.joint {
            file.look_up("joint", joint, &model.joints);
        }
        if let Some(relative_path) = &part.file {
            self.add_gltf_part(model, file, part, relative_path)
        } else if let Some(id) = &part.model {
            ensure!(
                self.depth < MAX_INCLUDE_DEPTH,
                "models include each other over {MAX_INCLUDE_DEPTH} deep"
            );
            let included_file = file.look_up("model", id, self.files).ok_or(AlreadyReported)?;
            let included = self.nested((file, &part.recolor)).build(included_file)?;
            // A fixture that includes another only borrows its looks.
            if included.fixture.is_none() || model.fixture.is_some() {
                return include_model(model, part, &included, true);
            }
            let fixture = IncludedFixture { model: id.clone(), transform: Affine3A::IDENTITY };
            // A door moves, so it is drawn and collided with apart from its building.
            let mut included = if included.is_door() { Model::default() } else { included };
            included.attachments.fixtures.push(fixture);
            include_model(model, part, &included, true)
        } else {
            ensure!(!part.color.is_empty() || file.is_repaired("color"), "it needs a `color`");
            let paint = self.look_up_color(file, &part.color).unwrap_or(&PaletteEntry::MISSING);
            add_shape(model, part, paint, index as u64)
        }
    }

    fn add_gltf_part(
        &self,
        model: &mut Model,
        file: &SpannedTomlFile,
        part: &ModelPart,
        relative_path: &str,
    ) -> Result<()> {
        let imported = self.loader.import(file, relative_path)?;
        let first_new_hull = model.hulls.len();
        include_model(model, part, &imported, part.solid)?;
        if let Some(paint) = self.look_up_color(file, &part.color) {
            for hull in &mut model.hulls[first_new_hull..] {
                hull.surface = paint.surface;
            }
        }
        // The points come from the first copy of the part, and never replace the model's own.
        if let Some(transform) = part.transforms().first() {
            for (name, point) in &imported.points {
                model.points.entry(name.clone()).or_insert(transform.transform_point3(*point));
            }
        }
        Ok(())
    }

    fn look_up_color(&self, file: &SpannedTomlFile, name: &str) -> Option<&PaletteEntry> {
        file.look_up("color", name, &self.palette)
    }

    /// Returns a builder for an included model, one level deeper and with its colours swapped.
    fn nested(&self, (file, recolor): PaletteSwap) -> Self {
        let mut palette = self.palette.clone();
        for (old, new) in recolor {
            let old_paint = self.look_up_color(file, old);
            let new_paint = self.look_up_color(file, new);
            if let (Some(_), Some(new_paint)) = (old_paint, new_paint) {
                palette.to_mut().insert(old.clone(), *new_paint);
            }
        }
        Self { palette, depth: self.depth + 1, ..*self }
    }
}

fn is_indoors(face: &ModelFace, rooms: &[Aabb]) -> bool {
    let center = Aabb::from_points(face.positions()).center();
    rooms.iter().any(|room| room.contains(center + face.normal * FACE_CLEARANCE))
}

/// Bakes ambient occlusion into the vertices near the model's base. Rooms are left to their light volume.
fn bake_shade(model: &mut Model, rooms: &[Aabb], shade_height: f32) {
    for face in model.faces.iter_mut().filter(|face| shade_height > 0.0 && !is_indoors(face, rooms))
    {
        for vertex in &mut face.vertices {
            let raised = smoothstep(0.0, shade_height, vertex.position.y);
            vertex.exposure *= BASE_EXPOSURE + (1.0 - BASE_EXPOSURE) * raised;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use glam::Vec3;

    use super::super::PartLod;
    use super::super::loft::area_vector;
    use super::*;
    use crate::content::Content;

    fn build(part: &str) -> Result<Model> {
        let text = format!("# A model.\nparts = [\n{{ name = 'it', {part} }},\n]");
        let files = BTreeMap::from([("test".to_owned(), SpannedTomlFile::for_test(&text))]);
        let model = files["test"].ok_or_report(ModelLoader::default().build(
            &files,
            &Content::shared().palette,
            &files["test"],
        ));
        files["test"].to_result().map(|()| model.unwrap())
    }

    /// This uses the divergence theorem, which holds only if the surface is closed and faces outward.
    fn volume(shape: &str) -> f32 {
        let model = build(&format!("color = 'rust', at = [3, 2, 1], {shape}")).unwrap();
        let cone = |face: &ModelFace| {
            let vertices: Vec<Vec3> = face.positions().collect();
            area_vector(&vertices).dot(vertices[0]) / 6.0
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
    fn leaves_cover_a_part_at_their_density_and_lie_close_to_it() {
        let leaves = "leaves = { density = 5, length = 0.8, width = 0.5, spread = 180 }";
        let model = build(&format!("color = 'leaf', box = [10, 10, 10], {leaves}")).unwrap();
        let leaves: Vec<_> = model.faces.iter().filter(|it| it.lod == PartLod::Leaves).collect();
        assert_eq!(leaves.len(), 5 * 600);
        assert_eq!(model.bounds.max, Vec3::splat(5.0));
        for leaf in leaves {
            let middle = leaf.positions().sum::<Vec3>() / 4.0;
            assert!(middle.abs().max_element() > 5.0 && model.bounds.distance(middle) < 0.25);
        }
    }

    #[test]
    fn a_mistake_names_the_file_the_line_and_the_cause() {
        for (part, cause) in [
            ("color = 'rusty', box = [1, 1, 1]", "did you mean `rust`"),
            ("color = 'rust'", "exactly one of"),
            ("color = 'rust', bx = [1, 1, 1]", "unknown key `bx`"),
            ("color = 'rust', box = [1, nan, 1]", "not a number"),
            ("color = 'rust', outline = { width = 1, points = [] }", "too few points"),
            ("color = 'rust', box = [1, 1, 1], joint = 'knee'", "unknown joint"),
            ("model = 'test'", "over 5 deep"),
            (
                "color = 'leaf', box = [1, 1, 1], leaves = { density = 1, length = 2, width = 0.1 }",
                "0 to 0.8 m",
            ),
            (
                "color = 'leaf', box = [1, 1, 1], leaves = { density = 2e5, length = 0.1, width = 0.1 }",
                "too many leaves",
            ),
        ] {
            let message = build(part).unwrap_err().to_string();
            assert!(message.contains("test.toml:3:") && message.contains(cause), "{message}");
        }
    }
}
