//! A server with two clients, and a link that lags: what solo play never shows.

use glam::Vec3;

use crate::base::PlayerId;
use crate::client::Client;
use crate::content::Content;
use crate::input::{Action, Controls, Source};
use crate::net::{Request, loopback};
use crate::server::{Role, Server};
use crate::settings::Key;
use crate::sim::testing::{facing, holding, tapping, walking};
use crate::sim::{Button, Cause, Command, Event, Mode, Permission, Permissions, Refusal};

fn server() -> Server {
    Server::new(Content::shared(), Mode::Range, 0).unwrap()
}

fn join(server: &mut Server, id: u64, role: Role) -> Client {
    let (client_end, server_end) = loopback();
    server.connect(server_end, PlayerId(id), role).unwrap();
    Client::join(client_end, Content::shared()).unwrap()
}

fn tick(server: &mut Server, client: &mut Client, command: Command) {
    client.act(command).unwrap();
    server.tick();
    client.receive().unwrap();
}

/// Returns the answer, and the ticks that it took.
fn ask(server: &mut Server, client: &mut Client, request: Request) -> (Result<(), Refusal>, u32) {
    let ticket = client.request(request).unwrap();
    let answered = (1..100).find_map(|ticks| {
        tick(server, client, Command::IDLE);
        Some((client.take_answer(ticket)?, ticks))
    });
    answered.unwrap()
}

fn admin(server: &mut Server, client: &mut Client, line: &str) {
    ask(server, client, Request::Admin(line.to_owned())).0.unwrap();
}

#[test]
fn another_player_sees_the_headlamp_come_on_and_a_late_joiner_finds_it_on() {
    let mut server = server();
    let (mut host, mut guest) =
        (join(&mut server, 1, Role::Admin), join(&mut server, 2, Role::Guest));
    let lamp = Content::shared().guid("headlamp");
    let lit = |client: &mut Client| {
        client.receive().unwrap();
        client.bystanders(1.0).next().unwrap().1.lit_glasses
    };
    admin(&mut server, &mut host, "give headlamp");
    ask(&mut server, &mut host, Request::Wear(lamp)).0.unwrap();
    assert_eq!(lit(&mut guest), None);

    tick(&mut server, &mut host, tapping(Button::Vision));
    (0..4).for_each(|_| tick(&mut server, &mut host, Command::IDLE));
    assert_eq!(lit(&mut guest), Some(lamp));
    assert!(guest.take_events().contains(&Event::Switched {
        by: PlayerId(1),
        glasses: lamp,
        on: true
    }));
    assert_eq!(lit(&mut join(&mut server, 3, Role::Guest)), Some(lamp));
}

#[test]
fn a_guest_who_is_shot_dies_on_both_screens_spills_their_things_and_comes_back() {
    let mut server = server();
    let (mut host, mut guest) =
        (join(&mut server, 1, Role::Admin), join(&mut server, 2, Role::Admin));
    admin(&mut server, &mut guest, "teleport 0 0 -8");
    admin(&mut server, &mut guest, "give axe");
    admin(&mut server, &mut host, "give carbine");
    ask(&mut server, &mut host, Request::Equip(Some(Content::shared().guid("carbine")))).0.unwrap();
    let mut play = |ticks: u32, ours: Command, theirs: Command| {
        for _ in 0..ticks {
            guest.act(theirs).unwrap();
            tick(&mut server, &mut host, ours);
            guest.receive().unwrap();
        }
        let seen = host.bystanders(1.0).next().unwrap().1;
        (guest.pawn().vitals.health, seen.fallen, host.loose(1.0).count(), guest.corrections())
    };
    play(20, facing(0.0, 94.0, holding(&[Button::Aim])), Command::IDLE);
    let firing = facing(0.0, 94.0, holding(&[Button::Aim, Button::Fire]));
    assert_eq!(play(2, firing, Command::IDLE), (72.0, 0.0, 0, 0));
    assert_eq!(play(100, firing, Command::IDLE), (0.0, 1.0, 1, 0));
    assert_eq!(play(150, Command::IDLE, tapping(Button::Use)), (100.0, 0.0, 1, 0));
    assert!(
        guest
            .take_events()
            .contains(&Event::Died { by: PlayerId(2), cause: Cause::Shot(PlayerId(1)) })
    );
}

