//! Real servers and clients, each a process of its own, on loopback. And the split screen.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::harness::{
    HANG_TIMEOUT, launch, mean_color, nightglass, number, pass_names, rifle_with, run, vector,
    wait_until,
};

/// A running program that takes console lines. Its standard error is in a file.
pub struct ConsoleProcess {
    child: Child,
    printed: Receiver<String>,
    errors: tempfile::NamedTempFile,
}

impl ConsoleProcess {
    pub fn start(dir: &Path, arguments: &str, input: Stdio) -> Self {
        let errors = tempfile::NamedTempFile::new().unwrap();
        let mut command = nightglass(dir);
        command.args(arguments.split_whitespace()).args(["--data-dir", "."]).env_remove("DISPLAY");
        let mut child = command
            .stdin(input)
            .stdout(Stdio::piped())
            .stderr(errors.reopen().unwrap())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, printed) = channel();
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, printed, errors }
    }

    /// Starts a server, and returns it with its address.
    pub fn server(dir: &Path, flags: &str, input: Stdio) -> (Self, String) {
        let bind = if flags.contains("--bind") { "" } else { "--bind 127.0.0.1:0" };
        let server = Self::start(dir, &format!("serve {bind} {flags}"), input);
        let address = server.line().strip_prefix("listening on ").unwrap().to_owned();
        (server, address)
    }

    pub fn client(dir: &Path, address: &str, flags: &str) -> Self {
        Self::start(dir, &format!("run - --connect {address} {flags}"), Stdio::piped())
    }

    fn line(&self) -> String {
        self.printed
            .recv_timeout(HANG_TIMEOUT)
            .unwrap_or_else(|_| panic!("no answer:\n{}", self.errors()))
    }

    pub fn tell(&mut self, lines: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{lines}").unwrap();
    }

    pub fn ask(&mut self, lines: &str) -> Value {
        self.tell(lines);
        self.answer()
    }

    pub fn answer(&self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }

    /// For lines that print `count` times.
    pub fn ask_each(&mut self, lines: &str, count: usize) -> Vec<Value> {
        self.tell(lines);
        (0..count).map(|_| self.answer()).collect()
    }

    pub fn state_when(&mut self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        wait_until(what, || Some(self.ask("state")).filter(&holds))
    }

    /// Has a server quit, as its host would, and waits for it to end well.
    pub fn quit(&mut self) {
        self.tell("quit");
        self.await_success();
    }

    /// Sends it a signal, and waits for it to end well.
    #[cfg(unix)]
    pub fn stop_with(&mut self, signal: &str) {
        crate::harness::kill(self.child.id(), signal);
        self.await_success();
    }

    fn await_success(&mut self) {
        let status = wait_until("it ends", || self.child.try_wait().unwrap());
        assert!(status.success(), "{status}: {}", self.errors());
    }

    pub fn errors(&self) -> String {
        std::fs::read_to_string(self.errors.path()).unwrap()
    }

    /// Waits for it to fail, and returns its standard error.
    pub fn failure(&mut self) -> String {
        assert_eq!(wait_until("it ends", || self.child.try_wait().unwrap()).code(), Some(1));
        self.errors()
    }
}

