//! What each command's arguments mean: one function for each family, which passes over the others' names.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};

use super::{
    AdminCommand, CameraCommand, ConsoleCommand, FrontendCommand, GameplayCommand, HostingCommand,
    MAX_LOCAL_PLAYERS, OverlayPanel, RULE_PREFIX, ScriptedInputCommand,
};
use crate::base::{ViewAngles, seconds_to_ticks, text};

/// Far beyond any map or flick of the mouse, and small enough that arithmetic stays finite.
const MAX_NUMBER: f32 = 1e6;
const MAX_WAIT_SECONDS: f32 = 86_400.0;
const BLAST_RADII: RangeInclusive<f32> = 0.1..=1000.0;
const MAX_TOWNSHIP_PIECES: usize = 100_000;
const MAX_HITCH_MS: f64 = 60_000.0;

type Family = fn(CommandArgs) -> Result<Option<ConsoleCommand>>;

/// `words` are as many as the command's syntax takes.
pub fn meaning(name: &str, words: &[&str]) -> Result<ConsoleCommand> {
    let families: [Family; 7] = [host, world, gear, control, camera, screen, session];
    let found = families.iter().find_map(|family| family(CommandArgs { name, words }).transpose());
    found.with_context(|| format!("`{name}` has a syntax but no meaning"))?
}

#[derive(Clone, Copy)]
struct CommandArgs<'a> {
    name: &'a str,
    words: &'a [&'a str],
}

impl CommandArgs<'_> {
    fn word(self, index: usize) -> String {
        self.words[index].to_lowercase()
    }

    fn optional(self, index: usize) -> Option<String> {
        self.words.get(index).map(|word| word.to_lowercase())
    }

    fn number(self, index: usize, noun: &str) -> Result<f32> {
        text::parse_number(noun, self.words[index], -MAX_NUMBER..=MAX_NUMBER)
    }

    fn whole(self) -> Result<i32> {
        text::parse_number("N", self.words[0], -1_000_000..=1_000_000)
    }

    fn seconds(self) -> Result<f32> {
        text::parse_number("SECONDS", self.words[0], 0.0..=MAX_WAIT_SECONDS)
    }

    fn position(self, first: usize) -> Result<Vec3> {
        let [x, y, z] = [(0, "X"), (1, "Y"), (2, "Z")].map(|(at, it)| self.number(first + at, it));
        Ok(Vec3::new(x?, y?, z?))
    }

    fn switch(self) -> Result<bool> {
        text::parse_bool(self.name, self.words[0])
    }

    /// After the name of what is switched.
    fn optional_switch(self) -> Result<Option<bool>> {
        self.words.get(1).map(|word| text::parse_bool(self.name, word)).transpose()
    }

    fn cell(self, index: usize) -> Result<[u8; 3]> {
        let word = self.words[index];
        let numbers: Option<Vec<u8>> =
            word.split(',').map(|it| it.trim().parse::<u8>().ok()).collect();
        let cell = numbers.and_then(|numbers| numbers.try_into().ok());
        cell.with_context(|| format!("write a cell as PAGE,X,Y, such as 9,0,2, and not `{word}`"))
    }
}

fn host(line: CommandArgs) -> Result<Option<ConsoleCommand>> {
    use HostingCommand::*;
    let reason = || line.words[1..].join(" ");
    Ok(Some(ConsoleCommand::Admin(AdminCommand::Hosting(match line.name {
        "admin" | "unadmin" => Admin { player: line.word(0), is_admin: line.name == "admin" },
        "allow" | "disallow" => Allow { player: line.word(0), is_allowed: line.name == "allow" },
        "allow_list" => AllowList(line.switch()?),
        "kick" => Kick { player: line.word(0), reason: reason() },
        "ban" => Ban { player: line.word(0), reason: reason() },
        "unban" => Unban(line.word(0)),
        "access" => Access,
        "plugins" => Plugins,
        "reload" => Reload,
        _ => return Ok(None),
    }))))
}

fn world(line: CommandArgs) -> Result<Option<ConsoleCommand>> {
    use AdminCommand::*;
    let words = line.words;
    let player = line.optional(1);
    Ok(Some(ConsoleCommand::Admin(match line.name {
        "mode" => Mode { mode: line.word(0), map: line.optional(1) },
        "time" => Time(words[0].parse()?),
        "set" if line.word(0).starts_with(RULE_PREFIX) => {
            SetRule { key: line.word(0), value: line.word(1) }
        }
        "give" => {
            let count = text::parse_number("COUNT", words.get(1).unwrap_or(&"1"), 1..=u16::MAX)?;
            Give { item: line.word(0), count, player: line.optional(2) }
        }
        "township" => Township {
            count: text::parse_number("COUNT", words[0], 1..=MAX_TOWNSHIP_PIECES)?,
            center: Vec2::new(line.number(1, "X")?, line.number(2, "Z")?),
        },
        "save" => Save,
        "teleport" => Teleport(line.position(0)?, line.optional(3)),
        "horde" => Horde { size: text::parse_number("COUNT", words[0], 1..=500)?, player },
        "xp" => Xp { amount: line.whole()?, player },
        "reputation" => Reputation { amount: line.whole()?, player },
        "spawn" => Spawn { kind: line.word(0), position: line.position(1)? },
        "damage" => Damage { amount: line.number(0, "N")?, player },
        "explode" => Explode {
            radius: text::parse_number("RADIUS", words[3], BLAST_RADII)?,
            at: line.position(0)?,
        },
        "grant" | "revoke" => {
            Permit { permission: line.word(0), player, is_granted: line.name == "grant" }
        }
        _ => return Ok(None),
    })))
}

