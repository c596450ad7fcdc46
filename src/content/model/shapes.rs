//! Every shape is a loft: a stack of rings with equally many corners, joined by faces and capped.

use std::f32::consts::{PI, TAU};

use anyhow::{Result, bail, ensure};
use glam::{Vec2, Vec3};

use super::building_shapes::{StairsShape, WallShape};
use super::digits;
use super::part::{CylinderShape, ExtrusionShape, ModelPart};

const DEFAULT_SIDES: u8 = 8;
/// Corners closer than this are one corner, as at the tip of a cone.
const WELD_DISTANCE: f32 = 1e-6;

#[derive(Clone, Debug)]
pub struct LoftedShape {
    pub rings: Vec<Vec<Vec3>>,
}

/// The lofts that make up a part's own shape.
pub fn build_lofts(part: &ModelPart) -> Result<Vec<LoftedShape>> {
    let sides = part.sides.unwrap_or(DEFAULT_SIDES);
    ensure!(sides >= 3, "it needs at least 3 sides");
    let shapes = [
        part.cuboid.map(|size| vec![cuboid(size, Vec2::new(size.x, size.z), part.bevel)]),
        part.taper.as_ref().map(|taper| vec![cuboid(taper.size, taper.top, part.bevel)]),
        part.cylinder.as_ref().map(|it| vec![rod(it, it.end_radius.unwrap_or(it.radius), sides)]),
        part.cone.as_ref().map(|it| vec![rod(it, it.end_radius.unwrap_or(0.0), sides)]),
        part.ball.map(|size| vec![ball(size, sides)]),
        part.lathe.as_ref().map(|it| vec![lathe(Vec3::ZERO, it.axis, &it.profile, sides)]),
        part.outline.as_ref().map(|it| vec![outline(it, part.bevel)]),
        part.digits.as_ref().map(digits::strokes),
        part.wall.as_ref().map(WallShape::lofts).transpose()?,
        part.stairs.as_ref().map(StairsShape::lofts),
        part.blades.as_ref().map(|_| Vec::new()),
    ];
    let mut given = shapes.into_iter().flatten();
    let (Some(lofts), None) = (given.next(), given.next()) else {
        bail!(
            "it needs exactly one of box, taper, cylinder, cone, ball, lathe, outline, wall, stairs, blades, digits, file and model"
        );
    };
    let has_volume = |loft: &LoftedShape| loft.rings.len() >= 2 && loft.rings[0].len() >= 3;
    ensure!(lofts.iter().all(has_volume), "it has too few points");
    Ok(lofts)
}

pub fn cuboid(size: Vec3, top: Vec2, bevel: f32) -> LoftedShape {
    let ring = |y: f32, inset: f32| -> Vec<Vec3> {
        let half = Vec2::new(size.x, size.z).lerp(top, y / size.y + 0.5) / 2.0 - inset;
        let signs = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
        let corners = signs.into_iter().flat_map(|(x, z)| {
            let cut = [Vec2::new(0.0, bevel), Vec2::new(bevel, 0.0)];
            let cut = if x == z { cut } else { [cut[1], cut[0]] };
            let count = if bevel > 0.0 { 2 } else { 1 };
            cut.into_iter().take(count).map(move |cut| (half - cut) * Vec2::new(x, z))
        });
        corners.map(|corner| Vec3::new(corner.x, y, corner.y)).collect()
    };
    LoftedShape { rings: bevelled(size.y, bevel, ring) }
}

/// The rings of something `length` long whose two ends are drawn in by `bevel`.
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

fn rod(rod: &CylinderShape, end_radius: f32, sides: u8) -> LoftedShape {
    let profile = [Vec2::new(0.0, rod.radius), Vec2::new(rod.from.distance(rod.to), end_radius)];
    lathe(rod.from, rod.to - rod.from, &profile, sides)
}

fn ball(size: Vec3, sides: u8) -> LoftedShape {
    let bands = sides.div_ceil(2);
    let profile = (0..=bands).map(|band| {
        let (sin, cos) = libm::sincosf(PI * f32::from(band) / f32::from(bands));
        Vec2::new(-cos, if band == bands { 0.0 } else { sin }) / 2.0
    });
    let mut loft = lathe(Vec3::ZERO, Vec3::Y, &profile.collect::<Vec<_>>(), sides);
    for corner in loft.rings.iter_mut().flatten() {
        *corner *= size;
    }
    loft
}

