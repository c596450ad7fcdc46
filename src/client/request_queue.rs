//! Sends requests to the server one at a time, and matches each response to its request.

use std::collections::{BTreeMap, VecDeque};

use crate::base::Tick;
use crate::net::{ClientMessage, LinkToServer, PlayerRequest};
use crate::sim::RequestRefusal;

/// Beyond this many unclaimed responses, the oldest are dropped.
const MAX_RESPONSES: usize = 64;

/// A handle with which the caller claims the response to one request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RequestTicket(u32);

#[derive(Default)]
pub struct RequestQueue {
    /// The first request is in flight, and the others wait for its response.
    pending: VecDeque<(Option<RequestTicket>, PlayerRequest)>,
    /// Unclaimed responses, each with the tick from which snapshots show its effect.
    responses: BTreeMap<RequestTicket, (Result<(), RequestRefusal>, Tick)>,
    last_ticket: u32,
}

/// A social request has nothing to do with the player's hands, so it must not hold up those that do.
fn is_social(request: &PlayerRequest) -> bool {
    matches!(request, PlayerRequest::Say { .. } | PlayerRequest::SwitchTeam)
}

impl RequestQueue {
    pub fn push_tracked(
        &mut self,
        request: PlayerRequest,
        link: &mut LinkToServer,
    ) -> RequestTicket {
        self.last_ticket += 1;
        let ticket = RequestTicket(self.last_ticket);
        self.enqueue(Some(ticket), request, link);
        ticket
    }

    /// Queues a request whose response nobody will claim.
    pub fn push(&mut self, request: PlayerRequest, link: &mut LinkToServer) {
        self.enqueue(None, request, link);
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    fn enqueue(
        &mut self,
        ticket: Option<RequestTicket>,
        request: PlayerRequest,
        link: &mut LinkToServer,
    ) {
        self.pending.push_back((ticket, request));
        if self.pending.len() == 1 {
            self.send_front(link);
        }
    }

    /// Sends the request whose turn it is.
    pub fn send_front(&self, link: &mut LinkToServer) {
        if let Some((_, request)) = self.pending.front() {
            link.send(&ClientMessage::Request(request.clone()));
        }
    }

    /// Settles the request in flight and sends the next. A refusal is returned if no ticket will claim it.
    pub fn on_response(
        &mut self,
        response: Result<(), RequestRefusal>,
        tick: Tick,
        link: &mut LinkToServer,
    ) -> Option<RequestRefusal> {
        // A request waits out its rate limit by being sent again.
        if response == Err(RequestRefusal::TooSoon) {
            self.pending.make_contiguous().sort_by_key(|(_, request)| is_social(request));
            self.send_front(link);
            return None;
        }
        let (ticket, _) = self.pending.pop_front()?;
        self.send_front(link);
        let Some(ticket) = ticket else { return response.err() };
        self.responses.insert(ticket, (response, tick));
        if self.responses.len() > MAX_RESPONSES {
            self.responses.pop_first();
        }
        None
    }

    /// Takes a response, but only once the snapshot of `snapshot_tick` shows its effect.
    pub fn take_response(
        &mut self,
        ticket: RequestTicket,
        snapshot_tick: Tick,
    ) -> Option<Result<(), RequestRefusal>> {
        let (_, effective_at) = self.responses.get(&ticket)?;
        if *effective_at > snapshot_tick {
            return None;
        }
        self.responses.remove(&ticket).map(|(response, _)| response)
    }
}
