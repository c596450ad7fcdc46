use glam::Vec3;
use proptest::prelude::*;

use super::entity::EntityWords;
use super::*;
use crate::base::{PlayerId, Tick, seeded_cases};
use crate::content::Content;
use crate::sim::testing::PawnFixture;
use crate::sim::{HandGesture, PlayerCommand, PlayerFigure, Team};

fn commands(sequence: u32) -> ClientMessage {
    ClientMessage::Commands(
        vec![PlayerCommand { sequence, ..PlayerCommand::IDLE }],
        SnapshotAck::default(),
    )
}

#[test]
fn a_spoiled_link_delays_and_loses_what_it_is_told_to_and_never_what_is_sure() {
    let (mut client, mut server) =
        loopback(LinkConditions { latency_ms: 200.0, jitter_ms: 20.0, loss: 0.2 });
    let mut delays = Vec::new();
    let mut reliable = Vec::new();
    for tick in 0..2200 {
        client.tick();
        if tick < 2000 {
            client.send(&commands(tick));
            client.send(&ClientMessage::Request(PlayerRequest::Loadout(tick as u8)));
        }
        while let Some(message) = server.receive().unwrap() {
            match message {
                ClientMessage::Commands(commands, _) => delays.push(tick - commands[0].sequence),
                ClientMessage::Request(request) => reliable.push(request),
            }
        }
    }
    assert!((1540..1660).contains(&delays.len()), "{}", delays.len());
    assert_eq!([delays.iter().min(), delays.iter().max()], [Some(&5), Some(&7)]);
    assert!(reliable.into_iter().eq((0..2000).map(|tick| PlayerRequest::Loadout(tick as u8))));
}

#[test]
fn a_key_is_made_once_and_a_damaged_one_is_left_alone() {
    let dir = tempfile::tempdir().unwrap();
    let [path, other] = ["keys/a.key", "keys/b.key"].map(|name| dir.path().join(name));
    let [first, again, second] =
        [&path, &path, &other].map(|path| IdentityKey::load_or_create(path).unwrap().id());
    assert!(first == again && first != second);
    std::fs::write(&path, "oops").unwrap();
    assert!(IdentityKey::load_or_create(&path).err().unwrap().to_string().contains("a.key:1: "));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "oops");
}

#[test]
fn an_address_is_read_however_it_is_written() {
    let good = [
        (" Barn ", "barn", 27400),
        ("10.0.0.2:9", "10.0.0.2", 9),
        ("::1", "::1", 27400),
        ("[::1]:9", "::1", 9),
    ];
    for (text, host, port) in good {
        assert_eq!(split_host_port(text), Ok((host.to_owned(), port)));
    }
    assert!(
        ["", "barn:", "barn:0", "barn:99999", "a b", ":9", "[::1"]
            .iter()
            .all(|text| split_host_port(text).is_err())
    );
}

#[test]
fn a_figure_crosses_the_wire_to_within_its_grain() {
    let fixture = PawnFixture::empty().holding("carbine", Some("red_dot"));
    let net_id = NetId(3);
    let exact = PlayerFigure {
        position: Vec3::new(-431.5, 12.25, 0.125),
        team: Some(Team::Blue),
        gesture: Some(HandGesture::throw()),
        is_reloading: true,
        teleports: 200,
        gait: crate::sim::Gait { speed: 4.5, heading: -90.0, phase: 3.25, ..Default::default() },
        ..PlayerFigure::of(&fixture.pawn)
    };
    let crossed = |figure: PlayerFigure| {
        EntityState::unpack(
            net_id,
            &EntityState::Player(PlayerId(u64::MAX - 5), figure).pack(Tick(0), &fixture.content),
            Tick(0),
            &fixture.content,
        )
    };
    let rough = PlayerFigure { position: exact.position + 0.003, ..exact };
    assert_eq!(crossed(rough), Some(EntityState::Player(PlayerId(u64::MAX - 5), exact)));
}

