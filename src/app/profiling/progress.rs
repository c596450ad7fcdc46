use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use anyhow::{Result, ensure};

/// Shared between long work and whoever watches it.
#[derive(Default)]
pub struct TaskProgress {
    /// The bits of a number from 0 to 1.
    fraction_bits: AtomicU32,
    is_cancelled: AtomicBool,
}

impl TaskProgress {
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction_bits.load(Relaxed))
    }

    pub fn set_fraction(&self, share: f32) {
        self.fraction_bits.store(share.to_bits(), Relaxed);
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// The work calls this often, and stops at an error.
    pub fn ensure_not_cancelled(&self) -> Result<()> {
        ensure!(!self.is_cancelled(), "cancelled");
        Ok(())
    }
}
