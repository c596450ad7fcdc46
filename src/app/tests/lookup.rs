use super::*;
use crate::sim::systems::placing;

/// Ann, Anna, Bob, who plays Rook, and somebody who asked to be 3 stand in a row 10 m apart, with the ids 1 to 4.
fn row() -> TestGame {
    let mut table = TestGame::of(GameMode::Range, &[]);
    for (id, name) in (1..).zip(["Ann", "Anna", "Bob", "3"]) {
        let (near, link) = loopback(PERFECT);
        table
            .server
            .admit(PlayerRole::Guest, IncomingPlayer { id: PlayerId(id), name: name.into(), link });
        placing::teleport(
            &mut table.server.world,
            PlayerId(id),
            glam::Vec3::NEG_Z * 10.0 * id as f32,
        )
        .unwrap();
        table.clients.push(JoiningClient(near).enter_local(&table.maps).unwrap());
        table.commands.push(PlayerCommand::IDLE);
        table.heard.push(Vec::new());
    }
    let mut character = crate::sim::Character::default();
    character.name = "Rook".into();
    table.request(2, PlayerRequest::Character(character)).0.unwrap();
    table
}

/// Those whom `words` stands for, when Ann types it.
fn found(table: &mut TestGame, words: &str) -> Result<Vec<u64>, String> {
    for player in table.server.world.players.values_mut() {
        player.career.xp = 0;
    }
    table
        .server
        .run_console_line(Some(PlayerId(1)), &format!("xp 1 {words}"))
        .map_err(|it| it.to_string())?;
    Ok(table
        .server
        .world
        .players
        .iter()
        .filter(|(_, it)| it.career.xp > 0)
        .map(|(id, _)| id.0)
        .collect())
}

#[test]
fn a_player_is_found_by_id_first_then_by_a_whole_name_and_then_by_a_part_of_either() {
    let mut table = row();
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
        assert_eq!(found(&mut table, words).as_deref(), Ok(ids), "{words}");
    }
    assert_eq!(found(&mut table, "an"), Err("`an` fits several players: Ann, Anna".into()));
    for words in ["zed", "@nearest:5", "@within:NaN", "@connection:70000", "@al"] {
        assert!(found(&mut table, words).is_err(), "{words}");
    }
}

#[test]
fn everybody_is_told_a_reputation() {
    let mut table = row();
    table.server.run_console_line(None, "reputation -120 bob").unwrap();
    table.run(1.5);
    assert_eq!(table.clients[0].roster[&PlayerId(3)].reputation.0, -120);
}
