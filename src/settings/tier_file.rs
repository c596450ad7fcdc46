//! A tier as a file that people share: a `[graphics]` table, with an optional `tier` to start from.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::file::{parse_toml, setting_entries, to_toml};
use super::{GraphicsSettings, QualityTier, Settings};
use crate::base::text;

/// A tier is a few hundred bytes, and a whole settings file a few thousand.
const MAX_BYTES: u64 = 1 << 20;
const HEADING: &str = "# A graphics tier for Nightglass. Load it with `--tier FILE`, or put it in the data folder's tiers/.\n";

/// A built-in tier, or one that somebody has made.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedTier {
    pub name: String,
    pub graphics: GraphicsSettings,
}

impl From<QualityTier> for NamedTier {
    fn from(tier: QualityTier) -> Self {
        Self { name: tier.to_string(), graphics: tier.graphics() }
    }
}

impl NamedTier {
    /// The tier is named after its file.
    pub fn read(path: &Path) -> Result<Self> {
        let origin = path.display().to_string();
        let bytes = path.metadata().with_context(|| format!("cannot read {origin}"))?.len();
        ensure!(bytes <= MAX_BYTES, "{origin} is over 1 MiB, so it is no tier");
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, graphics: GraphicsSettings::from_toml(&origin, text::read(path)?)? })
    }
}

impl GraphicsSettings {
    /// Errors start with `origin`. Other settings are passed over, so `settings.toml` can serve as a
    /// tier, and a stranger's tier cannot change one's keys.
    pub fn from_toml(origin: &str, source: String) -> Result<Self> {
        let document = parse_toml(origin, source)?;
        ensure!(
            document.get("graphics").is_some_and(|table| table.is_table_like()),
            "{origin}: a tier's options go under a line that says [graphics]"
        );
        let mut settings = Settings::for_tier(QualityTier::High);
        for entry in setting_entries(&document) {
            if let Err(error) = settings.set(&entry.key, entry.word) {
                bail!("{origin}:{}: {error}", entry.line);
            }
            if !Self::has_key(&entry.key) {
                tracing::warn!("{origin}:{}: no tier sets {}", entry.line, entry.key);
            }
        }
        Ok(settings.graphics)
    }

    /// Every option is written, so the file means the same even if its starting tier changes.
    pub fn to_toml(self) -> Result<String> {
        let mut out = format!("{HEADING}[graphics]\n");
        for (key, value) in self.values() {
            out += &format!("{} = {}\n", key.trim_start_matches("graphics."), to_toml(value)?);
        }
        Ok(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::ShadowQuality;

    fn parse(source: &str) -> Result<GraphicsSettings, String> {
        GraphicsSettings::from_toml("mine.toml", source.to_owned()).map_err(|it| format!("{it:#}"))
    }

    #[test]
    fn a_tier_starts_from_the_one_that_it_names_or_else_from_high() {
        let with_blobs = |tier: QualityTier| GraphicsSettings {
            shadows: ShadowQuality::Blobs,
            ..tier.graphics()
        };
        let source = "[graphics]\nshadows = 'blobs'\n";
        assert_eq!(parse(source), Ok(with_blobs(QualityTier::High)));
        assert_eq!(parse(&format!("{source}tier = 'Ultra'")), Ok(with_blobs(QualityTier::Ultra)));
        assert_eq!(
            parse(&format!("{source}[camera]\nfov = 60")),
            Ok(with_blobs(QualityTier::High))
        );
    }

    #[test]
    fn every_value_of_every_option_comes_back_from_its_file() {
        let low = QualityTier::Low.graphics();
        for (key, _) in low.values() {
            for value in Settings::menu_steps(key) {
                let graphics = low.with(key, &value).unwrap();
                assert_eq!(parse(&graphics.to_toml().unwrap()), Ok(graphics));
            }
        }
    }

    #[test]
    fn a_mistake_names_its_line_and_its_remedy() {
        for (source, words) in [
            ("[graphics]\n\nshadow = 'high'", ["mine.toml:3:", "`graphics.shadows`"]),
            ("[graphics]\nrender_scale = 9", ["mine.toml:2:", "from 0.25 to 2"]),
            ("[graphics]\nbloom = yes", ["mine.toml:2:", "string"]),
            ("shadows = 'high'", ["mine.toml:", "[graphics]"]),
        ] {
            let error = parse(source).unwrap_err();
            assert!(words.iter().all(|word| error.contains(word)), "{error}");
        }
    }
}
