//! Tab completion. The placeholder in a command's syntax decides which names are offered.

use super::COMMANDS;

/// A kind of argument whose possible names the caller must supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionArgumentKind<'a> {
    PluginCommand,
    Player,
    Mode,
    Weather,
    Map,
    Key,
    /// A value of the setting or rule with this key.
    ValueOf(&'a str),
    Item,
    Slot,
    Mount,
    Action,
    Spawnable,
    Page,
    Tool,
    Permission,
    Loadout,
    Skill,
    Toggle,
    Feature,
    /// A choice for the character feature with this key.
    ChoiceOf(&'a str),
}

/// Returns `line` with its last word completed as far as is certain, and the words that match.
pub fn complete(
    line: &str,
    names: impl Fn(CompletionArgumentKind) -> Vec<String>,
) -> (String, Vec<String>) {
    let (settled, partial) = line.split_at(line.rfind(' ').map_or(0, |space| space + 1));
    let mut matches = candidates(&settled.split_whitespace().collect::<Vec<_>>(), names);
    let prefix = partial.trim_start_matches('"').to_lowercase();
    matches.retain(|word| word.trim_start_matches('"').to_lowercase().starts_with(&prefix));
    let completed = match matches.as_slice() {
        [] => partial.to_owned(),
        [only] => format!("{only} "),
        [first, others @ ..] => common_prefix(first, others),
    };
    // Names that differ in letter case may share less than has been typed.
    let completed = if completed.len() < partial.len() { partial } else { &completed };
    (format!("{settled}{completed}"), matches)
}

fn common_prefix(first: &str, others: &[String]) -> String {
    let mut prefix = String::new();
    for (index, letter) in first.chars().enumerate() {
        if others.iter().any(|other| other.chars().nth(index) != Some(letter)) {
            break;
        }
        prefix.push(letter);
    }
    prefix
}

/// Returns every word that may follow `words`.
fn candidates(
    words: &[&str],
    names: impl Fn(CompletionArgumentKind) -> Vec<String>,
) -> Vec<String> {
    let Some((name, given)) = words.split_first() else {
        let built_in = COMMANDS.iter().map(|spec| spec.name.to_owned());
        return built_in.chain(names(CompletionArgumentKind::PluginCommand)).collect();
    };
    let spec = COMMANDS.iter().find(|spec| spec.name == *name);
    let Some(placeholder) = spec.and_then(|spec| spec.arguments.split(' ').nth(given.len())) else {
        return Vec::new();
    };
    names(match placeholder.trim_matches(['[', ']']) {
        "MODE" => CompletionArgumentKind::Mode,
        "WEATHER" => CompletionArgumentKind::Weather,
        "MAP" => CompletionArgumentKind::Map,
        "PLAYER" => CompletionArgumentKind::Player,
        "KEY" => CompletionArgumentKind::Key,
        "VALUE" if !given.is_empty() => CompletionArgumentKind::ValueOf(given[0]),
        "MOUNT" => CompletionArgumentKind::Mount,
        "ITEM" => CompletionArgumentKind::Item,
        "LOADOUT" => CompletionArgumentKind::Loadout,
        "SKILL" => CompletionArgumentKind::Skill,
        "TOGGLE" => CompletionArgumentKind::Toggle,
        "FEATURE" => CompletionArgumentKind::Feature,
        "CHOICE" if !given.is_empty() => CompletionArgumentKind::ChoiceOf(given[0]),
        "SLOT" => CompletionArgumentKind::Slot,
        "ACTION" => CompletionArgumentKind::Action,
        "KIND" => CompletionArgumentKind::Spawnable,
        "PAGE" => CompletionArgumentKind::Page,
        "TOOL" => CompletionArgumentKind::Tool,
        "PERMISSION" => CompletionArgumentKind::Permission,
        words @ ("on|off" | "on|off|spike") => return words.split('|').map(String::from).collect(),
        _ => return Vec::new(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn completed(line: &str) -> String {
        let items = ["scope_4x", "scope_8x", "carbine"].map(String::from);
        complete(line, |kind| {
            if kind == CompletionArgumentKind::Item { items.to_vec() } else { Vec::new() }
        })
        .0
    }

    #[test]
    fn completion_grows_a_word_as_far_as_is_certain() {
        assert_eq!(completed("tel"), "teleport ");
        assert_eq!(completed("give c"), "give carbine ");
        assert_eq!(completed("give s"), "give scope_");
        assert_eq!(completed("give carbine x"), "give carbine x");
    }
}
