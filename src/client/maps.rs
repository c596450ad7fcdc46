use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use crate::content::Content;
use crate::sim::{Arena, Space};

/// With its seed.
type LaidOut = (Arena, u64, Space);

/// Lays maps out, so that the clients of one process share each.
#[derive(Clone)]
pub struct Maps {
    pub content: Arc<Content>,
    last: Arc<Mutex<Option<LaidOut>>>,
}

impl Maps {
    pub fn new(content: Arc<Content>) -> Self {
        Self { content, last: Arc::default() }
    }

    /// With nothing built on it.
    pub(super) fn space(&self, arena: &Arena, seed: u64) -> Result<Space> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let space = match last.take().filter(|it| (&it.0, it.1) == (arena, seed)) {
            Some((.., space)) => space,
            None => Space::new(arena.lay_out(&self.content, seed)?, &self.content),
        };
        Ok(last.insert((arena.clone(), seed, space)).2.cleared())
    }
}
