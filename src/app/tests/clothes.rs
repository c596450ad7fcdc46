//! What other players see and hear of clothes and characters.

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
        .filter(|event| matches!(event, GameEvent::ChangedGarment { is_heard: true, .. }))
        .count()
}

#[test]
fn a_watcher_and_a_late_joiner_see_clothes_toggles_face_and_headlamp_as_they_are() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Guest, BAD)]);
    let chosen = character(&[("face", "stern"), ("hand", "left"), ("cosmetic.hat", "crown")]);
    game.request(0, PlayerRequest::Character(chosen.clone())).0.unwrap();
    game.admin(0, "give headlamp;give parka;give gas_mask");
    game.run_gameplay(0, "wear headlamp;wear parka;wear gas_mask;toggle skin off");
    game.run(0.5);
    game.commands[0] = tapping(CommandButton::Vision);
    game.tick();
    game.commands[0] = PlayerCommand::IDLE;
    game.player(0).gear.wardrobe.worn_mut(ClothingSlot::Shirt).unwrap().quality = 41;
    game.run(1.0);
    game.join(PlayerRole::Guest, BAD);
    game.run(1.0);

    let truth =
        PlayerAppearance { wardrobe: game.player(0).gear.wardrobe.clone(), character: chosen };
    assert!(
        truth.wardrobe.vision(&Content::shared()).is_some()
            && !truth.wardrobe.toggles.is_on(CosmeticToggle::Skin)
    );
    assert!(game.clients.iter().all(|client| *client.appearance(FIRST) == truth));
    assert!(
        game.clients[2]
            .remote_players(1.0)
            .any(|(id, figure)| id == FIRST && figure.is_left_handed)
    );
    let glasses = Content::shared().guid("headlamp");
    for event in [
        GameEvent::SwitchedVision { by: FIRST, glasses, on: true },
        GameEvent::GarmentDamaged { by: FIRST, slot: ClothingSlot::Shirt, quality: 41 },
        GameEvent::Toggled { by: FIRST, toggle: CosmeticToggle::Skin, on: false },
    ] {
        assert!(game.events[1].contains(&event), "{event:?}");
    }
    assert_eq!([0, 1, 2].map(|client| sounds(&game.events[client])), [3, 3, 0]);

    game.admin(0, "damage 100");
    game.run(1.0);
    let is_bare = |client: &Client| {
        ClothingSlot::all()
            .iter()
            .all(|slot| client.appearance(FIRST).wardrobe.worn(*slot).is_none())
    };
    assert!(game.clients.iter().all(is_bare) && sounds(&game.events[1]) == 3);
}

#[test]
fn without_the_entitlement_a_face_is_refused_and_a_colour_falls_back_until_it_is_granted() {
    let mut game = TestGame::range(&[(PlayerRole::Guest, PERFECT), (PlayerRole::Admin, PERFECT)]);
    let plain = [("hair", "mohawk")];
    let wanted = character(&[plain[0], ("face", "war_paint"), ("hair_color", "pink")]);
    assert_eq!(
        game.request(0, PlayerRequest::Character(wanted.clone())).0,
        Err(RequestRefusal::NotASupporter)
    );
    assert_eq!(game.clients[1].appearance(FIRST).character, character(&plain));
    game.admin(1, "grant supporter P1");
    assert_eq!(game.clients[1].appearance(FIRST).character, wanted);
    game.admin(1, "revoke supporter P1");

    let mut beyond = Character::default();
    beyond.choose(CharacterFeature::Beard, 200);
    assert_eq!(
        game.request(0, PlayerRequest::Character(beyond)).0,
        Err(RequestRefusal::UnknownLook)
    );
    assert_eq!(game.clients[1].appearance(FIRST).character, character(&plain));
}

#[test]
fn changing_into_a_more_worn_copy_of_a_garment_is_heard() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Guest, PERFECT)]);
    game.admin(0, "give cap 2");
    game.run_gameplay(0, "wear cap");
    game.player(0).gear.wardrobe.worn_mut(ClothingSlot::Hat).unwrap().quality = 41;
    game.run_gameplay(0, "wear cap;wear cap");
    game.run(0.1);
    assert_eq!(
        (
            game.player(0).gear.wardrobe.worn(ClothingSlot::Hat).unwrap().quality,
            sounds(&game.events[1])
        ),
        (41, 3)
    );
}
