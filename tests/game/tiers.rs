//! Tiers as files, and sweeps.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{launch, run};

const QUICK: &str = "profile --adapter noop --size 64x36 --frames 2 --json";

fn profile(flags: &str) -> Vec<Value> {
    let arguments = format!("{QUICK} {flags}");
    let outcome = launch(&arguments.split(' ').collect::<Vec<_>>(), "", &[]).succeeded();
    outcome.lines()[0]["runs"].as_array().unwrap().clone()
}

#[test]
fn a_saved_tier_loads_by_its_name_or_its_file_and_names_its_runs() {
    let script = "set graphics.tier low\nset graphics.bloom on\nsave_tier Glow";
    let saved = run(&["--data-dir", "data"], script).dir;
    let data = saved.path().join("data");
    let file = data.join("tiers/Glow.toml");
    let runs =
        profile(&format!("--data-dir {} --tier glow,{},low", data.display(), file.display()));
    let facts: Vec<_> =
        runs.iter().map(|run| json!([run["tier"], run["settings"]["graphics.bloom"]])).collect();
    assert_eq!(facts, [json!(["Glow", "true"]), json!(["Glow", "true"]), json!(["low", "false"])]);

    let lines =
        format!("load_tier \"{}\"\nget graphics.bloom\nget graphics.shadows", file.display());
    let values: Vec<_> =
        run(&[], &lines).lines().iter().map(|line| line["value"].clone()).collect();
    assert_eq!(values, [json!(true), json!("blobs")]);

    let with_tier = |tier: &str| {
        launch(&["run", "-", "--data-dir", data.to_str().unwrap(), "--tier", tier], "", &[])
    };
    let unknown = with_tier("glwo");
    assert!(
        unknown.code == Some(2) && unknown.errors.contains("ultra, Glow)"),
        "{}",
        unknown.errors
    );
    fs::write(&file, "[graphics]\r\nbloom = 'maybe'\r\n").unwrap();
    for outcome in [with_tier("glow"), launch(&["check", file.to_str().unwrap()], "", &[])] {
        assert!(
            outcome.code == Some(1) && (outcome.out + &outcome.errors).contains("Glow.toml:2: ")
        );
    }
    assert!(launch(&["run", "-"], "save_tier HIGH", &[]).errors.contains("built-in"));
}

#[test]
fn a_sweep_makes_a_run_for_each_combination_and_beats_the_scenario() {
    let runs = profile(
        "--scenario scope-dual --sweep graphics.scope_mode=overlay,dual --sweep camera.fov=60,100 --out .",
    );
    let facts = |run: &Value| {
        let has_lens =
            run["passes"].as_array().unwrap().iter().any(|pass| pass["name"] == "scope/world");
        assert_eq!(run["sweep"]["camera.fov"], run["settings"]["camera.fov"]);
        (run["picture"].as_str().unwrap().to_owned(), has_lens)
    };
    let expected =
        [("overlay-60", false), ("overlay-100", false), ("dual-60", true), ("dual-100", true)]
            .map(|(values, has_lens)| (format!("scope-dual-high-{values}.png"), has_lens));
    assert_eq!(runs.iter().map(facts).collect::<Vec<_>>(), expected);

    let sizes = profile("--sweep display.resolution=80x40,40x20 --sweep rules.zombies=off");
    assert_eq!([&sizes[0]["size"], &sizes[1]["size"]], [&json!([80, 40]), &json!([40, 20])]);
    for sweep in ["graphics.bloom", "graphics.blom=on", "graphics.bloom=on,perhaps"] {
        assert_eq!(launch(&["profile", "--sweep", sweep], "", &[]).code, Some(2), "{sweep}");
    }
}
