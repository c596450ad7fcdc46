//! Who is in the game: their enrolment, their teams and the scoreboard.

use std::net::IpAddr;

use glam::Vec3;

use super::Server;
use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::net::{DisconnectReason, MAX_PLAYERS, NetId, RosterEntry, ServerMessage};
use crate::sim::{Character, DamageCause, DamageInfo, FULL_HEALTH, PermissionSet, RequestRefusal};

/// A ping on the scoreboard is renewed this seldom, and only if it is off by more than these milliseconds.
const PING_INTERVAL_TICKS: u32 = 2 * TICKS_PER_SECOND;
const PING_SLACK_MS: u16 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerRole {
    Admin,
    Guest,
}

pub struct ServerPlayer {
    /// Nobody else has one that looks like it.
    pub name: String,
    pub net_id: NetId,
    pub permissions: PermissionSet,
    /// As they asked for it, with what they may not be entitled to.
    pub character: Character,
    /// A plugin's choice, which beats their own.
    pub face_override: Option<u8>,
    pub is_bot: bool,
    /// The world did not know them when they came.
    pub is_new: bool,
    /// What they came in as. The access list may say otherwise.
    pub role: PlayerRole,
    /// They sit at the server's own machine, and so stay an admin.
    pub is_host: bool,
    pub address: Option<IpAddr>,
    /// Of the piece that they last began, for plugins.
    pub building_at: Vec3,
    /// For them alone, and not yet sent.
    pub outbox: Vec<ServerMessage>,
    /// Why they are to be dropped at the next tick.
    pub ejection: Option<DisconnectReason>,
    /// They have left, and their body has stayed for this long.
    pub ticks_away: Option<u32>,
    ping_ms: u16,
}

impl Server {
    /// `None` if there is no room.
    pub(super) fn enrol(&mut self, id: PlayerId, name: &str, is_bot: bool) -> Option<()> {
        let is_free = |tag: &NetId| self.members.values().all(|member| member.net_id != *tag);
        let tag = (0..MAX_PLAYERS as u16)
            .map(NetId)
            .find(is_free)
            .filter(|_| !self.members.contains_key(&id))?;
        let enrolment = ServerPlayer {
            name: self.free_name(id, name),
            net_id: tag,
            permissions: PermissionSet::default(),
            character: Character::default(),
            face_override: None,
            is_bot,
            is_new: !self.world.has_saved_player(id),
            role: PlayerRole::Guest,
            is_host: false,
            address: None,
            building_at: Vec3::ZERO,
            outbox: Vec::new(),
            ejection: None,
            ticks_away: None,
            ping_ms: 0,
        };
        self.members.insert(id, enrolment);
        self.world.join(id);
        if !is_bot && self.people_by_side(id).is_some_and(|[own, rival]| own > rival + 1) {
            self.world.switch_team(id);
        }
        Some(())
    }

    /// How many are no bots, on the team of `id` and on the other.
    fn people_by_side(&self, id: PlayerId) -> Option<[usize; 2]> {
        let own = self.world.players.get(&id)?.team?;
        let people =
            || self.members.values().zip(self.world.players.values()).filter(|(it, _)| !it.is_bot);
        Some(
            [own, own.rival()].map(|team| people().filter(|(_, it)| it.team == Some(team)).count()),
        )
    }

    /// Friends may all be on one side, as long as bots can make up the other.
    pub(super) fn switch_team(&mut self, id: PlayerId) -> Result<(), RequestRefusal> {
        let [own, rival] = self.people_by_side(id).ok_or(RequestRefusal::NoTeams)?;
        if rival >= own && rival >= self.members.len().div_ceil(2) {
            return Err(RequestRefusal::TeamIsFull);
        }
        // Or it would be a way out of any fight.
        if self.world.players[&id].pawn.shield_ticks == 0 {
            self.world.hurt(
                id,
                DamageInfo { amount: FULL_HEALTH, cause: DamageCause::Command, direction: Vec3::Y },
            )?;
        }
        self.world.switch_team(id);
        Ok(())
    }

    pub fn roster(&self) -> &[RosterEntry] {
        &self.roster
    }

    /// Tells every client what has changed on the scoreboard.
    pub(super) fn update_roster(&mut self) {
        for connection in
            self.connections.iter().filter(|_| self.tick.0.is_multiple_of(PING_INTERVAL_TICKS))
        {
            let ping_ms = connection.link.round_trip_ms();
            let member = self.members.get_mut(&connection.player);
            if let Some(it) = member.filter(|it| it.ping_ms.abs_diff(ping_ms) > PING_SLACK_MS) {
                it.ping_ms = ping_ms;
            }
        }
        let is_gone = |member: &mut RosterEntry| !self.members.contains_key(&member.id);
        let gone: Vec<PlayerId> = self.roster.extract_if(.., is_gone).map(|it| it.id).collect();
        let mut changed = Vec::new();
        for ((&id, enrolment), player) in self.members.iter().zip(self.world.players.values()) {
            let team = player.team;
            let score = player.score;
            let ping_ms = (!enrolment.is_bot).then_some(enrolment.ping_ms);
            let connection = enrolment.net_id.0;
            let reputation = player.career.reputation;
            let member = RosterEntry {
                id,
                name: enrolment.name.clone(),
                connection,
                reputation,
                team,
                score,
                ping_ms,
            };
            match self.roster.binary_search_by_key(&id, |it| it.id) {
                Ok(place) if self.roster[place] == member => continue,
                Ok(place) => self.roster[place] = member.clone(),
                Err(place) => self.roster.insert(place, member.clone()),
            }
            changed.push(member);
        }
        if !(changed.is_empty() && gone.is_empty()) {
            let message = ServerMessage::Roster { changed, removed: gone };
            for connection in self.connections.iter_mut() {
                connection.send(&message);
            }
        }
    }
}
