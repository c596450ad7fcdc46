//! Plugins: their events, calls and limits, and the two that ship.

use glam::Vec3;
use tempfile::TempDir;

use super::*;
use crate::base::AssetFolder;
use crate::sim::building::PlacementRequest;
use crate::sim::{CharacterFeature, CommandButton, CosmeticToggle, Permission};

/// An admin and a guest on the range, with these plugins.
fn with(plugins: &[(&str, &str)]) -> (TestGame, TempDir) {
    let dir = tempfile::tempdir().unwrap();
    for (name, script) in plugins.iter() {
        std::fs::write(dir.path().join(format!("{name}.rhai")), script).unwrap()
    }
    (restarted(&dir), dir)
}

fn restarted(dir: &TempDir) -> TestGame {
    let mut table = TestGame::of(GameMode::Range, &[]);
    table.server.start_plugins(dir.path()).unwrap();
    for role in [PlayerRole::Admin, PlayerRole::Guest] {
        table.join(role, PERFECT);
    }
    table.run(0.1);
    table
}

fn shipped(name: &str) -> (TestGame, TempDir) {
    with(&[(
        name,
        &AssetFolder::built_in_assets().read_text(&format!("plugins/{name}.rhai")).unwrap(),
    )])
}

impl TestGame {
    /// By the plugin `a`, since the last call.
    fn printed(&mut self) -> Vec<String> {
        assert_eq!(self.server.log.player_notices, [""; 0]);
        let log = log_capture::take();
        log.iter().filter_map(|it| it.strip_prefix("[a] ")).map(String::from).collect()
    }

