//! How a command finds the players that its argument names.

use super::*;
use crate::sim::systems::placing;

/// Ann, Anna, Bob, who plays Rook, and somebody who asked to be 3 stand in a row 10 m apart, with the ids 1 to 4.
fn players_in_a_row() -> TestGame {
    let mut game = TestGame::of(GameMode::Range, &[]);
    for (id, name) in (1..).zip(["Ann", "Anna", "Bob", "3"]) {
        let (near, link) = loopback(PERFECT);
        game.server
            .admit(PlayerRole::Guest, IncomingPlayer { id: PlayerId(id), name: name.into(), link });
        placing::teleport(
            &mut game.server.world,
            PlayerId(id),
            glam::Vec3::NEG_Z * 10.0 * id as f32,
        )
        .unwrap();
        game.clients.push(JoiningClient(near).enter_local(&game.maps).unwrap());
        game.commands.push(PlayerCommand::IDLE);
        game.events.push(Vec::new());
    }
    let mut character = crate::sim::Character::default();
    character.name = "Rook".into();
    game.request(2, PlayerRequest::Character(character)).0.unwrap();
    game
}

/// Returns the ids of the players that `words` selects when Ann types it.
fn found(game: &mut TestGame, words: &str) -> Result<Vec<u64>, String> {
    for player in game.server.world.players.values_mut() {
        player.career.xp = 0;
    }
    game.server
        .run_console_line(Some(PlayerId(1)), &format!("xp 1 {words}"))
        .map_err(|error| error.to_string())?;
    Ok(game
        .server
        .world
        .players
        .iter()
        .filter(|(_, player)| player.career.xp > 0)
        .map(|(id, _)| id.0)
        .collect())
}

#[test]
fn a_player_is_found_by_id_first_then_by_a_whole_name_and_then_by_a_part_of_either() {
    let mut game = players_in_a_row();
    for (words, ids) in [
        ("3", &[3][..]),
        ("ANN", &[1]),
        ("nna", &[2]),
        ("roo", &[3]),
        ("@connection:1", &[2]),
        ("@all", &[1, 2, 3, 4]),
        ("@within:21", &[1, 2, 3]),
        ("@nearest:50", &[2]),
    ] {
        assert_eq!(found(&mut game, words).as_deref(), Ok(ids), "{words}");
    }
    assert_eq!(found(&mut game, "an"), Err("`an` fits several players: Ann, Anna".into()));
    for words in ["zed", "@nearest:5", "@within:NaN", "@connection:70000", "@al"] {
        assert!(found(&mut game, words).is_err(), "{words}");
    }
}

#[test]
fn everybody_is_told_a_reputation() {
    let mut game = players_in_a_row();
    game.server.run_console_line(None, "reputation -120 bob").unwrap();
    game.run(1.5);
    assert_eq!(game.clients[0].roster[&PlayerId(3)].reputation.0, -120);
}
