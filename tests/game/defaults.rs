//! With no option given, nothing is lost and no secret is shown.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::{each, launch, nightglass, root, vector};
use crate::saving::{everything, play};
use crate::together::ConsoleProcess;

fn write(dir: &Path, file: &str, contents: &str) {
    fs::create_dir_all(dir.join(file).parent().unwrap()).unwrap();
    fs::write(dir.join(file), contents).unwrap();
}

/// Standard output, or else standard error.
fn tool(dir: &Path, arguments: &str) -> Result<String, String> {
    let output = nightglass(dir).args(arguments.split(' ')).output().unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(out) } else { Err(out + errors.as_str()) }
}

/// The time of day that a server starts with, after which it sets another and quits.
fn time_at_start(dir: &Path, flags: &str, first: &str) -> String {
    let mut server = ConsoleProcess::server(dir, flags, Stdio::piped()).0;
    let time =
        server.ask(&format!("{first}\nstate\ntime 03:00"))["time"].as_str().unwrap().to_owned();
    server.quit();
    time
}

#[test]
fn survival_is_saved_however_a_server_comes_to_it_unless_it_is_told_not_to() {
    let dir = tempfile::tempdir().unwrap();
    let is_resumed =
        |flags: &str, first: &str| time_at_start(dir.path(), flags, first).starts_with("03:");
    assert!(!is_resumed("--mode survival --no-save", "") && !dir.path().join("worlds").exists());
    assert!(!is_resumed("--mode range", "mode survival"));
    assert!(is_resumed("--mode survival", "") && is_resumed("--mode range", "mode survival"));
    assert!(
        !is_resumed("--mode survival --no-save", "") && !is_resumed("--mode survival --seed 5", "")
    );
}

#[test]
fn the_service_uses_the_configurations_world_and_its_own_only_if_there_is_none() {
    let unit = fs::read_to_string(root().join("scripts/nightglass.service")).unwrap();
    let flags =
        unit.lines().find_map(|line| line.split_once("--data-dir /var/lib/nightglass ")).unwrap().1;
    for (config, world) in [("world = 'mine.world'", "mine.world"), ("world = ''", "main.world")] {
        let dir = tempfile::tempdir().unwrap();
        write(dir.path(), "server.toml", config);
        time_at_start(dir.path(), &flags.replace("/var/lib/nightglass/", ""), "");
        let worlds = ["mine.world", "main.world"]
            .map(|name| dir.path().join(name).exists() == (name == world));
        assert_eq!(worlds, [true; 2]);
    }
}

#[test]
fn a_base_that_was_destroyed_many_restarts_ago_is_listed_and_restored() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    play(dir, "", "township 20 70 30").succeeded();
    play(dir, "", &"explode 70 2 30 40;".repeat(60)).succeeded();
    for _ in 0..12 {
        play(dir, "", "").succeeded();
    }
    let listed = tool(dir, "world list a.world --json").unwrap();
    let lines: Vec<Value> =
        listed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        lines[0]["pieces"].as_u64() < Some(20)
            && lines[0]["saved_at"].as_str().unwrap().ends_with('Z')
    );
    let whole = lines.iter().find(|backup| backup["pieces"] == 20).unwrap();
    assert_eq!((&whole["ok"], &whole["players"]), (&json!(true), &json!(1)));
    let restored = tool(dir, &format!("world restore a.world {}", whole["name"].as_str().unwrap()));
    assert!(restored.unwrap().contains("-replaced"));
    assert!(tool(dir, "world check a.world").unwrap().contains("20 piece(s), 1 player(s)"));
    write(dir, "a.world", "ruined");
    assert!(tool(dir, "world check a.world").unwrap_err().contains("world list"));
    assert!(tool(dir, "world list b.world").unwrap_err().contains("there is no world"));
}

#[test]
fn a_backup_that_cannot_be_written_fails_the_run() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir_all(dir.path().join("a.world.backup1/full")).unwrap();
    let outcome = play(dir.path(), "", "give axe");
    assert!(
        outcome.code == Some(1) && outcome.errors.contains("saved, but not backed up"),
        "{}",
        outcome.errors
    );
}

