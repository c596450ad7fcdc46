//! A copy of the game whose range is bare, level ground, for tests to put their own things on.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::harness::{ProgramOutput, root, run};

const MODELS: [(&str, &str); 4] = [
    ("wall", "color = 'plaster', solid = true, at = [0, 1.5, 0], box = [6, 3, 0.3]"),
    ("backdrop", "color = 'magenta', finish = 'unlit', at = [0, 3, 0], box = [12, 6, 0.1]"),
    ("awning", "color = 'plaster', at = [0, 3.1, 0], box = [14, 0.1, 10]"),
    ("cliff", "color = 'plaster', at = [0, 100, 0], box = [400, 200, 1]"),
];

/// A temporary copy of the assets and shaders, in which a test's own map replaces the range.
pub struct TestMap(TempDir);

fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// Copies the shaders and assets into a folder that `--source` can name.
pub fn copy_of_source() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for name in ["assets", "shaders"] {
        copy(&root().join(name), &dir.path().join(name));
    }
    dir
}

impl TestMap {
    /// `contents` is added to the map's TOML file.
    pub fn with(contents: &str) -> Self {
        let dir = copy_of_source();
        let map = format!(
            "name = 'Yard'\ngravity = 25\njump_height = 1\nspawns = [{{ at = [0, 0], yaw = 0 }}]\n{contents}\n\
             [terrain]\ncenter = [0, -200]\ncells = 32\ncell_size = 32\n\
             shape.basin = {{ level = [-999, -999, 999, 999], berm_height = 0, hill_height = 0 }}"
        );
        fs::write(dir.path().join("assets/maps/range.toml"), map).unwrap();
        let mut test_map = Self(dir);
        for (id, part) in MODELS {
            test_map = test_map.with_model(id, &[part.to_owned()]);
        }
        test_map
    }

    #[must_use]
    pub fn with_model(self, id: &str, parts: &[String]) -> Self {
        let parts: String =
            parts.iter().map(|part| format!("{{ name = 'it', {part} }},\n")).collect();
        fs::write(
            self.0.path().join(format!("assets/models/{id}.toml")),
            format!("parts = [\n{parts}]"),
        )
        .unwrap();
        self
    }

    /// Replaces `old` in one of the copied files.
    #[must_use]
    pub fn with_edit(self, path: &str, old: &str, new: &str) -> Self {
        let path = self.0.path().join(path);
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.contains(old), "{} has no `{old}`", path.display());
        fs::write(path, text.replace(old, new)).unwrap();
        self
    }

    pub fn run(&self, flags: &[&str], script: &str) -> ProgramOutput {
        run(&[flags, &["--source", self.0.path().to_str().unwrap()]].concat(), script)
    }
}
