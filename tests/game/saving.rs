//! Worlds that outlast the process, however it ends.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{ProgramOutput, each, launch, root, run, vector};
use crate::together::ConsoleProcess;

pub fn play(dir: &Path, flags: &str, script: &str) -> ProgramOutput {
    let world = dir.join("a.world");
    let dir = dir.to_str().unwrap();
    let arguments = ["run", "-", "--data-dir", dir, "--world", world.to_str().unwrap()];
    launch(
        &arguments.into_iter().chain(flags.split_whitespace()).collect::<Vec<_>>(),
        &script.replace(';', "\n"),
        &[],
    )
}

/// All that the players in `states` carry or wear and all that lies about, by name.
pub fn everything(states: &[Value]) -> Vec<&str> {
    let lists =
        states.iter().map(|state| &state["inventory"]).chain([&states[0]["world"]["items"]]);
    let worn = states.iter().flat_map(|state| state["wardrobe"].as_object().unwrap().values());
    let all = lists.flat_map(|list| list.as_array().unwrap()).chain(worn);
    let mut names: Vec<&str> = all.filter_map(|stack| stack["item"].as_str()).collect();
    names.sort_unstable();
    names
}

/// Each kit is one round, and the store counts them.
const KITS: &str = r#"
    command("kit", "", |player| { player.give("rifle_rounds"); save("given", (load("given") ?? 0) + 1); });
    command("tally", "", |player| player.tell(`${load("given") ?? 0}`));"#;
const ITEMS: [&str; 4] = ["axe", "daypack", "helmet", "red_dot"];

/// Has two players drop all that they hold, and then pass it to and fro while a third takes kits.
fn trading(states: &[Value]) -> String {
    let mut script = String::new();
    for (seat, state) in (1..).zip(states) {
        script += &format!("seat {seat}\nlook 0 180\n");
        for held in state["inventory"].as_array().unwrap() {
            script += &format!("drop {}\n", held["item"].as_str().unwrap());
        }
    }
    let round = |seat: u8| {
        let [take, drop] =
            ["take", "drop"].map(|verb| ITEMS.map(|item| format!("{verb} {item}\n")).concat());
        format!(
            "seat 3\nkit\nwait 1\nseat {seat}\n{take}wear helmet\nwear daypack\nunwear hat\nunwear backpack\nsave\n{drop}"
        )
    };
    script + [round(1), round(2)].concat().repeat(100).as_str()
}

/// Returns how many kits were given.
fn kill_repeatedly(kills: std::ops::Range<u64>) -> u64 {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("plugins")).unwrap();
    fs::write(dir.path().join("plugins/kits.rhai"), KITS).unwrap();
    let gifts = ITEMS.map(|item| format!("give {item};")).concat();
    let setup = format!("{gifts}seat 2;teleport 0 0 0");
    play(dir.path(), "--players 3", &setup).succeeded();
    let mut holders = std::collections::BTreeSet::new();
    let mut confirmed = 0;
    for kill in kills.start..=kills.end {
        let flags = "run - --players 3 --world a.world --set rules.autosave_seconds=0.02";
        let mut game = ConsoleProcess::start(dir.path(), flags, Stdio::piped());
        let states =
            game.ask_each("wait 0.1\nstate\nseat 2\nstate\nseat 3\ntally\nwait 0.1\nstate", 3);
        let stacks = states[2]["inventory"].as_array().unwrap().iter();
        let rounds: u64 = stacks.map(|stack| stack["count"].as_u64().unwrap()).sum();
        let tally = states[2]["chat"].as_array().unwrap().last().unwrap().as_str().unwrap();
        assert_eq!(everything(&states[..2]), ITEMS, "after kill {kill}");
        assert!(
            tally.rsplit(' ').next() == Some(&rounds.to_string()) && rounds >= confirmed,
            "{kill}: {tally}"
        );
        holders.insert(each(&states[..2], "/inventory").to_string());

        game.ask("kit\nsave\nstate");
        confirmed = rounds + 1;
        game.tell(&trading(&states[..2]));
        // The moments are spread by a fixed rule, and fall in and between the saves.
        std::thread::sleep(Duration::from_micros(kill * 7919 % 1009 * 120));
        let errors = game.errors();
        assert!(!errors.contains("warning") && !errors.contains("error"), "{kill}: {errors}");
    }
    assert!(holders.len() >= 4, "the items hardly moved: {holders:?}");
    confirmed
}

/// `scripts/soak kills` asks for more.
#[test]
#[ignore = "takes a minute"]
fn kills_while_items_change_hands_and_a_plugin_gives_kits_lose_and_double_nothing() {
    const KILLS_A_WORLD: u64 = 50;
    let kills = std::env::var("NIGHTGLASS_SOAK_COUNT").map_or(100, |count| count.parse().unwrap());
    let firsts = (0..kills).step_by(KILLS_A_WORLD as usize);
    let kits: u64 = firsts.map(|first| kill_repeatedly(first..first + KILLS_A_WORLD)).sum();
    println!("{}", json!({ "kills": kills.next_multiple_of(KILLS_A_WORLD), "kits": kits }));
}

