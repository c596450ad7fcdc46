//! Tiers trade detail for speed, never information.

use image::RgbImage;

use crate::harness::{TIERS, mean_color, rifle_with, run, share_changed};
use crate::yard::TestMap;

const DISTANCES: [f32; 3] = [30.0, 100.0, 300.0];
/// Far enough apart that one lane's things never cover another's.
const LANE_WIDTH: f32 = 60.0;

/// A lane for each cover at each distance. A cover is a prop with `@` for its X and `#` for its Z.
fn lanes<'a>(covers: &[&'a str]) -> Vec<(f32, f32, &'a str)> {
    let pairs = covers.iter().flat_map(|cover| DISTANCES.map(|distance| (distance, *cover)));
    pairs
        .enumerate()
        .map(|(lane, (distance, cover))| (lane as f32 * LANE_WIDTH - 240.0, distance, cover))
        .collect()
}

/// For each lane, an unaimed and a scoped picture: first without the dummies and then with them.
/// Both runs take the same ticks, so wind, clouds and sway are alike.
fn pictures(covers: &[&str], flags: &[&str]) -> Vec<[[RgbImage; 2]; 2]> {
    let lanes = lanes(covers);
    let props = lanes.iter().map(|(x, distance, cover)| {
        let cover = cover.replace('@', &x.to_string()).replace('#', &(3.0 - distance).to_string());
        format!("{{ model = 'backdrop', at = [{x}, {}] }}, {cover}", -distance - 2.0)
    });
    let yard = TestMap::with(&format!("props = [{}]", props.collect::<String>()));
    let outcomes = [250.0, 0.0].map(|sunk: f32| {
        // The backdrop hides the sky, so its clouds need not be marched.
        let mut script = rifle_with("scope_8x") + "hud off\nset graphics.clouds flat\n";
        for (lane, (x, distance, _)) in lanes.iter().enumerate() {
            script += &format!(
                "spawn dummy {x} {} {}\nteleport {x} 0 0\nlook 0 90\nwait 4\nscreenshot {lane}-0.png\n\
                 press aim\npress hold_breath\nwait 0.4\nscreenshot {lane}-1.png\nrelease aim\nrelease hold_breath\n",
                -sunk, -distance
            );
        }
        yard.run(flags, &script)
    });
    let pair = |lane, scoped| {
        outcomes.each_ref().map(|outcome| outcome.picture(&format!("{lane}-{scoped}")))
    };
    (0..lanes.len()).map(|lane| [0, 1].map(|scoped| pair(lane, scoped))).collect()
}

#[test]
#[ignore = "long"]
fn a_dummy_behind_a_wall_or_a_bush_gives_no_pixel_on_any_tier_and_shows_with_no_cover() {
    let covers =
        ["{ model = 'wall', at = [@, #] },", "{ model = 'bush', at = [@, #], scale = 2.6 },", ""];
    for tier in TIERS {
        let all =
            pictures(&covers, &["--tier", tier, "--size", "640x360", "--set", "camera.fov=60"]);
        for ((_, distance, cover), views) in lanes(&covers).into_iter().zip(all) {
            let [unaimed, scoped] = views.map(|[without, with]| share_changed(&without, &with, 0));
            // With no scope, a dummy at 300 m is narrower than a pixel.
            let shows = scoped > 0.0 && (unaimed > 0.0 || distance > 100.0);
            let is_right = if cover.is_empty() { shows } else { unaimed + scoped == 0.0 };
            assert!(is_right, "{tier} at {distance} m behind `{cover}`: {unaimed} {scoped}");
        }
    }
}

/// How many pixels' worth of the magenta backdrop the dummy covers.
fn visible_area([without, with]: &[RgbImage; 2]) -> f32 {
    let is_backdrop =
        |pixel: &image::Rgb<u8>| i32::from(pixel[0].min(pixel[2])) - i32::from(pixel[1]) > 120;
    without
        .pixels()
        .zip(with.pixels())
        .filter(|(before, after)| is_backdrop(before) && !is_backdrop(after))
        .count() as f32
}

#[test]
#[ignore = "long"]
fn a_half_hidden_dummy_shows_the_same_area_on_every_tier() {
    let covers = [
        "{ model = 'wall', at = [@, #], height = -2 },",
        "{ model = 'bush', at = [@, #], scale = 0.9 },",
    ];
    let tiers = TIERS.map(|tier| {
        pictures(&covers, &["--tier", tier, "--size", "720x720", "--set", "camera.fov=60"])
    });
    for (lane, (_, distance, cover)) in lanes(&covers).into_iter().enumerate() {
        // With no scope, half a dummy beyond 30 m is too few pixels for a percentage.
        for scoped in [0, 1].into_iter().filter(|scoped| *scoped == 1 || distance == 30.0) {
            let areas = tiers.each_ref().map(|tier| visible_area(&tier[lane][scoped]));
            let least = areas.into_iter().fold(f32::MAX, f32::min);
            let most = areas.into_iter().fold(0.0, f32::max);
            println!("{distance} m, scoped {scoped}, {cover} {areas:?}");
            assert!(
                least > 20.0 && most <= least * 1.15,
                "{distance} m behind `{cover}`: {areas:?}"
            );
        }
    }
}

#[test]
fn night_is_equally_dark_on_every_tier() {
    let places = ["teleport -335 5 250\nlook 20 100", "teleport 215 3.5 345\nlook 0 95"];
    let mut script = String::from("mode survival\nhud off\nset rules.day_minutes 0\ntime 00:00\n");
    for (tier, (index, place)) in
        TIERS.iter().flat_map(|tier| places.iter().enumerate().map(move |lane| (tier, lane)))
    {
        script += &format!("set graphics.tier {tier}\n{place}\nscreenshot {tier}{index}.png\n");
    }
    let outcome = run(&["--size", "320x180"], &script);
    for index in 0..places.len() {
        let levels = TIERS.map(|tier| {
            mean_color(&outcome.picture(&format!("{tier}{index}")), [0, 0, 320, 180]).element_sum()
                / 3.0
        });
        println!("{levels:?}");
        assert!(index > 0 || levels[0] < 30.0, "an unlit field is not dark");
        assert!(levels.iter().all(|level| (level - levels[0]).abs() < 2.0), "{levels:?}");
    }
}

#[test]
fn a_roof_darkens_a_dummy_even_with_no_shadows() {
    // The dummy stands on the same floor as the player, so both pictures show the same part of it.
    let chest = |props: &str, floor: f32| {
        let script = format!("hud off\nspawn dummy 0 {floor} -3\nscreenshot it.png");
        let outcome = TestMap::with(props).run(&["--size", "320x180", "--tier", "low"], &script);
        mean_color(&outcome.picture("it"), [156, 96, 164, 112]).element_sum()
    };
    assert!(chest("props = [{ model = 'barn', at = [0, 0] }]", 0.1) < 0.9 * chest("", 0.0));
}
