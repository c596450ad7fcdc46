//! Scores a picture by its FLIP error against a reference.

use glam::Vec2;
use image::RgbImage;

use crate::profile::PerceivedImage;

/// The picture is taken to fill a screen that is this many degrees high, as in FLIP's own setup.
const SCREEN_DEGREES: f32 = 31.0;
/// A small picture is taken to be a window, and not to fill the screen.
const MIN_PIXELS_PER_DEGREE: f32 = 20.0;
/// A larger picture is judged by evenly spaced bands of rows that add up to about this many pixels.
const MAX_JUDGED_PIXELS: u32 = 300_000;
const BAND_ROWS: u32 = 32;
/// An aiming player looks through the lens, so what lies around it counts for this much less.
const SURROUND_WEIGHT: f32 = 0.02;

pub struct PictureJudge {
    reference: PerceivedImage,
    /// The weights of the judged pixels add up to 1.
    weights: Vec<f32>,
}

impl PictureJudge {
    /// `lens_radius` is in pixels, if a scope is raised.
    pub fn new(reference: &RgbImage, lens_radius: Option<f32>) -> Self {
        let center = Vec2::new(reference.width() as f32, reference.height() as f32) / 2.0;
        let mut weights = Vec::new();
        for y in judged_rows(reference) {
            for x in 0..reference.width() {
                let distance = center.distance(Vec2::new(x as f32, y as f32));
                let is_surround = lens_radius.is_some_and(|radius| distance > radius);
                weights.push(if is_surround { SURROUND_WEIGHT } else { 1.0 });
            }
        }
        let total: f32 = weights.iter().sum();
        Self {
            reference: perceive(reference),
            weights: weights.iter().map(|it| it / total).collect(),
        }
    }

    pub fn error(&self, picture: &RgbImage) -> f32 {
        let perceived = perceive(picture);
        let weighted = self.reference.errors(&perceived).zip(&self.weights);
        weighted.map(|(error, weight)| f64::from(error * weight)).sum::<f64>() as f32
    }
}

/// One band lies across the middle of the picture, where a lens is.
fn judged_rows(picture: &RgbImage) -> impl Iterator<Item = u32> + use<> {
    let (width, height) = picture.dimensions();
    let period = BAND_ROWS * (width * height).div_ceil(MAX_JUDGED_PIXELS);
    let phase = (height / 2).saturating_sub(BAND_ROWS / 2) % period;
    (0..height).filter(move |y| (y + period - phase) % period < BAND_ROWS)
}

fn perceive(picture: &RgbImage) -> PerceivedImage {
    let rows: Vec<u32> = judged_rows(picture).collect();
    let bands = RgbImage::from_fn(picture.width(), rows.len() as u32, |x, y| {
        picture[(x, rows[y as usize])]
    });
    let pixels_per_degree = (picture.height() as f32 / SCREEN_DEGREES).max(MIN_PIXELS_PER_DEGREE);
    PerceivedImage::new(&bands, pixels_per_degree)
}
