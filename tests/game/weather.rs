//! What the weather looks like, and that it hides people alike on every tier.

use glam::Vec3;
use image::RgbImage;
use serde_json::json;

use crate::harness::{
    TIERS, each, launch, mean_color, number, pass_names, rifle_with, run, share_changed,
};
use crate::yard::TestMap;

const KINDS: [&str; 5] = ["clear", "overcast", "fog", "rain", "storm"];
const DISTANCES: [f32; 3] = [30.0, 100.0, 300.0];

#[test]
fn the_commands_and_the_rule_set_the_weather_and_state_shows_it() {
    let script = "state\nweather rain\nwind 6 -90\nstate\nset rules.weather fog\nstate";
    let lines = run(&[], script).lines();
    assert_eq!(each(&lines, "/weather/kind"), json!(["clear", "rain", "fog"]));
    assert_eq!(lines[0]["weather"]["wind"]["speed"], 0.0);
    assert_eq!(lines[1]["weather"]["wind"], json!({ "speed": 6.0, "bearing": 270.0 }));
    for (line, cause) in
        [("weather rainy", "`rain`"), ("wind 99 0", "0 to 40"), ("moon 17", "0 to 16")]
    {
        let refused = launch(&["run", "-"], line, &[]);
        assert!(refused.code != Some(0) && refused.errors.contains(cause), "{}", refused.errors);
    }
}

#[test]
fn a_world_file_keeps_its_weather() {
    let dir = tempfile::tempdir().unwrap();
    let world = dir.path().join("wet.world");
    let flags = ["--world", world.to_str().unwrap()];
    run(&flags, "weather storm\nwind 21 10\nmoon 12\nsave");
    let weather = &run(&flags, "state").lines()[0]["weather"];
    assert_eq!((&weather["kind"], &weather["moon_days"]), (&json!("storm"), &json!(12.0)));
    assert_eq!(weather["wind"], json!({ "speed": 21.0, "bearing": 10.0 }));
}

