//! Draws the scenes of the picture tests here, and compares them with their references.

use anyhow::Result;
use image::RgbImage;

use super::report::DoctorFinding;
use crate::app::{ConsoleScript, LaunchOptions, runner};
use crate::base::AssetFolder;
use crate::render::open_first_working;

/// Drivers round colours differently everywhere, and disagree on a few pixels along edges.
const MAX_MEAN_ERROR: f32 = 1.0;
/// A pixel has changed if one of its channels differs by more than this, of 255.
const CHANGED_PIXEL_THRESHOLD: u8 = 24;
const MAX_CHANGED_PERCENT: f32 = 0.5;

pub fn compare_all(launch: &LaunchOptions) -> Result<Vec<DoctorFinding>> {
    // With no adapter, one failure says it all.
    open_first_working(launch.adapter.as_deref(), Ok)?;
    let folder = AssetFolder::reference_pictures();
    let compare = |name: String| {
        compare(launch, &folder, &name)
            .unwrap_or_else(|error| DoctorFinding::failure(&error.context(name)))
    };
    Ok(folder.file_stems("", "txt").into_iter().map(compare).collect())
}

fn compare(launch: &LaunchOptions, folder: &AssetFolder, name: &str) -> Result<DoctorFinding> {
    let expected =
        image::load_from_memory(&folder.read_bytes(&format!("{name}.png"))?)?.into_rgb8();
    let launch = LaunchOptions { size: expected.dimensions().into(), seed: 0, ..launch.clone() };
    let script = ConsoleScript::from_text(name, &folder.read_text(&format!("{name}.txt"))?);
    let mut game = runner::start(&launch)?;
    runner::run_to_end(&mut game, script, runner::DEFAULT_FPS, |_| Ok(()))?;
    game.animate(1.0);
    let found = game.frontend.take_picture(&game.session)?;

    let (mean_error, changed_percent) = difference(&expected, &found);
    let text =
        format!("{name}: mean error {mean_error:.2}, {changed_percent:.2}% of pixels differ");
    let matches = mean_error <= MAX_MEAN_ERROR && changed_percent <= MAX_CHANGED_PERCENT;
    Ok(DoctorFinding::comparison(text, matches, found, expected))
}

/// The mean error of a channel, from 0 to 255, and the percentage of pixels that clearly changed.
fn difference(a: &RgbImage, b: &RgbImage) -> (f32, f32) {
    let mut error = 0;
    let mut changed = 0;
    for (a, b) in a.pixels().zip(b.pixels()) {
        let errors = [0, 1, 2].map(|channel| a[channel].abs_diff(b[channel]));
        error += errors.iter().copied().map(u32::from).sum::<u32>();
        changed += u32::from(errors.iter().any(|error| *error > CHANGED_PIXEL_THRESHOLD));
    }
    (error as f32 / a.len() as f32, 100.0 * changed as f32 / a.pixels().len() as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_white_pixel_in_a_hundred_is_one_percent_and_a_faint_tint_is_none() {
        let black = RgbImage::new(10, 10);
        let mut spotted = black.clone();
        spotted[(3, 4)] = image::Rgb([255; 3]);
        assert_eq!(difference(&black, &spotted), (2.55, 1.0));
        assert_eq!(difference(&black, &RgbImage::from_pixel(10, 10, [6, 0, 0].into())), (2.0, 0.0));
    }
}
