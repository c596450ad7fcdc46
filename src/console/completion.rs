//! Tab completion. The placeholder in a command's syntax decides which names are offered.

use super::COMMANDS;

/// A kind of argument whose possible names the caller must supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind<'a> {
    PluginCommand,
    Player,
    Mode,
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
    names: impl Fn(CompletionKind) -> Vec<String>,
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
fn candidates(words: &[&str], names: impl Fn(CompletionKind) -> Vec<String>) -> Vec<String> {
    let Some((name, given)) = words.split_first() else {
        let built_in = COMMANDS.iter().map(|spec| spec.name.to_owned());
        return built_in.chain(names(CompletionKind::PluginCommand)).collect();
    };
    let spec = COMMANDS.iter().find(|spec| spec.name == *name);
    let Some(placeholder) = spec.and_then(|spec| spec.arguments.split(' ').nth(given.len())) else {
        return Vec::new();
    };
    names(match placeholder.trim_matches(['[', ']']) {
        "MODE" => CompletionKind::Mode,
        "MAP" => CompletionKind::Map,
        "PLAYER" => CompletionKind::Player,
        "KEY" => CompletionKind::Key,
        "VALUE" if !given.is_empty() => CompletionKind::ValueOf(given[0]),
        "MOUNT" => CompletionKind::Mount,
        "ITEM" => CompletionKind::Item,
        "LOADOUT" => CompletionKind::Loadout,
        "SKILL" => CompletionKind::Skill,
        "TOGGLE" => CompletionKind::Toggle,
        "FEATURE" => CompletionKind::Feature,
        "CHOICE" if !given.is_empty() => CompletionKind::ChoiceOf(given[0]),
        "SLOT" => CompletionKind::Slot,
        "ACTION" => CompletionKind::Action,
        "KIND" => CompletionKind::Spawnable,
        "PAGE" => CompletionKind::Page,
        "TOOL" => CompletionKind::Tool,
        "PERMISSION" => CompletionKind::Permission,
        "on|off" => return vec!["on".to_owned(), "off".to_owned()],
        _ => return Vec::new(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn completed(line: &str) -> String {
        let items = ["scope_4x", "scope_8x", "carbine"].map(String::from);
        complete(
            line,
            |kind| if kind == CompletionKind::Item { items.to_vec() } else { Vec::new() },
        )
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
