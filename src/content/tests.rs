//! Mods, as people write and save them.

use std::io::Cursor;
use std::path::Path;

use base64::Engine;
use glam::Vec3;
use image::{DynamicImage, ImageBuffer, ImageFormat, Luma};
use serde_json::json;
use tempfile::TempDir;

use super::map::Terrain;
use super::*;
use crate::base::{AssetFolder, Rng};

const HAT: &str = "like = 'helmet'\nguid = 'c0a7e2f4915b4d08a6e3d71f20b8c654'\n";

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        crate::base::disk::write(&dir.path().join(path), bytes).unwrap();
    }
    dir
}

fn load(dir: &Path) -> Content {
    Content::load(
        &ContentSource::base(AssetFolder::built_in_assets()),
        &ContentSource::mods_in(dir),
    )
    .unwrap()
}

/// Asserts that exactly these problems are found. Each is given by how its text starts and a part of the rest.
fn expect(dir: &Path, expected: &[(&str, &str)]) {
    let found = Content::check(
        &ContentSource::base(AssetFolder::built_in_assets()),
        &ContentSource::mods_in(dir),
    )
    .all();
    let root = format!("{}{}", dir.display(), std::path::MAIN_SEPARATOR);
    let relative =
        |problem: String| problem.replace(&root, "").replace(std::path::MAIN_SEPARATOR, "/");
    let found: Vec<_> = found.iter().map(|problem| relative(problem.to_string())).collect();
    for (start, part) in expected {
        assert!(
            found.iter().any(|problem| problem.starts_with(start) && problem.contains(part)),
            "{start} {part}: {found:#?}"
        );
    }
    assert_eq!(found.len(), expected.len(), "{found:#?}");
}

fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Makes a glTF file with an empty node and one triangle, which claims to have `count` vertices.
fn gltf(texture: &str, count: u64) -> Vec<u8> {
    let positions = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
    let data = base64::engine::general_purpose::STANDARD.encode(positions);
    let file = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0, "name": "Bolt" }, { "name": "Muzzle", "translation": [0, 0, 1] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": texture }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": count, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": format!("data:;base64,{data}") }],
    });
    file.to_string().into()
}

fn map(file: &str) -> Vec<u8> {
    let terrain = format!(
        "center = [0, 0]\ncells = 32\ncell_size = 2\nshape.heightmap = {{ file = {file}, black = -10, white = 30 }}"
    );
    format!("name = 'Map'\ngravity = 25\njump_height = 1\nspawns = [{{ at = [0, 0], yaw = 0 }}]\n[terrain]\n{terrain}").into()
}

#[test]
fn every_problem_is_found_at_once_and_none_that_only_follows_from_another() {
    let gun = "like = 'carbine'\nname = 7\nmodel = 'broken'\n[gun]\ndamge = 1e6\nfire_modes = ['semi', 'atuo']\nsound = 'shot_rifel'\nrange = nan\nhip_position = [1, 2]\n";
    let dir = folder(&[
        ("a/items/gun.toml", gun.as_bytes()),
        ("a/items/bare.toml", b"guid = 'xyz'\nmodel = 'helmet'\n[garment]\nslot = 'hat'\n"),
        ("a/models/broken.toml", b"\nparts = [ {"),
        ("a/models/box.toml", b"parts = [\n{ color = 'rusty', box = [1, 1, 1] },\n{ color = 'rust' },\n]"),
        ("a/loot/more.toml", b"adds_to = 'militry'\nitems = [{ item = 'gun', weight = 1 }, { item = 'been', weight = 1 }]"),
        ("a/item/lost.toml", b""),
        ("a/languages/nl.toml", b"[menu]\nqiut = 'Stop'"),
    ]);
    expect(
        dir.path(),
        &[
            ("a/items/gun.toml:1: guid:", "such as guid = \""),
            ("a/items/gun.toml:2: name:", "text in quotes, not 7"),
            ("a/items/gun.toml:5: gun.damge:", "did you mean `damage`"),
            ("a/items/gun.toml:6: gun.fire_modes:", "did you mean `auto`"),
            ("a/items/gun.toml:7: gun.sound:", "did you mean `shot_rifle`"),
            ("a/items/gun.toml:8: gun.range:", "not a number"),
            ("a/items/gun.toml:9: gun.hip_position:", "3 numbers"),
            ("a/items/bare.toml:1: guid:", ""),
            ("a/items/bare.toml:1: name:", "missing"),
            ("a/items/bare.toml:3: garment.sound:", "missing"),
            ("a/models/broken.toml:2:", ""),
            ("a/models/box.toml:2: parts[0].color:", "did you mean `rust`"),
            ("a/models/box.toml:3: parts[1]:", "exactly one of"),
            ("a/loot/more.toml:1: adds_to:", "did you mean `military`"),
            ("a/loot/more.toml:2: items[1].item:", "did you mean"),
            ("a/item/lost.toml:", "did you mean `items`"),
            ("a/languages/nl.toml:2: menu.qiut:", "did you mean `menu.quit"),
        ],
    );
}

