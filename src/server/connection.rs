use std::collections::VecDeque;

use strum::EnumCount;

use super::command_buffer::CommandBuffer;
use super::replication::pieces::PieceStream;
use crate::base::{PlayerId, TICKS_PER_SECOND, Tick, TokenBucket};
use crate::content::ClothingSlot;
use crate::net::{
    ClientMessage, DisconnectReason, GroupState, LinkError, MAX_REDUNDANT_COMMANDS, PlayerRequest,
    ServerLink, ServerMessage, SnapshotEncoder,
};
use crate::sim::{DeathMarkers, PlayerKit, RequestRefusal, StorageContainer};

/// Five times what a client needs, and ten seconds' worth for after a stall.
const MESSAGE_RATE_LIMIT: TokenBucket =
    TokenBucket::new(5.0 * TICKS_PER_SECOND as f32, 10.0 * TICKS_PER_SECOND as f32);
/// A client waits for each answer before it asks again.
const MAX_QUEUED_REQUESTS: usize = 8;
/// Each slot may change twice a second.
const SLOT_COOLDOWN_TICKS: u32 = TICKS_PER_SECOND / 2;
/// Bytes, with all headers. The rest of 20 KB a second is for what is sent again after a loss.
const BANDWIDTH: TokenBucket = TokenBucket::new(18_000.0, 1_800.0);
/// Bytes a second more for each zombie in sight, and for all of them at most.
const ZOMBIE_BANDWIDTH: [f32; 2] = [150.0, 11_550.0];

/// The kinds of request, each with a rate limit of its own.
#[derive(Clone, Copy, EnumCount)]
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

const REQUEST_RATE_LIMITS: [TokenBucket; RateLimitClass::COUNT] = [
    TokenBucket::new(10.0, 20.0),
    TokenBucket::new(4.0, 8.0),
    TokenBucket::new(2.0, 4.0),
    TokenBucket::new(1.0, 2.0),
    TokenBucket::new(6.0, 12.0),
    TokenBucket::new(4.0, 8.0),
    TokenBucket::new(1.0, 4.0),
    TokenBucket::new(60.0, 60.0),
];

/// The server's side of one client.
pub struct ClientConnection {
    pub link: ServerLink,
    pub player: PlayerId,
    pub commands: CommandBuffer,
    /// Not yet sent.
    pub answers: Vec<Result<(), RequestRefusal>>,
    /// Its last request is answered when that ends, and the next waits until then.
    pub awaits_a_save: bool,
    pub encoder: SnapshotEncoder,
    pub bandwidth: TokenBucket,
    /// In sight, at the last snapshot. Each adds to the bandwidth.
    pub zombies_in_sight: usize,
    /// The round and the kit that the client has been told of.
    pub told: Option<(u32, PlayerKit)>,
    pub told_store: Option<StorageContainer>,
    pub told_fellowship: GroupState,
    pub told_remains: DeathMarkers,
    pub pieces: PieceStream,
    requests: VecDeque<PlayerRequest>,
    messages: TokenBucket,
    limits: [TokenBucket; RateLimitClass::COUNT],
    slots_free_at: [Tick; ClothingSlot::COUNT],
}

impl ClientConnection {
    pub fn new(link: ServerLink, player: PlayerId) -> Self {
        Self {
            link,
            player,
            commands: CommandBuffer::default(),
            answers: Vec::new(),
            awaits_a_save: false,
            encoder: SnapshotEncoder::default(),
            bandwidth: BANDWIDTH,
            zombies_in_sight: 0,
            told: None,
            told_store: None,
            told_fellowship: GroupState::default(),
            told_remains: DeathMarkers::default(),
            pieces: PieceStream::default(),
            requests: VecDeque::new(),
            messages: MESSAGE_RATE_LIMIT,
            limits: REQUEST_RATE_LIMITS,
            slots_free_at: Default::default(),
        }
    }

    /// Once a tick.
    pub fn receive(&mut self) -> Result<(), LinkError> {
        self.limits
            .iter_mut()
            .chain([&mut self.messages, &mut self.bandwidth])
            .for_each(TokenBucket::refill);
        self.bandwidth.refill_at(
            (self.zombies_in_sight as f32 * ZOMBIE_BANDWIDTH[0]).min(ZOMBIE_BANDWIDTH[1]),
        );
        while let Some(message) = self.link.receive()? {
            if !self.messages.try_take() || self.requests.len() == MAX_QUEUED_REQUESTS {
                return Err(DisconnectReason::Flooding.into());
            }
            match message {
                ClientMessage::Commands(commands, _) if commands.len() > MAX_REDUNDANT_COMMANDS => {
                    return Err(DisconnectReason::Oversized.into());
                }
                ClientMessage::Commands(commands, receipt) => {
                    for command in commands {
                        self.commands.insert(command);
                    }
                    self.encoder.acknowledge(receipt);
                }
                ClientMessage::Request(request) => self.requests.push_back(request),
            }
        }
        self.commands.schedule();
        Ok(())
    }

    pub fn send(&mut self, message: &ServerMessage) {
        let before = self.link.sent_bytes;
        self.link.send(message);
        self.bandwidth.charge((self.link.sent_bytes - before) as f32);
    }

    pub fn next_request(&mut self) -> Option<PlayerRequest> {
        self.requests.pop_front_if(|_| !self.awaits_a_save)
    }

    pub fn on_save_finished(&mut self, outcome: Result<(), RequestRefusal>) {
        self.awaits_a_save = false;
        self.answers.push(outcome);
    }

    /// Counts `request` against the rate limit of its kind.
    pub fn check_rate_limit(&mut self, request: &PlayerRequest) -> Result<(), RequestRefusal> {
        let errand = match request {
            PlayerRequest::Equip(_)
            | PlayerRequest::Hold(_)
            | PlayerRequest::Attach(_)
            | PlayerRequest::Detach(_)
            | PlayerRequest::Move(..)
            | PlayerRequest::Craft(_)
            | PlayerRequest::Learn(_)
            | PlayerRequest::Take(..) => RateLimitClass::Gear,
            PlayerRequest::Toggle(..) | PlayerRequest::Character(_) => RateLimitClass::Looks,
            // Each slot has a stricter one.
            PlayerRequest::Wear(..) | PlayerRequest::TakeOff(..) => return Ok(()),
            PlayerRequest::Drop(_) | PlayerRequest::DropFrom(_) => RateLimitClass::Drop,
            PlayerRequest::Loadout(_) => RateLimitClass::Loadout,
            PlayerRequest::Build(_) | PlayerRequest::EditPiece(..) => RateLimitClass::Build,
            PlayerRequest::SwitchTeam
            | PlayerRequest::Invite(_)
            | PlayerRequest::AcceptInvitation
            | PlayerRequest::LeaveGroup => RateLimitClass::Team,
            PlayerRequest::Say { .. } => RateLimitClass::Chat,
            PlayerRequest::Admin(_) => RateLimitClass::Admin,
        };
        self.limits[errand as usize].try_take().then_some(()).ok_or(RequestRefusal::TooSoon)
    }

    /// Counts a request to change `slot` against its rate limit.
    pub fn check_slot_cooldown(
        &mut self,
        slot: ClothingSlot,
        now: Tick,
    ) -> Result<(), RequestRefusal> {
        let free_at = &mut self.slots_free_at[slot as usize];
        if now < *free_at {
            return Err(RequestRefusal::TooSoon);
        }
        *free_at = now.after(SLOT_COOLDOWN_TICKS);
        Ok(())
    }
}
