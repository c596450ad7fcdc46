/// Short-lived things, in room that is allocated once. A full pool reuses its oldest entry.
pub struct Pool<T, const CAPACITY: usize> {
    /// Each with the time of its birth, in seconds.
    entries: Vec<(f64, T)>,
    next: usize,
}

impl<T, const CAPACITY: usize> Default for Pool<T, CAPACITY> {
    fn default() -> Self {
        Self { entries: Vec::with_capacity(CAPACITY), next: 0 }
    }
}

impl<T, const CAPACITY: usize> Pool<T, CAPACITY> {
    pub fn add(&mut self, now: f64, thing: T) {
        match self.entries.get_mut(self.next) {
            Some(oldest) => *oldest = (now, thing),
            None => self.entries.push((now, thing)),
        }
        self.next = (self.next + 1) % CAPACITY;
    }

    /// Those younger than `lifetime`, each with its age.
    pub fn alive(&self, now: f64, lifetime: f32) -> impl Iterator<Item = (f32, &T)> {
        let aged = self.entries.iter().map(move |(born, thing)| ((now - born) as f32, thing));
        aged.filter(move |(age, _)| (0.0..lifetime).contains(age))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_pool_reuses_its_oldest_entry_and_the_old_expire() {
        let mut pool = Pool::<char, 3>::default();
        (0..).zip("abcd".chars()).for_each(|(second, name)| pool.add(f64::from(second), name));
        let alive = |lifetime| pool.alive(3.0, lifetime).map(|(_, name)| *name).collect::<String>();
        assert_eq!([alive(9.0), alive(1.5)], ["dbc", "dc"]);
        assert_eq!(pool.entries.capacity(), 3);
    }
}
