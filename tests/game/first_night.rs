//! The first day and night on the island, with nothing but what a player can do.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use serde_json::Value;

use crate::harness::{number, vector};
use crate::pilot::{ScriptedPlayer, bearing};

/// A meadow north of the village.
const HOME: Vec2 = vec2(207.0, 266.0);
/// Metres within which no round is wasted.
const RANGE: f32 = 9.0;
/// The ways from the shop's door to its back room, and from the clinic's to its ward.
const SHOP: [[f32; 2]; 6] = [
    [238.0, 310.5],
    [238.0, 307.5],
    [239.2, 305.5],
    [241.1, 305.3],
    [241.1, 302.4],
    [235.3, 302.3],
];
const CLINIC: [[f32; 2]; 4] = [[167.0, 324.5], [167.0, 328.7], [171.4, 328.9], [172.3, 329.8]];

struct SurvivalPlayer {
    pilot: ScriptedPlayer,
    melee: &'static str,
    has_pistol: bool,
}

impl SurvivalPlayer {
    /// Fights the nearest zombie that is roused and near, if there is one. Rounds are kept for a crowd.
    fn defend(&mut self) -> Option<()> {
        let state = self.pilot.state();
        assert_eq!(state["player"]["alive"], true, "dead at {}", state["time"]);
        let feet = vector(&state["player"]["position"]);
        let near = state["world"]["near_zombies"].as_array()?.iter();
        let roused = near.filter(|zombie| zombie["roused"] == true);
        let roused: Vec<&Value> =
            roused.filter(|zombie| vector(&zombie["position"]).distance(feet) < RANGE).collect();
        let zombie = roused.first().filter(|_| !self.melee.is_empty())?;
        let at = vector(&zombie["position"]);
        let is_spent = state["weapon"]["item"] == "pistol"
            && state["weapon"]["ammo"] == 0
            && self.pilot.count("pistol_rounds") == 0;
        self.has_pistol &= !is_spent;
        let shoots = self.has_pistol && roused.len() > 2;
        if !shoots && at.distance(feet) > 5.0 {
            return None;
        }
        let weapon = if shoots { "pistol" } else { self.melee };
        if state["weapon"]["item"] != weapon {
            self.pilot.act(&format!("equip {weapon}"));
        }
        // A runner stoops lower than the others.
        self.pilot.face(at + Vec3::Y * if zombie["kind"] == "runner" { 1.3 } else { 1.6 });
        self.pilot.act("release forward");
        self.pilot.act(if at.distance(feet) < 2.0 { "press back" } else { "release back" });
        self.pilot.act(match state["weapon"]["ammo"].as_u64() {
            Some(0) if shoots => "tap reload;wait 0.15",
            _ if shoots || at.distance(feet) < 3.2 => "tap fire;wait 0.15",
            _ => "wait 0.1",
        });
        Some(())
    }

    fn fight(&mut self) {
        while self.defend().is_some() {}
        self.pilot.act("release back");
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

    fn retrace(&mut self, stops: &[[f32; 2]]) {
        stops.iter().rev().for_each(|stop| self.go(Vec2::from(*stop), 0.4));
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
            let player = self.pilot.state()["player"].clone();
            let wants = [
                ("bandage", "health", 60.0),
                ("water_bottle", "water", 0.3),
                ("beans", "food", 0.3),
            ];
            let mut wants =
                wants.into_iter().filter(|(_, gauge, low)| number(&player[gauge]) < *low);
            match wants.find(|(item, ..)| self.pilot.count(item) > 0) {
                Some((item, ..)) => self.pilot.act(&format!("wait 1;consume {item};wait 3.2")),
                None => self.pilot.act("wait 0.3"),
            }
        }
    }