#[test]
fn two_items_with_one_id_or_one_guid_name_both_files() {
    let hat = HAT.as_bytes();
    let dir =
        folder(&[("a/items/hat.toml", hat), ("b/items/Hat.toml", hat), ("b/items/twin.toml", hat)]);
    expect(
        dir.path(),
        &[
            ("a/items/hat.toml:", "b/items/Hat.toml has the id `hat` too"),
            ("b/items/Hat.toml:", "a/items/hat.toml has the id `hat` too"),
            ("b/items/twin.toml:2: guid:", "a/items/hat.toml has this GUID too"),
        ],
    );
}

#[test]
fn no_path_leaves_its_mod_and_what_is_too_large_is_refused_unread() {
    let small = png(image::GrayImage::new(2, 2));
    let wide = png(image::GrayImage::new(8194, 2));
    let part = |file: &str| format!("parts = [{{ file = '{file}' }}]").into_bytes();
    let dir = folder(&[
        ("outside.png", &small),
        ("a/maps/up.toml", &map("'../../outside.png'")),
        ("a/maps/root.toml", &map(r"'C:\outside.png'")),
        ("a/maps/link.toml", &map("'link.png'")),
        ("a/maps/wide.toml", &map("'wide.png'")),
        ("a/maps/wide.png", &wide),
        ("a/maps/huge.toml", &map("'huge.png'")),
        ("a/models/up.toml", &part("up.gltf")),
        ("a/models/up.gltf", &gltf("..%2F..%2Foutside.png", 3)),
        ("a/models/dense.toml", &part("dense.gltf")),
        ("a/models/dense.gltf", &gltf("", 1_500_003)),
        (
            "a/models/ring.toml",
            format!("parts = [{}]", "{ model = 'ring' },".repeat(50)).as_bytes(),
        ),
        ("a/items/deep.toml", format!("size = {}", "[".repeat(100_000)).as_bytes()),
    ]);
    std::fs::File::create(dir.path().join("a/maps/huge.png")).unwrap().set_len(257 << 20).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("../../outside.png", dir.path().join("a/maps/link.png")).unwrap();
    expect(
        dir.path(),
        &[
            ("a/maps/up.toml:9:", "leaves the mod's folder"),
            ("a/maps/root.toml:9:", "leaves the mod's folder"),
            ("a/maps/link.toml:9:", if cfg!(unix) { "a link out of its folder" } else { "has no" }),
            ("a/maps/wide.toml:9:", "the limit is 8193"),
            ("a/maps/huge.toml:9:", "limit of 256 MiB"),
            ("a/models/up.toml:1:", "leaves the mod's folder"),
            ("a/models/dense.toml:1:", "the limit is 500000"),
            ("a/models/ring.toml:1:", "over 5 deep"),
            ("a/items/deep.toml:1:", ""),
        ],
    );
}

