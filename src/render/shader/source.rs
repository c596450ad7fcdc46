//! Composes WGSL, with two extensions.
//!
//! - `#import name` includes `shaders/lib/name.wgsl`, once.
//! - `#if A || !B`, `#else` and `#endif` keep or drop lines by the program's switches. They are for
//!   declarations. Code can test a switch with a plain `if`, since each is also a constant.

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use wgpu::naga;

use crate::base::AssetFolder;

/// A shader and its imports as one text, which remembers where each line came from.
pub struct ShaderSource {
    pub text: String,
    pub files: Vec<String>,
    /// Each line's file, as an index into `files`, and its line number there.
    origins: Vec<(usize, usize)>,
    switches: Vec<(&'static str, bool)>,
}

impl ShaderSource {
    pub fn compose(
        folder: &AssetFolder,
        name: &str,
        switches: Vec<(&'static str, bool)>,
    ) -> Result<Self> {
        let mut source =
            Self { text: String::new(), files: Vec::new(), origins: Vec::new(), switches };
        source.append(folder, format!("{name}.wgsl"))?;
        for (name, is_on) in &source.switches {
            source.text += &format!("const {name} = {is_on};\n");
        }
        Ok(source)
    }

    fn append(&mut self, folder: &AssetFolder, path: String) -> Result<()> {
        if self.files.contains(&path) {
            return Ok(());
        }
        let text = folder.read_text(&path)?;
        let file = self.files.len();
        self.files.push(path.clone());
        // Each `#if` that is open has an entry, which says whether its lines are kept.
        let mut conditions: Vec<bool> = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            if let Some(directive) = line.trim().strip_prefix('#') {
                self.run_directive(directive, &mut conditions, folder)
                    .with_context(|| format!("shaders/{path}:{number}"))?;
            } else if !conditions.contains(&false) {
                self.text.extend([line, "\n"]);
                self.origins.push((file, number));
            }
        }
        ensure!(conditions.is_empty(), "shaders/{path}: an `#if` has no `#endif`");
        Ok(())
    }

    fn run_directive(
        &mut self,
        directive: &str,
        conditions: &mut Vec<bool>,
        folder: &AssetFolder,
    ) -> Result<()> {
        let (word, argument) = directive.split_once(' ').unwrap_or((directive, ""));
        match word {
            "import" if conditions.contains(&false) => {}
            "import" => self.append(folder, format!("lib/{}.wgsl", argument.trim()))?,
            "if" => conditions.push(self.evaluate(argument)?),
            "else" => *conditions.last_mut().context("this `#else` has no `#if`")? ^= true,
            "endif" => drop(conditions.pop().context("this `#endif` has no `#if`")?),
            _ => bail!("`#{word}` is not `#import`, `#if`, `#else` or `#endif`"),
        }
        Ok(())
    }

    fn evaluate(&self, condition: &str) -> Result<bool> {
        let mut is_true = false;
        for term in condition.split("||").map(str::trim) {
            let name = term.trim_start_matches('!');
            let found = self.switches.iter().find(|(switch, _)| *switch == name);
            let (_, is_on) =
                found.with_context(|| format!("the program has no switch `{name}`"))?;
            is_true |= *is_on != term.starts_with('!');
        }
        Ok(is_true)
    }

    pub fn parse(&self) -> Result<naga::Module> {
        naga::front::wgsl::parse_str(&self.text).map_err(|error| {
            self.locate(error.location(&self.text), anyhow!("{}", error.message()))
        })
    }

    pub fn validate(&self, module: &naga::Module) -> Result<naga::valid::ModuleInfo> {
        use naga::valid::{Capabilities, ValidationFlags, Validator};
        Validator::new(ValidationFlags::all(), Capabilities::default())
            .validate(module)
            .map_err(|error| self.locate(error.location(&self.text), error.into_inner().into()))
    }

    fn locate(&self, location: Option<naga::SourceLocation>, error: Error) -> Error {
        let line = location.map_or(0, |location| location.line_number as usize - 1);
        let (file, number) = self.origins.get(line).copied().unwrap_or((0, 1));
        error.context(format!("shaders/{}:{number}", self.files[file]))
    }
}
