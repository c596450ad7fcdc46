use serde_json::json;

use super::*;

/// One run for each of `frames`, whose `pass` takes all but 2 ms of it.
fn saved(adapter: &str, frames: &[f64], pass: &str, draws: u32) -> SavedProfile {
    let sample = |name: &str, gpu_ms: f64| json!({ "name": name, "size": [4, 2], "gpu_ms": gpu_ms, "draws": draws, "triangles": 1 });
    let runs = frames.iter().map(|ms| {
        json!({
            "scenario": "range", "tier": "low", "size": [4, 2], "frames": 9,
            "settings": { "graphics.detail": draws.to_string() },
            "frame_ms": { "mean": 0, "p50": ms, "p95": 0, "p99": 0, "max": 0 },
            "passes": [sample("overlay", 2.0), sample(pass, ms - 2.0)],
        })
    });
    let adapter = json!({ "name": adapter, "backend": "vulkan", "software": false });
    serde_json::from_value(json!({ "adapter": adapter, "runs": runs.collect::<Vec<_>>() })).unwrap()
}

fn options(metric: ProfileMetric, fail_above: Option<f64>) -> ComparisonOptions {
    ComparisonOptions { metric, pass: None, tiers: None, fail_above }
}

fn compare(
    before: &SavedProfile,
    after: &SavedProfile,
    metric: ProfileMetric,
    limit: Option<f64>,
) -> Result<ProfileComparison> {
    ProfileComparison::new([before, after], &options(metric, limit))
}

fn time_failures(before: &[f64], after: &[f64], limit: Option<f64>) -> Vec<String> {
    let [before, after] = [before, after].map(|frames| saved("A", frames, "world", 1));
    compare(&before, &after, ProfileMetric::Time, limit).unwrap().failures().to_vec()
}

#[test]
fn time_fails_only_beyond_both_the_threshold_and_the_spread_and_names_the_pass() {
    let failures = time_failures(&[10.0, 9.8, 10.3], &[12.0, 11.9, 12.4], Some(5.0));
    assert_eq!(failures, ["range on low, 4x2: time grew by 20.0%, most of all in `world`"]);
    assert!(time_failures(&[10.0, 8.0, 10.5], &[12.0, 11.5, 12.5], Some(5.0)).is_empty());
    assert!(time_failures(&[10.0; 3], &[10.4; 3], Some(5.0)).is_empty());
    assert!(
        time_failures(&[10.0], &[5.0], Some(0.0)).is_empty()
            && time_failures(&[10.0], &[99.0], None).is_empty()
    );
}

#[test]
fn counts_are_exact_and_changed_passes_and_settings_are_named() {
    let before = saved("A", &[10.0], "world", 500);
    let after = saved("A", &[10.0], "zoom", 501);
    let comparison = compare(&before, &after, ProfileMetric::Draws, Some(0.0)).unwrap();
    let text = comparison.to_string();
    let has =
        |words: [&str; 2]| text.lines().any(|line| words.iter().all(|word| line.contains(word)));
    assert!(
        has(["total", "FAILED"]) && has(["zoom", "added"]) && has(["world", "removed"]),
        "{text}"
    );
    assert!(has(["graphics.detail", "500, then 501"]), "{text}");
    assert!(
        compare(&before, &after, ProfileMetric::Pixels, Some(0.0)).unwrap().failures().is_empty()
    );
}

#[test]
fn profiles_from_different_adapters_or_with_nothing_in_common_are_refused() {
    let refusal = |after: SavedProfile| {
        compare(&saved("A", &[9.0], "world", 1), &after, ProfileMetric::Time, None)
            .err()
            .unwrap()
            .to_string()
    };
    assert!(refusal(saved("B", &[9.0], "world", 1)).contains("different adapters"));
    assert!(refusal(saved("A", &[], "world", 1)).contains("share no"));
}
