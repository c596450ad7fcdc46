//! For `check`: finds the mods that its paths lead to, and loads them together as the game would.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::Folder;
use crate::content::{Content, Problem, Source};

pub struct Mods {
    problems: Vec<Problem>,
}

fn is_a_mod(dir: &Path) -> bool {
    let mut entries = shown(dir).read_dir().into_iter().flatten().flatten();
    let is_in_mods = dir.parent().is_some_and(|it| it.ends_with("mods"));
    dir.is_dir() && is_in_mods
        || !dir.join("mods").is_dir()
            && entries.any(|it| Source::may_have(&it.file_name().to_string_lossy()))
}

/// The parent of a bare name is empty, which the system does not take for the present folder.
fn shown(dir: &Path) -> &Path {
    if dir.as_os_str().is_empty() { Path::new(".") } else { dir }
}

fn is_data(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

fn real(path: &Path) -> PathBuf {
    shown(path).canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn dir_of(source: &Source) -> PathBuf {
    source.label("").into()
}

/// `path` is a mod, a data file in one, a folder of mods, or a data folder.
fn mods_at(path: &Path) -> Vec<Source> {
    let is_a_part = path.file_name().is_some_and(|it| Source::may_have(&it.to_string_lossy()));
    if path.is_file() || (is_a_part && path.is_dir() && !is_a_mod(path)) {
        let is_top = |it: &&Path| {
            it.file_name().is_some_and(|name| Source::may_have(&name.to_string_lossy()))
        };
        let whole = real(path);
        let top = path
            .ancestors()
            .chain(whole.ancestors())
            .find(is_top)
            .filter(|_| path.is_dir() || is_data(path));
        return top
            .and_then(Path::parent)
            .map(|it| Source::of_mod(shown(it)))
            .into_iter()
            .collect();
    }
    if is_a_mod(path) {
        return vec![Source::of_mod(path)];
    }
    let all = Source::mods_in(
        &Some(path.join("mods")).filter(|it| it.is_dir()).unwrap_or(path.to_owned()),
    );
    all.into_iter().filter(|it| is_a_mod(&dir_of(it))).collect()
}

impl Mods {
    /// A mod in a `mods` folder is loaded with the others there, which it may need or clash with.
    pub fn check(paths: &[PathBuf]) -> Self {
        let asked: Vec<Source> = paths.iter().flat_map(|it| mods_at(it)).collect();
        let parents = asked.iter().filter_map(|it| Some(real(&dir_of(it)).parent()?.to_owned()));
        let neighbours: Vec<_> =
            parents.filter(|it| it.ends_with("mods")).flat_map(|it| Source::mods_in(&it)).collect();
        let mods: BTreeMap<PathBuf, Source> =
            neighbours.into_iter().chain(asked).map(|it| (real(&dir_of(&it)), it)).collect();
        let mods: Vec<Source> = mods.into_values().collect();
        let problems = (!mods.is_empty())
            .then(|| Content::check(&Source::base(Folder::built_in_assets()), &mods).all());
        Self { problems: problems.unwrap_or_default() }
    }

    /// Each data file that `path` stands for, with its problems. `None` if it leads to no mod.
    pub fn findings(&self, path: &Path) -> Option<BTreeMap<String, Vec<String>>> {
        let mods = Some(mods_at(path)).filter(|it| !it.is_empty())?;
        let files =
            mods.iter().flat_map(|it| it.folder.paths().into_iter().map(|path| it.label(&path)));
        let files =
            files.filter(|it| is_data(it.as_ref()) && real(it.as_ref()).starts_with(real(path)));
        let mut findings: BTreeMap<_, _> = files.map(|it| (it, Vec::new())).collect();
        for problem in &self.problems {
            let file = real(problem.file.as_ref());
            // A mod can break a built-in file, by replacing what that one needs.
            let is_built_in = !file.exists() && !path.is_file();
            if file.starts_with(real(path))
                || Path::new(&problem.file).starts_with(path)
                || is_built_in
            {
                let name =
                    findings.keys().find(|it| real(it.as_ref()) == file).unwrap_or(&problem.file);
                findings.entry(name.clone()).or_default().push(problem.to_string());
            }
        }
        Some(findings)
    }
}
