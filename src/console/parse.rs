use anyhow::{Context, Result, bail, ensure};
use glam::{Vec2, Vec3};

use super::syntax::SYNTAX;
use super::{
    CameraCommand, Command, ControlCommand, GearCommand, HostCommand, MOST_SEATS, Panel,
    RULE_PREFIX, ScreenCommand, WorldCommand,
};
use crate::base::{Look, text, ticks_in};

/// Far beyond any map or flick of the mouse, and small enough that arithmetic stays finite.
const LARGEST_NUMBER: f32 = 1e6;
const LONGEST_WAIT_SECONDS: f32 = 86_400.0;
const BLAST_RADII: std::ops::RangeInclusive<f32> = 0.1..=1000.0;
const MOST_SPAWNED: usize = 100_000;
const LONGEST_HITCH_MS: f64 = 60_000.0;

/// Reads one line. A blank line or a comment is no command.
pub fn parse(line: &str) -> Result<Option<Command>> {
    if let Some(speech) = speech(line) {
        return Ok(Some(speech));
    }
    let words = split(line)?;
    let Some((name, arguments)) = words.split_first() else { return Ok(None) };
    let Some(syntax) = SYNTAX.iter().find(|syntax| syntax.name.eq_ignore_ascii_case(name)) else {
        let error = text::unknown("command", name, SYNTAX.iter().map(|syntax| syntax.name));
        bail!("{error} (`help` lists the commands)");
    };
    ensure!(syntax.takes(arguments.len()), "wrong number of arguments; write `{}`", syntax.usage());
    build(syntax.name, arguments).map(Some)
}

/// What is said runs to the end of the line, whatever quotes and signs are in it.
fn speech(line: &str) -> Option<Command> {
    let say = |text: &str, to_team: bool| {
        Command::Gear(GearCommand::Say { text: text.to_owned(), to_team })
    };
    let (name, text) = text::first_word(line);
    Some(match name.to_lowercase().as_str() {
        // Only the server knows its plugins' commands.
        slashed if slashed.starts_with('/') => say(line.trim(), false),
        _ if text.is_empty() => return None,
        "say" => say(text, false),
        "say_team" => say(text, true),
        "broadcast" => Command::World(WorldCommand::Host(HostCommand::Broadcast(text.to_owned()))),
        _ => return None,
    })
}

