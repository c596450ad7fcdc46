//! What the renderer draws of a large world, and what it leaves out.

use crate::harness::{
    TIERS, launch, mean_color, number, pass_named, pass_names, rifle_with, run, share_changed,
};
use crate::yard::TestMap;

const SMALL: [&str; 2] = ["--size", "320x180"];

fn draws_and_triangles(contents: &str) -> [f32; 2] {
    draws_and_triangles_after("", contents)
}

fn draws_and_triangles_after(line: &str, contents: &str) -> [f32; 2] {
    let lines = TestMap::with(contents).run(&SMALL, &format!("{line}\npasses")).lines();
    ["draws", "triangles"].map(|count| number(&pass_named(&lines[0], "world")[count]))
}

fn wood(count: u32, area: &str) -> String {
    format!(
        "scatter = [{{ models = ['pine', 'rock'], count = {count}, scale = [1, 1], area = {area} }}]"
    )
}

#[test]
fn draws_grow_with_kinds_of_thing_and_not_with_their_number() {
    let [few, many] =
        [300, 6000].map(|count| draws_and_triangles(&wood(count, "[-40, -200, 40, -10]")));
    assert!(many[0] < 1.25 * few[0] && many[1] > 5.0 * few[1], "{few:?} {many:?}");
    let crowd = |count| format!("dummies = [{}]", "{ at = [0, -9], yaw = 0 },".repeat(count));
    assert!(draws_and_triangles(&crowd(200))[0] < 1.2 * draws_and_triangles(&crowd(1))[0]);
}

#[test]
fn nothing_behind_or_beside_the_view_is_drawn() {
    for area in ["[-200, 8, 200, 200]", "[220, -100, 400, 0]"] {
        assert_eq!(draws_and_triangles(&wood(3000, area)), draws_and_triangles(""), "{area}");
    }
}

#[test]
fn the_software_strategy_does_not_draw_a_wood_behind_a_cliff() {
    let drawn =
        |contents: &str| draws_and_triangles_after("set graphics.strategy software", contents);
    let cliff = "props = [{ model = 'cliff', at = [0, -8] }]\n";
    let wood = wood(2000, "[-40, -200, 40, -60]");
    assert_eq!(drawn(&(cliff.to_owned() + &wood)), drawn(cliff));
    assert!(drawn(&wood)[1] > drawn("")[1] + 5000.0);
}

#[test]
fn shadow_maps_that_are_kept_give_the_picture_of_fresh_ones_for_a_share_of_the_triangles() {
    let rocks =
        "scatter = [{ models = ['rock'], count = 400, scale = [1, 1], area = [-60, -60, 60, -5] }]";
    let walk = |each_step: &str| {
        // After so long a gap a zombie's feet are placed afresh, so both runs draw it in the same pose.
        let steps = format!("{each_step}wait 0.3\n").repeat(10);
        let script = format!(
            "hud off\ntime 15:00\nset camera.fov 60\nspawn zombie -4 0 -20\nlook 0 95\n{steps}passes\nscreenshot it.png"
        );
        let outcome = TestMap::with(rocks).run(&["--size", "640x360", "--tier", "medium"], &script);
        (
            number(&pass_named(outcome.lines().last().unwrap(), "shadow/1")["triangles"]),
            outcome.picture("it"),
        )
    };
    let fresh = walk("");
    let kept = walk("passes\n");
    assert!(kept.0 > 0.0 && kept.0 < fresh.0 / 2.0, "{} {}", kept.0, fresh.0);
    assert_eq!(share_changed(&kept.1, &fresh.1, 2), 0.0);
}

#[test]
fn a_scope_at_400_m_finds_whole_trees_on_every_tier_and_grass_and_shadows_from_medium_up() {
    const WALL: &str = "{ model = 'wall', at = [0, -400], scale = 2 }, { model = 'awning', at = [0, -400], scale = 2 }";
    let aimed = |contents: &str| {
        let shots = TIERS.map(|tier| format!("set graphics.tier {tier}\nset graphics.scope_mode overlay\npasses\nscreenshot {tier}.png\n"));
        let script = rifle_with("scope_8x")
            + "hud off\nlook 0 89.9\npress aim\npress hold_breath\nwait 0.3\n"
            + &shots.concat();
        let outcome = TestMap::with(contents).run(&["--size", "640x360"], &script);
        (
            outcome
                .lines()
                .iter()
                .map(|line| number(&pass_named(line, "world")["triangles"]))
                .collect::<Vec<_>>(),
            outcome,
        )
    };
    let (bare, pictures) = aimed(&format!("props = [{WALL}]"));
    let (wooded, _) = aimed(&format!("props = [{WALL}, {{ model = 'fir', at = [12, -400] }}]"));
    let (grassy, _) = aimed(&format!(
        "props = [{WALL}]\nundergrowth = [{{ models = ['grass'], count = 99, scale = [1, 1], area = [-9, -399, 9, -390] }}]"
    ));
    let whole_tree = draws_and_triangles("props = [{ model = 'fir', at = [0, -15] }]")[1]
        - draws_and_triangles("")[1];

    let wall = |tier| mean_color(&pictures.picture(tier), [314, 170, 326, 177]).element_sum();
    for (index, tier) in TIERS.into_iter().enumerate() {
        assert_eq!(wooded[index] - bare[index], whole_tree, "{tier}");
        assert!(
            tier == "low" || (grassy[index] > bare[index] && wall(tier) < 0.9 * wall("low")),
            "{tier}"
        );
    }
}

