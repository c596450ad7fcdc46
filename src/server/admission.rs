//! Letting players in. What the world's file holds of each is read first, off the tick.

use anyhow::Result;

use super::plugins::PluginEvent;
use super::{ClientConnection, PlayerRole, Server};
use crate::base::{PlayerId, names};
use crate::net::{ChatLine, DisconnectReason, IncomingPlayer, ServerLink};
use crate::save::{SaveJobHandle, WorldFile};
use crate::sim::{Character, PlayerRecord};

/// Far more than can be playing, and all are let in within moments unless the disk hangs.
const MAX_PENDING_JOINS: usize = 256;
const UNREADABLE: &str = "the server cannot read what it has saved of you; try again later";

pub struct PendingJoin {
    role: PlayerRole,
    applicant: IncomingPlayer,
    record: SaveJobHandle<Option<PlayerRecord>>,
    /// A record is of one arena, so it is read again if another has started meanwhile.
    round: u32,
}

impl Server {
    /// Adds a player, and sends them the world. That is at once, unless they come over a socket and
    /// must be read from the file. A second login takes over from the first.
    pub fn admit(&mut self, role: PlayerRole, applicant: IncomingPlayer) {
        let Some(applicant) = self.screen(role, applicant) else { return };
        // The earlier login's record could be out of date by the time that it came.
        for earlier in self.waiting.extract_if(.., |it| it.applicant.id == applicant.id) {
            earlier.applicant.link.set_close_reason(DisconnectReason::Replaced.into());
        }
        match self.read_record(applicant.id) {
            None => self.let_in(role, applicant),
            Some(record) if !applicant.link.has_socket => {
                self.let_in_with(role, applicant, record.wait())
            }
            Some(_) if self.waiting.len() >= MAX_PENDING_JOINS => {
                self.turn_away(applicant.id, &applicant.link, DisconnectReason::Full)
            }
            Some(record) => {
                self.waiting.push(PendingJoin { role, applicant, record, round: self.round })
            }
        }
    }

    /// `None` if the file can have nothing to add.
    fn read_record(&self, id: PlayerId) -> Option<SaveJobHandle<Option<PlayerRecord>>> {
        let saving = self.saving.as_ref()?;
        let arena = self.world.arena.clone();
        self.world
            .needs_saved_player(id)
            .then(|| saving.archive.submit(move |file| file.player(&arena, id)))
    }

    /// Once a tick. They come in the order that they came, which is also how their records are read.
    pub(super) fn admit_the_waiting(&mut self) {
        while let Some(record) = self.waiting.first().and_then(|it| it.record.poll()) {
            let PendingJoin { role, applicant, round, .. } = self.waiting.remove(0);
            if round != self.round {
                self.admit(role, applicant);
            } else if let Some(applicant) = self.screen(role, applicant) {
                self.let_in_with(role, applicant, record);
            }
        }
    }

    /// `None` if they are turned away.
    fn screen(&mut self, role: PlayerRole, applicant: IncomingPlayer) -> Option<IncomingPlayer> {
        let IncomingPlayer { id, name, link } = &applicant;
        let is_host = role == PlayerRole::Admin && !link.has_socket;
        let Some(why) = self.objection(*id, role, link.address).filter(|_| !is_host) else {
            return Some(applicant);
        };
        self.access.visitors.record(*id, &names::sanitize(name), link.address);
        self.turn_away(*id, link, why);
        None
    }

    /// Letting them in with nothing would overwrite a record that could not be read.
    fn let_in_with(
        &mut self,
        role: PlayerRole,
        applicant: IncomingPlayer,
        record: Result<Option<PlayerRecord>>,
    ) {
        match record {
            Ok(record) => {
                if let Some(record) = record {
                    self.world.load_saved_player(applicant.id, record);
                }
                self.let_in(role, applicant);
            }
            Err(error) => {
                self.warnings.push(format!("cannot read the player {}: {error:#}", applicant.id));
                self.turn_away(
                    applicant.id,
                    &applicant.link,
                    DisconnectReason::Kicked(UNREADABLE.to_owned()),
                );
            }
        }
    }

    fn let_in(&mut self, role: PlayerRole, IncomingPlayer { id, name, link }: IncomingPlayer) {
        let is_host = role == PlayerRole::Admin && !link.has_socket;
        let place = self.connections.iter().position(|it| it.player == id);
        let resumes = self.members.get_mut(&id).and_then(|it| it.ticks_away.take()).is_some();
        if let Some(place) = place {
            // Replacing the host would end the game for everyone.
            if link.has_socket && !self.connections[place].link.has_socket {
                return self.turn_away(id, &link, DisconnectReason::IsTheHost);
            }
            self.connections.remove(place).link.set_close_reason(DisconnectReason::Replaced.into());
            self.note(|| format!("{id} logged in again"));
        } else if !resumes && self.enrol(id, &name, false).is_none() {
            return self.turn_away(id, &link, DisconnectReason::Full);
        } else {
            let name = self.members[&id].name.clone();
            self.note(|| format!("{name} joined, with the id {id}"));
            self.notices.extend((!self.connections.is_empty()).then_some(ChatLine::Joined(name)));
        }
        self.members
            .entry(id)
            .and_modify(|it| (it.role, it.is_host, it.address) = (role, is_host, link.address));
        if role == PlayerRole::Admin || place.is_none() {
            self.refresh_permissions(id);
        }
        // A second login brings a profile of its own.
        if self.members[&id].character != Character::default() {
            self.choose_character(id, &Character::default()).ok();
        }
        let mut connection = ClientConnection::new(link, id);
        self.fill_places();
        self.update_roster();
        self.update_looks();
        self.greet(&mut connection);
        self.connections.push(connection);
        let given = self.members[&id].name.clone();
        if !is_host {
            self.access.visitors.record(id, &given, self.members[&id].address);
        }
        if place.is_none() {
            if !is_host && !name.is_empty() && given != name {
                self.tell(
                    id,
                    &format!("You are {given} here, since your name could be taken for another."),
                );
            }
            let greeting = self.config.as_ref().map(|it| it.greeting.clone());
            self.tell(id, &greeting.unwrap_or_default());
            // To plugins, they never left.
            if !resumes {
                self.announce(&PluginEvent::Join(id)).ok();
            }
        }
    }

    fn turn_away(&mut self, id: PlayerId, link: &ServerLink, why: DisconnectReason) {
        self.note(|| format!("turned away {id}: {why}"));
        link.set_close_reason(why.into());
    }

    /// Whether the world has players, and did not know this one when they came.
    pub fn is_new_to_played_world(&self, id: PlayerId) -> bool {
        let arena = self.world.arena.clone();
        let has_others = move |file: &mut WorldFile| {
            Ok(file.list_players(&arena, 2)?.iter().any(|other| *other != id))
        };
        self.members.get(&id).is_some_and(|it| it.is_new)
            && matches!(self.ask_file(has_others), Ok(Some(true)))
    }
}
