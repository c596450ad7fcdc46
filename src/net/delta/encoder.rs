//! The server's half: what one client has, and what it most needs next.

use std::collections::VecDeque;

use super::{Census, Changes, Counted, KEPT_VERSIONS, Patch, Receipt, write_record};
use crate::base::Tick;
use crate::net::packing::{HEALTH_WORD, Words};
use crate::net::{Own, TICKS_A_SNAPSHOT, Tag, bounds, size_of_encoded};

/// A snapshot that this many have followed unconfirmed counts as lost.
const MOST_IN_FLIGHT: usize = 64;
/// With less room than this, in bytes, no further record is tried.
const SHORTEST_RECORD: usize = 6;
const USUAL_RECORD: usize = 16;
/// So that removals alone never fill a datagram.
const MOST_GONE: usize = 64;

/// News that has waited this many ticks goes before all but what is `Care::Always`, the oldest first.
const OVERDUE_TICKS: u32 = 12;

/// How much a client cares about something.
#[derive(Clone, Copy, Debug)]
pub enum Care {
    /// It goes in every snapshot.
    Always,
    Weighted(f32),
}

#[derive(Clone, Copy, Default)]
struct Version {
    tick: Tick,
    /// How many of this thing were sent before it.
    number: u32,
    words: Words,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Presence {
    #[default]
    Unknown,
    /// It came into the client's interest at this tick.
    Known(Tick),
    /// The client is told so until it confirms it.
    Gone,
}

#[derive(Clone, Default)]
struct Track {
    presence: Presence,
    has_baseline: bool,
    sent: u32,
    /// `None` if that was lost.
    sent_at: Option<Tick>,
    /// It grows while there is news of it, and the most urgent go first.
    urgency: f32,
    waiting_since: Option<Tick>,
}

impl Track {
    /// Returns its place in the queue. The lowest goes first, and 0 always.
    fn wait(&mut self, care: Care, now: Tick) -> u32 {
        let waited = now.since(*self.waiting_since.get_or_insert(now));
        let Care::Weighted(weight) = care else { return 0 };
        self.urgency += weight;
        let overdue = if waited >= OVERDUE_TICKS { 100.0 * waited as f32 } else { 0.0 };
        // The bits of a positive float sort as it does.
        !(self.urgency + overdue).to_bits()
    }
}

struct Flight {
    tick: Tick,
    own: Vec<u8>,
    versions: Vec<(Tag, Version)>,
    gone: Vec<Tag>,
}

/// What went into a snapshot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub records: usize,
    /// How many that should always go had no room.
    pub misses: usize,
    /// The longest that any news has been waiting, in ticks, of a player and of anything.
    pub longest_waits: [u32; 2],
}

#[derive(Default)]
pub struct Encoder {
    /// By tag.
    tracks: Vec<Track>,
    /// Apart, since every track is read for every snapshot, and few of these are.
    baselines: Vec<Version>,
    in_flight: VecDeque<Flight>,
    own_baseline: Option<(Tick, Vec<u8>)>,
    shows_health: bool,
    pub tally: Tally,
}

impl Encoder {
    pub fn knows(&self, tag: Tag) -> bool {
        self.tracks.get(usize::from(tag.0)).is_some_and(|track| track.has_baseline)
    }

    pub fn show_health(&mut self, shows: bool) {
        if std::mem::replace(&mut self.shows_health, shows) != shows {
            for track in self.tracks.iter_mut() {
                track.sent_at = None;
            }
        }
    }

    pub fn acknowledge(&mut self, receipt: Receipt) {
        while let Some(flight) = self.in_flight.pop_front_if(|it| it.tick <= receipt.newest) {
            if receipt.has(flight.tick) { self.confirm(flight) } else { self.lose(&flight) }
        }
    }

    fn confirm(&mut self, flight: Flight) {
        for (tag, version) in flight.versions {
            let track = &mut self.tracks[usize::from(tag.0)];
            if matches!(track.presence, Presence::Known(since) if since <= flight.tick) {
                track.has_baseline = true;
                self.baselines[usize::from(tag.0)] = version;
            }
        }
        for tag in flight.gone {
            let track = &mut self.tracks[usize::from(tag.0)];
            // It may have come back and gone again since, of which the client has yet to hear.
            if track.presence == Presence::Gone && track.sent_at.is_none_or(|it| it < flight.tick) {
                *track = Track::default();
            }
        }
        self.own_baseline = Some((flight.tick, flight.own));
    }

    fn lose(&mut self, flight: &Flight) {
        for (tag, _) in &flight.versions {
            let track = &mut self.tracks[usize::from(tag.0)];
            track.sent_at.take_if(|tick| *tick == flight.tick && track.presence != Presence::Gone);
        }
    }