fn luminance(picture: &RgbImage, area: [u32; 4]) -> f32 {
    mean_color(picture, area).dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// Returns the RMS difference in colour, out of 255, between a dummy's trunk and legs and the ground beside them.
/// The scope's zoom grows with the distance, so that a metre is always 23 pixels of a small picture.
fn contrasts(tier: &str, distance: f32, hours: &[u32]) -> Vec<(String, f32)> {
    let pitch = 90.0 + (0.45 / distance).atan().to_degrees();
    let mut script =
        rifle_with("scope_8x") + &format!("hud off\nspawn dummy 0 0 -{distance}\nlook 0 {pitch}\n");
    let mut cases = Vec::new();
    for hour in hours {
        script += &format!("time {hour}:00\nwait 5\npress aim\npress hold_breath\nwait 0.6\n");
        for kind in KINDS {
            script += &format!("weather {kind}\nwait 0.05\nscreenshot {}.png\n", cases.len());
            cases.push(format!("{distance} m, {hour}:00, {kind}"));
        }
        script += "release aim\nrelease hold_breath\n";
    }
    let flags = [
        "--tier",
        tier,
        "--size",
        "160x160",
        "--set",
        "camera.fov=60",
        "--set",
        "camera.reduced_flashes=on",
    ];
    let zoom = format!("zoom = {}", 23.0 / 80.0 * 30f32.to_radians().tan() * distance);
    let outcome = TestMap::with("")
        .with_edit("assets/items/scope_8x.toml", "zoom = 8", &zoom)
        .run(&flags, &script);
    let contrast = |(index, name): (usize, String)| {
        let picture = outcome.picture(&index.to_string());
        let squared_difference = |(x, y): (u32, u32)| {
            let [left, right] =
                [58, 92].map(|side| mean_color(&picture, [side, y, side + 10, y + 2]));
            mean_color(&picture, [x, y, x + 2, y + 2]).distance_squared(left.midpoint(right)) / 3.0
        };
        // Blocks of four pixels keep jagged edges from counting as contrast.
        let body = (76..100).step_by(2).flat_map(|y| (76..84).step_by(2).map(move |x| (x, y)));
        (name, (body.map(squared_difference).sum::<f32>() / (12.0 * 4.0)).sqrt())
    };
    cases.into_iter().enumerate().map(contrast).collect()
}

#[test]
#[ignore = "long"]
fn a_figure_has_the_same_contrast_on_every_tier_in_each_weather() {
    let hours: Vec<u32> = match std::env::var_os("NIGHTGLASS_EVERY_HOUR") {
        Some(_) => (0..24).collect(),
        None => vec![0, 6, 12, 17],
    };
    let tiers =
        TIERS.map(|tier| DISTANCES.map(|distance| contrasts(tier, distance, &hours)).concat());
    let mut unfair = Vec::new();
    for (index, (name, _)) in tiers[0].iter().enumerate() {
        let levels = tiers.each_ref().map(|tier| tier[index].1);
        let mean = levels.iter().sum::<f32>() / 4.0;
        let spread = levels.into_iter().fold(f32::MIN, f32::max)
            - levels.into_iter().fold(f32::MAX, f32::min);
        println!("{name}: {levels:.1?}");
        // A percentage means nothing for a figure that is lost in the dither.
        if spread > (0.15 * mean).max(1.0) {
            unfair.push(format!("{name}: {levels:.1?}"));
        }
    }
    assert!(unfair.is_empty(), "{unfair:#?}");
    let at_noon = |case: &str| tiers[0].iter().find(|(name, _)| name == case).unwrap().1;
    assert!(at_noon("300 m, 12:00, clear") > 10.0 && at_noon("300 m, 12:00, fog") < 2.0);
}

#[test]
fn rain_falls_in_the_open_and_not_under_a_roof_on_every_tier() {
    let yard = TestMap::with("props = [{ model = 'awning', at = [0, -100], scale = 3 }]");
    for tier in TIERS {
        // The ground is bare and the clouds stand still, so only the rain can differ between two pictures.
        let pair = |name: &str, z: f32| {
            format!(
                "pose \"[0, 1.75, {z}]:85,0\"\nwait 1\nscreenshot {name}0.png\nwait 0.2\nscreenshot {name}1.png\n"
            )
        };
        let script = format!(
            "hud off\nweather rain\nwind 0 0\nteleport 20 0 0\ncamera fly on\n{}{}passes",
            pair("open", 0.0),
            pair("roofed", -100.0)
        );
        let outcome = yard.run(&["--tier", tier, "--size", "240x240"], &script);
        let moved = |name: &str| {
            share_changed(
                &outcome.picture(&format!("{name}0")),
                &outcome.picture(&format!("{name}1")),
                4,
            )
        };
        assert!(
            moved("open") > 0.001 && moved("roofed") == 0.0,
            "{tier}: {} {}",
            moved("open"),
            moved("roofed")
        );
        assert!(pass_names(&outcome.lines()[0]).contains(&"rain"));
    }
}

#[test]
fn lightning_shows_the_field_for_an_instant_unless_flashes_are_reduced() {
    const START: &str = "hud off\ntime 00:00\nweather storm\nteleport 60 0 36\nlook 0 95\n";
    let states = run(&[], &format!("{START}{}", "wait 1\nstate\n".repeat(30))).lines();
    let (second, state) =
        (1u8..).zip(&states).find(|(_, it)| !it["weather"]["lightning"].is_null()).unwrap();
    let strike = f32::from(second) - number(&state["weather"]["lightning"]);
    let script = format!(
        "{START}wait {}\nscreenshot 0.png\nwait 0.1\nscreenshot 1.png\nwait 1\nscreenshot 2.png",
        strike - 0.1
    );
    let levels = |reduced: &str| {
        let flags = [
            "--tier",
            "low",
            "--size",
            "160x90",
            "--set",
            &format!("camera.reduced_flashes={reduced}"),
        ];
        let outcome = run(&flags, &script);
        ["0", "1", "2"].map(|name| luminance(&outcome.picture(name), [0, 45, 160, 90]))
    };
    let ([before, during, after], reduced) = (levels("off"), levels("on"));
    assert!(during > before + 40.0 && (after - before).abs() < 2.0, "{before} {during} {after}");
    assert!(reduced.iter().all(|level| *level < before + 10.0), "{reduced:?}");
}

#[test]
fn each_effect_has_its_own_pass_in_the_lens_and_on_a_split_screen() {
    let both = "weather clear\npasses\nweather rain\npasses\n";
    let script = format!(
        "mode survival\nteleport 215 2.2 440\nlook 180 92\n{}wait 1\npress aim\nwait 1\n{both}seats 2\nwait 1\n{both}",
        rifle_with("scope_8x")
    );
    let lines = run(&["--tier", "ultra", "--size", "320x180"], &script).lines();
    for (effect, line) in [("clouds", 0), ("reflection", 0), ("shafts", 0), ("rain", 1)] {
        let (in_lens, when_split) = (format!("scope/{effect}"), format!("{effect}/player1"));
        for (line, name) in [(line, effect), (line, &in_lens), (line + 2, &when_split)] {
            let names = pass_names(&lines[line]);
            assert!(names.contains(&name), "{name}: {names:?}");
        }
    }
}

#[test]
fn water_mirrors_the_cliff_from_high_and_shafts_work_with_msaa() {
    let script = "mode survival\nhud off\ntime 17:35\nteleport 525 5 -335\nlook 305 86\nscreenshot mirror.png\n\
                  set graphics.water plain\nscreenshot plain.png\nset graphics.shafts on\nset graphics.antialiasing msaa\npasses";
    let outcome = run(&["--tier", "high", "--size", "320x180"], script);
    let [mirror, plain] =
        ["mirror", "plain"].map(|it| luminance(&outcome.picture(it), [100, 108, 160, 118]));
    assert!(mirror < 0.8 * plain, "{mirror} {plain}");
    assert!(pass_names(&outcome.lines()[0]).contains(&"shafts/blend"));
}

#[test]
fn the_sun_glints_on_a_lake_until_it_sinks_behind_the_hill() {
    let script = "mode survival\nhud off\nteleport 175 16 130\nlook 330 88\n\
                  time 16:40\nscreenshot risen.png\ntime 17:30\nscreenshot hidden.png";
    for tier in ["low", "high"] {
        let outcome = run(&["--tier", tier, "--size", "320x180"], script);
        let [risen, hidden] = ["risen", "hidden"].map(|name| {
            let picture = outcome.picture(name);
            let lake = picture.enumerate_pixels().filter(|(_, y, _)| *y > 100);
            lake.filter(|(.., pixel)| pixel.0.iter().all(|channel| *channel > 225)).count()
        });
        assert!(risen > 20 && hidden == 0, "{tier}: {risen} and {hidden} white pixels");
    }
}
