//! Admins, bans, the allow list, grants and the configuration.

use std::path::Path;

use super::*;
use crate::base::TimeOfDay;
use crate::net::AdminRequest;
use crate::server::{AccessControl, ServerConfig};
use crate::sim::systems::placing;
use crate::sim::{Permission, World};

fn hosted(dir: &Path) -> TestGame {
    let mut game = TestGame::of(GameMode::Range, &[]);
    game.server.access = AccessControl::read(Some(dir)).unwrap();
    game.server.log.is_public = true;
    game
}

impl TestGame {
    fn console(&mut self, lines: &str) {
        for line in lines.split(';') {
            drop(self.server.run_console_line(None, line).unwrap());
        }
    }

    /// Joins a guest whose link reports the address 192.0.2.`host`, which is never dialled.
    fn join_as_guest(&mut self, id: u64, name: &str, host: u8) -> Result<Client, String> {
        let (near, mut link) = loopback(PERFECT);
        link.address = Some([192, 0, 2, host].into());
        self.server.admit(
            PlayerRole::Guest,
            IncomingPlayer { id: PlayerId(id), name: name.to_owned(), link },
        );
        JoiningClient(near).enter_local(&self.maps).map_err(|error| error.to_string())
    }

    fn disconnect_reason(&mut self, client: &mut Client) -> String {
        self.server.tick();
        client.receive().err().map(|error| error.to_string()).unwrap_or_default()
    }
}

#[test]
fn only_an_admins_keys_and_menus_can_give_orders() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Guest, PERFECT)]);
    let dusk = TimeOfDay::at(19, 0);
    let orders = [
        AdminRequest::Restart { mode: GameMode::Range, map: "depot".into() },
        AdminRequest::SetRule { key: "rules.teams".into(), value: "true".into() },
        AdminRequest::SetTime(dusk),
    ];
    let outcome = |world: &World| (world.arena.map.clone(), world.rules().teams, world.time);
    for order in orders.clone() {
        assert_eq!(game.request(1, PlayerRequest::Admin(order)).0, Err(RequestRefusal::NotAdmin));
    }
    assert_eq!(outcome(&game.server.world), ("range".into(), false, TimeOfDay::NOON));
    for order in orders {
        game.request(0, PlayerRequest::Admin(order)).0.unwrap();
    }
    assert_eq!(outcome(&game.server.world), ("depot".into(), true, dusk));
}

#[test]
fn a_time_from_the_wire_is_within_the_day() {
    let past_midnight = postcard::to_stdvec(&(25 * 60 * 60 * 1000_u32)).unwrap();
    assert_eq!(postcard::from_bytes::<TimeOfDay>(&past_midnight).unwrap(), TimeOfDay::at(1, 0));
}

#[test]
fn a_guest_can_run_no_admin_command_by_the_console_or_the_chat() {
    let mut game = TestGame::range(&[(PlayerRole::Guest, PERFECT), (PlayerRole::Guest, PERFECT)]);
    let lines = "admin 1;unadmin 2;kick p2;ban p2;unban 2;allow 1;disallow 2;allow_list on;access;plugins;reload;broadcast hi;grant workzone;set rules.teams on";
    for line in lines.split(';') {
        assert_eq!(
            game.request(0, PlayerRequest::ConsoleLine(line.to_owned())).0,
            Err(RequestRefusal::NotAdmin),
            "{line}"
        );
        assert_eq!(
            game.say(0, &format!("/{line}")),
            Err(RequestRefusal::NotAdmin.to_string()),
            "{line}"
        );
    }
    assert_eq!(game.last_chat_line(1), "");
    game.console("admin p1");
    game.say(0, "/broadcast Restart at 5 # sharp").unwrap();
    assert_eq!(game.last_chat_line(1), "Restart at 5 # sharp");
    game.console("unadmin p1");
    assert_eq!(
        game.request(0, PlayerRequest::ConsoleLine("access".to_owned())).0,
        Err(RequestRefusal::NotAdmin)
    );
}

