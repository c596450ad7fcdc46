//! The two drawing strategies, and what a steady frame may do on either.

use crate::harness::{launch, number, pass_named, pass_names, rifle_with, run, share_changed};

const STRATEGIES: [&str; 2] = ["graphics.strategy=software", "graphics.strategy=gpu"];

/// Runs `script` on each strategy, and checks that the pictures with these names agree.
fn check_same_pictures(tier: &str, script: &str, names: &[&str]) {
    let [software, gpu] =
        STRATEGIES.map(|set| run(&["--size", "320x180", "--tier", tier, "--set", set], script));
    assert!(!pass_names(&software.lines()[0]).iter().any(|name| name.starts_with("cull")));
    assert!(pass_names(&gpu.lines()[0]).iter().any(|name| name.starts_with("cull")));
    for name in names {
        let changed = share_changed(&software.picture(name), &gpu.picture(name), 8);
        println!("{tier} {name}: {changed}");
        assert!(changed < 0.002, "{tier} {name}: {changed}");
    }
}

#[test]
fn both_strategies_draw_the_same_island_by_day_through_a_scope_and_at_night() {
    let script = format!(
        "mode survival\nhud off\ntime 10:00\nteleport -81 15 182\nlook 349 85\n{}wait 1\nscreenshot day.png\n\
         view levels\nscreenshot levels.png\nview normal\npress aim\nwait 1\nscreenshot scope.png\nrelease aim\n\
         story generator\ntime 23:00\nteleport 215 3.5 345\nlook 0 90\nwait 1\nscreenshot night.png\npasses",
        rifle_with("scope_8x")
    );
    for tier in ["low", "high"] {
        check_same_pictures(tier, &script, &["day", "levels", "scope", "night"]);
    }
}

#[test]
fn both_strategies_follow_what_is_built_and_a_split_screen() {
    let script = "hud off\nscreenshot bare.png\ntownship 200 0 -40\nspawn dummy 1 0 -4\nwait 2\nscreenshot built.png\n\
        seats 2\nwait 1\nscreenshot split.png\nseats 1\nmode range\nwait 1\nscreenshot cleared.png\npasses";
    check_same_pictures("medium", script, &["bare", "built", "split", "cleared"]);
}

#[test]
fn the_gpu_counts_what_it_draws_as_the_cpu_does() {
    let [software, gpu] = STRATEGIES.map(|set| {
        let line = run(&["--size", "160x90", "--tier", "medium", "--set", set], "passes")
            .lines()
            .remove(0);
        let pass = pass_named(&line, "shadow/1");
        [number(&pass["draws"]), number(&pass["triangles"])]
    });
    assert!(software[1] > 10_000.0);
    assert!(
        (0..2).all(|index| (gpu[index] / software[index] - 1.0).abs() < 0.01),
        "{software:?} {gpu:?}"
    );
}

#[test]
fn warm_up_is_timed_and_after_it_play_makes_no_pipeline_texture_buffer_or_bind_group() {
    for set in STRATEGIES {
        let script = format!(
            "mode survival\n{}wait 1\n{}press forward\n{}",
            rifle_with("scope_8x"),
            "passes\n".repeat(2),
            "wait 0.017\npasses\n".repeat(80),
        );
        let lines = run(&["--adapter", "noop", "--set", set], &script).lines();
        assert!(number(&lines[0]["warmup"]["draws"]) > 50.0 && lines[1]["warmup"].is_null());
        for field in ["pipelines_made", "resources_made"] {
            assert_eq!(lines[3][field], lines[81][field], "{field} with {set}");
        }
    }
}

#[test]
fn under_a_moving_sun_no_frame_of_a_walk_has_many_more_triangles_than_its_neighbours() {
    let flags = "profile --scenario walk --adapter noop --frames 400 --out . --set graphics.strategy=software";
    let outcome = launch(&flags.split(' ').collect::<Vec<_>>(), "", &[]).succeeded();
    let mut table = csv::Reader::from_path(outcome.dir.path().join("frames.csv")).unwrap();
    let column = table
        .headers()
        .unwrap()
        .iter()
        .position(|name| name.eq_ignore_ascii_case("triangles"))
        .unwrap();
    let counts: Vec<f32> =
        table.records().map(|row| row.unwrap()[column].parse().unwrap()).collect();
    for window in counts.windows(11) {
        let mut sorted = window.to_vec();
        sorted.sort_by(f32::total_cmp);
        assert!(window[5] <= 1.4 * sorted[5], "{window:?}");
    }
}

#[test]
fn the_command_line_beats_a_scenario_or_a_script_and_says_so() {
    let profile = |flags: &str, script: &str| {
        let flags = format!("profile --adapter noop --frames 1 --json {flags}");
        let outcome = launch(&flags.split(' ').collect::<Vec<_>>(), script, &[]).succeeded();
        (outcome.lines()[0]["runs"][0]["settings"].clone(), outcome.errors)
    };
    let (settings, said) = profile("--scenario scope-dual --set graphics.scope_mode=overlay", "");
    assert!(
        settings["graphics.scope_mode"] == "overlay" && said.contains("scope-dual:2: skipping"),
        "{said}"
    );
    let (settings, _) = profile("--script - --set graphics.bloom=on", "set graphics.tier low");
    assert_eq!(
        (&settings["graphics.tier"], &settings["graphics.bloom"]),
        (&"low".into(), &"true".into())
    );
    let (_, said) = profile("--script - --set rules.zombies=off", "set rules.zombies on");
    assert!(said.contains("since --set gives rules.zombies"), "{said}");
}

#[test]
fn what_lies_behind_a_post_looks_the_same_as_the_crosshair_passes_over_it() {
    // Both runs end on the same view at the same tick. Only one has had its crosshair on the post.
    let [crossed, clear] = [33.6, 34.2].map(|yaw| {
        let script = format!(
            "mode survival\nset rules.zombies off\nhud off\ntime 16:30\nteleport -81 15 182\nlook 34.2 87\n{}wait 2\n\
             press aim\npress hold_breath\nwait 1\nlook {yaw} 87\nwait 0.05\nlook 33.6 87\nwait 0.017\nscreenshot it.png",
            rifle_with("scope_8x")
        );
        run(&["--size", "480x270"], &script).picture("it")
    });
    let changed = share_changed(&crossed, &clear, 24);
    assert!(changed < 0.005, "{changed}");
}

#[test]
fn treetops_against_the_sky_get_the_scope_s_own_shadow_cascade() {
    let script = format!(
        "mode survival\nset rules.zombies off\nhud off\ntime 17:30\nteleport -81 15 182\nlook 76.5 82.5\n{}wait 2\n\
         press aim\nwait 1\nview cascades\nscreenshot it.png",
        rifle_with("scope_8x")
    );
    let picture = run(&["--tier", "high", "--size", "320x180"], &script).picture("it");
    // The focus cascade is shown in magenta, the only false colour with less green than red and blue.
    let [red, green, blue] = picture[(160, 95)].0;
    assert!(green < red.min(blue), "{red} {green} {blue}");
}
