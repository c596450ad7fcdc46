//! A dedicated server as a host runs it, and the modding page as a modder follows it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::{launch, nightglass, open_picture, root, share_changed, wait_until};
use crate::together::ConsoleProcess;

/// The page's blocks of code in this language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let page = fs::read_to_string(root().join("docs").join(page)).unwrap();
    page.split("```")
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .map(String::from)
        .collect()
}

fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

#[test]
fn a_host_configures_a_server_adds_a_plugin_and_bans_a_player_for_good() {
    let dir = tempfile::tempdir().unwrap();
    let (dir, config) = (dir.path(), dir.path().join("server.toml"));
    drop(ConsoleProcess::server(dir, "--mode range", Stdio::null()));
    assert!(fs::read_to_string(&config).unwrap().contains("\nfriendly_fire = false\n"));
    let [example, access] = &blocks("hosting.md", "toml")[..] else { panic!() };
    write(&config, example.replace("password", "passwrod"));
    assert!(
        ConsoleProcess::start(dir, "serve --bind 127.0.0.1:0", Stdio::null())
            .failure()
            .contains("server.toml:1: passwrod:")
    );

    write(&config, example);
    write(&dir.join("access.toml"), access);
    let (mut server, address) = ConsoleProcess::server(dir, "--mode range", Stdio::piped());
    assert!(ConsoleProcess::client(dir, &address, "").failure().contains("needs a password"));
    let mut ash = ConsoleProcess::client(dir, &address, "--password oak --identity ash");
    assert_eq!(ash.ask("get rules.camera")["value"], "first");
    fs::copy(dir.join("plugins/examples/kits.rhai"), dir.join("plugins/kits.rhai")).unwrap();
    assert_eq!(server.ask("reload\nplugins")["plugins"][0]["commands"], json!(["kit"]));
    ash.tell("/kit builder");
    ash.state_when("the kit comes", |state| state["inventory"][0]["item"] == "hammer");
    ash.tell("wait 50");
    server.tell("ban ash no reason");
    assert!(ash.failure().contains("banned from the server: no reason"));
    server.quit();

    let (mut server, address) = ConsoleProcess::server(dir, "", Stdio::piped());
    assert!(
        ConsoleProcess::client(dir, &address, "--password oak --identity ash")
            .failure()
            .contains("banned")
    );
    assert_eq!(server.ask("access")["players"]["4010346209040190915"]["admin"], true);
    assert!(dir.join("worlds/main.world").exists());
    assert!(
        fs::read_to_string(dir.join("logs/server.log"))
            .unwrap()
            .contains("Z the console ran: ban ash no reason\n")
    );
}

#[test]
fn a_servers_input_lists_pieces_waits_and_names_the_line_that_it_refuses() {
    let typed = "township 20 70 30\npieces\nwait 0.5\nstate\nequip pistol\nhelp\nquit\n";
    let flags = "serve --mode range --bind 127.0.0.1:0 --data-dir .";
    let outcome = launch(&flags.split(' ').collect::<Vec<_>>(), typed, &[]).succeeded();
    let lines: Vec<&str> = outcome.out.lines().collect();
    let [pieces, state] = [1, 2].map(|at| serde_json::from_str::<Value>(lines[at]).unwrap());
    assert_eq!(pieces["pieces"].as_array().unwrap().len(), 20);
    assert!(state["tick_ms"].is_object(), "ticks ran meanwhile");
    assert!(outcome.errors.contains("standard input:5: that is for a player"));
    let is_listed = |name: &str| lines.iter().any(|line| line.starts_with(name));
    assert_eq!(["ban ", "wait ", "equip "].map(is_listed), [true, true, false]);
}

#[test]
#[ignore = "needs NIGHTGLASS_SAMPLES"]
fn the_modding_page_makes_a_rifle_a_hat_and_a_map_from_public_samples() {
    let dir = tempfile::tempdir().unwrap();
    let stranger = tempfile::tempdir().unwrap();
    let dir = dir.path();
    let samples = PathBuf::from(std::env::var("NIGHTGLASS_SAMPLES").unwrap());
    for (from, to) in [
        ("kenney-fps/blaster.glb", "models/blaster.glb"),
        ("kenney-fps/Textures/colormap.png", "models/Textures/colormap.png"),
        ("sounds/blaster.ogg", "sounds/blaster.ogg"),
        ("heightmaps/derived-swabian-alb-16bit.png", "maps/heights.png"),
    ] {
        write(
            &dir.join("mods/valley").join(to),
            fs::read(samples.join("modder").join(from)).unwrap(),
        );
    }
    for block in blocks("modding.md", "toml") {
        write(&dir.join(&block.lines().next().unwrap()[2..]), &block);
    }
    let commands =
        blocks("modding.md", "sh").concat().replace("nightglass ", "").replace("--data-dir .", "");
    let [check, serve, _] = commands.lines().collect::<Vec<_>>()[..] else { panic!() };
    let checked = nightglass(dir).args(check.split(' ')).output().unwrap();
    assert!(checked.status.success(), "{}", String::from_utf8_lossy(&checked.stdout));

    let flags =
        format!("{} --set rules.places=0 --world a.world", serve.strip_prefix("serve").unwrap());
    let (mut server, address) = ConsoleProcess::server(dir, &flags, Stdio::piped());
    let refusal = ConsoleProcess::client(stranger.path(), &address, "").failure();
    assert!(
        refusal.contains("item `blaster` of the mod `valley`")
            && refusal.contains("Get the host's mods"),
        "{refusal}"
    );
    let mut ash = ConsoleProcess::client(dir, &address, "--identity ash --size 320x180 --tier low");
    // Past the first seconds of a life, a loadout waits for the next.
    ash.ask("loadout gentleman\nstate");
    server.tell("damage 999 ash");
    ash.state_when("they die", |state| state["player"]["alive"] == false);
    let state = wait_until("the loadout is theirs", || {
        Some(ash.ask("tap use\nwait 0.1\nstate")).filter(|state| {
            state["weapon"]["item"] == "blaster" && state["player"]["alive"] == true
        })
    });
    assert_eq!(
        [&state["map"], &state["weapon"]["sight"], &state["wardrobe"]["hat"]["item"]],
        ["valley", "scope_4x", "top_hat"]
    );
    ash.ask("look 0 120\nwait 1\nscreenshot hip.png\npress aim\nwait 1\nscreenshot aimed.png\nwait 1\ntap fire\nstate");
    let state = ash.state_when("the shot lands", |state| !state["weapon"]["last_hit"].is_null());
    assert_eq!(state["weapon"]["ammo"], 9);
    assert!(
        share_changed(
            &open_picture(&dir.join("hip.png")),
            &open_picture(&dir.join("aimed.png")),
            20
        ) > 0.3
    );

    server.quit();
    let (_server, address) = ConsoleProcess::server(dir, "--world a.world", Stdio::null());
    assert_eq!(ConsoleProcess::client(dir, &address, "").ask("state")["map"], "valley");
}