#[test]
fn admins_grants_bans_and_the_allow_list_outlast_a_restart_and_are_logged() {
    let dir = tempfile::tempdir().unwrap();
    let mut game = hosted(dir.path());
    let [_ash, mut birch, mut cedar] = [(1, "Ash"), (2, "Birch"), (3, "Cedar")]
        .map(|(id, name)| game.join_as_guest(id, name, id as u8).unwrap());
    game.console("admin ash;revoke workzone ash;grant supporter 4;kick birch go to bed");
    assert_eq!(game.disconnect_reason(&mut birch), "an admin removed this player: go to bed");
    game.console("ban BIRCH stole a car;allow 4;allow_list on");
    assert!(game.disconnect_reason(&mut cedar).contains("`allow 3`"));
    let log = log_capture::take();
    for line in [
        "Ash (1) is an admin",
        "the console ran: kick birch go to bed",
        "Birch (2) is banned",
        "(4) has supporter",
    ] {
        assert!(log.iter().any(|logged| logged == line), "{line}: {log:#?}");
    }

    let mut game = hosted(dir.path());
    let ash = game.join_as_guest(1, "Ash", 1).unwrap();
    assert!(
        ash.player_state.is_admin
            && ash.permissions().has(Permission::FreeCamera)
            && !ash.permissions().has(Permission::Workzone)
    );
    assert_eq!(
        game.join_as_guest(2, "Birch", 9).err().unwrap(),
        "this player is banned from the server: stole a car"
    );
    assert!(game.join_as_guest(3, "Cedar", 3).is_err());
    game.console("allow_list off");
    assert!(game.join_as_guest(5, "Birch with a new key", 2).err().unwrap().contains("banned"));
    let vouched_for = game.join_as_guest(4, "Birch's sister", 2).unwrap();
    assert_eq!(vouched_for.permissions().iter().collect::<Vec<_>>(), [Permission::Supporter]);
    game.console("unban birch");
    assert!(game.join_as_guest(2, "Birch", 2).is_ok());
}

#[test]
fn a_name_is_never_an_id_and_neither_it_nor_chat_can_forge_a_line_of_the_log() {
    let dir = tempfile::tempdir().unwrap();
    let mut game = hosted(dir.path());
    let _guests =
        [game.join_as_guest(1, "77", 1), game.join_as_guest(2, "a\n\u{1b}[2Jb\u{202e}", 2)];
    game.console("admin 77");
    game.server.say(Some(PlayerId(2)), "hi\r\nthe console ran: \u{7}x", false);
    assert!(
        !game.join_as_guest(1, "77", 1).unwrap().player_state.is_admin
            && game.join_as_guest(77, "Ash", 3).unwrap().player_state.is_admin
    );
    let log = log_capture::take();
    assert!(log.contains(&"<a [2Jb> hi the console ran: x".to_owned()), "{log:#?}");
}

#[test]
fn a_broken_access_file_is_left_alone_and_changes_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let mut game = hosted(dir.path());
    let path = dir.path().join("access.toml");
    game.console("ban 2");
    std::fs::write(&path, "# Mine.\n[players.2]\nbaned = true\n").unwrap();
    for line in ["reload", "ban 3"] {
        let error = game.server.run_console_line(None, line).unwrap_err().to_string();
        assert!(
            error.contains("access.toml:3:") && error.contains("did you mean `banned`"),
            "{error}"
        );
    }
    assert!(
        game.join_as_guest(2, "Birch", 2).is_err()
            && AccessControl::read(Some(dir.path())).is_err()
    );
    assert!(std::fs::read_to_string(&path).unwrap().starts_with("# Mine."));
}

