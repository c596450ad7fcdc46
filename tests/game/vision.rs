use glam::Vec3;

use crate::harness::{mean_color, pass_names, rifle_with, run};

/// Every order of `steps`.
fn orders<'a>(steps: &[&'a str]) -> Vec<Vec<&'a str>> {
    if steps.is_empty() {
        return vec![Vec::new()];
    }
    let starting_with = |first: usize| {
        let rest = [&steps[..first], &steps[first + 1..]].concat();
        orders(&rest).into_iter().map(move |order| [&[steps[first]], &order[..]].concat())
    };
    (0..steps.len()).flat_map(starting_with).collect()
}

/// Runs `steps` in every order, from a rifle with `sight` and civilian goggles that are worn but off.
/// A step that needs the gun takes it in hand and then puts the hands back as they were.
fn visions_after(mode: &str, sight: &str, steps: &[&str]) -> Vec<(String, String)> {
    let mut script = format!("set graphics.scope_mode {mode}\n{}", rifle_with(sight));
    script +=
        "give goggles_civilian\nwear goggles_civilian\ngive thermal_scope_4x\ngive scope_4x\n";
    for order in orders(steps) {
        for (index, step) in order.iter().enumerate() {
            script += &match step.starts_with("attach") && order[..index].contains(&"unequip") {
                true => format!("equip marksman_rifle\n{step}\nunequip\nwait 0.3\n"),
                false => format!("{step}\nwait 0.3\n"),
            };
        }
        script += &format!("state\nrelease aim\nequip marksman_rifle\nattach {sight}\n");
        script +=
            &"tap vision\n".repeat(order.iter().filter(|step| **step == "tap vision").count());
    }
    let kind =
        |line: &serde_json::Value, part: &str| line["vision"][part].as_str().unwrap().to_owned();
    run(&[], &script).lines().iter().map(|line| (kind(line, "view"), kind(line, "scope"))).collect()
}

#[test]
fn every_order_of_goggles_aim_sight_change_and_unequip_leaves_the_vision_of_the_final_state() {
    let goggles = "tap vision";
    let aim = "press aim";
    let thermal = "attach thermal_scope_4x";
    let plain = "attach scope_4x";
    for mode in ["dual", "single", "overlay"] {
        let around_thermal = if mode == "dual" { "civilian" } else { "thermal" };
        for (steps, count, view, scope) in [
            (&[goggles, aim, thermal, "unequip"][..], 24, "civilian", "none"),
            (&[goggles, goggles, aim, thermal, "unequip"], 120, "none", "none"),
            (&[goggles, aim, thermal], 6, around_thermal, "thermal"),
            (&[goggles, aim, plain], 6, "civilian", "civilian"),
            (&[goggles, goggles, aim, plain], 24, "none", "none"),
        ] {
            let expected = vec![(view.to_owned(), scope.to_owned()); count];
            assert_eq!(visions_after(mode, "night_scope_6x", steps), expected, "{mode}: {steps:?}");
        }
    }
}

#[test]
fn taking_goggles_off_behind_a_night_scope_leaves_nothing_stuck() {
    let script = rifle_with("night_scope_6x")
        + "give goggles_civilian\nwear goggles_civilian\ntap vision\npress aim\nwait 0.5\nunwear glasses\n\
           release aim\nwait 0.5\nstate\npasses";
    let lines = run(&["--size", "160x90", "--tier", "medium"], &script).lines();
    assert_eq!(lines[0]["vision"], serde_json::json!({"view": "none", "scope": "none"}));
    assert!(!pass_names(&lines[1]).iter().any(|name| name.contains("nightvision")));
}

fn is_green(color: Vec3) -> bool {
    color.y > 40.0 && color.y > 2.0 * color.x && color.y > 1.3 * color.z
}