    /// Uses the nearest fixture with this name.
    fn handle(&mut self, name: &str) {
        self.fight();
        let places = self.pilot.ask("places");
        let feet = self.pilot.feet();
        let named = places["fixtures"].as_array().unwrap().iter().filter(|it| it["name"] == name);
        let nearest =
            named.map(|it| vector(&it["at"])).min_by_key(|at| at.distance(feet).to_bits());
        self.pilot.face(nearest.unwrap());
        let state = self.pilot.ask("wait 0.1;state");
        assert_eq!(state["in_reach"]["name"], name, "from {feet}");
        self.pilot.act("tap use;wait 0.8");
    }

    fn ransack(&mut self, name: &str) {
        self.handle(name);
        self.pilot.act("take_all;inventory off");
    }

    fn search_the_village(&mut self) {
        self.pilot.act("wait 1");
        self.pilot.snap("day-1");
        self.follow(&[[213.6, 381.5]]);
        self.search();
        self.follow(&[[212.3, 379.0]]);
        self.ransack("Sea chest");
        self.melee = "club";
        self.follow(&[[220.5, 380.0]]);
        self.search();
        // The way leads into the white cottage, and out again.
        self.follow(&[[215.0, 376.0], [209.0, 365.0]]);
        self.handle("Door");
        self.follow(&[[205.2, 365.0], [204.5, 363.0]]);
        self.pilot.act("look 280 108");
        self.pilot.snap("day-2");
        self.follow(&[
            [205.2, 365.0],
            [213.0, 365.0],
            [215.0, 318.0],
            [238.0, 316.0],
            [238.0, 311.3],
        ]);
        self.handle("Door");
        self.follow(&SHOP);
        self.ransack("Stock chest");
        self.melee = "axe";
        assert_eq!(self.pilot.state()["wardrobe"]["glasses"]["item"], "headlamp");
        self.retrace(&SHOP);
        self.follow(&[[238.0, 316.0], [195.0, 318.0], [167.0, 320.0], [167.0, 324.2]]);
        self.handle("Door");
        self.follow(&CLINIC);
        self.ransack("The constable");
        self.retrace(&CLINIC);
        self.follow(&[
            [167.0, 320.0],
            [195.0, 318.0],
            [214.0, 314.0],
            [214.0, 297.5],
            [209.8, 297.5],
        ]);
        self.handle("Door");
        self.follow(&[[203.4, 297.2]]);
        self.ransack("Gun locker");
        self.has_pistol = true;
        self.follow(&[[213.0, 297.5]]);
        self.pilot.act("equip pistol;look 150 92;wait 0.6");
        self.pilot.snap("day-3");
        self.follow(&[[215.0, 275.0]]);
    }

    /// Returns the middle of its floor.
    fn build_a_hut(&mut self) -> Vec3 {
        self.gather("wood", 45, "equip axe");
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
fn a_castaway_finds_a_pistol_builds_before_dusk_and_sees_the_dawn() {
    let mut it = SurvivalPlayer { pilot: ScriptedPlayer::start(&[]), melee: "", has_pistol: false };
    it.pilot.act("mode survival");
    it.search_the_village();
    let floor = it.build_a_hut();
    it.pilot.act("learn marksman;equip pistol");
    assert!(it.pilot.state()["time"].as_str().unwrap() < "18:00");
    it.pilot.face(floor + vec3(0.0, 1.3, 2.0));
    it.pilot.act("wait 0.1;tap use;wait 1");
    it.go(floor.xz() + vec2(0.0, 3.5), 0.3);
    it.go(floor.xz() + vec2(3.0, 9.0), 0.3);
    it.wait_for("18:");
    it.pilot.face(floor + Vec3::Y * 1.5);
    it.pilot.snap("day-5");
    it.wait_for("20:");
    it.pilot.act("tap vision");
    it.wait_for("23:3");
    while it.defend().is_none() {
        it.pilot.act("wait 0.2");
    }
    it.pilot.snap("day-6");
    it.wait_for("05:4");
    let player = &it.pilot.state()["player"];
    assert_eq!((player["goals"].as_array().unwrap().len(), number(&player["nights"])), (11, 1.0));
}
