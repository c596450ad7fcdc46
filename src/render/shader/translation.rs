//! Tests that every pipeline's shaders plan, and that naga translates them for DirectX 12 and Metal. It
//! needs no driver.

use std::collections::{BTreeSet, HashSet};

use naga::back::{hlsl, msl, pipeline_constants};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, ShaderStage};
use strum::VariantArray;

use super::source::ShaderSource;
use super::{PipelineDesc, ShaderLibrary};
use crate::base::{AlphaMode, AssetFolder, Material};
use crate::profile::GeometryCategory;
use crate::render::graph::FrameGraphPlan;
use crate::render::passes::placeholder_scene;
use crate::render::{DebugView, Mesh, MeshGeometry, RenderDryRun, SnapshotRequest, Strategy};
use crate::settings::{AntialiasingMode, GraphicsSettings, QualityTier, ScopeMode};

/// Returns the pipelines that warming up, inspecting a pass and taking snapshots use, with every kind of material.
fn pipelines(
    graphics: GraphicsSettings,
    strategy: Strategy,
    view: DebugView,
    inspected: &str,
) -> Vec<PipelineDesc> {
    let (mut scene, mut frame) = placeholder_scene([64, 64]);
    for alpha_mode in [AlphaMode::Opaque, AlphaMode::Mask(0.5)] {
        let material = scene.mesh_material(&Material {
            alpha_mode,
            emissive: glam::Vec3::ONE,
            ..Material::default()
        });
        let mut geometry = MeshGeometry::default();
        geometry.append(&scene.meshes[0].lods[0].geometry);
        scene.add_mesh(Mesh::with_one_lod("it", GeometryCategory::Props, geometry, material));
    }
    frame.viewports[0].inspected_pass = Some(inspected.to_owned());
    let mut run = RenderDryRun::new(&scene, graphics, strategy);
    run.planner.options.debug_view = view;
    run.plan(&frame).unwrap();
    let mut pipelines: Vec<_> = FrameGraphPlan::pipelines(&run.planner.graph).collect();
    run.planner.snapshot_request = Some(SnapshotRequest::All { max_texels: 1 });
    run.plan(&frame).unwrap();
    pipelines.extend(FrameGraphPlan::pipelines(&run.planner.graph));
    pipelines
}

/// Translates one stage of a pipeline, as wgpu does.
fn translate(module: &Module, (stage, entry): (ShaderStage, &str)) -> anyhow::Result<[String; 2]> {
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(module)?;
    let (module, info) = pipeline_constants::process_overrides(
        module,
        &info,
        Some((stage, entry)),
        &Default::default(),
    )?;
    let entry_point = Some((stage, entry.to_owned()));
    let mut for_directx = String::new();
    let pipeline = hlsl::PipelineOptions { entry_point: entry_point.clone() };
    hlsl::Writer::new(&mut for_directx, &hlsl::Options::default(), &pipeline)
        .write(&module, &info, None)?
        .entry_point_names
        .into_iter()
        .try_for_each(|name| name.map(drop))?;
    let options = msl::Options { lang_version: (2, 1), ..Default::default() };
    let pipeline = msl::PipelineOptions { entry_point, ..Default::default() };
    let (for_metal, written) = msl::write_string(&module, &info, &options, &pipeline)?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    Ok([for_directx, for_metal])
}

#[test]
fn every_shader_plans_and_translates_to_hlsl_and_msl_with_each_switch_on_and_off() {
    let mut all = Vec::new();
    for &tier in QualityTier::VARIANTS {
        all.extend(pipelines(tier.graphics(), Strategy::Gpu, DebugView::Normal, "world"));
    }
    let medium = QualityTier::Medium.graphics();
    let upscaled = GraphicsSettings {
        antialiasing: AntialiasingMode::Taa,
        scope_mode: ScopeMode::Single,
        ..medium
    };
    all.extend(pipelines(upscaled, Strategy::Software, DebugView::Normal, "shadow/0"));
    for view in [DebugView::Overdraw, DebugView::Cascades, DebugView::Levels] {
        all.extend(pipelines(medium, Strategy::Gpu, view, "tonemap"));
    }

    let folder = AssetFolder::built_in_shaders();
    let mut library = ShaderLibrary::new(folder.clone());
    let mut files = BTreeSet::new();
    let mut done = HashSet::new();
    for desc in all.iter().filter(|desc| done.insert((desc.program, desc.switches))) {
        let id = library.load(desc).unwrap();
        for entry in desc.program.entry_points() {
            let written = translate(&library[id].module, entry)
                .unwrap_or_else(|error| panic!("{}: {error:#}", desc.label()));
            assert!(written.iter().all(|text| text.contains(entry.1)), "{}", desc.label());
        }
        files.extend(
            ShaderSource::compose(&folder, desc.program.file, desc.switch_states().collect())
                .unwrap()
                .files,
        );
    }
    let programs = folder.file_stems("", "wgsl").into_iter().map(|name| format!("{name}.wgsl"));
    let imports =
        folder.file_stems("lib", "wgsl").into_iter().map(|name| format!("lib/{name}.wgsl"));
    assert_eq!(files, programs.chain(imports).collect());
}
