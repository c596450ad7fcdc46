//! A texture as one pass left it, read back from the GPU.

use glam::DVec4;

#[derive(Clone, Debug, PartialEq)]
pub struct TextureSnapshot {
    pub pass: &'static str,
    pub resource: String,
    /// The number that the graph's cells know these contents by.
    pub image: usize,
    pub format: String,
    pub encoding: TexelEncoding,
    pub channels: usize,
    /// Every `stride`th texel of each `stride`th row was read.
    pub stride: u32,
    pub size: [u32; 2],
    /// Each channel holds the bits of a float, or an integer.
    pub texels: Vec<[u32; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TexelEncoding {
    /// The values are ready for the screen, from 0 to 1.
    Display,
    /// The values are light or other linear quantities.
    Linear,
    Depth,
    Integer,
}

/// How a snapshot's values become colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TexelMapping {
    /// The range's first value is shown as black, and its second as white.
    pub range: [f64; 2],
    /// One channel is shown in grey. `None` shows the first three in colour.
    pub channel: Option<usize>,
}

impl TextureSnapshot {
    /// `at` is a texel of the snapshot, which is smaller than the texture if the stride is over 1.
    pub fn value(&self, at: [u32; 2]) -> Option<DVec4> {
        let is_inside = at[0] < self.size[0] && at[1] < self.size[1];
        is_inside.then(|| self.decode(self.texels[(at[1] * self.size[0] + at[0]) as usize]))
    }

    fn decode(&self, bits: [u32; 4]) -> DVec4 {
        DVec4::from(bits.map(|bits| match self.encoding {
            TexelEncoding::Integer => f64::from(bits),
            TexelEncoding::Display | TexelEncoding::Linear | TexelEncoding::Depth => {
                f64::from(f32::from_bits(bits))
            }
        }))
    }

    /// Returns the least and the greatest finite value in `channel`, or else in the colour channels.
    /// Depth of 0 is where nothing was drawn, and is left out.
    pub fn value_range(&self, channel: Option<usize>) -> [f64; 2] {
        let channels = channel.map_or(0..self.channels.min(3), |channel| channel..channel + 1);
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for bits in &self.texels {
            for &value in &self.decode(*bits).to_array()[channels.clone()] {
                if value.is_finite() && (value != 0.0 || self.encoding != TexelEncoding::Depth) {
                    (low, high) = (low.min(value), high.max(value));
                }
            }
        }
        if low <= high { [low, high] } else { [0.0, 1.0] }
    }

    /// Colours are shown from 0 to 1, and all else over the values that it has.
    pub fn default_mapping(&self) -> TexelMapping {
        let range = match self.encoding {
            TexelEncoding::Display | TexelEncoding::Linear => [0.0, 1.0],
            TexelEncoding::Depth | TexelEncoding::Integer => self.value_range(None),
        };
        TexelMapping { range, channel: (self.channels == 1).then_some(0) }
    }

    /// A value that is not finite is magenta.
    pub fn color(&self, value: DVec4, mapping: TexelMapping) -> [u8; 3] {
        let shown = mapping.channel.map_or([0, 1, 2], |channel| [channel; 3]).map(|it| value[it]);
        if !shown.iter().all(|value| value.is_finite()) {
            return [255, 0, 255];
        }
        let [low, high] = mapping.range;
        shown.map(|value| {
            let share = ((value - low) / (high - low).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            // A square root is near enough to the screen's gamma for looking at data.
            let is_linear = matches!(self.encoding, TexelEncoding::Linear | TexelEncoding::Depth);
            (255.0 * if is_linear { share.sqrt() } else { share }).round() as u8
        })
    }
}
