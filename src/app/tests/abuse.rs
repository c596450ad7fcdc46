//! Clients that do not behave.

use proptest::prelude::*;

use super::*;
use crate::content::Slot;
use crate::net::{LinkError, Parting, ToServer};
use crate::sim::Button;
use crate::sim::testing::walking;
use crate::sim::{Cell, Character, Destination, Feature, Page, Place};

#[test]
fn a_client_that_sends_commands_too_fast_moves_and_fires_no_faster() {
    let mut table = Table::range(&[(Role::Admin, PERFECT), (Role::Admin, PERFECT)]);
    (0..2).for_each(|client| table.arm(client, "machine_gun"));
    table.commands = vec![walking(&[Button::Fire]); 2];
    let mut progress = |ticks: u32| {
        for _ in 0..ticks {
            (0..3).for_each(|_| table.clients[1].act(table.commands[1]));
            table.tick();
        }
        [0, 1].map(|client| {
            (table.player(client).pawn.motion.gait().walked, table.player(client).pawn.shots_fired)
        })
    };
    // All that it can gain is the quarter of a second that any client may save up, once.
    let ([honest, hasty], [honest_later, hasty_later]) = (progress(60), progress(360));
    assert!(hasty.0 - honest.0 <= 0.25 * 4.5 + 0.01);
    assert!(hasty_later.0 - hasty.0 <= honest_later.0 - honest.0 + 0.01 && honest_later.0 > 20.0);
    assert!(hasty_later.1 - hasty.1 <= honest_later.1 - honest.1 + 1 && honest_later.1 > 40);
}

/// Why the second of two clients is dropped for what it does, while the first plays on.
fn fate(misbehave: impl Fn(&mut Client)) -> Option<LinkError> {
    let mut table = Table::range(&[(Role::Guest, PERFECT), (Role::Guest, PERFECT)]);
    let mut rogue = table.clients.pop().unwrap();
    table.commands[0] = walking(&[]);
    for _ in 0..30 {
        misbehave(&mut rogue);
        table.tick();
    }
    assert!(table.player(0).pawn.motion.position.z < -1.5 && table.clients[0].corrections() == 0);
    let fate = rogue.receive().err().map(|error| error.downcast().unwrap());
    assert_eq!(table.clients[0].roster.len(), if fate.is_some() { 1 } else { 2 });
    fate
}

#[test]
fn a_malformed_oversized_or_flooding_message_drops_that_client_alone() {
    let commands = |command: Command, count: usize| {
        ToServer::Commands(vec![command; count], Default::default())
    };
    let lost = Command { look: Look { yaw: f32::NAN, pitch: 90.0 }, ..Command::IDLE };
    let fates = [
        fate(|rogue| rogue.link.send_raw(vec![0xff; 3])),
        fate(|rogue| rogue.link.send(&commands(lost, 1))),
        fate(|rogue| rogue.link.send(&ToServer::Request(Request::Admin("x".repeat(5000))))),
        fate(|rogue| rogue.link.send(&commands(Command::IDLE, 9))),
        fate(|rogue| (0..100).for_each(|_| rogue.link.send(&commands(Command::IDLE, 1)))),
        fate(|rogue| {
            (0..2).for_each(|_| rogue.link.send(&ToServer::Request(Request::Equip(None))))
        }),
    ];
    use Parting::*;
    assert_eq!(
        fates,
        [Malformed, Malformed, Oversized, Oversized, Flooding, Flooding].map(|it| Some(it.into()))
    );
    assert_eq!(fate(|rogue| rogue.act(Command::IDLE)), None);
}

/// Some bytes changed, at places that go round the length.
fn damage() -> impl Strategy<Value = Vec<(usize, u8)>> {
    prop::collection::vec((0..4096usize, any::<u8>()), 1..4)
}

