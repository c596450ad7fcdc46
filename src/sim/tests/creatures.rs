use std::sync::Arc;

use base64::Engine;
use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use crate::base::AssetFolder;
use crate::content::import::GltfScene;
use crate::content::{Content, ContentSource};
use crate::sim::systems::{placing, spawning};
use crate::sim::testing::ME;
use crate::sim::{Actor, ActorKind, GameMode, HitSurface, HitZone, PlayerCommand, Ray, World};

const FIELD: Vec3 = Vec3::new(70.0, 0.0, 30.0);

/// A cube of side 2 with one of side 1 on top, each on its own joint. The mesh's node is scaled by a sixth,
/// which a skin ignores. The head rests 0.5 above where it was bound, and `Peer` takes it 2 along +X and back.
fn golem() -> Value {
    let cube = |side: f32, bottom: f32, joint: f32| {
        let corners = [
            0, 1, 3, 0, 3, 2, 4, 7, 5, 4, 6, 7, 0, 5, 1, 0, 4, 5, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6,
            4, 1, 7, 3, 1, 5, 7,
        ];
        corners.into_iter().flat_map(move |corner: u8| {
            let [x, y, z] = [4, 2, 1].map(|bit| f32::from(corner & bit != 0) * side);
            [x - side / 2.0, y + bottom, z - side / 2.0, joint, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]
        })
    };
    let mut numbers: Vec<f32> = cube(2.0, 0.0, 0.0).chain(cube(1.0, 2.0, 1.0)).collect();
    numbers.extend(
        [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_Y * 2.0)]
            .iter()
            .flat_map(Mat4::to_cols_array),
    );
    numbers.extend([0.0, 0.5, 1.0, 0.0, 2.5, 0.0, 2.0, 2.5, 0.0, 0.0, 2.5, 0.0]);
    let bytes: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
    let uri = format!("data:;base64,{}", base64::engine::general_purpose::STANDARD.encode(&bytes));
    let floats = |view: u8, offset: u32, count: u32, shape: &str| json!({ "bufferView": view, "byteOffset": offset * 4, "componentType": 5126, "count": count, "type": shape });
    json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": uri, "byteLength": bytes.len() }],
        "bufferViews": [
            { "buffer": 0, "byteLength": 72 * 44, "byteStride": 44 },
            { "buffer": 0, "byteOffset": 72 * 44, "byteLength": 44 * 4 },
        ],
        "accessors": [
            floats(0, 0, 72, "VEC3"), floats(0, 3, 72, "VEC4"), floats(0, 7, 72, "VEC4"),
            floats(1, 0, 2, "MAT4"), floats(1, 32, 3, "SCALAR"), floats(1, 35, 3, "VEC3"),
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 } }] }],
        "skins": [{ "joints": [1, 2], "inverseBindMatrices": 3 }],
        "nodes": [
            { "mesh": 0, "skin": 0, "scale": [0.1667, 0.1667, 0.1667] },
            { "name": "Hips", "children": [2] },
            { "name": "Head", "translation": [0, 2.5, 0] },
        ],
        "animations": [{
            "name": "Peer",
            "samplers": [{ "input": 4, "output": 5 }],
            "channels": [{ "sampler": 0, "target": { "node": 2, "path": "translation" } }],
        }],
    })
}

/// The golem is half the size of its file.
fn load(settings: &str, gltf: &Value) -> anyhow::Result<Content> {
    let dir = tempfile::tempdir().unwrap();
    let toml = format!("file = 'golem.gltf'\nheight = 1.75\nhead = 'Head'\n{settings}");
    for (name, text) in [("golem.toml", toml), ("golem.gltf", gltf.to_string())] {
        crate::base::disk::write(&dir.path().join("stone/creatures").join(name), text.as_bytes())
            .unwrap();
    }
    Content::load(
        &ContentSource::base(AssetFolder::built_in_assets()),
        &ContentSource::mods_in(dir.path()),
    )
}

fn world_with(settings: &str, mode: GameMode) -> World {
    let content = load(&format!("{settings}\nclips.walk = 'Peer'"), &golem()).unwrap();
    let mut world = World::new(Arc::new(content), mode, 0).unwrap();
    spawning::join(&mut world, ME);
    world
}

fn spawn_ahead(world: &mut World, metres: f32) -> crate::sim::ActorId {
    placing::teleport(world, ME, FIELD).unwrap();
    let golem = world.content.creature_named("golem").unwrap();
    placing::spawn_creature(world, golem, FIELD + Vec3::NEG_Z * metres).unwrap()
}

#[test]
fn a_skinned_file_stands_where_its_joints_put_it() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("golem.gltf");
    std::fs::write(&path, golem().to_string()).unwrap();
    let bounds = GltfScene::read(&path).unwrap().bounds();
    assert_eq!([bounds.min, bounds.max], [Vec3::new(-1.0, 0.0, -1.0), Vec3::new(1.0, 3.5, 1.0)]);
}

