//! Loads `creatures/`, and measures each one's size, strides and hit boxes from its skinned vertices.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};

use crate::base::{Aabb, JointWeights, yaw_rotation};
use crate::content::creature::{CreatureSettings, GaitClip, HitBox};
use crate::content::data::{AlreadyReported, ContentFiles, build_each};
use crate::content::import::RiggedScene;
use crate::content::model::{Model, model_of};
use crate::content::puppet::build_rig;
use crate::content::{AnimationClip, Content, CreatureDef, MAX_CREATURES, Rig, SpannedTomlFile};

const MAX_TRIANGLES: u64 = 100_000;
const MAX_NODES: usize = 2_000;
/// The console already gives these names a meaning.
const RESERVED_IDS: [&str; 5] = ["dummy", "zombie", "runner", "brute", "marker"];
/// A clip is measured at this many moments, on about this many vertices.
const MEASURED_FRAMES: u8 = 48;
const MEASURED_VERTICES: usize = 4_000;
/// A foot is on the ground within this share of the creature's height above its lowest.
const CONTACT_HEIGHT: f32 = 0.04;
/// A loop that covers less than this share of the height is not a walk over the ground.
const MIN_LOOP_LENGTH: f32 = 0.1;
/// The reach allows this much more than was measured, for the moments and vertices in between.
const REACH_MARGIN: f32 = 1.2;

pub fn load(content: &mut Content, files: &ContentFiles) {
    let files = files.files_by_id("creatures");
    if let Some(file) = files.values().nth(MAX_CREATURES) {
        file.report(file.problem_at_top(format!("there are over {MAX_CREATURES} creatures")));
        return;
    }
    let creatures = build_each(&files, |id, file| read_creature(content, file, id));
    content.creatures = creatures.into_values().collect();
    content.manifest.add("creature", &files);
}

fn read_creature(content: &Content, file: &SpannedTomlFile, id: &str) -> Result<CreatureDef> {
    let settings: CreatureSettings = file.parse()?;
    if RESERVED_IDS.contains(&id) || content.vehicle_named(id).is_ok() {
        return Err(file.problem_at_top(format!(
            "`spawn {id}` already means something else; rename the file"
        )));
    }
    check_settings(content, file, &settings);
    let at = |word: &str, error: anyhow::Error| file.problem(word, format!("{error:#}"));
    let names = &settings.clips;
    let wanted = [&names.idle, &names.run, &names.attack, &names.death];
    let wanted: Vec<&String> = wanted.into_iter().flatten().chain([&names.walk]).collect();
    let (source, body) = match (&settings.file, &settings.model) {
        (Some(path), None) => (path, import_body(file, path, &settings, &wanted)?),
        (None, Some(model)) => (model, assemble_body(content, file, model, &settings, &wanted)?),
        _ => return Err(file.problem_at_top("it needs exactly one of `file` and `model`")),
    };
    let CreatureBody { mut model, rig, clips } = body;

    let clip = |name: &String| clips[name].clone();
    let looping = |name: &String| {
        let mut clip = clip(name);
        clip.remove_root_motion();
        clip
    };
    let idle = names.idle.as_ref().map(looping);
    let walk = looping(&names.walk);
    let run = looping(names.run.as_ref().unwrap_or(&names.walk));
    let attack = names.attack.as_ref().map(clip);
    let death = names.death.as_ref().map(clip);
    let head =
        settings.head.as_ref().map(|name| rig.node_named(name).map_err(|error| at(name, error)));

    // The hit boxes take the place of the hulls, which would not move.
    model.hulls.clear();
    let hit_boxes = hit_boxes(&model, &rig, head.transpose()?);
    let skin = StandingSkin::new(&model, &rig, idle.as_ref().unwrap_or(&walk), &settings)
        .map_err(|error| at(source, error))?;
    let clips = [&walk, &run].into_iter().chain([&idle, &attack, &death].into_iter().flatten());
    let reach = clips.map(|clip| skin.reach(clip)).fold(settings.height, f32::max) * REACH_MARGIN;
    let [walk, run] =
        [walk, run].map(|clip| GaitClip { metres_per_loop: skin.metres_per_loop(&clip), clip });
    let root = skin.root;
    Ok(CreatureDef {
        id: id.to_owned(),
        is_from_mod: file.is_from_mod(),
        settings,
        model,
        rig,
        root,
        idle,
        walk,
        run,
        attack,
        death,
        hit_boxes,
        reach,
    })
}

