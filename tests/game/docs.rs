//! The manual stays true.

use std::fs;

use crate::harness::{launch, root, run};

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
    let page = page("graphics.md");
    let complaint = launch(&["run", "-"], "get nothing", &[]).errors;
    let keys: Vec<&str> = complaint
        .split("one of: ")
        .nth(1)
        .unwrap()
        .split(')')
        .next()
        .unwrap()
        .split(", ")
        .collect();
    let lines =
        run(&[], &keys.iter().map(|key| format!("get {key}\n")).collect::<String>()).lines();
    for (key, line) in keys.iter().zip(lines) {
        let row = page.lines().find(|row| row.starts_with(&format!("| `{key}` |")));
        let default =
            row.unwrap_or_else(|| panic!("`{key}` is missing")).split('|').nth(3).unwrap().trim();
        let value = line["value"].to_string();
        assert!(
            key.starts_with("graphics.")
                || default == value.trim_matches('"').trim_end_matches(".0"),
            "{key}: {value}"
        );
    }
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
