//! For `check`: finds the mods that its paths lead to, and loads them together as the game would.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::AssetFolder;
use crate::content::{Content, ContentSource, DataProblem};

/// The problems of all the mods that `check` was asked about.
pub struct ModChecker {
    problems: Vec<DataProblem>,
}

/// Whether `path` is named like one of a mod's folders or data files, such as `items`.
fn is_mod_part(path: &Path) -> bool {
    path.file_name().is_some_and(|name| ContentSource::is_known_name(&name.to_string_lossy()))
}

/// A mod is a folder in `mods`, or any other folder that holds a mod's parts and is no data folder.
fn is_mod_dir(dir: &Path) -> bool {
    if dir.is_dir() && dir.parent().is_some_and(|parent| parent.ends_with("mods")) {
        return true;
    }
    if dir.join("mods").is_dir() {
        return false;
    }
    let Ok(entries) = or_current_dir(dir).read_dir() else { return false };
    entries.flatten().any(|entry| is_mod_part(&entry.path()))
}

/// The parent of a bare name is empty, which the system does not take for the current folder.
fn or_current_dir(dir: &Path) -> &Path {
    if dir.as_os_str().is_empty() { Path::new(".") } else { dir }
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn canonical(path: &Path) -> PathBuf {
    or_current_dir(path).canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn mod_dir(source: &ContentSource) -> PathBuf {
    source.label("").into()
}

/// The mod that holds `path`, which is one of its data files or folders.
fn mod_containing(path: &Path) -> Option<ContentSource> {
    if !path.is_dir() && !is_toml(path) {
        return None;
    }
    let absolute = canonical(path);
    let part =
        path.ancestors().chain(absolute.ancestors()).find(|ancestor| is_mod_part(ancestor))?;
    Some(ContentSource::from_mod_dir(or_current_dir(part.parent()?)))
}

/// The mods that `path` stands for. It may be a mod, a part of one, a folder of mods, or a data folder.
fn mods_at(path: &Path) -> Vec<ContentSource> {
    if path.is_file() || (is_mod_part(path) && path.is_dir() && !is_mod_dir(path)) {
        return mod_containing(path).map_or_else(Vec::new, |source| vec![source]);
    }
    if is_mod_dir(path) {
        return vec![ContentSource::from_mod_dir(path)];
    }
    let subfolder = path.join("mods");
    let mut mods = ContentSource::mods_in(if subfolder.is_dir() { &subfolder } else { path });
    mods.retain(|source| is_mod_dir(&mod_dir(source)));
    mods
}

impl ModChecker {
    /// A mod in a `mods` folder is loaded with the others there, which it may need or clash with.
    pub fn check(paths: &[PathBuf]) -> Self {
        let asked: Vec<ContentSource> = paths.iter().flat_map(|path| mods_at(path)).collect();
        if asked.is_empty() {
            return Self { problems: Vec::new() };
        }
        let mut neighbours = Vec::new();
        for source in &asked {
            if let Some(parent) = canonical(&mod_dir(source)).parent()
                && parent.ends_with("mods")
            {
                neighbours.extend(ContentSource::mods_in(parent));
            }
        }
        // A mod that was asked for replaces its own entry among the neighbours, and so keeps its path as typed.
        let mut by_dir = BTreeMap::new();
        for source in neighbours.into_iter().chain(asked) {
            by_dir.insert(canonical(&mod_dir(&source)), source);
        }
        let mods: Vec<ContentSource> = by_dir.into_values().collect();
        let base = ContentSource::base(AssetFolder::built_in_assets());
        Self { problems: Content::check(&base, &mods).all() }
    }

    /// Returns each data file that `path` stands for, with its problems, or `None` if it leads to no mod.
    pub fn problems_by_file(&self, path: &Path) -> Option<BTreeMap<String, Vec<String>>> {
        let mods = mods_at(path);
        if mods.is_empty() {
            return None;
        }
        let mut findings: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for source in &mods {
            for relative in source.folder.paths() {
                let file = source.label(&relative);
                if is_toml(file.as_ref()) && canonical(file.as_ref()).starts_with(canonical(path)) {
                    findings.insert(file, Vec::new());
                }
            }
        }
        for problem in &self.problems {
            let file = canonical(problem.file.as_ref());
            // A mod can break a built-in file, by replacing what that one needs.
            let is_built_in = !file.exists() && !path.is_file();
            if file.starts_with(canonical(path))
                || Path::new(&problem.file).starts_with(path)
                || is_built_in
            {
                let name = findings
                    .keys()
                    .find(|name| canonical(name.as_ref()) == file)
                    .unwrap_or(&problem.file);
                findings.entry(name.clone()).or_default().push(problem.to_string());
            }
        }
        Some(findings)
    }
}
