//! The cameras, through ordinary input.

use glam::Vec3;
use image::RgbImage;
use serde_json::json;

use crate::harness::{each, launch, number, pass_names, run, share_changed, vector};
use crate::yard::TestMap;

/// Six slabs round a hollow of `size` whose floor is at `floor`.
fn hollow(size: Vec3, floor: f32, keys: &str) -> Vec<String> {
    const THICKNESS: f32 = 0.1;
    let slab = |outward: Vec3| {
        let at = Vec3::Y * (floor + size.y / 2.0) + outward * (size + THICKNESS) / 2.0;
        let slab = (size + 2.0 * THICKNESS) * (1.0 - outward.abs()) + outward.abs() * THICKNESS;
        format!("{keys}, at = {at}, box = {slab}")
    };
    Vec3::AXES.into_iter().flat_map(|axis| [slab(axis), slab(-axis)]).collect()
}

fn is_magenta(picture: &RgbImage) -> impl Iterator<Item = bool> {
    picture.pixels().map(|pixel| pixel[0].min(pixel[2]) > pixel[1].saturating_add(40))
}

#[test]
#[ignore = "long"]
fn in_a_sealed_room_no_pixel_of_the_outside_shows() {
    // All that is outside the room is magenta. Its walls keep off the harm of a blast, and not its shake.
    let parts = [
        hollow(Vec3::new(2.6, 2.05, 2.6), 8.0, "color = 'slate', solid = true"),
        hollow(Vec3::splat(16.0), 1.0, "color = 'magenta', finish = 'unlit'"),
    ];
    let yard = TestMap::with("props = [{ model = 'cell', at = [0, -40] }]")
        .with_model("cell", &parts.concat());
    let mut script =
        String::from("hud off\nset camera.fov 110\nteleport 4 9 -40\nscreenshot outside.png\n");
    let mut count = 0;
    for view in ["rules.camera first", "rules.camera third", "rules.shoulder_camera off"] {
        script += &format!("set {view}\n");
        for (yaw, pitch) in
            (0..8).flat_map(|eighth| [0, 70, 125, 180].map(|pitch| (45 * eighth + 7, pitch)))
        {
            let leans = ["lean_left", "lean_right"];
            let stances =
                ["use", "crouch"].into_iter().flat_map(|stance| leans.map(|lean| [stance, lean]));
            for [first, second] in
                stances.chain([["prone", leans[count % 2]], ["sprint", "forward"]])
            {
                let blasts = format!("explode {} 9 -43 1000\n", count as i32 % 7 - 3).repeat(4);
                count += 1;
                script += &format!(
                    "teleport 0.89 8.005 -40.89\nlook {yaw} {pitch}\npress {first}\npress {second}\nwait 0.5\n{blasts}\
                     wait 0.15\nscreenshot {count}.png\nstate\nrelease {first}\nrelease {second}\n"
                );
            }
        }
    }
    script += "damage 100\nwait 1\nscreenshot 0.png";
    let outcome = yard.run(&["--size", "192x54", "--tier", "low"], &script);
    assert!(is_magenta(&outcome.picture("outside")).filter(|is_set| *is_set).count() > 5000);
    for picture in 0..=count {
        assert!(
            !is_magenta(&outcome.picture(&picture.to_string())).any(|is_set| is_set),
            "{picture}"
        );
    }
    for line in outcome.lines() {
        let sprints = line["player"]["stance"] == "sprint";
        assert!(
            line["player"]["alive"] == true && sprints == (number(&line["camera"]["fov"]) > 119.0),
            "{line}"
        );
    }
    assert!(outcome.out.matches(r#""stance":"sprint""#).count() == count / 6);
}

#[test]
fn flinch_and_shake_turn_the_picture_and_never_a_bullet() {
    for view in ["first", "third"] {
        let shoot = |intensity: u8| {
            let script = format!(
                "set rules.camera {view}\nset camera.flinch_intensity {intensity}\nset camera.shake_intensity {intensity}\n\
                 give carbine\nequip carbine\nlook 0 93\ndamage 25\nexplode 14 1 0 20\npress fire\n{}",
                "wait 0.1\nstate\n".repeat(3)
            );
            run(&[], &script).lines()
        };
        let jolted = shoot(1);
        let steady = shoot(0);
        let turn =
            vector(&jolted[0]["camera"]["up"]).angle_between(vector(&steady[0]["camera"]["up"]));
        assert!(turn.to_degrees() > 5.0 && jolted[2]["weapon"]["last_hit"].is_object());
        for part in ["/weapon", "/player"] {
            assert_eq!(each(&jolted, part), each(&steady, part));
        }
    }
}

#[test]
fn every_camera_is_in_the_same_place_at_any_frame_rate_and_after_a_ten_second_frame() {
    let script = |hitch: &str| {
        let steps = [
            "press forward\npress sprint",
            "tap perspective\ntap lean_left",
            "release sprint\npress crouch\ndamage 20",
            "explode 9 1 -4 12",
            "camera fly\nmouse 300 -50",
            "camera fly\ndamage 100",
        ];
        steps.map(|step| format!("{step}\n{hitch}\nwait 0.3\nstate\n")).concat()
    };
    let expected = run(&[], &script("")).lines();
    assert_eq!(
        each(&expected, "/camera/mode"),
        json!(["first", "third", "third", "third", "free", "death"])
    );
    for (fps, hitch) in [("30", ""), ("144", ""), ("240", ""), ("60", "hitch 10000")] {
        for (found, expected) in run(&["--fps", fps], &script(hitch)).lines().iter().zip(&expected)
        {
            let found = &found["camera"];
            let expected = &expected["camera"];
            let agrees =
                |field: &str| vector(&found[field]).abs_diff_eq(vector(&expected[field]), 1e-3);
            let fov = number(&found["fov"]) - number(&expected["fov"]);
            assert!(
                ["position", "forward", "up"].into_iter().all(agrees) && fov.abs() < 1e-2,
                "{fps}: {found} {expected}"
            );
        }
    }
}

#[test]
fn the_switch_needs_a_living_player_no_menu_and_the_rules_leave() {
    let script = "menu pause\ntap perspective\nmenu off\nstate\ntap perspective\nstate\nset rules.camera first\nstate\n\
        tap perspective\nstate\nset rules.camera both\ndamage 100\ntap perspective\nstate\nwait 3\ntap jump\nstate\n\
        set rules.camera third\nmode range\nstate";
    let lines = run(&[], script).lines();
    assert_eq!(
        each(&lines, "/camera/mode"),
        json!(["first", "third", "first", "first", "death", "first", "third"])
    );
    assert_eq!(lines[5]["net"]["corrections"], 0);
}

#[test]
fn a_swimmers_camera_goes_under_with_the_eyes_and_not_before() {
    let script = "tap perspective\nteleport 18 -1.7 80\nlook 90 60\nwait 2\nstate\npress crouch\nwait 1\nstate";
    let lines = run(&[], script).lines();
    // The pool's surface is at −0.3.
    assert_eq!(
        [0, 1].map(|index| vector(&lines[index]["camera"]["position"]).y > -0.1),
        [true, false]
    );
}

#[test]
fn in_third_person_the_rack_hands_out_what_the_crosshair_covers() {
    let script = "tap perspective\nteleport 4.6 0 -2.4\nlook 90 92\ntap use\nstate";
    assert!(run(&[], script).lines()[0]["inventory"][0].is_object());
}

#[test]
fn a_pose_is_restored_and_a_revoked_permission_ends_the_free_camera_at_once() {
    let script = "pose \"[3, 40, -9]:30,-90\"\npose\nstate\nrevoke free_camera\nstate\ngrant free_camera\ncamera lock\nstate";
    let outcome = run(&[], script);
    let (pose, states) = outcome.out.split_once('\n').unwrap();
    let lines: Vec<_> = states.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(pose, "[3, 40, -9]:30,270");
    assert_eq!(each(&lines, "/camera/tools"), json!([["fly"], [], ["lock"]]));
    assert!(vector(&lines[0]["camera"]["forward"]).abs_diff_eq(Vec3::new(-0.866, -0.5, 0.0), 1e-3));
    assert_eq!(vector(&lines[1]["camera"]["position"]), Vec3::Y * 1.75);

    for (script, reason) in [
        ("revoke free_camera\ncamera fly", "the permission `free_camera`"),
        ("revoke spectator_stats\ncamera stats", "the permission `spectator_stats`"),
        ("pose [1,nan,3]:0,0", "[x, y, z]:pitch,yaw"),
        ("pose", "`camera fly` starts it"),
        ("camera flie", "fly, track, lock"),
        ("grant workzone nobody", "no player nobody"),
    ] {
        let outcome = launch(&["run", "-"], script, &[]);
        assert!(outcome.code == Some(1) && outcome.errors.contains(reason), "{}", outcome.errors);
    }
}

#[test]
fn a_free_camera_draws_from_the_furthest_corners() {
    let script = "pose [1e4,1e4,1e4]:35,315\npasses\npose [-1e4,-1e4,0]:-90,0\npasses";
    let lines = run(&["--size", "160x90"], script).lines();
    assert!(lines.iter().all(|line| pass_names(line).contains(&"world")));
}

#[test]
fn berries_distort_the_picture_while_they_last_with_no_new_pipeline() {
    let script = "hud off\ngive berries\nequip berries\npasses\ntap fire\nwait 6\nscreenshot during.png\npasses\n\
        wait 16\nscreenshot after.png\npasses";
    let outcome = run(&["--size", "320x180", "--tier", "low"], script);
    let lines = outcome.lines();
    let distorts: Vec<bool> =
        lines.iter().map(|line| pass_names(line).contains(&"hallucination")).collect();
    assert_eq!(
        (distorts, &lines[1]["pipelines_made"]),
        (vec![false, true, false], &lines[0]["pipelines_made"])
    );
    assert!(share_changed(&outcome.picture("during"), &outcome.picture("after"), 20) > 0.5);
}
