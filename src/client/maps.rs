use std::sync::{Arc, Mutex, PoisonError, Weak};

use anyhow::Result;

use crate::content::Content;
use crate::content::map::Layout;
use crate::sim::{Mode, Space};

/// With its seed.
type LaidOut = (Mode, u64, Weak<Space>);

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

    pub(super) fn space(&self, mode: Mode, seed: u64) -> Result<Arc<Space>> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let kept =
            last.as_ref().filter(|it| (it.0, it.1) == (mode, seed)).and_then(|it| it.2.upgrade());
        let space = match kept {
            Some(space) => space,
            None => Arc::new(Space::new(
                Layout::generate(&self.content, mode.map(), seed)?,
                &self.content,
            )),
        };
        *last = Some((mode, seed, Arc::downgrade(&space)));
        Ok(space)
    }
}
