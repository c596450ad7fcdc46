//! Attacks on an outpost: from range and at a run, by day and at night.

use glam::{Vec3, Vec3Swizzles};

use super::castaway::Progress;
use super::*;
use crate::base::{Rng, TICKS_PER_SECOND, TimeOfDay, yaw_rotation};
use crate::sim::systems::placing;
use crate::sim::testing::ME;

/// An attack that has taken this long is not won.
const MAX_TICKS: u32 = 8 * 60 * TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Won,
    Died,
    Drawn,
}

struct Attack {
    hour: u32,
    weapons: &'static [&'static str],
    glasses: &'static [&'static str],
    is_reckless: bool,
}

impl Attack {
    /// Each seed has its own woods, outpost and side to come from.
    fn make(&self, seed: u64) -> Outcome {
        let rules = [("zombies", "off"), ("day_minutes", "0"), ("weather", "clear")];
        let mut island = IslandGame::new(seed, &rules, &[PERFECT]);
        let world = &mut island.game.server.world;
        let layout = world.space.layout.clone();
        let id = ["outpost_east", "outpost_west"][seed as usize % 2];
        let place = layout.map.places.iter().position(|place| place.id == id).unwrap();
        let middle = layout.terrain.on_ground(layout.place_centers[place]);
        let mut rng = Rng::keyed(&[seed]);
        let others = layout
            .map
            .places
            .iter()
            .zip(&layout.place_centers)
            .filter(|(it, _)| it.id != id && !it.raiders.is_empty());
        let starts = (0..500).map(|_| {
            layout
                .terrain
                .on_ground((middle + yaw_rotation(rng.unit() * 360.0) * Vec3::Z * 170.0).xz())
        });
        let mut starts = starts.filter(|at| {
            at.y > 1.0 && others.clone().all(|(_, other)| other.distance(at.xz()) > 190.0)
        });
        assert!(starts.any(|at| placing::teleport(world, ME, at).is_ok()));
        world.time = TimeOfDay::at(self.hour, 0);
        world.dress(ME, &["jeans", "hoodie"]);
        world.dress(ME, self.glasses);
        world.arm(self.weapons);
        world.supply(&[("bandage", 2)]);
        island.castaways[0].is_reckless = self.is_reckless;

        for _ in 0..MAX_TICKS {
            island.tick(|_, bot, client| {
                let charge = |bot: &mut Castaway, client: &mut Client| match bot
                    .go_near(client, middle, 8.0)
                {
                    Progress::Going(command) if bot.is_reckless && bot.lookouts.is_empty() => {
                        Some(command)
                    }
                    _ => None,
                };
                let command = bot
                    .tend_gear(client)
                    .or_else(|| if bot.is_reckless { charge(bot, client) } else { None });
                if command.is_none() && bot.is_reckless {
                    bot.lookouts.entry(place).or_insert(45);
                }
                command.or_else(|| bot.besiege(client, middle)).unwrap_or(Castaway::stand(client))
            });
            let world = &island.game.server.world;
            if !world.players[&ME].is_alive() {
                return Outcome::Died;
            }
            if world.garrisons.vacancies.keys().filter(|(of, _)| of == id).count()
                == layout.map.places[place].raiders.len()
            {
                return Outcome::Won;
            }
        }
        Outcome::Drawn
    }

    /// Returns how many attacks were won, and how many ended in death.
    fn tally(&self, attacks: u64) -> [usize; 2] {
        let outcomes: Vec<Outcome> = (0..attacks).map(|seed| self.make(seed)).collect();
        println!("{outcomes:?}");
        [Outcome::Won, Outcome::Died].map(|kind| outcomes.iter().filter(|it| **it == kind).count())
    }
}

const SCOUTING: Attack =
    Attack { hour: 11, weapons: &["marksman_rifle"], glasses: &[], is_reckless: false };

#[test]
#[ignore = "long"]
fn soak_scouting_and_shooting_from_range_wins_most_attacks() {
    let [won, _] = SCOUTING.tally(20);
    assert!(won > 10, "{won}");
}

#[test]
#[ignore = "long"]
fn running_in_loses_most_attacks_even_with_a_carbine() {
    let [_, died] = Attack { weapons: &["carbine"], is_reckless: true, ..SCOUTING }.tally(20);
    assert!(died > 10, "{died}");
}

#[test]
#[ignore = "long"]
fn soak_at_night_a_tube_beats_a_headlamp() {
    let [tube, headlamp] = [&["goggles_civilian"], &["headlamp"]]
        .map(|glasses| Attack { hour: 23, glasses, ..SCOUTING }.tally(10));
    assert!(tube[0] > 5 && headlamp[1] > 5, "{tube:?} {headlamp:?}");
}