    /// Takes about `room` bytes at most. `interest` says how much the client cares about something, if at
    /// all, given whether it cared until now.
    pub fn encode(
        &mut self,
        census: &Census,
        own: &Own,
        room: usize,
        interest: impl Fn(Tag, &Counted, bool) -> Option<Care>,
    ) -> Changes {
        let tick = census.tick;
        let own = bounds::encode(own);
        let baseline =
            self.own_baseline.as_ref().filter(|(at, _)| (tick.since(*at) as usize) < KEPT_VERSIONS);
        let (own_age, old) = baseline.map_or((0, &[][..]), |(at, old)| (tick.since(*at), old));
        let patch = Patch::between(old, &own);
        let (mut news, gone) = self.survey(census, interest);
        let mut changes = Changes {
            tick,
            is_crowded: false,
            own_age,
            own: patch,
            gone,
            records: Vec::with_capacity(room.min(news.len() * USUAL_RECORD) + size_of::<Words>()),
        };
        let room = room.saturating_sub(size_of_encoded(&changes) + 1);
        let mut flight = Flight {
            tick,
            own,
            versions: Vec::with_capacity(news.len().min(room / SHORTEST_RECORD)),
            gone: changes.gone.clone(),
        };

        let fitting = news.len().min(room / SHORTEST_RECORD);
        if fitting < news.len() {
            news.select_nth_unstable_by_key(fitting, |it| it.0);
        }
        news[..fitting].sort_unstable_by_key(|it| it.0);
        // Read in one sweep, their cache misses overlap. Met one by one, they cost a tenth of a crowded tick.
        let baselines = news[..fitting].iter().map(|it| &self.baselines[usize::from(it.1.0)]);
        std::hint::black_box(baselines.fold(0, |all, it| all ^ it.number ^ it.words[0] as u32));
        self.tally = Tally::default();
        let mut is_full = false;
        for (place, tag, counted) in news {
            let waited =
                self.tracks[usize::from(tag.0)].waiting_since.map_or(0, |it| tick.since(it));
            let [of_players, of_all] = &mut self.tally.longest_waits;
            *of_players = (*of_players).max(waited * u32::from(tag.is_a_players()));
            *of_all = (*of_all).max(waited);
            match (!is_full).then(|| self.write(tag, counted, room, &mut changes)).flatten() {
                Some(version) => flight.versions.push((tag, version)),
                None => {
                    is_full = true;
                    changes.is_crowded |= tag.is_a_players();
                    self.tally.misses += usize::from(place == 0);
                }
            }
        }
        self.tally.records = flight.versions.len();
        self.in_flight.push_back(flight);
        if let Some(oldest) =
            (self.in_flight.len() > MOST_IN_FLIGHT).then(|| self.in_flight.pop_front()).flatten()
        {
            self.lose(&oldest);
        }
        changes
    }

    /// What there is news of, with its urgency, and what the client should forget.
    fn survey<'a>(
        &mut self,
        census: &'a Census,
        interest: impl Fn(Tag, &Counted, bool) -> Option<Care>,
    ) -> (Vec<(u32, Tag, &'a Counted)>, Vec<Tag>) {
        self.tracks.resize(self.tracks.len().max(census.entries.len()), Track::default());
        self.baselines.resize(self.tracks.len(), Version::default());
        let mut news = Vec::with_capacity(self.tracks.len());
        let mut gone = Vec::new();
        for (tag, (track, entry)) in (0..).map(Tag).zip(self.tracks.iter_mut().zip(&census.entries))
        {
            let is_known = matches!(track.presence, Presence::Known(_));
            let wanted = entry.as_ref().and_then(|it| Some((it, interest(tag, it, is_known)?)));
            match wanted {
                Some((counted, care)) => {
                    if !is_known {
                        *track =
                            Track { presence: Presence::Known(census.tick), ..Track::default() };
                    }
                    if track.sent_at.is_none_or(|sent| sent < counted.changed_at[0]) {
                        news.push((track.wait(care, census.tick), tag, counted));
                    }
                }
                None if track.presence != Presence::Unknown => {
                    if is_known {
                        track.presence = Presence::Gone;
                        track.has_baseline = false;
                        track.sent_at = Some(Tick(census.tick.0.saturating_sub(1)));
                    }
                    gone.extend((gone.len() < MOST_GONE).then_some(tag));
                }
                None => {}
            }
        }
        (news, gone)
    }

    /// Returns what it wrote, if there was room.
    fn write(
        &mut self,
        tag: Tag,
        counted: &Counted,
        room: usize,
        changes: &mut Changes,
    ) -> Option<Version> {
        let track = &mut self.tracks[usize::from(tag.0)];
        let out = &mut changes.records;
        let tick = changes.tick;
        let before = out.len();
        let mut words = counted.words;
        if before + SHORTEST_RECORD > room {
            return None;
        }
        if tag.is_a_players() && !self.shows_health {
            words[HEALTH_WORD] = 0;
        }
        let baseline = Some(&self.baselines[usize::from(tag.0)])
            .filter(|it| track.has_baseline && ((track.sent - it.number) as usize) < KEPT_VERSIONS);
        let (age, old) = baseline.map_or((0, &[0; _]), |it| (tick.since(it.tick), &it.words));
        let [changed_at, settled_at] = counted.changed_at;
        let stood_still = changed_at == tick
            && tick.since(settled_at) > TICKS_A_SNAPSHOT
            && track.sent_at >= Some(settled_at);
        write_record((tag, age.saturating_mul(2) | u32::from(stood_still)), &words, old, out);
        if out.len() > room {
            out.truncate(before);
            return None;
        }
        track.sent_at = Some(tick);
        track.urgency = 0.0;
        track.waiting_since = None;
        track.sent += 1;
        Some(Version { tick, number: track.sent - 1, words })
    }
}
