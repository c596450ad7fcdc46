//! A fixed-size ring of short-lived effects.

use crate::profile::EffectPoolStats;

/// The storage is allocated once, and a full pool reuses its oldest entry.
pub struct EffectPool<T> {
    name: &'static str,
    /// Each effect, with the time at which it was added, in seconds.
    entries: Vec<(f64, T)>,
    capacity: usize,
    lifetime: f32,
    next: usize,
    /// The number of effects that were cut short to make room.
    reused: u32,
}

impl<T> EffectPool<T> {
    pub fn new(name: &'static str, capacity: usize, lifetime: f32) -> Self {
        Self { name, entries: Vec::with_capacity(capacity), capacity, lifetime, next: 0, reused: 0 }
    }

    pub fn add(&mut self, now: f64, effect: T) {
        match self.entries.get_mut(self.next) {
            Some(oldest) => {
                if ((now - oldest.0) as f32) < self.lifetime {
                    self.reused += 1;
                }
                *oldest = (now, effect);
            }
            None => self.entries.push((now, effect)),
        }
        self.next = (self.next + 1) % self.capacity;
    }

    /// Yields each live effect with its age in seconds.
    pub fn alive(&self, now: f64) -> impl Iterator<Item = (f32, &T)> {
        let aged = self.entries.iter().map(move |(born, effect)| ((now - born) as f32, effect));
        aged.filter(|(age, _)| (0.0..self.lifetime).contains(age))
    }

    /// Returns the effect in one slot of the pool, if it is alive.
    pub fn alive_at(&mut self, slot: usize, now: f64) -> Option<&mut T> {
        let (born, effect) = self.entries.get_mut(slot)?;
        (((now - *born) as f32) < self.lifetime).then_some(effect)
    }

    pub fn stats(&self, now: f64) -> EffectPoolStats {
        let Self { name, capacity, reused, .. } = *self;
        EffectPoolStats { name, alive: self.alive(now).count(), capacity, reused }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_pool_reuses_its_oldest_entry_and_counts_it_if_it_was_alive() {
        let mut pool = EffectPool::new("letters", 3, 3.5);
        for (second, name) in (0..).zip("abcd".chars()) {
            pool.add(f64::from(second), name);
        }
        let alive = |pool: &EffectPool<char>, now| {
            pool.alive(now).map(|(_, letter)| *letter).collect::<String>()
        };
        assert_eq!([alive(&pool, 3.0), alive(&pool, 5.0)], ["dbc", "dc"]);
        pool.add(5.0, 'e');
        assert_eq!(
            (pool.stats(5.0).reused, pool.stats(5.0).alive, pool.entries.capacity()),
            (1, 3, 3)
        );
    }
}
