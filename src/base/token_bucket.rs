use super::TICKS_PER_SECOND;

/// A rate limit: something that is earned at a steady rate, and can be saved up to a point.
#[derive(Clone, Copy, Debug)]
pub struct TokenBucket {
    tokens: f32,
    refill_per_tick: f32,
    capacity: f32,
}

impl TokenBucket {
    /// It starts full.
    pub const fn new(per_second: f32, capacity: f32) -> Self {
        Self {
            tokens: capacity,
            refill_per_tick: per_second / TICKS_PER_SECOND as f32,
            capacity: capacity,
        }
    }

    /// Once a tick.
    pub fn refill(&mut self) {
        self.tokens = (self.tokens + self.refill_per_tick).min(self.capacity);
    }

    /// Once a tick, for a rate that varies.
    pub fn refill_at(&mut self, per_second: f32) {
        self.tokens = (self.tokens + per_second / TICKS_PER_SECOND as f32).min(self.capacity);
    }

    /// Spends one, if there is one.
    pub fn try_take(&mut self) -> bool {
        let has_one = self.tokens >= 1.0;
        self.tokens -= f32::from(has_one);
        has_one
    }

    /// Spends `amount` even into debt, of at most what can be saved.
    pub fn charge(&mut self, amount: f32) {
        self.tokens = (self.tokens - amount).max(-self.capacity);
    }

    pub fn available(&self) -> f32 {
        self.tokens.max(0.0)
    }
}