#[test]
fn files_are_read_as_people_save_them() {
    let hat =
        format!("\u{feff}{HAT}Name = 'Béret'\n[Garment]\nslot = 'MASK'\nsound = 'Wear_Heavy'")
            .replace('\n', "\r\n");
    let utf16: Vec<u8> = hat.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let grey = DynamicImage::from(ImageBuffer::from_fn(2, 2, |x, y| {
        Luma([if (x, y) == (1, 0) { u16::MAX } else { 0 }])
    }));
    let dir = folder(&[
        ("my mod/Items/Béret.TOML", &utf16),
        ("my mod/maps/a.toml", &map(r#""the tops\new.png""#)),
        ("my mod/maps/the tops/new.png", &png(grey.clone())),
        ("my mod/maps/b.toml", &map(r"'..\Höhe.PNG'")),
        ("my mod/ho\u{308}he.png", &png(grey.to_luma8())),
        ("my mod/maps/c.toml", &map("'c.png'")),
        ("my mod/maps/c.png", &png(grey.to_rgb8())),
        ("my mod/maps/d.toml", &map("'./d.png'")),
        ("my mod/maps/d.png", &png(grey.to_rgb16())),
    ]);
    let content = load(dir.path());
    let hat = content.item_named("béret").unwrap();
    assert_eq!((hat.name.as_str(), hat.slot()), ("Béret", Some(ClothingSlot::Mask)));
    for id in ["a", "b", "c", "d"] {
        let terrain = Terrain::generate(content.map(id).unwrap(), 0);
        // North is at the picture's top.
        let heights = [[32.0, -32.0], [-32.0, -32.0], [32.0, 32.0], [0.0, 0.0]]
            .map(|point| terrain.height(point.into()));
        assert_eq!(heights, [30.0, -10.0, -10.0, 0.0], "{id}");
    }
}

#[test]
fn a_mod_adds_to_and_overrides_each_kind_of_content() {
    let car = AssetFolder::built_in_assets().read_text("vehicles/car.toml").unwrap();
    let red = png(image::RgbImage::from_pixel(1, 1, image::Rgb([255, 0, 0])));
    let dir = folder(&[
        ("a/items/carbine.toml", b"like = 'carbine'\nguid = '33333333333333333333333333333333'\ngun.magazine = 45"),
        ("a/items/lens.toml", b"like = 'scope_4x'\nguid = '11111111111111111111111111111111'\nsight = { zoom = 3, fits = ['pistol'] }"),
        ("a/items/fence.toml", b"like = 'wood_wall'\nguid = '22222222222222222222222222222222'"),
        ("a/models/gun.toml", b"joints.bolt = [0, 0, 0]\nparts = [{ file = 'gun.gltf', at = [0, 5, 0], turn = [0, 180, 0] }]"),
        ("a/models/gun.gltf", &gltf("red%20paint.png", 3)),
        ("a/models/red paint.png", &red),
        ("a/vehicles/taxi.toml", car.as_bytes()),
        ("a/recipes/fences.toml", b"recipes = [{ makes = 'fence', takes = { wood = 2 } }]"),
        ("a/loot/tree.toml", b"chance = 1\nitems = []"),
        ("a/loot/more.toml", b"adds_to = 'tree'\nitems = [{ item = 'lens', weight = 1 }]"),
        ("a/loadouts.toml", b"loadouts = [{ id = 'rifleman', name = 'Bare', about = '', items = [] }]"),
        ("a/languages/en.toml", b"hud.took = 'Got it'"),
    ]);
    let content = load(dir.path());
    let base = Content::shared();
    let carbine = content.gun(base.guid("carbine")).unwrap();
    assert_eq!((carbine.magazine.get(), carbine.rounds_per_minute), (45, 600.0));
    assert!(carbine.sights.contains(&"lens".to_owned()));
    assert!(content.gun(base.guid("pistol")).unwrap().sights.contains(&"lens".to_owned()));
    assert_eq!(
        content.recipe(content.guid("fence")).unwrap().ingredients,
        [(base.guid("wood"), 2)]
    );
    assert!(
        content.piece(content.guid("fence")).is_some() && content.vehicle_named("taxi").is_ok()
    );
    assert_eq!(content.roll_loot("tree", 1.0, &mut Rng::keyed(&[])).unwrap().0.id, "lens");
    assert_eq!(
        (content.loadouts[0].name.as_str(), content.loadouts.len()),
        ("Bare", base.loadouts.len())
    );
    let gun = &content.models["gun"];
    let language = StringTable::load("en", &[AssetFolder::Disk(dir.path().join("a"))]).unwrap();
    assert!(gun.point("muzzle").abs_diff_eq(Vec3::new(0.0, 5.0, -1.0), 1e-5));
    assert_eq!((gun.faces[0].color.0, gun.faces[0].joint.as_deref()), ([255, 0, 0], Some("bolt")));
    assert!(gun.faces[0].normal.abs_diff_eq(Vec3::NEG_Z, 1e-5));
    assert_eq!([language.text("hud.took"), language.text("menu.quit")], ["Got it", "Quit"]);
}

#[test]
fn a_heightmap_that_differs_is_named_with_its_mod() {
    let [own, servers] = [0, 9].map(|grey| {
        let heights = png(image::GrayImage::from_pixel(2, 2, Luma([grey])));
        load(
            folder(&[("alps/maps/peak.toml", &map("'a.png'")), ("alps/maps/a.png", &heights)])
                .path(),
        )
        .manifest
    });
    assert_ne!(own.digest(), servers.digest());
    assert!(
        own.describe_differences(&servers)
            .starts_with("the map `peak` differs: this game has another version of the mod `alps`")
    );
}

#[test]
fn a_story_or_a_place_that_could_not_be_played_is_refused() {
    let story = "premise = 'p'\nending = { title = 't', text = 't' }\n[[steps]]\nid = 'a'\nname = 'n'\nhint = 'h'\nstation = 'generator'\nafter = ['b']\n[[steps]]\nid = 'b'\nname = 'n'\nhint = 'h'\nfind = 'sparkplug'";
    let place = "map = 'island'\nat = [0, 0]\nraiders = [{ kind = 'rifelman', at = [0, 0] }]";
    let model = "smoke = [{ at = [0, 0, 0], rgb = [9, 9, 9], height = 0 }]\nparts = [{ color = 'rust', box = [1, 1, 1] }]";
    let dir = folder(&[
        ("a/stories/range.toml", story.as_bytes()),
        ("a/places/den.toml", place.as_bytes()),
        ("a/models/stove.toml", model.as_bytes()),
    ]);
    expect(
        dir.path(),
        &[
            ("a/stories/range.toml:7:", "puts this model down"),
            ("a/stories/range.toml:8:", "no step above this one"),
            ("a/stories/range.toml:13:", "did you mean `spark_plug`"),
            ("a/places/den.toml:3:", "did you mean `rifleman`"),
            ("a/models/stove.toml:1:", "from 1 to 500"),
        ],
    );
}
