//! Requests to the server, one at a time, and their answers.

use std::collections::{BTreeMap, VecDeque};

use crate::base::Tick;
use crate::net::{ClientLink, Request, ToServer};
use crate::sim::Refusal;

/// Answers that nobody claims are forgotten beyond this many.
const KEPT_ANSWERS: usize = 64;

/// Claims the answer to one request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(u32);

#[derive(Default)]
pub struct Errands {
    /// The first has been sent. The rest wait for its answer.
    waiting: VecDeque<(Option<Ticket>, Request)>,
    /// Each with the tick whose snapshot shows its effect.
    answers: BTreeMap<Ticket, (Result<(), Refusal>, Tick)>,
    asked: u32,
}

/// Whether it has nothing to do with the hands, and so need not hold them up.
fn is_social(request: &Request) -> bool {
    matches!(request, Request::Say { .. } | Request::SwitchTeam)
}

impl Errands {
    pub fn ask(&mut self, request: Request, link: &mut ClientLink) -> Ticket {
        self.asked += 1;
        self.queue(Some(Ticket(self.asked)), request, link);
        Ticket(self.asked)
    }

    /// With no ticket.
    pub fn send_off(&mut self, request: Request, link: &mut ClientLink) {
        self.queue(None, request, link);
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    fn queue(&mut self, ticket: Option<Ticket>, request: Request, link: &mut ClientLink) {
        self.waiting.push_back((ticket, request));
        if self.waiting.len() == 1 {
            self.send(link);
        }
    }

    /// Sends the request whose turn it is.
    pub fn send(&self, link: &mut ClientLink) {
        if let Some((_, it)) = self.waiting.front() {
            link.send(&ToServer::Request(it.clone()));
        }
    }

    /// Returns the refusal of a request that has no ticket.
    pub fn hear(
        &mut self,
        answer: Result<(), Refusal>,
        tick: Tick,
        link: &mut ClientLink,
    ) -> Option<Refusal> {
        // Asking again is how a request waits out its rate limit.
        if answer == Err(Refusal::TooSoon) {
            self.waiting.make_contiguous().sort_by_key(|(_, request)| is_social(request));
            self.send(link);
            return None;
        }
        let (ticket, _) = self.waiting.pop_front()?;
        self.send(link);
        let Some(ticket) = ticket else { return answer.err() };
        self.answers.insert(ticket, (answer, tick));
        if self.answers.len() > KEPT_ANSWERS {
            self.answers.pop_first();
        }
        None
    }

    /// Only once the snapshot of `newest` shows its effect.
    pub fn take(&mut self, ticket: Ticket, newest: Tick) -> Option<Result<(), Refusal>> {
        self.answers.get(&ticket).filter(|(_, tick)| *tick <= newest)?;
        self.answers.remove(&ticket).map(|(answer, _)| answer)
    }
}
