use wgpu::TextureFormat;

use super::plan::{GraphErrorKind, GraphPlanError, PlannedTextureLocation};
use super::*;

const COLOR: TextureDesc = TextureDesc {
    size: [8, 8],
    format: TextureFormat::Rgba8Unorm,
    samples: 1,
    layers: 1,
    is_persistent: false,
};

/// Adds a pass that reads `from` and draws into a new texture of the same name.
fn filter(
    graph: &mut FrameGraph<()>,
    name: &'static str,
    from: Option<TextureHandle>,
) -> TextureHandle {
    let target = graph.texture(name, COLOR);
    graph.pass(name, ()).read(from).write_color(target)
}

fn plan_error(
    declare: impl FnOnce(&mut FrameGraph<()>, TextureHandle) -> TextureHandle,
) -> GraphPlanError {
    let (mut graph, screen) = FrameGraph::new(COLOR);
    let output = declare(&mut graph, screen);
    graph.plan(output).err().unwrap()
}

#[test]
fn a_pass_that_nobody_reads_is_dropped_with_its_texture() {
    let (mut graph, screen) = FrameGraph::new(COLOR);
    filter(&mut graph, "unread", None);
    let screen = graph.pass("last", ()).write_color(screen);
    let plan = graph.plan(screen).unwrap();
    assert_eq!(plan.passes.iter().map(|pass| pass.name).collect::<Vec<_>>(), ["last"]);
    assert!(plan.slots.is_empty());
}

#[test]
fn a_chain_of_filters_takes_turns_with_two_textures() {
    let (mut graph, screen) = FrameGraph::new(COLOR);
    let last = ["a", "b", "c", "d"]
        .into_iter()
        .fold(None, |from, name| Some(filter(&mut graph, name, from)));
    let screen = graph.pass("last", ()).read(last).write_color(screen);
    let locations: Vec<PlannedTextureLocation> = graph
        .plan(screen)
        .unwrap()
        .passes
        .iter()
        .map(|pass| pass.color.unwrap().location)
        .collect();
    assert_eq!(
        locations,
        [
            PlannedTextureLocation::Slot(0),
            PlannedTextureLocation::Slot(1),
            PlannedTextureLocation::Slot(0),
            PlannedTextureLocation::Slot(1),
            PlannedTextureLocation::Screen
        ]
    );
}

#[test]
fn a_first_write_clears_a_second_loads_and_what_nobody_needs_is_discarded() {
    let (mut graph, screen) = FrameGraph::new(COLOR);
    let depth =
        graph.texture("depth", TextureDesc { format: TextureFormat::Depth32Float, ..COLOR });
    let screen = graph.pass("first", ()).depth(depth).write_color(screen);
    let screen = graph.pass("second", ()).write_color(screen);
    let passes = graph.plan(screen).unwrap().passes;
    let operations = [passes[0].color, passes[0].depth, passes[1].color]
        .map(|target| (target.unwrap().loads, target.unwrap().stores));
    assert_eq!(operations, [(false, true), (false, false), (true, true)]);
}

#[test]
fn each_misuse_of_a_handle_names_the_pass_and_the_texture() {
    let unwritten = plan_error(|graph, screen| {
        let blank = graph.texture("blank", COLOR);
        graph.pass("eager", ()).read(blank).write_color(screen)
    });
    assert_eq!(unwritten.to_string(), "pass `eager` reads `blank` before anything has written it");

    let outdated = plan_error(|graph, screen| {
        graph.pass("first", ()).write_color(screen);
        graph.pass("second", ()).write_color(screen)
    });
    assert_eq!(
        outdated,
        GraphPlanError { pass: "second", kind: GraphErrorKind::Outdated("screen") }
    );

    let feedback = plan_error(|graph, _| {
        let color = filter(graph, "color", None);
        graph.pass("loop", ()).read(color).write_color(color)
    });
    assert_eq!(feedback, GraphPlanError { pass: "loop", kind: GraphErrorKind::Feedback("color") });
}

#[test]
fn targets_must_agree_names_must_differ_and_samples_must_be_resolved() {
    let mismatched = plan_error(|graph, screen| {
        let depth = graph.texture("small", TextureDesc { size: [4, 4], ..COLOR });
        graph.pass("world", ()).depth(depth).write_color(screen)
    });
    assert_eq!(mismatched.kind, GraphErrorKind::Mismatched("small"));

    let repeated = plan_error(|graph, _| {
        let first = filter(graph, "twin", None);
        filter(graph, "twin", Some(first))
    });
    assert_eq!(repeated.kind, GraphErrorKind::DuplicateName);

    let unresolved = plan_error(|graph, screen| {
        let color = graph.texture("color", TextureDesc { samples: 4, ..COLOR });
        let color = graph.pass("world", ()).write_color(color);
        graph.pass("tonemap", ()).read(color).write_color(screen)
    });
    assert_eq!(unresolved.kind, GraphErrorKind::Unresolved("color"));
}

#[test]
fn only_a_kept_texture_can_be_carried_on_in_and_it_shares_with_nothing() {
    let unkept = plan_error(|graph, _| {
        let color = graph.texture("color", COLOR);
        graph.pass("again", ()).resuming(true).write_color(color)
    });
    assert_eq!(unkept.kind, GraphErrorKind::NotPersistent("color"));

    let (mut graph, screen) = FrameGraph::new(COLOR);
    let last = ["a", "b", "c"].into_iter().fold(None, |from, name| {
        let kept = graph.texture(name, TextureDesc { is_persistent: true, ..COLOR });
        Some(graph.pass(name, ()).read(from).resuming(true).write_color(kept))
    });
    let screen = graph.pass("last", ()).read(last).write_color(screen);
    let plan = graph.plan(screen).unwrap();
    assert!(plan.slots.len() == 3 && plan.passes[0].color.unwrap().loads);
}
