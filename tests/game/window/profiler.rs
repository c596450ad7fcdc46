//! The flight recorder, the inspector and the page of tiers, in a real window.

use std::fs;

use serde_json::Value;

use super::desktop::WindowedGame;
use crate::harness::{mean_color, number, open_picture, wait_until};
use crate::yard::copy_of_source;

impl WindowedGame {
    /// Waits for the notice of a saved file whose name ends so, and reads that or one beside it.
    fn read_saved(&self, ending: &str, beside: Option<&str>) -> String {
        let path = wait_until(ending, || {
            let errors = self.errors();
            let mut saved = errors.lines().filter_map(|line| line.strip_prefix("Saved "));
            Some(self.dir.path().join(saved.find(|path| path.ends_with(ending))?))
        });
        fs::read_to_string(beside.map_or(path.clone(), |name| path.with_file_name(name))).unwrap()
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_key_keeps_the_recording_with_its_hitch_and_a_track_for_the_servers_thread() {
    let mut desktop = WindowedGame::open(&["--host", "--bind", "127.0.0.1:0"]);
    desktop.ask("menu off\nwait 2\nhitch 1500\nwait 2\nstate");
    desktop.input("key End");
    let summary: Value =
        serde_json::from_str(&desktop.read_saved("report.html", Some("summary.json"))).unwrap();
    let hitches = summary["runs"][0]["hitches"].as_array().unwrap();
    assert!(
        hitches.iter().any(|it| it["cause"] == "system" && number(&it["frame_ms"]) > 1500.0),
        "{hitches:?}"
    );
    assert!(desktop.read_saved("report.html", Some("trace.json")).contains(r#""name":"server""#));

    desktop.ask("freeze spike\nwait 1\nhitch 700\nstate");
    wait_until("the recorder freezes itself", || {
        let [first, second] = [0; 2].map(|_| desktop.ask("wait 0.3\nlist_hitches"));
        (first == second).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn the_inspector_takes_the_mouse_and_picks_a_frame_whose_view_is_saved() {
    let mut desktop = WindowedGame::open(&["--size", "480x360"]);
    desktop.ask("look 77 90\nwait 3\nlook 200 90\nwait 0.5\nstate");
    desktop.input("key Home");
    // At half scale, the middle of the whole recording's graph, and then the button that saves the view.
    for place in ["240 50", "350 19"] {
        desktop.ask("wait 0.2\nstate");
        desktop.input(&format!("mousemove --window {} {place} click 1", desktop.window));
    }
    assert!(desktop.read_saved(".txt", None).contains("look 77.000 90.000\n"));
    assert_eq!(desktop.ask("state")["player"]["yaw"], 200.0);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_overlay_shows_an_edited_pass_before_and_after() {
    let source = copy_of_source();
    let mut desktop =
        WindowedGame::open(&["--size", "480x360", "--source", source.path().to_str().unwrap()]);
    desktop.ask("profiler on\nwait 0.5\nstate");
    let tonemap = source.path().join("shaders/tonemap.wgsl");
    let edited = fs::read_to_string(&tonemap)
        .unwrap()
        .replace("* screen.brightness", "* vec3f(9.0, 0.0, 0.0)");
    fs::write(&tonemap, edited).unwrap();
    wait_until("the reload", || desktop.errors().contains("reloaded the shaders").then_some(()));
    desktop.ask("screenshot now.png\nstate");
    let picture = open_picture(&desktop.dir.path().join("now.png"));
    let [before, after] = [20, 134].map(|left| mean_color(&picture, [left, 280, left + 60, 320]));
    assert!(before.y > 80.0 && after.x > 150.0 && after.y < 40.0, "{before} {after}");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_menu_saves_a_tier_asks_before_it_replaces_one_and_loads_it() {
    let mut desktop = WindowedGame::open(&["--set", "graphics.detail=0.25"]);
    desktop.keys_to("Escape Down Return Up Up Return", "tiers");
    desktop.keys_to("Return m e Return", "notice");
    assert!(desktop.read_saved("me.toml", None).contains("detail = 0.25\n"));
    desktop.ask("set graphics.detail 2\nstate");
    desktop.keys_to("Return Down Return M E Return", "replace_tier");
    desktop.keys_to("Return", "tiers");
    desktop.input("key Up Return");
    wait_until("the tier loads", || {
        (desktop.ask("get graphics.detail")["value"] == 0.25).then_some(())
    });
}
