//! `profile --out`, `profile compare` and `tune`, end to end.

use std::fs;

use crate::harness::{launch, number, run};
use crate::yard::copy_of_source;

#[test]
fn compare_reads_what_profile_wrote_and_names_the_pass_that_grew() {
    let profile = |quality: &str| {
        let flags = format!(
            "profile --scenario scope-dual --tier low --size 160x90 --frames 2 --repeat 2 --out . --set graphics.scope_quality={quality}"
        );
        launch(&flags.split(' ').collect::<Vec<_>>(), "", &[]).succeeded().dir
    };
    let small = profile("low");
    let large = profile("medium");
    let read = |name| fs::read_to_string(small.path().join(name)).unwrap();
    assert_eq!(read("frames.csv").lines().count(), 1 + 2 * 2);
    assert!(
        read("report.html").contains("data:image/png")
            && read("trace.json").contains("scope/world")
    );

    let compare = |after: &tempfile::TempDir| {
        let [before, after] = [&small, after].map(|dir| dir.path().to_str().unwrap());
        launch(
            &[
                "profile",
                "compare",
                before,
                after,
                "--metric",
                "pixels",
                "--fail-above",
                "0",
                "--json",
            ],
            "",
            &[],
        )
    };
    assert_eq!(compare(&small).succeeded().lines()[0]["runs"][0]["pixels_changed"], 0.0);
    let grown = compare(&large);
    assert!(
        grown.code == Some(1) && grown.errors.contains("most of all in `scope/world`"),
        "{}",
        grown.errors
    );
    let run = &grown.lines()[0]["runs"][0];
    assert_eq!(
        number(&run["total"]["after"]) - number(&run["total"]["before"]),
        512.0 * 512.0 - 256.0 * 256.0
    );
    assert_eq!(run["settings"], serde_json::json!([["graphics.scope_quality", "low", "medium"]]));
}

#[test]
fn a_target_out_of_reach_exits_1_says_what_the_fastest_settings_are_and_writes_nothing() {
    let outcome = launch(
        &[
            "tune",
            "--target-fps",
            "10000",
            "--write",
            "--json",
            "--data-dir",
            ".",
            "--size",
            "64x64",
        ],
        "",
        &[],
    );
    assert!(
        outcome.code == Some(1) && outcome.errors.contains("no settings hold 10000 fps"),
        "{}",
        outcome.errors
    );
    let result = &outcome.lines()[0];
    assert!(result["holds"] == false && result["settings"]["graphics.render_scale"] == 0.25);
    assert!(!outcome.dir.path().join("settings.toml").exists());
}

#[test]
fn safe_mode_passes_over_the_settings_file_and_leaves_it_alone() {
    let dir = tempfile::tempdir().unwrap();
    let text = "[graphics]\ntier = 'ultra'\n";
    fs::write(dir.path().join("settings.toml"), text).unwrap();
    let outcome =
        run(&["--safe-mode", "--data-dir", dir.path().to_str().unwrap()], "get graphics.tier");
    assert_eq!(outcome.lines()[0]["value"], "low");
    assert_eq!(fs::read_to_string(dir.path().join("settings.toml")).unwrap(), text);
}

#[test]
#[ignore = "long"]
fn costs_cover_every_value_of_every_option_and_start_from_the_cheapest() {
    let flags = "tune --costs --json --size 64x36 --data-dir . --set graphics.tier=low";
    let outcome = launch(&flags.split(' ').collect::<Vec<_>>(), "", &[]).succeeded();
    let costs = outcome.lines()[0]["costs"].as_array().unwrap().clone();
    let of = |key: &str| costs.iter().filter(|cost| cost["key"] == key).collect::<Vec<_>>();
    for (key, count) in [("graphics.tier", 4), ("graphics.scope_mode", 3), ("graphics.bloom", 2)] {
        assert_eq!(of(key).len(), count);
        assert!(of(key).iter().any(|cost| cost["extra_ms"] == 0.0));
    }
}

#[test]
fn the_gate_fails_a_black_picture_a_missing_run_and_more_fragments_and_passes_the_same_build() {
    let profile = |flags: &str| {
        let flags = format!("profile --tier low --size 96x54 --frames 2 --out . {flags}");
        launch(&flags.split(' ').collect::<Vec<_>>(), "", &[]).succeeded().dir
    };
    let before = profile("--scenario range,night");
    let gate = |after: &tempfile::TempDir, metric: &str| {
        let [before, after] = [&before, after].map(|dir| dir.path().to_str().unwrap());
        let outcome = launch(
            &["profile", "compare", before, after, "--metric", metric, "--fail-above", "0"],
            "",
            &[],
        );
        (outcome.code != Some(0)).then_some(outcome.errors)
    };
    let same = profile("--scenario range,night");
    for metric in ["draws", "triangles", "pixels", "fragments", "picture"] {
        assert_eq!(gate(&same, metric), None);
    }
    let source = copy_of_source();
    let tonemap = source.path().join("shaders/tonemap.wgsl");
    fs::write(
        &tonemap,
        fs::read_to_string(&tonemap).unwrap().replace("* screen.brightness", "* 0.0"),
    )
    .unwrap();
    let black = profile(&format!("--scenario range,night --source {}", source.path().display()));
    assert!(gate(&black, "picture").unwrap().contains("of the picture changed"));
    let fewer = profile("--scenario range --set graphics.render_scale=1.5");
    let errors = gate(&fewer, "fragments").unwrap();
    assert!(
        errors.contains("fragments grew") && errors.contains("night on low, 96x54: missing"),
        "{errors}"
    );
}

#[test]
#[ignore = "long"]
fn with_time_to_spare_tuning_picks_what_looks_no_worse_than_any_tier_and_saves_it() {
    let data = tempfile::tempdir().unwrap();
    let tune = |flags: &str| {
        let flags = format!(
            "tune --script - --size 64x36 --json --data-dir {} {flags}",
            data.path().display()
        );
        launch(&flags.split(' ').collect::<Vec<_>>(), "time 16:30", &[])
            .succeeded()
            .lines()
            .remove(0)
    };
    let tuned = tune("--target-fps 1 --save-tier found");
    assert!(tuned["holds"] == true && tuned["noisy"].is_boolean(), "{tuned}");
    let rated = tune("--rate low,medium,found");
    let [low, medium, found] = [0, 1, 2].map(|index| number(&rated["tiers"][index]["error"]));
    assert!(low > medium && medium > found, "{rated}");
    assert!((found - number(&tuned["error"])).abs() < 0.002, "{rated} {tuned}");
}
