//! From a file to a model: its parts, the models that it includes, and baked shade.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::iter::repeat;
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::faces::{MAX_FACES, add_part, element_count, include_model};
use super::part::{ModelFile, ModelPart};
use super::{INDOOR_EXPOSURE, Model, ModelFace, imported};
use crate::base::{Aabb, smoothstep};
use crate::content::data::AlreadyReported;
use crate::content::palette::PaletteEntry;
use crate::content::{DataFile, DataFilesById, DataProblem, Palette};

/// Models may include each other this deep, which also stops one that includes itself.
const MAX_INCLUDE_DEPTH: usize = 5;
const MAX_PARTS: usize = 20_000;
/// The share of the sky's light that reaches the very base of a shaded model.
const BASE_EXPOSURE: f32 = 0.5;
/// A face is indoors if the air this far in front of it is.
const FACE_CLEARANCE: f32 = 0.03;

/// Builds models, and reads each glTF file only once.
#[derive(Default)]
pub struct ModelLoader {
    imports: RefCell<BTreeMap<[String; 2], Rc<Model>>>,
}

/// Changes of colour, with the file that asks for them.
type PaletteSwap<'a> = (&'a DataFile, &'a BTreeMap<String, String>);

impl ModelLoader {
    pub fn build(
        &self,
        files: &DataFilesById,
        palette: &Palette,
        file: &DataFile,
    ) -> Result<Model> {
        self.build_recolored(files, palette, file, (file, &BTreeMap::new()))
    }

    pub fn build_recolored(
        &self,
        files: &DataFilesById,
        palette: &Palette,
        file: &DataFile,
        recoloring: PaletteSwap,
    ) -> Result<Model> {
        let paints = Cow::Borrowed(&palette.0);
        let parts = &Cell::new(0);
        let plain = ModelBuilder { loader: self, files, paints, depth: 0, part_count: parts };
        ModelBuilder { depth: 0, ..plain.nested(recoloring) }.build(file)
    }

    fn import(&self, file: &DataFile, written: &str) -> Result<Rc<Model>> {
        Ok(match self.imports.borrow_mut().entry([file.label(), written.to_owned()]) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                new.insert(imported::read(file, written, MAX_FACES)?.into()).clone()
            }
        })
    }
}

struct ModelBuilder<'a> {
    loader: &'a ModelLoader,
    files: &'a DataFilesById,
    /// The palette, as the models that include this one have recoloured it.
    paints: Cow<'a, BTreeMap<String, PaletteEntry>>,
    depth: usize,
    /// So far, in the outermost model and all that it includes.
    part_count: &'a Cell<usize>,
}

