//! Plugins: their events, calls and limits, and the two that ship.

use glam::Vec3;
use tempfile::TempDir;

use super::*;
use crate::base::AssetFolder;
use crate::sim::building::PlacementPose;
use crate::sim::{CharacterFeature, CommandButton, CosmeticToggle, Permission};

/// Starts the range with these plugins, an admin and a guest.
fn with_plugins(plugins: &[(&str, &str)]) -> (TestGame, TempDir) {
    let dir = tempfile::tempdir().unwrap();
    for (name, script) in plugins.iter() {
        std::fs::write(dir.path().join(format!("{name}.rhai")), script).unwrap()
    }
    (restarted(&dir), dir)
}

fn restarted(dir: &TempDir) -> TestGame {
    let mut game = TestGame::of(GameMode::Range, &[]);
    game.server.start_plugins(dir.path()).unwrap();
    for role in [PlayerRole::Admin, PlayerRole::Guest] {
        game.join(role, PERFECT);
    }
    game.run(0.1);
    game
}

fn shipped(name: &str) -> (TestGame, TempDir) {
    with_plugins(&[(
        name,
        &AssetFolder::built_in_assets().read_text(&format!("plugins/{name}.rhai")).unwrap(),
    )])
}

impl TestGame {
    /// Returns the lines that the plugin `a` has printed since the last call.
    fn printed(&mut self) -> Vec<String> {
        assert_eq!(self.server.log.player_notices, [""; 0]);
        let log = log_capture::take();
        log.iter().filter_map(|line| line.strip_prefix("[a] ")).map(String::from).collect()
    }

    fn count(&mut self, client: usize, item: &str) -> u16 {
        let guid = Content::shared().guid(item);
        let all = self.player(client).gear.inventory.entries();
        all.iter().filter(|entry| entry.item.guid == guid).map(|entry| entry.item.count).sum()
    }

    fn feet(&mut self, client: usize) -> Vec3 {
        self.player(client).pawn.motion.position.round()
    }
}

#[test]
fn a_plugin_hears_every_event() {
    let script = r#"
        for event in ["join", "leave", "respawn"] { let name = event; on(name, |it| print(`${name} ${it}`)); }
        on("chat", |it, text| { print(`${it}: ${text}`); if "spam" in text { refuse("no spam") } });
        on("damage", |it, amount, cause, by| print(`${it} lost ${amount.to_int()} to ${cause} ${by == ()}`));
        on("death", |it, cause, by| print(`${it} died of ${cause} by ${by}`));
        on("clothing", |it, slot, garment| print(`${it} ${slot} ${garment?.item}`));
        on("Hat", || print("a hat"));
        on("toggle", |it, name, is_on| print(`${it} ${name} ${is_on}`));"#;
    let (mut game, _dir) = with_plugins(&[("a", script)]);
    game.say(1, "hello").unwrap();
    assert_eq!((game.say(1, "spam"), game.last_chat_line(0)), (Err("no spam".to_owned()), "hello"));
    game.admin(0, "give helmet;give headlamp;damage 7 p2");
    game.run_gameplay(0, "wear helmet;wear headlamp;unwear hat;toggle skin off");
    let events = [
        "join P1",
        "join P2",
        "P2: hello",
        "P2: spam",
        "P2 lost 7 to command true",
        "P1 hat helmet",
        "a hat",
        "P1 glasses headlamp",
        "P1 hat",
        "a hat",
        "P1 skin false",
    ];
    assert_eq!(game.printed(), events);
    game.admin(0, "teleport 70 0 30 p2;explode 70 1 30 3");
    game.commands[1].pressed = [CommandButton::Jump].into_iter().collect();
    game.run(11.0);
    game.clients.pop();
    game.run(0.1);
    assert_eq!(game.printed()[1..], ["P2 died of blast by P1", "respawn P2", "leave P2"]);
}