/// Splits at spaces outside double quotes, up to a `#` that starts a word.
/// There are no escapes, so that a Windows path can be pasted in.
pub fn split(line: &str) -> Result<Vec<&str>> {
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

fn movement(arguments: &[&str]) -> Result<GearCommand> {
    let cell = |word: &str| {
        let numbers: Option<Vec<u8>> = word.split(',').map(|it| it.trim().parse().ok()).collect();
        let cell = numbers.and_then(|numbers| numbers.try_into().ok());
        cell.with_context(|| format!("write a cell as PAGE,X,Y, such as 9,0,2, and not `{word}`"))
    };
    let is_turned = arguments.get(2).is_some_and(|word| word.eq_ignore_ascii_case("turned"));
    ensure!(is_turned || arguments.len() == 2, "only the word `turned` may follow the two cells");
    Ok(GearCommand::Move { from: cell(arguments[0])?, to: cell(arguments[1])?, is_turned })
}

/// `arguments` has as many words as the command's syntax takes.
fn build(name: &str, arguments: &[&str]) -> Result<Command> {
    use Command::{Camera, Control, Gear, Screen, World};
    let host = |command: HostCommand| World(WorldCommand::Host(command));
    let word = |index: usize| arguments[index].to_lowercase();
    let optional = |index: usize| arguments.get(index).map(|word| word.to_lowercase());
    let number = |index: usize, noun: &str| {
        text::number(noun, arguments[index], -LARGEST_NUMBER..=LARGEST_NUMBER)
    };
    let whole = |index: usize| text::number("N", arguments[index], -1_000_000..=1_000_000);
    let position = |first: usize| -> Result<Vec3> {
        Ok(Vec3::new(number(first, "X")?, number(first + 1, "Y")?, number(first + 2, "Z")?))
    };
    let show =
        |panel: Panel| text::switch(name, arguments[0]).map(|on| ScreenCommand::Show(panel, on));
    Ok(match name {
        "mode" => World(WorldCommand::Mode { mode: word(0), map: optional(1) }),
        "admin" | "unadmin" => {
            host(HostCommand::Admin { player: word(0), is_one: name == "admin" })
        }
        "allow" | "disallow" => {
            host(HostCommand::Allow { player: word(0), is_allowed: name == "allow" })
        }
        "allow_list" => host(HostCommand::AllowList(text::switch(name, arguments[0])?)),
        "kick" => host(HostCommand::Kick { player: word(0), reason: arguments[1..].join(" ") }),
        "ban" => host(HostCommand::Ban { player: word(0), reason: arguments[1..].join(" ") }),
        "unban" => host(HostCommand::Unban(word(0))),
        "access" => host(HostCommand::Access),
        "plugins" => host(HostCommand::Plugins),
        "reload" => host(HostCommand::Reload),
        "time" => World(WorldCommand::Time(arguments[0].parse()?)),
        "set" if word(0).starts_with(RULE_PREFIX) => {
            World(WorldCommand::SetRule { key: word(0), value: word(1) })
        }
        "set" => Command::Set { key: word(0), value: arguments[1].to_owned() },
        "get" => Command::Get { key: word(0) },
        "give" => {
            let count = text::number("COUNT", arguments.get(1).unwrap_or(&"1"), 1..=u16::MAX)?;
            World(WorldCommand::Give { item: word(0), count, player: optional(2) })
        }
        "equip" => Gear(GearCommand::Equip(word(0))),
        "unequip" => Gear(GearCommand::Unequip),
        "attach" => Gear(GearCommand::Attach(word(0))),
        "detach" => Gear(GearCommand::Detach(optional(0))),
        "drop" => Gear(GearCommand::Drop(optional(0))),
        "wear" => Gear(GearCommand::Wear(word(0))),
        "unwear" => Gear(GearCommand::Unwear(word(0))),
        "move" => Gear(movement(arguments)?),
        "take" => Gear(GearCommand::Take(word(0))),
        "toggle" => {
            let is_on = arguments.get(1).map(|word| text::switch(name, word)).transpose()?;
            Gear(GearCommand::Toggle { toggle: word(0), is_on })
        }
        "character" => Command::Character { feature: word(0), choice: arguments[1].to_owned() },
        "inventory" => Screen(ScreenCommand::Inventory(text::switch(name, arguments[0])?)),
        "township" => {
            let (count, center) = (
                text::number("COUNT", arguments[0], 1..=MOST_SPAWNED)?,
                Vec2::new(number(1, "X")?, number(2, "Z")?),
            );
            World(WorldCommand::Township { count, center })
        }
        "invite" => Gear(GearCommand::Invite(arguments[0].to_owned())),
        "accept" => Gear(GearCommand::AcceptInvitation),
        "leave_group" => Gear(GearCommand::LeaveGroup),
        "lift" => Control(ControlCommand::Lift(text::number("NOTCHES", arguments[0], -100..=100)?)),
        "save" => World(WorldCommand::Save),
        "loadout" => Gear(GearCommand::Loadout(word(0))),
        "switch_team" => Gear(GearCommand::SwitchTeam),
        "seat" => Command::Seat(text::number("N", arguments[0], 1..=MOST_SEATS)?),
        "seats" => Command::Seats(text::number("N", arguments[0], 1..=MOST_SEATS)?),
        "pieces" => Command::Pieces,
        "players" => Command::Players,
        "teleport" => World(WorldCommand::Teleport(position(0)?, optional(3))),
        "horde" => World(WorldCommand::Horde {
            size: text::number("COUNT", arguments[0], 1..=500)?,
            player: optional(1),
        }),
        "xp" => World(WorldCommand::Xp { amount: whole(0)?, player: optional(1) }),
        "reputation" => World(WorldCommand::Reputation { amount: whole(0)?, player: optional(1) }),
        "craft" => Gear(GearCommand::Craft(word(0))),
        "learn" => Gear(GearCommand::Learn(word(0))),
        "look" => {
            let pitch = text::number("PITCH", arguments[1], -360.0..=360.0)?;
            Control(ControlCommand::Look(Look { yaw: number(0, "YAW")?, pitch }))
        }
        "mouse" => Control(ControlCommand::Mouse(Vec2::new(number(0, "DX")?, number(1, "DY")?))),
        "press" => Control(ControlCommand::Press(word(0))),
        "release" => Control(ControlCommand::Release(word(0))),
        "tap" => Control(ControlCommand::Tap(word(0))),
        "wait" => {
            let seconds = text::number("SECONDS", arguments[0], 0.0..=LONGEST_WAIT_SECONDS)?;
            Command::Wait { ticks: ticks_in(seconds) }
        }
        "hitch" => {
            let ms = text::number("MS", arguments[0], 0.0..=LONGEST_HITCH_MS)?;
            Command::Hitch { seconds: ms / 1000.0 }
        }
        "spawn" => World(WorldCommand::Spawn { kind: word(0), position: position(1)? }),
        "damage" => World(WorldCommand::Damage { amount: number(0, "N")?, player: optional(1) }),
        "explode" => {
            let radius = text::number("RADIUS", arguments[3], BLAST_RADII)?;
            World(WorldCommand::Explode { at: position(0)?, radius })
        }
        "hud" => Screen(show(Panel::Hud)?),
        "guide" => Screen(show(Panel::Guide)?),
        "profiler" => Screen(show(Panel::Profiler)?),
        "screenshot" => Screen(ScreenCommand::Screenshot(arguments[0].to_owned())),
        "passes" => Screen(ScreenCommand::Passes),
        "lose_gpu" => Screen(ScreenCommand::LoseGpu),
        "menu" => Screen(ScreenCommand::Menu(word(0))),
        "freeze" => Screen(ScreenCommand::Freeze(text::switch(name, arguments[0])?)),
        "view" => Screen(ScreenCommand::View(word(0))),
        "capture" => Screen(ScreenCommand::Capture(text::switch(name, arguments[0])?)),
        "settings" => Command::Settings,
        "fly" => Camera(CameraCommand::Fly {
            seconds: text::number("SECONDS", arguments[0], 0.0..=LONGEST_WAIT_SECONDS)?,
        }),
        "camera" if arguments.len() == 1 && word(0) == "off" => Camera(CameraCommand::Off),
        "camera" => {
            let is_on = optional(1).map(|word| text::switch(name, &word)).transpose()?;
            Camera(CameraCommand::Switch { tool: word(0), is_on })
        }
        "pose" => Camera(CameraCommand::Pose(optional(0))),
        "grant" | "revoke" => World(WorldCommand::Permit {
            permission: word(0),
            player: optional(1),
            is_granted: name == "grant",
        }),
        "places" => Command::Places,
        "state" => Command::State,
        "help" => Command::Help,
        "quit" => Command::Quit,
        _ => bail!("`{name}` has a syntax but no meaning"),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn comments_and_blank_lines_are_no_command() {
        assert_eq!(parse("  \t").unwrap(), None);
        assert_eq!(parse("# state").unwrap(), None);
        assert_eq!(parse("state # now").unwrap(), Some(Command::State));
    }

    #[test]
    fn a_wait_rounds_to_the_nearest_tick() {
        assert_eq!(parse("wait 0.026").unwrap(), Some(Command::Wait { ticks: 2 }));
        assert_eq!(parse("wait 0.024").unwrap(), Some(Command::Wait { ticks: 1 }));
    }

    #[test]
    fn a_quoted_path_keeps_its_spaces_case_and_backslashes() {
        let expected = ScreenCommand::Screenshot(r"C:\My Shots\#1.png".into());
        let parsed = parse(r#"screenshot "C:\My Shots\#1.png""#).unwrap();
        assert_eq!(parsed, Some(Command::Screen(expected)));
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
            let line = syntax
                .usage()
                .replace("HH:MM", "12:00")
                .replace("FROM TO [turned]", "9,0,0 9,1,1 turned")
                .replace("[on|off]", "")
                .replace("on|off", "on");
            let fill =
                |word: &str| if word.contains(char::is_uppercase) { "1" } else { word }.to_owned();
            let line = line.split(' ').map(fill).collect::<Vec<_>>().join(" ");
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