/// A creature's faces, its rig, and the clips that its file names.
struct CreatureBody {
    model: Model,
    rig: Rig,
    clips: BTreeMap<String, AnimationClip>,
}

fn import_body(
    file: &SpannedTomlFile,
    relative_path: &str,
    settings: &CreatureSettings,
    wanted: &[&String],
) -> Result<CreatureBody> {
    let at = |word: &str, error: anyhow::Error| file.problem(word, format!("{error:#}"));
    let (path, bytes) =
        file.decode_attachment(relative_path, |path, bytes| Ok((path.to_owned(), bytes)))?;
    let read_external = |name: &str| Ok(file.read_attachment(&path, name)?.1);
    let rigged = RiggedScene::decode(bytes, &read_external, MAX_TRIANGLES, &settings.hide)
        .map_err(|error| at(relative_path, error))?;
    let mut clips = BTreeMap::new();
    for &name in wanted {
        clips.insert(name.clone(), rigged.clip(name).map_err(|error| at(name, error))?);
    }
    Ok(CreatureBody { model: model_of(&rigged.scene), rig: rigged.rig, clips })
}

fn assemble_body(
    content: &Content,
    file: &SpannedTomlFile,
    model_id: &str,
    settings: &CreatureSettings,
    wanted: &[&String],
) -> Result<CreatureBody> {
    let at = |word: &str, error: anyhow::Error| file.problem(word, format!("{error:#}"));
    let model = file.look_up("model", model_id, &content.models).ok_or(AlreadyReported)?;
    if model.faces.iter().any(|face| face.textured.is_some()) {
        return Err(file.problem(model_id, "it includes a glTF file; name that as `file` instead"));
    }
    let rig = build_rig(&settings.bones, model).map_err(|error| at("bones", error))?;
    let mut clips = BTreeMap::new();
    for &name in wanted {
        let animation =
            file.look_up("animation", name, &settings.animations).ok_or(AlreadyReported)?;
        clips.insert(name.clone(), animation.clip(&rig).map_err(|error| at(name, error))?);
    }
    Ok(CreatureBody { model: model.clone(), rig, clips })
}

fn check_settings(content: &Content, file: &SpannedTomlFile, settings: &CreatureSettings) {
    file.check_range("height", settings.height, 0.1..=5.0);
    file.check_range("turn", settings.turn, -360.0..=360.0);
    file.check_range("share", settings.share, 0.0..=1.0);
    file.check_range("count", settings.count.into(), 0.0..=100.0);
    file.check_range("wariness", settings.wariness, 0.0..=300.0);
    file.check_range("herd", settings.herd.into(), 1.0..=20.0);
    for sound in [&settings.alarm_sound, &settings.death_sound].into_iter().flatten() {
        file.look_up("sound", sound, &content.sounds);
    }
    for (key, value, range) in [
        ("health", settings.health, 1.0..=1e5),
        ("speed", settings.speed, 0.5..=12.0),
        ("damage", settings.damage, 0.0..=1e3),
    ] {
        if let Some(value) = value {
            file.check_range(key, value, range);
        }
    }
    if let Some(table) = &settings.loot {
        file.look_up("loot table", table, &content.loot);
    }
}

fn weighted_vertices(model: &Model, rig: &Rig) -> impl Iterator<Item = (Vec3, JointWeights)> {
    model.faces.iter().flat_map(|face| {
        face.positions().enumerate().map(|(index, position)| (position, rig.weights(face, index)))
    })
}

