//! How players look: checking what they ask for, and keeping every client up to date.

use super::{Connection, Server};
use crate::base::PlayerId;
use crate::net::{Dressing, ToClient};
use crate::sim::{Appearance, Character, Feature, Permission, Refusal};

fn introduction(Appearance { wardrobe, character }: &Appearance) -> Vec<Dressing> {
    vec![Dressing::whole(wardrobe), Dressing::Character(character.clone())]
}

impl Server {
    /// A face that they may not have is refused, and all the rest is theirs anyway.
    pub(super) fn choose_character(
        &mut self,
        id: PlayerId,
        wanted: &Character,
    ) -> Result<(), Refusal> {
        let mut checked = wanted.allowed(&self.world.content, true)?;
        if !checked.name.is_empty() && !self.may_go_by(id, &checked.name) {
            checked.name.clear();
        }
        if checked.name.is_empty() && !wanted.name.is_empty() {
            self.tell(id, "Your character goes by your own name here, since its name could be taken for another.");
        }
        self.members.entry(id).and_modify(|member| member.character = checked);
        let face = self.restyle(id).map(|it| it.pick(Feature::Face));
        let is_decided = self.members.get(&id).is_some_and(|it| it.face.is_some());
        (is_decided || face == Some(wanted.pick(Feature::Face)))
            .then_some(())
            .ok_or(Refusal::NotASupporter)
    }

    /// Gives a player as much of their character as they are now entitled to.
    pub(super) fn restyle(&mut self, id: PlayerId) -> Option<&Character> {
        let member = self.members.get(&id)?;
        let is_supporter = member.permissions.has(Permission::Supporter);
        let mut allowed = member.character.allowed(&self.world.content, is_supporter).ok()?;
        if let Some(face) = member.face {
            allowed.choose(Feature::Face, face);
        }
        let player = self.world.players.get_mut(&id)?;
        player.set_character(allowed);
        Some(&player.character)
    }

    /// For a client that has just been welcomed.
    pub(super) fn introduce_all(&self, connection: &mut Connection) {
        for (id, appearance) in &self.shown {
            for it in introduction(appearance) {
                connection.send(&ToClient::Dressing(*id, it));
            }
        }
    }

    /// Tells everyone what has changed since the last time.
    pub(super) fn update_looks(&mut self) {
        if !self.shown.keys().eq(self.world.players.keys()) {
            self.shown.retain(|id, _| self.world.players.contains_key(id));
            self.update_roster();
        }
        for (&id, player) in &self.world.players {
            let wardrobe = &player.kit.wardrobe;
            let character = &player.character;
            let now = || Appearance { wardrobe: wardrobe.clone(), character: character.clone() };
            let changes = match self.shown.get(&id) {
                Some(told) if told.wardrobe == *wardrobe && told.character == *character => {
                    continue;
                }
                Some(told) => Dressing::changes(
                    told,
                    wardrobe,
                    character,
                    player.pawn.vitals.is_alive(),
                    |slot| self.swaps.contains(&(id, slot)),
                ),
                None => introduction(&now()),
            };
            self.shown.insert(id, now());
            for message in changes.into_iter().map(|it| ToClient::Dressing(id, it)) {
                for connection in self.connections.iter_mut() {
                    connection.send(&message);
                }
            }
        }
        self.swaps.clear();
    }
}
