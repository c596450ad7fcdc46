//! Small pictures against those in `tests/pictures`, each drawn by the script beside it.
//! After a deliberate change, run the tests with
//! `NIGHTGLASS_UPDATE_PICTURES=1` and look at the new ones before committing them.

use image::RgbImage;

use crate::harness::{launch, open_picture, root, run, share_changed};

/// Drivers round colours differently everywhere, and disagree on a few pixels along edges.
const MAX_MEAN_ERROR: f32 = 1.0;
const CLEAR_CHANGE: u8 = 24;
const MAX_CHANGED_SHARE: f32 = 0.005;

fn mismatch(expected: &RgbImage, found: &RgbImage) -> Option<String> {
    let error: u32 =
        expected.iter().zip(found.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    let mean = error as f32 / expected.len() as f32;
    let changed = share_changed(expected, found, CLEAR_CHANGE);
    let report = format!("mean error {mean:.2}, {:.2}% of pixels clearly changed", changed * 100.0);
    println!("{report}");
    let matches = expected.dimensions() == found.dimensions()
        && mean <= MAX_MEAN_ERROR
        && changed <= MAX_CHANGED_SHARE;
    (!matches).then_some(report)
}

fn take(tier: &str, script: &str) -> RgbImage {
    run(&["--size", "384x216", "--tier", tier], &format!("{script}\nwait 1\nscreenshot it.png"))
        .picture("it")
}

fn reference(name: &str) -> std::path::PathBuf {
    root().join(format!("tests/pictures/{name}.png"))
}

fn check(name: &str) {
    let script = std::fs::read_to_string(reference(name).with_extension("txt")).unwrap();
    let found = run(&["--size", "384x216"], &(script + "screenshot it.png")).picture("it");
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
fn the_range_by_day_at_dusk_and_at_night() {
    for name in ["noon-high", "noon-low", "dusk-ultra", "night"] {
        check(name);
    }
}

#[test]
fn each_scope_mode_goggles_and_a_thermal_scope() {
    for name in ["scope-dual", "scope-single", "scope-overlay", "goggles", "thermal"] {
        check(name);
    }
}

#[test]
fn the_islands_coast_village_and_people() {
    for name in ["coast", "village-night", "people"] {
        check(name);
    }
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
