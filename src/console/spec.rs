//! One row of the command table, and a constructor for each family of commands.

use anyhow::{Result, ensure};

use super::arguments::CommandArgs;
use super::commands::{
    AdminCommand, CameraCommand, ConsoleCommand, FrontendCommand, GameplayCommand, HostingCommand,
    LocalCommand, ScriptedInputCommand,
};

type ArgumentParser<Command> = fn(CommandArgs) -> Result<Command>;

pub struct CommandSpec {
    pub name: &'static str,
    /// The syntax has one placeholder for each argument. `[X]` may be left out, `[X...]` may be several
    /// words, and a lone `TEXT` is the rest of the line.
    /// `completion.rs` knows placeholders such as `ITEM`.
    pub arguments: &'static str,
    pub help: &'static str,
    /// Whether a dedicated server's terminal offers the command.
    pub runs_on_server: bool,
    parser: CommandParser,
}

enum CommandParser {
    General(ArgumentParser<ConsoleCommand>),
    Admin(ArgumentParser<AdminCommand>),
    Hosting(ArgumentParser<HostingCommand>),
    Gameplay(ArgumentParser<GameplayCommand>),
    Input(ArgumentParser<ScriptedInputCommand>),
    Camera(ArgumentParser<CameraCommand>),
    Frontend(ArgumentParser<FrontendCommand>),
    Local(ArgumentParser<LocalCommand>),
}

impl CommandSpec {
    const fn new(
        name: &'static str,
        arguments: &'static str,
        help: &'static str,
        parser: CommandParser,
    ) -> Self {
        let runs_on_server = matches!(parser, CommandParser::Admin(_) | CommandParser::Hosting(_));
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
            CommandParser::General(parse) => parse(args)?,
            CommandParser::Admin(parse) => ConsoleCommand::Admin(parse(args)?),
            CommandParser::Hosting(parse) => {
                ConsoleCommand::Admin(AdminCommand::Hosting(parse(args)?))
            }
            CommandParser::Gameplay(parse) => ConsoleCommand::Gameplay(parse(args)?),
            CommandParser::Input(parse) => ConsoleCommand::Input(parse(args)?),
            CommandParser::Camera(parse) => ConsoleCommand::Camera(parse(args)?),
            CommandParser::Frontend(parse) => ConsoleCommand::Frontend(parse(args)?),
            CommandParser::Local(parse) => ConsoleCommand::Local(parse(args)?),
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
) -> CommandSpec {
    CommandSpec::new(name, arguments, help, CommandParser::General(parse))
}

pub const fn admin(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<AdminCommand>,
) -> CommandSpec {
    CommandSpec::new(name, arguments, help, CommandParser::Admin(parse))
}

pub const fn hosting(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<HostingCommand>,
) -> CommandSpec {
    CommandSpec::new(name, arguments, help, CommandParser::Hosting(parse))
}

pub const fn gameplay(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<GameplayCommand>,
) -> CommandSpec {
    CommandSpec::new(name, arguments, help, CommandParser::Gameplay(parse))
}

pub const fn input(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<ScriptedInputCommand>,
) -> CommandSpec {
    CommandSpec::new(name, arguments, help, CommandParser::Input(parse))
}

pub const fn camera(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<CameraCommand>,
) -> CommandSpec {
    CommandSpec::new(name, arguments, help, CommandParser::Camera(parse))
}

pub const fn frontend(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<FrontendCommand>,
) -> CommandSpec {
    CommandSpec::new(name, arguments, help, CommandParser::Frontend(parse))
}

pub const fn local(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    parse: ArgumentParser<LocalCommand>,
) -> CommandSpec {
    CommandSpec::new(name, arguments, help, CommandParser::Local(parse))
}
