//! Small pictures against those in `tests/pictures`. After a deliberate change, run the tests with
//! `NIGHTGLASS_UPDATE_PICTURES=1` and look at the new ones before committing them.

use image::RgbImage;

use crate::harness::{launch, open_picture, rifle_with, root, run, share_changed};

/// Drivers round colours differently everywhere, and disagree on a few pixels along edges.
const MOST_MEAN_ERROR: f32 = 1.0;
const CLEAR_CHANGE: u8 = 24;
const MOST_CHANGED_SHARE: f32 = 0.005;

fn mismatch(expected: &RgbImage, found: &RgbImage) -> Option<String> {
    let error: u32 =
        expected.iter().zip(found.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    let (mean, changed) =
        (error as f32 / expected.len() as f32, share_changed(expected, found, CLEAR_CHANGE));
    let report = format!("mean error {mean:.2}, {:.2}% of pixels clearly changed", changed * 100.0);
    println!("{report}");
    let matches = expected.dimensions() == found.dimensions()
        && mean <= MOST_MEAN_ERROR
        && changed <= MOST_CHANGED_SHARE;
    (!matches).then_some(report)
}

fn take(tier: &str, script: &str) -> RgbImage {
    run(&["--size", "384x216", "--tier", tier], &format!("{script}\nwait 1\nscreenshot it.png"))
        .picture("it")
}

fn reference(name: &str) -> std::path::PathBuf {
    root().join(format!("tests/pictures/{name}.png"))
}

fn check(name: &str, tier: &str, script: &str) {
    let found = take(tier, script);
    if std::env::var_os("NIGHTGLASS_UPDATE_PICTURES").is_some() {
        found.save(reference(name)).unwrap();
    }
    if let Some(report) = mismatch(&open_picture(&reference(name)), &found) {
        let kept = format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"));
        found.save(&kept).unwrap();
        panic!("{name}: {report}; the picture is {kept}");
    }
}

const CARBINE: &str = "give carbine\nequip carbine\n";

#[test]
fn noon_on_high() {
    check("noon-high", "high", CARBINE);
}

#[test]
fn noon_on_low() {
    check("noon-low", "low", CARBINE);
}

#[test]
fn dusk_on_ultra() {
    check("dusk-ultra", "ultra", &(rifle_with("scope_8x") + "time 18:00\nteleport 0 0 -5"));
}

#[test]
fn lamps_at_night() {
    check("night", "medium", "time 23:00\nteleport 0 0 5");
}

#[test]
fn goggles() {
    check(
        "goggles",
        "medium",
        "time 23:00\ngive goggles_military\nwear goggles_military\ntap vision",
    );
}

#[test]
fn each_scope_mode() {
    for (mode, tier) in [("dual", "high"), ("single", "medium"), ("overlay", "low")] {
        check(&format!("scope-{mode}"), tier, &(rifle_with("scope_8x") + "press aim"));
    }
}

#[test]
fn a_thermal_scope() {
    check("thermal", "high", &(rifle_with("thermal_scope_4x") + "press aim"));
}

#[test]
fn the_islands_coast_village_and_people() {
    let island = |view: &str| format!("mode survival\nset rules.day_minutes 0\n{view}");
    check("coast", "high", &island("time 17:30\nteleport 520 -1.4 -330\nlook 305 84"));
    check("village-night", "medium", &island("time 22:30\nteleport 213 3.5 352\nlook 5 90"));
    check(
        "people",
        "ultra",
        &island("teleport 215 3.5 330\nspawn zombie 214 3.5 327\nspawn dummy 216 3.5 327"),
    );
}

#[test]
fn the_tolerance_catches_lost_shadows_a_missing_gun_and_a_slight_turn() {
    let expected = open_picture(&reference("noon-high"));
    for script in
        [&format!("{CARBINE}set graphics.shadows blobs"), "", &format!("{CARBINE}look 0.5 90")]
    {
        assert!(mismatch(&expected, &take("high", script)).is_some(), "{script}");
    }
}

#[test]
fn switching_tier_live_gives_the_picture_of_starting_on_it() {
    let switched = take(
        "ultra",
        &format!("{CARBINE}passes\nset graphics.tier medium\npasses\nset graphics.tier low"),
    );
    assert_eq!(mismatch(&open_picture(&reference("noon-low")), &switched), None);
}

#[test]
fn with_no_adapter_a_script_runs_until_it_needs_a_picture_and_then_says_what_to_install() {
    let outcome = launch(&["run", "-"], "state\nscreenshot it.png", &[("WGPU_BACKEND", "noop")]);
    assert_eq!((outcome.code, outcome.lines().len()), (Some(1), 1));
    assert!(
        outcome.errors.contains(":2: no graphics adapter")
            && outcome.errors.contains("mesa-vulkan-drivers")
    );
}
