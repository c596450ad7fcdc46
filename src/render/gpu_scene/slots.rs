//! Hands out runs of slots in the instance buffer.

/// A run's length is rounded up to a power of two, and a freed run serves the next of that length.
pub(super) struct SlotAllocator {
    end: u32,
    /// The first slots of the free runs, indexed by the logarithm of their length.
    free: [Vec<u32>; u32::BITS as usize],
}

fn size_class(length: usize) -> usize {
    length.next_power_of_two().ilog2() as usize
}

impl SlotAllocator {
    pub fn starting_at(first: u32) -> Self {
        Self { end: first, free: Default::default() }
    }

    pub fn allocate(&mut self, length: usize) -> u32 {
        let class = size_class(length);
        self.free[class].pop().unwrap_or_else(|| {
            let first = self.end;
            self.end += 1 << class;
            first
        })
    }

    pub fn free(&mut self, first: u32, length: usize) {
        if length > 0 {
            self.free[size_class(length)].push(first);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_never_overlap_and_a_freed_one_is_used_again() {
        let mut slots = SlotAllocator::starting_at(10);
        assert_eq!([3, 1, 64].map(|length| slots.allocate(length)), [10, 14, 15]);
        slots.free(10, 3);
        assert_eq!([5, 4, 4].map(|length| slots.allocate(length)), [79, 10, 87]);
    }
}
