//! How players look: checking what they ask for, and keeping every client up to date.

use crate::base::PlayerId;
use crate::net::{AppearanceUpdate, ServerMessage};
use crate::server::{ClientConnection, Server};
use crate::sim::{Character, CharacterFeature, Permission, PlayerAppearance, RequestRefusal};

fn introduction(
    PlayerAppearance { wardrobe, character }: &PlayerAppearance,
) -> Vec<AppearanceUpdate> {
    vec![AppearanceUpdate::whole(wardrobe), AppearanceUpdate::Character(character.clone())]
}

impl Server {
    /// A face that they may not have is refused, and all the rest is theirs anyway.
    pub(in crate::server) fn choose_character(
        &mut self,
        id: PlayerId,
        wanted: &Character,
    ) -> Result<(), RequestRefusal> {
        let mut checked = wanted.validated(&self.world.content, true)?;
        if !checked.name.is_empty() && !self.may_go_by(id, &checked.name) {
            checked.name.clear();
        }
        if checked.name.is_empty() && !wanted.name.is_empty() {
            self.tell(id, "Your character goes by your own name here, since its name could be taken for another.");
        }
        self.members.entry(id).and_modify(|member| member.character = checked);
        let face = self.restyle(id).map(|it| it.pick(CharacterFeature::Face));
        let is_decided = self.members.get(&id).is_some_and(|it| it.face_override.is_some());
        (is_decided || face == Some(wanted.pick(CharacterFeature::Face)))
            .then_some(())
            .ok_or(RequestRefusal::NotASupporter)
    }

    /// Gives a player as much of their character as they are now entitled to.
    pub(in crate::server) fn restyle(&mut self, id: PlayerId) -> Option<&Character> {
        let member = self.members.get(&id)?;
        let is_supporter = member.permissions.has(Permission::Supporter);
        let mut allowed = member.character.validated(&self.world.content, is_supporter).ok()?;
        if let Some(face) = member.face_override {
            allowed.choose(CharacterFeature::Face, face);
        }
        let player = self.world.players.get_mut(&id)?;
        player.set_character(allowed);
        Some(&player.character)
    }

    /// For a client that has just been welcomed.
    pub(in crate::server) fn introduce_all(&self, connection: &mut ClientConnection) {
        for (id, appearance) in &self.shown {
            for it in introduction(appearance) {
                connection.send(&ServerMessage::Appearance(*id, it));
            }
        }
    }

    /// Tells everyone what has changed since the last time.
    pub(in crate::server) fn update_looks(&mut self) {
        if !self.shown.keys().eq(self.world.players.keys()) {
            self.shown.retain(|id, _| self.world.players.contains_key(id));
            self.update_roster();
        }
        for (&id, player) in &self.world.players {
            let wardrobe = &player.kit.wardrobe;
            let character = &player.character;
            let now =
                || PlayerAppearance { wardrobe: wardrobe.clone(), character: character.clone() };
            let changes = match self.shown.get(&id) {
                Some(told) if told.wardrobe == *wardrobe && told.character == *character => {
                    continue;
                }
                Some(told) => AppearanceUpdate::diff(
                    told,
                    wardrobe,
                    character,
                    player.pawn.vitals.is_alive(),
                    |slot| self.swaps.contains(&(id, slot)),
                ),
                None => introduction(&now()),
            };
            self.shown.insert(id, now());
            for message in changes.into_iter().map(|it| ServerMessage::Appearance(id, it)) {
                for connection in self.connections.iter_mut() {
                    connection.send(&message);
                }
            }
        }
        self.swaps.clear();
    }
}
