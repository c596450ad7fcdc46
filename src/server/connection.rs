use std::collections::VecDeque;

use strum::EnumCount;

use crate::base::{PlayerId, TICKS_PER_SECOND, Tick};
use crate::content::Slot;
use crate::net::{Link, LinkError, Request, ToClient, ToServer};
use crate::sim::{Command, Kit, Mode, Refusal};

/// A client earns one command a tick, and may save up this many to catch up after a stall.
const MOST_SAVED_COMMANDS: u32 = 15;
/// More than this waiting is left on the link.
const LONGEST_QUEUE: usize = 64;
/// Each slot may change twice a second.
const TICKS_BETWEEN_CHANGES: u32 = TICKS_PER_SECOND / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Admin,
    #[cfg_attr(
        not(test),
        expect(dead_code, reason = "the only player outside tests is the solo one")
    )]
    Guest,
}

/// The server's side of one client.
pub struct Connection {
    pub link: Link<ToClient, ToServer>,
    pub player: PlayerId,
    pub role: Role,
    /// The sequence number of the last command that ran.
    pub acknowledged: u32,
    commands: VecDeque<Command>,
    requests: VecDeque<Request>,
    saved_commands: u32,
    slots_free_at: [Tick; Slot::COUNT],
    sent_round: Option<u32>,
    sent_kit: Option<Kit>,
}

impl Connection {
    pub fn new(link: Link<ToClient, ToServer>, player: PlayerId, role: Role) -> Self {
        Self {
            link,
            player,
            role,
            acknowledged: 0,
            commands: VecDeque::new(),
            requests: VecDeque::new(),
            saved_commands: 0,
            slots_free_at: Default::default(),
            sent_round: None,
            sent_kit: None,
        }
    }

    /// Once a tick.
    pub fn receive(&mut self) -> Result<(), LinkError> {
        self.saved_commands = (self.saved_commands + 1).min(MOST_SAVED_COMMANDS);
        while self.commands.len() + self.requests.len() < LONGEST_QUEUE {
            match self.link.receive()? {
                Some(ToServer::Command(command)) => self.commands.push_back(command),
                Some(ToServer::Request(request)) => self.requests.push_back(request),
                None => break,
            }
        }
        Ok(())
    }

    pub fn next_command(&mut self) -> Option<Command> {
        let left = self.saved_commands.checked_sub(1)?;
        let command = self.commands.pop_front()?;
        (self.saved_commands, self.acknowledged) = (left, command.sequence);
        Some(command)
    }

    pub fn next_request(&mut self) -> Option<Request> {
        self.requests.pop_front()
    }

    /// Counts a request to change `slot` against its rate limit.
    pub fn claim(&mut self, slot: Slot, now: Tick) -> Result<(), Refusal> {
        let free_at = &mut self.slots_free_at[slot as usize];
        if now < *free_at {
            return Err(Refusal::TooSoon);
        }
        *free_at = now.after(TICKS_BETWEEN_CHANGES);
        Ok(())
    }

    /// Tells the client of a round that it has not heard of, and returns whether it did.
    pub fn welcome(&mut self, round: u32, mode: Mode, seed: u64) -> Result<bool, LinkError> {
        let is_new = self.sent_round.replace(round) != Some(round);
        if is_new {
            self.sent_kit = None;
            self.link.send(&ToClient::Welcome { mode, seed })?;
        }
        Ok(is_new)
    }

    pub fn send_kit_if_changed(&mut self, kit: &Kit) -> Result<bool, LinkError> {
        let changed = self.sent_kit.as_ref() != Some(kit);
        if changed {
            self.sent_kit = Some(kit.clone());
            self.link.send(&ToClient::Kit(Box::new(kit.clone())))?;
        }
        Ok(changed)
    }
}
