//! The side-on course, from start to finish with ordinary input.

use glam::Vec3;
use serde_json::Value;

use crate::harness::{each, number, run, vector};
use crate::pilot::ScriptedPlayer;

/// Run, jump or crawl to each X.
const ROUTE: &str = "
    R20.5 J24 R46.2 J50 R82.8 J88 R119.3 J122 R121.6 J117 R118 J123 R150
    R172.2 J177 R181.5 J187 R190.6 J195.5 R199.2 J204.5 R208.2 J212.5 R218.7 J224 R279
    C305 R398.3 J402 R412.3 J416 R424.3 J428 R462.3 J465 R464.4 J460 R439.7 J436
    R437.6 J442 R461.5 J465 R466.6 J470 R561.5 R594.3 J598 R612.8 J618 R648.3 J652
    R714.3 J718 R719.6 J724.5 R746.8 J752 R854 J859 R877 J882 R900.3 J904 R931
    J936 R954.3 J958 R962.5 J967 R999 J1004 R1022.3 J1025 R1028.3 J1032 R1063 J1068
    R1077 J1082 R1096 J1101 R1141";
const PICTURES: [f32; 6] = [70.0, 205.0, 360.0, 535.0, 730.0, 1000.0];

struct CoursePlayer {
    pilot: ScriptedPlayer,
    state: Value,
    pictures: usize,
}

impl CoursePlayer {
    fn feet(&self) -> Vec3 {
        vector(&self.state["player"]["position"])
    }

    /// Two ticks, firing at whatever is ahead, and with goggles in the cave.
    fn step(&mut self) {
        let feet = self.feet();
        let east = number(&self.state["player"]["yaw"]).to_radians().sin();
        let zombies = self.state["world"]["near_zombies"].as_array().unwrap().iter();
        let mut ways = zombies.map(|zombie| vector(&zombie["position"]) - feet);
        let fires =
            ways.any(|offset| (0.0..14.0).contains(&(offset.x * east)) && offset.y.abs() < 1.0);
        if (570.0..774.0).contains(&feet.x) == (self.state["vision"]["view"] == "none") {
            self.pilot.act("tap vision;wait 0.05");
            self.state = self.pilot.state();
        }
        let lines = format!("{} fire;wait 0.0333;state", if fires { "press" } else { "release" });
        let before = std::mem::replace(&mut self.state, self.pilot.ask(&lines));
        self.check_the_view(vector(&before["camera"]["position"]));
        if PICTURES.get(self.pictures).is_some_and(|x| feet.x > *x) {
            self.pictures += 1;
            self.pilot.snap(&format!("course-{}", self.pictures));
        }
    }

    fn check_the_view(&self, before: Vec3) {
        let camera = &self.state["camera"];
        let feet = self.feet();
        let [position, forward, up] = ["position", "forward", "up"].map(|key| vector(&camera[key]));
        let half_height = (number(&camera["fov"]) / 2.0).to_radians().tan();
        for point in [feet, feet + Vec3::Y * 1.8] {
            let seen =
                Vec3::from([forward.cross(up), up, forward].map(|axis| axis.dot(point - position)));
            let place = seen.truncate().abs() / (seen.z * half_height);
            assert!(place.x < 4.0 / 3.0 && place.y < 1.0, "out of a 4:3 view at {feet}");
        }
        // Easing closes a fifth of a gap in this time, and no target is ever 17 m off.
        assert!(position.distance(before) < 3.4, "a snap at {feet}");
        assert!(self.state["player"]["alive"] == true && feet.z == 0.0, "lost at {feet}");
    }

    fn leg(&mut self, leg: &str) {
        let how = &leg[..1];
        let goal = leg[1..].parse::<f32>().unwrap();
        let way = (goal - self.feet().x).signum();
        self.pilot.lean(["right", "left"], way, 0.0);
        self.pilot.act(match how {
            "J" => "tap jump",
            "C" => "press back",
            _ => "",
        });
        for steps in 0.. {
            assert!(steps < 1500, "stuck at {} on {leg}", self.feet());
            self.step();
            if (goal - self.feet().x) * way <= 0.0 {
                break;
            }
        }
        self.pilot.act("release left;release right;release back");
        while self.state["player"]["on_ground"] == false {
            self.step();
        }
        if how == "J" {
            for _ in 0..4 {
                self.step();
            }
        }
    }
}

#[test]
fn a_script_finishes_it_always_in_view_with_no_snap_and_the_best_time_is_kept() {
    let dir = tempfile::tempdir().unwrap();
    let flags = ["--data-dir", dir.path().to_str().unwrap()];
    let mut pilot = ScriptedPlayer::start(&flags);
    let state = pilot.ask("mode course;wait 1;state");
    assert!(state["camera"]["mode"] == "side" && state["course"]["seconds"] == 0.0);
    let mut runner = CoursePlayer { pilot, state, pictures: 0 };
    for leg in ROUTE.split_whitespace() {
        runner.leg(leg);
    }
    let end = runner.pilot.ask("wait 1;state")["course"].clone();
    assert!(end["finished"] == true && (180.0..300.0).contains(&number(&end["seconds"])), "{end}");

    let again = runner.pilot.ask("tap use;wait 0.5;state");
    assert!(again["course"]["checkpoint"] == 0 && again["world"]["zombies"].as_u64() > Some(5));
    let later = run(&flags, "mode course\nwait 0.1\nstate").lines();
    assert_eq!(later[0]["course"]["best_seconds"], end["seconds"]);
}

#[test]
fn a_jump_rises_3_6_m_no_fall_hurts_and_the_stakes_and_the_boss_send_one_back_through_a_fade() {
    let script = "mode course;wait 1;tap jump;wait 0.4;state
        teleport 166 40 0;wait 3;state
        teleport 200 2 0;wait 0.9;state;wait 1.5;state
        teleport 806 0 0;wait 0.1;teleport 830.5 0 0;press left;wait 2;state;wait 4.5;state";
    let lines = run(&[], &script.replace(';', "\n")).lines();
    let feet = |line: usize| vector(&lines[line]["player"]["position"]);
    assert!((feet(0).y - 3.6).abs() < 0.02 && lines[1]["player"]["health"] == 100.0, "{}", feet(0));
    assert!(lines[2]["course"]["fade"] == 1.0 && lines[3]["course"]["fade"] == 0.0);
    assert!(feet(3) == Vec3::X * 166.0 && lines[3]["weapon"]["ammo"] == 30);
    assert_eq!(each(&lines[4..], "/course/scrolling"), serde_json::json!([true, false]));
    assert!(feet(4).x > 835.0 && feet(5).x < 807.0, "{} {}", feet(4), feet(5));
}
