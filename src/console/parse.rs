//! Splits a line into a command's name and its arguments, and hands those to the command's parser.

use anyhow::{Result, bail};

use super::{COMMANDS, ConsoleCommand, GameplayCommand, find_command};
use crate::base::text;

/// Parses one line. A blank line or a comment gives `None`.
pub fn parse(line: &str) -> Result<Option<ConsoleCommand>> {
    let (first_word, rest) = text::first_word(line);
    // Only the server knows its plugins' commands, so they travel as chat.
    if first_word.starts_with('/') {
        let chat = GameplayCommand::Say { text: line.trim().to_owned(), to_team: false };
        return Ok(Some(ConsoleCommand::Gameplay(chat)));
    }
    // Free text keeps its quotes and its `#`, so it is not split.
    if let Some(spec) = find_command(first_word)
        && spec.takes_rest_of_line()
        && !rest.is_empty()
    {
        return spec.parse(&[rest]).map(Some);
    }
    let words = split_words(line)?;
    let Some((name, arguments)) = words.split_first() else { return Ok(None) };
    let Some(spec) = find_command(name) else {
        let error = text::unknown("command", name, COMMANDS.iter().map(|spec| spec.name));
        bail!("{error} (`help` lists the commands)");
    };
    spec.parse(arguments).map(Some)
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

    fn example_argument(placeholder: &str) -> &'static str {
        match placeholder.trim_matches(['[', ']']) {
            "HH:MM" => "12:00",
            "FROM" | "TO" => "9,0,0",
            "turned" => "turned",
            "on|off" | "on|off|spike" => "on",
            _ => "1",
        }
    }

    #[test]
    fn every_listed_command_has_a_meaning() {
        for spec in COMMANDS {
            let arguments: Vec<_> =
                spec.arguments.split_whitespace().map(example_argument).collect();
            let line = format!("{} {}", spec.name, arguments.join(" "));
            assert!(parse(&line).unwrap().is_some(), "{line}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::seeded_cases(512))]

        #[test]
        fn any_arguments_give_a_command_or_a_message(
            command in 0..COMMANDS.len(),
            rest in "[ -9a-fé\"#:]{0,16}",
        ) {
            match parse(&format!("{} {rest}", COMMANDS[command].name)) {
                Ok(parsed) => prop_assert!(parsed.is_some()),
                Err(error) => prop_assert!(!error.to_string().is_empty()),
            }
        }
    }
}
