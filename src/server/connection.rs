//! The server's end of one client's link: what it has received, its rate limits, and what it has
//! been sent.

use std::collections::VecDeque;

use strum::{EnumCount, VariantArray};

use super::player_command_buffer::PlayerCommandBuffer;
use super::replication::{PieceStream, SentPrivateState};
use crate::base::{TICKS_PER_SECOND, Tick, TokenBucket};
use crate::content::ClothingSlot;
use crate::net::{
    ClientMessage, DisconnectReason, LinkError, LinkToClient, MAX_REDUNDANT_COMMANDS,
    PlayerRequest, ServerMessage, SnapshotEncoder,
};
use crate::sim::{PickupDestination, RequestRefusal};

/// This allows five times the messages that a client needs, and ten seconds' worth after a stall.
const MESSAGE_RATE_LIMIT: TokenBucket =
    TokenBucket::new(5.0 * TICKS_PER_SECOND as f32, 10.0 * TICKS_PER_SECOND as f32);
/// An honest client waits for each response before it sends another request.
const MAX_QUEUED_REQUESTS: usize = 8;
/// Each clothing slot may change twice a second.
const SLOT_COOLDOWN_TICKS: u32 = TICKS_PER_SECOND / 2;
/// The bytes that a client may be sent, with all headers. The rest of 20 KB a second is left for
/// retransmission.
const BANDWIDTH: TokenBucket = TokenBucket::new(18_000.0, 1_800.0);
/// Each zombie in sight adds this many bytes a second, up to the maximum for all of them.
const BANDWIDTH_PER_ZOMBIE: f32 = 150.0;
const MAX_ZOMBIE_BANDWIDTH: f32 = 11_550.0;

/// A group of requests that share a rate limit.
#[derive(Clone, Copy, VariantArray)]
enum RateLimitClass {
    Gear,
    Drop,
    Loadout,
    Team,
    Looks,
    Build,
    Chat,
    Admin,
}

impl RateLimitClass {
    fn of(request: &PlayerRequest) -> Option<Self> {
        match request {
            PlayerRequest::Equip(_)
            | PlayerRequest::Hold(_)
            | PlayerRequest::Attach(_)
            | PlayerRequest::Detach(_)
            | PlayerRequest::Trial(_)
            | PlayerRequest::Move(..)
            | PlayerRequest::Craft(_)
            | PlayerRequest::Learn(_)
            | PlayerRequest::TakeAll
            | PlayerRequest::Consume(_)
            | PlayerRequest::Split(_)
            | PlayerRequest::AssignHotbar(..)
            | PlayerRequest::TogglePin(_)
            | PlayerRequest::Take(..) => Some(Self::Gear),
            PlayerRequest::Toggle(..) | PlayerRequest::Character(_) => Some(Self::Looks),
            // A slot's cooldown is stricter than any class, and a sight's keys can set it on every tick anyway.
            PlayerRequest::AdjustSight(_)
            | PlayerRequest::Wear(..)
            | PlayerRequest::TakeOff(..) => None,
            PlayerRequest::Drop(_) | PlayerRequest::DropFrom(_) => Some(Self::Drop),
            PlayerRequest::Loadout(_) => Some(Self::Loadout),
            PlayerRequest::Build(_) | PlayerRequest::EditPiece(..) => Some(Self::Build),
            PlayerRequest::SwitchTeam
            | PlayerRequest::Invite(_)
            | PlayerRequest::AcceptInvitation
            | PlayerRequest::LeaveGroup => Some(Self::Team),
            PlayerRequest::Say { .. } => Some(Self::Chat),
            PlayerRequest::ConsoleLine(_) | PlayerRequest::Admin(_) => Some(Self::Admin),
        }
    }

    /// The requests that are allowed each second, and in one burst.
    fn limit(self) -> TokenBucket {
        match self {
            Self::Gear => TokenBucket::new(10.0, 20.0),
            Self::Drop | Self::Build => TokenBucket::new(4.0, 8.0),
            Self::Loadout => TokenBucket::new(2.0, 4.0),
            Self::Team => TokenBucket::new(1.0, 2.0),
            Self::Looks => TokenBucket::new(6.0, 12.0),
            Self::Chat => TokenBucket::new(1.0, 4.0),
            Self::Admin => TokenBucket::new(60.0, 60.0),
        }
    }
}

