//! Logs, `doctor`, and labels for GPU debuggers.

use std::fs;

use crate::harness::launch;

const DRAW: [&str; 8] = ["run", "-", "--size", "64x36", "--tier", "low", "--data-dir", "."];

#[test]
fn the_log_has_the_games_lines_and_rust_log_adds_the_libraries() {
    let run = |asked: &str| {
        let outcome = launch(&DRAW, "screenshot it.png\nnonsense", &[("RUST_LOG", asked)]);
        let log = fs::read_to_string(outcome.dir.path().join("logs/nightglass.log"));
        (outcome.errors, log.unwrap_or_default())
    };
    let (errors, log) = run("");
    assert!(errors.contains("error: standard input:2: ") && !errors.contains("DEBUG"), "{errors}");
    assert!(log.contains("trying ") && log.contains("ERROR nightglass"), "{log}");
    assert!(!log.contains("DEBUG wgpu"), "{log}");
    let (errors, log) = run("wgpu_core=debug");
    assert!(errors.contains("DEBUG wgpu_core") && log.contains("DEBUG wgpu_core"), "{errors}");
    assert!(log.contains("trying ") && !log.contains("DEBUG wgpu_hal"));
    let (errors, log) = run("off");
    assert!(errors.contains("error: standard input:2: ") && log.is_empty());
}

#[test]
fn every_gpu_object_that_the_game_describes_has_a_label() {
    let mut pending = vec![crate::harness::root().join("src/render")];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        for call in source.split(".create_").skip(1) {
            assert!(!call.contains("label: None"), "{}", path.display());
            let line = call.lines().next().unwrap();
            assert!(!line.contains("(&Default::default())"), "{}: {line}", path.display());
        }
    }
}

#[test]
#[ignore = "long"]
fn doctor_writes_one_page_with_every_check_and_nothing_of_its_user() {
    let home = tempfile::Builder::new().prefix("ash-oakley").tempdir().unwrap();
    let data = home.path().to_str().unwrap();
    launch(&["run", "-", "--identity", "birchy", "--data-dir", data], "state", &[]).succeeded();
    let key = fs::read_to_string(home.path().join("keys/player-birchy.key")).unwrap();
    let environment =
        [("HOME", data), ("USER", "ash-oakley"), ("DISPLAY", ""), ("WAYLAND_DISPLAY", "")];
    let outcome =
        launch(&["doctor", "--size", "160x90", "--data-dir", data], "", &environment).succeeded();
    assert_eq!(outcome.dir.path().read_dir().unwrap().count(), 1);
    let page = fs::read_to_string(outcome.dir.path().join("nightglass-doctor.html")).unwrap();
    let section = |title: &str| {
        let after = page.split(&format!("<h2>{title}</h2>")).nth(1).unwrap();
        after.split("</section>").next().unwrap()
    };
    assert!(section("Adapters").contains("Starts on") && section("Display").contains("no display"));
    assert!(section("Sound").contains("device") && section("Gamepads").contains("<p>"));
    let pictures = section("Reference pictures");
    assert_eq!([pictures.matches("class=ok").count(), pictures.matches("<img").count()], [12; 2]);
    assert!(section("Profile").contains("scope-dual") && !page.contains("it stopped here"));
    for private in ["oakley", "birchy", key.trim(), "127.0.0.1", env!("CARGO_MANIFEST_DIR")] {
        assert!(!page.contains(private), "{private}");
    }
}
