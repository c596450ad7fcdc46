use image::RgbImage;

use crate::harness::{drawing_passes, mean_color, number, pass_named, rifle_with, run, vector};

pub const MODES: [&str; 3] = ["dual", "single", "overlay"];

pub fn is_marker(pixel: &image::Rgb<u8>) -> bool {
    let [red, green, blue] = pixel.0.map(i32::from);
    // About halfway between the marker's colour and any other in the game, so edges count fairly.
    red.min(blue) - green > 60
}

pub fn marker_diameter(picture: &RgbImage) -> f32 {
    2.0 * (picture.pixels().filter(|pixel| is_marker(pixel)).count() as f32 / std::f32::consts::PI)
        .sqrt()
}

/// Each case is a sight, its zoom and the field of view.
fn check_magnification(flags: &[&str], height: f32, cases: &[(&str, f32, f32)]) {
    let all = || cases.iter().flat_map(|case| MODES.map(|mode| (mode, *case))).enumerate();
    let mut script = String::from("hud off\n");
    for (index, (mode, (sight, _, fov))) in all() {
        script += &format!("mode range\nspawn marker 0 1.75 -20\n{}", rifle_with(sight));
        script += &format!("set graphics.scope_mode {mode}\nset camera.fov {fov}\n");
        script += &format!("press aim\nwait 1.5\nscreenshot {index}.png\nrelease aim\n");
    }
    let outcome = run(flags, &script);
    for (index, (mode, (sight, zoom, fov))) in all() {
        let expected = zoom * (height / 2.0) / (20.0 * (fov / 2.0).to_radians().tan());
        let found = marker_diameter(&outcome.picture(&index.to_string()));
        println!("{sight} in {mode} at {fov}°: {found:.2} px for {expected:.2}");
        assert!(
            (found / expected - 1.0).abs() < 0.02,
            "{sight} in {mode} at {fov}°: {found} px, not {expected}"
        );
    }
}

#[test]
fn magnification_is_optical_in_every_mode_and_at_every_field_of_view() {
    let cases = [60.0, 90.0, 110.0].map(|fov| [("scope_4x", 4.0, fov), ("scope_8x", 8.0, fov)]);
    check_magnification(&[], 720.0, cases.as_flattened());
}

#[test]
#[ignore = "long"]
fn magnification_is_optical_on_every_tier_and_shape_of_screen() {
    for tier in ["low", "medium", "ultra"] {
        check_magnification(
            &["--tier", tier],
            720.0,
            &[("scope_4x", 4.0, 110.0), ("scope_8x", 8.0, 60.0)],
        );
    }
    check_magnification(&["--size", "1920x540"], 540.0, &[("scope_8x", 8.0, 90.0)]);
    check_magnification(&["--size", "540x960"], 960.0, &[("scope_4x", 4.0, 90.0)]);
}

/// How far the marker's colour runs from the centre: left, right, up and down.
fn lens_radii(picture: &RgbImage) -> [f32; 4] {
    let x = picture.width() / 2;
    let y = picture.height() / 2;
    let reach = |pixels: &mut dyn Iterator<Item = (u32, u32)>| {
        pixels.take_while(|at| is_marker(&picture[*at])).count() as f32
    };
    [
        reach(&mut (0..x).rev().map(|x| (x, y))),
        reach(&mut (x..picture.width()).map(|x| (x, y))),
        reach(&mut (0..y).rev().map(|y| (x, y))),
        reach(&mut (y..picture.height()).map(|y| (x, y))),
    ]
}

