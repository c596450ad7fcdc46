use glam::{Vec2, Vec4};
use wgpu::{BufferUsages, TextureFormat};

use super::error::{GraphErrorKind, GraphPlanError};
use super::*;
use crate::base::AssetFolder;
use crate::render::shader::{Program, ShaderLibrary, shader_struct};

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
const TINT_SHADER: &str = "
    struct Params { tint: vec4f }
    var<uniform> params: Params;
    var source: texture_2d<f32>;
    var<storage, read_write> numbers: array<u32>;
    @vertex fn vertex() -> @builtin(position) vec4f { return vec4f(); }
    @fragment fn fragment() -> @location(0) vec4f { return textureLoad(source, vec2i(), 0) * params.tint; }
    @compute @workgroup_size(1) fn count() { numbers[0] = 1u; }";

static TINT: Program = Program::new("tint");
static COUNT: Program = Program::compute("tint", "count");
static NUMBERS: BufferDesc = BufferDesc::scratch::<u32>("numbers", BufferUsages::empty());

shader_struct! {
    struct TintParams {
        tint: Vec4,
    }
}

fn color() -> TextureDesc {
    TextureDesc::new([8, 8], FORMAT)
}

/// Adds a pass that depends on `from`, and draws into a new texture of the same name.
fn filter(
    graph: &mut FrameGraph,
    name: &'static str,
    from: Option<TextureHandle>,
) -> TextureHandle {
    let target = graph.texture(name, color());
    graph.pass(name).offer("source", from).write(target)
}

fn try_plan(
    declare: impl FnOnce(&mut FrameGraph, TextureHandle) -> TextureHandle,
) -> anyhow::Result<String> {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("tint.wgsl"), TINT_SHADER).unwrap();
    let mut graph = FrameGraph::default();
    let screen = graph.begin(color());
    let output = declare(&mut graph, screen);
    graph.output(output);
    let mut plan = FrameGraphPlan::default();
    plan.update(&graph, &mut ShaderLibrary::new(AssetFolder::Disk(dir.path().to_owned())))?;
    Ok(plan.listing(&graph).to_string())
}

/// Returns the plan's line for each pass.
fn passes(declare: impl FnOnce(&mut FrameGraph, TextureHandle) -> TextureHandle) -> Vec<String> {
    try_plan(declare)
        .unwrap()
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(String::from)
        .collect()
}

fn error(declare: impl FnOnce(&mut FrameGraph, TextureHandle) -> TextureHandle) -> GraphPlanError {
    try_plan(declare).unwrap_err().downcast().unwrap()
}

#[test]
fn a_pass_that_nobody_reads_is_dropped_with_its_texture() {
    let plan = try_plan(|graph, screen| {
        filter(graph, "unread", None);
        graph.pass("idle").write_buffer(&NUMBERS).dispatch(&COUNT, [1; 3]).finish();
        graph.pass("last").write(screen)
    });
    assert_eq!(plan.unwrap(), "last: write screen clear, store;\n");
}

#[test]
fn a_chain_of_filters_takes_turns_with_two_textures() {
    let plan = passes(|graph, screen| {
        let last =
            ["a", "b", "c"].into_iter().fold(None, |from, name| Some(filter(graph, name, from)));
        graph.pass("last").offer("source", last).write(screen)
    });
    let expected = [
        "a: write #0[0] clear, store;",
        "b: read #0[0]; write #1[0] clear, store;",
        "c: read #1[0]; write #0[0] clear, store;",
        "last: read #0[0]; write screen clear, store;",
    ];
    assert_eq!(plan, expected);
}

#[test]
fn a_first_write_clears_a_second_loads_and_what_nobody_needs_is_discarded() {
    let plan = passes(|graph, screen| {
        let second = graph.texture("second", color());
        let (screen, _) = graph.pass("first").write_pair(screen, Some(second));
        graph.pass("again").write(screen)
    });
    assert_eq!(
        plan,
        [
            "first: write screen clear, store; write #0[0] clear, discard;",
            "again: write screen load, store;"
        ]
    );
}

#[test]
fn a_pass_can_read_one_mip_and_draw_the_next() {
    let plan = passes(|graph, screen| {
        let chain = graph.texture("chain", TextureDesc { mips: 2, ..color() });
        let first = graph.pass("first").write(chain);
        assert_eq!(graph.desc(first.mip(1)).size, [4, 4]);
        let second = graph.pass("second").offer("source", Some(first)).write(first.mip(1));
        graph.pass("last").offer("source", Some(second)).write(screen)
    });
    assert_eq!(plan[1], "second: read #0[0]; write #0[mip 1] clear, store;");
}

#[test]
fn a_history_reads_in_each_frame_the_texture_that_the_last_one_drew() {
    let mut graph = FrameGraph::default();
    let mut frame = || {
        graph.begin(color());
        graph.history("it", color()).map(|handle| graph.textures[handle.texture].lifetime)
    };
    let [first, second] = [frame(), frame()];
    assert!(first[0] != first[1] && second == [first[1], first[0]]);
}

#[test]
fn a_compute_pass_can_be_declared_after_its_readers_but_must_run_before_them() {
    let declare = |is_moved: bool| {
        try_plan(move |graph, screen| {
            let position = graph.position();
            let screen = graph.pass("draw").read_buffer(&NUMBERS).write(screen);
            graph.pass("count").write_buffer(&NUMBERS).dispatch(&COUNT, [1; 3]).finish();
            if is_moved {
                graph.move_last_to(position);
            }
            screen
        })
    };
    assert_eq!(declare(true).unwrap(), "count:\ndraw: write screen clear, store;\n");
    assert_eq!(
        declare(false).unwrap_err().to_string(),
        "pass `draw` reads `numbers` before anything has written it"
    );
}

