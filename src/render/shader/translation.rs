//! Tests that naga translates every shader variant for DirectX 12 and Metal, without their drivers.

use std::collections::{BTreeMap, BTreeSet};

use naga::back::{PipelineConstants, hlsl, msl, pipeline_constants};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage};
use strum::VariantArray;

use super::bindings::BindGroupLayouts;
use super::pipeline_builder::{PipelineBuilder, PipelineOptions};
use super::pipelines::RenderPipelines;
use super::{DebugView, open_first_working, shaders};
use crate::base::AssetFolder;
use crate::settings::{AmbientOcclusionMode, GraphicsSettings, QualityTier, ShadowQuality};

/// Returns each combination of the options that set a shader's constants.
fn variants() -> Vec<PipelineOptions> {
    let mut variants = Vec::new();
    for &shadows in ShadowQuality::VARIANTS {
        for &occlusion in AmbientOcclusionMode::VARIANTS {
            for bloom in [false, true] {
                let graphics =
                    GraphicsSettings { shadows, occlusion, bloom, ..QualityTier::High.graphics() };
                variants.extend(
                    DebugView::VARIANTS.iter().map(|view| PipelineOptions::new(&graphics, *view)),
                );
            }
        }
    }
    variants
}

/// Translates one stage of a pipeline, as wgpu does.
fn translate(
    (module, info): &(Module, ModuleInfo),
    (stage, entry): (ShaderStage, &str),
    constants: &[(&str, f64)],
) -> anyhow::Result<[String; 2]> {
    let constants: PipelineConstants =
        constants.iter().map(|(name, value)| ((*name).to_owned(), *value)).collect();
    let (module, info) =
        pipeline_constants::process_overrides(module, info, Some((stage, entry)), &constants)?;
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
#[cfg_attr(not(target_os = "linux"), ignore = "needs a graphics adapter")]
fn every_variant_of_every_shader_translates_to_hlsl_and_msl() {
    let gpu = open_first_working(None, Ok).unwrap();
    let layouts = BindGroupLayouts::new(&gpu.device);
    let folder = AssetFolder::built_in_shaders();
    // Only the debug view changes which pipelines there are.
    let build_descs = |debug_view: DebugView| {
        let options = PipelineOptions::new(&QualityTier::Low.graphics(), debug_view);
        let mut builder = PipelineBuilder::new(&gpu.device, &layouts, &folder, options);
        RenderPipelines::build(&mut builder, wgpu::TextureFormat::Rgba8Unorm).unwrap();
        builder.built
    };
    let usual = build_descs(DebugView::Normal);
    let counting = build_descs(DebugView::Overdraw);
    let mut modules = BTreeMap::new();
    let mut done = BTreeSet::new();
    for options in variants() {
        for desc in if options.debug_view == DebugView::Overdraw { &counting } else { &usual } {
            let (source, module) = modules.entry(desc.shader).or_insert_with(|| {
                let shaders::ParsedShader { source, module } =
                    shaders::load(&folder, desc.shader).unwrap();
                let mut validator = Validator::new(ValidationFlags::all(), Capabilities::default());
                let info = validator.validate(&module).unwrap();
                (source, (module, info))
            });
            let constants = desc.constants(&options, source);
            let fragment = desc.fragment.map(|entry| (ShaderStage::Fragment, entry));
            for entry in fragment.into_iter().chain([(ShaderStage::Vertex, desc.vertex)]) {
                let name = format!("{} {} {constants:?}", desc.shader, entry.1);
                if done.insert(name.clone()) {
                    let written = translate(module, entry, &constants);
                    let written = written.unwrap_or_else(|error| panic!("{name}: {error:#}"));
                    assert!(written.iter().all(|text| text.contains(entry.1)), "{name}");
                }
            }
        }
    }
    println!("translated {} stages", done.len());
    assert_eq!(modules.into_keys().collect::<Vec<_>>(), folder.file_stems("", "wgsl"));
}
