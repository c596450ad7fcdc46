//! Players with no person behind them. They send the same commands as anybody, and know no more
//! than where others are drawn and what can be heard.

mod aim;
mod brain;

use std::collections::BTreeMap;

pub use brain::{BotBrain, BotSenses};

use super::{Server, requests};
use crate::base::{PlayerId, Rng};
use crate::net::IdentityKey;
use crate::sim::{Character, CharacterFeature, GameEvent, NavGraph, Team, World};

const NAMES: [&str; 16] = [
    "Heron", "Marten", "Rook", "Stoat", "Plover", "Badger", "Shrike", "Otter", "Merlin", "Adder",
    "Curlew", "Pike", "Wren", "Hare", "Teal", "Vole",
];

pub struct BotDirector {
    brains: BTreeMap<PlayerId, BotBrain>,
    /// Only a skirmish has bots.
    nav_graph: Option<NavGraph>,
    /// Of the last tick.
    heard: Vec<GameEvent>,
    /// How many there have been, which names the next.
    made: usize,
}

impl BotDirector {
    pub fn new(world: &World) -> Self {
        let layout = &world.space.layout;
        let spawns = layout.map.spawns.iter().map(|spawn| layout.terrain.on_ground(spawn.at));
        let ways = world.match_state.map(|_| NavGraph::build_for_bots(&world.space, spawns));
        Self { brains: BTreeMap::new(), nav_graph: ways, heard: Vec::new(), made: 0 }
    }

    pub fn on_events(&mut self, events: &[GameEvent]) {
        self.heard.clear();
        self.heard.extend(events.iter().filter(|event| BotBrain::listens_to(event)).cloned());
    }
}

impl Server {
    /// Bots come and go so that all places are taken and the teams are even, unless nobody is there to play with.
    pub(super) fn fill_places(&mut self) {
        let people = self.members.len() - self.bots.brains.len();
        let places =
            if people > 0 && self.bots.nav_graph.is_some() { self.world.rules().places } else { 0 };
        let wanted = usize::from(places).saturating_sub(people);
        while self.bots.brains.len() < wanted && self.add_bot().is_some() {}
        while self.bots.brains.len() > wanted {
            self.remove_bot();
        }
        let world = &self.world;
        let size = |team: Team| self.world.team_size(team);
        let is_surplus = |id: &PlayerId| {
            world.players[id].team.is_some_and(|it| size(it) > size(it.rival()) + 1)
        };
        if let Some(id) = self.bots.brains.keys().copied().find(is_surplus) {
            self.world.switch_team(id);
        }
    }

    fn add_bot(&mut self) -> Option<()> {
        let name = NAMES[self.bots.made % NAMES.len()];
        let number = self.bots.made;
        self.bots.made += 1;
        let id = IdentityKey::from_name(&format!("bot {number} of seed {}", self.seed)).ok()?.id();
        self.enrol(id, name, true)?;
        let brain = BotBrain::new(id);
        self.world.choose_loadout(id, brain.loadout(&self.world.content)).ok();
        self.bots.brains.insert(id, brain);
        self.choose_character(id, &self.any_character(number)).ok();
        Some(())
    }

    fn any_character(&self, number: usize) -> Character {
        let mut rng = Rng::keyed(&[self.seed, number as u64]);
        let mut character = Character::default();
        let mut any = |feature: CharacterFeature| {
            let choices = feature.choices(&self.world.content);
            (rng.unit() * choices.iter().take_while(|it| !it.is_for_supporters).count() as f32)
                as u8
        };
        [
            CharacterFeature::Face,
            CharacterFeature::Hair,
            CharacterFeature::Beard,
            CharacterFeature::SkinColor,
            CharacterFeature::HairColor,
        ]
        .into_iter()
        .for_each(|it| character.choose(it, any(it)));
        character.choose(CharacterFeature::BeardColor, character.pick(CharacterFeature::HairColor));
        character
    }

    /// From the larger team, and there the one with the fewest kills.
    fn remove_bot(&mut self) {
        let world = &mut self.world;
        let brains = &mut self.bots.brains;
        let bots = world.players.iter().filter(|(id, _)| brains.contains_key(id));
        let spare =
            bots.max_by_key(|(_, it)| (it.team.map(|team| world.team_size(team)), !it.score.kills));
        let Some(id) = spare.map(|(id, _)| *id) else { return brains.clear() };
        brains.remove(&id);
        world.players.remove(&id);
        self.members.remove(&id);
    }

    pub(super) fn play_bots(&mut self) {
        let (BotDirector { brains, nav_graph: Some(ways), heard, .. }, world) =
            (&mut self.bots, &mut self.world)
        else {
            return;
        };
        let everyone: Vec<_> = world.players.iter().map(|(id, it)| (*id, it.figure())).collect();
        for (&id, brain) in brains {
            let Some(player) = world.players.get(&id) else { continue };
            let around = world.step_context();
            let pawn = &player.pawn;
            let kit = &player.kit;
            let team = player.team;
            let (command, wish) = brain.think(&BotSenses {
                surroundings: around,
                nav_graph: ways,
                pawn,
                kit,
                team,
                others: &everyone,
                heard,
            });
            world.run_command(id, &command);
            // A refusal is as good as no wish.
            wish.and_then(|item| requests::equip(world, id, Some(item)).ok());
        }
    }
}
