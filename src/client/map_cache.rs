//! Generates maps, and keeps the last one, so that the clients of one process share it.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use crate::content::Content;
use crate::content::map::AdditionId;
use crate::sim::{Arena, CollisionSpace};

struct CachedMap {
    arena: Arena,
    seed: u64,
    space: CollisionSpace,
}

/// Clones of a cache share its map.
#[derive(Clone)]
pub struct MapCache {
    pub content: Arc<Content>,
    last: Arc<Mutex<Option<CachedMap>>>,
}

impl MapCache {
    pub fn new(content: Arc<Content>) -> Self {
        Self { content, last: Arc::default() }
    }

    /// Returns the map's collision space, with nothing built on it.
    pub(super) fn space(
        &self,
        arena: &Arena,
        seed: u64,
        left_out: &BTreeSet<AdditionId>,
    ) -> Result<CollisionSpace> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cached) = &*last
            && cached.arena == *arena
            && cached.seed == seed
            && cached.space.layout.left_out == *left_out
        {
            return Ok(cached.space.cleared());
        }
        // The old map is freed first, so that two are never cached at once.
        *last = None;
        let space = CollisionSpace::new(
            arena.generate_layout(&self.content, seed, left_out)?,
            &self.content,
        );
        let cached = last.insert(CachedMap { arena: arena.clone(), seed, space });
        Ok(cached.space.cleared())
    }
}
