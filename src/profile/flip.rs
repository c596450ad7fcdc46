//! FLIP, a perceptual difference between two pictures (Andersson and others, 2020).
//!
//! Colours are blurred as the eye blurs them, and compared in a uniform colour space. That difference
//! is then raised wherever an edge or a point has come or gone.

use std::f32::consts::{PI, SQRT_2};

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use image::RgbImage;

/// The spreads of the eye's contrast sensitivity, in the paper's terms. Blue against yellow has two
/// lobes, each with its weight.
const LUMINANCE_SPREAD: f32 = 0.0047;
const RED_GREEN_SPREAD: f32 = 0.0053;
const BLUE_YELLOW_LOBES: [(f32, f32); 2] = [(34.1, 0.04), (13.5, 0.025)];
/// The eye sees an edge over this many degrees.
const FEATURE_WIDTH: f32 = 0.082;
const COLOR_EXPONENT: f32 = 0.7;
/// This share of the greatest colour difference maps to this error, and the rest is squeezed above it.
const COLOR_KNEE: Vec2 = Vec2::new(0.4, 0.95);

/// Each row is scaled so that white maps to 1.
const XYZ_FROM_RGB: Mat3 = Mat3::from_cols_array(&[
    0.433_953, 0.212_671, 0.017_758, 0.376_219, 0.715_160, 0.109_477, 0.189_828, 0.072_169,
    0.872_765,
]);

/// A picture as the eye takes it in.
pub struct PerceivedImage {
    colors: Vec<Vec3>,
    /// Each pixel has the strengths of an edge and of a point.
    features: Vec<Vec2>,
}

/// One channel of a picture.
struct Plane {
    width: usize,
    values: Vec<f32>,
}

impl PerceivedImage {
    pub fn new(image: &RgbImage, pixels_per_degree: f32) -> Self {
        let linear: [f32; 256] = std::array::from_fn(|level| srgb_to_linear(level as f32 / 255.0));
        let xyz = |pixel: &image::Rgb<u8>| {
            XYZ_FROM_RGB * Vec3::from(pixel.0.map(|it| linear[usize::from(it)]))
        };
        let plane = |part: fn(Vec3) -> f32| Plane {
            width: image.width() as usize,
            values: image.pixels().map(xyz).map(part).collect(),
        };
        let luminance = plane(|xyz| xyz.y);
        let opponents = [plane(|xyz| xyz.x - xyz.y), plane(|xyz| xyz.y - xyz.z)];
        Self {
            colors: perceived_colors(&luminance, &opponents, pixels_per_degree),
            features: features(&luminance, pixels_per_degree),
        }
    }

    /// Yields each pixel's error, from 0 to 1. The two pictures must be of one size.
    pub fn errors<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = f32> + 'a {
        let greatest = color_distance(hunt_lab(Vec3::Y), hunt_lab(Vec3::Z));
        let colors = self.colors.iter().zip(&other.colors);
        let features = self.features.iter().zip(&other.features);
        colors.zip(features).map(move |((a, b), (feature_a, feature_b))| {
            let share = color_distance(*a, *b) / greatest;
            let color = if share < COLOR_KNEE.x {
                share * COLOR_KNEE.y / COLOR_KNEE.x
            } else {
                COLOR_KNEE.y + (share - COLOR_KNEE.x) / (1.0 - COLOR_KNEE.x) * (1.0 - COLOR_KNEE.y)
            };
            let feature = ((*feature_a - *feature_b).abs().max_element() / SQRT_2).sqrt();
            color.powf(1.0 - feature)
        })
    }
}

fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn perceived_colors(
    luminance: &Plane,
    opponents: &[Plane; 2],
    pixels_per_degree: f32,
) -> Vec<Vec3> {
    let blur = |plane: &Plane, spread: f32| {
        let kernel = gaussian(pixels_per_degree * (spread / 2.0).sqrt() / PI, |_| 1.0);
        plane.filtered(&kernel, &kernel).values
    };
    let y = blur(luminance, LUMINANCE_SPREAD);
    let red_green = blur(&opponents[0], RED_GREEN_SPREAD);
    let [wide, narrow] = BLUE_YELLOW_LOBES.map(|(_, spread)| blur(&opponents[1], spread));
    let [wide_weight, narrow_weight] =
        BLUE_YELLOW_LOBES.map(|(weight, spread)| weight * spread.sqrt());
    let wide_share = wide_weight / (wide_weight + narrow_weight);
    let rgb_from_xyz = XYZ_FROM_RGB.inverse();
    let color = |index: usize| {
        let blue_yellow = wide[index] * wide_share + narrow[index] * (1.0 - wide_share);
        let xyz = Vec3::new(y[index] + red_green[index], y[index], y[index] - blue_yellow);
        hunt_lab((rgb_from_xyz * xyz).clamp(Vec3::ZERO, Vec3::ONE))
    };
    (0..y.len()).map(color).collect()
}

