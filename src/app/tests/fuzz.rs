//! Damaged input for each decoder that the project wrote. `scripts/fuzz` runs these with seed after seed.

use std::cell::RefCell;

use proptest::prelude::*;

use super::*;
use crate::base::seeded_cases;
use crate::camera::CameraPose;
use crate::content::ClothingSlot;
use crate::net::ClientMessage;
use crate::save::ClothingFile;
use crate::sim::building::PlacementPose;
use crate::sim::testing::walking;
use crate::sim::{
    Character, CharacterFeature, CommandButton, InventoryCell, InventoryPage, ItemPlacement,
    PickupDestination, SightAdjustment,
};

/// A welcome message's seed ends after this many bytes.
const WELCOME_HEADER: usize = 9;

#[derive(Clone, Debug)]
enum ByteMutation {
    Change(u8),
    Insert(u8),
    Remove,
    Cut,
}

/// Generates mutations, each with an offset that `damaged` wraps to the length of its input.
fn damage() -> impl Strategy<Value = Vec<(usize, ByteMutation)>> {
    let byte =
        || prop_oneof![any::<u8>(), prop::sample::select(&b"\0\x01\x7f\x80\xff-e9. ,:\"@"[..])];
    let edit = prop_oneof![12 => byte().prop_map(ByteMutation::Change), 2 => byte().prop_map(ByteMutation::Insert), 2 => Just(ByteMutation::Remove), 1 => Just(ByteMutation::Cut)];
    prop::collection::vec((0..4096usize, edit), 1..4)
}

fn damaged(mut bytes: Vec<u8>, damage: &[(usize, ByteMutation)]) -> Vec<u8> {
    for (at, edit) in damage {
        let Some(at) = at.checked_rem(bytes.len()) else { break };
        match *edit {
            ByteMutation::Change(byte) => bytes[at] = byte,
            ByteMutation::Insert(byte) => bytes.insert(at, byte),
            ByteMutation::Remove => drop(bytes.remove(at)),
            ByteMutation::Cut => bytes.truncate(at),
        }
    }
    bytes
}

fn damaged_text(text: &str, damage: &[(usize, ByteMutation)]) -> String {
    String::from_utf8_lossy(&damaged(text.into(), damage)).into_owned()
}

#[test]
fn no_damaged_message_from_a_client_harms_the_server_or_another_player() {
    let game = std::cell::RefCell::new(TestGame::of(
        GameMode::Skirmish,
        &[("places", "0"), ("teams", "on")],
    ));
    game.borrow_mut().join(PlayerRole::Guest, PERFECT);
    let firing = PlayerCommand {
        sequence: 1,
        view_time: crate::base::FractionalTick::from_ticks(9.0),
        ..walking(&[CommandButton::Fire, CommandButton::Use])
    };
    let mut left_handed = Character::default();
    left_handed.choose(CharacterFeature::Hand, 1);
    let requests = [
        PlayerRequest::Loadout(1),
        PlayerRequest::AdjustSight(SightAdjustment::Zoom(6.0)),
        PlayerRequest::AdjustSight(SightAdjustment::Zero(300)),
        PlayerRequest::Trial(1),
        PlayerRequest::Say { text: "hello".into(), to_team: true },
        PlayerRequest::Drop(Some(Content::shared().guid("pistol"))),
        PlayerRequest::Wear(ClothingSlot::Glasses, InventoryCell::NOTHING),
        PlayerRequest::Move(
            InventoryCell { page: InventoryPage(0), x: 0, y: 0 },
            ItemPlacement {
                corner: InventoryCell { page: InventoryPage::HANDS, x: 1, y: 1 },
                is_turned: true,
            },
        ),
        PlayerRequest::Take(Default::default(), PickupDestination::Body(ClothingSlot::Hat)),
        PlayerRequest::Character(left_handed),
        PlayerRequest::Build(PlacementPose { position: glam::Vec3::ONE, yaw: 90.0 }),
        PlayerRequest::Craft(Content::shared().guid("bandage")),
        PlayerRequest::Invite("p1".into()),
        PlayerRequest::Say { text: "/help me".into(), to_team: false },
        PlayerRequest::TakeOff(ClothingSlot::Pants, None),
    ];
    let messages: Vec<_> = requests
        .map(ClientMessage::Request)
        .into_iter()
        .chain(vec![ClientMessage::Commands(vec![firing; 2], Default::default()); 4])
        .collect();
    proptest!(crate::base::seeded_cases(1500), |(message in prop::sample::select(messages), damage in damage())| {
        let mut game = game.borrow_mut();
        let mut rogue = game.connect(9, PlayerRole::Guest, PERFECT);
        rogue.link.send_raw(damaged(postcard::to_stdvec(&message).unwrap(), &damage));
        for _ in 0..2 {
            game.tick();
        }
        prop_assert!(game.server.world.players.values().all(|player| player.pawn.motion.position.is_finite()));
    });
}

