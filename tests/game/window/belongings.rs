//! Worlds, the character page and the inventory screen in a real window.

use std::fs;

use serde_json::{Value, json};

use super::desktop::WindowedGame;

#[test]
#[ignore = "needs Xvfb"]
fn the_menu_styles_a_character_and_creates_continues_restores_and_deletes_a_world() {
    let mut desktop = WindowedGame::start(&["--size", "320x240"], Some("[graphics]\ntier = 'low'"));
    desktop.keys_to("Up Up Up Return", "character");
    desktop.input("key Down Down Down Right");
    desktop.state_when("the face changes", |state| state["character"]["face"] == "cheerful");
    assert!(
        fs::read_to_string(desktop.dir.path().join("profile.toml")).unwrap().contains("cheerful")
    );

    desktop.keys_to("Escape Up Up Up Up Up Up Return", "worlds");
    desktop.keys_to("Return Return", Value::Null);
    desktop.ask("give axe\nstate");
    desktop.keys_to("Escape Up Up Return", "main");
    desktop.state_when("the backdrop is back", |state| state["inventory"] == json!([]));
    // Continue is the first row once there is a world.
    desktop.keys_to("Return", Value::Null);
    desktop.state_when("all is as it was", |state| {
        state["inventory"][0]["item"] == "axe" && state["character"]["face"] == "cheerful"
    });

    desktop.keys_to("Escape Up Up Return", "main");
    desktop.keys_to("Down Down Return Return Down Return", "backups");
    // Once they have been read, the oldest is above the way back. It is from before the axe.
    desktop.ask("wait 1\nstate");
    desktop.keys_to("Up Up Return", "restore");
    desktop.keys_to("Up Return", "notice");
    desktop.keys_to("Return Up Return", Value::Null);
    desktop.state_when("the axe has gone", |state| state["inventory"] == json!([]));
    desktop.keys_to("Escape Up Up Return", "main");
    desktop.keys_to("Down Down Return Return Down Down Return", "delete");
    assert!(desktop.dir.path().join("worlds/Island 1.world").exists());
    desktop.keys_to("Up Return", "worlds");
    assert_eq!(desktop.dir.path().join("worlds").read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_mouse_drags_turns_wears_and_drops_in_the_inventory() {
    let mut desktop = WindowedGame::open(&["--size", "480x360"]);
    desktop.ask("give helmet\ngive beans\nstate");
    desktop.input("key i");
    // The middle of a cell of the hands, which are about 22 pixels wide at this size.
    let at = |desktop: &WindowedGame, x: u32, y: u32| {
        format!("mousemove --window {} {} {}", desktop.window, 201 + x * 22, 154 + y * 22)
    };
    // It must have been drawn before the pointer means anything. The window manager holds buttons up
    // and keys not, so the two are never in flight together.
    desktop.ask("wait 0.5\nstate");
    desktop.input(&format!("{} mousedown 1 {} mouseup 1", at(&desktop, 0, 0), at(&desktop, 3, 1)));
    desktop.state_when("it is dragged", |state| state["inventory"][0]["cell"] == json!([9, 3, 1]));
    desktop.input("key r");
    desktop.state_when("it is turned", |state| state["inventory"][0]["turned"] == true);
    desktop.input("click 3");
    desktop.state_when("it is worn", |state| state["wardrobe"]["hat"]["item"] == "helmet");
    desktop.input(&format!("{} keydown shift click 1", at(&desktop, 2, 0)));
    let state =
        desktop.state_when("the beans fall", |state| state["world"]["items"][0]["item"] == "beans");
    assert_eq!([&state["player"]["yaw"], &state["player"]["pitch"]], [0.0, 90.0]);
}

#[test]
#[ignore = "needs Xvfb"]
fn losing_the_gpu_saves_the_world_and_comes_back_to_the_menu_with_the_reason() {
    let mut desktop = WindowedGame::open(&["--size", "320x240", "--world", "a.world"]);
    desktop.ask("give axe\nlose_gpu\nstate");
    desktop.state_when("the menu is back", |state| state["menu"]["page"] == "notice");
    let log = desktop.dir.path().join("logs").read_dir().unwrap().next().unwrap().unwrap().path();
    assert!(fs::read_to_string(log).unwrap().contains("the device was lost"));
    let world = desktop.dir.path().join("a.world");
    let flags =
        ["--world", world.to_str().unwrap(), "--data-dir", desktop.dir.path().to_str().unwrap()];
    assert_eq!(crate::harness::run(&flags, "state").lines()[0]["inventory"][0]["item"], "axe");
}

#[test]
#[ignore = "needs Xvfb"]
fn survival_that_is_started_from_the_command_line_is_saved_and_is_not_left_unsaved_unawares() {
    let mut desktop = WindowedGame::open(&["--size", "320x240", "--mode", "survival"]);
    desktop.ask("give axe\nsave\nstate");
    let world = desktop.dir.path().join("worlds/survival.world");
    let checked = crate::harness::launch(&["world", "check", world.to_str().unwrap()], "", &[]);
    assert!(checked.succeeded().out.contains("1 player(s)"));

    let obstacle = world.with_added_extension("new");
    fs::remove_file(&world).and_then(|()| fs::create_dir(&obstacle)).unwrap();
    desktop.keys_to("Escape Up Up Return", "notice");
    fs::remove_dir(obstacle).unwrap();
    desktop.keys_to("Return Return", "main");
    assert!(world.exists());
}
