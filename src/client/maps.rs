use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use crate::content::Content;
use crate::content::map::Layout;
use crate::sim::{Mode, Space};

/// With its seed.
type LaidOut = (Mode, u64, Space);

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
    pub(super) fn space(&self, mode: Mode, seed: u64) -> Result<Space> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let space = match last.take().filter(|it| (it.0, it.1) == (mode, seed)) {
            Some((.., space)) => space,
            None => Space::new(Layout::generate(&self.content, mode.map(), seed)?, &self.content),
        };
        Ok(last.insert((mode, seed, space)).2.cleared())
    }
}