pub struct ClientConnection {
    pub link: LinkToClient,
    pub commands: PlayerCommandBuffer,
    pub encoder: SnapshotEncoder,
    pub pieces: PieceStream,
    pub sent: SentPrivateState,
    pub bandwidth: TokenBucket,
    /// The zombies that were in sight at the last snapshot. Each adds to the bandwidth.
    pub zombies_in_sight: usize,
    /// Responses to requests that have not been sent yet.
    pub responses: Vec<Result<(), RequestRefusal>>,
    requests: VecDeque<PlayerRequest>,
    /// The last request started a save. It is answered when that ends, and the next one waits.
    is_awaiting_save: bool,
    message_limit: TokenBucket,
    /// One bucket for each `RateLimitClass`.
    request_limits: Vec<TokenBucket>,
    /// The tick from which each clothing slot may change again.
    slots_free_at: [Tick; ClothingSlot::COUNT],
}

impl ClientConnection {
    pub fn new(link: LinkToClient) -> Self {
        Self {
            link,
            commands: PlayerCommandBuffer::default(),
            encoder: SnapshotEncoder::default(),
            pieces: PieceStream::default(),
            sent: SentPrivateState::default(),
            bandwidth: BANDWIDTH,
            zombies_in_sight: 0,
            responses: Vec::new(),
            requests: VecDeque::new(),
            is_awaiting_save: false,
            message_limit: MESSAGE_RATE_LIMIT,
            request_limits: RateLimitClass::VARIANTS.iter().map(|class| class.limit()).collect(),
            slots_free_at: Default::default(),
        }
    }

    /// Refills the rate limits, and reads all that has arrived. Call it once a tick.
    pub fn receive(&mut self) -> Result<(), LinkError> {
        self.refill_limits();
        while let Some(message) = self.link.receive()? {
            if !self.message_limit.try_take() || self.requests.len() == MAX_QUEUED_REQUESTS {
                return Err(DisconnectReason::Flooding.into());
            }
            match message {
                ClientMessage::Commands(commands, _) if commands.len() > MAX_REDUNDANT_COMMANDS => {
                    return Err(DisconnectReason::Oversized.into());
                }
                ClientMessage::Commands(commands, ack) => {
                    for command in commands {
                        self.commands.insert(command);
                    }
                    self.encoder.acknowledge(ack);
                }
                ClientMessage::Request(request) => self.requests.push_back(request),
            }
        }
        self.commands.schedule();
        Ok(())
    }

    fn refill_limits(&mut self) {
        for limit in &mut self.request_limits {
            limit.refill();
        }
        self.message_limit.refill();
        self.bandwidth.refill();
        let zombie_bandwidth = self.zombies_in_sight as f32 * BANDWIDTH_PER_ZOMBIE;
        self.bandwidth.refill_at(zombie_bandwidth.min(MAX_ZOMBIE_BANDWIDTH));
    }

    /// Sends a message, and charges its bytes to the bandwidth.
    pub fn send(&mut self, message: &ServerMessage) {
        let before = self.link.sent_bytes;
        self.link.send(message);
        self.bandwidth.charge((self.link.sent_bytes - before) as f32);
    }

    pub fn next_request(&mut self) -> Option<PlayerRequest> {
        if self.is_awaiting_save { None } else { self.requests.pop_front() }
    }

    /// Counts a request against its class's limit, and against the cooldown of any slot it changes.
    pub fn check_rate_limits(
        &mut self,
        request: &PlayerRequest,
        now: Tick,
    ) -> Result<(), RequestRefusal> {
        if let Some(class) = RateLimitClass::of(request)
            && !self.request_limits[class as usize].try_take()
        {
            return Err(RequestRefusal::TooSoon);
        }
        if let PlayerRequest::Wear(slot, _)
        | PlayerRequest::TakeOff(slot, _)
        | PlayerRequest::Take(_, PickupDestination::Body(slot)) = *request
        {
            let free_at = &mut self.slots_free_at[slot as usize];
            if now < *free_at {
                return Err(RequestRefusal::TooSoon);
            }
            *free_at = now.after(SLOT_COOLDOWN_TICKS);
        }
        Ok(())
    }

    pub fn respond(&mut self, response: Result<(), RequestRefusal>) {
        self.responses.push(response);
    }

    /// Holds back the response to the last request until the disk has the world.
    pub fn await_save(&mut self) {
        self.is_awaiting_save = true;
    }

    pub fn on_save_finished(&mut self, outcome: Result<(), RequestRefusal>) {
        // The save may have been asked for by an earlier login.
        if self.is_awaiting_save {
            self.is_awaiting_save = false;
            self.respond(outcome);
        }
    }
}