#[test]
fn in_dual_a_night_scope_tints_the_lens_alone_and_the_goggles_only_the_rest() {
    const LENS: [u32; 4] = [290, 120, 350, 150];
    const OUTSIDE: [u32; 4] = [80, 130, 140, 230];
    let script = rifle_with("scope_8x")
        + "give night_scope_6x\ngive goggles_civilian\nwear goggles_civilian\nhud off\ntime 23:00\nteleport 0 0 -150\n\
           press aim\npress hold_breath\nwait 1\nscreenshot plain.png\n\
           attach night_scope_6x\nwait 1\nscreenshot night.png\ntap vision\nscreenshot both.png";
    let outcome = run(&["--size", "640x360", "--set", "graphics.scope_quality=medium"], &script);
    let colors =
        |area| ["plain", "night", "both"].map(|name| mean_color(&outcome.picture(name), area));

    let [plain, night, both] = colors(LENS);
    assert!(
        !is_green(plain) && is_green(night) && both.abs_diff_eq(night, 3.0),
        "{plain} {night} {both}"
    );
    let [plain, night, both] = colors(OUTSIDE);
    assert!(night.abs_diff_eq(plain, 1.0), "{plain} {night}");
    assert!(
        both.y > plain.y + 10.0 && (both.x - both.y).abs() < 3.0,
        "the goggles are not grey: {both}"
    );
}

/// How much a dummy 12 m ahead changes the pixels of its chest, from 0 to 255.
fn dummy_contrast(tier: &str, setup: &str) -> f32 {
    const CHEST: [u32; 4] = [318, 185, 322, 190];
    let script = format!(
        "hud off\ntime 00:00\nteleport 0 0 -150\n{setup}\nwait 1\nscreenshot empty.png\n\
         spawn dummy 0 0 -162\nscreenshot dummy.png"
    );
    let outcome = run(&["--size", "640x360", "--tier", tier], &script);
    let [empty, dummy] = ["empty", "dummy"].map(|name| mean_color(&outcome.picture(name), CHEST));
    (dummy - empty).abs().max_element()
}

#[test]
fn night_vision_and_the_headlamp_show_a_dummy_that_the_dark_hides() {
    for tier in ["low", "high"] {
        let dark = dummy_contrast(tier, "");
        assert!(dark < 8.0, "{tier}: {dark}");
        for glasses in ["goggles_military", "goggles_civilian", "headlamp"] {
            let lit = dummy_contrast(tier, &format!("give {glasses}\nwear {glasses}\ntap vision"));
            println!("{tier}: {dark:.0} in the dark, {lit:.0} with {glasses}");
            assert!(lit > 20.0 && lit > 4.0 * dark, "{glasses} on {tier}: {lit} against {dark}");
        }
    }
}

#[test]
fn daylight_washes_night_vision_out() {
    let script =
        "hud off\ngive goggles_military\nwear goggles_military\ntap vision\nscreenshot noon.png";
    let color = mean_color(
        &run(&["--size", "320x180", "--tier", "low"], script).picture("noon"),
        [130, 20, 190, 160],
    );
    assert!(color.y > 225.0 && color.x > 170.0, "{color}");
}

#[test]
fn a_body_glows_in_a_thermal_scope_unless_a_wall_is_in_the_way() {
    // Both dummies are 20 m north of the eye. The second has the range office in front of it.
    let script = rifle_with("thermal_scope_4x")
        + "hud off\nlook 0 91.5\npress aim\npress hold_breath\n\
           teleport 0 0 -150\nspawn dummy 0 0 -170\nwait 1\nscreenshot open.png\n\
           teleport -11.8 0 30\nspawn dummy -11.8 0 10\nwait 1\nscreenshot walled.png";
    let outcome = run(&["--size", "640x360", "--tier", "low"], &script);
    let [open, walled] =
        ["open", "walled"].map(|name| mean_color(&outcome.picture(name), [317, 176, 323, 184]));
    assert!(open.min_element() > 220.0 && walled.max_element() < 100.0, "{open} {walled}");
}