#[test]
fn a_sunlit_wall_does_not_shade_itself_at_any_hour() {
    let hours = [8, 10, 12, 14, 15];
    let cases = || {
        hours
            .into_iter()
            .flat_map(|hour| ["blobs", "medium", "high", "ultra"].map(|shadows| (hour, shadows)))
    };
    let shots = cases().map(|(hour, shadows)| {
        format!("time {hour}:00\nset graphics.shadows {shadows}\nscreenshot {hour}{shadows}.png\n")
    });
    let script =
        "hud off\nset camera.fov 60\nlook 0 55\nwait 2\n".to_owned() + &shots.collect::<String>();
    let outcome =
        TestMap::with("props = [{ model = 'cliff', at = [0, -14] }]").run(&SMALL, &script);
    for (hour, shadows) in cases() {
        let [unshadowed, shadowed] =
            ["blobs", shadows].map(|kind| outcome.picture(&format!("{hour}{kind}")));
        assert_eq!(share_changed(&unshadowed, &shadowed, 2), 0.0, "{shadows} at {hour}:00");
    }
}

#[test]
fn bloom_spills_light_occlusion_takes_it_and_render_scale_leaves_the_hud_at_full_size() {
    let script = "mode survival\nhud off\nset rules.day_minutes 0\nteleport 203.5 3.8 351\nlook 185 95\nwait 0.5\nscreenshot baked.png\n\
        set graphics.occlusion screen_space\nscreenshot occluded.png\nstory generator\ntime 23:00\nteleport 215 3.5 345\nlook 0 80\nscreenshot bloom.png\n\
        set graphics.bloom off\nscreenshot plain.png\nset graphics.render_scale 0.5\nscreenshot half.png\npasses";
    let outcome = run(&SMALL, script);
    let light = |name| mean_color(&outcome.picture(name), [0, 0, 320, 180]).element_sum();
    assert!(light("occluded") < light("baked") - 3.0 && light("bloom") > light("plain") + 0.1);
    assert!((light("half") - light("plain")).abs() < 3.0);
    let sizes = ["world", "antialias", "overlay"]
        .map(|name| pass_named(&outcome.lines()[0], name)["size"].to_string());
    assert_eq!(sizes, ["[160,90]", "[320,180]", "[320,180]"]);
}

#[test]
fn no_pipeline_is_made_in_play_but_by_a_change_of_graphics() {
    let play = rifle_with("night_scope_6x")
        + "give goggles_military\nwear goggles_military\ntap vision\ntime 23:00\npress aim\nwait 1\ntap fire\npasses\n\
           give scope_8x\nattach scope_8x\nwait 0.1\npasses\ninventory on\nmode survival\nlook 180 100\npasses\n";
    let lines = run(&SMALL, &format!("passes\n{play}set graphics.tier ultra\npasses")).lines();
    let made: Vec<f32> = lines.iter().map(|line| number(&line["pipelines_made"])).collect();
    assert!(made[..4].iter().all(|count| *count == made[0]) && made[4] > made[0], "{made:?}");
}

#[test]
fn the_islands_scenarios_run_and_the_flight_goes_somewhere() {
    let arguments = "profile --size 160x90 --frames 3 --tier medium --json --out out --scenario island,forest,scope-forest";
    let outcome = launch(&arguments.split(' ').collect::<Vec<_>>(), "", &[]).succeeded();
    let runs = &outcome.lines()[0]["runs"];
    assert!(pass_names(&runs[2]).contains(&"zoom") && !pass_names(&runs[1]).contains(&"zoom"));
    assert!(
        share_changed(
            &outcome.picture("out/island-medium"),
            &outcome.picture("out/forest-medium"),
            24
        ) > 0.3
    );
    assert!(outcome.dir.path().join("out/summary.json").is_file());

    let lines = run(&[], "mode survival\nfly 2\nstate\nwait 1.9\nstate\nwait 0.2\nstate").lines();
    let cameras: Vec<_> = lines
        .iter()
        .map(|line| {
            (
                line["camera"]["mode"].as_str().unwrap(),
                crate::harness::vector(&line["camera"]["position"]),
            )
        })
        .collect();
    assert_eq!([cameras[0].0, cameras[1].0, cameras[2].0], ["free", "free", "first"]);
    assert!(cameras[0].1.distance(cameras[1].1) > 400.0);
}
