//! The picture under the map's marks: the terrain in relief, with its woods and contours.

use egui::{Color32, ColorImage};
use glam::{Vec2, Vec3};

use super::map_area;
use crate::base::smoothstep;
use crate::content::map::{MapLayout, Terrain};

const IMAGE_SIZE: usize = 640;
/// Contours are this many metres apart.
const CONTOUR_INTERVAL: f32 = 10.0;
const LIGHT_DIRECTION: Vec3 = Vec3::new(-0.6, 0.55, -0.6);

/// `step` is a pixel's width in metres.
fn terrain_color(terrain: &Terrain, at: Vec2, step: f32) -> Vec3 {
    let (height, normal) = terrain.height_and_normal(at);
    if let Some(depth) =
        terrain.water_level(at).map(|level| level - height).filter(|depth| *depth > 0.0)
    {
        return Vec3::new(96.0, 150.0, 164.0)
            .lerp(Vec3::new(38.0, 72.0, 98.0), smoothstep(0.0, 9.0, depth));
    }
    let green = Vec3::new(142.0, 160.0, 96.0)
        .lerp(Vec3::new(78.0, 112.0, 72.0), smoothstep(-0.05, 0.15, terrain.forest_density(at)));
    let land = Vec3::new(214.0, 200.0, 152.0)
        .lerp(green, smoothstep(1.0, 3.0, terrain.height_above_shore(at, height)));
    let land = land.lerp(Vec3::splat(140.0), smoothstep(0.85, 0.72, normal.y));
    let is_on_a_contour = (height / CONTOUR_INTERVAL).floor()
        != (terrain.height(at + step) / CONTOUR_INTERVAL).floor();
    land * (0.68 + 0.6 * normal.dot(LIGHT_DIRECTION)) * if is_on_a_contour { 0.88 } else { 1.0 }
}

pub fn render(layout: &MapLayout) -> ColorImage {
    let (corner, metres) = map_area(layout);
    let step = metres / IMAGE_SIZE as f32;
    let pixel = |index: usize| {
        let at =
            corner + Vec2::new((index % IMAGE_SIZE) as f32, (index / IMAGE_SIZE) as f32) * step;
        let [red, green, blue] =
            terrain_color(&layout.terrain, at, step).to_array().map(|channel| channel as u8);
        Color32::from_rgb(red, green, blue)
    };
    ColorImage::new([IMAGE_SIZE; 2], (0..IMAGE_SIZE * IMAGE_SIZE).map(pixel).collect())
}
