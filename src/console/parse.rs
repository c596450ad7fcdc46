//! Splits a line into a command's name and its arguments.

use anyhow::{Result, bail, ensure};

use super::meaning::meaning;
use super::syntax::SYNTAX;
use super::{AdminCommand, ConsoleCommand, GameplayCommand, HostingCommand};
use crate::base::text;

/// Reads one line. A blank line or a comment is no command.
pub fn parse(line: &str) -> Result<Option<ConsoleCommand>> {
    if let Some(speech) = speech(line) {
        return Ok(Some(speech));
    }
    let words = split_words(line)?;
    let Some((name, arguments)) = words.split_first() else { return Ok(None) };
    let Some(syntax) = SYNTAX.iter().find(|syntax| syntax.name.eq_ignore_ascii_case(name)) else {
        let error = text::unknown("command", name, SYNTAX.iter().map(|syntax| syntax.name));
        bail!("{error} (`help` lists the commands)");
    };
    ensure!(syntax.takes(arguments.len()), "wrong number of arguments; write `{}`", syntax.usage());
    meaning(syntax.name, arguments).map(Some)
}

/// What is said runs to the end of the line, whatever quotes and signs are in it.
fn speech(line: &str) -> Option<ConsoleCommand> {
    let say = |text: &str, to_team: bool| {
        ConsoleCommand::Gameplay(GameplayCommand::Say { text: text.to_owned(), to_team })
    };
    let (name, text) = text::first_word(line);
    Some(match name.to_lowercase().as_str() {
        // Only the server knows its plugins' commands.
        slashed if slashed.starts_with('/') => say(line.trim(), false),
        _ if text.is_empty() => return None,
        "say" => say(text, false),
        "say_team" => say(text, true),
        "broadcast" => {
            ConsoleCommand::Admin(AdminCommand::Hosting(HostingCommand::Broadcast(text.to_owned())))
        }
        _ => return None,
    })
}

/// Splits at spaces outside double quotes, up to a `#` that starts a word.
/// There are no escapes, so that a Windows path can be pasted in.
pub fn split_words(line: &str) -> Result<Vec<&str>> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() && !rest.starts_with('#') {
        let (word, after) = match rest.strip_prefix('"').map(|quoted| quoted.split_once('"')) {
            Some(Some(parts)) => parts,
            Some(None) => bail!("a quotation mark is never closed"),
            None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        words.push(word);
        rest = after.trim_start();
    }
    Ok(words)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::console::FrontendCommand;

    #[test]
    fn comments_and_blank_lines_are_no_command() {
        assert_eq!(parse("  \t").unwrap(), None);
        assert_eq!(parse("# state").unwrap(), None);
        assert_eq!(parse("state # now").unwrap(), Some(ConsoleCommand::State));
    }

    #[test]
    fn a_wait_rounds_to_the_nearest_tick() {
        assert_eq!(parse("wait 0.026").unwrap(), Some(ConsoleCommand::Wait { ticks: 2 }));
        assert_eq!(parse("wait 0.024").unwrap(), Some(ConsoleCommand::Wait { ticks: 1 }));
    }

    #[test]
    fn a_quoted_path_keeps_its_spaces_case_and_backslashes() {
        let expected = FrontendCommand::Screenshot(r"C:\My Shots\#1.png".into());
        let parsed = parse(r#"screenshot "C:\My Shots\#1.png""#).unwrap();
        assert_eq!(parsed, Some(ConsoleCommand::Frontend(expected)));
    }

    #[test]
    fn a_mistake_says_how_the_command_is_written() {
        let message = |line| parse(line).unwrap_err().to_string();
        assert!(message("teleport 1 2").contains("teleport X Y Z"));
        assert!(message("teleprot 1 2 3").contains("did you mean `teleport`"));
        assert!(message("teleport 1 nan 3").contains("Y must be a number"));
    }

    #[test]
    fn every_listed_command_has_a_meaning() {
        for syntax in SYNTAX {
            let line = syntax.example();
            assert!(parse(&line).unwrap().is_some(), "{line}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::seeded_cases(512))]

        #[test]
        fn any_arguments_give_a_command_or_a_message(
            command in 0..SYNTAX.len(),
            rest in "[ -9a-fé\"#:]{0,16}",
        ) {
            match parse(&format!("{} {rest}", SYNTAX[command].name)) {
                Ok(parsed) => prop_assert!(parsed.is_some()),
                Err(error) => prop_assert!(!error.to_string().is_empty()),
            }
        }
    }
}