#[test]
#[cfg(unix)]
fn a_server_and_a_script_each_save_on_sigint_sigterm_and_sighup_and_refuse_a_second_opener() {
    for signal in ["-INT", "-TERM", "-HUP"] {
        let dir = tempfile::tempdir().unwrap();
        let mut script = ConsoleProcess::start(dir.path(), "run - --world a.world", Stdio::piped());
        let id = script.ask("give axe\nstate")["player"]["id"].clone();
        assert!(play(dir.path(), "", "").errors.contains("has it open"));
        script.stop_with(signal);

        let flags = format!("--world a.world --admin {}", id.as_str().unwrap());
        let (mut server, address) = ConsoleProcess::server(dir.path(), &flags, Stdio::null());
        let mut client = ConsoleProcess::client(dir.path(), &address, "");
        client.ask("save\ngive beans\nteleport 0 0 -7\nstate");
        server.stop_with(signal);
        let states = play(dir.path(), "", "state").succeeded().lines();
        assert_eq!(
            (everything(&states), vector(&states[0]["player"]["position"]).z),
            (vec!["axe", "beans"], -7.0)
        );
    }
}

#[test]
#[cfg(unix)]
fn a_full_disk_keeps_the_last_save_and_says_so() {
    let dir = tempfile::tempdir().unwrap();
    play(dir.path(), "", "give axe").succeeded();
    fs::write(dir.path().join("script"), "give beans\nsave\n").unwrap();
    // No file may grow past a few kilobytes, so neither may the journal.
    let limited = [
        "-c",
        r#"ulimit -f 8; exec "$0" run script --data-dir . --world a.world"#,
        env!("CARGO_BIN_EXE_nightglass"),
    ];
    let output =
        std::process::Command::new("sh").args(limited).current_dir(dir.path()).output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(
        errors.contains("script:2: the world was not saved: the disk is full")
            && output.status.code() == Some(1),
        "{errors}"
    );
    let after = play(dir.path(), "", "state").succeeded();
    assert_eq!((everything(&after.lines()), after.errors.as_str()), (vec!["axe"], ""));
}

#[test]
fn a_damaged_world_opens_from_its_backup_with_a_notice() {
    let dir = tempfile::tempdir().unwrap();
    play(dir.path(), "", "give axe").succeeded();
    fs::write(dir.path().join("a.world"), [0xa5; 9000]).unwrap();
    let after = play(dir.path(), "", "state").succeeded();
    assert!(
        everything(&after.lines()) == ["axe"] && after.errors.contains("a.world.damaged1"),
        "{}",
        after.errors
    );
    assert!(launch(&["run", "-"], "save", &[]).errors.contains("--world FILE"));
}

fn install_mod(dir: &Path) {
    fs::create_dir_all(dir.join("mods/camp/items")).unwrap();
    for (id, digit, rest) in [
        (
            "cape",
            '1',
            "model = 'raincoat'\n[garment]\nslot = 'backpack'\nsound = 'zip'\npockets = [9, 9]\nstate = [7, 8]",
        ),
        ("flask", '2', "model = 'canteen'"),
    ] {
        let text = format!("name = '{id}'\nguid = '{}'\n{rest}", digit.to_string().repeat(32));
        fs::write(dir.join(format!("mods/camp/items/{id}.toml")), text).unwrap();
    }
}

#[test]
fn removing_a_mod_and_putting_it_back_loses_none_of_its_items_nor_what_they_held() {
    let dir = tempfile::tempdir().unwrap();
    install_mod(dir.path());
    let script =
        "mode survival;give cape;wear cape;give flask 2;drop flask;give red_dot 30;wait 1;state";
    let before = play(dir.path(), "", script).succeeded().lines();
    fs::remove_dir_all(dir.path().join("mods")).unwrap();
    let without = play(dir.path(), "", "wait 1;state").succeeded().lines();
    assert_eq!(everything(&without), [vec!["red_dot"; 15], vec!["unknown"]].concat());
    install_mod(dir.path());
    let after = play(dir.path(), "", "state").succeeded().lines();
    assert_eq!((everything(&after), everything(&before).len()), (everything(&before), 33));
    assert_eq!(
        after[0]["wardrobe"]["backpack"],
        json!({"item": "cape", "quality": 100, "state": [7, 8]})
    );
}

