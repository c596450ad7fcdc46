//! Leaving. The body of somebody who leaves in danger stays for a while, and they can resume it.
//!
//! They are a member all that time, with no connection, so plugins and the scoreboard still have them.

use super::plugins::PluginEvent;
use super::{ClientConnection, Server};
use crate::base::{PlayerId, TICKS_PER_SECOND, seconds_to_ticks};
use crate::net::{ChatLine, DisconnectReason, LinkError};
use crate::sim::RESPAWN_TICKS;

/// No tank lasts this long, so only an aircraft that is stuck in a tree is still up after it.
const MAX_FLIGHT_TICKS: u32 = 60 * 60 * TICKS_PER_SECOND;

impl Server {
    pub(super) fn dismiss(&mut self, connection: &ClientConnection, why: LinkError) {
        let id = connection.player;
        let Some(member) = self.members.get_mut(&id) else {
            return connection.link.set_close_reason(why);
        };
        let name = member.name.clone();
        // Whom the server itself removes is not running away.
        let lingers = member.ejection.is_none()
            && self.world.rules().linger_seconds > 0.0
            && self.world.is_in_danger(id);
        if lingers {
            member.ticks_away = Some(0);
        } else {
            self.remove_member(id);
        }
        self.note(|| match why {
            LinkError::Disconnected(DisconnectReason::Left) => format!("{name} left"),
            ref why => format!("{name} was dropped: {why}"),
        });
        connection.link.set_close_reason(why);
        self.notices.push(ChatLine::Left(name));
    }

    fn remove_member(&mut self, id: PlayerId) {
        self.announce(&PluginEvent::Leave(id)).ok();
        let name = self.members.remove(&id).map(|it| it.name).unwrap_or_default();
        self.world.leave(id, &name);
    }

    fn lingering(&self) -> Vec<PlayerId> {
        let away = self.members.iter().filter(|(_, member)| member.ticks_away.is_some());
        away.map(|(id, _)| *id).collect()
    }

    /// Once a tick.
    pub(super) fn update_lingering(&mut self) {
        for id in self.lingering() {
            if self.has_lingered_enough(id) {
                self.remove_member(id);
            } else {
                self.stand_in_for(id);
                if let Some(ticks) = self.members.get_mut(&id).and_then(|it| it.ticks_away.as_mut())
                {
                    *ticks = ticks.saturating_add(1);
                }
            }
        }
    }

    /// A fall or a flight is seen through to its end.
    fn has_lingered_enough(&self, id: PlayerId) -> bool {
        let member = &self.members[&id];
        let vitals = self.world.players[&id].pawn.vitals;
        let is_time_up =
            member.ticks_away >= Some(seconds_to_ticks(self.world.rules().linger_seconds));
        member.ejection.is_some()
            || member.ticks_away >= Some(MAX_FLIGHT_TICKS)
            || vitals.ticks_dead >= RESPAWN_TICKS[0]
            || (is_time_up && !self.world.is_off_safe_ground(id))
    }

    /// Every body goes when its world gives way to another.
    pub(super) fn end_lingering(&mut self) {
        for id in self.lingering() {
            self.remove_member(id);
        }
    }
}
