//! How each command is written. Help, usage errors and completion all come from this table.

use std::collections::BTreeMap;

use super::{ConsoleCommand, parse};

pub(super) struct CommandSpec {
    pub name: &'static str,
    /// One word for each argument; brackets mark one that may be left out, and dots one that may be several.
    pub arguments: &'static str,
    does: &'static str,
}

const fn syntax(name: &'static str, arguments: &'static str, does: &'static str) -> CommandSpec {
    CommandSpec { name, arguments, does }
}

pub(super) const SYNTAX: &[CommandSpec] = &[
    syntax("mode", "MODE [MAP]", "starts a mode afresh, or as the world's file has it"),
    syntax("time", "HH:MM", "sets the time of day"),
    syntax("set", "KEY VALUE", "changes a setting or a rule"),
    syntax("get", "KEY", "prints a setting or a rule"),
    syntax("settings", "", "prints every setting as JSON"),
    syntax("give", "ITEM [COUNT] [PLAYER]", "adds to the inventory"),
    syntax("equip", "ITEM", "takes something from the inventory in hand"),
    syntax("unequip", "", "puts away what is in hand"),
    syntax("attach", "ITEM", "fits a sight or a bayonet to the held gun"),
    syntax("detach", "[MOUNT]", "takes the sight, or the bayonet, off the held gun"),
    syntax("drop", "[ITEM]", "drops a stack, or what is in hand"),
    syntax("wear", "ITEM", "puts on a garment from the inventory"),
    syntax("unwear", "SLOT", "takes off what a slot holds"),
    syntax("move", "FROM TO [turned]", "moves an item between two cells, each as PAGE,X,Y"),
    syntax("take", "ITEM", "picks one up from the ground nearby"),
    syntax("toggle", "TOGGLE [on|off]", "shows or hides one's cosmetic, skin or mythic looks"),
    syntax("character", "FEATURE CHOICE", "changes the face, hair, colours, hand or a cosmetic"),
    syntax("craft", "ITEM", "makes it from what is carried"),
    syntax("learn", "SKILL", "buys its next level"),
    syntax("inventory", "on|off", "opens the inventory screen"),
    syntax("lift", "NOTCHES", "raises the ghost of a free-standing foundation"),
    syntax("invite", "PLAYER", "asks them into one's group"),
    syntax("accept", "", "joins the group of whoever last asked"),
    syntax("leave_group", "", "leaves one's group"),
    syntax("loadout", "LOADOUT", "chooses what to respawn with in a skirmish"),
    syntax("switch_team", "", "respawns on the other team"),
    syntax("say", "TEXT", "sends the rest of the line to everyone"),
    syntax("say_team", "TEXT", "sends it to one's team"),
    syntax("seats", "N", "splits the screen between 1 to 4 players"),
    syntax("seat", "N", "makes the lines that follow act as that one of them"),
    syntax("teleport", "X Y Z [PLAYER]", "moves the feet there"),
    syntax("look", "YAW PITCH", "sets the view: yaw 0 is north, pitch 90 is level"),
    syntax("mouse", "DX DY", "turns by raw mouse counts"),
    syntax("press", "ACTION", "holds an action down"),
    syntax("release", "ACTION", "lets go of an action"),
    syntax("tap", "ACTION", "holds an action for one tick"),
    syntax("wait", "SECONDS", "lets time pass"),
    syntax("hitch", "MS", "makes the next frame that long"),
    syntax("spawn", "KIND X Y Z", "places a dummy, a marker, a kind of zombie or a vehicle"),
    syntax("township", "COUNT X Z", "builds that many pieces round there, as blocks of flats"),
    syntax("damage", "N [PLAYER]", "takes that much health; a negative N heals"),
    syntax("horde", "COUNT [PLAYER]", "sends that many zombies after them"),
    syntax("xp", "N [PLAYER]", "adds experience"),
    syntax("reputation", "N [PLAYER]", "adds to their reputation"),
    syntax("explode", "X Y Z RADIUS", "sets off a grenade's blast there"),
    syntax(
        "grant",
        "PERMISSION [PLAYER]",
        "allows free_camera, workzone, spectator_stats or supporter",
    ),
    syntax("admin", "PLAYER", "makes them an admin"),
    syntax("unadmin", "PLAYER", "makes them an ordinary player"),
    syntax("kick", "PLAYER [REASON...]", "disconnects them"),
    syntax("ban", "PLAYER [REASON...]", "disconnects them, and keeps them out"),
    syntax("unban", "PLAYER", "lifts a ban"),
    syntax("allow", "PLAYER", "puts them on the allow list"),
    syntax("disallow", "PLAYER", "takes them off it"),
    syntax("allow_list", "on|off", "lets in only admins and those on the list"),
    syntax("access", "", "prints the admins, bans, allow list and grants as JSON"),
    syntax("broadcast", "TEXT", "sends the rest of the line to everyone, as the server"),
    syntax("plugins", "", "prints each plugin's state and commands as JSON"),
    syntax("reload", "", "reads the plugins, access.toml and server.toml again"),
    syntax("revoke", "PERMISSION [PLAYER]", "takes a permission away"),
    syntax(
        "camera",
        "TOOL [on|off]",
        "switches fly, track, lock, focus, smooth, workzone or stats; off returns",
    ),
    syntax(
        "pose",
        "[POSE]",
        "prints the free camera's pose, or puts it at \"[x, y, z]:pitch,yaw\"",
    ),
    syntax("fly", "SECONDS", "flies the camera along the map's route; 0 brings it back"),
    syntax("hud", "on|off", "shows the HUD, the crosshair and reticles"),
    syntax("guide", "on|off", "shows the guide to the keys"),
    syntax("profiler", "on|off", "shows the frame-time graph and each pass's cost"),
    syntax("freeze", "on|off", "holds the profiler's figures still"),
    syntax(
        "view",
        "NAME",
        "shows overdraw, cascades, levels or what a pass drew; normal ends that",
    ),
    syntax("capture", "on|off", "records frames, and then writes their report"),
    syntax("menu", "PAGE", "opens a page of the menu; off closes it"),
    syntax("screenshot", "FILE", "saves a PNG, or a JPEG if it ends in .jpg"),
    syntax("state", "", "prints the player and the view as JSON"),
    syntax("players", "", "prints everyone's id, name, team, score and ping as JSON"),
    syntax("pieces", "", "prints all that is built as JSON"),
    syntax("places", "", "prints the map's sites, spawns, loot points and zones as JSON"),
    syntax("passes", "", "draws a frame and prints its passes as JSON"),
    syntax("lose_gpu", "", "drops the graphics device, as a driver's reset would"),
    syntax("save", "", "writes the world to its file"),
    syntax("help", "", "lists the commands"),
    syntax("quit", "", "ends the game"),
];