    fn count(&mut self, client: usize, item: &str) -> u16 {
        let guid = Content::shared().guid(item);
        let all = self.player(client).kit.inventory.entries();
        all.iter().filter(|it| it.item.guid == guid).map(|it| it.item.count).sum()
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
    let (mut table, _dir) = with(&[("a", script)]);
    table.say(1, "hello").unwrap();
    assert_eq!(
        (table.say(1, "spam"), table.last_chat_line(0)),
        (Err("no spam".to_owned()), "hello")
    );
    table.admin(0, "give helmet;give headlamp;damage 7 p2");
    table.gear(0, "wear helmet;wear headlamp;unwear hat;toggle skin off");
    let heard = [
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
    assert_eq!(table.printed(), heard);
    table.admin(0, "teleport 70 0 30 p2;explode 70 1 30 3");
    table.commands[1].pressed = [CommandButton::Jump].into_iter().collect();
    table.run(11.0);
    table.clients.pop();
    table.run(0.1);
    assert_eq!(table.printed()[1..], ["P2 died of blast by P1", "respawn P2", "leave P2"]);
}

#[test]
fn a_vetoed_build_keeps_the_piece_and_says_why() {
    let script = r#"on("build", |it, item, at| if at[0] > 60 { refuse(`no ${item} here`) }); on("built", |it, item| print(item));"#;
    let (mut table, _dir) = with(&[("a", script)]);
    table.arm(0, "wood_floor");
    for (x, answer, left) in
        [(70.0, Err(RequestRefusal::BadCommand("no wood_floor here".into())), 1), (50.0, Ok(()), 0)]
    {
        table.admin(0, &format!("teleport {x} 0 36"));
        let plan = PlacementRequest { position: Vec3::new(x, 0.3, 31.0), yaw: 0.0 };
        assert_eq!(table.request(0, PlayerRequest::Build(plan)).0, answer);
        table.run(1.5);
        assert_eq!(table.count(0, "wood_floor"), left);
    }
    assert_eq!(table.printed(), ["wood_floor"]);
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
    let (mut table, _dir) = with(&[("a", script)]);
    assert_eq!(table.say(1, "/do p2"), Err(RequestRefusal::NotAdmin.to_string()));
    assert_eq!(table.say(0, "/do p"), Err("`p` fits several players: P1, P2".to_owned()));
    table.say(0, "/DO p2").unwrap();
    assert_eq!(table.printed(), ["[2, 1, -9, false, false]", "true", "[(), (), (), \"cheerful\"]"]);
    assert_eq!((table.feet(1), table.count(1, "beans")), (Vec3::new(70.0, 0.0, 30.0), 2));
    let granted: Vec<_> = table.clients[1].permissions().iter().collect();
    assert_eq!(
        granted,
        [Permission::FreeCamera, Permission::SpectatorStats, Permission::Supporter]
    );
    assert!(
        !table.clients[1].kit.wardrobe.toggles.is_on(CosmeticToggle::Mythic)
            && table.player(1).character.pick(CharacterFeature::Face) > 0
    );
    assert!(
        table.last_chat_line(1) == "done"
            && table.last_chat_line(0) != "done"
            && table.clients[1].plugin_commands.contains_key("do")
    );
}

#[test]
fn timers_keep_time_and_reloading_runs_the_new_script_on_the_old_store() {
    let script = r#"let ticking = every(1, || save("n", #{ n: (load("n")?.n ?? 0) + 1 })); after(3.5, || cancel(ticking));"#;
    let (mut table, dir) = with(&[("a", script)]);
    table.run(6.0);
    std::fs::write(dir.path().join("a.rhai"), r#"print([load("n").n, saved_keys()]);"#).unwrap();
    table.admin(0, "reload");
    assert_eq!(table.printed(), ["[3, [\"n\"]]"]);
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
    let (mut table, dir) = with(&[("z", r#"on("chat", |it| it.tell("alive"));"#)]);
    for (fault, cause) in faults {
        let script = format!("on(\"chat\", |it| {{\n{fault} }}); fn deeper(n) {{ deeper(n) + 1 }}");
        std::fs::write(dir.path().join("a.rhai"), script).unwrap();
        table.server.run_console_line(None, "reload").ok();
        for _ in 0..2 {
            table.clients[0].chat.clear();
            table.say(0, "hello").unwrap();
            assert_eq!(table.clients[0].chat.len(), 2, "{fault}");
        }
        let warnings = std::mem::take(&mut table.server.log.player_notices);
        assert!(
            matches!(&warnings[..], [it] if it.contains("a.rhai:2: ") && it.contains(cause)),
            "{fault}: {warnings:?}"
        );
    }
}

#[test]
fn home_brings_back_whoever_keeps_still_and_unhurt_even_after_a_restart() {
    let (mut table, dir) = shipped("home");
    assert!(table.say(1, "/home").unwrap_err().contains("no home yet"));
    table.admin(0, "teleport 70 0 30 p2");
    table.say(1, "/sethome").unwrap();
    drop(table);
    let mut table = restarted(&dir);
    for (meanwhile, told) in [
        ("damage 1 p2", "you were hurt"),
        ("teleport 50 0 9 p2", "you moved"),
        ("time 12:00", "Keep still"),
    ] {
        table.say(1, "/home").unwrap();
        table.admin(0, meanwhile);
        table.run(4.5);
        assert_ne!(table.feet(1).x, 70.0);
        table.run(0.6);
        assert!(
            table.last_chat_line(1).contains(told),
            "{} {:?}",
            table.last_chat_line(1),
            table.server.log.player_notices
        );
    }
    assert_eq!(table.feet(1), Vec3::new(70.0, 0.0, 30.0));
    table.say(1, "/home").unwrap();
    table.clients.pop();
    table.run(6.0);
    assert_eq!(table.server.log.player_notices, [""; 0]);
}

#[test]
fn a_newcomer_gets_a_kit_and_each_kit_has_a_wait_that_outlasts_a_restart() {
    let (mut table, dir) = shipped("kits");
    assert_eq!(
        [table.count(1, "bandage"), table.count(1, "stone_axe")],
        [2, 1],
        "{:?}",
        table.server.log.player_notices
    );
    table.say(1, "/kit supporter").unwrap();
    assert_eq!(
        (table.count(1, "medkit"), table.last_chat_line(1)),
        (0, "Write /kit and one of: builder starter")
    );
    table.admin(0, "grant supporter p2");
    table.say(1, "/kit Supporter").unwrap();
    table.say(0, "/kit builder").unwrap();
    assert_eq!([table.count(1, "medkit"), table.count(0, "hammer")], [1, 1]);
    drop(table);
    let mut table = restarted(&dir);
    assert!(table.say(1, "/kit starter").unwrap_err().contains("again in 60 min"));
    assert_eq!(table.count(1, "bandage"), 0);
}

#[test]
fn the_example_in_the_manual_runs() {
    let script = include_str!("../../../docs/plugins.md")
        .split("```")
        .nth(1)
        .unwrap()
        .strip_prefix("rhai")
        .unwrap();
    let (mut table, _dir) = with(&[("a", script)]);
    table.admin(0, "teleport 70 0 0;teleport 70 0 30 p2");
    table.say(0, "/find p2").unwrap();
    assert_eq!(table.last_chat_line(0), "P2 is 30 m away.");
    table.admin(0, "explode 70 1 30 3");
    table.run(0.1);
    assert_eq!(table.last_chat_line(0), "P1 has 1 kills.");
}

#[test]
fn a_plugin_that_hoards_memory_a_little_at_a_time_is_switched_off() {
    let script = "let big = []; big.pad(19000, 1); let f = || 1;
        every(1, || { for n in 0..20 { let own = big; let g = f; f = || [own, g]; } });";
    let (mut table, _dir) = with(&[("a", script)]);
    table.run(120.0);
    assert!(
        matches!(&table.server.log.player_notices[..], [it] if it.contains("memory")),
        "{:?}",
        table.server.log.player_notices
    );
}

#[test]
fn a_timer_that_is_slow_in_few_steps_runs_out_of_time() {
    let script = r#"let text = ""; text.pad(200000, 'a');
        every(0, || { for n in 0..2000 { text.to_upper(); text.index_of("b"); } });"#;
    let (mut table, _dir) = with(&[("a", script)]);
    table.run(1.0);
    let warnings = &table.server.log.player_notices;
    assert!(
        matches!(&warnings[..], [it] if it.contains("a.rhai:2: it used up its time")),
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
    let (mut table, _dir) = with(&[("a", script)]);
    for line in ["/pay", "/pay", "/spin", "hi"] {
        assert!(table.say(1, line).unwrap_err().contains("the plugin a failed on that"), "{line}");
        table.run(1.0);
    }
    let warnings = std::mem::take(&mut table.server.log.player_notices);
    assert!(warnings.len() == 3 && warnings[0].contains("a.rhai:2:"), "{warnings:?}");
    assert_eq!(table.say(1, "spam"), Err("no spam".to_owned()));
    table.say(1, "/login hunter2").unwrap();
    table.say(0, "/login swordfish").and(table.say(0, "/wipe all")).unwrap();
    let log = log_capture::take().join("\n");
    assert!(table.last_chat_line(1) == "welcome" && log.contains("ran: /wipe all"));
    assert!(!log.contains("hunter2") && !log.contains("swordfish"), "{log}");
}

#[test]
fn a_store_that_cannot_be_written_is_tried_again_and_no_second_game_can_overwrite_it() {
    let (mut table, dir) = shipped("home");
    let store = dir.path().join("home.store.json");
    let refusal = TestGame::of(GameMode::Range, &[]).server.start_plugins(dir.path()).unwrap_err();
    assert!(refusal.to_string().contains("another game"));
    std::fs::create_dir(&store).unwrap();
    table.say(1, "/sethome").unwrap();
    for _ in 0..600 {
        std::thread::sleep(Duration::from_millis(100));
        table.tick();
        if !table.server.log.player_notices.is_empty() {
            break;
        }
    }
    assert!(table.server.log.player_notices[0].contains("tried again"));
    std::fs::remove_dir(&store).unwrap();
    table.server.close_world_file().unwrap();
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
    let why = crate::server::check_plugin(&path).unwrap_err().to_string();
    assert!(why.lines().count() == 2 && why.contains("a.rhai:2: unknown event `biuld`"), "{why}");
}
