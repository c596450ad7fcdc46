use std::fs;

use glam::{Vec2, Vec3};

use super::source::ShaderSource;
use super::*;
use crate::base::AssetFolder;
use crate::render::materials::MaterialUniform;

fn folder(files: &[(&str, &str)]) -> (tempfile::TempDir, AssetFolder) {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("lib")).unwrap();
    for (name, text) in files {
        fs::write(dir.path().join(name), text).unwrap();
    }
    let folder = AssetFolder::Disk(dir.path().to_owned());
    (dir, folder)
}

fn compose(text: &str) -> Result<String, String> {
    let (_dir, folder) = folder(&[("it.wgsl", text)]);
    let source = ShaderSource::compose(&folder, "it", vec![("ON", true), ("OFF", false)]);
    source.map(|source| source.text).map_err(|error| format!("{error:#}"))
}

#[test]
fn conditions_nest_and_each_switch_is_also_a_constant() {
    let text = "#if ON\na\n#if OFF || !ON\nb\n#import missing\n#else\nc\n#endif\n#else\nd\n#endif";
    assert_eq!(compose(text).unwrap(), "a\nc\nconst ON = true;\nconst OFF = false;\n");
}

#[test]
fn a_mistaken_directive_names_its_file_and_line() {
    for (text, message) in [
        ("\n#if NO\n#endif", "shaders/it.wgsl:2: the program has no switch `NO`"),
        ("#endif", "shaders/it.wgsl:1: this `#endif` has no `#if`"),
        ("#if ON", "shaders/it.wgsl: an `#if` has no `#endif`"),
    ] {
        assert_eq!(compose(text).unwrap_err(), message);
    }
}

#[test]
fn a_mistake_in_an_import_names_that_file_and_its_own_line() {
    static MAIN: Program = Program::new("main");
    let (_dir, folder) = folder(&[
        ("main.wgsl", "const A = 1;\n#import part\n#import part\n"),
        ("lib/part.wgsl", "const B = 2;\nconst C = nothing;\n"),
    ]);
    let error = ShaderLibrary::new(folder).load(&MAIN.pipeline()).unwrap_err();
    assert!(format!("{error:#}").starts_with("shaders/lib/part.wgsl:2: "), "{error:#}");
}

fn check<T: ShaderData>(source: &ShaderSource, name: &str) -> Result<(), String> {
    let module = source.parse().unwrap();
    let (twin, _) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
    T::LAYOUT.check(&module, twin, "it")
}

#[test]
fn every_field_must_agree_in_name_place_type_and_size() {
    shader_struct! {
        struct Sample {
            a: Vec3,
            _padding: f32,
            b: Vec2,
            c: [u32; 2],
        }
    }
    let against = |fields: &str| {
        let (_dir, folder) = folder(&[("it.wgsl", &format!("struct It {{ {fields} }}"))]);
        check::<Sample>(&ShaderSource::compose(&folder, "it", Vec::new()).unwrap(), "It")
    };
    assert_eq!(against("a: vec3f, b: vec2f, c: array<u32, 2>"), Ok(()));
    for (fields, message) in [
        ("a: vec3f, c: array<u32, 2>, b: vec2f", "`it.b` is missing or out of order in the shader"),
        ("a: vec3f, @align(32) b: vec2f", "`it.b` is at byte 16, and at 32 in the shader"),
        ("a: vec3u, b: vec2f", "`it.a` has another type in the shader"),
        ("a: vec4f, b: vec2f", "`it.a` has 12 bytes, and 16 in the shader"),
        ("a: vec3f, b: vec2f, c: array<u32, 2>, d: f32", "`it.d` is only in the shader"),
    ] {
        assert_eq!(against(fields).unwrap_err(), message);
    }
}

/// No pass binds a material, so planning does not check it.
#[test]
fn the_material_table_has_the_shaders_layout() {
    let source =
        ShaderSource::compose(&AssetFolder::built_in_shaders(), "lib/material", Vec::new());
    assert_eq!(check::<MaterialUniform>(&source.unwrap(), "Material"), Ok(()));
}