impl CommandSpec {
    pub fn usage(&self) -> String {
        format!("{} {}", self.name, self.arguments).trim_end().to_owned()
    }

    /// A line that `parse` accepts.
    pub fn example(&self) -> String {
        let fill = |word: &str| match word.trim_matches(['[', ']']) {
            "HH:MM" => "12:00",
            "FROM" | "TO" => "9,0,0",
            "turned" => "turned",
            "on|off" => "on",
            _ => "1",
        };
        let words = self.arguments.split_whitespace().map(fill);
        [self.name].into_iter().chain(words).collect::<Vec<_>>().join(" ")
    }

    pub fn takes(&self, count: usize) -> bool {
        let arguments = self.arguments.split_whitespace();
        let required = arguments.clone().filter(|word| !word.starts_with('[')).count();
        let most = if self.arguments.contains("...") { usize::MAX } else { arguments.count() };
        (required..=most).contains(&count)
    }
}

pub fn is_command(name: &str) -> bool {
    SYNTAX.iter().any(|syntax| syntax.name.eq_ignore_ascii_case(name))
}

/// `added` are the plugins' commands, each with what it does.
pub fn help(
    added: &BTreeMap<String, String>,
    is_offered: impl Fn(ConsoleCommand) -> bool,
) -> String {
    let offered = |it: &&CommandSpec| parse(&it.example()).ok().flatten().is_some_and(&is_offered);
    let built_in = SYNTAX.iter().filter(offered).map(|syntax| (syntax.usage(), syntax.does));
    let all = built_in.chain(added.iter().map(|(name, does)| (name.clone(), does.as_str())));
    let lines = all.map(|(usage, does)| format!("{usage:<28}{does}"));
    lines.collect::<Vec<_>>().join("\n")
}