fn player_state() -> PlayerState {
    let PawnFixture { rules, pawn, .. } = PawnFixture::empty();
    let permissions = Default::default();
    let time = crate::base::TimeOfDay::NOON;
    PlayerState {
        rules,
        permissions,
        bullets_fly: false,
        battery: 100,
        rest: Default::default(),
        is_admin: false,
        loadout: 0,
        pawn,
        acked_sequence: 0,
        interventions: 0,
        time,
        mode_state: Default::default(),
        career: Default::default(),
    }
}

#[test]
fn whatever_is_lost_and_however_little_room_there_is_a_client_ends_up_with_the_truth() {
    let content = Content::shared();
    let player_state = player_state();
    // Each step is one snapshot: which player changes, their new x or `None` if they leave, the room in
    // bytes, and whether the snapshot and its ack are lost.
    let steps = prop::collection::vec(
        (0..6u16, prop::option::weighted(0.8, -50..50i8), 0..400usize, any::<[bool; 2]>()),
        1..120,
    );
    proptest!(seeded_cases(200), |(steps in steps)| {
        let mut packed = PackedEntities::default();
        let mut encoder = SnapshotEncoder::default();
        let mut decoder = SnapshotDecoder::default();
        let mut truth = std::collections::BTreeMap::new();
        let mut seen = std::collections::BTreeMap::new();
        let calm = std::iter::repeat_n((99, None, 1000, [false; 2]), 3);
        for (tick, (net_id, x, room, [is_lost, is_unconfirmed])) in (1..).zip(steps.into_iter().chain(calm)) {
            let figure = |x: i8| PlayerFigure { position: Vec3::X * f32::from(x), health: None, ..PlayerFigure::of(&player_state.pawn) };
            truth.remove(&NetId(net_id));
            truth.extend(x.map(|x| (NetId(net_id), EntityState::Player(PlayerId(net_id.into()), figure(x)))));
            packed.update(Tick(tick), truth.clone().into_iter(), &content);
            let player_state = PlayerState { acked_sequence: tick * 1000, ..player_state };
            let delta = encoder.encode(&packed, &player_state, room, |_, _, _| Some(SendPriority::Weighted(1.0)));
            if !is_lost {
                let decoded = decoder.decode(&delta, &content).unwrap().unwrap();
                prop_assert_eq!(decoded.player, player_state);
                seen.retain(|net_id, _| !decoded.removed.contains(net_id));
                seen.extend(decoded.entities.iter().map(|entity| (entity.net_id, entity.state)));
            }
            if !is_unconfirmed {
                encoder.acknowledge(decoder.ack);
            }
        }
        prop_assert_eq!(seen, truth);
    });
}

proptest! {
    #![proptest_config(seeded_cases(2000))]

    #[test]
    fn any_bytes_are_a_message_that_can_be_written_again_or_an_error(bytes in prop::collection::vec(prop_oneof![0..4u8, any::<u8>()], 0..80)) {
        fn check<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq>(bytes: &[u8]) -> bool {
            codec::decode::<T>(bytes).map_or(true, |value| codec::decode::<T>(&codec::encode(&value)) == Ok(value))
        }
        prop_assert!(check::<ClientMessage>(&bytes) && check::<ServerMessage>(&bytes) && check::<DisconnectReason>(&bytes) && check::<PlayerState>(&bytes));
    }

    #[test]
    fn any_words_stand_for_something_finite_or_for_nothing(net_id in 0..260u16, words in prop::array::uniform24(prop_oneof![0..4i32, any::<i32>()])) {
        let words: EntityWords = words;
        let is_finite = match EntityState::unpack(NetId(net_id), &words, Tick(7), &Content::shared()) {
            Some(EntityState::Player(_, figure)) => (figure.transform() * figure.settled_skeleton().held_transform()).is_finite(),
            Some(EntityState::Actor(_, figure)) => (figure.transform() * figure.settled_skeleton().held_transform()).is_finite(),
            Some(EntityState::DroppedItem(_, item)) => item.position.is_finite() && item.rotation.is_normalized(),
            Some(EntityState::Vehicle(_, vehicle)) => vehicle.chassis.transform().is_finite() && vehicle.chassis.rotation.is_normalized(),
            None => true,
        };
        prop_assert!(is_finite);
    }
}