impl ModelBuilder<'_> {
    fn build(&self, file: &DataFile) -> Result<Model> {
        let written: ModelFile = file.parse()?;
        let mut model = written.without_parts();
        let mut failure = None;
        for (index, part) in written.parts.iter().enumerate() {
            let first = model.faces.len();
            self.part_count.update(|it| it + 1);
            if let Err(error) = self.add_part(&mut model, file, part, index) {
                let is_placed = error.is::<DataProblem>() || error.is::<AlreadyReported>();
                let error =
                    if is_placed { error } else { file.problem_at_entry("parts", index, error) };
                if let Some(earlier) = failure.replace(error) {
                    file.report(earlier);
                }
                // One that is included is also built by itself, which finds the rest.
                if self.depth > 0
                    || self.part_count.get() > MAX_PARTS
                    || element_count(&model) > MAX_FACES
                {
                    break;
                }
            }
            if let Some(lining) =
                part.inside.as_ref().and_then(|it| file.look_up("color", it, &self.paints))
            {
                let indoors =
                    model.faces[first..].iter_mut().filter(|face| is_indoors(face, &written.rooms));
                for face in indoors {
                    face.color = lining.rgb;
                }
            }
        }
        bake_shade(&mut model, &written.rooms, written.shade_height);
        let corners = model.faces.iter().flat_map(|face| &face.vertices);
        model.bounds = Aabb::from_points(corners.map(|corner| corner.position));
        failure.map_or(Ok(model), Err)
    }

    fn add_part(
        &self,
        model: &mut Model,
        file: &DataFile,
        part: &ModelPart,
        index: usize,
    ) -> Result<()> {
        ensure!(
            self.part_count.get() <= MAX_PARTS,
            "with all that it includes, the model has over {MAX_PARTS} parts"
        );
        part.joint.as_ref().and_then(|joint| file.look_up("joint", joint, &model.joints));
        let paint = || file.look_up("color", &part.color, &self.paints);
        if let Some(written) = &part.file {
            let other = self.loader.import(file, written)?;
            let first = model.hulls.len();
            include_model(model, part, &other, part.solid)?;
            if let Some(it) = paint() {
                for solid in model.hulls[first..].iter_mut() {
                    solid.surface = it.surface;
                }
            }
            for (place, (name, point)) in
                part.transforms().iter().take(1).flat_map(|it| repeat(it).zip(&other.points))
            {
                model.points.entry(name.clone()).or_insert(place.transform_point3(*point));
            }
            return Ok(());
        }
        if let Some(id) = &part.model {
            ensure!(
                self.depth < MAX_INCLUDE_DEPTH,
                "models include each other over {MAX_INCLUDE_DEPTH} deep"
            );
            let other = file.look_up("model", id, self.files).ok_or(AlreadyReported)?;
            return include_model(
                model,
                part,
                &self.nested((file, &part.recolor)).build(other)?,
                true,
            );
        }
        ensure!(!part.color.is_empty() || file.is_repaired("color"), "it needs a `color`");
        add_part(model, part, paint().unwrap_or(&PaletteEntry::MISSING), index as u64)
    }

    /// For a model that is included.
    fn nested(&self, (file, recolor): PaletteSwap) -> Self {
        let mut paints = self.paints.clone();
        for (old, new) in recolor {
            if let [Some(_), Some(paint)] =
                [old, new].map(|it| file.look_up("color", it, &self.paints))
            {
                paints.to_mut().insert(old.clone(), *paint);
            }
        }
        Self { paints, depth: self.depth + 1, ..*self }
    }
}

fn is_indoors(face: &ModelFace, rooms: &[Aabb]) -> bool {
    let middle = Aabb::from_points(face.vertices.iter().map(|it| it.position)).center();
    rooms.iter().any(|room| room.contains(middle + face.normal * FACE_CLEARANCE))
}

fn bake_shade(model: &mut Model, rooms: &[Aabb], shade_height: f32) {
    for face in &mut model.faces {
        let is_indoors = is_indoors(face, rooms);
        for corner in &mut face.vertices {
            if is_indoors {
                corner.exposure *= INDOOR_EXPOSURE;
            } else if shade_height > 0.0 {
                let raised = smoothstep(0.0, shade_height, corner.position.y);
                corner.exposure *= BASE_EXPOSURE + (1.0 - BASE_EXPOSURE) * raised;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use glam::Vec3;

    use super::super::shapes::area_vector;
    use super::*;
    use crate::content::Content;

    fn build(part: &str) -> Result<Model> {
        let text = format!("# A model.\nparts = [\n{{ name = 'it', {part} }},\n]");
        let files = BTreeMap::from([("test".to_owned(), DataFile::for_test(&text))]);
        let model = files["test"].ok_or_report(ModelLoader::default().build(
            &files,
            &Content::shared().palette,
            &files["test"],
        ));
        files["test"].to_result().map(|()| model.unwrap())
    }

    /// By the divergence theorem, which holds only if the surface is closed and faces outward.
    fn volume(shape: &str) -> f32 {
        let model = build(&format!("color = 'rust', at = [3, 2, 1], {shape}")).unwrap();
        let cone = |face: &ModelFace| {
            let corners: Vec<Vec3> = face.vertices.iter().map(|corner| corner.position).collect();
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
            ("color = 'rust', bx = [1, 1, 1]", "unknown key `bx`"),
            ("color = 'rust', box = [1, nan, 1]", "not a number"),
            ("color = 'rust', outline = { width = 1, points = [] }", "too few points"),
            ("color = 'rust', box = [1, 1, 1], joint = 'knee'", "unknown joint"),
            ("model = 'test'", "over 5 deep"),
        ] {
            let message = build(part).unwrap_err().to_string();
            assert!(message.contains("test.toml:3:") && message.contains(cause), "{message}");
        }
    }
}