/// A kind of argument whose names the console does not know itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind<'a> {
    PluginCommand,
    Player,
    Mode,
    Map,
    Key,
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
    ChoiceOf(&'a str),
}

/// `line` with its last word grown as far as is certain, and the words that it could become.
pub fn complete(
    line: &str,
    names: impl Fn(CompletionKind) -> Vec<String>,
) -> (String, Vec<String>) {
    let (settled, partial) = line.split_at(line.rfind(' ').map_or(0, |space| space + 1));
    let mut matches = candidates(&settled.split_whitespace().collect::<Vec<_>>(), names);
    let begun = partial.trim_start_matches('"').to_lowercase();
    matches.retain(|word| word.trim_start_matches('"').to_lowercase().starts_with(&begun));
    let grown = match matches.as_slice() {
        [] => partial.to_owned(),
        [only] => format!("{only} "),
        [first, rest @ ..] => {
            let shared = |&(at, letter): &(usize, char)| {
                rest.iter().all(|other| other.chars().nth(at) == Some(letter))
            };
            first.chars().enumerate().take_while(shared).map(|(_, letter)| letter).collect()
        }
    };
    // Names that differ in letter case may share less than has been typed.
    let grown = if grown.len() < partial.len() { partial } else { &grown };
    (format!("{settled}{grown}"), matches)
}

fn candidates(words: &[&str], names: impl Fn(CompletionKind) -> Vec<String>) -> Vec<String> {
    let Some((name, given)) = words.split_first() else {
        let built_in = SYNTAX.iter().map(|syntax| syntax.name.to_owned());
        return built_in.chain(names(CompletionKind::PluginCommand)).collect();
    };
    let syntax = SYNTAX.iter().find(|syntax| syntax.name == *name);
    match syntax.and_then(|syntax| syntax.arguments.split(' ').nth(given.len())) {
        Some("MODE") => names(CompletionKind::Mode),
        Some("[MAP]") => names(CompletionKind::Map),
        Some("PLAYER" | "[PLAYER]") => names(CompletionKind::Player),
        Some("KEY") => names(CompletionKind::Key),
        Some("VALUE") => names(CompletionKind::ValueOf(given[0])),
        Some("[MOUNT]") => names(CompletionKind::Mount),
        Some("ITEM" | "[ITEM]") => names(CompletionKind::Item),
        Some("LOADOUT") => names(CompletionKind::Loadout),
        Some("SKILL") => names(CompletionKind::Skill),
        Some("TOGGLE") => names(CompletionKind::Toggle),
        Some("FEATURE") => names(CompletionKind::Feature),
        Some("CHOICE") => names(CompletionKind::ChoiceOf(given[0])),
        Some("SLOT") => names(CompletionKind::Slot),
        Some("ACTION") => names(CompletionKind::Action),
        Some("KIND") => names(CompletionKind::Spawnable),
        Some("PAGE") => names(CompletionKind::Page),
        Some("TOOL") => names(CompletionKind::Tool),
        Some("PERMISSION") => names(CompletionKind::Permission),
        Some("on|off" | "[on|off]") => vec!["on".to_owned(), "off".to_owned()],
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn completed(line: &str) -> String {
        let items = ["scope_4x", "scope_8x", "carbine"].map(String::from);
        complete(
            line,
            |noun| if noun == CompletionKind::Item { items.to_vec() } else { Vec::new() },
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
