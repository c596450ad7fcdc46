//! Plans for each tier and scope mode. None of this needs a GPU.

use glam::{Vec2, Vec3};
use strum::VariantArray;

use super::*;
use crate::render::graph::FrameGraphPlan;
use crate::render::planner::FramePlanner;
use crate::render::warmup::{GOGGLES, scope_rendering};
use crate::render::{EyepieceLens, ImageIntensifier, RenderView, ScopeEffect};
use crate::settings::{QualityTier, ScopeMode};

fn plan(
    tier: QualityTier,
    aimed: Option<ScopeMode>,
    intensifier: Option<ImageIntensifier>,
) -> FrameGraphPlan<PassJob> {
    let view =
        RenderView { intensifier, focus: aimed.map(|_| Vec3::NEG_Z), ..RenderView::default() };
    let rendering = aimed.map(|mode| scope_rendering(mode, view));
    let scope = rendering.map(|rendering| ScopeEffect {
        rendering,
        radius: 288.0,
        strength: 1.0,
        eye_box: Vec2::ZERO,
    });
    let mut frame = Frame { size: [1280, 720], view, scope, ..Frame::default() };
    frame.view.lighting.key_direction = Vec3::Y;
    frame.viewmodel.lens = Some(EyepieceLens::default());
    FramePlanner::new(Default::default(), tier.graphics())
        .plan(&frame, TextureFormat::Rgba8Unorm)
        .unwrap()
}

fn names(plan: &FrameGraphPlan<PassJob>) -> Vec<&'static str> {
    plan.passes.iter().map(|pass| pass.name).collect()
}

#[test]
fn each_tier_and_scope_mode_has_its_recorded_plan() {
    for &tier in QualityTier::VARIANTS {
        let mut text = format!("== unaimed\n{}", plan(tier, None, None));
        for &mode in ScopeMode::VARIANTS {
            text += &format!("\n== {mode}\n{}", plan(tier, Some(mode), None));
        }
        text += &format!(
            "\n== dual, with goggles\n{}",
            plan(tier, Some(ScopeMode::Dual), Some(GOGGLES))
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
        assert_eq!(added(ScopeMode::Dual), ["scope/world"]);
        assert_eq!(added(ScopeMode::Single), ["zoom/surround", "zoom", "zoom/blur"]);
        assert_eq!(added(ScopeMode::Overlay), [""; 0]);
    }
}

#[test]
fn the_overlay_scope_adds_no_target() {
    for &tier in QualityTier::VARIANTS {
        assert_eq!(plan(tier, Some(ScopeMode::Overlay), None).slots, plan(tier, None, None).slots);
    }
}

#[test]
fn the_tiers_have_their_cascades_and_scope_textures() {
    let sizes = |tier, group| -> Vec<u32> {
        let passes = plan(tier, Some(ScopeMode::Dual), None).passes;
        passes.iter().filter(|pass| pass.name.starts_with(group)).map(|pass| pass.size[0]).collect()
    };
    let tiers = [QualityTier::Low, QualityTier::Medium, QualityTier::High, QualityTier::Ultra];
    assert_eq!(
        tiers.map(|tier| sizes(tier, "shadow/")),
        [vec![], vec![1024; 2 + 1], vec![2048; 3 + 1], vec![2048; 4 + 1]]
    );
    assert_eq!(tiers.map(|tier| sizes(tier, "scope")), [[256], [512], [1024], [2048]]);
}
