//! Real processes on a link that goes dead for a while, as Wi-Fi does.

use std::net::UdpSocket;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::Value;

use crate::harness::{number, vector};
use crate::together::ConsoleProcess;

/// Passes datagrams between any clients and one server on loopback, unless it is cut.
pub struct UdpRelay {
    pub address: String,
    is_cut: Arc<AtomicBool>,
}

impl UdpRelay {
    pub fn to(server: &str) -> Self {
        let bind = || {
            let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
            socket.set_nonblocking(true).unwrap();
            socket
        };
        let front = bind();
        let server = server.to_owned();
        let relay =
            Self { address: front.local_addr().unwrap().to_string(), is_cut: Arc::default() };
        let is_cut = Arc::downgrade(&relay.is_cut);
        std::thread::spawn(move || {
            let mut backs = std::collections::HashMap::new();
            let mut packet = [0; 2048];
            while let Some(passes) = is_cut.upgrade().map(|is_cut| !is_cut.load(Ordering::SeqCst)) {
                while let Ok((length, client)) = front.recv_from(&mut packet) {
                    let back = backs.entry(client).or_insert_with(bind);
                    passes.then(|| back.send_to(&packet[..length], &server));
                }
                for (client, back) in &backs {
                    while let Ok(length) = back.recv(&mut packet) {
                        passes.then(|| front.send_to(&packet[..length], client));
                    }
                }
                std::thread::sleep(Duration::from_millis(1));
            }
        });
        relay
    }

    pub fn cut(&self, is_cut: bool) {
        self.is_cut.store(is_cut, Ordering::SeqCst);
    }
}

fn others_place(state: &Value) -> glam::Vec3 {
    vector(&state["others"][0]["position"])
}

#[test]
#[ignore = "long"]
fn after_up_to_ten_dead_seconds_play_is_current_within_one_and_nothing_is_replayed() {
    let dir = tempfile::tempdir().unwrap();
    let (mut server, address) = ConsoleProcess::server(dir.path(), "--mode range", Stdio::piped());
    let relay = UdpRelay::to(&address);
    let mut walker = ConsoleProcess::client(dir.path(), &address, "--identity walker");
    walker.ask("state");
    let mut ash =
        ConsoleProcess::client(dir.path(), &relay.address, "--identity ash --latency 150");
    ash.ask("wait 1\nstate");
    for (seconds, way) in [(1.0, "forward"), (3.0, "back"), (9.7, "forward")] {
        let before = others_place(&ash.ask("wait 0.5\nstate"));
        relay.cut(true);
        walker.tell(&format!("press {way}\nwait {}\nrelease {way}\nstate", seconds - 0.6));
        server.tell(&format!("say after {seconds}"));
        let meanwhile = ash.ask(&format!("wait {seconds}\nstate"));
        relay.cut(false);
        assert_eq!(meanwhile["net"]["link"], "interrupted");

        // The second after the outage is counted in the client's own ticks, not by the wall's clock.
        let states = ash.ask_each(&"wait 0.05\nstate\n".repeat(20), 20);
        let truth = vector(&walker.ask_each("wait 0.5\nstate", 2)[1]["player"]["position"]);
        let is_current = |state: &Value| {
            state["net"]["link"] == "connected" && others_place(state).distance(truth) < 0.3
        };
        let first = states.iter().position(is_current).expect("it never caught up");
        println!("current {} ms after {seconds} s", 50 * (first + 1));
        assert!(before.distance(truth) > 1.0 && states[first..].iter().all(is_current));
        for place in states.iter().map(others_place) {
            assert!(place.distance(before).min(place.distance(truth)) < 0.5, "replayed {place}");
        }
        let told = format!("server: after {seconds}");
        assert!(states[19]["chat"].as_array().unwrap().contains(&told.into()));
    }
    assert!(!ash.errors().contains("rejoin") && !server.errors().contains("dropped"));
}

#[test]
#[ignore = "long"]
fn after_a_longer_outage_every_seat_rejoins_by_itself_with_its_things_and_looks() {
    let dir = tempfile::tempdir().unwrap();
    let (mut server, address) = ConsoleProcess::server(dir.path(), "--mode range", Stdio::piped());
    let relay = UdpRelay::to(&address);
    let mut ash = ConsoleProcess::client(dir.path(), &relay.address, "--identity ash --players 2");
    let id = ash.ask("character face stern\nstate")["player"]["id"].clone();
    server.tell(&format!("give axe 1 {}", id.as_str().unwrap()));
    let before = ash.state_when("the axe comes", |state| state["inventory"][0]["item"] == "axe");

    relay.cut(true);
    let stood = ash.ask("wait 1.5\npress forward\nwait 1\nrelease forward\nstate");
    assert_eq!(stood["player"]["position"], before["player"]["position"]);
    ash.state_when("it gives the connection up", |state| state["net"]["link"] == "rejoining");
    ash.ask("wait 5\nstate");
    assert!(server.errors().contains("was dropped"));
    ash.tell("say I am back");
    relay.cut(false);

    let after = ash.state_when("both are back", |state| {
        state["world"]["players"] == 2 && state["net"]["link"] == "connected"
    });
    for part in ["/inventory", "/player/id", "/player/position"] {
        assert_eq!(after.pointer(part), before.pointer(part), "{part}");
    }
    assert!(before["character"].is_object());
    ash.state_when("it looks as it did", |state| state["character"] == before["character"]);
    ash.state_when("the line that waited comes back", |state| {
        state["chat"].as_array().unwrap().contains(&"ash: I am back".into())
    });
    let walked = ash.ask("seat 2\npress forward\nwait 1\nstate");
    assert!(
        walked["net"]["link"] == "connected" && number(&walked["player"]["velocity"][2]) < -1.0
    );
}
