//! Admins, bans, the allow list, grants and the configuration.

use std::path::Path;

use super::*;
use crate::server::{Access, Config};
use crate::sim::Permission;

fn hosted(dir: &Path) -> Table {
    let mut table = Table::of(Mode::Range, &[]);
    (table.server.access, table.server.log) = (Access::read(Some(dir)).unwrap(), Some(Vec::new()));
    table
}

impl Table {
    fn console(&mut self, lines: &str) {
        lines.split(';').for_each(|line| drop(self.server.run_line(None, line).unwrap()));
    }

    /// As a guest from the address 192.0.2.`host`, which is never dialled.
    fn knock(&mut self, id: u64, name: &str, host: u8) -> Result<Client, String> {
        let (near, mut link) = loopback(PERFECT);
        link.address = Some([192, 0, 2, host].into());
        self.server.admit(Role::Guest, Applicant { id: PlayerId(id), name: name.to_owned(), link });
        Joining(near).enter_at_once(&self.maps).map_err(|why| why.to_string())
    }

    fn fate(&mut self, client: &mut Client) -> String {
        self.server.tick();
        client.receive().err().map(|why| why.to_string()).unwrap_or_default()
    }
}

#[test]
fn a_guest_can_run_no_admin_command_by_the_console_or_the_chat() {
    let mut table = Table::range(&[(Role::Guest, PERFECT), (Role::Guest, PERFECT)]);
    let lines = "admin 1;unadmin 2;kick p2;ban p2;unban 2;allow 1;disallow 2;allow_list on;access;plugins;reload;broadcast hi;grant workzone;set rules.teams on";
    for line in lines.split(';') {
        assert_eq!(
            table.ask(0, Request::Admin(line.to_owned())).0,
            Err(Refusal::NotAdmin),
            "{line}"
        );
        assert_eq!(table.say(0, &format!("/{line}")), Err(Refusal::NotAdmin.to_string()), "{line}");
    }
    assert_eq!(table.told(1), "");
    table.console("admin p1");
    table.say(0, "/broadcast Restart at 5 # sharp").unwrap();
    assert_eq!(table.told(1), "Restart at 5 # sharp");
    table.console("unadmin p1");
    assert_eq!(table.ask(0, Request::Admin("access".to_owned())).0, Err(Refusal::NotAdmin));
}

#[test]
fn admins_grants_bans_and_the_allow_list_outlast_a_restart_and_are_logged() {
    let dir = tempfile::tempdir().unwrap();
    let mut table = hosted(dir.path());
    let [_ash, mut birch, mut cedar] = [(1, "Ash"), (2, "Birch"), (3, "Cedar")]
        .map(|(id, name)| table.knock(id, name, id as u8).unwrap());
    table.console("admin ash;revoke workzone ash;grant supporter 4;kick birch go to bed");
    assert_eq!(table.fate(&mut birch), "an admin removed this player: go to bed");
    table.console("ban BIRCH stole a car;allow 4;allow_list on");
    assert!(table.fate(&mut cedar).contains("`allow 3`"));
    let log = table.server.log.take().unwrap();
    for line in [
        "Ash (1) is an admin",
        "the console ran: kick birch go to bed",
        "Birch (2) is banned",
        "(4) has supporter",
    ] {
        assert!(log.iter().any(|it| it == line), "{line}: {log:#?}");
    }

    let mut table = hosted(dir.path());
    let ash = table.knock(1, "Ash", 1).unwrap();
    assert!(
        ash.own.is_admin
            && ash.permissions().has(Permission::FreeCamera)
            && !ash.permissions().has(Permission::Workzone)
    );
    assert_eq!(
        table.knock(2, "Birch", 9).err().unwrap(),
        "this player is banned from the server: stole a car"
    );
    assert!(table.knock(3, "Cedar", 3).is_err());
    table.console("allow_list off");
    assert!(table.knock(5, "Birch with a new key", 2).err().unwrap().contains("banned"));
    let vouched_for = table.knock(4, "Birch's sister", 2).unwrap();
    assert_eq!(vouched_for.permissions().iter().collect::<Vec<_>>(), [Permission::Supporter]);
    table.console("unban birch");
    assert!(table.knock(2, "Birch", 2).is_ok());
}