fn lathe(origin: Vec3, axis: Vec3, profile: &[Vec2], sides: u8) -> LoftedShape {
    let axis = axis.normalize_or(Vec3::Y);
    let across = axis.cross(Vec3::Y).normalize_or(Vec3::X);
    let ring = |point: &Vec2| {
        let corner = |side: u8| {
            // Half a side round, so that an even count has a flat top and bottom.
            let (sin, cos) = libm::sincosf(TAU * (f32::from(side) + 0.5) / f32::from(sides));
            origin + axis * point.x + (across * sin + axis.cross(across) * cos) * point.y
        };
        (0..sides).map(corner).collect()
    };
    LoftedShape { rings: profile.iter().map(ring).collect() }
}

fn outline(outline: &ExtrusionShape, bevel: f32) -> LoftedShape {
    /// Keeps the bevel from shooting out at a sharp corner.
    const LEAST_MITRE: f32 = 0.5;
    let points = &outline.points;
    let at = |index: usize| points[index % points.len()];
    let winding: f32 = (0..points.len()).map(|index| at(index).perp_dot(at(index + 1))).sum();
    let inward =
        |edge: usize| (at(edge + 1) - at(edge)).perp().normalize_or_zero() * winding.signum();
    let ring = |x: f32, inset: f32| -> Vec<Vec3> {
        let corner = |index: usize| {
            let before = inward(index + points.len() - 1);
            let after = inward(index);
            let mitre = (before + after) / (1.0 + before.dot(after)).max(LEAST_MITRE);
            let point = at(index) + mitre * inset;
            Vec3::new(x, point.y, point.x)
        };
        (0..points.len()).map(corner).collect()
    };
    LoftedShape { rings: bevelled(outline.width, bevel, ring) }
}

/// Twice the area of a polygon, along its normal.
pub fn area_vector(polygon: &[Vec3]) -> Vec3 {
    polygon.windows(2).map(|edge| (edge[0] - polygon[0]).cross(edge[1] - polygon[0])).sum()
}

impl LoftedShape {
    /// Triangles and quadrilaterals that face outward, whichever way the rings were wound.
    pub fn polygons(&self) -> Vec<Vec<Vec3>> {
        let mut polygons = Vec::new();
        for pair in self.rings.windows(2) {
            let lower = &pair[0];
            let upper = &pair[1];
            for (index, next) in (0..lower.len()).map(|index| (index, (index + 1) % lower.len())) {
                polygons.push(weld_vertices(&[
                    lower[index],
                    lower[next],
                    upper[next],
                    upper[index],
                ]));
            }
        }
        if let [first, .., last] = self.rings.as_slice()
            && first != last
        {
            polygons.extend(cap(&first.iter().rev().copied().collect::<Vec<_>>()));
            polygons.extend(cap(last));
        }
        polygons.retain(|polygon| polygon.len() >= 3);
        let origin = self.rings[0][0];
        let volume: f32 = polygons.iter().map(|it| area_vector(it).dot(it[0] - origin)).sum();
        if volume < 0.0 {
            for polygon in polygons.iter_mut() {
                polygon.reverse();
            }
        }
        polygons
    }
}

fn weld_vertices(corners: &[Vec3]) -> Vec<Vec3> {
    let next = corners.iter().cycle().skip(1);
    corners
        .iter()
        .zip(next)
        .filter(|(a, b)| a.distance(**b) > WELD_DISTANCE)
        .map(|(a, _)| *a)
        .collect()
}

/// Closes a ring, which may be concave, with polygons wound as it is.
fn cap(ring: &[Vec3]) -> Vec<Vec<Vec3>> {
    let ring = weld_vertices(ring);
    let Some(normal) = area_vector(&ring).try_normalize() else { return Vec::new() };
    let (u, v) = normal.any_orthonormal_pair();
    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(ring.iter().map(|it| [it.dot(u), it.dot(v)]), &[], &mut indices);
    let triangle = |indices: &[usize]| {
        let mut triangle: Vec<Vec3> = indices.iter().map(|&index| ring[index]).collect();
        if area_vector(&triangle).dot(normal) < 0.0 {
            triangle.reverse();
        }
        triangle
    };
    indices.chunks(3).map(triangle).collect()
}