fn gear(line: CommandArgs) -> Result<Option<ConsoleCommand>> {
    use GameplayCommand::*;
    Ok(Some(ConsoleCommand::Gameplay(match line.name {
        "equip" => Equip(line.word(0)),
        "unequip" => Unequip,
        "attach" => Attach(line.word(0)),
        "detach" => Detach(line.optional(0)),
        "drop" => Drop(line.optional(0)),
        "wear" => Wear(line.word(0)),
        "unwear" => Unwear(line.word(0)),
        "move" => {
            let last = line.optional(2);
            ensure!(
                last.as_ref().is_none_or(|it| it == "turned"),
                "only the word `turned` may follow the two cells"
            );
            Move { from: line.cell(0)?, to: line.cell(1)?, is_turned: last.is_some() }
        }
        "take" => Take(line.word(0)),
        "toggle" => Toggle { toggle: line.word(0), is_on: line.optional_switch()? },
        "invite" => Invite(line.words[0].to_owned()),
        "accept" => AcceptInvitation,
        "leave_group" => LeaveGroup,
        "loadout" => Loadout(line.word(0)),
        "switch_team" => SwitchTeam,
        "craft" => Craft(line.word(0)),
        "learn" => Learn(line.word(0)),
        _ => return Ok(None),
    })))
}

fn control(line: CommandArgs) -> Result<Option<ConsoleCommand>> {
    use ScriptedInputCommand::{Lift, Mouse, Press, Release, Tap};
    Ok(Some(ConsoleCommand::Input(match line.name {
        "lift" => Lift(text::parse_number("NOTCHES", line.words[0], -100..=100)?),
        "look" => ScriptedInputCommand::Look(ViewAngles {
            pitch: text::parse_number("PITCH", line.words[1], -360.0..=360.0)?,
            yaw: line.number(0, "YAW")?,
        }),
        "mouse" => Mouse(Vec2::new(line.number(0, "DX")?, line.number(1, "DY")?)),
        "press" => Press(line.word(0)),
        "release" => Release(line.word(0)),
        "tap" => Tap(line.word(0)),
        _ => return Ok(None),
    })))
}

fn camera(line: CommandArgs) -> Result<Option<ConsoleCommand>> {
    use CameraCommand::*;
    Ok(Some(ConsoleCommand::Camera(match line.name {
        "fly" => Fly { seconds: line.seconds()? },
        "camera" if line.words.len() == 1 && line.word(0) == "off" => Off,
        "camera" => Switch { tool: line.word(0), is_on: line.optional_switch()? },
        "pose" => Pose(line.optional(0)),
        _ => return Ok(None),
    })))
}

fn screen(line: CommandArgs) -> Result<Option<ConsoleCommand>> {
    use FrontendCommand::*;
    Ok(Some(ConsoleCommand::Frontend(match line.name {
        "hud" => Show(OverlayPanel::Hud, line.switch()?),
        "guide" => Show(OverlayPanel::Guide, line.switch()?),
        "profiler" => Show(OverlayPanel::Profiler, line.switch()?),
        "inventory" => Inventory(line.switch()?),
        "screenshot" => Screenshot(line.words[0].to_owned()),
        "passes" => Passes,
        "lose_gpu" => LoseGpu,
        "menu" => Menu(line.word(0)),
        "freeze" => Freeze(line.switch()?),
        "view" => View(line.word(0)),
        "capture" => Capture(line.switch()?),
        _ => return Ok(None),
    })))
}

fn session(line: CommandArgs) -> Result<Option<ConsoleCommand>> {
    use ConsoleCommand::*;
    let words = line.words;
    Ok(Some(match line.name {
        "set" => Set { key: line.word(0), value: words[1].to_owned() },
        "get" => Get { key: line.word(0) },
        "character" => Character { feature: line.word(0), choice: words[1].to_owned() },
        "seat" => Seat(text::parse_number("N", words[0], 1..=MAX_LOCAL_PLAYERS)?),
        "seats" => Seats(text::parse_number("N", words[0], 1..=MAX_LOCAL_PLAYERS)?),
        "wait" => Wait { ticks: seconds_to_ticks(line.seconds()?) },
        "hitch" => Hitch { seconds: text::parse_number("MS", words[0], 0.0..=MAX_HITCH_MS)? / 1e3 },
        "pieces" => Pieces,
        "players" => Players,
        "settings" => Settings,
        "places" => Places,
        "state" => State,
        "help" => Help,
        "quit" => Quit,
        _ => return Ok(None),
    }))
}
