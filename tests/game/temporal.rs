//! Anti-aliasing in motion, against pictures with 16 samples to a pixel.

use image::{Rgb, RgbImage};

use crate::harness::{ProgramOutput, rifle_with, run};
use crate::yard::TestMap;

const SIZE: [u32; 2] = [320, 180];
/// The history has settled after this many frames, and the rest are measured.
const SETTLING_FRAMES: usize = 24;
const MEASURED_FRAMES: usize = 6;

/// Returns the lines that move the view in a frame.
type MotionScript = fn(usize) -> String;

/// Rows of poles with wires between them, which are from a fifth of a pixel to a pixel wide.
fn thin_things() -> TestMap {
    let pole = "color = 'bark', sides = 6, repeat = { count = 40, step = [1.37, 0, 0] }, \
        cylinder = { from = [-27, 0, 0], to = [-26.6, 5, 0], radius = 0.035 }";
    let wire = "color = 'gunmetal', sides = 6, repeat = { count = 3, step = [0, 0.9, 0] }, \
        cylinder = { from = [-27, 2, 0], to = [27, 3, 0], radius = 0.025 }";
    let rows = [(0, -8, 10), (3, -14, 350), (-2, -24, 5)]
        .map(|(x, z, yaw)| format!("{{ model = 'fence', at = [{x}, {z}], yaw = {yaw} }}"));
    TestMap::with(&format!("props = [{}]", rows.join(", ")))
        .with_model("fence", &[pole.to_owned(), wire.to_owned()])
}

/// Returns a script that runs `step` before each frame from `first` on, and saves that frame.
fn film(first: usize, measured: usize, step: impl Fn(usize) -> String) -> String {
    let frames = (0..SETTLING_FRAMES + measured).map(|frame| {
        let screenshot =
            if frame < first { String::new() } else { format!("screenshot {frame}.png\n") };
        format!("{}\nwait 0.016\n{screenshot}", step(frame))
    });
    frames.collect()
}

fn measured_frames(outcome: &ProgramOutput, measured: usize) -> Vec<RgbImage> {
    let frames = SETTLING_FRAMES..SETTLING_FRAMES + measured;
    frames.map(|frame| outcome.picture(&frame.to_string())).collect()
}

/// Returns the root mean square error, in 8-bit steps, against the mean of each 4 × 4 pixels of `truth`.
fn error(pictures: &[RgbImage], truth: &[RgbImage]) -> f32 {
    let mut squares = Vec::new();
    for (picture, truth) in pictures.iter().zip(truth) {
        for (x, y, pixel) in picture.enumerate_pixels() {
            for channel in 0..3 {
                let samples =
                    (0..16).map(|index| truth[(4 * x + index % 4, 4 * y + index / 4)][channel]);
                let mean = samples.map(f64::from).sum::<f64>() / 16.0;
                squares.push((f64::from(pixel[channel]) - mean).powi(2));
            }
        }
    }
    (squares.iter().sum::<f64>() / squares.len() as f64).sqrt() as f32
}

#[test]
#[ignore = "long"]
fn on_thin_things_in_motion_taa_beats_msaa_and_in_a_turn_has_half_the_error_of_fxaa() {
    let map = thin_things();
    let motions: [(&str, MotionScript); 3] = [
        ("sidestep", |_| "press right".into()),
        ("advance", |_| "press forward".into()),
        // A hand on a mouse never turns evenly.
        ("turn", |frame| {
            format!("look {} 85", frame as f32 * 0.4 + (frame * frame * 7 % 5) as f32 * 0.21)
        }),
    ];
    for (motion, step) in motions {
        let take = |mode: &str, samples: u32, scale: f32| {
            let first = if mode == "taa" { 0 } else { SETTLING_FRAMES };
            // Marched clouds get finer with the size, which is no error of anti-aliasing.
            let script = format!(
                "hud off\nset graphics.clouds flat\nset graphics.antialiasing {mode}\nset graphics.render_scale {scale}\nlook 0 85\nwait 1\n{}",
                film(first, MEASURED_FRAMES, step)
            );
            let size = format!("{}x{}", SIZE[0] * samples, SIZE[1] * samples);
            measured_frames(
                &map.run(&["--tier", "high", "--size", &size], &script),
                MEASURED_FRAMES,
            )
        };
        let truth = take("none", 4, 1.0);
        let cases = [
            ("none", 1.0),
            ("fxaa", 1.0),
            ("msaa", 1.0),
            ("taa", 1.0),
            ("fxaa", 0.67),
            ("taa", 0.67),
        ];
        let errors = cases.map(|(mode, scale)| error(&take(mode, 1, scale), &truth));
        for ((mode, scale), error) in cases.iter().zip(errors) {
            println!("{motion}: {mode} at {scale}: {error:.2}, {:.2} of FXAA's", error / errors[1]);
        }
        let [_, fxaa, msaa, taa, stretched, upscaled] = errors;
        assert!(taa < msaa && upscaled < stretched, "{motion}: {errors:?}");
        assert!(motion != "turn" || taa < 0.5 * fxaa, "{errors:?}");
    }
}