#[test]
fn no_damaged_message_from_a_server_makes_a_client_panic_or_see_what_is_not_finite() {
    let mut game = TestGame::of(GameMode::Skirmish, &[]);
    let (mut tap, link) = loopback(LinkConditions { latency_ms: 1.0, ..PERFECT });
    game.server
        .admit(PlayerRole::Guest, IncomingPlayer { id: PlayerId(1), name: String::new(), link });
    let mut messages = Vec::new();
    for _ in 0..900 {
        game.server.tick();
        tap.tick();
        messages.extend(std::iter::from_fn(|| tap.receive().unwrap()));
    }
    let welcome = messages[0].clone();
    let _space = game.connect(2, PlayerRole::Guest, PERFECT);
    let is_rare = |message: &&crate::net::ServerMessage| !matches!(message, crate::net::ServerMessage::Snapshot(snapshot) if snapshot.shots.is_empty());
    let messages: Vec<_> = messages.iter().filter(is_rare).chain([&welcome; 8]).cloned().collect();
    proptest!(crate::base::seeded_cases(3000), |(message in prop::sample::select(messages), damage in damage())| {
        // Another mode or seed would only cost the time to lay out its map.
        let is_welcome = matches!(message, crate::net::ServerMessage::Welcome(_));
        let damage: Vec<_> = damage.into_iter().map(|(at, edit)| (if is_welcome { WELCOME_HEADER + at % 400 } else { at }, edit)).collect();
        let (near, mut far) = loopback(PERFECT);
        far.send(&welcome);
        let mut client = JoiningClient(near).enter_local(&game.maps).unwrap();
        far.send_raw(damaged(postcard::to_stdvec(&message).unwrap(), &damage));
        for _ in 0..3 {
            if client.receive().is_ok() {
                client.send_command(walking(&[CommandButton::Fire]));
                prop_assert!(client.interpolated_pawn(0.5).boom.eye.is_finite());
                prop_assert!(client.remote_players(0.5).all(|(_, figure)| figure.eye().is_finite() && figure.settled_skeleton().held_transform().is_finite()));
            }
        }
    });
}

#[test]
fn a_damaged_wardrobe_file_is_refused_or_can_be_written_and_read_again() {
    let mut game = TestGame::of(GameMode::Skirmish, &[("places", "0")]);
    game.join(PlayerRole::Guest, PERFECT);
    let newest = ClothingFile::of(&game.player(0).gear.wardrobe).write();
    let older = (1..7)
        .flat_map(|version| (8..48).map(move |length| [vec![version], vec![0; length]].concat()));
    let files: Vec<_> =
        older.filter(|bytes| ClothingFile::read(bytes).is_ok()).chain(vec![newest; 6]).collect();
    proptest!(seeded_cases(5000), |(file in prop::sample::select(files), damage in damage())| {
        if let Ok(clothing) = ClothingFile::read(&damaged(file, &damage)) {
            let written = clothing.resolved(&Content::shared()).write();
            prop_assert_eq!(ClothingFile::read(&written).unwrap().write(), written);
        }
    });
}

#[test]
fn no_damaged_console_line_harms_the_server_that_runs_it() {
    let lines = "time 12:30;give carbine 2 @all;teleport 1e3 -2.5 30 p1;spawn car 50 1 9;spawn brute 1e6 1e6 1e6;damage -1e6 @within:9;\
        xp 1000000;reputation -999999 @connection:0;explode 50 0 9 1000;township 9 70 30;horde 2 1;set rules.day_minutes 1e-30;\
        set rules.places 3;grant workzone \"P1\";ban 7 a reason;unban 7;allow 1;kick @nearest:5;broadcast hello;access";
    let game = RefCell::new(TestGame::range(&[(PlayerRole::Admin, PERFECT)]));
    proptest!(seeded_cases(1500), |(line in prop::sample::select(lines.split(';').collect::<Vec<_>>()), damage in damage())| {
        let mut game = game.borrow_mut();
        let line = damaged_text(line, &damage);
        console::complete(&line, |_| vec!["Éa".to_owned(), "éb".to_owned()]);
        game.server.run_console_line(Some(PlayerId(1)), &line).ok();
        game.tick();
        prop_assert!(game.player(0).pawn.motion.position.is_finite() && game.player(0).pawn.vitals.health.is_finite());
    });
}

#[test]
fn a_damaged_clipboard_is_refused_or_gives_a_pose_that_can_be_drawn_and_copied() {
    let poses = vec!["[214.4, 5.1, -342.6]:6,232", "[1e4,0,0]:-9e37,3e38", "[0,0,0]:nan,inf"];
    proptest!(seeded_cases(5000), |(text in prop::sample::select(poses), damage in damage())| {
        if let Ok(pose) = damaged_text(text, &damage).parse::<CameraPose>() {
            prop_assert!(pose.position.is_finite() && pose.look.rotation().is_normalized());
            prop_assert_eq!(pose.to_string().parse::<CameraPose>().unwrap().position, pose.position);
        }
    });
}