#[test]
fn the_lens_is_round_centred_and_four_fifths_of_the_shorter_side_from_portrait_to_32_9() {
    for size in ["1280x360", "360x640"] {
        // A marker this close fills the lens, and the gun or the mask cuts it off at the rim.
        let mut script = rifle_with("scope_8x")
            + "hud off\nspawn marker 0 1.75 -2\npress aim\npress hold_breath\nwait 1\n";
        for mode in MODES.iter() {
            script += &format!("set graphics.scope_mode {mode}\nscreenshot {mode}.png\n")
        }
        let outcome = run(&["--size", size, "--tier", "medium"], &script);
        for mode in MODES {
            let radii = lens_radii(&outcome.picture(mode));
            assert!(
                radii.iter().all(|radius| (radius - 144.0).abs() <= 2.0),
                "{mode} at {size}: {radii:?}"
            );
        }
    }
}

#[test]
fn no_scope_or_zoom_pass_runs_until_the_player_aims() {
    for (mode, added) in [
        ("dual", &["scope/clouds", "scope/clouds/blur", "scope/world"][..]),
        ("single", &["zoom/surround", "zoom", "zoom/blur"]),
        ("overlay", &[]),
    ] {
        let script = rifle_with("scope_8x")
            + "passes\npress aim\nwait 0.5\npasses\nrelease aim\nwait 0.5\npasses";
        let lines =
            run(&["--size", "160x90", "--set", &format!("graphics.scope_mode={mode}")], &script)
                .lines();
        let [before, mut aimed, after] = [0, 1, 2].map(|line| drawing_passes(&lines[line]));
        assert!(!before.iter().any(|name| name.starts_with("scope") || name.starts_with("zoom")));
        aimed.retain(|name| !before.contains(name) && *name != "shadow/focus");
        assert_eq!((aimed.as_slice(), after), (added, before));
    }
}

#[test]
fn scope_quality_sizes_the_dual_texture_at_once() {
    let mut script = rifle_with("scope_4x") + "press aim\nwait 0.5\n";
    for quality in ["low", "medium", "high", "ultra"] {
        script += &format!("set graphics.scope_quality {quality}\npasses\n");
    }
    let lines =
        run(&["--size", "160x90", "--tier", "low", "--set", "graphics.scope_mode=dual"], &script)
            .lines();
    let sides: Vec<f32> =
        lines.iter().map(|line| number(&pass_named(line, "scope/world")["size"][1])).collect();
    assert_eq!(sides, [256.0, 512.0, 1024.0, 2048.0]);
}

#[test]
fn sway_and_the_point_of_impact_are_the_same_in_every_mode() {
    let script =
        rifle_with("scope_8x") + "look 0 90.5\npress aim\nwait 2.3\nstate\ntap fire\nstate";
    let [dual, single, overlay] = MODES.map(|mode| {
        let lines = run(&["--set", &format!("graphics.scope_mode={mode}")], &script).lines();
        (vector(&lines[0]["camera"]["forward"]), vector(&lines[1]["weapon"]["last_hit"]["point"]))
    });
    assert!(dual == single && single == overlay);
    let (seen, hit) = dual;
    assert!(
        seen.cross((hit - glam::Vec3::Y * 1.75).normalize()).length() < 0.001,
        "the shot left the crosshair"
    );
}

#[test]
fn the_rule_gives_everyone_the_overlay_whose_mask_stays_with_the_hud_off() {
    let script = rifle_with("scope_4x")
        + "set rules.scope_overlay all\nget rules.scope_overlay\npress aim\nwait 1\nstate\n\
           screenshot lines.png\nhud off\nscreenshot bare.png";
    let outcome = run(&["--size", "640x360"], &script);
    assert_eq!(outcome.lines()[0]["value"], "all");
    // 2·atan(tan 45° / 4)
    assert!((number(&outcome.lines()[1]["camera"]["fov"]) - 28.072).abs() < 0.01);
    let [lines, bare] = ["lines", "bare"].map(|name| outcome.picture(name));
    assert_eq!(mean_color(&bare, [0, 0, 170, 360]).max_element(), 0.0);
    let post = [319, 90, 321, 120];
    assert!(mean_color(&lines, post).y < 0.5 * mean_color(&bare, post).y);
}
