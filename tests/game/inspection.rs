//! Looking inside a frame: its graph, its textures, its models, and the split view.

use serde_json::{Value, json};

use crate::harness::{launch, number, rifle_with, run, share_changed};

const SMALL: [&str; 2] = ["--size", "160x90"];

fn cell<'a>(graph: &'a Value, pass: &str, resource: &str) -> (&'a Value, &'a Value) {
    let find = |list: &str, name: &str| {
        let found = graph[list].as_array().unwrap().iter().position(|item| item["name"] == name);
        found.unwrap_or_else(|| panic!("no {name} in {}", graph[list]))
    };
    let index = find("resources", resource);
    let uses = graph["passes"][find("passes", pass)]["uses"].as_array().unwrap();
    (uses.iter().find(|used| used["resource"] == index).unwrap(), &graph["resources"][index])
}

#[test]
fn the_graph_shows_reads_writes_operations_lifetimes_and_shared_memory() {
    let flags = [&SMALL[..], &["--tier", "low"]].concat();
    let graph = run(&flags, &(rifle_with("scope_8x") + "wait 1\nframe_graph")).lines().remove(0);
    let operations = |pass, resource| {
        let (used, _) = cell(&graph, pass, resource);
        json!([used["writes"], used["load"], used["store"]])
    };
    assert_eq!(operations("world", "depth"), json!([true, "clear", "discard"]));
    assert_eq!(operations("viewmodel", "color"), json!([true, "load", "store"]));
    assert_eq!(operations("tonemap", "color"), json!([false, null, null]));
    assert_eq!(operations("tonemap", "screen"), json!([true, "overwrite", "store"]));
    // A first frame begins with the clouds' two textures and the light grids.
    assert_eq!(cell(&graph, "world", "color").1["lifetime"], json!([3, 5]));
    let memory = |pass, resource| &cell(&graph, pass, resource).1["memory"];
    assert_eq!(memory("world", "depth"), memory("viewmodel", "viewmodel depth"));
    assert_ne!(memory("world", "depth"), memory("world", "color"));
}

#[test]
fn a_texture_has_the_values_that_its_pass_left_in_it() {
    for strategy in ["software", "gpu"] {
        let setting = format!("graphics.strategy={strategy}");
        let flags = [&SMALL[..], &["--tier", "low", "--set", &setting]].concat();
        let script = "hud off\ncamera fly on\npose \"[70, 8, 90]:90,0\"\nscreenshot it.png\n\
            pick_texture tonemap screen 30 60\npick_texture world depth 80 45\npick_model 80 45\n\
            pose \"[70, 16, 90]:90,0\"\npick_texture world depth 80 45\npick_model 80 45";
        let outcome = run(&flags, script);
        let [screen, near, ground, far, far_ground] = &outcome.lines()[..] else { panic!() };
        let levels =
            [0, 1, 2].map(|channel| (255.0 * number(&screen["value"][channel])).round() as u8);
        assert_eq!(
            (levels, &screen["size"]),
            (outcome.picture("it")[(30, 60)].0, &json!([160, 90]))
        );
        // Reversed depth is inversely proportional to distance.
        let distances = [ground, far_ground].map(|model| number(&model["distance"]));
        let depths = [near, far].map(|texture| number(&texture["value"][0]));
        assert!(ground["name"] == "terrain" && (distances[1] - distances[0] - 8.0).abs() < 0.05);
        assert!((depths[0] * distances[0] / (depths[1] * distances[1]) - 1.0).abs() < 0.01);
        assert!(number(&ground["frame_triangles"]) > 0.0, "{ground}");
    }
    for (line, words) in [
        ("pick_texture wrold color", "did you mean `world`"),
        ("pick_texture world vertices", "cannot be shown"),
        ("pick_texture world color 160 0", "only 160x90"),
        ("pick_texture world color 3", "Y must be a number"),
        ("pick_model 0 90", "only 160x90"),
        ("pick_frame 0", "no frame has been drawn"),
    ] {
        let errors =
            launch(&["run", "-", "--size", "160x90", "--adapter", "noop"], line, &[]).errors;
        assert!(errors.contains(words), "{line}: {errors}");
    }
}

#[test]
fn the_model_under_a_scope_is_the_one_that_the_lens_shows() {
    let script = rifle_with("scope_8x")
        + "teleport 70 0 90\nspawn dummy 70 0 30\nlook 0 90.6\nwait 1\npress aim\npress hold_breath\nwait 1\n\
           pick_model 80 45\npick_model 95 45\npick_model 80 0";
    let lines = run(&SMALL, &script).lines();
    assert!(
        lines[0]["kind"] == "people" && (number(&lines[0]["distance"]) - 60.0).abs() < 1.0,
        "{}",
        lines[0]
    );
    assert!(lines[1]["kind"] != "people" && lines[2]["kind"] != "terrain", "{lines:?}");
}

#[test]
fn each_side_of_the_split_view_is_the_picture_that_its_value_gives() {
    let script = "hud off\ntime 16:30\ntownship 200 70 30\ncamera fly on\npose \"[70, 12, 60]:55,0\"\n\
        screenshot left.png\nmenu compare\nscreenshot both.png\nmenu off\n\
        set graphics.shadows blobs\nscreenshot right.png";
    let outcome = run(&["--size", "320x180", "--tier", "medium"], script);
    // The labels lie above these rows, and the menu below them.
    let half = |name: &str, left: u32| {
        image::imageops::crop_imm(&outcome.picture(name), left, 16, 156, 110).to_image()
    };
    for (left, own, other) in [(0, "left", "right"), (164, "right", "left")] {
        let changed = |name| share_changed(&half("both", left), &half(name, left), 12);
        assert!(changed(own) < changed(other) / 4.0, "{own}: {} {}", changed(own), changed(other));
    }
}
