//! glTF files, through `check` and `profile --scene`.

use std::fs;
use std::path::{Path, PathBuf};

use glam::{Quat, Vec3};
use image::{Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{launch, mean_color, number, vector};

/// A square 2 m wide that faces +Z, as a fan with no normals and no indices, before a camera.
/// Its texture is red and opaque on the left, and blue and a quarter opaque on the right.
fn square() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "the%20square.bin", "byteLength": 80 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 80, "byteStride": 20 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2" },
        ],
        "images": [{ "uri": "skin.png" }],
        "textures": [{ "source": 0 }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "mode": 6, "material": 0 }] }],
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 1.0, "znear": 0.1 } }],
        "nodes": [{ "mesh": 0 }, { "camera": 0, "translation": [0, 0, 2] }],
        "scenes": [{ "nodes": [0, 1] }],
    })
}

fn write(change: impl FnOnce(&mut Value)) -> (TempDir, PathBuf) {
    let dir = tempfile::tempdir().unwrap();
    let mut file = square();
    change(&mut file);
    let corners = [[-1f32, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let numbers = corners.into_iter().flat_map(|[x, y]| [x, y, 0.0, x / 2.0 + 0.5, 0.5 - y / 2.0]);
    fs::write(
        dir.path().join("the square.bin"),
        numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>(),
    )
    .unwrap();
    let skin = RgbaImage::from_fn(16, 16, |x, _| {
        Rgba(if x < 8 { [255, 0, 0, 255] } else { [0, 0, 255, 64] })
    });
    skin.save(dir.path().join("skin.png")).unwrap();
    fs::write(dir.path().join("skin.ktx2"), b"\xabKTX 20\xbb\r\n\x1a\n").unwrap();
    let path = dir.path().join("it.gltf");
    fs::write(&path, file.to_string()).unwrap();
    (dir, path)
}

fn check(path: &Path) -> Value {
    let outcome = launch(&["check", "--json", path.to_str().unwrap()], "", &[]);
    let report = outcome.lines().remove(0);
    assert_eq!(outcome.code, Some(i32::from(report["ok"] == false)), "{}", outcome.errors);
    report
}

fn seen(change: impl FnOnce(&mut Value)) -> [Vec3; 2] {
    let (_dir, path) = write(change);
    halves(&path)
}

/// The colours in the middle of the square's left half and of its right.
fn halves(path: &Path) -> [Vec3; 2] {
    let flags = [
        "profile",
        "--frames",
        "1",
        "--size",
        "64x64",
        "--tier",
        "medium",
        "--out",
        ".",
        "--scene",
        path.to_str().unwrap(),
    ];
    let picture = launch(&flags, "", &[]).succeeded().picture("it-medium");
    [16, 44].map(|x| mean_color(&picture, [x, 30, x + 4, 34]))
}

fn names(colors: [Vec3; 2]) -> [&'static str; 2] {
    colors.map(|color| match color.to_array().map(|channel| channel > 100.0) {
        [true, false, false] => "red",
        [false, false, true] => "blue",
        [true, true, true] => "sky",
        _ => "other",
    })
}

#[test]
fn textures_transforms_mirrors_and_sides_show_as_the_file_says() {
    let turned = |file: &mut Value| file["nodes"][0]["rotation"] = json!([0, 1, 0, 0]);
    assert_eq!(names(seen(|_| ())), ["red", "blue"]);
    assert_eq!(names(seen(|file| file["nodes"][0]["scale"] = json!([-1, 2, 1]))), ["blue", "red"]);
    assert_eq!(names(seen(turned)), ["sky", "sky"]);
    let both_sides = seen(|file| {
        turned(file);
        file["materials"][0]["doubleSided"] = true.into();
    });
    assert_eq!(names(both_sides), ["blue", "red"]);
    let shifted = json!({ "KHR_texture_transform": { "offset": [0.5, 0] } });
    let shifted = seen(|file| {
        file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = shifted
    });
    assert_eq!(names(shifted), ["blue", "red"]);
}

#[test]
fn alpha_cuts_or_blends_and_an_emissive_texture_glows() {
    let [masked, blended] =
        ["MASK", "BLEND"].map(|mode| seen(|file| file["materials"][0]["alphaMode"] = mode.into()));
    assert_eq!(names(masked), ["red", "sky"]);
    assert!(
        names(blended)[0] == "red" && (5.0..40.0).contains(&(masked[1].x - blended[1].x)),
        "{blended:?}"
    );
    let glowing = json!({ "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1] }, "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 0 } });
    assert_eq!(names(seen(|file| file["materials"][0] = glowing)), ["red", "blue"]);
}

/// Returns the brightness of a white square's two halves, whose `map` has one of `texels` in each.
/// The sun shines `toward` a direction.
fn brightness_with_map(map: &str, texels: [[u8; 3]; 2], toward: Vec3) -> [f32; 2] {
    let (_dir, path) = write(|file| {
        file["images"][0]["uri"] = "map.png".into();
        let material = &mut file["materials"][0];
        *material = json!({ "pbrMetallicRoughness": { "baseColorFactor": [0.4, 0.4, 0.4, 1], "metallicFactor": 0 } });
        match map {
            "metallicRoughnessTexture" => {
                material["pbrMetallicRoughness"]["metallicFactor"] = 1.into();
                material["pbrMetallicRoughness"][map] = json!({ "index": 0 });
            }
            _ => material[map] = json!({ "index": 0 }),
        }
        file["extensions"] =
            json!({ "KHR_lights_punctual": { "lights": [{ "type": "directional" }] } });
        let rotation = Quat::from_rotation_arc(Vec3::NEG_Z, toward.normalize());
        let sun = json!({ "rotation": rotation, "extensions": { "KHR_lights_punctual": { "light": 0 } } });
        file["nodes"].as_array_mut().unwrap().push(sun);
        file["scenes"][0]["nodes"] = json!([0, 1, 2]);
    });
    let image = RgbImage::from_fn(16, 16, |x, _| Rgb(texels[x as usize / 8]));
    image.save(path.with_file_name("map.png")).unwrap();
    halves(&path).map(|color| color.element_sum() / 3.0)
}

#[test]
fn a_normal_map_tilts_the_light_with_red_to_the_right_and_green_up() {
    let across = [[38, 128, 218], [218, 128, 218]];
    let [left, right] = brightness_with_map("normalTexture", across, Vec3::new(-1.0, -0.1, -1.0));
    assert!(right > left + 30.0, "with the sun on the right: {left} {right}");
    let vertical = [[128, 38, 218], [128, 218, 218]];
    let [down, up] = brightness_with_map("normalTexture", vertical, Vec3::new(0.0, -1.0, -1.0));
    assert!(up > down + 30.0, "with the sun above: {down} {up}");
}

#[test]
fn an_occlusion_map_dims_the_sky_s_light_and_a_metal_has_no_diffuse_colour() {
    let from_behind = Vec3::new(0.0, -1.0, 1.0);
    let [shut, open] = brightness_with_map("occlusionTexture", [[0; 3], [255; 3]], from_behind);
    assert!(open > shut + 30.0, "{shut} {open}");
    // Blue is metalness, and green is roughness. The highlight lies far from the camera's direction.
    let smooth = [[0, 30, 0], [0, 30, 255]];
    let [paint, metal] =
        brightness_with_map("metallicRoughnessTexture", smooth, Vec3::new(0.0, -1.0, -1.0));
    assert!(paint > metal + 15.0, "{paint} {metal}");
}

#[test]
fn check_counts_each_instance_through_the_tree_of_nodes() {
    let (_dir, path) = write(|file| {
        file["nodes"][0] = json!({ "mesh": 0, "scale": [2, 2, 2], "children": [1] });
        file["nodes"][1] = json!({ "mesh": 0, "translation": [3, 0, 1] });
        file["scenes"][0]["nodes"] = json!([0]);
    });
    let report = check(&path);
    assert_eq!(report["triangles"], 4);
    assert_eq!(report["bounds"], json!({ "min": [-2.0, -2.0, 0.0], "max": [8.0, 2.0, 2.0] }));
}

#[test]
fn a_file_that_cannot_be_used_gets_a_message_that_names_the_cause() {
    for (place, value, cause) in [
        ("/images/0/uri", json!("gone.png"), "the texture `gone.png` is missing"),
        ("/images/0/uri", json!("skin.ktx2"), "KTX2"),
        ("/images/0/uri", json!("the%20square.bin"), "not a whole PNG or JPEG"),
        ("/buffers/0/byteLength", json!(99), "cut off"),
        ("/accessors/0/count", json!(5), "past the end"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "no accessor 9"),
        ("/nodes/0", json!({ "children": [0] }), "twice"),
        ("/asset/version", json!("1.0"), "2.0"),
    ] {
        let (_dir, path) = write(|file| *file.pointer_mut(place).unwrap() = value);
        assert!(check(&path)["problems"][0].as_str().unwrap().contains(cause), "{}", check(&path));
    }
    for (extension, cause) in
        [("KHR_draco_mesh_compression", "Draco"), ("KHR_texture_basisu", "KTX2")]
    {
        let (_dir, path) = write(|file| file["extensionsRequired"] = json!([extension]));
        assert!(check(&path)["problems"][0].as_str().unwrap().contains(cause));
    }
    let (dir, path) = write(|_| ());
    let glb = b"glTF\x02\0\0\0\xff\0\0\0\x04\0\0\0JSON";
    for (name, bytes) in
        [("a.gltf", &fs::read(path).unwrap()[..200]), ("b.glb", &glb[..]), ("c.glb", &glb[..6])]
    {
        fs::write(dir.path().join(name), bytes).unwrap();
        assert!(
            check(&dir.path().join(name))["problems"][0].as_str().unwrap().contains("cut off"),
            "{name}"
        );
    }
}

#[test]
fn no_number_in_a_file_can_crash_the_check() {
    fn numbers(value: &Value, place: String) -> Vec<String> {
        match value {
            Value::Number(_) => vec![place],
            Value::Array(items) => items
                .iter()
                .enumerate()
                .flat_map(|(key, value)| numbers(value, format!("{place}/{key}")))
                .collect(),
            Value::Object(items) => items
                .iter()
                .flat_map(|(key, value)| numbers(value, format!("{place}/{key}")))
                .collect(),
            _ => Vec::new(),
        }
    }
    for place in numbers(&square(), String::new()) {
        for value in
            [json!(0), json!(1), json!(5120), json!(u32::MAX), json!(u64::MAX), json!(-1e39)]
        {
            let (_dir, path) = write(|file| *file.pointer_mut(&place).unwrap() = value);
            assert!(check(&path)["ok"].is_boolean());
        }
    }
}

#[test]
#[ignore = "needs NIGHTGLASS_SAMPLES"]
fn each_public_sample_gives_its_published_figures_and_can_be_drawn() {
    let samples = PathBuf::from(
        std::env::var_os("NIGHTGLASS_SAMPLES").expect("NIGHTGLASS_SAMPLES is not set"),
    );
    let all: Value =
        serde_json::from_slice(&fs::read(samples.join("expected.json")).unwrap()).unwrap();
    for (name, expected) in
        all.as_object().unwrap().iter().filter(|(_, sample)| sample["rate"].is_null())
    {
        let path = samples.join(name);
        let report = check(&samples.join(name));
        assert_eq!(report["ok"], expected["expect"] != "refuse", "{report}");
        assert_eq!(
            [&report["triangles"], &report["width"], &report["height"]],
            [&expected["triangles"], &expected["width"], &expected["height"]],
            "{name}"
        );
        if expected["bounds"].is_object() {
            let corners = |bounds: &Value| ["min", "max"].map(|corner| vector(&bounds[corner]));
            let fits = |[min, max]: [Vec3; 2]| {
                corners(&report["bounds"])
                    .iter()
                    .zip([min, max])
                    .all(|(a, b)| a.abs_diff_eq(b, 1e-4 * min.distance(max)))
            };
            let bounds = expected.get("bounds_posed").unwrap_or(&expected["bounds"]);
            assert!(fits(corners(bounds)), "{name}: {report}");
            let flags = [
                "profile",
                "--frames",
                "2",
                "--size",
                "64x64",
                "--tier",
                "low",
                "--json",
                "--scene",
                path.to_str().unwrap(),
            ];
            let run = launch(&flags, "", &[]).succeeded().lines()[0]["runs"][0].take();
            // So small a picture may take a simpler copy.
            let is_simpler =
                run["models"].as_array().unwrap().iter().any(|model| model["level"] != 0);
            let drawn = number(&run["passes"][0]["triangles"]);
            assert!(is_simpler || drawn >= number(&expected["triangles"]), "{name}");
        }
    }
}
