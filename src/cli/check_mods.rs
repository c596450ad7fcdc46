//! For `check`: finds the mods that its paths lead to, and loads them together as the game would.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::AssetFolder;
use crate::content::{Content, ContentSource, DataProblem};

pub struct ModChecker {
    problems: Vec<DataProblem>,
}

fn is_mod_dir(dir: &Path) -> bool {
    let mut entries = or_current_dir(dir).read_dir().into_iter().flatten().flatten();
    let is_in_mods = dir.parent().is_some_and(|it| it.ends_with("mods"));
    dir.is_dir() && is_in_mods
        || !dir.join("mods").is_dir()
            && entries.any(|it| ContentSource::is_known_name(&it.file_name().to_string_lossy()))
}

/// The parent of a bare name is empty, which the system does not take for the present folder.
fn or_current_dir(dir: &Path) -> &Path {
    if dir.as_os_str().is_empty() { Path::new(".") } else { dir }
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

fn canonical(path: &Path) -> PathBuf {
    or_current_dir(path).canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn mod_dir(source: &ContentSource) -> PathBuf {
    source.label("").into()
}

/// `path` is a mod, a data file in one, a folder of mods, or a data folder.
fn mods_at(path: &Path) -> Vec<ContentSource> {
    let is_a_part =
        path.file_name().is_some_and(|it| ContentSource::is_known_name(&it.to_string_lossy()));
    if path.is_file() || (is_a_part && path.is_dir() && !is_mod_dir(path)) {
        let is_top = |it: &&Path| {
            it.file_name().is_some_and(|name| ContentSource::is_known_name(&name.to_string_lossy()))
        };
        let whole = canonical(path);
        let top = path
            .ancestors()
            .chain(whole.ancestors())
            .find(is_top)
            .filter(|_| path.is_dir() || is_toml(path));
        return top
            .and_then(Path::parent)
            .map(|it| ContentSource::from_mod_dir(or_current_dir(it)))
            .into_iter()
            .collect();
    }
    if is_mod_dir(path) {
        return vec![ContentSource::from_mod_dir(path)];
    }
    let all = ContentSource::mods_in(
        &Some(path.join("mods")).filter(|it| it.is_dir()).unwrap_or(path.to_owned()),
    );
    all.into_iter().filter(|it| is_mod_dir(&mod_dir(it))).collect()
}

impl ModChecker {
    /// A mod in a `mods` folder is loaded with the others there, which it may need or clash with.
    pub fn check(paths: &[PathBuf]) -> Self {
        let asked: Vec<ContentSource> = paths.iter().flat_map(|it| mods_at(it)).collect();
        let parents =
            asked.iter().filter_map(|it| Some(canonical(&mod_dir(it)).parent()?.to_owned()));
        let neighbours: Vec<_> = parents
            .filter(|it| it.ends_with("mods"))
            .flat_map(|it| ContentSource::mods_in(&it))
            .collect();
        let mods: BTreeMap<PathBuf, ContentSource> =
            neighbours.into_iter().chain(asked).map(|it| (canonical(&mod_dir(&it)), it)).collect();
        let mods: Vec<ContentSource> = mods.into_values().collect();
        let problems = (!mods.is_empty()).then(|| {
            Content::check(&ContentSource::base(AssetFolder::built_in_assets()), &mods).all()
        });
        Self { problems: problems.unwrap_or_default() }
    }

    /// Each data file that `path` stands for, with its problems. `None` if it leads to no mod.
    pub fn problems_by_file(&self, path: &Path) -> Option<BTreeMap<String, Vec<String>>> {
        let mods = Some(mods_at(path)).filter(|it| !it.is_empty())?;
        let files =
            mods.iter().flat_map(|it| it.folder.paths().into_iter().map(|path| it.label(&path)));
        let files = files.filter(|it| {
            is_toml(it.as_ref()) && canonical(it.as_ref()).starts_with(canonical(path))
        });
        let mut findings: BTreeMap<_, _> = files.map(|it| (it, Vec::new())).collect();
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
                    .find(|it| canonical(it.as_ref()) == file)
                    .unwrap_or(&problem.file);
                findings.entry(name.clone()).or_default().push(problem.to_string());
            }
        }
        Some(findings)
    }
}
