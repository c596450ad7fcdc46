use super::{BAD, PERFECT, TestGame};
use crate::base::PlayerId;
use crate::client::Client;
use crate::content::{ClothingSlot, Content};
use crate::net::PlayerRequest;
use crate::server::PlayerRole;
use crate::sim::testing::tapping;
use crate::sim::{
    Character, CharacterFeature, CommandButton, CosmeticToggle, GameEvent, PlayerAppearance,
    PlayerCommand, RequestRefusal,
};

const FIRST: PlayerId = PlayerId(1);

fn character(choices: &[(&str, &str)]) -> Character {
    let content = Content::shared();
    let mut character = Character::default();
    for (key, id) in choices.iter() {
        character.set(CharacterFeature::named(key, &content).unwrap(), id, &content).unwrap()
    }
    character
}

fn sounds(events: &[GameEvent]) -> usize {
    events
        .iter()
        .filter(|it| matches!(it, GameEvent::ChangedGarment { is_heard: true, .. }))
        .count()
}

#[test]
fn a_watcher_and_a_late_joiner_see_clothes_toggles_face_and_headlamp_as_they_are() {
    let mut table = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Guest, BAD)]);
    let chosen = character(&[("face", "stern"), ("hand", "left"), ("cosmetic.hat", "crown")]);
    table.request(0, PlayerRequest::Character(chosen.clone())).0.unwrap();
    table.admin(0, "give headlamp;give parka;give gas_mask");
    table.gear(0, "wear headlamp;wear parka;wear gas_mask;toggle skin off");
    table.run(0.5);
    table.commands[0] = tapping(CommandButton::Vision);
    table.tick();
    table.commands[0] = PlayerCommand::IDLE;
    table.player(0).kit.wardrobe.worn_mut(ClothingSlot::Shirt).unwrap().quality = 41;
    table.run(1.0);
    table.join(PlayerRole::Guest, BAD);
    table.run(1.0);

    let truth =
        PlayerAppearance { wardrobe: table.player(0).kit.wardrobe.clone(), character: chosen };
    assert!(
        truth.wardrobe.vision(&Content::shared()).is_some()
            && !truth.wardrobe.toggles.is_on(CosmeticToggle::Skin)
    );
    assert!(table.clients.iter().all(|client| *client.appearance(FIRST) == truth));
    assert!(table.clients[2].remote_players(1.0).any(|(id, it)| id == FIRST && it.is_left_handed));
    let glasses = Content::shared().guid("headlamp");
    for event in [
        GameEvent::SwitchedVision { by: FIRST, glasses, on: true },
        GameEvent::GarmentDamaged { by: FIRST, slot: ClothingSlot::Shirt, quality: 41 },
        GameEvent::Toggled { by: FIRST, toggle: CosmeticToggle::Skin, on: false },
    ] {
        assert!(table.heard[1].contains(&event), "{event:?}");
    }
    assert_eq!([0, 1, 2].map(|client| sounds(&table.heard[client])), [3, 3, 0]);

    table.admin(0, "damage 100");
    table.run(1.0);
    let is_bare = |client: &Client| {
        ClothingSlot::all().iter().all(|it| client.appearance(FIRST).wardrobe.worn(*it).is_none())
    };
    assert!(table.clients.iter().all(is_bare) && sounds(&table.heard[1]) == 3);
}

#[test]
fn without_the_entitlement_a_face_is_refused_and_a_colour_falls_back_until_it_is_granted() {
    let mut table = TestGame::range(&[(PlayerRole::Guest, PERFECT), (PlayerRole::Admin, PERFECT)]);
    let plain = [("hair", "mohawk")];
    let wanted = character(&[plain[0], ("face", "war_paint"), ("hair_color", "pink")]);
    assert_eq!(
        table.request(0, PlayerRequest::Character(wanted.clone())).0,
        Err(RequestRefusal::NotASupporter)
    );
    assert_eq!(table.clients[1].appearance(FIRST).character, character(&plain));
    table.admin(1, "grant supporter P1");
    assert_eq!(table.clients[1].appearance(FIRST).character, wanted);
    table.admin(1, "revoke supporter P1");

    let mut beyond = Character::default();
    beyond.choose(CharacterFeature::Beard, 200);
    assert_eq!(
        table.request(0, PlayerRequest::Character(beyond)).0,
        Err(RequestRefusal::UnknownLook)
    );
    assert_eq!(table.clients[1].appearance(FIRST).character, character(&plain));
}

#[test]
fn changing_into_a_more_worn_copy_of_a_garment_is_heard() {
    let mut table = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Guest, PERFECT)]);
    table.admin(0, "give cap 2");
    table.gear(0, "wear cap");
    table.player(0).kit.wardrobe.worn_mut(ClothingSlot::Hat).unwrap().quality = 41;
    table.gear(0, "wear cap;wear cap");
    table.run(0.1);
    assert_eq!(
        (
            table.player(0).kit.wardrobe.worn(ClothingSlot::Hat).unwrap().quality,
            sounds(&table.heard[1])
        ),
        (41, 3)
    );
}