#[test]
fn a_world_is_refused_on_other_ground_until_that_is_accepted_and_then_nobody_falls() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    let lay_ground = |height: u32| {
        let map = format!(
            "name = 'Mesa'\ngravity = 25\njump_height = 1.1\nspawns = [{{ at = [0, 0], yaw = 0 }}]\n\
             [terrain]\ncenter = [0, 0]\ncells = 32\ncell_size = 4\n\
             shape.heightmap = {{ file = 'flat.png', black = {height}, white = 200 }}"
        );
        write(dir, "mods/mesa/maps/mesa.toml", &map);
        image::GrayImage::new(4, 4).save(dir.join("mods/mesa/maps/flat.png")).unwrap();
    };
    lay_ground(60);
    play(dir, "", "mode survival mesa;teleport 9 60 9;give axe;mode range").succeeded();
    for height in [5, 90] {
        lay_ground(height);
        assert!(play(dir, "", "mode survival").errors.contains("nightglass world accept-ground"));
        tool(dir, "world accept-ground a.world").unwrap();
        let states = play(dir, "", "mode survival;wait 4;state").succeeded().lines();
        assert_eq!(
            vector(&states[0]["player"]["position"]).round(),
            [9.0, height as f32, 9.0].into()
        );
        assert_eq!(
            (everything(&states), &states[0]["player"]["health"]),
            (vec!["axe"], &json!(100.0))
        );
    }
    lay_ground(60);
    let before = fs::read(dir.join("a.world")).unwrap();
    assert!(
        play(dir, "", "").errors.contains("accept-ground")
            && fs::read(dir.join("a.world")).unwrap() == before
    );
    write(
        dir,
        "mods/mesa/maps/mesa.toml",
        &fs::read_to_string(dir.join("mods/mesa/maps/mesa.toml"))
            .unwrap()
            .replace("= 32", "= 100000"),
    );
    assert!(tool(dir, "check mods").unwrap_err().contains("from 32 to 1024"));
}