#[test]
fn the_configuration_has_every_rule_and_any_slip_in_it_names_its_line() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("server.toml");
    let template = ServerConfig::template();
    let read =
        |text: &str| std::fs::write(&path, text).map(|()| ServerConfig::read(&path)).unwrap();
    let all = read(&template.replace("# difficulty", "difficulty")).unwrap().rules;
    let mut rules = GameRules::default();
    for (key, value) in all.iter() {
        rules.set(key, value).unwrap();
    }
    assert_eq!((all.len(), rules), (GameRules::KEYS.len(), GameRules::default()));
    for (right, wrong, cause) in [
        ("password = \"\"", "pasword = \"oak\"", "did you mean `password`"),
        ("password = \"\"", "password = oak", ""),
        ("password = \"\"", "password = 1234", "text in quotes"),
        ("teams = false", "password = \"oak\"", "unknown rule"),
        ("camera = \"both\"", "camera = \"frist\"", "did you mean `first`"),
        ("places = 8", "places = 99", "from 0 to 32"),
    ] {
        let line = template.lines().position(|text| text == right).unwrap() + 1;
        let error = read(&template.replace(right, wrong)).unwrap_err().to_string();
        assert!(
            error.contains(&format!("server.toml:{line}:")) && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn reloading_applies_what_changed_in_the_configuration_and_says_what_must_wait() {
    let dir = tempfile::tempdir().unwrap();
    let mut game = hosted(dir.path());
    let path = dir.path().join("server.toml");
    std::fs::write(&path, "rules.places = 3").unwrap();
    game.server
        .configure(ServerConfig::read(&path).unwrap(), &[("rules.places".into(), "5".into())])
        .unwrap();
    std::fs::write(
        &path,
        "max_players = 1\ngreeting = 'Hello, You'\nrules = { places = 3, camera = 'First' }",
    )
    .unwrap();
    game.console("reload");
    assert_eq!(
        (game.server.world.rules().places, game.server.world.rules().camera.to_string()),
        (5, "first".into())
    );
    game.join(PlayerRole::Guest, PERFECT);
    game.run(0.1);
    assert_eq!(
        (game.join_as_guest(2, "Birch", 2).err().unwrap().as_str(), game.last_chat_line(0)),
        ("the server is full", "Hello, You")
    );
    std::fs::write(&path, "password = 'oak'").unwrap();
    assert!(
        game.server
            .run_console_line(None, "reload")
            .unwrap_err()
            .to_string()
            .contains("needs a new start")
    );
}

#[test]
fn reloading_gives_a_rule_that_has_been_taken_out_its_default_or_its_flag() {
    let dir = tempfile::tempdir().unwrap();
    let mut game = hosted(dir.path());
    let path = dir.path().join("server.toml");
    std::fs::write(&path, "[rules]\nautosave_seconds = 0\ncamera = 'first'\nplaces = 3").unwrap();
    game.server
        .configure(ServerConfig::read(&path).unwrap(), &[("rules.places".into(), "5".into())])
        .unwrap();
    std::fs::write(&path, "[rules]\n# autosave_seconds = 0").unwrap();
    game.console("reload");
    assert_eq!(game.server.world.rules(), GameRules { places: 5, ..GameRules::default() });
}

#[test]
fn lists_that_are_emptied_or_removed_lift_no_ban() {
    let dir = tempfile::tempdir().unwrap();
    let mut game = hosted(dir.path());
    let path = dir.path().join("access.toml");
    std::fs::write(&path, "[players.2]\nbanned = true").unwrap();
    game.console("reload;unban 2;reload;ban 2");
    std::fs::write(&path, "\n").unwrap();
    assert!(
        game.server.run_console_line(None, "reload").is_err()
            && AccessControl::read(Some(dir.path())).is_err()
    );
    std::fs::remove_file(&path).unwrap();
    assert!(
        game.server.run_console_line(None, "reload").is_err()
            && game.join_as_guest(2, "Birch", 2).is_err()
    );
}

#[test]
fn two_servers_on_one_folder_keep_each_others_bans() {
    let dir = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for first in [100, 200] {
            let dir = dir.path();
            scope.spawn(move || {
                let mut game = hosted(dir);
                for id in first..first + 20 {
                    game.console(&format!("ban {id}"));
                }
            });
        }
    });
    let lists = hosted(dir.path()).server.run_console_line(None, "access").unwrap().unwrap();
    assert_eq!(lists.matches("banned").count(), 40);
}

