use super::TICKS_PER_SECOND;

/// A rate limit: something that is earned at a steady rate, and can be saved up to a point.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    left: f32,
    a_tick: f32,
    most: f32,
}

impl Allowance {
    /// It starts full.
    pub const fn new(a_second: f32, most: f32) -> Self {
        Self { left: most, a_tick: a_second / TICKS_PER_SECOND as f32, most }
    }

    /// Once a tick.
    pub fn earn(&mut self) {
        self.left = (self.left + self.a_tick).min(self.most);
    }

    /// Once a tick, for a rate that varies.
    pub fn earn_more(&mut self, a_second: f32) {
        self.left = (self.left + a_second / TICKS_PER_SECOND as f32).min(self.most);
    }

    /// Spends one, if there is one.
    pub fn take(&mut self) -> bool {
        let has_one = self.left >= 1.0;
        self.left -= f32::from(has_one);
        has_one
    }

    /// Spends `amount` even into debt, of at most what can be saved.
    pub fn charge(&mut self, amount: f32) {
        self.left = (self.left - amount).max(-self.most);
    }

    pub fn left(&self) -> f32 {
        self.left.max(0.0)
    }
}
