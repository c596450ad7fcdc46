use serde_json::{Value, json};

use crate::harness::{drawing_passes, launch, number, pass_named, run};

fn profile(flags: &str, input: &str) -> String {
    let arguments = format!("profile --size 160x90 --frames 3 {flags}");
    launch(&arguments.split(' ').collect::<Vec<_>>(), input, &[]).succeeded().out
}

fn runs(flags: &str, input: &str) -> Vec<Value> {
    let summary: Value = serde_json::from_str(&profile(&format!("--json {flags}"), input)).unwrap();
    let adapter = &summary["adapter"];
    assert!(
        adapter["name"].is_string()
            && adapter["backend"].is_string()
            && adapter["software"].is_boolean()
    );
    summary["runs"].as_array().unwrap().clone()
}

#[test]
fn each_scenario_runs_its_own_passes() {
    let runs =
        runs("--scenario range,scope-dual,scope-single,scope-overlay,nightvision --tier low", "");
    let expected = [
        "world viewmodel tonemap overlay",
        "scope/world world viewmodel tonemap overlay",
        "world zoom/surround zoom zoom/blur viewmodel tonemap overlay",
        "world viewmodel tonemap overlay",
        "world viewmodel nightvision nightvision/across nightvision/down tonemap overlay",
    ];
    assert_eq!(runs.iter().map(|run| drawing_passes(run).join(" ")).collect::<Vec<_>>(), expected);
}

#[test]
fn a_run_reports_its_setting_its_spread_and_its_memory() {
    let runs = runs("--tier all", "");
    assert_eq!(
        runs.iter().map(|run| &run["tier"]).collect::<Vec<_>>(),
        ["low", "medium", "high", "ultra"]
    );
    for run in &runs {
        assert_eq!(
            (&run["scenario"], &run["size"], &run["frames"]),
            (&json!("range"), &json!([160, 90]), &json!(3))
        );
        for measure in ["frame_ms", "cpu_ms", "gpu_ms"] {
            let [mean, p50, p95, p99, max] =
                ["mean", "p50", "p95", "p99", "max"].map(|key| number(&run[measure][key]));
            assert!(
                [0.0, p50, p95, p99, max].is_sorted() && mean > 0.0 && mean <= max,
                "{}",
                run[measure]
            );
        }
    }
    // Ultra's fourth cascade alone is 2048 × 2048 × 4 bytes.
    assert!(
        number(&runs[3]["gpu_bytes"]) - number(&runs[2]["gpu_bytes"]) >= 16.0 * 1024.0 * 1024.0
    );
}

#[test]
fn a_script_can_set_the_scene_and_what_it_prints_stays_out_of_the_json() {
    let runs = runs("--script - --repeat 2", "set graphics.tier low\nstate");
    assert_eq!(runs.iter().map(|run| &run["tier"]).collect::<Vec<_>>(), ["low", "low"]);
}

#[test]
fn the_table_has_a_row_for_each_pass() {
    let table = profile("--tier medium", "");
    for row in [
        "frame ",
        "shadow/0 ",
        "shadow/1 ",
        "world ",
        "viewmodel ",
        "tonemap ",
        "antialias ",
        "overlay ",
    ] {
        assert!(
            table.lines().any(|line| line.trim_start().starts_with(row)),
            "no {row}in\n{table}"
        );
    }
}

#[test]
fn a_pass_is_timed_and_counts_only_what_is_in_view() {
    let lines = run(&["--size", "160x90", "--tier", "low"], "passes\nlook 0 0\npasses").lines();
    let [level, upward] = [0, 1].map(|line| pass_named(&lines[line], "world"));
    assert!(number(&level["gpu_ms"]) > 0.0 && number(&level["cpu_ms"]) > 0.0);
    assert!(number(&upward["triangles"]) < number(&level["triangles"]) / 4.0, "{level} {upward}");
}

#[test]
fn interleaved_runs_draw_what_they_would_alone_and_name_their_heaviest_model_first() {
    let [alone, together] = ["", " --interleave"]
        .map(|flag| runs(&format!("--scenario range,night --tier low{flag}"), ""));
    for (alone, together) in alone.iter().zip(&together) {
        assert_eq!(
            (&alone["scenario"], &alone["models"]),
            (&together["scenario"], &together["models"])
        );
        let models = alone["models"].as_array().unwrap();
        assert!(models.is_sorted_by_key(|model| -number(&model["triangles"])));
        let terrain = models.iter().filter(|model| model["name"] == "terrain");
        let sum: f32 = terrain.map(|model| number(&model["triangles"])).sum();
        assert!(sum > 0.0 && (sum - number(&alone["triangles"]["terrain"])).abs() < 4.0);
    }
}