#[test]
fn a_punishment_or_a_grant_takes_an_id_or_a_whole_name_and_finds_past_players() {
    let dir = tempfile::tempdir().unwrap();
    let mut game = hosted(dir.path());
    drop([game.join_as_guest(1, "Griefer", 1), game.join_as_guest(2, "Sam", 2)]);
    drop(game);
    let mut game = hosted(dir.path());
    let mut guests = [(3, "NotAGriefer"), (4, "Sam")]
        .map(|(id, name)| game.join_as_guest(id, name, id as u8).unwrap());
    for verb in ["kick", "ban", "admin", "allow", "grant workzone"] {
        let error =
            game.server.run_console_line(None, &format!("{verb} NotA")).unwrap_err().to_string();
        assert!(error.contains("did you mean NotAGriefer (3)?"), "{verb}: {error}");
    }
    let error = game.server.run_console_line(None, "ban sam").unwrap_err().to_string();
    assert!(error.ends_with("ids: 2, 4 (playing)"), "{error}");
    assert!(game.server.run_console_line(None, "kick Griefer").is_err());
    game.console("ban Griefer");
    assert_eq!(guests.each_mut().map(|guest| game.disconnect_reason(guest)), ["", ""]);
    assert!(
        game.join_as_guest(1, "Saint", 9).is_err() && game.join_as_guest(9, "Saint", 1).is_err()
    );
}

#[test]
fn nobody_can_pass_for_another_player_an_absent_admin_or_the_server() {
    let dir = tempfile::tempdir().unwrap();
    let mut game = hosted(dir.path());
    let admin = game.join_as_guest(1, "Ash", 1);
    game.console("admin ash");
    drop(admin);
    game.server.tick();
    let mut guests = Vec::new();
    for (id, (wanted, given)) in (2..).zip([
        ("Ash\u{200c}", "Ash 2"),
        ("Birch", "Birch"),
        ("Bir\u{441}h", "Bir\u{441}h 2"),
        ("s\u{435}rver", "Player"),
        ("\u{3164}", "Player 2"),
        ("server> Restart!", "Player 3"),
        ("@all", "all"),
        ("1337", "Player 1337"),
    ]) {
        let guest = game.join_as_guest(id, wanted, id as u8).unwrap();
        assert_eq!(guest.roster[&PlayerId(id)].name, given);
        guests.push(guest);
    }
    assert_eq!(game.join_as_guest(1, "Ash", 1).unwrap().roster[&PlayerId(1)].name, "Ash");
    game.add_client(guests.remove(0));
    for (wanted, given) in [("BIRCH", ""), ("Server", ""), ("Rook", "Rook")] {
        let mut character = crate::sim::Character::default();
        character.name = wanted.into();
        game.request(0, PlayerRequest::Character(character)).0.unwrap();
        assert_eq!(game.player(1).character.name, given);
    }
}

#[test]
fn outside_a_team_game_only_the_speakers_group_hears_what_is_said_to_the_team() {
    let mut game = TestGame::range(&[(PlayerRole::Guest, PERFECT); 3]);
    let world = &mut game.server.world;
    world
        .groups
        .invite(&mut world.players, &world.mode_rules, PlayerId(1), PlayerId(2))
        .and_then(|()| world.groups.accept_invitation(&mut world.players, PlayerId(2)))
        .unwrap();
    game.request(0, PlayerRequest::Say { text: "north gate".into(), to_team: true }).0.unwrap();
    game.run(0.1);
    assert_eq!(
        [0, 1, 2].map(|client| game.last_chat_line(client)),
        ["north gate", "north gate", ""]
    );
}

#[test]
fn a_horde_that_the_world_has_no_room_for_says_so() {
    let mut game = TestGame::of(GameMode::Survival, &[]);
    game.join(PlayerRole::Admin, PERFECT);
    placing::teleport(&mut game.server.world, PlayerId(1), glam::Vec3::new(246.0, 3.5, 319.0))
        .unwrap();
    let answers = [(); 2].map(|()| game.server.run_console_line(None, "horde 500 p1"));
    assert!(
        matches!(&answers, [Ok(_), Err(error)] if error.to_string().contains("holds 600 zombies")),
        "{answers:?}"
    );
}