#[test]
fn a_plugins_file_is_taken_into_the_world_once_and_a_kill_undoes_a_kit_with_its_wait() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    write(
        dir,
        "plugins/kits.rhai",
        &fs::read_to_string(root().join("assets/plugins/kits.rhai")).unwrap(),
    );
    write(dir, "plugins/notes.rhai", r#"print(load("n")); save("n", load("n") + 1);"#);
    write(dir, "plugins/notes.store.json", r#"{ "n": 41 }"#);
    assert!(play(dir, "", "").succeeded().errors.contains("[notes] 41"));
    let mut game = ConsoleProcess::start(dir, "run - --world a.world", Stdio::piped());
    assert!(everything(&[game.ask("kit builder\nstate")]).contains(&"hammer"));
    std::thread::sleep(std::time::Duration::from_secs(3));
    drop(game);
    let after = play(dir, "", "state;kit builder;state").succeeded();
    let has_it = after.lines().into_iter().map(|state| everything(&[state]).contains(&"hammer"));
    assert!(has_it.eq([false, true]) && after.errors.contains("[notes] 42"), "{}", after.errors);
    assert!(play(dir, "", "kit builder").errors.contains("again in 1440 min"));
}

#[test]
fn a_past_player_comes_back_over_a_socket_and_is_found_by_name_in_the_world() {
    let dir = tempfile::tempdir().unwrap();
    let (mut server, address) =
        ConsoleProcess::server(dir.path(), "--mode range --world a.world", Stdio::piped());
    let mut ash = ConsoleProcess::client(dir.path(), &address, "--identity ash");
    ash.ask("state");
    server.ask("give axe 1 ash\nstate");
    server.quit();
    fs::remove_file(dir.path().join("visitors.json")).unwrap();
    let (mut server, address) =
        ConsoleProcess::server(dir.path(), "--world a.world", Stdio::piped());
    let admins = server.ask("admin ASH\naccess")["players"].as_object().unwrap().clone();
    let state = ConsoleProcess::client(dir.path(), &address, "--identity ash").ask("state");
    assert!(admins.contains_key(state["player"]["id"].as_str().unwrap()));
    assert_eq!(each(&[state], "/inventory/0/item"), json!(["axe"]));
}

#[test]
fn a_configuration_that_is_missing_or_empty_stops_the_start() {
    for (file, flags, why) in [
        ("other.toml", "--config sever.toml", "cannot read sever.toml"),
        ("server.toml", "", "server.toml:1:"),
        ("access.toml", "", "access.toml:1:"),
    ] {
        let dir = tempfile::tempdir().unwrap();
        write(dir.path(), file, "");
        let arguments = format!("serve --bind 127.0.0.1:0 {flags}");
        assert!(
            ConsoleProcess::start(dir.path(), &arguments, Stdio::null()).failure().contains(why),
            "{file}"
        );
        assert!(!dir.path().join("sever.toml").exists());
    }
}

#[test]
fn a_password_can_come_from_a_file_or_the_environment() {
    let dir = tempfile::tempdir().unwrap();
    write(dir.path(), "secret", "\u{feff}oak tree \r\n");
    let (_server, address) =
        ConsoleProcess::server(dir.path(), "--mode range --password-file secret", Stdio::null());
    for (password, code) in [("oak tree", 0), ("", 1)] {
        let arguments = ["run", "-", "--connect", &address, "--data-dir", "."];
        assert_eq!(launch(&arguments, "", &[("NIGHTGLASS_PASSWORD", password)]).code, Some(code));
    }
    write(dir.path(), "secret", "\n");
    assert!(tool(dir.path(), "serve --password-file secret").unwrap_err().contains("empty"));
}

#[test]
#[cfg(unix)]
fn what_holds_a_secret_can_be_read_only_by_its_owner() {
    use std::os::unix::fs::PermissionsExt;
    let dir = tempfile::tempdir().unwrap();
    let mode = |file: &str| dir.path().join(file).metadata().unwrap().permissions().mode() & 0o777;
    time_at_start(dir.path(), "--mode range --world a.world", "ban 7");
    for file in [
        "server.toml",
        "access.toml",
        "keys/server.key",
        "logs/server.log",
        "a.world",
        "a.world.backup1",
    ] {
        assert_eq!(mode(file), 0o600, "{file}");
    }
    write(dir.path(), "server.toml", "password = 'oak'");
    fs::set_permissions(dir.path().join("server.toml"), fs::Permissions::from_mode(0o644)).unwrap();
    time_at_start(dir.path(), "--mode range", "");
    assert_eq!(mode("server.toml"), 0o600);
}

#[test]
fn a_server_whose_output_nobody_reads_goes_on_and_saves() {
    use std::io::Write;
    let dir = tempfile::tempdir().unwrap();
    let arguments = "serve --mode range --world a.world --bind 127.0.0.1:0 --data-dir .";
    let mut command = nightglass(dir.path());
    command
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut server = command.spawn().unwrap();
    let noise = format!("{}\nhelp\n", "x".repeat(1000)).repeat(3000);
    server
        .stdin
        .take()
        .unwrap()
        .write_all(format!("{noise}township 5 70 30\nquit\n").as_bytes())
        .unwrap();
    assert!(crate::harness::wait_until("it ends", || server.try_wait().unwrap()).success());
    assert!(tool(dir.path(), "world check a.world").unwrap().contains("5 piece(s)"));
}

#[test]
fn check_reads_each_file_of_a_data_folder_as_what_it_is() {
    let dir = tempfile::tempdir().unwrap();
    for (file, right, wrong, why) in [
        ("settings.toml", "[camera]\nfov = 90", "[camera]\nfov = 900", "settings.toml:2:"),
        ("profile-ash.toml", "name = 'Ash'\nface = 'calm'", "face = 'clam'", "did you mean `calm`"),
        ("network.toml", "[servers]", "[servers", "network.toml:1:"),
        ("second.toml", "password = 'oak'", "[camera]\nfov = 90", "unknown key"),
    ] {
        write(dir.path(), file, right);
        assert_eq!(tool(dir.path(), &format!("check {file}")), Ok(format!("{file}: ok\n")));
        write(dir.path(), file, wrong);
        assert!(tool(dir.path(), &format!("check {file}")).unwrap_err().contains(why), "{file}");
    }
}

#[test]
#[ignore = "takes half a minute"]
fn bots_end_when_their_time_is_up_even_among_more_zombies_than_they_can_keep_up_with() {
    let dir = tempfile::tempdir().unwrap();
    let (mut server, address) =
        ConsoleProcess::server(dir.path(), "--mode survival --no-save", Stdio::piped());
    let mut ash = ConsoleProcess::client(dir.path(), &address, "--identity ash");
    ash.ask("state");
    server.ask("teleport 246 3.5 319 ash\nhorde 500 ash\nhorde 500 ash\nstate");
    let bots = ConsoleProcess::start(
        dir.path(),
        &format!("bots --connect {address} --count 60 --seconds 5"),
        Stdio::piped(),
    );
    assert_eq!(bots.answer()["bots"], 60);
}

#[test]
fn a_world_is_not_played_as_a_stranger_because_the_players_key_is_damaged() {
    let dir = tempfile::tempdir().unwrap();
    write(dir.path(), "keys/player.key", "oops");
    let outcome = play(dir.path(), "", "state");
    assert!(
        outcome.code == Some(1) && outcome.errors.contains("restore the file"),
        "{}",
        outcome.errors
    );
}
