use super::TICKS_PER_SECOND;

/// A rate limiter. Tokens accrue at a steady rate, up to the bucket's capacity.
#[derive(Clone, Copy, Debug)]
pub struct TokenBucket {
    tokens: f32,
    refill_per_tick: f32,
    capacity: f32,
}

impl TokenBucket {
    /// The bucket starts full.
    pub const fn new(per_second: f32, capacity: f32) -> Self {
        Self { tokens: capacity, refill_per_tick: per_second / TICKS_PER_SECOND as f32, capacity }
    }

    /// Adds one tick's worth of tokens.
    pub fn refill(&mut self) {
        self.tokens = (self.tokens + self.refill_per_tick).min(self.capacity);
    }

    /// Adds one tick's worth of tokens, at a rate other than the bucket's own.
    pub fn refill_at(&mut self, per_second: f32) {
        self.tokens = (self.tokens + per_second / TICKS_PER_SECOND as f32).min(self.capacity);
    }

    pub fn try_take(&mut self) -> bool {
        let has_one = self.tokens >= 1.0;
        if has_one {
            self.tokens -= 1.0;
        }
        has_one
    }

    /// Spends `amount` even if the bucket goes into debt. The debt never exceeds the capacity.
    pub fn charge(&mut self, amount: f32) {
        self.tokens = (self.tokens - amount).max(-self.capacity);
    }

    pub fn available(&self) -> f32 {
        self.tokens.max(0.0)
    }
}
