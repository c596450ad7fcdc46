//! A bucket queue that yields items roughly from near to far, in constant time each.

/// Buckets are logarithmic, with eight to each doubling of depth from 1 m. The last takes the rest.
pub const DEPTH_BUCKETS: usize = 96;
const FRACTION_BITS: u32 = 3;

pub fn bucket_of(depth: f32) -> usize {
    let bits = depth.max(1.0).to_bits() - 1f32.to_bits();
    ((bits >> (f32::MANTISSA_DIGITS - 1 - FRACTION_BITS)) as usize).min(DEPTH_BUCKETS - 1)
}

/// Each bucket is a linked list. They share one vector, so that a steady frame allocates nothing.
pub struct DepthBucketQueue<T> {
    heads: [Option<u32>; DEPTH_BUCKETS],
    links: Vec<(T, Option<u32>)>,
}

impl<T> Default for DepthBucketQueue<T> {
    fn default() -> Self {
        const RESERVED_ITEMS: usize = 1 << 15;
        Self { heads: [None; DEPTH_BUCKETS], links: Vec::with_capacity(RESERVED_ITEMS) }
    }
}

impl<T: Copy> DepthBucketQueue<T> {
    pub fn clear(&mut self) {
        self.heads.fill(None);
        self.links.clear();
    }

    pub fn push(&mut self, bucket: usize, item: T) {
        let next = self.heads[bucket].replace(self.links.len() as u32);
        self.links.push((item, next));
    }

    pub fn pop(&mut self, bucket: usize) -> Option<T> {
        let (item, next) = self.links[self.heads[bucket]? as usize];
        self.heads[bucket] = next;
        Some(item)
    }
}
