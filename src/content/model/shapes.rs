//! The basic shapes of a part, each built as a loft.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::loft::LoftedShape;

/// A box whose top has another width and depth.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaperedBoxShape {
    pub size: Vec3,
    pub top: Vec2,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CylinderShape {
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
    pub end_radius: Option<f32>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LatheShape {
    pub axis: Vec3,
    /// Each point is a distance along the axis and a radius. A closed profile makes a hollow ring.
    pub profile: Vec<Vec2>,
}

/// A side view, as pairs of Z and Y, extruded across X.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExtrusionShape {
    pub width: f32,
    pub points: Vec<Vec2>,
}

/// Builds a box whose top face has the width and depth `top`.
pub fn cuboid(size: Vec3, top: Vec2, bevel: f32) -> LoftedShape {
    let ring = |y: f32, inset: f32| -> Vec<Vec3> {
        let half = Vec2::new(size.x, size.z).lerp(top, y / size.y + 0.5) / 2.0 - inset;
        let mut vertices = Vec::new();
        for (x, z) in [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)] {
            // A bevel cuts each corner into two vertices, which must follow the ring's winding.
            let mut cuts = [Vec2::new(0.0, bevel), Vec2::new(bevel, 0.0)];
            if x != z {
                cuts.reverse();
            }
            let count = if bevel > 0.0 { 2 } else { 1 };
            for &cut in &cuts[..count] {
                let point = (half - cut) * Vec2::new(x, z);
                vertices.push(Vec3::new(point.x, y, point.y));
            }
        }
        vertices
    };
    LoftedShape { rings: bevelled(size.y, bevel, ring) }
}

/// Returns the rings of a prism whose two ends are inset by `bevel`. `ring` takes a position along
/// the prism and an inset.
fn bevelled(length: f32, bevel: f32, ring: impl Fn(f32, f32) -> Vec<Vec3>) -> Vec<Vec<Vec3>> {
    let half = length / 2.0;
    if bevel > 0.0 {
        vec![
            ring(-half, bevel),
            ring(bevel - half, 0.0),
            ring(half - bevel, 0.0),
            ring(half, bevel),
        ]
    } else {
        vec![ring(-half, 0.0), ring(half, 0.0)]
    }
}

pub fn cylinder(shape: &CylinderShape, default_end_radius: f32, sides: u8) -> LoftedShape {
    let end_radius = shape.end_radius.unwrap_or(default_end_radius);
    let profile =
        [Vec2::new(0.0, shape.radius), Vec2::new(shape.from.distance(shape.to), end_radius)];
    lathe(shape.from, shape.to - shape.from, &profile, sides)
}

pub fn ellipsoid(size: Vec3, sides: u8) -> LoftedShape {
    let bands = sides.div_ceil(2);
    let profile = (0..=bands).map(|band| {
        let (sin, cos) = libm::sincosf(PI * f32::from(band) / f32::from(bands));
        Vec2::new(-cos, if band == bands { 0.0 } else { sin }) / 2.0
    });
    let mut loft = lathe(Vec3::ZERO, Vec3::Y, &profile.collect::<Vec<_>>(), sides);
    for vertex in loft.rings.iter_mut().flatten() {
        *vertex *= size;
    }
    loft
}

pub fn lathe(origin: Vec3, axis: Vec3, profile: &[Vec2], sides: u8) -> LoftedShape {
    let axis = axis.normalize_or(Vec3::Y);
    let across = axis.cross(Vec3::Y).normalize_or(Vec3::X);
    let ring = |point: &Vec2| {
        let vertex = |side: u8| {
            // The ring is turned by half a side, so that an even count has a flat top and bottom.
            let (sin, cos) = libm::sincosf(TAU * (f32::from(side) + 0.5) / f32::from(sides));
            origin + axis * point.x + (across * sin + axis.cross(across) * cos) * point.y
        };
        (0..sides).map(vertex).collect()
    };
    LoftedShape { rings: profile.iter().map(ring).collect() }
}

pub fn extrusion(shape: &ExtrusionShape, bevel: f32) -> LoftedShape {
    /// Keeps the bevel from shooting out at a sharp corner.
    const MIN_MITRE_DIVISOR: f32 = 0.5;
    let points = &shape.points;
    let at = |index: usize| points[index % points.len()];
    let winding: f32 = (0..points.len()).map(|index| at(index).perp_dot(at(index + 1))).sum();
    let inward =
        |edge: usize| (at(edge + 1) - at(edge)).perp().normalize_or_zero() * winding.signum();
    let ring = |x: f32, inset: f32| -> Vec<Vec3> {
        let vertex = |index: usize| {
            let before = inward(index + points.len() - 1);
            let after = inward(index);
            let mitre = (before + after) / (1.0 + before.dot(after)).max(MIN_MITRE_DIVISOR);
            let point = at(index) + mitre * inset;
            Vec3::new(x, point.y, point.x)
        };
        (0..points.len()).map(vertex).collect()
    };
    LoftedShape { rings: bevelled(shape.width, bevel, ring) }
}
