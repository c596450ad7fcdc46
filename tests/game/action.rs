//! Moving, fighting and dying, through ordinary input.

use glam::Vec3;
use serde_json::json;

use crate::harness::{each, launch, mean_color, number, run, share_changed, vector};

#[test]
fn a_gun_of_700_a_minute_fires_30_rounds_in_149_or_150_ticks_alike_at_any_frame_rate() {
    let tick = "wait 0.017\nstate\n";
    let script = |hitch: &str| {
        format!(
            "give smg\nequip smg\nlook 0 100\npress fire\n{}{hitch}\n{}",
            tick.repeat(40),
            tick.repeat(120)
        )
    };
    let runs =
        ["30", "60", "144", "240"].into_iter().flat_map(|fps| [(fps, ""), (fps, "hitch 500")]);
    let runs: Vec<_> =
        runs.map(|(fps, hitch)| run(&["--fps", fps], &script(hitch)).lines()).collect();
    for lines in &runs {
        let fired =
            |count: u32| lines.iter().find(|line| line["weapon"]["shots_fired"] == count).unwrap();
        let ticks = number(&fired(30)["tick"]) - number(&fired(1)["tick"]);
        assert!(ticks == 149.0 || ticks == 150.0, "{ticks}");
        assert!(number(&fired(30)["player"]["pitch"]) < 92.0);
        assert_eq!(each(lines, "/player"), each(&runs[0], "/player"));
    }
}

#[test]
fn a_script_runs_the_whole_obstacle_course_and_dives_from_the_tower() {
    let script =
        std::fs::read_to_string(crate::harness::root().join("assets/scripts/course.txt")).unwrap();
    let lines = run(&[], &script).lines();
    let stances =
        json!(["stand", "crouch", "prone", "sprint", "climb", "swim", "swim", "stand", "swim"]);
    assert_eq!(each(&lines, "/player/stance"), stances);
    let heights: Vec<f32> =
        lines.iter().map(|line| vector(&line["player"]["position"]).y).collect();
    assert!(heights[3] > 1.45 && heights[6] < -3.0 && heights[7] > 15.9, "{heights:?}");
    assert_eq!(
        (&lines[8]["player"]["health"], &lines[8]["net"]["corrections"]),
        (&json!(100.0), &json!(0))
    );
}

#[test]
fn a_fall_breaks_the_legs_a_splint_mends_them_and_death_spills_the_inventory() {
    let script = "give splint 2\nequip splint\nteleport 0 12.5 0\nwait 1.5\nstate\ntap fire\nwait 3\nstate\n\
        look 40 100\nwait 0.1\ndamage 70\nlook 90 90\nmouse 99 0\npress forward\nwait 3\nstate\nrelease forward\ntap jump\nstate";
    let lines = run(&[], script).lines();
    let health: Vec<f32> =
        lines.iter().map(|line| number(&line["player"]["health"]).round()).collect();
    assert_eq!(health, [65.0, 65.0, 0.0, 100.0]);
    assert_eq!(each(&lines, "/player/legs_broken"), json!([true, false, false, false]));
    assert_eq!(each(&lines, "/player/alive"), json!([true, true, false, true]));
    assert_eq!(each(&lines, "/player/yaw"), json!([0.0, 0.0, 40.0, 0.0]));
    assert_eq!(each(&lines, "/inventory/0/count"), json!([2, 1, null, null]));
    assert_eq!(each(&lines, "/world/items/0/item"), json!([null, null, "splint", "splint"]));
    assert_eq!(vector(&lines[2]["player"]["position"]), Vec3::ZERO);
}

#[test]
fn the_second_rack_hands_out_every_other_thing_that_can_be_held() {
    let held = "shotgun machine_gun smg pistol axe bayonet chainsaw grenade bandage splint beans canteen berries";
    let mut script = String::from("teleport 4.6 0 -0.9\n");
    let rack =
        std::fs::read_to_string(crate::harness::root().join("assets/models/armoury.toml")).unwrap();
    for pickup in rack.parse::<toml_edit::DocumentMut>().unwrap()["pickups"].as_array().unwrap() {
        let at = pickup.as_inline_table().unwrap()["at"].to_string();
        let at = glam::Quat::from_rotation_y(-90f32.to_radians())
            * serde_json::from_str::<Vec3>(&at).unwrap();
        let way = (at + Vec3::new(2.0, -1.75, 0.0)).normalize();
        let yaw = way.x.atan2(-way.z).to_degrees();
        let pitch = way.y.acos().to_degrees();
        script += &format!("look {yaw} {pitch}\ntap use\nstate\n");
    }
    let lines = run(&[], &script).lines();
    assert_eq!(each(&lines, "/weapon/item"), json!(held.split(' ').collect::<Vec<_>>()));
}

#[test]
fn what_cannot_be_done_says_why() {
    for (script, reason) in [
        ("drop", "nothing in hand"),
        ("give pistol\ngive bayonet\nequip pistol\nattach bayonet", "does not fit"),
        ("give carbine\nequip carbine\ndetach bayonet", "no bayonet on it"),
        ("damage 100\ngive axe\nequip axe", "the dead"),
        ("damage 5 77", "no player 77"),
        ("explode 0 0 0 0", "RADIUS"),
    ] {
        let outcome = launch(&["run", "-"], script, &[]);
        assert!(outcome.code == Some(1) && outcome.errors.contains(reason), "{}", outcome.errors);
    }
}

#[test]
fn a_blast_lights_the_night_and_is_gone_after_a_while() {
    let script = "hud off\ntime 23:00\nteleport 0 0 -150\nscreenshot before.png\nexplode 0 0.2 -162 9\nwait 0.05\n\
        screenshot blast.png\nwait 9\nscreenshot after.png";
    let outcome = run(&["--size", "320x180", "--tier", "low"], script);
    let changed = |name| share_changed(&outcome.picture("before"), &outcome.picture(name), 20);
    assert!(
        changed("blast") > 0.2 && changed("after") < 0.01,
        "{} {}",
        changed("blast"),
        changed("after")
    );
}

#[test]
fn under_water_the_view_is_blue_green_on_every_tier() {
    for tier in ["low", "ultra"] {
        let script = "hud off\nteleport 10 -4 82\nlook 80 90\nwait 0.1\nscreenshot deep.png";
        let color = mean_color(
            &run(&["--size", "160x90", "--tier", tier], script).picture("deep"),
            [0, 0, 160, 90],
        );
        assert!(color.y > 1.3 * color.x && color.z > 1.3 * color.x, "{tier}: {color}");
    }
}
