//! Hosting and joining from a real window.

use std::process::Stdio;

use serde_json::Value;

use super::desktop::WindowedGame;
use crate::harness::{vector, wait_until};
use crate::together::ConsoleProcess;

#[test]
#[ignore = "needs Xvfb"]
fn a_window_joins_from_the_menu_chats_and_returns_there_with_the_reason_when_the_server_is_lost() {
    let dir = tempfile::tempdir().unwrap();
    let (server, address) =
        ConsoleProcess::server(dir.path(), "--password oak --set rules.places=3", Stdio::null());
    let mut desktop = WindowedGame::start(&["--tier", "low"], None);
    desktop.keys_to("Up Up Up Up Return", "join");
    desktop.keys_to("Return", "typing");
    desktop.input(&format!("type {address}x"));
    desktop.input("key BackSpace Return");
    wait_until("it asks for the password", || {
        desktop.errors().contains("needs a password").then_some(())
    });
    desktop.keys_to("o a k Return", Value::Null);
    let joined = desktop.state_when("it has joined", |state| state["mode"] == "skirmish");
    assert_eq!(
        (&joined["world"]["players"], &joined["weapon"]["item"]),
        (&3.into(), &"carbine".into())
    );
    desktop.input("key Return w e space g o Return");
    desktop.state_when("the line comes back", |state| state["chat"][0] == "Player: we go");

    drop(server);
    desktop.state_when("it tries to rejoin", |state| state["net"]["link"] == "rejoining");
    desktop.state_when("it gives the reason", |state| state["menu"]["page"] == "disconnected");
    assert!(desktop.errors().contains("lost the server: the other end stopped answering"));
    desktop.keys_to("Return", "main");
    let remembered = desktop.keys_to("Up Up Up Up Return Down", "join");
    assert_eq!(remembered["mode"], "survival");
    desktop.state_when("the server is listed", |state| state["menu"]["focus"] == "menu.remembered");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_hosting_window_that_is_blocked_for_a_minute_stalls_no_guest() {
    let mut desktop = WindowedGame::open(&["--host", "--bind", "127.0.0.1:0", "--tier", "low"]);
    let address = desktop
        .errors()
        .lines()
        .find_map(|line| line.strip_prefix("listening on "))
        .unwrap()
        .to_owned();
    let mut guest = ConsoleProcess::client(desktop.dir.path(), &address, "--identity guest");
    guest.ask("state");
    assert!(
        ConsoleProcess::client(desktop.dir.path(), &address, "")
            .failure()
            .contains("the one who hosts")
    );
    let blocked_at = desktop.ask("state\nhitch 60000\nwait 0.5\nsay awake")["tick"].clone();
    let mut answers = 0;
    // Only the server can confirm a line of chat.
    while guest.ask("say ping\nwait 1\nstate")["chat"]
        .as_array()
        .unwrap()
        .iter()
        .all(|line| line != "Player: awake")
    {
        answers += 1;
        assert!(answers < 200, "the host never woke");
    }
    assert!(answers > 30, "{answers}");
    guest.tell("press forward");
    let woken = desktop.state_when("the host sees the guest walk", |state| {
        vector(&state["others"][0]["position"]).z < -3.0
    });
    assert!(
        woken["tick"].as_u64().unwrap() - blocked_at.as_u64().unwrap() < 1800,
        "the window was never blocked"
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn the_manuals_play_commands_join_a_server() {
    let dir = tempfile::tempdir().unwrap();
    let (_server, address) =
        ConsoleProcess::server(dir.path(), "--set rules.places=0", Stdio::null());
    let mut shown = crate::docs::commands_shown();
    shown.retain(|command| command.starts_with("play "));
    assert!(!shown.is_empty());
    for command in shown {
        let command = command.replace(" --data-dir .", "").replace("localhost", &address);
        let mut desktop = WindowedGame::start(&command.split(' ').collect::<Vec<_>>(), None);
        assert_eq!(desktop.ask("state")["mode"], "skirmish");
    }
}
