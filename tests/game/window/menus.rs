//! The menus in a real window.

use std::fs;

use serde_json::{Value, json};

use super::desktop::WindowedGame;
use super::speed;
use crate::harness::{number, wait_until};

impl WindowedGame {
    /// Presses keys, and waits for the menu's page, which is null once the menu has closed.
    pub(super) fn keys_to(&mut self, keys: &str, page: impl Into<Value>) -> Value {
        let page = page.into();
        self.input(&format!("key {keys}"));
        self.state_when(&format!("{keys} lead to {page}"), |state| state["menu"]["page"] == page)
    }

    fn saved(&self) -> String {
        fs::read_to_string(self.dir.path().join("settings.toml")).unwrap_or_default()
    }

    fn wait_for_size(&self, size: &str) {
        wait_until(size, || {
            self.input(&format!("getwindowgeometry {}", self.window)).ends_with(size).then_some(())
        });
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_first_start_offers_a_tuning_that_can_be_skipped_and_the_menu_then_starts_a_game() {
    let mut desktop = WindowedGame::start(&[], None);
    assert_eq!(desktop.ask("state")["menu"]["page"], "welcome");
    desktop.keys_to("Return", "working");
    desktop.keys_to("Escape", "main");
    assert!(desktop.saved().contains("tier = \"low\""), "{}", desktop.saved());
    desktop.keys_to("Return", Value::Null);
    desktop.state_when("the range is loaded", |state| state["mode"] == "range");
    desktop.keys_to("Escape Up Up Return", "main");
    desktop.state_when("the backdrop is back", |state| state["mode"] == "survival");
    desktop.input("key Up Return");
    assert_eq!(desktop.exit_code(), Some(0), "{}", desktop.errors());
}

#[test]
#[ignore = "needs Xvfb"]
fn the_pause_menu_stops_time_and_a_key_rebound_with_the_mouse_works_and_is_kept() {
    let mut desktop = WindowedGame::open(&["--size", "480x360"]);
    let paused = desktop.keys_to("Escape", "pause");
    desktop.keys_to("Down Return", "graphics");
    // At half scale, the fourth tab, and then the first row's second key.
    for (place, page) in [("176 18", "keys"), ("202 39", "listening")] {
        wait_until(page, || {
            desktop.input(&format!("mousemove --window {} {place} click 1", desktop.window));
            std::thread::sleep(std::time::Duration::from_millis(700));
            (desktop.ask("state")["menu"]["page"]
                != if page == "keys" { "graphics" } else { "keys" })
            .then_some(())
        });
    }
    assert_eq!(desktop.keys_to("F5", "keys")["tick"], paused["tick"]);
    assert!(desktop.saved().contains("forward = \"KeyW,F5\""), "{}", desktop.saved());
    desktop.keys_to("Escape Escape", Value::Null);
    desktop.input("keydown F5");
    desktop.state_when("the new key moves the player", |state| speed(state) > 1.0);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_display_change_is_taken_back_after_a_while_unless_it_is_confirmed() {
    let mut desktop = WindowedGame::open(&[]);
    desktop.keys_to("Escape Down Return Tab Return Down Return", "keep_output");
    desktop.wait_for_size("800x600");
    desktop.state_when("it gives up", |state| state["menu"]["page"] == "display");
    desktop.wait_for_size("320x200");
    assert_eq!(desktop.saved(), "");

    desktop.keys_to("Return Down Return", "keep_output");
    desktop.keys_to("Up Return", "display");
    assert!(desktop.saved().ends_with("window_mode = \"borderless\"\n"), "{}", desktop.saved());
    // Choosing the adapter by name opens it afresh.
    desktop.keys_to("Down Down Down Return Down Return", "keep_output");
    desktop.keys_to("Up Return Escape Escape", Value::Null);
    assert_eq!(desktop.errors().matches("drawing with").count(), 2, "{}", desktop.errors());
    assert!(desktop.ask("wait 0.2\npasses")["passes"].is_array());
}

#[test]
#[ignore = "needs Xvfb"]
fn what_the_machine_lacks_falls_back_with_a_notice_and_safe_mode_ignores_it_all() {
    let file = "[display]\nadapter = 'abacus'\nmonitor = 9\nlanguage = 'xx'\n";
    let mut desktop = WindowedGame::start(&["play"], Some(file));
    for notice in ["\"abacus\"", "no monitor 9", "unknown language `xx`"] {
        assert!(desktop.errors().contains(notice), "{}", desktop.errors());
    }
    assert_eq!(desktop.ask("get display.monitor")["value"], json!(9.0));

    let mut safe = WindowedGame::start(&["play", "--safe-mode"], Some(file));
    safe.input("key F8");
    wait_until("the tier changes", || {
        (safe.ask("get graphics.tier")["value"] == "medium").then_some(())
    });
    assert!(!safe.errors().contains("abacus") && safe.saved() == file);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_key_records_a_capture_and_a_profile_can_run_in_a_window() {
    let mut desktop = WindowedGame::open(&[]);
    desktop.input("key k");
    desktop.ask("wait 2\nstate");
    desktop.input("key k");
    let report = wait_until("the capture is written", || {
        desktop.errors().lines().find_map(|line| Some(line.strip_prefix("Saved ")?.to_owned()))
    });
    let summary = fs::read(desktop.dir.path().join(report).with_file_name("summary.json")).unwrap();
    let captured: Value = serde_json::from_slice(&summary).unwrap();

    let profiled =
        desktop.profile("--window --size 200x120 --frames 6 --tier low --repeat 2 --json");
    assert_eq!(
        (&profiled["runs"][1]["frames"], &profiled["runs"][1]["size"]),
        (&json!(6), &json!([200, 120]))
    );
    for run in [&captured["runs"][0], &profiled["runs"][1]] {
        assert!(number(&run["gpu_ms"]["p50"]) > 0.0 && number(&run["triangles"]["terrain"]) > 0.0);
    }

    fs::write(desktop.dir.path().join("empty.gltf"), r#"{"asset": {"version": "2.0"}}"#).unwrap();
    let scene =
        desktop.profile("--window --scene empty.gltf --size 200x120 --frames 4 --out . --json");
    assert!(scene["runs"][0]["frames"] == 4 && number(&scene["runs"][0]["frame_ms"]["p50"]) > 0.0);
}