impl Drop for ConsoleProcess {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[test]
fn two_clients_join_a_server_shoot_die_respawn_leave_and_rejoin() {
    let dir = tempfile::tempdir().unwrap();
    let ash = &run(&["--identity", "ash", "--data-dir", dir.path().to_str().unwrap()], "state")
        .lines()[0]["player"]["id"];
    let flags = format!("--mode range --password oak --admin {}", ash.as_str().unwrap());
    let (_server, address) = ConsoleProcess::server(dir.path(), &flags, Stdio::null());
    let join = |who: &str| {
        ConsoleProcess::client(dir.path(), &address, &format!("--password oak --identity {who}"))
    };
    let mut birch = join("birch");
    let id = birch.ask("state")["player"]["id"].clone();
    let mut ash = join("ash");
    let seen = ash.ask("give carbine\nequip carbine\nteleport 0 0 6\nwait 0.5\nstate");
    assert_eq!(
        (&seen["world"]["players"], &seen["others"][0]["id"], &seen["net"]["corrections"]),
        (&json!(2), &id, &json!(0))
    );

    ash.tell("look 0 96\npress aim\nwait 0.5\npress fire\nwait 0.7\nrelease fire");
    birch.state_when("birch is dead", |state| state["player"]["alive"] == false);
    ash.state_when("ash sees it", |state| state["others"][0]["alive"] == false);
    birch.tell("say ouch # that \"hurt\nwait 3.5\ntap jump");
    birch.state_when("birch is back", |state| state["player"]["health"] == 100.0);
    birch.tell("give carbine");
    assert!(birch.failure().contains("only an admin"));
    let alone = ash.state_when("birch has left", |state| state["chat"][1] == "birch left");
    assert_eq!(
        (&alone["chat"][0], &alone["world"]["players"]),
        (&json!("birch: ouch # that \"hurt"), &json!(1))
    );

    let mut birch = join("birch");
    assert_eq!(birch.ask("state")["player"]["id"], id);
    ash.state_when("birch has rejoined", |state| state["others"][0]["alive"] == true);
    let _twin = join("birch");
    assert!(birch.failure().contains("the same player joined from somewhere else"));
}

#[test]
fn a_failed_join_says_why_and_a_changed_key_must_be_trusted() {
    let [home, first, second] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let (mut server, address) =
        ConsoleProcess::server(first.path(), "--mode range --password oak", Stdio::piped());
    let join = |flags: &str| ConsoleProcess::client(home.path(), &address, flags);
    assert!(join("").failure().contains("--password"));
    assert!(join("--password elm").failure().contains("the password is wrong"));
    let mut guest = join("--password oak --players 2");
    assert_eq!(guest.ask("seat 2\nstate")["player"]["name"], "Player 2");
    assert_eq!(server.ask("players")["players"].as_array().unwrap().len(), 2);
    server.tell("quit");
    assert!(guest.failure().contains("lost the server: the server was shut down"));
    drop(server);
    assert!(join("").failure().contains("the server is not running"));

    let again = |dir: &Path| {
        ConsoleProcess::server(dir, &format!("--mode range --bind {address}"), Stdio::null())
    };
    let same = again(first.path());
    join("").ask("state");
    drop(same);
    let _other = again(second.path());
    assert!(join("").failure().contains("WARNING: this server's key has changed"));
    join("--trust-new-key").ask("state");
    join("").ask("state");
}

#[test]
fn bots_load_a_server_over_real_connections_and_its_profile_says_what_went_on() {
    let dir = tempfile::tempdir().unwrap();
    let (_server, address) = ConsoleProcess::server(dir.path(), "", Stdio::null());
    let report =
        &launch(&["bots", "--connect", &address, "--count", "12", "--seconds", "8"], "", &[])
            .succeeded()
            .lines()[0];
    assert!(
        number(&report["shots_fired"]) > 0.0
            && number(&report["bytes_per_client_per_s"]["p50"]) > 1000.0,
        "{report}"
    );

    let flags = "profile server --players 64 --zombies 20 --pieces 0 --seconds 3 --json";
    let report = &launch(&flags.split(' ').collect::<Vec<_>>(), "", &[]).succeeded().lines()[0];
    let figure = |name: &str| number(&report[name]);
    assert!(
        figure("bytes_per_client_per_s") < 20_000.0 + 20.0 * 150.0
            && figure("spread_metres") < 100.0,
        "{report}"
    );
    assert!(
        figure("shots_fired") > 64.0 * 3.0 * 2.0
            && figure("players_moving") > 55.0
            && figure("zombies_moving") > 10.0,
        "{report}"
    );
    assert!(number(&report["tick_ms"]["p99"]) >= number(&report["tick_ms"]["p50"]));
}

#[test]
fn on_a_spoiled_link_a_script_gets_its_answers_late_and_moves_at_once() {
    let script = "state\ngive carbine\nstate\npress forward\nwait 0.1\nstate\nwait 3\nstate";
    let states = run(&["--latency", "200", "--jitter", "10", "--loss", "5"], script).lines();
    assert!(number(&states[1]["tick"]) - number(&states[0]["tick"]) >= 11.0);
    assert!(
        states[1]["inventory"][0]["item"] == "carbine"
            && vector(&states[2]["player"]["position"]).z < -0.1
    );
    assert_eq!(states[3]["net"]["corrections"], 0);
}

#[test]
fn each_player_of_a_split_screen_has_their_own_camera_scope_and_vision() {
    let script = format!(
        "time 23:00\nhud off\nseat 2\ngive goggles_military\nwear goggles_military\ntap vision\nstate\n\
         seat 3\n{}press aim\nseat 4\ntap perspective\nwait 1\nstate\nseat 1\nstate\npasses\nscreenshot four.png\n\
         seats 1\nwait 0.1\nstate\npasses",
        rifle_with("scope_8x")
    );
    let outcome = run(&["--players", "4", "--size", "642x362"], &script);
    let lines = outcome.lines();
    let picture = outcome.picture("four");
    let of = |line: usize| {
        json!([
            lines[line]["vision"]["view"],
            lines[line]["camera"]["mode"],
            lines[line]["world"]["players"]
        ])
    };
    assert_eq!(
        [0, 1, 2, 4].map(of),
        [
            json!(["military", "first", 4]),
            json!(["none", "third", 4]),
            json!(["none", "first", 4]),
            json!(["none", "first", 1])
        ]
    );
    let names = pass_names(&lines[3]);
    let owners = |pass: &str| {
        names
            .iter()
            .filter_map(|name| name.strip_prefix(pass)?.strip_prefix("/player"))
            .collect::<String>()
    };
    assert_eq!([owners("world"), owners("scope/world")], ["1234", "3"]);
    assert!(pass_names(&lines[5]).contains(&"world"));
    let greens = [[0, 0], [322, 0], [0, 182], [322, 182]]
        .map(|[x, y]| mean_color(&picture, [x, y, x + 320, y + 180]).y);
    assert!(
        [0, 2, 3].iter().all(|other| greens[1] > 1.5 * greens[*other] && greens[*other] > 2.0),
        "{greens:?}"
    );
}
