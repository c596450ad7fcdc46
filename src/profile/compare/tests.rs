use serde_json::json;

use super::saved_frames::SavedFrames;
use super::*;
use crate::base::Rng;
use crate::profile::Percentiles;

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
fn times_from_different_adapters_or_with_nothing_in_common_are_refused() {
    let refusal = |after: SavedProfile| {
        compare(&saved("A", &[9.0], "world", 1), &after, ProfileMetric::Time, None)
            .err()
            .unwrap()
            .to_string()
    };
    assert!(refusal(saved("B", &[9.0], "world", 1)).contains("different adapters"));
    assert!(refusal(saved("A", &[], "world", 1)).contains("share no"));
}

const PASSES: [&str; 4] = ["shadow/0", "world", "tonemap", "overlay"];

/// One run of 120 frames, through a scene whose cost swings by half, with 3% of noise and two stalls.
/// `change` gives a factor for each frame and pass.
fn noisy(seed: u64, change: impl Fn(usize, &str) -> f32) -> SavedProfile {
    let mut rng = Rng::keyed(&[seed]);
    let stalls = [0; 2].map(|_| rng.between(0.0, 120.0) as usize);
    let machine = if seed.is_multiple_of(5) { 1.2 } else { 1.0 };
    let mut csv = format!("Run,FrameTime,GPUTime:{}\n", PASSES.join(",GPUTime:"));
    let mut rows = Vec::new();
    for frame in 0..120 {
        let scene = 1.0 + 0.5 * (frame as f32 / 20.0).sin().abs();
        let stall = if stalls.contains(&frame) { 3.0 } else { 1.0 };
        let cost = |pass| machine * scene * stall * change(frame, pass) * rng.between(0.97, 1.03);
        let [a, b, c, d] = PASSES.map(cost);
        rows.push([a + b + c + d, a, b, c, d]);
        csv += &format!("1,{},{a},{b},{c},{d}\n", a + b + c + d);
    }
    let times = |column: usize| Percentiles::of(rows.iter().map(|row| row[column])).unwrap();
    let passes: Vec<_> = (1..).zip(PASSES).map(|(column, name)| {
        json!({ "name": name, "size": [4, 2], "draws": 1, "triangles": 1, "gpu_ms": times(column).mean, "gpu_ms_p99": times(column).p99 })
    }).collect();
    let mut profile = saved("A", &[1.0], "world", 1);
    profile.runs[0].frame_ms = times(0);
    profile.runs[0].passes = serde_json::from_value(passes.into()).unwrap();
    profile.runs[0].times = SavedFrames::parse(&csv).unwrap().remove(&1).unwrap();
    profile
}

fn gate(sides: [&SavedProfile; 2], metric: ProfileMetric, pass: Option<&str>) -> Result<String> {
    let options = ComparisonOptions { pass: pass.map(String::from), ..options(metric, Some(5.0)) };
    Ok(ProfileComparison::new(sides, &options)?.failures().join("; "))
}

#[test]
fn with_one_repeat_noise_passes_and_a_dearer_pass_or_a_periodic_spike_fails() {
    use ProfileMetric::{P99, Time};
    for seed in 0..20 {
        let [before, same] = [seed, seed + 101].map(|seed| noisy(seed, |_, _| 1.0));
        for (metric, pass) in
            [(Time, None), (P99, None), (Time, Some("world")), (P99, Some("world"))]
        {
            assert_eq!(
                gate([&before, &same], metric, pass).unwrap(),
                "",
                "{seed} {metric} {pass:?}"
            );
        }
    }
    let before = noisy(1, |_, _| 1.0);
    let dearer = noisy(2, |_, pass| if pass == "tonemap" { 1.6 } else { 1.0 });
    assert!(gate([&before, &dearer], Time, None).unwrap().ends_with("most of all in `tonemap`"));
    assert!(
        gate([&before, &dearer], Time, Some("tonemap")).unwrap().contains("time of `tonemap` grew")
    );
    assert_eq!(gate([&before, &dearer], Time, Some("world")).unwrap(), "");
    let spiky =
        noisy(3, |frame, pass| if frame % 20 == 0 && pass == "shadow/0" { 20.0 } else { 1.0 });
    assert_eq!(gate([&before, &spiky], Time, None).unwrap(), "");
    assert!(gate([&before, &spiky], P99, None).unwrap().ends_with("most of all in `shadow/0`"));
    // This run's machine is a fifth slower too, which must not excuse the pass.
    let both = noisy(5, |_, pass| if pass == "tonemap" { 2.0 } else { 1.0 });
    assert!(gate([&before, &both], Time, None).unwrap().ends_with("most of all in `tonemap`"));
    let all_slower = noisy(4, |_, _| 1.6);
    assert_ne!(gate([&before, &all_slower], Time, None).unwrap(), "");
}

#[test]
fn what_is_missing_or_was_not_measured_never_passes_the_gate() {
    let mut before = saved("A", &[9.0, 9.0], "world", 1);
    let after = saved("A", &[9.0], "world", 1);
    let failure = |before: &SavedProfile, metric| gate([before, &after], metric, None).unwrap();
    assert!(failure(&before, ProfileMetric::Fragments).contains("not measured"));
    assert!(failure(&before, ProfileMetric::Picture).contains("a picture is missing"));
    let typo = gate([&before, &after], ProfileMetric::Draws, Some("wrold")).unwrap_err();
    assert!(typo.to_string().contains("did you mean `world`"));
    before.runs[1].tier = "high".to_owned();
    let missing = "range on high, 4x2: missing from the second profile";
    assert_eq!(failure(&before, ProfileMetric::Draws), missing);
    assert_eq!(gate([&after, &before], ProfileMetric::Draws, None).unwrap(), "");
}

#[test]
fn two_tiers_are_compared_and_so_are_counts_from_two_drivers() {
    let low = saved("A", &[9.0], "world", 10);
    let mut high = saved("B", &[9.0], "world", 15);
    high.runs[0].tier = "high".to_owned();
    let failure = gate([&low, &high], ProfileMetric::Draws, None).unwrap();
    assert!(failure.starts_with("range on low, then high, 4x2: draws grew by 50.0%"), "{failure}");

    high.runs.extend(low.runs);
    let tiers = Some(["high", "low"].map(String::from));
    let options = ComparisonOptions { tiers, ..options(ProfileMetric::Draws, None) };
    let comparison = ProfileComparison::new([&high, &high], &options).unwrap();
    assert_eq!(comparison.runs[0].total.after, Some(20.0));
    assert_eq!(comparison.runs[0].total.before, Some(30.0));
}
