//! Hitches that a script plants, and the scripts that put a frame's view back.

use std::fs;

use serde_json::Value;

use crate::harness::{launch, number, open_picture, rifle_with, run, share_changed};

fn profile(flags: &str, script: &str) -> (Value, tempfile::TempDir) {
    let arguments = format!("profile --script - --json --out . --size 160x90 {flags}");
    let outcome = launch(&arguments.split(' ').collect::<Vec<_>>(), script, &[]).succeeded();
    (outcome.lines()[0]["runs"][0].clone(), outcome.dir)
}

/// Returns the worst hitch among the frames just after `line` has run.
fn planted(flags: &str, line: &str) -> Value {
    // A plant must not slow the later frames too, so the player faces the sky, with the township beyond the nearest cascade.
    let script = format!("teleport 70 0 -50\nlook 0 1\nstart_timing\nwait 0.2\n{line}");
    let (run, _) = profile(&format!("--frames 24 {flags}"), &script);
    let hitches = run["hitches"].as_array().unwrap().iter();
    let soon = hitches.filter(|hitch| (10.0..15.0).contains(&number(&hitch["frame"])));
    let worst = soon.max_by(|a, b| number(&a["frame_ms"]).total_cmp(&number(&b["frame_ms"])));
    worst.unwrap_or_else(|| panic!("`{line}` made no hitch: {}", run["frame_ms"])).clone()
}

#[test]
#[ignore = "long"]
fn each_planted_hitch_is_named_with_its_cause() {
    let world = run(&["--world", "big.world"], "township 20000 70 30").dir;
    let world = world.path().join("big.world");
    let before = fs::read(&world).unwrap();
    let in_world = |flags: &str| format!("{flags} --world {}", world.display());
    let shadowed = "--tier low --set graphics.shadows=high";
    let plants = [
        (in_world(shadowed), "time 15:00", "cascade", "shadow/2"),
        (
            "--tier low --set graphics.render_scale=0.25".to_owned(),
            "load_tier ultra",
            "settings",
            "warmup",
        ),
        ("--tier low".to_owned(), "set graphics.render_scale 0.5", "resolution", "warmup"),
        (shadowed.to_owned(), "township 5000 70 30", "streaming", "shadow/2"),
        (in_world("--tier low"), "explode 70 3 30 60", "tick", "server_tick"),
        (in_world("--tier low"), "save", "save", "save"),
        ("--tier low".to_owned(), "reload_shaders", "shader_reload", "shader_reload"),
    ];
    for (flags, line, cause, grown) in plants {
        let hitch = planted(&flags, line);
        let parts = ["passes", "spans"].iter().flat_map(|list| hitch[list].as_array().unwrap());
        let has_grown = parts.into_iter().any(|part| part["name"] == grown);
        assert!(hitch["cause"] == cause && has_grown, "{line}: {hitch}");
    }
    assert!(fs::read(&world).unwrap() == before, "the profile changed the world");
}

#[test]
fn a_hitchs_script_puts_its_view_back_and_an_error_in_the_timed_lines_names_its_line() {
    let gear =
        rifle_with("scope_8x") + "give goggles_military\nwear goggles_military\ntap vision\n";
    let script = format!(
        "time 21:10\nset camera.fov 70\nset graphics.detail 1\n{gear}teleport 70 0 30\nlook 300 85\n\
         press crouch\nwait 1\nstart_timing\nwait 0.1\nhitch 1500\nscreenshot then.png"
    );
    let (run, dir) = profile("--tier low --frames 12", &script);
    let is_planted = |hitch: &&Value| number(&hitch["frame_ms"]) > 1500.0;
    let hitch = run["hitches"].as_array().unwrap().iter().find(is_planted).unwrap();
    assert_eq!(hitch["cause"], "system");
    let view = fs::read_to_string(dir.path().join(hitch["script"].as_str().unwrap())).unwrap();

    let (again, again_dir) = profile("--frames 1", &view);
    let picture = open_picture(&again_dir.path().join(again["picture"].as_str().unwrap()));
    let changed = share_changed(&open_picture(&dir.path().join("then.png")), &picture, 48);
    assert!(changed < 0.03 && again["settings"] == run["settings"], "{changed}\n{view}");

    let flags = ["profile", "--script", "-", "--adapter", "noop", "--frames", "2"];
    let failed = launch(&flags, "wait 1\nstart_timing\n\ngive nothing", &[]);
    assert!(failed.code == Some(1) && failed.errors.contains("-:4"), "{}", failed.errors);
}

#[test]
fn a_saved_view_restores_a_scope_and_a_free_camera() {
    let aimed = rifle_with("scope_8x")
        + "teleport 5 0 -3\nlook 20 88\npress prone\nwait 2\npress aim\nwait 2";
    for setup in [&aimed, "mode skirmish\ncamera fly on\npose \"[3, 9, -20]:25,140\"\nwait 1"] {
        let first = run(&["--adapter", "noop"], &format!("{setup}\nsave_view it.txt\nstate"));
        let view = fs::read_to_string(first.dir.path().join("it.txt")).unwrap();
        let [then, now] =
            [first, run(&[], &(view + "state"))].map(|outcome| outcome.lines().remove(0));
        for pointer in ["/mode", "/time", "/camera/mode", "/camera/fov", "/weapon/sight"] {
            assert_eq!(then.pointer(pointer), now.pointer(pointer), "{pointer}");
        }
        for (part, tolerance) in [("position", 0.02), ("forward", 0.01)] {
            let [then, now] =
                [&then, &now].map(|state| crate::harness::vector(&state["camera"][part]));
            assert!(then.distance(now) < tolerance, "{part}: {then} {now}");
        }
    }
}