fn damaged(message: &impl serde::Serialize, damage: &[(usize, u8)]) -> Vec<u8> {
    let mut bytes = postcard::to_stdvec(message).unwrap();
    let length = bytes.len();
    damage.iter().for_each(|(at, byte)| bytes[at % length] = *byte);
    bytes
}

#[test]
fn no_damaged_message_from_a_client_harms_the_server_or_another_player() {
    let table =
        std::cell::RefCell::new(Table::of(Mode::Skirmish, &[("places", "0"), ("teams", "on")]));
    table.borrow_mut().join(Role::Guest, PERFECT);
    let firing = Command {
        sequence: 1,
        seen: crate::base::FineTick::near(9.0),
        ..walking(&[Button::Fire, Button::Use])
    };
    let mut left_handed = Character::default();
    left_handed.choose(Feature::Hand, 1);
    let requests = [
        Request::Loadout(1),
        Request::Say { text: "hello".into(), to_team: true },
        Request::Drop(Some(Content::shared().guid("pistol"))),
        Request::Swap(Slot::Glasses, Cell::NOTHING),
        Request::Move(
            Cell { page: Page(0), x: 0, y: 0 },
            Place { corner: Cell { page: Page::HANDS, x: 1, y: 1 }, is_turned: true },
        ),
        Request::Take(Default::default(), Destination::Body(Slot::Hat)),
        Request::Character(left_handed),
    ];
    let messages: Vec<_> = requests
        .map(ToServer::Request)
        .into_iter()
        .chain(vec![ToServer::Commands(vec![firing; 2], Default::default()); 4])
        .collect();
    proptest!(crate::base::seeded_cases(1500), |(message in prop::sample::select(messages), damage in damage())| {
        let mut table = table.borrow_mut();
        let mut rogue = table.connect(9, Role::Guest, PERFECT);
        rogue.link.send_raw(damaged(&message, &damage));
        (0..2).for_each(|_| table.tick());
        prop_assert!(table.server.world.players.values().all(|it| it.pawn.motion.position.is_finite()));
    });
}

#[test]
fn no_damaged_message_from_a_server_makes_a_client_panic_or_see_what_is_not_finite() {
    let mut table = Table::of(Mode::Skirmish, &[]);
    let (mut tap, link) = loopback(Conditions { latency_ms: 1.0, ..PERFECT });
    table.server.admit(Role::Guest, Applicant { id: PlayerId(1), name: String::new(), link });
    let mut messages = Vec::new();
    for _ in 0..900 {
        table.server.tick();
        tap.tick();
        messages.extend(std::iter::from_fn(|| tap.receive().unwrap()));
    }
    let (welcome, _space) = (messages[0].clone(), table.connect(2, Role::Guest, PERFECT));
    let is_rare = |it: &&crate::net::ToClient| !matches!(it, crate::net::ToClient::Snapshot(it) if it.shots.is_empty());
    let messages: Vec<_> = messages.iter().filter(is_rare).chain([&welcome; 8]).cloned().collect();
    proptest!(crate::base::seeded_cases(3000), |(message in prop::sample::select(messages), damage in damage())| {
        // Another mode or seed would only cost the time to lay out its map.
        let is_welcome = matches!(message, crate::net::ToClient::Welcome(_));
        let damage: Vec<_> = damage.into_iter().map(|(at, byte)| (if is_welcome { 3 + at % 400 } else { at }, byte)).collect();
        let (near, mut far) = loopback(PERFECT);
        far.send(&welcome);
        let mut client = Joining(near).enter_at_once(&table.maps).unwrap();
        far.send_raw(damaged(&message, &damage));
        for _ in 0..3 {
            if client.receive().is_ok() {
                client.act(walking(&[Button::Fire]));
                prop_assert!(client.stride(0.5).boom.eye.is_finite());
                prop_assert!(client.bystanders(0.5).all(|(_, it)| it.eye().is_finite() && it.pose().skeleton().right_hand().is_finite()));
            }
        }
    });
}
