//! The real window, under Xvfb, driven by real key and mouse events.

mod belongings;
mod desktop;
mod menus;
mod multiplayer;
mod profiler;
mod sound;
mod wayland;
mod wine;

use std::fs;
use std::process::Command;

use desktop::{VirtualDisplay, WindowedGame};
use serde_json::Value;

use crate::harness::{mean_color, nightglass, number, open_picture, vector, wait_until};
use crate::yard::copy_of_source;

fn speed(state: &Value) -> f32 {
    vector(&state["player"]["velocity"]).length()
}

fn angles(state: &Value) -> (f32, f32) {
    (number(&state["player"]["yaw"]), number(&state["player"]["pitch"]))
}

#[test]
#[ignore = "needs Xvfb"]
fn keys_move_and_the_mouse_turns_by_the_set_degrees_a_count_with_no_sound_or_pad() {
    let mut desktop = WindowedGame::open(&["--set", "input.sensitivity=0.25"]);
    assert!(
        desktop.errors().contains("no sound device; playing on in silence"),
        "{}",
        desktop.errors()
    );
    assert!(desktop.errors().contains("gamepad"));

    desktop.input("keydown w keydown Shift_L");
    let sprinting = desktop.state_when("the player sprints", |state| speed(state) > 6.99);
    assert!(vector(&sprinting["player"]["position"]).z < 0.0);
    desktop.input("keyup w keyup Shift_L");
    desktop.state_when("the player stops", |state| speed(state) == 0.0);

    // Equal motions in a row must each count once, and one may be wider than the window.
    for motion in ["40 0", "40 0", "40 0", "0 -20", "-2 4", "602 0"] {
        desktop.input(&format!("mousemove_relative -- {motion}"));
    }
    assert_eq!(angles(&desktop.ask("wait 0.5\nstate")), (180.0, 86.0));

    desktop.ask("give carbine\nstate");
    desktop.input("key 1");
    desktop.state_when("the gun is drawn", |state| state["weapon"].is_object());
    desktop.input("click 1");
    desktop.state_when("a click fires", |state| number(&state["weapon"]["shots_fired"]) >= 1.0);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_window_survives_resizing_minimising_and_losing_focus_with_no_key_stuck() {
    let mut desktop = WindowedGame::open(&[]);
    let window = desktop.window.clone();
    for (width, height) in [(500, 240), (1, 1), (200, 380)] {
        desktop.input(&format!("windowsize --sync {window} {width} {height}"));
        wait_until("the picture has the new size", || {
            (desktop.ask("wait 0.1\npasses")["passes"][0]["size"]
                == serde_json::json!([width, height]))
            .then_some(())
        });
    }

    let minimise = |desktop: &mut WindowedGame| {
        drop(desktop.input(&format!("windowminimize --sync {window}")))
    };
    for leave in [&minimise as &dyn Fn(&mut WindowedGame), &WindowedGame::open_rival] {
        desktop.input("keydown s keydown c");
        desktop.state_when("the player creeps", |state| {
            speed(state) > 1.0 && state["player"]["stance"] == "crouch"
        });
        leave(&mut desktop);
        let away = desktop.state_when("all is let go", |state| {
            speed(state) == 0.0 && state["player"]["stance"] == "stand"
        });
        desktop.input("keyup s keyup c mousemove_relative 50 0");
        assert_eq!(
            angles(&desktop.ask("wait 0.3\nstate")),
            angles(&away),
            "the view turned while away"
        );

        desktop.activate();
        desktop.input("mousemove_relative 100 0");
        let back = desktop.ask("wait 0.5\nstate");
        assert_eq!((speed(&back), angles(&back).0), (0.0, angles(&away).0 + 10.0));
    }
    desktop.input("key alt+F4");
    assert_eq!(desktop.exit_code(), Some(0), "{}", desktop.errors());
}

#[test]
#[ignore = "needs Xvfb"]
fn shortcuts_and_the_console_work_and_the_players_choices_are_kept() {
    let mut desktop = WindowedGame::open(&["--tier", "low"]);
    desktop.input("key F8 key F9 key t");
    desktop.state_when("it is dusk", |state| state["time"] == "18:00");
    assert_eq!(desktop.ask("get graphics.tier")["value"], "medium");
    // A choice is saved at the end of its frame, and a script may be answered before that.
    wait_until("the tier is saved", || {
        let saved = fs::read_to_string(desktop.dir.path().join("settings.toml")).ok()?;
        saved.ends_with("# low, medium, high, ultra\ntier = \"medium\"\n").then_some(())
    });

    desktop.input("key grave");
    desktop.ask("wait 0.5\nstate");
    for keys in ["w a s d Return", "g i Tab", "h e a d Tab", "Return"] {
        desktop.input(&format!("key {keys}"));
        desktop.ask("wait 0.5\nstate");
    }
    let state =
        desktop.state_when("the line has run", |state| state["inventory"][0]["item"] == "headlamp");
    assert_eq!(vector(&state["player"]["position"]), glam::Vec3::ZERO, "typing moved the player");
    desktop.input("key Escape key j");
    desktop.state_when("the lamp is worn", |state| state["wardrobe"]["glasses"].is_object());
    desktop.input("key n");
    desktop.state_when("the lamp is on", |state| state["vision"]["view"] == "headlamp");
}

#[test]
#[ignore = "needs Xvfb"]
fn shift_f1_flies_and_a_pose_goes_through_the_clipboard() {
    let mut desktop = WindowedGame::open(&[]);
    let position = |state: &Value| vector(&state["camera"]["position"]);
    desktop.input("key F1 key l");
    desktop.state_when("it is third person", |state| state["camera"]["mode"] == "third");
    desktop.input("key shift+F1");
    let start =
        position(&desktop.state_when("it is free", |state| state["camera"]["mode"] == "free"));
    // With nothing on the clipboard at first.
    desktop.input("key ctrl+v key ctrl+c keydown w");
    desktop.state_when("it has flown", |state| position(state).z < -5.0);
    desktop.input("keyup w");
    desktop.ask("wait 0.3\nstate");
    desktop.input("key ctrl+v");
    let back = desktop.state_when("it is back", |state| position(state) == start);
    assert_eq!(vector(&back["player"]["position"]), glam::Vec3::ZERO);
    desktop.input("key l");
    desktop.state_when("it is first person", |state| state["camera"]["mode"] == "first");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_saved_shader_is_reloaded_and_a_broken_one_leaves_the_old_in_use() {
    const TUBE: &str = "@fragment fn intensified() -> @location(0) vec4f { return vec4f(); }";
    let source = copy_of_source();
    let mut desktop = WindowedGame::open(&["--source", source.path().to_str().unwrap()]);
    let mut color_after = |body: &str, report: &str| {
        let shader = format!(
            "#import fullscreen\n@fragment fn fragment() -> @location(0) vec4f {{\n{body}\n}}\n{TUBE}"
        );
        fs::write(source.path().join("shaders/tonemap.wgsl"), shader).unwrap();
        wait_until(report, || desktop.errors().contains(report).then_some(()));
        desktop.ask("hud off\nscreenshot now.png\nstate");
        mean_color(&open_picture(&desktop.dir.path().join("now.png")), [0, 0, 320, 200])
    };
    let red = glam::Vec3::X * 255.0;
    assert_eq!(color_after("return vec4f(1.0, 0.0, 0.0, 1.0);", "reloaded the shaders"), red);
    assert_eq!(color_after("return oops;", "keeping the old shaders: shaders/tonemap.wgsl:3"), red);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_console_copies_and_pastes_and_the_chat_takes_dead_keys() {
    let mut desktop =
        WindowedGame::launch(VirtualDisplay::open(), &["play", "--tier", "low"], |dir| {
            let mut command = nightglass(dir);
            command.env("LC_ALL", "C.UTF-8");
            command
        });
    let press = |desktop: &mut WindowedGame, keys: &str| {
        for key in keys.split(' ') {
            desktop.input(&format!("key {key}"));
            desktop.ask("wait 0.2\nstate");
        }
    };
    press(&mut desktop, "grave t i m e space 3 colon 0 0 ctrl+a ctrl+x ctrl+v Return Escape");
    let layout = ["-display", &desktop.screen.display, "us", "intl"];
    assert!(Command::new("setxkbmap").args(layout).status().unwrap().success());
    press(&mut desktop, "Return c a f dead_acute e Return");
    let state = desktop.state_when("the line comes back", |state| state["chat"][0].is_string());
    assert_eq!([&state["time"], &state["chat"][0]], ["03:00", "Player: café"]);
}
