//! Requests to the server, one at a time, and their answers.

use std::collections::{BTreeMap, VecDeque};

use crate::base::Tick;
use crate::net::{ClientLink, ClientMessage, PlayerRequest};
use crate::sim::RequestRefusal;

/// Answers that nobody claims are forgotten beyond this many.
const MAX_RESPONSES: usize = 64;

/// Claims the answer to one request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RequestTicket(u32);

#[derive(Default)]
pub struct RequestQueue {
    /// The first has been sent. The rest wait for its answer.
    pending: VecDeque<(Option<RequestTicket>, PlayerRequest)>,
    /// Each with the tick whose snapshot shows its effect.
    responses: BTreeMap<RequestTicket, (Result<(), RequestRefusal>, Tick)>,
    last_ticket: u32,
}

/// Whether it has nothing to do with the hands, and so need not hold them up.
fn is_social(request: &PlayerRequest) -> bool {
    matches!(request, PlayerRequest::Say { .. } | PlayerRequest::SwitchTeam)
}

impl RequestQueue {
    pub fn push_tracked(&mut self, request: PlayerRequest, link: &mut ClientLink) -> RequestTicket {
        self.last_ticket += 1;
        self.enqueue(Some(RequestTicket(self.last_ticket)), request, link);
        RequestTicket(self.last_ticket)
    }

    /// With no ticket.
    pub fn push(&mut self, request: PlayerRequest, link: &mut ClientLink) {
        self.enqueue(None, request, link);
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    fn enqueue(
        &mut self,
        ticket: Option<RequestTicket>,
        request: PlayerRequest,
        link: &mut ClientLink,
    ) {
        self.pending.push_back((ticket, request));
        if self.pending.len() == 1 {
            self.send_front(link);
        }
    }

    /// Sends the request whose turn it is.
    pub fn send_front(&self, link: &mut ClientLink) {
        if let Some((_, it)) = self.pending.front() {
            link.send(&ClientMessage::Request(it.clone()));
        }
    }

    /// Returns the refusal of a request that has no ticket.
    pub fn on_response(
        &mut self,
        answer: Result<(), RequestRefusal>,
        tick: Tick,
        link: &mut ClientLink,
    ) -> Option<RequestRefusal> {
        // Asking again is how a request waits out its rate limit.
        if answer == Err(RequestRefusal::TooSoon) {
            self.pending.make_contiguous().sort_by_key(|(_, request)| is_social(request));
            self.send_front(link);
            return None;
        }
        let (ticket, _) = self.pending.pop_front()?;
        self.send_front(link);
        let Some(ticket) = ticket else { return answer.err() };
        self.responses.insert(ticket, (answer, tick));
        if self.responses.len() > MAX_RESPONSES {
            self.responses.pop_first();
        }
        None
    }

    /// Only once the snapshot of `newest` shows its effect.
    pub fn take_response(
        &mut self,
        ticket: RequestTicket,
        newest: Tick,
    ) -> Option<Result<(), RequestRefusal>> {
        self.responses.get(&ticket).filter(|(_, tick)| *tick <= newest)?;
        self.responses.remove(&ticket).map(|(answer, _)| answer)
    }
}
