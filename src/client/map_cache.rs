use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use crate::content::Content;
use crate::sim::{Arena, CollisionSpace};

/// With its seed.
type CachedMap = (Arena, u64, CollisionSpace);

/// Lays maps out, so that the clients of one process share each.
#[derive(Clone)]
pub struct MapCache {
    pub content: Arc<Content>,
    last: Arc<Mutex<Option<CachedMap>>>,
}

impl MapCache {
    pub fn new(content: Arc<Content>) -> Self {
        Self { content, last: Arc::default() }
    }

    /// With nothing built on it.
    pub(super) fn space(&self, arena: &Arena, seed: u64) -> Result<CollisionSpace> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let space = match last.take().filter(|it| (&it.0, it.1) == (arena, seed)) {
            Some((.., space)) => space,
            None => CollisionSpace::new(arena.generate_layout(&self.content, seed)?, &self.content),
        };
        Ok(last.insert((arena.clone(), seed, space)).2.cleared())
    }
}
