//! Reading what people type and save, and telling them what was wrong with it.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use strum::VariantNames;
use toml_edit::Item;

/// More choices than this are no help in an error message.
const MAX_CHOICES_LISTED: usize = 40;
const NEAR_MISS_SIMILARITY: f64 = 0.8;

pub fn read(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    decode(&bytes).with_context(|| path.display().to_string())
}

/// Splits `text` into its first word and the rest.
pub fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim_start())
}

/// Takes UTF-8, or UTF-16 with a byte-order mark, and makes every line end in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.find(|letter| letter == '\0' || (malformed && letter == '\u{fffd}')) {
        Some(offset) => {
            bail!("line {} is not UTF-8 text; save it as UTF-8", line_at(&text, offset))
        }
        None => Ok(text),
    }
}

/// Returns the number of the line, counted from 1, that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Lists each value of a TOML document with its dotted key, in the order written.
pub fn toml_leaves(item: &Item) -> Vec<(String, &Item)> {
    let Some(table) = item.as_table_like() else { return vec![(String::new(), item)] };
    let leaves = table.iter().flat_map(|(name, child)| {
        toml_leaves(child).into_iter().map(move |(rest, leaf)| {
            (if rest.is_empty() { name.to_owned() } else { format!("{name}.{rest}") }, leaf)
        })
    });
    leaves.collect()
}

/// Finds the name in `known` of which `word` is most likely a typo.
pub fn closest_match<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let known: Vec<&str> = known.into_iter().collect();
    let distances = known.iter().map(|name| (strsim::damerau_levenshtein(&word, name), *name));
    if let Some((1, mistyped)) = distances.min()
        && word.len() > 1
    {
        return Some(mistyped);
    }
    let scored = known.iter().map(|name| (strsim::jaro_winkler(&word, name), *name));
    let (similarity, closest) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (similarity > NEAR_MISS_SIMILARITY).then_some(closest)
}

/// Makes the error for a `word` that is no known `noun`. It lists the choices if they are few, and any near miss.
pub fn unknown<S: AsRef<str>>(
    noun: &str,
    word: &str,
    known: impl IntoIterator<Item = S>,
) -> anyhow::Error {
    let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let hint = closest_match(word, known.iter().map(String::as_str))
        .map(|name| format!("; did you mean `{name}`?"))
        .unwrap_or_default();
    let choices = match known.len() {
        1..=MAX_CHOICES_LISTED => format!(" (one of: {})", known.join(", ")),
        _ => String::new(),
    };
    anyhow!("unknown {noun} `{word}`{choices}{hint}")
}

/// Reads the name of one of an enum's variants, in any letter case.
pub fn parse_choice<T: FromStr + VariantNames>(noun: &str, word: &str) -> Result<T> {
    word.to_lowercase().parse().map_err(|_| unknown(noun, word, T::VARIANTS))
}

/// Reads a number within `range`, which also refuses NaN.
pub fn parse_number<T>(noun: &str, word: &str, range: RangeInclusive<T>) -> Result<T>
where
    T: FromStr + PartialOrd + Display,
{
    let wanted = || format!("{noun} must be a number from {} to {}", range.start(), range.end());
    let value: T = word.parse().map_err(|_| anyhow!("{}, not `{word}`", wanted()))?;
    ensure!(range.contains(&value), "{}, not `{word}`", wanted());
    Ok(value)
}

/// Cuts untrusted text down to one line of at most `max_chars`, with no control or bidirectional characters.
pub fn sanitize_line(text: &str, max_chars: usize) -> String {
    let is_hidden = |letter: &char| {
        letter.is_control()
            || matches!(letter, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line.chars()
        .filter(|letter| !is_hidden(letter))
        .take(max_chars)
        .collect::<String>()
        .trim()
        .to_owned()
}

pub fn parse_bool(noun: &str, word: &str) -> Result<bool> {
    match word.to_lowercase().as_str() {
        "on" | "true" => Ok(true),
        "off" | "false" => Ok(false),
        _ => bail!("{noun} must be `on` or `off`, not `{word}`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        let utf16: Vec<u8> = "\u{feff}é\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["é\nb".as_bytes(), "\u{feff}é\r\nb".as_bytes(), "é\rb".as_bytes(), &utf16]
        {
            assert_eq!(decode(bytes).unwrap(), "é\nb");
        }
    }

    #[test]
    fn bytes_that_are_not_text_name_their_line() {
        assert!(decode(b"a\nb\xff").unwrap_err().to_string().contains("line 2"));
    }

    #[test]
    fn a_near_miss_gets_a_suggestion() {
        let message = unknown("item", "carbin", ["pistol", "carbine"]).to_string();
        assert!(message.contains("did you mean `carbine`"), "{message}");
    }

    #[test]
    fn numbers_out_of_range_or_not_finite_are_refused() {
        for word in ["nan", "inf", "111", "", "9o"] {
            assert!(parse_number("fov", word, 60.0..=110.0f32).is_err(), "{word}");
        }
    }
}
