//! The values that the menu steps through. The console and the file take any in range.

use super::{FREE_SPEED_KEY, Settings};

const FRAME_RATES: &[f32] = &[
    0.0, 15.0, 24.0, 30.0, 40.0, 50.0, 60.0, 75.0, 90.0, 100.0, 120.0, 144.0, 165.0, 240.0, 360.0,
];

impl Settings {
    pub fn menu_steps(key: &str) -> Vec<String> {
        let Some(range) = Self::range(key) else {
            return Self::choices(key).iter().map(|word| (*word).to_owned()).collect();
        };
        // Steps are in thousandths, so that each value prints as a person would write it.
        let every = |step: u32, last: f32| -> Vec<f32> {
            let numbers = (0..).map(|index| (index * step) as f32 / 1000.0);
            numbers.take_while(|number| *number <= last).collect()
        };
        let numbers = match key {
            "graphics.render_scale" => vec![0.25, 0.5, 0.65, 0.75, 0.85, 1.0, 1.5, 2.0],
            "graphics.detail" => vec![0.25, 0.5, 0.75, 1.0, 1.5, 2.0],
            FREE_SPEED_KEY => vec![0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0],
            "camera.fov" | "display.frames_in_flight" => every(1000, *range.end()),
            "input.sensitivity" => every(5, 0.5),
            "input.stick_speed" => every(20_000, 600.0),
            "input.projection_coefficient" | "display.ui_scale" => every(100, *range.end()),
            _ if key.ends_with("_dead_zone") => every(20, *range.end()),
            _ if key.ends_with("_cap") || key.ends_with("_fps") => FRAME_RATES.to_vec(),
            _ => every(50, *range.end()),
        };
        numbers.iter().filter(|number| range.contains(number)).map(f32::to_string).collect()
    }
}
