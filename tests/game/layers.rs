//! The modules use each other only as the table in `docs/architecture.md` allows.

use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::root;

fn sources(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The modules, and the crates that are confined to one module, that `source` names.
fn uses(source: &str) -> Vec<&str> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let modules = source
        .split("crate::")
        .skip(1)
        .map(|rest| rest.split(|letter| !is_in_name(letter)).next().unwrap());
    let crates = ["rapier3d", "wgpu", "cpal", "meshopt", "rodio", "gilrs", "quinn", "rhai"];
    modules.chain(crates.into_iter().filter(|name| source.contains(&format!("{name}::")))).collect()
}

#[test]
fn every_arrow_between_modules_is_in_the_documented_table() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let modules = fs::read_dir(root().join("src")).unwrap().map(|entry| entry.unwrap().path());
    for dir in modules.filter(|path| path.is_dir()) {
        let module = dir.file_name().unwrap().to_str().unwrap();
        let row = page.lines().find(|line| line.starts_with(&format!("| `{module}` |")));
        let cell = row
            .unwrap_or_else(|| panic!("{module} is not in the table"))
            .split('|')
            .nth(3)
            .unwrap();
        let allowed: Vec<&str> =
            cell.split([',', ';']).map(|name| name.trim().trim_matches('*')).collect();
        for path in sources(&dir)
            .iter()
            .filter(|path| path.extension().is_some_and(|ending| ending == "rs"))
        {
            for used in uses(&fs::read_to_string(path).unwrap()) {
                let is_allowed = used == module || allowed.contains(&used);
                assert!(is_allowed, "{} may not use `{used}`", path.display());
            }
        }
    }
}