fn hit_boxes(model: &Model, rig: &Rig, head: Option<usize>) -> Vec<HitBox> {
    let mut boxes: BTreeMap<usize, Aabb> = BTreeMap::new();
    for (position, weights) in weighted_vertices(model, rig) {
        let Some((heaviest, _)) = weights.influences().next() else { continue };
        let joint = rig.joints[heaviest];
        let point = Aabb::from_points([joint.inverse_bind.transform_point3(position)]);
        boxes.entry(joint.node).and_modify(|bounds| *bounds = bounds.union(point)).or_insert(point);
    }
    let is_head = |node: usize| head.is_some_and(|head| rig.is_within(node, head));
    boxes
        .into_iter()
        .map(|(node, bounds)| HitBox { node, bounds, is_head: is_head(node) })
        .collect()
}

/// Some of a creature's vertices, for measuring its clips in metres.
struct StandingSkin<'a> {
    rig: &'a Rig,
    root: Affine3A,
    height: f32,
    vertices: Vec<(Vec3, JointWeights)>,
}

impl<'a> StandingSkin<'a> {
    /// The creature stands as it does at the start of `standing`.
    fn new(
        model: &Model,
        rig: &'a Rig,
        standing: &AnimationClip,
        settings: &CreatureSettings,
    ) -> Result<Self> {
        ensure!(rig.nodes.len() <= MAX_NODES, "it has over {MAX_NODES} nodes");
        let vertices = weighted_vertices(model, rig).collect();
        let whole = Self { rig, root: Affine3A::IDENTITY, height: settings.height, vertices };
        let bounds = Aabb::from_points(whole.posed(standing, 0.0));
        let scale = settings.height / (bounds.max.y - bounds.min.y);
        ensure!(!model.faces.is_empty() && scale.is_normal(), "it has no mesh with any height");
        // A glTF file faces +Z, and a model −Z.
        let facing = if settings.file.is_some() { 180.0 } else { 0.0 };
        let root = Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale),
            yaw_rotation(facing + settings.turn),
            Vec3::ZERO,
        ) * Affine3A::from_translation(Vec3::NEG_Y * bounds.min.y);
        let stride = whole.vertices.len().div_ceil(MEASURED_VERTICES);
        let vertices = whole.vertices.iter().copied().step_by(stride).collect();
        Ok(Self { root, vertices, ..whole })
    }

    fn posed(&self, clip: &AnimationClip, share: f32) -> Vec<Vec3> {
        let rig = self.rig;
        let joints = rig.joint_matrices(&rig.node_transforms(&rig.sample(clip, share), self.root));
        self.vertices
            .iter()
            .map(|(position, weights)| weights.skin_point(*position, &joints))
            .collect()
    }

    fn frames(&self, clip: &AnimationClip) -> Vec<Vec<Vec3>> {
        (0..=MEASURED_FRAMES)
            .map(|frame| self.posed(clip, f32::from(frame) / f32::from(MEASURED_FRAMES)))
            .collect()
    }

    fn reach(&self, clip: &AnimationClip) -> f32 {
        self.frames(clip).iter().flatten().map(|point| point.length()).fold(0.0, f32::max)
    }

    /// The lowest vertex is planted, so it moves backward at the speed of the walk. The median leaves out landings and lift-offs.
    fn metres_per_loop(&self, clip: &AnimationClip) -> Option<f32> {
        let frames = self.frames(clip);
        let ground = frames.iter().flatten().map(|point| point.y).reduce(f32::min)?;
        let mut slides: Vec<f32> = frames
            .windows(2)
            .filter_map(|pair| {
                let (from, to) =
                    pair[0].iter().zip(&pair[1]).min_by(|a, b| a.0.y.total_cmp(&b.0.y))?;
                (from.y < ground + CONTACT_HEIGHT * self.height && to.z > from.z)
                    .then_some(to.z - from.z)
            })
            .collect();
        slides.sort_by(f32::total_cmp);
        let metres = slides.get(slides.len() / 2)? * f32::from(MEASURED_FRAMES);
        (metres > MIN_LOOP_LENGTH * self.height).then_some(metres)
    }
}
