//! The manual stays true.

use std::fs;

use crate::harness::{root, run};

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
    let (mut folders, mut asked) = (vec![root().join("src")], 0);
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
