use std::collections::VecDeque;

use strum::EnumCount;

use super::feed::Feed;
use super::inbox::Inbox;
use crate::base::{Allowance, PlayerId, TICKS_PER_SECOND, Tick};
use crate::content::Slot;
use crate::net::{
    Encoder, Fellowship, LinkError, MOST_REPEATED_COMMANDS, Parting, Request, ServerLink, ToClient,
    ToServer,
};
use crate::sim::{Kit, Refusal, Remains, Store};

/// Five times what a client needs, and ten seconds' worth for after a stall.
const MESSAGES: Allowance =
    Allowance::new(5.0 * TICKS_PER_SECOND as f32, 10.0 * TICKS_PER_SECOND as f32);
/// A client waits for each answer before it asks again.
const MOST_REQUESTS: usize = 8;
/// Each slot may change twice a second.
const TICKS_BETWEEN_CHANGES: u32 = TICKS_PER_SECOND / 2;
/// Bytes, with all headers. The rest of 20 KB a second is for what is sent again after a loss.
const BANDWIDTH: Allowance = Allowance::new(18_000.0, 1_800.0);
/// Bytes a second more for each zombie in sight, and for all of them at most.
const ZOMBIE_BANDWIDTH: [f32; 2] = [150.0, 11_550.0];

/// The kinds of request, each with a rate limit of its own.
#[derive(Clone, Copy, EnumCount)]
enum Errand {
    Gear,
    Drop,
    Loadout,
    Team,
    Looks,
    Build,
    Chat,
    Admin,
}

const LIMITS: [Allowance; Errand::COUNT] = [
    Allowance::new(10.0, 20.0),
    Allowance::new(4.0, 8.0),
    Allowance::new(2.0, 4.0),
    Allowance::new(1.0, 2.0),
    Allowance::new(6.0, 12.0),
    Allowance::new(4.0, 8.0),
    Allowance::new(1.0, 4.0),
    Allowance::new(60.0, 60.0),
];

/// The server's side of one client.
pub struct Connection {
    pub link: ServerLink,
    pub player: PlayerId,
    pub commands: Inbox,
    /// Not yet sent.
    pub answers: Vec<Result<(), Refusal>>,
    /// Its last request is answered when that ends, and the next waits until then.
    pub awaits_a_save: bool,
    pub encoder: Encoder,
    pub bandwidth: Allowance,
    /// In sight, at the last snapshot. Each adds to the bandwidth.
    pub zombies: usize,
    /// The round and the kit that the client has been told of.
    pub told: Option<(u32, Kit)>,
    pub told_store: Option<Store>,
    pub told_fellowship: Fellowship,
    pub told_remains: Remains,
    pub feed: Feed,
    requests: VecDeque<Request>,
    messages: Allowance,
    limits: [Allowance; Errand::COUNT],
    slots_free_at: [Tick; Slot::COUNT],
}

impl Connection {
    pub fn new(link: ServerLink, player: PlayerId) -> Self {
        Self {
            link,
            player,
            commands: Inbox::default(),
            answers: Vec::new(),
            awaits_a_save: false,
            encoder: Encoder::default(),
            bandwidth: BANDWIDTH,
            zombies: 0,
            told: None,
            told_store: None,
            told_fellowship: Fellowship::default(),
            told_remains: Remains::default(),
            feed: Feed::default(),
            requests: VecDeque::new(),
            messages: MESSAGES,
            limits: LIMITS,
            slots_free_at: Default::default(),
        }
    }

    /// Once a tick.
    pub fn receive(&mut self) -> Result<(), LinkError> {
        self.limits
            .iter_mut()
            .chain([&mut self.messages, &mut self.bandwidth])
            .for_each(Allowance::earn);
        self.bandwidth
            .earn_more((self.zombies as f32 * ZOMBIE_BANDWIDTH[0]).min(ZOMBIE_BANDWIDTH[1]));
        while let Some(message) = self.link.receive()? {
            if !self.messages.take() || self.requests.len() == MOST_REQUESTS {
                return Err(Parting::Flooding.into());
            }
            match message {
                ToServer::Commands(commands, _) if commands.len() > MOST_REPEATED_COMMANDS => {
                    return Err(Parting::Oversized.into());
                }
                ToServer::Commands(commands, receipt) => {
                    for command in commands {
                        self.commands.offer(command);
                    }
                    self.encoder.acknowledge(receipt);
                }
                ToServer::Request(request) => self.requests.push_back(request),
            }
        }
        self.commands.schedule();
        Ok(())
    }

    pub fn send(&mut self, message: &ToClient) {
        let before = self.link.sent_bytes;
        self.link.send(message);
        self.bandwidth.charge((self.link.sent_bytes - before) as f32);
    }

    pub fn next_request(&mut self) -> Option<Request> {
        self.requests.pop_front_if(|_| !self.awaits_a_save)
    }

    pub fn hear_of_save(&mut self, outcome: Result<(), Refusal>) {
        self.awaits_a_save = false;
        self.answers.push(outcome);
    }

    /// Counts `request` against the rate limit of its kind.
    pub fn admit(&mut self, request: &Request) -> Result<(), Refusal> {
        let errand = match request {
            Request::Equip(_)
            | Request::Hold(_)
            | Request::Attach(_)
            | Request::Detach(_)
            | Request::Move(..)
            | Request::Craft(_)
            | Request::Learn(_)
            | Request::Take(..) => Errand::Gear,
            Request::Toggle(..) | Request::Character(_) => Errand::Looks,
            // Each slot has a stricter one.
            Request::Swap(..) | Request::Shed(..) => return Ok(()),
            Request::Drop(_) | Request::DropFrom(_) => Errand::Drop,
            Request::Loadout(_) => Errand::Loadout,
            Request::Build(_) | Request::Rework(..) => Errand::Build,
            Request::SwitchTeam
            | Request::Invite(_)
            | Request::AcceptInvitation
            | Request::LeaveGroup => Errand::Team,
            Request::Say { .. } => Errand::Chat,
            Request::Admin(_) => Errand::Admin,
        };
        self.limits[errand as usize].take().then_some(()).ok_or(Refusal::TooSoon)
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
}
