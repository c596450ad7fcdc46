//! Every console command's name, syntax, help and parser.
//!
//! To add a command, give it a row here and a variant in `commands.rs`. The compiler then asks for its arm
//! in the family's handler, which each enum's comment names. A test asks for its line in `docs/scripting.md`.

use std::ops::RangeInclusive;

use anyhow::{anyhow, ensure};
use glam::Vec2;

use super::commands::{
    AdminCommand, ConsoleCommand, FrameChoice, FreeCameraCommand, FreezeMode, FrontendCommand,
    GameplayCommand, LocalCommand, ModerationCommand, ScriptedInputCommand, ToggleablePanel,
};
use super::spec::{
    ConsoleCommandSpec, admin, camera, frontend, gameplay, general, input, local, moderation,
};
use super::{MAX_LOCAL_PLAYERS, RULE_PREFIX};
use crate::base::text::parse_number;
use crate::base::{ViewAngles, seconds_to_ticks};

/// The radii, in metres, that `explode` takes.
const BLAST_RADII: RangeInclusive<f32> = 0.1..=1000.0;
const MAX_TOWNSHIP_PIECES: usize = 100_000;
const MAX_HORDE_SIZE: usize = 500;
const MAX_HITCH_MS: f64 = 60_000.0;

/// `help` lists the commands in this order.
pub const COMMANDS: &[ConsoleCommandSpec] = &[
    admin("mode", "MODE [MAP]", "starts a mode afresh, or as the world's file has it", |args| {
        Ok(AdminCommand::Mode { mode: args.word(0), map: args.optional_word(1) })
    }),
    admin("time", "HH:MM", "sets the time of day", |args| {
        Ok(AdminCommand::Time(args.words[0].parse()?))
    }),
    admin("weather", "WEATHER", "makes it clear, overcast, fog, rain or storm at once", |args| {
        Ok(AdminCommand::Weather(args.word(0)))
    }),
    admin("wind", "SPEED BEARING", "sets the metres a second, and where it blows from", |args| {
        let (speed, bearing) = (args.number(0, "SPEED")?, args.number(1, "BEARING")?);
        Ok(AdminCommand::Wind { speed, bearing })
    }),
    admin("moon", "DAYS", "sets the moon's age: 0 is new, and 8 is full", |args| {
        Ok(AdminCommand::Moon { days: args.number(0, "DAYS")? })
    }),
    general("set", "KEY VALUE", "changes a setting or a rule", |args| {
        let key = args.word(0);
        if key.starts_with(RULE_PREFIX) {
            return Ok(ConsoleCommand::Admin(AdminCommand::SetRule { key, value: args.word(1) }));
        }
        Ok(ConsoleCommand::Local(LocalCommand::Set { key, value: args.text(1) }))
    })
    .also_on_server(),
    general("get", "KEY", "prints a setting or a rule", |args| {
        Ok(ConsoleCommand::Get { key: args.word(0) })
    })
    .also_on_server(),
    local("settings", "", "prints every setting as JSON", |_| Ok(LocalCommand::Settings)),
    local("load_tier", "TIER", "sets the graphics from a tier, by its name or its file", |args| {
        Ok(LocalCommand::LoadTier(args.text(0)))
    }),
    local("save_tier", "TIER", "saves the graphics settings under a name, or as a file", |args| {
        Ok(LocalCommand::SaveTier(args.text(0)))
    }),
    admin("give", "ITEM [COUNT] [PLAYER]", "adds to the inventory", |args| {
        let count = parse_number("COUNT", args.words.get(1).unwrap_or(&"1"), 1..=u16::MAX)?;
        Ok(AdminCommand::Give { item: args.word(0), count, player: args.optional_word(2) })
    }),
    gameplay("equip", "ITEM", "takes something from the inventory in hand", |args| {
        Ok(GameplayCommand::Equip(args.word(0)))
    }),
    gameplay("unequip", "", "puts away what is in hand", |_| Ok(GameplayCommand::Unequip)),
    gameplay("attach", "ITEM", "fits a sight, a bayonet or an accessory to the held gun", |args| {
        Ok(GameplayCommand::Attach(args.word(0)))
    }),
    gameplay(
        "detach",
        "[MOUNT]",
        "takes the sight, or what is on MOUNT, off the held gun",
        |args| Ok(GameplayCommand::Detach(args.optional_word(0))),
    ),
    gameplay("zoom", "N", "sets the held sight's magnification", |args| {
        Ok(GameplayCommand::Zoom(args.number(0, "N")?))
    }),
    gameplay("zero", "METRES", "zeroes the held sight, and centres its turrets", |args| {
        Ok(GameplayCommand::Zero { metres: parse_number("METRES", args.words[0], 1..=5000)? })
    }),
    gameplay("trial", "N", "starts that stage of the trials", |args| {
        Ok(GameplayCommand::Trial(parse_number("N", args.words[0], 1..=100)?))
    }),
    gameplay("drop", "[ITEM]", "drops a stack, or what is in hand", |args| {
        Ok(GameplayCommand::Drop(args.optional_word(0)))
    }),
    gameplay("wear", "ITEM", "puts on a garment from the inventory", |args| {
        Ok(GameplayCommand::Wear(args.word(0)))
    }),
    gameplay("unwear", "SLOT", "takes off what a slot holds", |args| {
        Ok(GameplayCommand::Unwear(args.word(0)))
    }),
    gameplay(
        "move",
        "FROM TO [turned]",
        "moves an item between two cells, each as PAGE,X,Y",
        |args| {
            let flag = args.optional_word(2);
            let is_turned = flag.as_deref() == Some("turned");
            ensure!(is_turned || flag.is_none(), "only the word `turned` may follow the two cells");
            Ok(GameplayCommand::Move { from: args.cell(0)?, to: args.cell(1)?, is_turned })
        },
    ),
    gameplay("take_all", "", "takes all that fits from the open container", |_| {
        Ok(GameplayCommand::TakeAll)
    }),
    gameplay("consume", "ITEM", "eats, drinks or applies one from the inventory", |args| {
        Ok(GameplayCommand::Consume(args.word(0)))
    }),
    gameplay("split", "ITEM", "halves its largest stack", |args| {
        Ok(GameplayCommand::Split(args.word(0)))
    }),
    gameplay(
        "hotbar",
        "N [ITEM]",
        "puts an item in a slot of the hotbar, or empties that",
        |args| {
            Ok(GameplayCommand::Hotbar {
                slot: parse_number("N", args.words[0], 1..=8)?,
                item: args.optional_word(1),
            })
        },
    ),
    gameplay("pin", "X Z", "pins a place on the map, or takes away the pin there", |args| {
        Ok(GameplayCommand::Pin(glam::Vec2::new(args.number(0, "X")?, args.number(1, "Z")?)))
    }),
    gameplay("take", "ITEM", "picks one up from the ground nearby", |args| {
        Ok(GameplayCommand::Take(args.word(0)))
    }),
    gameplay(
        "toggle",
        "TOGGLE [on|off]",
        "shows or hides one's cosmetic, skin or mythic looks",
        |args| {
            Ok(GameplayCommand::Toggle { toggle: args.word(0), is_on: args.optional_switch(1)? })
        },
    ),
    local(
        "character",
        "FEATURE CHOICE",
        "changes the face, hair, colours, hand or a cosmetic",
        |args| Ok(LocalCommand::Character { feature: args.word(0), choice: args.text(1) }),
    ),
    gameplay("craft", "ITEM", "makes it from what is carried", |args| {
        Ok(GameplayCommand::Craft(args.word(0)))
    }),
    gameplay("learn", "SKILL", "buys its next level", |args| {
        Ok(GameplayCommand::Learn(args.word(0)))
    }),
    frontend("inventory", "on|off", "opens the inventory screen", |args| {
        Ok(FrontendCommand::Inventory(args.switch(0)?))
    }),
    input("lift", "NOTCHES", "raises the ghost of a free-standing foundation", |args| {
        Ok(ScriptedInputCommand::Lift(parse_number("NOTCHES", args.words[0], -100..=100)?))
    }),
    gameplay("invite", "PLAYER", "asks them into one's group", |args| {
        Ok(GameplayCommand::Invite(args.text(0)))
    }),
    gameplay("accept", "", "joins the group of whoever last asked", |_| {
        Ok(GameplayCommand::AcceptInvitation)
    }),
    gameplay("leave_group", "", "leaves one's group", |_| Ok(GameplayCommand::LeaveGroup)),
    gameplay("loadout", "LOADOUT", "chooses what to respawn with in a skirmish", |args| {
        Ok(GameplayCommand::Loadout(args.word(0)))
    }),
    gameplay("switch_team", "", "respawns on the other team", |_| Ok(GameplayCommand::SwitchTeam)),
    gameplay("say", "TEXT", "sends the rest of the line to everyone", |args| {
        Ok(GameplayCommand::Say { text: args.text(0), to_team: false })
    })
    .also_on_server(),
    gameplay("say_team", "TEXT", "sends it to one's team", |args| {
        Ok(GameplayCommand::Say { text: args.text(0), to_team: true })
    }),
    local("seats", "N", "splits the screen between 1 to 4 players", |args| {
        Ok(LocalCommand::Seats(parse_number("N", args.words[0], 1..=MAX_LOCAL_PLAYERS)?))
    }),
    local("seat", "N", "makes the lines that follow act as that one of them", |args| {
        Ok(LocalCommand::Seat(parse_number("N", args.words[0], 1..=MAX_LOCAL_PLAYERS)?))
    }),
    admin("teleport", "X Y Z [PLAYER]", "moves the feet there", |args| {
        Ok(AdminCommand::Teleport(args.position(0)?, args.optional_word(3)))
    }),
    input("look", "YAW PITCH", "sets the view: yaw 0 is north, pitch 90 is level", |args| {
        let pitch = parse_number("PITCH", args.words[1], -360.0..=360.0)?;
        Ok(ScriptedInputCommand::Look(ViewAngles { yaw: args.number(0, "YAW")?, pitch }))
    }),
    input("mouse", "DX DY", "turns by raw mouse counts", |args| {
        Ok(ScriptedInputCommand::Mouse(Vec2::new(args.number(0, "DX")?, args.number(1, "DY")?)))
    }),
    input("press", "ACTION", "holds an action down", |args| {
        Ok(ScriptedInputCommand::Press(args.word(0)))
    }),
    input("release", "ACTION", "lets go of an action", |args| {
        Ok(ScriptedInputCommand::Release(args.word(0)))
    }),
    input("tap", "ACTION", "holds an action for one tick", |args| {
        Ok(ScriptedInputCommand::Tap(args.word(0)))
    }),
    general("wait", "SECONDS", "lets time pass", |args| {
        Ok(ConsoleCommand::Wait { ticks: seconds_to_ticks(args.seconds(0)?) })
    })
    .also_on_server(),
    local("hitch", "MS", "makes the next frame that long", |args| {
        let milliseconds = parse_number("MS", args.words[0], 0.0..=MAX_HITCH_MS)?;
        Ok(LocalCommand::Hitch { seconds: milliseconds / 1e3 })
    }),
    admin(
        "spawn",
        "KIND X Y Z",
        "places a dummy, a marker, a kind of zombie or a vehicle",
        |args| Ok(AdminCommand::Spawn { kind: args.word(0), position: args.position(1)? }),
    ),
    admin(
        "township",
        "COUNT X Z",
        "builds that many pieces round there, as blocks of flats",
        |args| {
            let count = parse_number("COUNT", args.words[0], 1..=MAX_TOWNSHIP_PIECES)?;
            let center = Vec2::new(args.number(1, "X")?, args.number(2, "Z")?);
            Ok(AdminCommand::Township { count, center })
        },
    ),
    admin("damage", "N [PLAYER]", "takes that much health; a negative N heals", |args| {
        Ok(AdminCommand::Damage { amount: args.number(0, "N")?, player: args.optional_word(1) })
    }),
    admin("horde", "COUNT [PLAYER]", "sends that many zombies after them", |args| {
        let size = parse_number("COUNT", args.words[0], 1..=MAX_HORDE_SIZE)?;
        Ok(AdminCommand::Horde { size, player: args.optional_word(1) })
    }),
    admin("story", "STEP", "completes a step of the story", |args| {
        Ok(AdminCommand::Story(args.word(0)))
    }),
    admin("airdrop", "", "sends an airdrop now", |_| Ok(AdminCommand::Airdrop)),
    admin("xp", "N [PLAYER]", "adds experience", |args| {
        Ok(AdminCommand::Xp { amount: args.integer(0)?, player: args.optional_word(1) })
    }),
    admin("reputation", "N [PLAYER]", "adds to their reputation", |args| {
        Ok(AdminCommand::Reputation { amount: args.integer(0)?, player: args.optional_word(1) })
    }),
    admin("explode", "X Y Z RADIUS", "sets off a grenade's blast there", |args| {
        let radius = parse_number("RADIUS", args.words[3], BLAST_RADII)?;
        Ok(AdminCommand::Explode { at: args.position(0)?, radius })
    }),
    admin(
        "grant",
        "PERMISSION [PLAYER]",
        "allows free_camera, workzone, spectator_stats or supporter",
        |args| {
            Ok(AdminCommand::Permit {
                permission: args.word(0),
                player: args.optional_word(1),
                is_granted: true,
            })
        },
    ),
    moderation("admin", "PLAYER", "makes them an admin", |args| {
        Ok(ModerationCommand::Admin { player: args.word(0), is_admin: true })
    }),
    moderation("unadmin", "PLAYER", "makes them an ordinary player", |args| {
        Ok(ModerationCommand::Admin { player: args.word(0), is_admin: false })
    }),
    moderation("kick", "PLAYER [REASON...]", "disconnects them", |args| {
        Ok(ModerationCommand::Kick { player: args.word(0), reason: args.rest(1) })
    }),
    moderation("ban", "PLAYER [REASON...]", "disconnects them, and keeps them out", |args| {
        Ok(ModerationCommand::Ban { player: args.word(0), reason: args.rest(1) })
    }),
    moderation("unban", "PLAYER", "lifts a ban", |args| Ok(ModerationCommand::Unban(args.word(0)))),
    moderation("allow", "PLAYER", "puts them on the allow list", |args| {
        Ok(ModerationCommand::Allow { player: args.word(0), is_allowed: true })
    }),
    moderation("disallow", "PLAYER", "takes them off it", |args| {
        Ok(ModerationCommand::Allow { player: args.word(0), is_allowed: false })
    }),
    moderation("allow_list", "on|off", "lets in only admins and those on the list", |args| {
        Ok(ModerationCommand::AllowList(args.switch(0)?))
    }),
    moderation("access", "", "prints the admins, bans, allow list and grants as JSON", |_| {
        Ok(ModerationCommand::Access)
    }),
    moderation(
        "broadcast",
        "TEXT",
        "sends the rest of the line to everyone, as the server",
        |args| Ok(ModerationCommand::Broadcast(args.text(0))),
    ),
    moderation("plugins", "", "prints each plugin's state and commands as JSON", |_| {
        Ok(ModerationCommand::Plugins)
    }),
    moderation("reload", "", "reads the plugins, access.toml and server.toml again", |_| {
        Ok(ModerationCommand::Reload)
    }),
    admin("revoke", "PERMISSION [PLAYER]", "takes a permission away", |args| {
        Ok(AdminCommand::Permit {
            permission: args.word(0),
            player: args.optional_word(1),
            is_granted: false,
        })
    }),
    camera(
        "camera",
        "TOOL [on|off]",
        "switches fly, track, lock, focus, smooth, workzone or stats; off returns",
        |args| {
            let tool = args.word(0);
            if tool == "off" && args.words.len() == 1 {
                return Ok(FreeCameraCommand::Off);
            }
            Ok(FreeCameraCommand::Switch { tool, is_on: args.optional_switch(1)? })
        },
    ),
    camera(
        "pose",
        "[POSE]",
        "prints the free camera's pose, or puts it at \"[x, y, z]:pitch,yaw\"",
        |args| Ok(FreeCameraCommand::Pose(args.optional_word(0))),
    ),
    camera("fly", "SECONDS", "flies the camera along the map's route; 0 brings it back", |args| {
        Ok(FreeCameraCommand::Fly { seconds: args.seconds(0)? })
    }),
    frontend("hud", "on|off", "shows the HUD, the crosshair and reticles", |args| {
        Ok(FrontendCommand::Show(ToggleablePanel::Hud, args.switch(0)?))
    }),
    frontend("guide", "on|off", "shows the guide to the keys", |args| {
        Ok(FrontendCommand::Show(ToggleablePanel::Guide, args.switch(0)?))
    }),
    frontend("profiler", "on|off", "shows the frame-time graph and each pass's cost", |args| {
        Ok(FrontendCommand::Show(ToggleablePanel::Profiler, args.switch(0)?))
    }),
    frontend("inspector", "on|off", "shows the recorded frames and the frame graph", |args| {
        Ok(FrontendCommand::Show(ToggleablePanel::Inspector, args.switch(0)?))
    }),
    frontend("freeze", "on|off|spike", "holds the profiler still, now or at a hitch", |args| {
        if args.word(0) == "spike" {
            return Ok(FrontendCommand::Freeze(FreezeMode::Spike));
        }
        let is_on = args.switch(0).map_err(|error| anyhow!("{error}, or else `spike`"))?;
        Ok(FrontendCommand::Freeze(if is_on { FreezeMode::On } else { FreezeMode::Off }))
    }),
    frontend("keep_recording", "", "writes the report of the last 30 seconds", |_| {
        Ok(FrontendCommand::KeepRecording)
    }),
    frontend("list_hitches", "", "prints the hitches of the last 30 seconds as JSON", |_| {
        Ok(FrontendCommand::ListHitches)
    }),
    frontend(
        "pick_frame",
        "N|worst",
        "freezes on the frame N back, or on the worst hitch",
        |args| {
            Ok(FrontendCommand::PickFrame(match args.word(0).as_str() {
                "worst" => FrameChoice::WorstHitch,
                number => FrameChoice::Ago(parse_number("N", number, 0..=1_000_000)?),
            }))
        },
    ),
    frontend("save_view", "[FILE]", "writes a script that puts the frame's view back", |args| {
        Ok(FrontendCommand::SaveView(args.words.first().map(|path| (*path).to_owned())))
    }),
    frontend("frame_graph", "", "prints the passes and their resources as JSON", |_| {
        Ok(FrontendCommand::FrameGraph)
    }),
    frontend(
        "pick_texture",
        "PASS RESOURCE [X] [Y]",
        "shows a texture as a pass leaves it, and prints its range and a texel",
        |args| {
            let texel = (args.words.len() > 2).then(|| args.pixel(2)).transpose()?;
            Ok(FrontendCommand::PickTexture { pass: args.word(0), resource: args.word(1), texel })
        },
    ),
    frontend("pick_model", "X Y", "prints the model at a pixel, with its LOD and cost", |args| {
        Ok(FrontendCommand::PickModel(args.pixel(0)?))
    }),
    frontend("reload_shaders", "", "reads the shaders again, and lists what changed", |_| {
        Ok(FrontendCommand::ReloadShaders)
    }),
    local("start_timing", "", "in a profile, runs the later lines while frames are timed", |_| {
        Ok(LocalCommand::StartTiming)
    }),
    frontend(
        "view",
        "NAME",
        "shows overdraw, cascades, levels or what a pass drew; normal ends that",
        |args| Ok(FrontendCommand::View(args.word(0))),
    ),
    frontend("capture", "on|off", "records frames, and then writes their report", |args| {
        Ok(FrontendCommand::Capture(args.switch(0)?))
    }),
    frontend("menu", "PAGE", "opens a page of the menu; off closes it", |args| {
        Ok(FrontendCommand::Menu(args.word(0)))
    }),
    frontend("screenshot", "FILE", "saves a PNG, or a JPEG if it ends in .jpg", |args| {
        Ok(FrontendCommand::Screenshot(args.text(0)))
    }),
    general("state", "", "prints the player and the view as JSON", |_| Ok(ConsoleCommand::State))
        .also_on_server(),
    general("players", "", "prints everyone's id, name, team, score and ping as JSON", |_| {
        Ok(ConsoleCommand::Players)
    })
    .also_on_server(),
    general("pieces", "", "prints all that is built as JSON", |_| Ok(ConsoleCommand::Pieces))
        .also_on_server(),
    local("places", "", "prints the map's sites, spawns, loot points and zones as JSON", |_| {
        Ok(LocalCommand::Places)
    }),
    frontend("passes", "", "draws a frame and prints its passes as JSON", |_| {
        Ok(FrontendCommand::Passes)
    }),
    frontend("lose_gpu", "", "drops the graphics device, as a driver's reset would", |_| {
        Ok(FrontendCommand::LoseGpu)
    }),
    admin("save", "", "writes the world to its file", |_| Ok(AdminCommand::Save)),
    general("help", "", "lists the commands", |_| Ok(ConsoleCommand::Help)).also_on_server(),
    general("quit", "", "ends the game", |_| Ok(ConsoleCommand::Quit)).also_on_server(),
];