#[test]
fn a_guest_has_just_the_permissions_granted_and_is_sent_health_only_with_spectator_stats() {
    let mut server = server();
    let (mut host, mut guest) =
        (join(&mut server, 1, Role::Admin), join(&mut server, 2, Role::Guest));
    assert_eq!(host.permissions(), Permissions::ALL);
    for (line, granted, health) in [
        ("damage 30", &[][..], None),
        ("grant spectator_stats 2", &[Permission::SpectatorStats], Some(70.0)),
        ("grant free_camera 2", &[Permission::FreeCamera, Permission::SpectatorStats], Some(70.0)),
        ("revoke spectator_stats 2", &[Permission::FreeCamera], None),
        ("mode range", &[Permission::FreeCamera], None),
    ] {
        admin(&mut server, &mut host, line);
        (0..6).for_each(|_| tick(&mut server, &mut guest, Command::IDLE));
        assert_eq!(guest.permissions().iter().collect::<Vec<_>>(), granted);
        assert_eq!(guest.bystanders(1.0).next().unwrap().1.health, health);
    }
    let request = Request::Admin("grant workzone".into());
    assert_eq!(ask(&mut server, &mut guest, request).0, Err(Refusal::NotAdmin));
}

#[test]
fn a_guest_cannot_change_the_world() {
    let mut server = server();
    let mut guest = join(&mut server, 2, Role::Guest);
    assert_eq!(
        ask(&mut server, &mut guest, Request::Admin("give carbine".into())).0,
        Err(Refusal::NotAdmin)
    );
    assert!(guest.kit.inventory.items().is_empty());
}

#[test]
fn a_second_change_of_one_slot_waits_half_a_second() {
    let mut server = server();
    let mut client = join(&mut server, 1, Role::Admin);
    admin(&mut server, &mut client, "give headlamp");
    assert_eq!(
        ask(&mut server, &mut client, Request::Wear(Content::shared().guid("headlamp"))),
        (Ok(()), 1)
    );
    assert_eq!(
        ask(&mut server, &mut client, Request::Unwear(crate::content::Slot::Glasses)),
        (Ok(()), 30)
    );
}

#[test]
fn a_client_far_ahead_of_the_server_moves_at_once_and_is_never_corrected() {
    let mut server = server();
    let mut client = join(&mut server, 1, Role::Admin);
    admin(&mut server, &mut client, "give carbine");
    ask(&mut server, &mut client, Request::Equip(Some(Content::shared().guid("carbine"))))
        .0
        .unwrap();

    (0..10).for_each(|_| client.act(walking(&[Button::Fire])).unwrap());
    assert!(client.pawn().motion.position.z < -0.3 && client.pawn().shots_fired == 2);
    (0..50).for_each(|_| tick(&mut server, &mut client, walking(&[Button::Fire])));
    (0..20).for_each(|_| tick(&mut server, &mut client, holding(&[])));
    let shots =
        client.take_events().iter().filter(|event| matches!(event, Event::Fired { .. })).count();
    assert_eq!(
        (client.corrections(), shots, client.kit.held().unwrap().gun_state().ammo),
        (0, 10, 20)
    );
}

#[test]
fn after_a_teleport_the_unconfirmed_commands_are_replayed_from_the_new_place() {
    let mut server = server();
    let mut client = join(&mut server, 1, Role::Admin);
    client.request(Request::Admin("teleport 0 0 -100".into())).unwrap();
    server.tick();
    (0..12).for_each(|_| client.act(walking(&[])).unwrap());
    let walked = client.pawn().motion.position;
    client.receive().unwrap();
    assert!(client.pawn().motion.position.abs_diff_eq(walked + Vec3::NEG_Z * 100.0, 1e-3));
    assert!(client.stride(0.0).boom.eye.z < -100.0 && client.corrections() == 0);
}

#[test]
fn a_client_that_leaves_is_forgotten_and_the_rest_play_on() {
    let mut server = server();
    let (mut host, guest) = (join(&mut server, 1, Role::Admin), join(&mut server, 2, Role::Guest));
    (0..2).for_each(|_| tick(&mut server, &mut host, Command::IDLE));
    assert_eq!(host.bystanders(1.0).count(), 1);
    drop(guest);
    (0..4).for_each(|_| tick(&mut server, &mut host, Command::IDLE));
    assert_eq!(host.bystanders(1.0).count(), 0);
}

#[test]
fn a_press_shorter_than_a_tick_counts_once_and_two_keys_share_an_action() {
    let (mut controls, pawn) = (Controls::default(), crate::sim::testing::Bench::empty().pawn);
    controls.press(Source::Key(Key::Space), Action::Jump);
    controls.release(Source::Key(Key::Space), Action::Jump);
    assert_eq!(
        [controls.command(&pawn), controls.command(&pawn)],
        [tapping(Button::Jump), Command::IDLE]
    );

    [Key::KeyC, Key::PadB]
        .into_iter()
        .for_each(|key| controls.press(Source::Key(key), Action::Crouch));
    controls.command(&pawn);
    controls.release(Source::Key(Key::KeyC), Action::Crouch);
    assert_eq!(controls.command(&pawn), holding(&[Button::Crouch]));
}
