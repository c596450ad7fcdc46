//! Each kind is driven or flown on the island, with ordinary input.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use crate::harness::{each, number, run, vector};
use crate::pilot::{ScriptedPlayer, bearing};

struct VehicleSample {
    position: Vec3,
    velocity: Vec3,
    forward: Vec3,
    health: f32,
    power: f32,
}

impl VehicleSample {
    /// Degrees to the right.
    fn turn_to(&self, goal: Vec2) -> f32 {
        (bearing(goal - self.position.xz()) - bearing(self.forward.xz()) + 180.0).rem_euclid(360.0)
            - 180.0
    }
}

impl ScriptedPlayer {
    /// Walks up to the island's own, from `aside`.
    fn aboard(kind: &str, aside: Vec3) -> Self {
        let mut pilot = Self::start(&["--set", "rules.zombies=off"]);
        let state =
            pilot.ask("mode survival;set rules.story off;set rules.raiders off;wait 1;state");
        let found = state["world"]["vehicles"]
            .as_array()
            .unwrap()
            .iter()
            .find(|vehicle| vehicle["kind"] == kind);
        let at = vector(&found.unwrap()["position"]);
        let Vec3 { x, y, z } = at + aside;
        pilot.act(&format!("teleport {x} {y} {z}"));
        pilot.face(at + Vec3::Y);
        assert_eq!(
            pilot.ask("wait 0.2;tap use;wait 0.3;state")["player"]["seat"]["role"],
            "driver"
        );
        pilot
    }

    fn after(&mut self, lines: &str) -> VehicleSample {
        let it = &self.ask(&format!("{lines};state"))["player"]["seat"]["vehicle"];
        let [position, velocity, forward] =
            ["position", "velocity", "forward"].map(|key| vector(&it[key]));
        VehicleSample {
            position,
            velocity,
            forward,
            health: number(&it["health"]),
            power: number(&it["power"]),
        }
    }

    /// Lets `control` act twenty times a second, until it says that it is done.
    fn until(
        &mut self,
        what: &str,
        mut control: impl FnMut(&mut Self, &VehicleSample) -> bool,
    ) -> VehicleSample {
        let mut seen = self.after("wait 0.05");
        for _ in 0..1200 {
            if control(self, &seen) {
                return seen;
            }
            seen = self.after("wait 0.05");
        }
        panic!("it never {what}, and is at {}", seen.position)
    }
}

#[test]
fn a_car_goes_all_round_the_ring_road() {
    let mut pilot = ScriptedPlayer::aboard("car", Vec3::NEG_Z * 2.5);
    pilot.act("tap perspective");
    let road =
        pilot.ask("places")["roads"][0].as_array().unwrap().iter().map(vector).collect::<Vec<_>>();
    for (index, stop) in road.iter().map(|point| point.xz()).enumerate() {
        pilot.until("reached the next bend", |pilot, vehicle| {
            pilot.lean(["right", "left"], vehicle.turn_to(stop), 2.0);
            pilot.lean(["forward", "back"], 18.0 - vehicle.velocity.length(), 0.5);
            vehicle.position.xz().distance(stop) < 9.0
        });
        if index == road.len() / 8 {
            pilot.snap("car");
        }
    }
    let end = pilot.after("release forward;press jump;wait 3");
    assert!(end.health == 1.0 && end.position.xz().distance(vec2(215.0, 317.0)) < 15.0);
}

#[test]
fn the_plane_takes_off_climbs_and_lands_whole() {
    let mut pilot = ScriptedPlayer::aboard("plane", Vec3::NEG_X * 2.5);
    pilot.act("tap perspective;press forward");
    pilot.until("got up to speed", |_, vehicle| vehicle.velocity.length() > 20.0);
    pilot.until("took off", |pilot, vehicle| {
        pilot.lean(["pitch_up", "pitch_down"], 0.3 - vehicle.forward.y, 0.08);
        vehicle.position.y > 15.0
    });
    pilot.snap("plane");
    pilot.act("release forward;press back");
    let stopped = pilot.until("stopped", |pilot, vehicle| {
        let slope = if vehicle.position.y > 7.5 { -0.17 } else { 0.0 };
        pilot.lean(["pitch_up", "pitch_down"], slope - vehicle.forward.y, 0.06);
        if vehicle.position.y < 5.3 {
            pilot.act("press jump");
        }
        vehicle.velocity.length() < 0.2
    });
    assert!(
        stopped.health == 1.0 && stopped.power == 0.0 && stopped.position.z > 35.0,
        "{}",
        stopped.position
    );
}

#[test]
fn the_helicopter_climbs_flies_by_the_mouse_hovers_and_sets_down() {
    let mut pilot = ScriptedPlayer::aboard("helicopter", Vec3::X * 2.6);
    let up = pilot.after("tap perspective;press forward;wait 5;release forward;wait 2");
    let going = pilot.after("mouse 0 200;wait 0.2;mouse 0 200;wait 2");
    pilot.snap("helicopter");
    assert!(up.position.y > 40.0 && going.velocity.dot(up.forward) > 5.0);
    let [held, later] =
        ["press jump;wait 6;release jump", "wait 10"].map(|script| pilot.after(script).position);
    assert!(held.distance(later) < 0.3 && (later.y - up.position.y).abs() < 0.5, "{held} {later}");
    let down = pilot.after("press back;wait 6");
    assert!(
        down.health == 1.0 && down.position.y < 22.0 && down.velocity.length() < 0.2,
        "{}",
        down.position
    );
}

#[test]
fn the_blimp_flies_from_the_airstrip_to_the_farm() {
    let mut pilot = ScriptedPlayer::aboard("blimp", Vec3::X * 2.6);
    let farm = vec2(-80.0, 145.0);
    pilot.act("tap perspective;press jump;wait 12;release jump;press forward");
    let over = pilot.until("arrived", |pilot, vehicle| {
        pilot.lean(["right", "left"], vehicle.turn_to(farm), 8.0);
        vehicle.position.xz().distance(farm) < 40.0
    });
    pilot.snap("blimp");
    assert!(over.health == 1.0 && over.position.y > 40.0);
}

#[test]
fn invert_flight_turns_the_pitch_of_the_mouse_round_and_invert_look_does_not() {
    let nose = |setting: &str| {
        let script = "teleport 60.5 0 74\nlook 90 100\nwait 0.2\ntap use\npress forward\nwait 5\nmouse 0 200\nwait 0.5\nstate";
        let lines = run(&["--set", setting], script).lines();
        number(&each(&lines, "/player/seat/vehicle/forward/1")[0]).signum()
    };
    assert_eq!(["input.invert_look=true", "input.invert_flight=true"].map(nose), [-1.0, 1.0]);
}
