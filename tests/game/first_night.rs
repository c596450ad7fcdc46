//! The first day and night on the island, with nothing but what a player can do.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use serde_json::Value;

use crate::harness::{number, vector};
use crate::pilot::{ScriptedPlayer, bearing};

/// A meadow north of the village.
const HOME: Vec2 = vec2(207.0, 266.0);
/// Metres within which no round is wasted.
const RANGE: f32 = 11.0;

struct SurvivalPlayer {
    pilot: ScriptedPlayer,
    gun: Option<&'static str>,
}

impl SurvivalPlayer {
    /// Shoots at the nearest zombie that is roused and near, if there is one.
    fn defend(&mut self) -> Option<()> {
        let state = self.pilot.state();
        assert_eq!(state["player"]["alive"], true, "dead at {}", state["time"]);
        let feet = vector(&state["player"]["position"]);
        let near = &state["world"]["near_zombies"];
        let zombie = near.as_array()?.iter().find(|zombie| zombie["roused"] == true)?;
        let at =
            Some(vector(&zombie["position"])).filter(|position| position.distance(feet) < RANGE)?;
        let gun = self.gun?;
        if state["weapon"]["item"] != gun {
            self.pilot.act(&format!("equip {gun}"));
        }
        self.pilot.act("release forward;press aim");
        // A runner stoops lower than the others.
        self.pilot.face(at + Vec3::Y * if zombie["kind"] == "runner" { 1.3 } else { 1.6 });
        let action = match state["weapon"]["ammo"].as_u64() {
            _ if state["weapon"]["reloading"] == true => "reload",
            _ if at.distance(feet) < 1.9 => "melee",
            Some(0) => "reload",
            _ if number(&state["weapon"]["aim"]) < 1.0 => "hold_breath",
            _ => "fire",
        };
        self.pilot.act(&format!("tap {action};wait 0.3"));
        Some(())
    }

    fn fight(&mut self) {
        while self.defend().is_some() {}
        self.pilot.act("release aim");
    }

    /// Steps aside from whatever is in the way.
    fn go(&mut self, goal: Vec2, within: f32) {
        let mut before = Vec2::ZERO;
        for step in 0..600 {
            self.fight();
            let feet = self.pilot.feet().xz();
            if feet.distance(goal) <= within {
                return self.pilot.act("release forward;wait 0.2");
            }
            self.pilot.act(&format!("look {} 92;press forward", bearing(goal - feet)));
            if std::mem::replace(&mut before, feet).distance(feet) < 0.1 {
                let side = ["left", "right"][step / 20 % 2];
                self.pilot.act(&format!("press {side};wait 0.4;release {side}"));
            }
            self.pilot.act("wait 0.1");
        }
        panic!("stuck at {before} on the way to {goal}");
    }

    fn follow(&mut self, stops: &[[f32; 2]]) {
        for stop in stops.iter() {
            self.go(Vec2::from(*stop), 0.4);
        }
    }

    /// Takes all the loot that is in reach.
    fn search(&mut self) {
        let state = self.pilot.state();
        let feet = self.pilot.feet();
        let places = state["world"]["loot"].as_array().unwrap().iter();
        for at in
            places.map(|spot| vector(&spot["position"])).filter(|spot| spot.distance(feet) < 3.0)
        {
            self.pilot.face(at);
            self.pilot.act("wait 0.1;tap use;wait 0.6");
        }
    }

    fn gather(&mut self, item: &str, count: u64, tool: &str) {
        while self.pilot.count(item) < count {
            let places = self.pilot.ask("places");
            let suits = |spot: &&Value| spot["item"] == item && spot["model"] != "log";
            let at =
                vector(&places["resources"].as_array().unwrap().iter().find(suits).unwrap()["at"]);
            let felled = self.pilot.state()["world"]["felled"].clone();
            for blow in 0.. {
                assert!(blow < 100, "no {item} comes from {at}");
                self.go(at.xz(), 1.5);
                self.pilot.act(tool);
                self.pilot.face(at + Vec3::Y * if item == "wood" { 1.2 } else { 0.2 });
                self.pilot.act("wait 0.1;tap fire;wait 0.9");
                if self.pilot.count(item) >= count
                    || self.pilot.state()["world"]["felled"] != felled
                {
                    break;
                }
            }
        }
    }

    /// Crafts it, and builds it at `point`.
    fn build(&mut self, piece: &str, point: Vec3) -> Vec3 {
        self.fight();
        self.pilot.act(&format!("craft {piece};equip {piece}"));
        self.pilot.face(point);
        let ghost = self.pilot.ask("wait 0.1;state")["placement"].clone();
        assert_eq!(ghost["valid"], true, "{piece}: {ghost}");
        self.pilot.act("tap fire;wait 1.1");
        vector(&ghost["position"])
    }