#[test]
fn a_name_is_never_an_id_and_neither_it_nor_chat_can_forge_a_line_of_the_log() {
    let dir = tempfile::tempdir().unwrap();
    let mut table = hosted(dir.path());
    let _guests = [table.knock(1, "77", 1), table.knock(2, "a\n\u{1b}[2Jb\u{202e}", 2)];
    table.console("admin 77");
    table.server.say(Some(PlayerId(2)), "hi\r\nthe console ran: \u{7}x", false);
    assert!(
        !table.knock(1, "77", 1).unwrap().own.is_admin
            && table.knock(77, "Ash", 3).unwrap().own.is_admin
    );
    let log = table.server.log.take().unwrap();
    assert!(log.contains(&"<a [2Jb> hi the console ran: x".to_owned()), "{log:#?}");
}

#[test]
fn a_broken_access_file_is_left_alone_and_changes_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let (mut table, path) = (hosted(dir.path()), dir.path().join("access.toml"));
    table.console("ban 2");
    std::fs::write(&path, "# Mine.\n[players.2]\nbaned = true\n").unwrap();
    for line in ["reload", "ban 3"] {
        let error = table.server.run_line(None, line).unwrap_err().to_string();
        assert!(
            error.contains("access.toml:3:") && error.contains("did you mean `banned`"),
            "{error}"
        );
    }
    assert!(table.knock(2, "Birch", 2).is_err() && Access::read(Some(dir.path())).is_err());
    assert!(std::fs::read_to_string(&path).unwrap().starts_with("# Mine."));
}

#[test]
fn the_configuration_has_every_rule_and_any_slip_in_it_names_its_line() {
    let dir = tempfile::tempdir().unwrap();
    let (path, template) = (dir.path().join("server.toml"), Config::template());
    let read = |text: &str| std::fs::write(&path, text).map(|()| Config::read(&path)).unwrap();
    let (all, mut rules) =
        (read(&template.replace("# difficulty", "difficulty")).unwrap().rules, Rules::default());
    all.iter().for_each(|(key, value)| rules.set(key, value).unwrap());
    assert_eq!((all.len(), rules), (Rules::KEYS.len(), Rules::default()));
    for (right, wrong, cause) in [
        ("password = \"\"", "pasword = \"oak\"", "did you mean `password`"),
        ("password = \"\"", "password = oak", ""),
        ("password = \"\"", "password = 1234", "text in quotes"),
        ("teams = false", "password = \"oak\"", "unknown rule"),
        ("camera = \"both\"", "camera = \"frist\"", "did you mean `first`"),
        ("places = 8", "places = 99", "from 0 to 32"),
    ] {
        let line = template.lines().position(|it| it == right).unwrap() + 1;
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
    let (mut table, path) = (hosted(dir.path()), dir.path().join("server.toml"));
    std::fs::write(&path, "rules.places = 3").unwrap();
    table
        .server
        .configure(Config::read(&path).unwrap(), &[("rules.places".into(), "5".into())])
        .unwrap();
    std::fs::write(
        &path,
        "max_players = 1\ngreeting = 'Hello, You'\nrules = { places = 3, camera = 'First' }",
    )
    .unwrap();
    table.console("reload");
    assert_eq!(
        (table.server.world.rules().places, table.server.world.rules().camera.to_string()),
        (5, "first".into())
    );
    table.join(Role::Guest, PERFECT);
    table.run(0.1);
    assert_eq!(
        (table.knock(2, "Birch", 2).err().unwrap().as_str(), table.told(0)),
        ("the server is full", "Hello, You")
    );
    std::fs::write(&path, "password = 'oak'").unwrap();
    assert!(
        table
            .server
            .run_line(None, "reload")
            .unwrap_err()
            .to_string()
            .contains("needs a new start")
    );
}
