use wgpu::TextureFormat;

use super::plan::{Mistake, Place, PlanError};
use super::*;

const COLOR: TextureDesc = TextureDesc {
    size: [8, 8],
    format: TextureFormat::Rgba8Unorm,
    samples: 1,
    layers: 1,
    is_kept: false,
};

/// Adds a pass that reads `from` and draws into a new texture of the same name.
fn filter(graph: &mut Graph<()>, name: &'static str, from: Option<Handle>) -> Handle {
    let target = graph.texture(name, COLOR);
    graph.pass(name, ()).read(from).paint(target)
}

fn mistake(declare: impl FnOnce(&mut Graph<()>, Handle) -> Handle) -> PlanError {
    let (mut graph, screen) = Graph::new(COLOR);
    let output = declare(&mut graph, screen);
    graph.plan(output).err().unwrap()
}

#[test]
fn a_pass_that_nobody_reads_is_dropped_with_its_texture() {
    let (mut graph, screen) = Graph::new(COLOR);
    filter(&mut graph, "unread", None);
    let screen = graph.pass("last", ()).paint(screen);
    let plan = graph.plan(screen).unwrap();
    assert_eq!(plan.steps.iter().map(|step| step.name).collect::<Vec<_>>(), ["last"]);
    assert!(plan.slots.is_empty());
}

#[test]
fn a_chain_of_filters_takes_turns_with_two_textures() {
    let (mut graph, screen) = Graph::new(COLOR);
    let last = ["a", "b", "c", "d"]
        .into_iter()
        .fold(None, |from, name| Some(filter(&mut graph, name, from)));
    let screen = graph.pass("last", ()).read(last).paint(screen);
    let places: Vec<Place> =
        graph.plan(screen).unwrap().steps.iter().map(|step| step.color.unwrap().place).collect();
    assert_eq!(
        places,
        [Place::Slot(0), Place::Slot(1), Place::Slot(0), Place::Slot(1), Place::Screen]
    );
}

#[test]
fn a_first_write_clears_a_second_loads_and_what_nobody_needs_is_discarded() {
    let (mut graph, screen) = Graph::new(COLOR);
    let depth =
        graph.texture("depth", TextureDesc { format: TextureFormat::Depth32Float, ..COLOR });
    let screen = graph.pass("first", ()).depth(depth).paint(screen);
    let screen = graph.pass("second", ()).paint(screen);
    let steps = graph.plan(screen).unwrap().steps;
    let operations = [steps[0].color, steps[0].depth, steps[1].color]
        .map(|it| (it.unwrap().loads, it.unwrap().stores));
    assert_eq!(operations, [(false, true), (false, false), (true, true)]);
}

#[test]
fn each_misuse_of_a_handle_names_the_pass_and_the_texture() {
    let unwritten = mistake(|graph, screen| {
        let blank = graph.texture("blank", COLOR);
        graph.pass("eager", ()).read(blank).paint(screen)
    });
    assert_eq!(unwritten.to_string(), "pass `eager` reads `blank` before anything has written it");

    let outdated = mistake(|graph, screen| {
        graph.pass("first", ()).paint(screen);
        graph.pass("second", ()).paint(screen)
    });
    assert_eq!(outdated, PlanError { pass: "second", mistake: Mistake::Outdated("screen") });

    let feedback = mistake(|graph, _| {
        let color = filter(graph, "color", None);
        graph.pass("loop", ()).read(color).paint(color)
    });
    assert_eq!(feedback, PlanError { pass: "loop", mistake: Mistake::Feedback("color") });
}

#[test]
fn targets_must_agree_names_must_differ_and_samples_must_be_resolved() {
    let mismatched = mistake(|graph, screen| {
        let depth = graph.texture("small", TextureDesc { size: [4, 4], ..COLOR });
        graph.pass("world", ()).depth(depth).paint(screen)
    });
    assert_eq!(mismatched.mistake, Mistake::Mismatched("small"));

    let repeated = mistake(|graph, _| {
        let first = filter(graph, "twin", None);
        filter(graph, "twin", Some(first))
    });
    assert_eq!(repeated.mistake, Mistake::RepeatedName);

    let unresolved = mistake(|graph, screen| {
        let color = graph.texture("color", TextureDesc { samples: 4, ..COLOR });
        let color = graph.pass("world", ()).paint(color);
        graph.pass("tonemap", ()).read(color).paint(screen)
    });
    assert_eq!(unresolved.mistake, Mistake::Unresolved("color"));
}

#[test]
fn only_a_kept_texture_can_be_carried_on_in_and_it_shares_with_nothing() {
    let unkept = mistake(|graph, _| {
        let color = graph.texture("color", COLOR);
        graph.pass("again", ()).resuming(true).paint(color)
    });
    assert_eq!(unkept.mistake, Mistake::Unkept("color"));

    let (mut graph, screen) = Graph::new(COLOR);
    let last = ["a", "b", "c"].into_iter().fold(None, |from, name| {
        let kept = graph.texture(name, TextureDesc { is_kept: true, ..COLOR });
        Some(graph.pass(name, ()).read(from).resuming(true).paint(kept))
    });
    let screen = graph.pass("last", ()).read(last).paint(screen);
    let plan = graph.plan(screen).unwrap();
    assert!(plan.slots.len() == 3 && plan.steps[0].color.unwrap().loads);
}