#[test]
fn each_misuse_of_a_handle_names_the_pass_and_the_texture() {
    let unwritten = error(|graph, screen| {
        let blank = graph.texture("blank", color());
        graph.pass("eager").read("source", blank).write(screen)
    });
    assert_eq!(unwritten.to_string(), "pass `eager` reads `blank` before anything has written it");

    let outdated = error(|graph, screen| {
        let _ = graph.pass("first").write(screen);
        graph.pass("second").write(screen)
    });
    assert_eq!(
        outdated,
        GraphPlanError { pass: "second", kind: GraphErrorKind::Outdated("screen") }
    );

    let feedback = error(|graph, _| {
        let color = filter(graph, "color", None);
        graph.pass("loop").read("source", color).write(color)
    });
    assert_eq!(feedback, GraphPlanError { pass: "loop", kind: GraphErrorKind::Feedback("color") });
    assert_eq!(
        error(|graph, screen| graph.pass("deep").write(screen.layer(1))).kind,
        GraphErrorKind::NoSuchImage("screen")
    );
}

#[test]
fn targets_must_agree_names_must_differ_and_samples_must_be_resolved() {
    let mismatched = error(|graph, screen| {
        let depth = graph.texture("small", TextureDesc::new([4, 4], FORMAT));
        graph.pass("world").depth(depth).write(screen)
    });
    assert_eq!(mismatched.kind, GraphErrorKind::Mismatched("small"));

    let repeated = error(|graph, _| {
        let first = filter(graph, "twin", None);
        filter(graph, "twin", Some(first))
    });
    assert_eq!(repeated.kind, GraphErrorKind::DuplicateName);

    let unresolved = error(|graph, screen| {
        let color = graph.texture("color", TextureDesc { samples: 4, ..color() });
        let color = graph.pass("world").write(color);
        graph.pass("tonemap").read("source", color).write(screen)
    });
    assert_eq!(unresolved.kind, GraphErrorKind::Unresolved("color"));
}

#[test]
fn only_a_kept_texture_can_be_carried_on_in_and_it_shares_with_nothing() {
    let unkept = error(|graph, _| {
        let color = graph.texture("color", color());
        graph.pass("again").resuming(true).write(color)
    });
    assert_eq!(unkept.kind, GraphErrorKind::NotPersistent("color"));

    let plan = passes(|graph, screen| {
        for name in ["a", "b"] {
            let kept = graph.persistent_texture(name, color());
            let _ = graph.pass(name).resuming(true).write(kept);
        }
        screen
    });
    assert_eq!(plan, ["a: write #0[0] load, store;", "b: write #1[0] load, store;"]);
}

#[test]
fn a_wrong_binding_fails_in_planning_and_names_the_pass() {
    shader_struct! {
        struct Narrow {
            tint: Vec2,
        }
    }
    // This is all that a fullscreen effect declares. `bind` is given a colour and a depth texture.
    let effect = |bind: fn(&mut PassBuilder, [TextureHandle; 2])| {
        let plan = try_plan(|graph, screen| {
            let depth = graph.texture("depth", color().with_format(TextureFormat::Depth32Float));
            let inputs = [filter(graph, "color", None), graph.pass("prepass").write_depth(depth)];
            let mut pass = graph.fullscreen("tint", &TINT);
            bind(&mut pass, inputs);
            pass.write(screen)
        });
        plan.err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert_eq!(
        effect(|pass, [color, _]| _ = pass.params(&TintParams::default()).read("source", color)),
        ""
    );
    assert_eq!(
        effect(|pass, [color, _]| _ = pass.params(&TintParams::default()).read("sauce", color)),
        "pass `tint` binds nothing to `source`, which tint.wgsl uses"
    );
    assert_eq!(
        effect(|pass, [_, depth]| _ = pass.params(&TintParams::default()).read("source", depth)),
        "pass `tint` binds a depth texture to `source`, where tint.wgsl wants a colour texture"
    );
    assert_eq!(
        effect(|pass, [color, depth]| _ =
            pass.params(&TintParams::default()).read("source", color).read("depth", depth)),
        "pass `tint` binds `depth`, which none of its shaders uses"
    );
    assert_eq!(
        effect(|pass, [color, _]| _ = pass.params(&Narrow::default()).read("source", color)),
        "pass `tint` disagrees with tint.wgsl: `params.tint` has 8 bytes, and 16 in the shader"
    );
    assert_eq!(
        effect(|pass, _| _ = pass.dispatch(&COUNT, [1; 3])),
        "pass `tint` has targets that do not suit tint.wgsl"
    );
}

#[test]
fn the_profilers_layout_keeps_a_dropped_pass_and_gives_its_texture_no_life() {
    let mut graph = FrameGraph::default();
    let screen = graph.begin(color());
    let used = filter(&mut graph, "used", None);
    let _unread = filter(&mut graph, "unread", Some(used));
    let screen = graph.pass("last").offer("source", Some(used)).write(screen);
    graph.output(screen);
    let mut plan = FrameGraphPlan::default();
    plan.update(&graph, &mut ShaderLibrary::new(AssetFolder::built_in_shaders())).unwrap();
    let layout = plan.describe(&graph).layout;
    let dropped: Vec<_> = layout.passes.iter().map(|pass| pass.dropped).collect();
    let lifetimes: Vec<_> = layout.resources.iter().map(|resource| resource.lifetime).collect();
    assert_eq!(dropped, [false, true, false]);
    assert_eq!(lifetimes, [Some([0, 2]), None, Some([2, 2])]);
}