#[test]
fn a_vetoed_build_keeps_the_piece_and_says_why() {
    let script = r#"on("build", |it, item, at| if at[0] > 60 { refuse(`no ${item} here`) }); on("built", |it, item| print(item));"#;
    let (mut game, _dir) = with_plugins(&[("a", script)]);
    game.arm(0, "wood_floor");
    for (x, answer, left) in
        [(70.0, Err(RequestRefusal::BadCommand("no wood_floor here".into())), 1), (50.0, Ok(()), 0)]
    {
        game.admin(0, &format!("teleport {x} 0 36"));
        let plan = PlacementPose { position: Vec3::new(x, 0.3, 31.0), yaw: 0.0 };
        assert_eq!(game.request(0, PlayerRequest::Build(plan)).0, answer);
        game.run(1.5);
        assert_eq!(game.count(0, "wood_floor"), left);
    }
    assert_eq!(game.printed(), ["wood_floor"]);
}

#[test]
fn a_plugin_finds_players_and_acts_on_them() {
    let script = r#"
        admin_command("do", "", |caller, words| {
            let it = find_player(words[0]);
            it.teleport([70, 0, 30.0]);
            it.give("beans", 2);
            it.add_reputation(-9);
            for name in ["free_camera", "workzone", "spectator_stats", "supporter"] { it.grant(name); }
            it.revoke("workzone");
            it.set_toggle("mythic", false);
            it.set_face("cheerful");
            it.tell("done");
            print([players().len(), players_within(it.position, 5).len(), it.reputation, it.has("workzone"), it.shows("mythic")]);
            print([player_by_id(it.id), player_by_connection(1), nearest_player([70, 0, 33], 9)].all(|other| other == it));
            print([player_by_id("9"), nearest_player([0, 900, 0], 9), it.worn("hat"), it.face]);
        });"#;
    let (mut game, _dir) = with_plugins(&[("a", script)]);
    assert_eq!(game.say(1, "/do p2"), Err(RequestRefusal::NotAdmin.to_string()));
    assert_eq!(game.say(0, "/do p"), Err("`p` fits several players: P1, P2".to_owned()));
    game.say(0, "/DO p2").unwrap();
    assert_eq!(game.printed(), ["[2, 1, -9, false, false]", "true", "[(), (), (), \"cheerful\"]"]);
    assert_eq!((game.feet(1), game.count(1, "beans")), (Vec3::new(70.0, 0.0, 30.0), 2));
    let granted: Vec<_> = game.clients[1].permissions().iter().collect();
    assert_eq!(
        granted,
        [Permission::FreeCamera, Permission::SpectatorStats, Permission::Supporter]
    );
    assert!(
        !game.clients[1].gear.wardrobe.toggles.is_on(CosmeticToggle::Mythic)
            && game.player(1).character.pick(CharacterFeature::Face) > 0
    );
    assert!(
        game.last_chat_line(1) == "done"
            && game.last_chat_line(0) != "done"
            && game.clients[1].plugin_commands.contains_key("do")
    );
}

