use super::{BAD, PERFECT, Table};
use crate::base::PlayerId;
use crate::client::Client;
use crate::content::{Content, Slot};
use crate::net::Request;
use crate::server::Role;
use crate::sim::testing::tapping;
use crate::sim::{Appearance, Button, Character, Command, Event, Feature, Refusal, Toggle};

const FIRST: PlayerId = PlayerId(1);

fn character(choices: &[(&str, &str)]) -> Character {
    let content = Content::shared();
    let mut character = Character::default();
    for (key, id) in choices.iter() {
        character.set(Feature::named(key, &content).unwrap(), id, &content).unwrap()
    }
    character
}

fn sounds(events: &[Event]) -> usize {
    events.iter().filter(|it| matches!(it, Event::Dressed { is_heard: true, .. })).count()
}

#[test]
fn a_watcher_and_a_late_joiner_see_clothes_toggles_face_and_headlamp_as_they_are() {
    let mut table = Table::range(&[(Role::Admin, PERFECT), (Role::Guest, BAD)]);
    let chosen = character(&[("face", "stern"), ("hand", "left"), ("cosmetic.hat", "crown")]);
    table.ask(0, Request::Character(chosen.clone())).0.unwrap();
    table.admin(0, "give headlamp;give parka;give gas_mask");
    table.gear(0, "wear headlamp;wear parka;wear gas_mask;toggle skin off");
    table.run(0.5);
    table.commands[0] = tapping(Button::Vision);
    table.tick();
    table.commands[0] = Command::IDLE;
    table.player(0).kit.wardrobe.worn_mut(Slot::Shirt).unwrap().quality = 41;
    table.run(1.0);
    table.join(Role::Guest, BAD);
    table.run(1.0);

    let truth = Appearance { wardrobe: table.player(0).kit.wardrobe.clone(), character: chosen };
    assert!(
        truth.wardrobe.vision(&Content::shared()).is_some()
            && !truth.wardrobe.toggles.is_on(Toggle::Skin)
    );
    assert!(table.clients.iter().all(|client| *client.appearance(FIRST) == truth));
    assert!(table.clients[2].bystanders(1.0).any(|(id, it)| id == FIRST && it.is_left_handed));
    let glasses = Content::shared().guid("headlamp");
    for event in [
        Event::Switched { by: FIRST, glasses, on: true },
        Event::Frayed { by: FIRST, slot: Slot::Shirt, quality: 41 },
        Event::Toggled { by: FIRST, toggle: Toggle::Skin, on: false },
    ] {
        assert!(table.heard[1].contains(&event), "{event:?}");
    }
    assert_eq!([0, 1, 2].map(|client| sounds(&table.heard[client])), [3, 3, 0]);

    table.admin(0, "damage 100");
    table.run(1.0);
    let is_bare = |client: &Client| {
        Slot::all().iter().all(|it| client.appearance(FIRST).wardrobe.worn(*it).is_none())
    };
    assert!(table.clients.iter().all(is_bare) && sounds(&table.heard[1]) == 3);
}

#[test]
fn without_the_entitlement_a_face_is_refused_and_a_colour_falls_back_until_it_is_granted() {
    let mut table = Table::range(&[(Role::Guest, PERFECT), (Role::Admin, PERFECT)]);
    let plain = [("hair", "mohawk")];
    let wanted = character(&[plain[0], ("face", "war_paint"), ("hair_color", "pink")]);
    assert_eq!(table.ask(0, Request::Character(wanted.clone())).0, Err(Refusal::NotASupporter));
    assert_eq!(table.clients[1].appearance(FIRST).character, character(&plain));
    table.admin(1, "grant supporter P1");
    assert_eq!(table.clients[1].appearance(FIRST).character, wanted);
    table.admin(1, "revoke supporter P1");

    let mut beyond = Character::default();
    beyond.choose(Feature::Beard, 200);
    assert_eq!(table.ask(0, Request::Character(beyond)).0, Err(Refusal::UnknownLook));
    assert_eq!(table.clients[1].appearance(FIRST).character, character(&plain));
}

#[test]
fn changing_into_a_more_worn_copy_of_a_garment_is_heard() {
    let mut table = Table::range(&[(Role::Admin, PERFECT), (Role::Guest, PERFECT)]);
    table.admin(0, "give cap 2");
    table.gear(0, "wear cap");
    table.player(0).kit.wardrobe.worn_mut(Slot::Hat).unwrap().quality = 41;
    table.gear(0, "wear cap;wear cap");
    table.run(0.1);
    assert_eq!(
        (table.player(0).kit.wardrobe.worn(Slot::Hat).unwrap().quality, sounds(&table.heard[1])),
        (41, 3)
    );
}
