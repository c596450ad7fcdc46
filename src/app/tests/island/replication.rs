//! What a client learns of doors, the story and raiders.

use super::*;
use crate::sim::DoorState;

#[test]
fn somebody_who_joins_late_is_told_of_open_doors_the_story_and_raiders_who_are_on_no_roster() {
    let mut island = IslandGame::new(0, &[("zombies", "off")], &[BAD]);
    for _ in 0..seconds_to_ticks(60.0) {
        island.tick(|_, bot, client| {
            bot.carry_out(client, "shop").unwrap_or(Castaway::stand(client))
        });
    }
    let mut game = island.game;
    game.join(PlayerRole::Guest, BAD);
    game.run(2.0);
    let (world, late) = (&game.server.world, &game.clients[1]);
    let doors: Vec<_> = world.space.doors().collect();
    assert!(doors.iter().any(|(_, state)| *state == DoorState::Open));
    assert_eq!(late.space.doors().collect::<Vec<_>>(), doors);
    assert!(super::packing::is_done(late, "shop"));
    // The camp has 7 posts, each outpost 4 and the radio tower 3.
    assert_eq!((late.roster.len(), late.raiders.len()), (2, 18));
    assert!(
        game.request(0, PlayerRequest::Invite(u64::MAX.wrapping_sub(1).to_string())).0.is_err()
    );
}