/// How much a runner changes the picture, in 8-bit steps over all pixels, and the columns that show them.
fn runner_s_mark(without: &RgbImage, with: &RgbImage) -> (f32, Vec<u32>) {
    // This is a twentieth of the range. Where a foot has left the horizon, that edge settles by less.
    const VISIBLE_CHANGE: u8 = 12;
    let mut contrast = 0.0;
    let mut columns = Vec::new();
    // The watcher has the top half of the screen.
    for (x, y, pixel) in with.enumerate_pixels().filter(|(_, y, _)| *y < with.height() / 2) {
        let change =
            (0..3).map(|channel| pixel[channel].abs_diff(without[(x, y)][channel])).max().unwrap();
        contrast += f32::from(change);
        columns.extend((change > VISIBLE_CHANGE).then_some(x));
    }
    (contrast, columns)
}

#[test]
#[ignore = "long"]
fn with_taa_a_runner_at_400_m_keeps_their_contrast_and_leaves_no_trail() {
    // Limbs under a pixel wide come and go without anti-aliasing, so the contrast is summed over a whole step.
    const STRIDE_FRAMES: usize = 16;
    let map = TestMap::with("props = [{ model = 'cliff', at = [0, -406] }]");
    for aim in ["", "press aim\npress hold_breath"] {
        let [plain, taa] = ["none", "taa"].map(|mode| {
            // In the first run, the cliff hides the runner.
            let [without, with] = [-412, -400].map(|z| {
                let script = format!(
                    "hud off\nset camera.fov 60\nset graphics.antialiasing {mode}\n{}seats 2\nseat 2\nteleport -9 0 {z}\n\
                     look 90 90\nseat 1\nlook 0 90\nwait 3\nseat 2\npress forward\npress sprint\nseat 1\n{aim}\nwait 1\n{}",
                    rifle_with("scope_8x"),
                    film(if mode == "taa" { 12 } else { SETTLING_FRAMES }, STRIDE_FRAMES, |_| String::new())
                );
                measured_frames(&map.run(&["--tier", "high", "--size", "1000x1440"], &script), STRIDE_FRAMES)
            });
            without.iter().zip(&with).map(|(without, with)| runner_s_mark(without, with)).collect::<Vec<_>>()
        });
        let [plain_contrast, taa_contrast] =
            [&plain, &taa].map(|marks| marks.iter().map(|mark| mark.0).sum::<f32>());
        println!("aimed {}: {plain_contrast} {taa_contrast}", !aim.is_empty());
        assert!(plain_contrast > 100.0 && (taa_contrast / plain_contrast - 1.0).abs() < 0.15);
        for ((_, plain), (_, taa)) in plain.iter().zip(&taa) {
            let is_on_the_runner = |x: &u32| plain.iter().any(|column| column.abs_diff(*x) <= 2);
            // A single pixel may linger where a planted foot has just lifted.
            let strays = taa.iter().filter(|x| !is_on_the_runner(x)).count();
            assert!(strays <= 1, "{plain:?} {taa:?}");
        }
    }
}

/// Returns how many pixels of `picture` are far darker or lighter than all within two pixels in `plain`.
fn ghost_pixels(picture: &RgbImage, plain: &RgbImage) -> usize {
    let is_ghost = |(x, y, pixel): &(u32, u32, &Rgb<u8>)| {
        let near = (0..25).filter_map(|index| {
            plain
                .get_pixel_checked((x + index % 5).wrapping_sub(2), (y + index / 5).wrapping_sub(2))
        });
        let greens = near.map(|near| i32::from(near[1]) - i32::from(pixel[1]));
        greens.clone().all(|difference| difference > 24) || greens.max() < Some(-24)
    };
    picture.enumerate_pixels().filter(is_ghost).count()
}

#[test]
#[ignore = "long"]
fn a_flick_of_the_mouse_leaves_no_ghost_of_the_gun_or_of_a_scope_s_rim() {
    for aim in ["", "press aim\npress hold_breath"] {
        let [plain, taa] = ["none", "taa"].map(|mode| {
            let script = format!(
                "hud off\nset graphics.antialiasing {mode}\n{}look 0 40\n{aim}\nwait 2\nscreenshot before.png\nlook 1 40\nwait 0.017\nscreenshot it.png",
                rifle_with("scope_8x")
            );
            run(&["--tier", "high", "--size", "640x360"], &script).picture("it")
        });
        let ghosts = ghost_pixels(&taa, &plain);
        assert!(ghosts < 20, "{aim}: {ghosts}");
    }
}
