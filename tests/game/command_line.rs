use std::fs;

use crate::harness::{launch, run};

#[test]
fn wrong_usage_exits_2_and_says_what_is_allowed() {
    for (arguments, hint) in [
        ("run - --teir low", "--tier"),
        ("run - --tier best", "low, medium, high, ultra"),
        ("run - --size 1280", "WxH"),
        ("run - --size 0x0", "from 16 to 8192"),
        ("run - --fps 0", "from 1 to"),
        ("run - --set camera.fov=20", "from 60 to 110"),
        ("run - --set camera.fvo=90", "did you mean `camera.fov`"),
        ("play --mode chess", "range"),
        ("profile --scenario rnage", "did you mean `range`"),
        ("profile --frames 0", "--frames"),
        ("fly", "unrecognized subcommand"),
    ] {
        let outcome = launch(&arguments.split(' ').collect::<Vec<_>>(), "", &[]);
        assert_eq!((outcome.code, outcome.out.as_str()), (Some(2), ""), "{arguments}");
        assert!(outcome.errors.contains(hint), "{arguments}: {}", outcome.errors);
    }
}

#[test]
fn a_bad_line_stops_the_script_with_exit_1_its_number_and_the_remedy() {
    for (line, hint) in [
        ("jump", "`help` lists the commands"),
        ("wait", "wait SECONDS"),
        ("wait -1", "from 0 to"),
        ("give carbin", "did you mean `carbine`"),
        ("give red_dot 40", "1 × 1 cells, and room for 24 more"),
        ("equip carbine", "`give carbine` adds one"),
        ("equip headlamp", "not a thing to hold"),
        ("attach scope_8x", "`equip` one first"),
        ("unwear hat", "nothing is worn"),
        ("press fly", "forward, back"),
        ("time 25:00", "HH:MM"),
        ("teleport 0 -50 0", "under the ground"),
        ("spawn dragon 0 0 0", "dummy, zombie, runner, brute, screamer, spitter, climber, marker"),
        ("set rules.scope_overlay on", "off, single, all"),
    ] {
        let outcome = launch(&["run", "-"], &format!("state\n\n{line}\nstate"), &[]);
        assert_eq!((outcome.code, outcome.lines().len()), (Some(1), 1), "{line}");
        assert!(
            outcome.errors.contains("standard input:3: ") && outcome.errors.contains(hint),
            "{}",
            outcome.errors
        );
    }
}

#[test]
fn what_is_missing_from_the_machine_is_named() {
    let nowhere = [("DISPLAY", ""), ("WAYLAND_DISPLAY", ""), ("WAYLAND_SOCKET", "")];
    let mut cases = vec![
        (launch(&["run", "absent.txt"], "", &[]), "cannot read absent.txt"),
        (launch(&["run", "-", "--adapter", "voodoo"], "passes", &[]), "this machine has: "),
        (launch(&["profile"], "", &[("WGPU_BACKEND", "noop")]), "no graphics adapter"),
    ];
    if cfg!(target_os = "linux") {
        cases.push((launch(&["play"], "", &nowhere), "no display"));
    }
    for (outcome, hint) in cases {
        assert!(outcome.code == Some(1) && outcome.errors.contains(hint), "{}", outcome.errors);
    }
}

#[test]
fn quit_ends_a_script_early_and_well() {
    assert_eq!(run(&[], "state\nquit\nnonsense").lines().len(), 1);
}

#[test]
fn a_script_saved_by_windows_runs() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("my script.txt");
    let text = "\u{feff}# né\r\nGIVE Carbine\r\n\tstate  \r\n";
    fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()).unwrap();
    for outcome in [launch(&["run", path.to_str().unwrap()], "", &[]).succeeded(), run(&[], text)] {
        assert_eq!(outcome.lines()[0]["inventory"][0]["item"], "carbine");
    }
}

#[test]
fn set_beats_tier_which_beats_the_file_and_run_saves_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("settings.toml");
    let saved = "[graphics]\ntier = 'low'\n[camera]\nfov = 100\n";
    fs::write(&path, saved).unwrap();
    let values = |flags: &[&str]| {
        let flags = [flags, &["--data-dir", dir.path().to_str().unwrap()]].concat();
        let lines =
            run(&flags, "get graphics.scope_mode\nget camera.fov\nset camera.fov 70").lines();
        format!("{} {}", lines[0]["value"].as_str().unwrap(), lines[1]["value"])
    };
    assert_eq!(values(&[]), "overlay 100.0");
    assert_eq!(values(&["--tier", "medium"]), "single 100.0");
    assert_eq!(values(&["--set", "graphics.scope_mode=dual", "--tier", "medium"]), "dual 100.0");
    assert_eq!(
        values(&["--set", "graphics.scope_mode=single", "--set", "graphics.tier=ultra"]),
        "single 100.0"
    );
    assert_eq!(fs::read_to_string(path).unwrap(), saved);
}