    /// The player stays on guard meanwhile.
    fn wait_for(&mut self, hour: &str) {
        while !self.pilot.state()["time"].as_str().unwrap().starts_with(hour) {
            self.fight();
            self.pilot.act("tap reload;wait 0.3");
        }
    }

    fn search_the_village(&mut self) {
        self.pilot.act("wait 1");
        self.pilot.snap("day-1");
        self.follow(&[[213.6, 381.5]]);
        self.search();
        self.follow(&[[220.5, 380.0]]);
        self.search();
        self.pilot.act("equip water_bottle;wait 0.2;tap fire;wait 4");
        // Into the blue house, and out again.
        self.follow(&[[215.0, 378.0], [215.0, 353.8], [205.6, 353.8], [205.3, 351.6]]);
        self.pilot.act("look 268 97");
        self.pilot.snap("day-2");
        self.search();
        self.follow(&[[205.6, 353.8], [213.0, 353.8], [213.0, 332.0], [206.5, 329.0]]);
        self.search();
        self.gun = Some("pistol");
        self.follow(&[
            [215.0, 322.0],
            [224.5, 303.0],
            [226.3, 298.5],
            [228.3, 293.0],
            [228.8, 291.6],
        ]);
        self.search();
        self.gun = Some("marksman_rifle");
        self.pilot.act("equip marksman_rifle;look 232 92;wait 0.6");
        self.pilot.snap("day-3");
        self.follow(&[[226.3, 298.5], [216.0, 298.0], [215.0, 275.0]]);
    }

    /// Returns the middle of its floor.
    fn build_a_hut(&mut self) -> Vec3 {
        self.gather("stone", 2, "unequip");
        self.gather("wood", 2, "unequip");
        self.pilot.act("craft stone_axe");
        self.gather("wood", 45, "equip stone_axe");
        self.pilot.snap("day-4");
        self.go(HOME + Vec2::Y * 4.0, 0.3);
        self.pilot.act("look 0 90");
        let feet = self.pilot.feet();
        let floor = self.build("wood_floor", feet + Vec3::NEG_Z * 4.0);
        self.pilot.act("press forward;tap jump;wait 0.5");
        self.go(floor.xz(), 0.3);
        for (x, z) in [(-1.7, -1.7), (1.7, -1.7), (1.7, 1.7), (-1.7, 1.7)] {
            self.build("wood_pillar", floor + vec3(x, 0.0, z));
        }
        for (piece, offset) in [
            ("wood_window", [0.0, 1.6, -2.0]),
            ("wood_window", [2.0, 1.6, 0.0]),
            ("wood_window", [-2.0, 1.6, 0.0]),
            ("wood_doorway", [0.0, 1.6, 2.0]),
            ("wood_door", [0.0, 1.3, 2.0]),
            ("wood_roof", [0.0, 3.1, -0.5]),
        ] {
            self.build(piece, floor + Vec3::from(offset));
        }
        self.go(floor.xz() + vec2(0.6, 1.0), 0.3);
        self.build("bed", floor + vec3(0.0, 0.0, -1.0));
        self.go(floor.xz() + Vec2::Y, 0.3);
        floor
    }
}

#[test]
fn a_castaway_finds_a_rifle_builds_before_dusk_and_sees_the_dawn() {
    let mut it = SurvivalPlayer { pilot: ScriptedPlayer::start(&[]), gun: None };
    it.pilot.act("mode survival");
    it.search_the_village();
    let floor = it.build_a_hut();
    it.pilot.act("learn marksman;equip marksman_rifle");
    assert!(it.pilot.state()["time"].as_str().unwrap() < "18:00");
    it.pilot.face(floor + vec3(0.0, 1.3, 2.0));
    it.pilot.act("wait 0.1;tap use;wait 1");
    it.go(floor.xz() + vec2(0.0, 3.5), 0.3);
    it.go(floor.xz() + vec2(3.0, 9.0), 0.3);
    it.wait_for("18:");
    it.pilot.face(floor + Vec3::Y * 1.5);
    it.pilot.snap("day-5");
    it.wait_for("20:");
    it.pilot.act("equip water_bottle;wait 0.2;tap fire;wait 4;equip marksman_rifle;tap vision");
    it.wait_for("23:3");
    while it.defend().is_none() {
        it.pilot.act("wait 0.2");
    }
    it.pilot.snap("day-6");
    it.wait_for("05:4");
    let player = &it.pilot.state()["player"];
    assert_eq!((player["goals"].as_array().unwrap().len(), number(&player["nights"])), (11, 1.0));
}