#[test]
fn joining_without_a_servers_mod_names_the_item_and_the_mod() {
    let [host, guest] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    install_mod(host.path());
    let (_server, address) = ConsoleProcess::server(host.path(), "--mode range", Stdio::null());
    let joined = launch(
        &["run", "-", "--connect", &address, "--data-dir", guest.path().to_str().unwrap()],
        "",
        &[],
    );
    assert!(
        joined.errors.contains("this game lacks the item `cape` of the mod `camp`"),
        "{}",
        joined.errors
    );
}

/// `tests/worlds/README.md` has the script that made it. Neither the file nor this test may change.
#[test]
fn a_world_of_format_1_opens_whole() {
    let dir = tempfile::tempdir().unwrap();
    let world = dir.path().join("a.world");
    fs::copy(root().join("tests/worlds/format-1.world"), &world).unwrap();
    let states = run(&["--world", world.to_str().unwrap()], "state\nmode range\nstate").lines();
    let island = &states[0];
    let range = &states[1];
    assert_eq!(
        everything(&states[..1]),
        ["beans", "carbine", "gas_mask", "headlamp", "helmet", "parka", "rifle_rounds"]
    );
    let fields = [
        "/mode",
        "/player/health",
        "/weapon/ammo",
        "/weapon/sight",
        "/wardrobe/glasses/state",
        "/wardrobe/mask/state",
        "/toggles/skin",
        "/world/items/0/item",
    ];
    assert_eq!(
        json!(fields.map(|field| island.pointer(field))),
        json!(["survival", 63.0, 29, "scope_4x", [1], [100], false, "helmet"])
    );
    let beans = json!({"item": "beans", "count": 3, "quality": 100, "state": [], "cell": [9, 4, 2], "turned": false});
    assert!(
        island["inventory"].as_array().unwrap().contains(&beans)
            && island["time"].as_str().unwrap().starts_with("21:3")
    );
    assert_eq!(
        (everything(&states[1..]), vector(&range["player"]["position"]).z),
        (vec!["axe"], -7.0)
    );
}

#[test]
fn a_world_of_format_2_opens_whole() {
    let dir = tempfile::tempdir().unwrap();
    let world = dir.path().join("a.world");
    fs::copy(root().join("tests/worlds/format-2.world"), &world).unwrap();
    let script = "wait 0.1\nstate\nget rules.difficulty\nmode range\nwait 0.1\npieces";
    let lines = run(&["--world", world.to_str().unwrap()], script).lines();
    let player = &lines[0]["player"];
    // 47, less 10 for the skill, and 5 for the goal of learning one.
    let fields =
        ["/xp", "/reputation", "/skills/stealth", "/goals/0", "/seat/role", "/seat/vehicle/kind"];
    assert_eq!(
        json!(fields.map(|field| player.pointer(field))),
        json!([42, -40, 1, "learn", "driver", "car"])
    );
    assert!(vector(&player["position"]).x < 240.0 && lines[1]["value"] == "hard");
    assert_eq!(lines[2]["pieces"][0]["item"], "wood_floor");
}

#[test]
fn a_world_of_format_3_opens_whole() {
    let dir = tempfile::tempdir().unwrap();
    fs::copy(root().join("tests/worlds/format-3.world"), dir.path().join("a.world")).unwrap();
    fs::create_dir(dir.path().join("plugins")).unwrap();
    fs::write(dir.path().join("plugins/notes.rhai"), r#"print(load("note"));"#).unwrap();
    let world = dir.path().join("a.world");
    let script = "wait 0.1\nstate\nget rules.difficulty\nmode range\nwait 0.1\npieces\nstate\nteleport 0 0 -380\nwait 1.1\nstate";
    let with_plugin = play(dir.path(), "", "").succeeded();
    assert!(with_plugin.errors.contains("[notes] kept"), "{}", with_plugin.errors);
    fs::copy(root().join("tests/worlds/format-3.world"), &world).unwrap();
    let lines = run(&["--world", world.to_str().unwrap()], script).lines();
    let fields = [
        "/player/xp",
        "/player/reputation",
        "/player/skills/stealth",
        "/wardrobe/mask/item",
        "/weapon/sight",
    ];
    // 47, less 10 for the skill, and 5 for each of three goals: learning, dressing and arming.
    assert_eq!(
        json!(fields.map(|field| lines[0].pointer(field))),
        json!([52, -40, 1, "gas_mask", "scope_4x"])
    );
    assert!(lines[1]["value"] == "hard" && lines[2]["pieces"][0]["item"] == "wood_floor");
    let player = &lines[3]["player"];
    assert!(
        vector(&player["last_death"]).x == 60.0
            && player["death_piles"][0]["seconds_left"].as_u64() > Some(1700)
    );
    assert_eq!(
        [everything(&lines[3..4]), everything(&lines[4..])],
        [vec!["axe"], vec!["axe", "helmet"]]
    );
}
