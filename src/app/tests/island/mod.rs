//! The island, played by bots that see what their clients are sent and send what a player can.

mod arc;
mod castaway;
mod errands;
mod fighting;
mod hands;
mod outposts;
mod packing;
mod replication;
mod route;

use castaway::Castaway;

use super::*;

/// A game of survival with a bot on each client. None of them is an admin.
struct IslandGame {
    game: TestGame,
    castaways: Vec<Castaway>,
}

impl IslandGame {
    fn new(seed: u64, rules: &[(&str, &str)], links: &[LinkConditions]) -> Self {
        let mut game = TestGame::seeded(GameMode::Survival, seed, rules);
        for link in links {
            game.join(PlayerRole::Guest, *link);
        }
        game.run(1.0);
        let castaways =
            (0..).zip(links).map(|(index, _)| Castaway::new(seed * 8 + index)).collect();
        Self { game, castaways }
    }

    /// Runs one tick. `plan` gives what a bot does while it has nothing to fight.
    fn tick(&mut self, mut plan: impl FnMut(usize, &mut Castaway, &mut Client) -> PlayerCommand) {
        for (index, (castaway, client)) in
            self.castaways.iter_mut().zip(&mut self.game.clients).enumerate()
        {
            self.game.commands[index] =
                castaway.think(client, |castaway, client| plan(index, castaway, client));
            self.game.events[index].clear();
        }
        self.game.tick();
    }
}
