//! The Windows build under Wine. `scripts/windows` builds it, prepares Wine, and runs these.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::desktop::{VirtualDisplay, WindowedGame, start};
use super::speed;
use crate::harness::{number, open_picture, root, run, share_changed, wait_until};
use crate::together::ConsoleProcess;

fn exe() -> PathBuf {
    std::env::var_os("NIGHTGLASS_EXE").expect("`scripts/windows` runs this test").into()
}

fn wine(dir: &Path) -> Command {
    let mut command = Command::new("wine");
    command.current_dir(dir).env_remove("NIGHTGLASS_SOURCE").env_remove("WAYLAND_DISPLAY");
    command
}

fn game(dir: &Path) -> Command {
    let mut command = wine(dir);
    command.arg(exe());
    command
}

/// Wine's own processes keep the display that they started on, so each test begins without them.
fn fresh_screen() -> VirtualDisplay {
    Command::new("wineserver").arg("--kill").status().unwrap();
    Command::new("wineserver").arg("--wait").status().unwrap();
    VirtualDisplay::open()
}

/// Runs a script under Wine, and returns the last line that it prints and its standard error.
fn run_script(screen: &VirtualDisplay, dir: &Path, flags: &str, script: &str) -> (Value, String) {
    let errors = tempfile::NamedTempFile::new().unwrap();
    let mut child = game(dir)
        .args(["run", "-"].into_iter().chain(flags.split(' ')))
        .env("DISPLAY", &screen.display)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(errors.reopen().unwrap())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let errors = fs::read_to_string(errors.path()).unwrap();
    assert!(output.status.success(), "{errors}");
    let printed = String::from_utf8(output.stdout).unwrap();
    (serde_json::from_str(printed.lines().last().unwrap()).unwrap(), errors)
}

fn on_linux(dir: &Path) -> Value {
    let [world, dir] = [&dir.join("a.world"), dir].map(|path| path.to_str().unwrap().to_owned());
    run(&["--world", &world, "--data-dir", &dir], "state").lines().remove(0)
}

#[test]
#[ignore = "needs Wine"]
fn under_wine_the_exe_has_an_icon_and_imports_only_what_windows_has() {
    let dump = Command::new("x86_64-w64-mingw32-objdump").arg("-p").arg(exe()).output().unwrap();
    let dump = String::from_utf8_lossy(&dump.stdout).to_lowercase();
    let imports: Vec<&str> =
        dump.lines().filter_map(|line| line.trim().strip_prefix("dll name: ")).collect();
    assert!(imports.contains(&"kernel32.dll"), "{imports:?}");
    assert!(
        imports.iter().all(|name| !name.starts_with("lib") && !name.starts_with("vcruntime")),
        "{imports:?}"
    );
    // Resource type 0x0e is an icon group, and 0x18 is a manifest.
    assert!(dump.contains("entry: id: 0x00000e") && dump.contains("entry: id: 0x000018"));
}

#[test]
#[ignore = "needs Wine"]
fn under_wine_it_draws_the_reference_picture() {
    let screen = fresh_screen();
    let dir = tempfile::tempdir().unwrap();
    let script = fs::read_to_string(root().join("tests/pictures/scope-dual.txt")).unwrap();
    let (_, errors) =
        run_script(&screen, dir.path(), "--size 384x216", &(script + "screenshot it.png\nstate"));
    println!("{errors}");
    let expected = open_picture(&root().join("tests/pictures/scope-dual.png"));
    assert!(share_changed(&expected, &open_picture(&dir.path().join("it.png")), 24) < 0.005);
}

#[test]
#[ignore = "needs Wine"]
fn under_wine_it_saves_a_world_that_linux_opens_on_the_same_ground() {
    let screen = fresh_screen();
    let dir = tempfile::tempdir().unwrap();
    let script = "mode survival\ngive axe\npress forward\nwait 2\nrelease forward\nwait 1\nstate";
    let (saved, _) = run_script(&screen, dir.path(), "--world a.world --data-dir .", script);
    let opened = on_linux(dir.path());
    for part in ["/inventory", "/player/id", "/player/position"] {
        assert_eq!(opened.pointer(part), saved.pointer(part), "{part}");
    }
    let (places, _) = run_script(&screen, dir.path(), "--seed 7", "mode survival\nplaces");
    assert_eq!(places, run(&["--seed", "7"], "mode survival\nplaces").lines()[0]);
}

#[test]
#[ignore = "needs Wine"]
fn under_wine_it_joins_a_linux_server_and_predicts_it_exactly() {
    let screen = fresh_screen();
    let dir = tempfile::tempdir().unwrap();
    let (server, address) = ConsoleProcess::server(dir.path(), "--mode range", Stdio::null());
    let script = "say hello\nlook 33 90\npress forward\nwait 1\ntap jump\nwait 1\nstate";
    let (state, _) =
        run_script(&screen, dir.path(), &format!("--connect {address} --data-dir ."), script);
    assert!(speed(&state) > 1.0 && state["net"]["corrections"] == 0, "{state}");
    assert!(server.errors().contains("> hello"));
}

#[test]
#[ignore = "needs Wine"]
fn under_wine_a_window_takes_keys_and_saves_when_closed_or_logged_off() {
    for logs_off in [false, true] {
        let flags = ["play", "--tier", "low", "--world", "a.world"];
        let mut desktop = WindowedGame::launch(fresh_screen(), &flags, game);
        desktop.input("keydown w");
        desktop.state_when("the player walks", |state| speed(state) > 1.0);
        desktop.input("keyup w mousemove_relative 40 0");
        let last = desktop.ask("set display.window_mode fullscreen\nwait 1\nset display.window_mode windowed\ngive axe\nwait 1\nstate");
        assert!(number(&last["player"]["health"]) > 0.0);
        if logs_off {
            let mut command = wine(desktop.dir.path());
            command
                .args(["wineboot", "--end-session", "--kill"])
                .env("DISPLAY", &desktop.screen.display);
            command.status().unwrap();
        } else {
            desktop.activate();
            desktop.input("key alt+F4");
        }
        assert_eq!(desktop.exit_code(), Some(0), "{}", desktop.errors());
        assert_eq!(on_linux(desktop.dir.path())["inventory"], last["inventory"]);
    }
}

#[test]
#[ignore = "needs Wine"]
fn under_wine_a_start_from_the_desktop_shows_a_fatal_error_in_a_box_and_no_console() {
    let screen = fresh_screen();
    let dir = tempfile::tempdir().unwrap();
    let mut command = wine(dir.path());
    command
        .args(["start", "/wait", "/unix"])
        .arg(exe())
        .args(["--adapter", "none-such", "--data-dir"])
        .arg(dir.path());
    let _game = start(command.env("DISPLAY", &screen.display));
    wait_until("the box is up", || screen.find("--name ^Nightglass.has.stopped"));
    wait_until("the console has gone", || {
        screen.find("--name nightglass.exe").is_none().then_some(())
    });
    let log = fs::read_to_string(dir.path().join("logs/nightglass.log")).unwrap();
    assert!(log.contains("no adapter has `none-such`"), "{log}");
}