#[test]
fn timers_keep_time_and_reloading_runs_the_new_script_on_the_old_store() {
    let script = r#"let ticking = every(1, || save("n", #{ n: (load("n")?.n ?? 0) + 1 })); after(3.5, || cancel(ticking));"#;
    let (mut game, dir) = with_plugins(&[("a", script)]);
    game.run(6.0);
    std::fs::write(dir.path().join("a.rhai"), r#"print([load("n").n, saved_keys()]);"#).unwrap();
    game.admin(0, "reload");
    assert_eq!(game.printed(), ["[3, [\"n\"]]"]);
}

#[test]
fn a_plugin_that_fails_or_passes_a_limit_is_switched_off_with_its_line_and_the_rest_go_on() {
    let faults = [
        ("loop {}", "steps"),
        ("try { loop {} } catch {}", "steps"),
        ("loop { it.health; }", "steps"),
        ("let text = \"\"; loop { text.pad(9, \"\"); }", "steps"),
        ("let text = \"\"; text.pad(200000, 'a'); text.replace(\"a\", `${text}`);", "too large"),
        ("let all = [1]; loop { all += all; }", "too large"),
        ("let text = \"a\"; loop { text += text; }", "too large"),
        ("deeper(1)", "overflow"),
        ("loop { after(9, || 1); }", "1000 listeners"),
        ("let big = \"\"; big.pad(200000, 'a'); for n in 0..9 { save(`${n}`, big); }", "1 MiB"),
        ("sleep(9)", "would stop the game"),
        ("it.give(\"carbin\")", "did you mean `carbine`"),
        ("it.teleport([0, 0.0 / 0.0, 0])", "not a number"),
        ("it.fly()", "fly"),
        ("import \"x\";", ""),
        ("eval(\"1\")", ""),
        ("let = ;", ""),
    ];
    let (mut game, dir) = with_plugins(&[("z", r#"on("chat", |it| it.tell("alive"));"#)]);
    for (fault, cause) in faults {
        let script = format!("on(\"chat\", |it| {{\n{fault} }}); fn deeper(n) {{ deeper(n) + 1 }}");
        std::fs::write(dir.path().join("a.rhai"), script).unwrap();
        game.server.run_console_line(None, "reload").ok();
        for _ in 0..2 {
            game.clients[0].chat.clear();
            game.say(0, "hello").unwrap();
            assert_eq!(game.clients[0].chat.len(), 2, "{fault}");
        }
        let warnings = std::mem::take(&mut game.server.log.player_notices);
        assert!(
            matches!(&warnings[..], [warning] if warning.contains("a.rhai:2: ") && warning.contains(cause)),
            "{fault}: {warnings:?}"
        );
    }
}

#[test]
fn home_brings_back_whoever_keeps_still_and_unhurt_even_after_a_restart() {
    let (mut game, dir) = shipped("home");
    assert!(game.say(1, "/home").unwrap_err().contains("no home yet"));
    game.admin(0, "teleport 70 0 30 p2");
    game.say(1, "/sethome").unwrap();
    drop(game);
    let mut game = restarted(&dir);
    for (meanwhile, told) in [
        ("damage 1 p2", "you were hurt"),
        ("teleport 50 0 9 p2", "you moved"),
        ("time 12:00", "Keep still"),
    ] {
        game.say(1, "/home").unwrap();
        game.admin(0, meanwhile);
        game.run(4.5);
        assert_ne!(game.feet(1).x, 70.0);
        game.run(0.6);
        assert!(
            game.last_chat_line(1).contains(told),
            "{} {:?}",
            game.last_chat_line(1),
            game.server.log.player_notices
        );
    }
    assert_eq!(game.feet(1), Vec3::new(70.0, 0.0, 30.0));
    game.say(1, "/home").unwrap();
    game.clients.pop();
    game.run(6.0);
    assert_eq!(game.server.log.player_notices, [""; 0]);
}

#[test]
fn a_newcomer_gets_a_kit_and_each_kit_has_a_wait_that_outlasts_a_restart() {
    let (mut game, dir) = shipped("kits");
    assert_eq!(
        [game.count(1, "bandage"), game.count(1, "stone_axe")],
        [2, 1],
        "{:?}",
        game.server.log.player_notices
    );
    game.say(1, "/kit supporter").unwrap();
    assert_eq!(
        (game.count(1, "medkit"), game.last_chat_line(1)),
        (0, "Write /kit and one of: builder starter")
    );
    game.admin(0, "grant supporter p2");
    game.say(1, "/kit Supporter").unwrap();
    game.say(0, "/kit builder").unwrap();
    assert_eq!([game.count(1, "medkit"), game.count(0, "hammer")], [1, 1]);
    drop(game);
    let mut game = restarted(&dir);
    assert!(game.say(1, "/kit starter").unwrap_err().contains("again in 60 min"));
    assert_eq!(game.count(1, "bandage"), 0);
}

#[test]
fn the_example_in_the_manual_runs() {
    let script = include_str!("../../../docs/plugins.md")
        .split("```")
        .nth(1)
        .unwrap()
        .strip_prefix("rhai")
        .unwrap();
    let (mut game, _dir) = with_plugins(&[("a", script)]);
    game.admin(0, "teleport 70 0 0;teleport 70 0 30 p2");
    game.say(0, "/find p2").unwrap();
    assert_eq!(game.last_chat_line(0), "P2 is 30 m away.");
    game.admin(0, "explode 70 1 30 3");
    game.run(0.1);
    assert_eq!(game.last_chat_line(0), "P1 has 1 kills.");
}

#[test]
fn a_plugin_that_hoards_memory_a_little_at_a_time_is_switched_off() {
    let script = "let big = []; big.pad(19000, 1); let f = || 1;
        every(1, || { for n in 0..20 { let own = big; let g = f; f = || [own, g]; } });";
    let hoard = |_| {
        let (mut game, _dir) = with_plugins(&[("a", script)]);
        game.run(120.0);
        std::mem::take(&mut game.server.log.player_notices)
    };
    // Where fresh pages are slow to come, the limit on time can stop it first.
    let ran_out_of_time = |warnings: &[String]| warnings.iter().any(|it| it.contains("its time"));
    let warnings = (0..4).map(hoard).find(|warnings| !ran_out_of_time(warnings));
    assert!(
        matches!(warnings.as_deref(), Some([warning]) if warning.contains("memory")),
        "{warnings:?}"
    );
}

#[test]
fn a_timer_that_is_slow_in_few_steps_runs_out_of_time() {
    let script = r#"let text = ""; text.pad(200000, 'a');
        every(0, || { for n in 0..2000 { text.to_upper(); text.index_of("b"); } });"#;
    let (mut game, _dir) = with_plugins(&[("a", script)]);
    game.run(1.0);
    let warnings = &game.server.log.player_notices;
    assert!(
        matches!(&warnings[..], [warning] if warning.contains("a.rhai:2: it used up its time")),
        "{warnings:?}"
    );
}

#[test]
fn nothing_that_a_guest_types_switches_a_plugin_off_and_their_words_are_not_logged() {
    let script = r#"
        command("pay", "", |player, words| player.tell(parse_int(words[1])));
        command("spin", "", || { loop {} });
        command("login", "", |player| player.tell("welcome"));
        admin_command("wipe", "", || 1);
        on("chat", |player, text| if text[3] == 'm' { refuse("no spam") });"#;
    let (mut game, _dir) = with_plugins(&[("a", script)]);
    for line in ["/pay", "/pay", "/spin", "hi"] {
        assert!(game.say(1, line).unwrap_err().contains("the plugin a failed on that"), "{line}");
        game.run(1.0);
    }
    let warnings = std::mem::take(&mut game.server.log.player_notices);
    assert!(warnings.len() == 3 && warnings[0].contains("a.rhai:2:"), "{warnings:?}");
    assert_eq!(game.say(1, "spam"), Err("no spam".to_owned()));
    game.say(1, "/login hunter2").unwrap();
    game.say(0, "/login swordfish").and(game.say(0, "/wipe all")).unwrap();
    let log = log_capture::take().join("\n");
    assert!(game.last_chat_line(1) == "welcome" && log.contains("ran: /wipe all"));
    assert!(!log.contains("hunter2") && !log.contains("swordfish"), "{log}");
}

#[test]
fn a_store_that_cannot_be_written_is_tried_again_and_no_second_game_can_overwrite_it() {
    let (mut game, dir) = shipped("home");
    let store = dir.path().join("home.store.json");
    let refusal = TestGame::of(GameMode::Range, &[]).server.start_plugins(dir.path()).unwrap_err();
    assert!(refusal.to_string().contains("another game"));
    std::fs::create_dir(&store).unwrap();
    game.say(1, "/sethome").unwrap();
    for _ in 0..600 {
        std::thread::sleep(Duration::from_millis(100));
        game.tick();
        if !game.server.log.player_notices.is_empty() {
            break;
        }
    }
    assert!(game.server.log.player_notices[0].contains("tried again"));
    std::fs::remove_dir(&store).unwrap();
    game.server.close_world_file().unwrap();
    assert!(std::fs::read_to_string(store).unwrap().lines().count() == 3);
}

#[test]
fn check_finds_an_event_that_does_not_exist_wherever_it_is_named() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("a.rhai");
    std::fs::write(
        &path,
        "on(\"Hat\", || 1);\nfn late() { let a = on(\"biuld\", || 1); }\non(\"jion\", || 1);",
    )
    .unwrap();
    let error = crate::server::check_plugin(&path).unwrap_err().to_string();
    assert!(
        error.lines().count() == 2 && error.contains("a.rhai:2: unknown event `biuld`"),
        "{error}"
    );
}