#[test]
fn a_creature_is_hit_where_its_clip_has_put_it() {
    let mut world = world_with("kind = 'walker'", GameMode::Range);
    let id = spawn_ahead(&mut world, 10.0);
    let zone = |phase: f32, x: f32, y: f32| {
        let mut golem = world.actors[id];
        (golem.gait.speed, golem.gait.phase) = (1.0, phase);
        let ray = Ray { origin: FIELD + Vec3::new(x, y, 0.0), direction: Vec3::NEG_Z };
        golem.cast_ray(ray, &world.space, &world.content).map(|hit| hit.struck)
    };
    let [head, torso] = [HitZone::Head, HitZone::Torso].map(|zone| Some(HitSurface::Body(zone)));
    assert_eq!(
        [zone(0.0, 0.0, 1.5), zone(0.0, 0.4, 0.5), zone(0.0, 1.0, 1.5)],
        [head, torso, None]
    );
    // It faces south, as its file does, so its head goes a metre east.
    assert_eq!([zone(0.5, 0.0, 1.5), zone(0.5, 1.0, 1.5)], [None, head]);
}

#[test]
fn a_zombie_from_a_mod_hunts_with_its_own_figures_and_is_saved_as_itself() {
    let mut world = world_with("kind = 'runner'\nhealth = 500\ndamage = 21", GameMode::Range);
    let id = spawn_ahead(&mut world, 6.0);
    let record = world.zombie_ai.records(&world.actors, &world.content, 0).remove(0);
    world.run(2.2, PlayerCommand::IDLE);
    assert_eq!(world.me().vitals.health.round(), 79.0);

    let creature = world.actors.remove(id).unwrap().creature;
    for (content, expected) in
        [(world.content.clone(), (creature, 500.0)), (Content::shared(), (None, 55.0))]
    {
        world.actors.clear();
        world.zombie_ai.restore(&mut world.actors, &world.space, &content, 0, record.clone());
        let restored = world.actors.values().next().unwrap();
        let ActorKind::Zombie { health, .. } = restored.kind else { panic!() };
        assert_eq!((restored.creature, health), expected);
    }
}

#[test]
fn an_animal_runs_from_somebody_who_comes_near_and_its_carcass_goes() {
    let mut world = world_with("kind = 'animal'\nspeed = 6", GameMode::Range);
    let id = spawn_ahead(&mut world, 5.0);
    world.run(3.0, PlayerCommand::IDLE);
    let distance = world.actors[id].position.distance(FIELD);
    assert!((17.0..=23.0).contains(&distance), "{distance}");
    assert!(world.actors[id].take_damage(40.0, Vec3::X, &Content::shared()));
    world.run(17.0, PlayerCommand::IDLE);
    assert!(!world.actors.contains_key(id));
}

#[test]
fn survival_has_a_mods_animals_and_its_share_of_zombies() {
    let count = |settings: &str, is_counted: fn(&Actor) -> bool| {
        let mut world = world_with(settings, GameMode::Survival);
        world.run(0.1, PlayerCommand::IDLE);
        world.actors.values().filter(|actor| is_counted(actor)).count()
    };
    let is_animal = |actor: &Actor| actor.creature.is_some();
    let island_game: usize = Content::shared()
        .creatures_with_ids()
        .map(|(_, def)| usize::from(def.settings.count))
        .sum();
    assert_eq!(count("kind = 'animal'\ncount = 7", is_animal), 7 + island_game);
    let is_plain_walker = |actor: &Actor| {
        actor.zombie_kind() == Some(crate::sim::ZombieKind::Walker) && actor.creature.is_none()
    };
    assert_eq!(count("kind = 'walker'\nshare = 1", is_plain_walker), 0);
    assert!(count("kind = 'walker'\nshare = 0", is_plain_walker) > 0);
}

#[test]
fn a_wrong_name_or_a_damaged_rig_is_refused_with_its_reason() {
    let refusal = |clips: &str, pointer: &str, value: Value| {
        let mut gltf = golem();
        *gltf.pointer_mut(pointer).unwrap() = value;
        format!("{:#}", load(&format!("kind = 'animal'\n{clips}"), &gltf).unwrap_err())
    };
    for (clips, pointer, value, reason) in [
        ("clips.walk = 'Stroll'", "/asset/version", json!("2.0"), "Peer"),
        ("clips.walk = 'Peer'", "/nodes/2/name", json!("Skull"), "skull"),
        ("clips.walk = 'Peer'", "/skins/0/joints", json!([1]), "a joint that its skin lacks"),
        ("clips.walk = 'Peer'", "/skins/0/joints", json!([1, 9]), "not in the scene"),
        ("clips.walk = 'Peer'", "/accessors/5/count", json!(2), "differ in number"),
    ] {
        let refusal = refusal(clips, pointer, value);
        assert!(refusal.contains(reason), "{refusal}");
    }
}
