//! Players with no person behind them. They send the same commands as anybody, and know no more
//! than where others are drawn and what can be heard.

mod aim;
mod brain;
pub mod raiders;
mod senses;

pub use brain::BotBrain;
pub use senses::BotSenses;

use super::players::{PlayerControllerKind, PlayerTable};
use super::{AccessControl, requests};
use crate::base::Rng;
use crate::content::Content;
use crate::net::IdentityKey;
use crate::sim::systems::{commands, spawning};
use crate::sim::{Character, CharacterFeature, GameEvent, NavGraph, Team, World};

const NAMES: [&str; 16] = [
    "Heron", "Marten", "Rook", "Stoat", "Plover", "Badger", "Shrike", "Otter", "Merlin", "Adder",
    "Curlew", "Pike", "Wren", "Hare", "Teal", "Vole",
];

/// Adds, removes and runs the bots of one round. Each bot's brain is its player's controller.
pub struct BotDirector {
    /// Only a mode with bots has a navmesh for them.
    nav_graph: Option<NavGraph>,
    /// The last tick's events that a bot can hear.
    heard: Vec<GameEvent>,
    /// Counts the bots so far, which picks the next one's name, id and looks.
    bots_added: usize,
}

impl BotDirector {
    pub fn new(world: &World) -> Self {
        let layout = &world.space.layout;
        let spawns = layout.map.spawns.iter().map(|spawn| layout.terrain.on_ground(spawn.at));
        let nav_graph =
            world.mode_rules.matches.then(|| NavGraph::build_for_bots(&world.space, spawns));
        Self { nav_graph, heard: Vec::new(), bots_added: 0 }
    }

    pub fn on_events(&mut self, events: &[GameEvent]) {
        self.heard.clear();
        self.heard.extend(events.iter().filter(|event| BotBrain::listens_to(event)).cloned());
    }

    /// Adds or removes bots until all places are taken, and evens out the teams. There are no bots
    /// while there is nobody to play with.
    pub fn fill_places(
        &mut self,
        players: &mut PlayerTable,
        world: &mut World,
        access: &AccessControl,
        seed: u64,
    ) {
        let bots = players.iter().filter(|player| player.is_bot()).count();
        let people = players.count() - bots;
        let places = if people > 0 && self.nav_graph.is_some() { world.rules().places } else { 0 };
        let wanted = usize::from(places).saturating_sub(people);
        for _ in bots..wanted {
            if self.add_bot(players, world, access, seed).is_none() {
                break;
            }
        }
        for _ in wanted..bots {
            remove_bot(players, world);
        }
        balance_teams(players, world);
    }

    /// Returns `None` if the server has no room.
    fn add_bot(
        &mut self,
        players: &mut PlayerTable,
        world: &mut World,
        access: &AccessControl,
        seed: u64,
    ) -> Option<()> {
        let number = self.bots_added;
        self.bots_added += 1;
        let id = IdentityKey::from_name(&format!("bot {number} of seed {seed}")).ok()?.id();
        let brain = BotBrain::new(id);
        let loadout = brain.loadout(&world.content);
        let controller = PlayerControllerKind::Bot(Box::new(brain));
        players.add(id, NAMES[number % NAMES.len()], controller, access, world)?;
        spawning::choose_loadout(world, id, loadout).ok();
        let character = random_character(Rng::keyed(&[seed, number as u64]), &world.content);
        players.choose_character(id, &character, access, world).ok();
        Some(())
    }

    /// Lets each bot think, and runs its command.
    pub fn run(&self, players: &mut PlayerTable, world: &mut World) {
        let Some(nav_graph) = &self.nav_graph else { return };
        let figures: Vec<_> = world.players.iter().map(|(id, body)| (*id, body.figure())).collect();
        for player in players.iter_mut() {
            let PlayerControllerKind::Bot(brain) = &mut player.controller else { continue };
            let body = &world.players[&player.id];
            let (command, wanted_item) = brain.think(&BotSenses {
                step_context: world.step_context(),
                time: world.time,
                weather: &world.weather,
                smoke: &world.smoke,
                nav_graph,
                pawn: &body.pawn,
                gear: &body.gear,
                team: body.team,
                others: &figures,
                heard: &self.heard,
            });
            commands::run_command(world, player.id, &command);
            if wanted_item.is_some() {
                // If this is refused, the bot asks again later.
                requests::equip(world, player.id, wanted_item).ok();
            }
        }
    }
}

/// Picks among the looks that need no entitlement.
fn random_character(mut rng: Rng, content: &Content) -> Character {
    let mut character = Character::default();
    for feature in [
        CharacterFeature::Face,
        CharacterFeature::Hair,
        CharacterFeature::Beard,
        CharacterFeature::SkinColor,
        CharacterFeature::HairColor,
    ] {
        let choices = feature.choices(content);
        let free_choices = choices.iter().take_while(|choice| !choice.is_for_supporters).count();
        character.choose(feature, (rng.unit() * free_choices as f32) as u8);
    }
    character.choose(CharacterFeature::BeardColor, character.pick(CharacterFeature::HairColor));
    character
}

/// Removes the bot with the fewest kills from the larger team. Nothing of it is saved.
fn remove_bot(players: &mut PlayerTable, world: &mut World) {
    let bots = players.with_bodies(world).filter(|(player, _)| player.is_bot());
    let spare = bots.max_by_key(|(_, body)| {
        (body.team.map(|team| world.players.team_size(team)), std::cmp::Reverse(body.score.kills))
    });
    if let Some(id) = spare.map(|(player, _)| player.id) {
        world.players.remove(&id);
        players.remove(id);
    }
}

/// Moves one bot across, if its team is two or more larger than the other.
fn balance_teams(players: &PlayerTable, world: &mut World) {
    let is_too_large =
        |team: Team| world.players.team_size(team) > world.players.team_size(team.rival()) + 1;
    let surplus = players
        .iter()
        .find(|player| player.is_bot() && world.players[&player.id].team.is_some_and(is_too_large));
    if let Some(bot) = surplus {
        spawning::switch_team(world, bot.id);
    }
}
