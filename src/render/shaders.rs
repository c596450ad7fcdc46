//! Loads WGSL with one extension: `#import name` includes `shaders/lib/name.wgsl`, once.

use anyhow::{Context, Error, Result, anyhow};
use wgpu::naga;

use crate::base::AssetFolder;

/// A shader and its imports as one text, which remembers where each line came from.
#[derive(Default)]
struct ComposedShaderSource {
    text: String,
    files: Vec<String>,
    /// Each line's file, as an index into `files`, and its line number there.
    origins: Vec<(usize, usize)>,
}

pub struct ParsedShader {
    /// The source with its imports expanded.
    pub source: String,
    pub module: naga::Module,
}

/// Reads and validates `name.wgsl`.
pub fn load(folder: &AssetFolder, name: &str) -> Result<ParsedShader> {
    let mut composed = ComposedShaderSource::default();
    composed.append(folder, format!("{name}.wgsl"))?;
    Ok(ParsedShader { module: composed.validate()?, source: composed.text })
}

impl ComposedShaderSource {
    fn append(&mut self, folder: &AssetFolder, path: String) -> Result<()> {
        if self.files.contains(&path) {
            return Ok(());
        }
        let source = folder.read_text(&path)?;
        let file = self.files.len();
        self.files.push(path.clone());
        for (number, line) in (1..).zip(source.lines()) {
            if let Some(name) = line.strip_prefix("#import ") {
                let import = format!("lib/{}.wgsl", name.trim());
                self.append(folder, import).with_context(|| format!("shaders/{path}:{number}"))?;
            } else {
                self.text.extend([line, "\n"]);
                self.origins.push((file, number));
            }
        }
        Ok(())
    }

    fn validate(&self) -> Result<naga::Module> {
        use naga::valid::{Capabilities, ValidationFlags, Validator};
        let module = naga::front::wgsl::parse_str(&self.text).map_err(|error| {
            self.error(error.location(&self.text), anyhow!("{}", error.message()))
        })?;
        Validator::new(ValidationFlags::all(), Capabilities::default())
            .validate(&module)
            .map_err(|error| self.error(error.location(&self.text), error.into_inner().into()))?;
        Ok(module)
    }

    fn error(&self, location: Option<naga::SourceLocation>, error: Error) -> Error {
        let line = location.map_or(0, |location| location.line_number as usize - 1);
        let (file, number) = self.origins.get(line).copied().unwrap_or((0, 1));
        error.context(format!("shaders/{}:{number}", self.files[file]))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn every_shader_is_valid_and_every_library_file_is_imported() {
        let mut imported = Vec::new();
        for name in AssetFolder::built_in_shaders().file_stems("", "wgsl") {
            let mut composed = ComposedShaderSource::default();
            composed.append(&AssetFolder::built_in_shaders(), format!("{name}.wgsl")).unwrap();
            composed.validate().unwrap();
            imported.extend(composed.files);
        }
        let library = AssetFolder::built_in_shaders().file_stems("lib", "wgsl");
        assert!(!library.is_empty());
        for name in library {
            assert!(imported.contains(&format!("lib/{name}.wgsl")), "nothing imports {name}");
        }
    }

    #[test]
    fn a_mistake_in_an_import_names_that_file_and_its_own_line() {
        let dir = tempfile::tempdir().unwrap();
        fs::create_dir(dir.path().join("lib")).unwrap();
        fs::write(dir.path().join("main.wgsl"), "const A = 1;\n#import part\n#import part\n")
            .unwrap();
        fs::write(dir.path().join("lib/part.wgsl"), "const B = 2;\nconst C = nothing;\n").unwrap();
        let error = load(&AssetFolder::Disk(dir.path().to_owned()), "main").err().unwrap();
        assert!(format!("{error:#}").starts_with("shaders/lib/part.wgsl:2: "), "{error:#}");
    }
}
