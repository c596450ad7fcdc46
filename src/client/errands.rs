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
    waiting: VecDeque<(Ticket, Request)>,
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
        self.waiting.push_back((Ticket(self.asked), request));
        if self.waiting.len() == 1 {
            self.send(link);
        }
        Ticket(self.asked)
    }

    fn send(&self, link: &mut ClientLink) {
        self.waiting
            .front()
            .into_iter()
            .for_each(|(_, it)| link.send(&ToServer::Request(it.clone())));
    }

    pub fn hear(&mut self, answer: Result<(), Refusal>, tick: Tick, link: &mut ClientLink) {
        // Asking again is how a request waits out its rate limit.
        if answer == Err(Refusal::TooSoon) {
            self.waiting.make_contiguous().sort_by_key(|(_, request)| is_social(request));
        } else if let Some((ticket, _)) = self.waiting.pop_front() {
            self.answers.insert(ticket, (answer, tick));
            if self.answers.len() > KEPT_ANSWERS {
                self.answers.pop_first();
            }
        }
        self.send(link);
    }

    /// Only once the snapshot of `newest` shows its effect.
    pub fn take(&mut self, ticket: Ticket, newest: Tick) -> Option<Result<(), Refusal>> {
        self.answers.get(&ticket).filter(|(_, tick)| *tick <= newest)?;
        self.answers.remove(&ticket).map(|(answer, _)| answer)
    }
}