/// Converts to L*a*b*, with the colour weakened in the dark as the Hunt effect has it.
fn hunt_lab(rgb: Vec3) -> Vec3 {
    const DELTA: f32 = 6.0 / 29.0;
    let curve = |it: f32| {
        if it > DELTA.powi(3) { it.cbrt() } else { it / (3.0 * DELTA * DELTA) + 4.0 / 29.0 }
    };
    let Vec3 { x, y, z } = (XYZ_FROM_RGB * rgb).map(curve);
    let lightness = 116.0 * y - 16.0;
    Vec3::new(lightness, 5.0 * (x - y) * lightness, 2.0 * (y - z) * lightness)
}

fn color_distance(a: Vec3, b: Vec3) -> f32 {
    ((a.x - b.x).abs() + a.yz().distance(b.yz())).powf(COLOR_EXPONENT)
}

fn features(luminance: &Plane, pixels_per_degree: f32) -> Vec<Vec2> {
    let deviation = 0.5 * FEATURE_WIDTH * pixels_per_degree;
    let smoothing = gaussian(deviation, |_| 1.0);
    let strength = |kernel: Vec<f32>| {
        let across = luminance.filtered(&kernel, &smoothing).values;
        let down = luminance.filtered(&smoothing, &kernel).values;
        across.into_iter().zip(down).map(|(x, y)| Vec2::new(x, y).length())
    };
    let edges = strength(gaussian(deviation, |offset| -offset));
    let points = strength(gaussian(deviation, |offset| offset * offset - 1.0));
    edges.zip(points).map(Vec2::from).collect()
}

/// Returns a Gaussian times `shape`, which takes the offset in deviations. The positive weights add up
/// to 1, and any negative ones to −1.
fn gaussian(deviation: f32, shape: impl Fn(f32) -> f32) -> Vec<f32> {
    let radius = (3.0 * deviation).ceil() as i32;
    let offsets = (-radius..=radius).map(|pixels| pixels as f32 / deviation);
    let weights: Vec<f32> = offsets.map(|it| shape(it) * (-it * it / 2.0).exp()).collect();
    let positive: f32 = weights.iter().map(|weight| weight.max(0.0)).sum();
    let negative: f32 = weights.iter().map(|weight| (-weight).max(0.0)).sum();
    weights.iter().map(|weight| weight / if *weight < 0.0 { negative } else { positive }).collect()
}

impl Plane {
    /// Convolves along the rows and then down the columns. The pixels at the borders repeat outward.
    fn filtered(&self, across: &[f32], down: &[f32]) -> Self {
        let Self { width, ref values } = *self;
        let add_scaled = |sums: &mut [f32], source: &[f32], weight: f32| {
            for (sum, value) in sums.iter_mut().zip(source) {
                *sum += weight * value;
            }
        };
        let mut rows = vec![0.0; values.len()];
        let mut padded = Vec::new();
        for (sums, row) in rows.chunks_mut(width).zip(values.chunks(width)) {
            padded.clear();
            padded.resize(across.len() / 2, row[0]);
            padded.extend(row);
            padded.resize(width + across.len(), row[width - 1]);
            for (offset, weight) in across.iter().enumerate() {
                add_scaled(sums, &padded[offset..], *weight);
            }
        }
        let last_row = values.len() / width - 1;
        let mut values = vec![0.0; rows.len()];
        for (y, sums) in values.chunks_mut(width).enumerate() {
            for (offset, weight) in down.iter().enumerate() {
                let source = (y + offset).saturating_sub(down.len() / 2).min(last_row);
                add_scaled(sums, &rows[source * width..], *weight);
            }
        }
        Self { width, values }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean_error(a: impl Fn(u32, u32) -> [u8; 3], b: impl Fn(u32, u32) -> [u8; 3]) -> f32 {
        let a = PerceivedImage::new(&RgbImage::from_fn(64, 48, |x, y| a(x, y).into()), 67.0);
        let b = PerceivedImage::new(&RgbImage::from_fn(64, 48, |x, y| b(x, y).into()), 67.0);
        a.errors(&b).sum::<f32>() / (64.0 * 48.0)
    }

    fn stripes(x: u32, y: u32) -> [u8; 3] {
        if (x + y / 2) % 11 < 4 { [200, 120, 40] } else { [30, 60, 90] }
    }

    #[test]
    fn like_pictures_have_no_error_and_green_against_blue_has_the_most() {
        assert_eq!(mean_error(stripes, stripes), 0.0);
        assert!((mean_error(|_, _| [0, 255, 0], |_, _| [0, 0, 255]) - 1.0).abs() < 1e-3);
    }

    /// The expected values are from the authors' own program, `flip-evaluator`.
    #[test]
    fn it_agrees_with_the_published_implementation() {
        let dimmed = |x, y| stripes(x, y).map(|level| level - level / 4);
        let errors = [
            mean_error(stripes, |x, y| stripes(x + 1, y)),
            mean_error(stripes, |x, y| stripes(x / 4 * 4, y / 4 * 4)),
            mean_error(stripes, dimmed),
        ];
        for (error, expected) in errors.into_iter().zip([0.3151, 0.4559, 0.4304]) {
            assert!((error - expected).abs() < 0.003, "{errors:?}");
        }
    }
}
