use glam::Vec3;
use serde_json::json;

use crate::harness::{number, rifle_with, run, share_changed, vector};

#[test]
fn a_run_starts_at_the_origin_facing_north_with_empty_hands_on_high() {
    let lines = run(&[], "state\nget graphics.tier\nget input.sensitivity").lines();
    let player = &lines[0]["player"];
    let camera = &lines[0]["camera"];
    assert_eq!(
        (vector(&player["position"]), number(&player["yaw"]), number(&player["pitch"])),
        (Vec3::ZERO, 0.0, 90.0)
    );
    assert_eq!(
        (vector(&camera["position"]), vector(&camera["forward"])),
        (Vec3::Y * 1.75, Vec3::NEG_Z)
    );
    assert_eq!(
        (&lines[0]["tick"], &lines[0]["weapon"], number(&camera["fov"])),
        (&json!(0), &json!(null), 90.0)
    );
    let slots: Vec<&String> = lines[0]["wardrobe"].as_object().unwrap().keys().collect();
    assert_eq!(slots, ["shirt", "pants", "hat", "backpack", "vest", "mask", "glasses"]);
    assert_eq!(
        lines[1..],
        [
            json!({"key": "graphics.tier", "value": "high"}),
            json!({"key": "input.sensitivity", "value": 0.1})
        ]
    );
}

#[test]
fn one_script_gives_the_same_shots_and_final_position_at_any_frame_rate() {
    let script = "give carbine\ngive scope_4x\nequip carbine\nattach scope_4x\nlook 350 96\n\
        press forward\npress sprint\nwait 1.23\ntap jump\nmouse 130 0\nrelease sprint\npress fire\nwait 0.55\nstate\n\
        hitch 500\npress aim\npress left\nwait 0.5\nmouse -211 170\nwait 0.5\nstate\n\
        release fire\nrelease aim\npress crouch\nwait 0.7\nstate";
    let [reference, others @ ..] = ["30", "60", "144", "240"].map(|fps| {
        let mut lines = run(&["--fps", fps], script).lines();
        // The field of view eases with the frames, and moves no bullet.
        for line in lines.iter_mut() {
            line["camera"]["fov"] = json!(null);
        }
        lines
    });
    // 93 ticks at 600 rounds a minute.
    assert_eq!(reference[2]["weapon"]["shots_fired"], 16);
    assert!(
        vector(&reference[2]["player"]["position"]).length() > 10.0
            && reference[2]["weapon"]["last_hit"].is_object()
    );
    assert_eq!(reference[2]["net"]["corrections"], 0);
    for lines in others.iter() {
        assert_eq!(*lines, reference);
    }
}

#[test]
fn time_passes_only_for_waits_taps_and_requests() {
    let lines = run(&[], "press left\nlook 10 80\nmouse 1 1\nstate\ntap jump\nstate\nwait 0.5\nstate\ntime 6:00\nstate").lines();
    assert_eq!(
        lines.iter().map(|line| number(&line["tick"])).collect::<Vec<_>>(),
        [0.0, 1.0, 31.0, 32.0]
    );
}

#[test]
fn the_mouse_turns_by_the_set_degrees_a_count_and_less_behind_a_scope() {
    let script = rifle_with("scope_4x")
        + "set input.zoom_sensitivity zoom_factor\nmouse 100 -40\nstate\n\
           press aim\npress hold_breath\nwait 0.5\nmouse 100 0\nstate\nmouse 0 -99999\nstate";
    let lines = run(&["--set", "input.sensitivity=0.25"], &script).lines();
    let angles: Vec<_> = lines
        .iter()
        .map(|line| (number(&line["player"]["yaw"]), number(&line["player"]["pitch"])))
        .collect();
    assert_eq!(angles, [(25.0, 80.0), (31.25, 80.0), (31.25, 0.0)]);
}

#[test]
fn a_newcomer_walks_to_the_rack_takes_the_rifle_and_rings_the_300_metre_plate() {
    let script = "look 60 90\npress forward\nwait 0.85\nrelease forward\nwait 0.5\nlook 0 90\ntap use\n\
        look 240 90\npress forward\nwait 0.85\nrelease forward\nwait 0.5\n\
        look 358.76 90.05\npress aim\npress hold_breath\nwait 0.5\ntap fire\nstate";
    let weapon = &run(&[], script).lines()[0]["weapon"];
    assert_eq!(
        (&weapon["item"], &weapon["sight"], &weapon["ammo"]),
        (&json!("marksman_rifle"), &json!("scope_8x"), &json!(9))
    );
    assert_eq!(
        (&weapon["last_hit"]["what"], number(&weapon["last_hit"]["distance"]).round()),
        (&json!("plate"), 300.0)
    );
}

#[test]
fn the_rack_hands_out_every_gun_sight_and_pair_of_glasses_once() {
    let take = |x: f32, pitch: f32| {
        format!("teleport {x} 0 -2.4\nlook 0 {pitch}\ntap use\ntap use\nstate\n")
    };
    let mut script = take(5.08, 90.0) + &take(3.52, 90.0);
    for place in 0..8u8 {
        script += &take(2.97 + 0.38 * f32::from(place), 117.0);
    }
    let lines = run(&[], &script).lines();
    let taken = lines.iter().enumerate().map(|(index, line)| match index {
        0..2 => &line["weapon"]["item"],
        2..7 => &line["weapon"]["sight"],
        _ => &line["wardrobe"]["glasses"]["item"],
    });
    let expected = "carbine marksman_rifle red_dot scope_4x scope_8x night_scope_6x thermal_scope_4x \
        goggles_military goggles_civilian headlamp";
    assert_eq!(taken.map(|id| id.as_str().unwrap()).collect::<Vec<_>>().join(" "), expected);
    // Two guns, their rounds, four spare sights and two spare pairs of glasses.
    assert_eq!(lines[9]["inventory"].as_array().unwrap().len(), 9);
}

#[test]
fn putting_a_gun_away_in_the_middle_of_a_reload_loses_no_round() {
    let script = "give carbine\nequip carbine\npress fire\nwait 1\nrelease fire\ntap reload\nwait 1\n\
        unequip\nwait 3\nequip carbine\nstate\ntap reload\nwait 3\nstate";
    let lines = run(&[], script).lines();
    let rounds: Vec<_> = lines
        .iter()
        .map(|line| (number(&line["weapon"]["ammo"]), number(&line["inventory"][1]["count"])))
        .collect();
    assert_eq!(rounds, [(20.0, 150.0), (30.0, 140.0)]);
}

#[test]
fn a_shot_lights_its_surroundings_for_a_moment() {
    let pictures = |trigger: &str| {
        let script = format!(
            "give carbine\nequip carbine\nhud off\ntime 23:00\nteleport 0 0 -150\nlook 0 100\nwait 1\n\
             tap {trigger}\nscreenshot flash.png\nwait 3\nlook 0 100\nwait 1\nscreenshot after.png"
        );
        run(&["--size", "320x180", "--tier", "low"], &script)
    };
    let fired = pictures("fire");
    let quiet = pictures("use");
    let [flash, after] = ["flash", "after"]
        .map(|name| share_changed(&quiet.picture(name), &fired.picture(name), 20));
    assert!(flash > 0.1 && after < 0.002, "{flash} {after}");
}
