//! Progress and cancellation for a long task on another thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use anyhow::{Result, ensure};

/// This is shared between a long task and the thread that shows its progress.
#[derive(Default)]
pub struct TaskProgress {
    /// The bits of an `f32` from 0 to 1.
    fraction_bits: AtomicU32,
    is_cancelled: AtomicBool,
}

impl TaskProgress {
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction_bits.load(Relaxed))
    }

    pub fn set_fraction(&self, fraction: f32) {
        self.fraction_bits.store(fraction.to_bits(), Relaxed);
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// The task calls this often, and stops if it fails.
    pub fn ensure_not_cancelled(&self) -> Result<()> {
        ensure!(!self.is_cancelled(), "cancelled");
        Ok(())
    }
}
