//! The integers that an entity is packed into, and the conversions that all kinds share.

use glam::Vec3;

use crate::base::Guid;
use crate::content::Content;
use crate::sim::GunAttachments;

pub const WORDS_PER_ENTITY: usize = 24;
/// An entity's quantised state.
pub type EntityWords = [i32; WORDS_PER_ENTITY];

pub const OBJECT_METRES: Quantizer = Quantizer::new(1000.0, 20_000.0);
pub const DEGREES: Quantizer = Quantizer::new(8.0, 720.0);
/// This serves for radians, radians a second, a quaternion's components and a plate's width.
pub const FINE: Quantizer = Quantizer::new(2000.0, 30.0);

/// Converts between a float and a fixed-point word, and clamps it both ways.
#[derive(Clone, Copy)]
pub struct Quantizer {
    steps_per_unit: f32,
    max_magnitude: f32,
}

impl Quantizer {
    pub const fn new(steps_per_unit: f32, max_magnitude: f32) -> Self {
        Self { steps_per_unit, max_magnitude }
    }

    pub fn pack(self, value: f32) -> i32 {
        (value.clamp(-self.max_magnitude, self.max_magnitude) * self.steps_per_unit).round() as i32
    }

    pub fn unpack(self, word: i32) -> f32 {
        (word as f32 / self.steps_per_unit).clamp(-self.max_magnitude, self.max_magnitude)
    }

    pub fn pack_vec3(self, vector: Vec3) -> [i32; 3] {
        vector.to_array().map(|axis| self.pack(axis))
    }

    pub fn unpack_vec3(self, words: [i32; 3]) -> Vec3 {
        Vec3::from(words.map(|word| self.unpack(word)))
    }
}

/// Packs an item as its index in the content plus one, so that zero means no item.
fn pack_item(guid: Option<Guid>, content: &Content) -> i32 {
    guid.and_then(|guid| content.item_index(guid)).map_or(0, |index| index as i32 + 1)
}

fn unpack_item(word: i32, content: &Content) -> Option<Guid> {
    content.item_at_index(optional_index(word)?)
}

/// Packs an item and its attachments, two to a word.
pub fn pack_held(guid: Option<Guid>, attachments: GunAttachments, content: &Content) -> [i32; 3] {
    let [sight, bayonet, suppressor, lamp, sunshade] = attachments.to_array();
    [[guid, sight], [bayonet, suppressor], [lamp, sunshade]]
        .map(|[low, high]| pack_item(low, content) | pack_item(high, content) << u16::BITS)
}

pub fn unpack_held(words: [i32; 3], content: &Content) -> (Option<Guid>, GunAttachments) {
    let halves = |word: i32| [word as u16, (word >> u16::BITS) as u16];
    let [[guid, sight], [bayonet, suppressor], [lamp, sunshade]] =
        words.map(|word| halves(word).map(|half| unpack_item(half.into(), content)));
    (guid, GunAttachments { sight, bayonet, suppressor, lamp, sunshade })
}

/// Reads a word that holds an index plus one, or zero for none.
pub fn optional_index(word: i32) -> Option<usize> {
    usize::try_from(word).ok()?.checked_sub(1)
}

/// Returns `mask` if the flag is set, and otherwise zero.
pub fn flag(is_set: bool, mask: i32) -> i32 {
    if is_set { mask } else { 0 }
}
