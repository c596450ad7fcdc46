//! One row of the command table, and a constructor for each family of commands.

use anyhow::{Result, ensure};

use super::arguments::CommandArgs;
use super::commands::{
    AdminCommand, ConsoleCommand, FreeCameraCommand, FrontendCommand, GameplayCommand,
    LocalCommand, ModerationCommand, ScriptedInputCommand,
};

type ArgumentParser<Command> = fn(CommandArgs) -> Result<Command>;

pub struct ConsoleCommandSpec {
    pub name: &'static str,
    /// The syntax has one placeholder for each argument. `[X]` may be left out, `[X...]` may be several
    /// words, and a lone `TEXT` is the rest of the line.
    /// `completion.rs` knows placeholders such as `ITEM`.
    pub arguments: &'static str,
    pub help: &'static str,
    /// Whether a dedicated server's terminal offers the command.
    pub runs_on_server: bool,
    parser: ConsoleCommandParser,
}

enum ConsoleCommandParser {
    General(ArgumentParser<ConsoleCommand>),
    Admin(ArgumentParser<AdminCommand>),
    Moderation(ArgumentParser<ModerationCommand>),
    Gameplay(ArgumentParser<GameplayCommand>),
    Input(ArgumentParser<ScriptedInputCommand>),
    Camera(ArgumentParser<FreeCameraCommand>),
    Frontend(ArgumentParser<FrontendCommand>),
    Local(ArgumentParser<LocalCommand>),
}

impl ConsoleCommandSpec {
    const fn new(
        name: &'static str,
        arguments: &'static str,
        help: &'static str,
        parser: ConsoleCommandParser,
    ) -> Self {
        let runs_on_server =
            matches!(parser, ConsoleCommandParser::Admin(_) | ConsoleCommandParser::Moderation(_));
        Self { name, arguments, help, runs_on_server, parser }
    }

    /// Marks a player's command for which the dedicated server's terminal has a handler too.
    pub const fn also_on_server(self) -> Self {
        Self { runs_on_server: true, ..self }
    }

    pub fn usage(&self) -> String {
        format!("{} {}", self.name, self.arguments).trim_end().to_owned()
    }

    pub fn takes_rest_of_line(&self) -> bool {
        self.arguments == "TEXT"
    }

    /// Checks the number of `words` first, so a row's parser may index every required argument.
    pub fn parse(&self, words: &[&str]) -> Result<ConsoleCommand> {
        ensure!(self.accepts(words.len()), "wrong number of arguments; write `{}`", self.usage());
        let args = CommandArgs { name: self.name, words };
        Ok(match self.parser {
            ConsoleCommandParser::General(parse) => parse(args)?,
            ConsoleCommandParser::Admin(parse) => ConsoleCommand::Admin(parse(args)?),
            ConsoleCommandParser::Moderation(parse) => {
                ConsoleCommand::Admin(AdminCommand::Moderation(parse(args)?))
            }
            ConsoleCommandParser::Gameplay(parse) => ConsoleCommand::Gameplay(parse(args)?),
            ConsoleCommandParser::Input(parse) => ConsoleCommand::Input(parse(args)?),
            ConsoleCommandParser::Camera(parse) => ConsoleCommand::Camera(parse(args)?),
            ConsoleCommandParser::Frontend(parse) => ConsoleCommand::Frontend(parse(args)?),
            ConsoleCommandParser::Local(parse) => ConsoleCommand::Local(parse(args)?),
        })
    }

    fn accepts(&self, count: usize) -> bool {
        let placeholders = self.arguments.split_whitespace();
        let min = placeholders.clone().filter(|word| !word.starts_with('[')).count();
        let max = if self.arguments.contains("...") { usize::MAX } else { placeholders.count() };
        (min..=max).contains(&count)
    }
}

pub const fn general(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<ConsoleCommand>,
) -> ConsoleCommandSpec {
    ConsoleCommandSpec::new(name, arguments, help, ConsoleCommandParser::General(parse))
}

pub const fn admin(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<AdminCommand>,
) -> ConsoleCommandSpec {
    ConsoleCommandSpec::new(name, arguments, help, ConsoleCommandParser::Admin(parse))
}

pub const fn moderation(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<ModerationCommand>,
) -> ConsoleCommandSpec {
    ConsoleCommandSpec::new(name, arguments, help, ConsoleCommandParser::Moderation(parse))
}

pub const fn gameplay(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<GameplayCommand>,
) -> ConsoleCommandSpec {
    ConsoleCommandSpec::new(name, arguments, help, ConsoleCommandParser::Gameplay(parse))
}

pub const fn input(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<ScriptedInputCommand>,
) -> ConsoleCommandSpec {
    ConsoleCommandSpec::new(name, arguments, help, ConsoleCommandParser::Input(parse))
}

pub const fn camera(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<FreeCameraCommand>,
) -> ConsoleCommandSpec {
    ConsoleCommandSpec::new(name, arguments, help, ConsoleCommandParser::Camera(parse))
}

pub const fn frontend(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<FrontendCommand>,
) -> ConsoleCommandSpec {
    ConsoleCommandSpec::new(name, arguments, help, ConsoleCommandParser::Frontend(parse))
}

pub const fn local(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<LocalCommand>,
) -> ConsoleCommandSpec {
    ConsoleCommandSpec::new(name, arguments, help, ConsoleCommandParser::Local(parse))
}
