//! Names that players give to things which are kept as files.

use anyhow::{Result, ensure};

/// Reduces `wanted` to a name that is a valid file name on every system. `noun` is what is being named.
pub fn portable_file_stem(noun: &str, wanted: &str) -> Result<String> {
    let is_allowed = |letter: &char| letter.is_alphanumeric() || " -_'".contains(*letter);
    let plain: String = wanted.chars().filter(is_allowed).collect();
    let name = plain.trim();
    ensure!(!name.is_empty(), "a {noun}'s name needs a letter or a digit");
    ensure!(
        !is_windows_device_name(name),
        "Windows keeps the name {name} for a device; choose another"
    );
    Ok(name.to_owned())
}

/// Windows reserves these names for devices, in any folder and with any extension.
fn is_windows_device_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let port = name.strip_prefix("com").or(name.strip_prefix("lpt"));
    let is_digit = |suffix: &str| suffix.chars().count() == 1 && "0123456789¹²³".contains(suffix);
    matches!(&*name, "con" | "prn" | "aux" | "nul") || port.is_some_and(is_digit)
}
