//! The manual stays true.

use std::fs;
use std::path::PathBuf;

use crate::harness::{nightglass, root, run};

fn page(name: &str) -> String {
    fs::read_to_string(root().join("docs").join(name)).unwrap()
}

#[test]
fn the_scripting_page_lists_every_command_and_its_example_hits_the_plate() {
    let page = page("scripting.md");
    for line in run(&[], "help").out.lines() {
        let name = line.split(' ').next().unwrap();
        assert!(
            page.contains(&format!("`{name}`")) || page.contains(&format!("`{name} ")),
            "`{name}` is missing"
        );
    }
    let example = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(
        run(&["--size", "160x90"], example).lines()[0]["weapon"]["last_hit"]["what"],
        "plate"
    );
}

#[test]
fn the_settings_table_has_every_key_and_its_default() {
    let page = page("settings.md");
    let all = &run(&[], "settings").lines()[0];
    for (key, value) in all.as_object().unwrap() {
        let row = page.lines().find(|row| row.starts_with(&format!("| `{key}` |")));
        let default =
            row.unwrap_or_else(|| panic!("`{key}` is missing")).split('|').nth(3).unwrap().trim();
        let value = value.to_string();
        assert!(
            key.starts_with("graphics.")
                || default == value.trim_matches('"').trim_end_matches(".0"),
            "{key}: {value}"
        );
    }
}

#[test]
fn the_language_file_has_every_text_that_the_code_asks_for() {
    let file = fs::read_to_string(root().join("assets/languages/en.toml")).unwrap();
    let file: toml_edit::DocumentMut = file.parse().unwrap();
    let mut folders = vec![root().join("src")];
    let mut asked = 0;
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let Ok(code) = fs::read_to_string(&path) else {
                folders.push(path);
                continue;
            };
            for (table, name) in code.split('"').filter_map(|literal| literal.split_once('.')) {
                let is_key =
                    name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_');
                if is_key
                    && ["menu", "dialog", "notice", "loading", "hud", "guide"].contains(&table)
                {
                    assert!(file[table].get(name).is_some(), "{table}.{name} is missing");
                    asked += 1;
                }
            }
        }
    }
    assert!(asked > 80);
}

#[test]
#[ignore = "long"]
fn the_tour_and_the_gallery_take_their_pictures() {
    for name in ["tour", "gallery"] {
        let script = fs::read_to_string(root().join(format!("assets/scripts/{name}.txt"))).unwrap();
        let taken = fs::read_dir(run(&["--size", "320x180"], &script).dir.path()).unwrap().count();
        assert_eq!(taken, script.lines().filter(|line| line.starts_with("screenshot")).count());
    }
}

#[test]
fn the_tour_visits_every_mode() {
    let tour = fs::read_to_string(root().join("assets/scripts/tour.txt")).unwrap();
    let script: Vec<_> = tour
        .lines()
        .map(|line| if line.starts_with("screenshot") { "state" } else { line })
        .collect();
    let mut modes: Vec<_> = run(&[], &script.join("\n"))
        .lines()
        .iter()
        .map(|state| state["mode"].to_string())
        .collect();
    modes.dedup();
    assert_eq!(modes.concat(), r#""range""survival""skirmish""course""#);
}

/// The same command, on as little as it takes.
fn shrunk(command: &str) -> Vec<&str> {
    let mut words: Vec<&str> = command.split(" #").next().unwrap().split_whitespace().collect();
    let least = [
        ("--size", "64x36"),
        ("--frames", "1"),
        ("--repeat", "1"),
        ("--seconds", "0.2"),
        ("--players", "2"),
        ("--tier", "low"),
        ("--scenario", "range"),
        ("--fail-above", "10000"),
        ("--scene", "rifle.gltf"),
        ("--data-dir", "."),
        ("--target-fps", "10000"),
    ];
    if words[0] == "profile" && words[1].starts_with("--") {
        words.extend(
            ["--size", "--frames"]
                .into_iter()
                .filter(|flag| !command.contains(flag))
                .flat_map(|flag| [flag, ""]),
        );
    }
    for place in 1..words.len() {
        words[place] = least
            .iter()
            .find(|limit| limit.0 == words[place - 1])
            .map_or(words[place], |limit| limit.1);
    }
    words
}

fn manual() -> impl Iterator<Item = (PathBuf, String)> {
    let pages = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain([root().join("README.md")]);
    pages.filter_map(|path| Some((path.clone(), fs::read_to_string(path).ok()?)))
}

/// The commands that the manual shows, without the program's name.
pub fn commands_shown() -> Vec<String> {
    let text: String = manual().map(|(_, text)| text).collect();
    let shown = text.lines().filter_map(|line| {
        line.trim().strip_prefix("nightglass ").or(line.strip_prefix("    cargo run --release -- "))
    });
    shown.map(String::from).collect()
}

/// The window's tests run those that start with `play`.
#[test]
#[ignore = "long"]
fn every_command_that_the_manual_shows_runs() {
    let dir = tempfile::tempdir().unwrap();
    let shown = commands_shown();
    let map = fs::read_to_string(root().join("assets/maps/depot.toml")).unwrap();
    fs::create_dir_all(dir.path().join("mods/valley/maps")).unwrap();
    for (name, contents) in [
        ("rifle.gltf", r#"{"asset": {"version": "2.0"}}"#),
        ("server.toml", "bind = '127.0.0.1:0'"),
        ("home.rhai", ""),
        ("mods/valley/maps/valley.toml", &map),
        ("typed.txt", "state\nquit\n"),
    ] {
        fs::write(dir.path().join(name), contents).unwrap();
    }
    assert!(shown.len() >= 12);
    for words in shown.iter().map(|shown| shrunk(shown)).filter(|shown| shown[0] != "play") {
        let mut command = nightglass(dir.path());
        let typed = dir.path().join("typed.txt");
        command.args(&words).env("XDG_DATA_HOME", dir.path()).stdin(fs::File::open(typed).unwrap());
        let output = command.output().unwrap();
        let [out, errors] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        let is_right = match words[0] {
            "tune" => output.status.code() == Some(1) && errors.contains("no settings hold"),
            "serve" => output.status.success() && out.contains(r#"{"mode":"skirmish""#),
            _ => output.status.success(),
        };
        assert!(is_right, "{words:?}: {errors}");
    }
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    for (path, text) in manual() {
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|link| link.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let slug = |title: &str| {
                title
                    .trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace([',', '\'', '`'], "")
            };
            let has_anchor = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(
                target.exists() && (anchor.is_empty() || has_anchor()),
                "{}: {link}",
                path.display()
            );
        }
    }
}
