//! Plans for each tier and scope mode. None of this needs a GPU.

use strum::VariantArray;
use wgpu::TextureFormat;

use super::warmup::{self, GOGGLES};
use crate::base::AssetFolder;
use crate::render::graph::TextureDesc;
use crate::render::planner::FramePlanner;
use crate::render::shader::ShaderLibrary;
use crate::render::{
    Frame, ImageIntensifier, RenderDryRun, ScopeEffect, ScopeRendering, Size, Strategy,
    ViewportFrame,
};
use crate::settings::{GraphicsSettings, QualityTier, ScopeMode};

fn viewport(
    size: Size,
    aimed: Option<ScopeMode>,
    intensifier: Option<ImageIntensifier>,
) -> ViewportFrame {
    let (_, mut frame) = warmup::placeholder_scene(size);
    frame.viewports[0].lens_radius = 0.4 * size[1] as f32;
    let mut viewport =
        warmup::viewport(&frame.viewports[0], aimed.map(|mode| (mode, 1.0)), intensifier);
    viewport.view.mirror_height = Some(-1.0);
    if let Some(ScopeEffect { rendering: ScopeRendering::Dual(lens), .. }) = &mut viewport.scope {
        lens.mirror_height = Some(-1.0);
    }
    viewport
}

fn plan_viewport(
    graphics: GraphicsSettings,
    strategy: Strategy,
    viewport: ViewportFrame,
) -> FramePlanner {
    let frame = Frame { size: viewport.size, viewports: vec![viewport], ..Frame::default() };
    let mut planner =
        RenderDryRun::new(&warmup::placeholder_scene(frame.size).0, graphics, strategy).planner;
    let mut shaders = ShaderLibrary::new(AssetFolder::built_in_shaders());
    planner.plan(&frame, TextureFormat::Rgba8Unorm, &mut shaders, false).unwrap();
    planner
}

fn plan(
    tier: QualityTier,
    aimed: Option<ScopeMode>,
    intensifier: Option<ImageIntensifier>,
) -> FramePlanner {
    plan_viewport(tier.graphics(), Strategy::Software, viewport([1280, 720], aimed, intensifier))
}

fn sizes(planner: &FramePlanner, group: &str) -> Vec<Size> {
    let passes = planner.plan.pass_sizes(&planner.graph).into_iter();
    passes.filter(|(name, _)| name.starts_with(group)).map(|(_, size)| size).collect()
}

fn names(planner: &FramePlanner) -> Vec<&'static str> {
    planner.plan.pass_sizes(&planner.graph).into_iter().map(|(name, _)| name).collect()
}

#[test]
fn each_tier_and_scope_mode_has_its_recorded_plan() {
    let describe = |planner: FramePlanner| planner.plan.listing(&planner.graph).to_string();
    for &tier in QualityTier::VARIANTS {
        let mut text = format!("== unaimed\n{}", describe(plan(tier, None, None)));
        for &mode in ScopeMode::VARIANTS {
            text += &format!("\n== {mode}\n{}", describe(plan(tier, Some(mode), None)));
        }
        text += &format!(
            "\n== dual, with goggles\n{}",
            describe(plan(tier, Some(ScopeMode::Dual), Some(GOGGLES)))
        );
        insta::assert_snapshot!(tier.to_string(), text);
    }
}

#[test]
fn aiming_adds_only_its_own_modes_pass_and_the_focus_cascade() {
    for &tier in QualityTier::VARIANTS {
        let unaimed = names(&plan(tier, None, None));
        let added = |mode| {
            let mut aimed = names(&plan(tier, Some(mode), None));
            aimed.retain(|name| !unaimed.contains(name));
            assert_eq!(aimed.contains(&"shadow/focus"), tier != QualityTier::Low);
            aimed.retain(|name| *name != "shadow/focus");
            aimed
        };
        // The lens has each of the passes that draw the main view.
        let of_view =
            ["reflection", "clouds", "clouds/blur", "world", "shafts", "shafts/blend", "rain"];
        let in_lens = of_view
            .iter()
            .filter(|name| unaimed.contains(name))
            .map(|name| format!("scope/{name}"));
        assert_eq!(added(ScopeMode::Dual), in_lens.collect::<Vec<_>>());
        assert_eq!(added(ScopeMode::Single), ["zoom/surround", "zoom", "zoom/blur"]);
        assert_eq!(added(ScopeMode::Overlay), [""; 0]);
    }
}

#[test]
fn the_overlay_scope_adds_no_target() {
    for &tier in QualityTier::VARIANTS {
        assert_eq!(
            plan(tier, Some(ScopeMode::Overlay), None).plan.slot_descs(),
            plan(tier, None, None).plan.slot_descs()
        );
    }
}

#[test]
fn the_tiers_have_their_cascades_and_scope_textures() {
    let sides = |group| {
        [QualityTier::Low, QualityTier::Medium, QualityTier::High, QualityTier::Ultra].map(|tier| {
            sizes(&plan(tier, Some(ScopeMode::Dual), None), group)
                .iter()
                .map(|size| size[0])
                .collect::<Vec<_>>()
        })
    };
    assert_eq!(sides("shadow/"), [vec![], vec![1024; 2 + 1], vec![2048; 3 + 1], vec![2048; 4 + 1]]);
    assert_eq!(sides("scope/world"), [[256], [512], [576], [576]]);
}

#[test]
fn an_automatic_lens_follows_the_screen_and_the_render_scale_and_lines_up_with_their_pixels() {
    let lens = |size: Size, render_scale: f32| {
        let graphics = GraphicsSettings { render_scale, ..QualityTier::High.graphics() };
        sizes(
            &plan_viewport(graphics, Strategy::Gpu, viewport(size, Some(ScopeMode::Dual), None)),
            "scope/world",
        )[0]
    };
    assert_eq!([lens([3840, 2160], 1.0), lens([1920, 1080], 0.5)], [[1728; 2], [432; 2]]);
    assert_eq!(lens([1281, 720], 1.0), [577, 576]);
}

#[test]
fn a_step_of_dynamic_resolution_changes_extents_and_no_texture() {
    let [full, cut] = [0.0, 0.3].map(|resolution_cut| {
        let viewport =
            ViewportFrame { resolution_cut, ..viewport([1280, 720], Some(ScopeMode::Dual), None) };
        plan_viewport(QualityTier::High.graphics(), Strategy::Gpu, viewport)
    });
    let textures = |planner: &FramePlanner| -> Vec<TextureDesc> {
        planner
            .plan
            .slot_descs()
            .into_iter()
            .map(|desc| TextureDesc { extent: desc.size, ..desc })
            .collect()
    };
    assert_eq!((names(&cut), textures(&cut)), (names(&full), textures(&full)));
    assert_eq!([sizes(&cut, "world"), sizes(&cut, "antialias")], [[[896, 504]], [[1280, 720]]]);
}

#[test]
fn a_large_image_is_halved_on_its_way_to_the_bloom() {
    let bloom = |size| {
        sizes(
            &plan_viewport(QualityTier::High.graphics(), Strategy::Gpu, viewport(size, None, None)),
            "bloom",
        )
    };
    assert_eq!(bloom([1280, 720]), [[256, 144]; 3]);
    assert_eq!(bloom([3840, 2160])[..3], [[1024, 576], [512, 288], [256, 144]]);
}
