//! Flat colour that a site lays on the ground: yards, fields and painted marks.

use std::f32::consts::TAU;

use glam::Vec2;
use serde::Deserialize;

use super::geometry::GroundPolygon;
use super::prop::PlacementRepeat;

const ELLIPSE_SIDES: u8 = 14;

/// A rectangle or an ellipse of paving, or a row of them.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PavingDef {
    pub color: String,
    at: Vec2,
    size: Vec2,
    #[serde(default)]
    round: bool,
    row: Option<PlacementRepeat>,
}

impl PavingDef {
    pub(super) fn polygons(&self, origin: Vec2) -> impl Iterator<Item = GroundPolygon> {
        let on_circle = |side: u8| {
            let (sin, cos) = libm::sincosf(TAU * f32::from(side) / f32::from(ELLIPSE_SIDES));
            Vec2::new(cos, sin)
        };
        let outline: Vec<Vec2> = if self.round {
            (0..ELLIPSE_SIDES).map(on_circle).collect()
        } else {
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(Vec2::from).into()
        };
        PlacementRepeat::positions(self.row, origin + self.at).map(move |center| {
            let vertices = outline.iter().map(|&unit| center + unit * self.size.abs() / 2.0);
            GroundPolygon::new(&self.color, vertices.collect())
        })
    }
}
