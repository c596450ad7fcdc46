//! The raiders' posts that stand empty, and when each is manned again.

use std::collections::BTreeMap;

use crate::base::{PlayerId, TICKS_PER_SECOND};

/// A post is manned again this many ticks after its raider's death, which is a usual day.
const RELIEF_TICKS: u32 = 48 * 60 * TICKS_PER_SECOND;

/// A post is known by its place's id and its index there.
pub type PostId = (String, usize);

/// What a raider who is in the world is.
pub struct RaiderDuty {
    /// This is a key of `Content::raiders`.
    pub kind: String,
    /// A raider who has come for an airdrop has no post.
    pub post: Option<PostId>,
}

#[derive(Default)]
pub struct Garrisons {
    pub duties: BTreeMap<PlayerId, RaiderDuty>,
    /// Each empty post has the ticks until it is manned again.
    pub vacancies: BTreeMap<PostId, u32>,
}

impl Garrisons {
    pub fn vacate(&mut self, post: PostId) {
        self.vacancies.insert(post, RELIEF_TICKS);
    }

    /// Runs once a second.
    pub fn count_down(&mut self) {
        for ticks_left in self.vacancies.values_mut() {
            *ticks_left = ticks_left.saturating_sub(TICKS_PER_SECOND);
        }
    }
}
