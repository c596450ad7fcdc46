//! Carries the sky's light through a building, by the method of discrete ordinates.
//!
//! Light travels in 24 directions, three to an octant. One sweep of the grid serves an octant: each voxel
//! takes its light from its three upwind neighbours, or where a wall is between them, what that wall
//! reflects. Each further round adds one bounce. The result depends on neither the hour nor the weather.

use glam::{IVec3, Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::voxels::VoxelWalls;
use crate::render::LightGrid;

const ROUNDS: usize = 3;
const WALL_ALBEDO: f32 = 0.55;
/// A buried voxel has this share of its darkest neighbour's light, which darkens corners.
const CORNER_SHADE: f32 = 0.72;
/// The voxel on a thin wall's bright side counts for little on the dark one, so it may be this much brighter.
const FAR_SIDE_GAIN: f32 = 6.0;
/// Each of an octant's directions has the second cosine along one axis, and the first along the others.
const COSINES: [f32; 2] = [0.350_021, 0.868_89];
const DIRECTIONS: f32 = 24.0;

pub fn solve(walls: &VoxelWalls) -> LightGrid {
    // XYZ is the mean of the light times the direction to it, and W its plain mean.
    let mut light = vec![Vec4::ZERO; walls.cuts.len()];
    let mut earlier = light.clone();
    let mut beams = vec![Vec3A::ZERO; light.len()];
    for _ in 0..ROUNDS {
        std::mem::swap(&mut light, &mut earlier);
        light.fill(Vec4::ZERO);
        for octant in 0..8 {
            let travel = IVec3::from_array([0, 1, 2].map(|axis| (octant >> axis & 1) * 2 - 1));
            sweep(walls, travel, &earlier, &mut beams, &mut light);
        }
    }
    let open =
        light.iter().zip(&walls.buried).map(|(light, is_buried)| (!is_buried).then_some(*light));
    // A thin wall buries a voxel on each side, so the room's darkness has two steps to go.
    let near_side = fill_buried(walls, &open.collect::<Vec<_>>(), 1.0);
    let filled = fill_buried(walls, &near_side, FAR_SIDE_GAIN);
    let voxel = |(light, is_buried): (Option<Vec4>, &bool)| {
        encode(light.unwrap_or_default() * if *is_buried { CORNER_SHADE } else { 1.0 })
    };
    LightGrid {
        size: walls.size,
        voxels: filled.into_iter().zip(&walls.buried).map(voxel).collect(),
    }
}

/// `travel` has the sign of the light's motion along each axis. `beams` is scratch memory.
fn sweep(
    walls: &VoxelWalls,
    travel: IVec3,
    earlier: &[Vec4],
    beams: &mut [Vec3A],
    light: &mut [Vec4],
) {
    let [slant, main] = COSINES;
    let weights = Vec3A::AXES.map(|axis| (slant + axis * (main - slant)) / (main + 2.0 * slant));
    let toward_light = -travel.as_vec3a() / DIRECTIONS;
    let size = walls.size.to_array().map(|side| side as usize);
    let strides = walls.strides();
    let is_forward = travel.cmpgt(IVec3::ZERO);
    let place =
        |axis: usize, step: usize| if is_forward.test(axis) { step } else { size[axis] - 1 - step };
    for y in 0..size[1] {
        for z in 0..size[2] {
            for x in 0..size[0] {
                let column = place(0, x) + place(2, z) * strides[2];
                let index = column + place(1, y) * strides[1];
                let mut beam = Vec3A::ZERO;
                for (axis, step) in [x, y, z].into_iter().enumerate() {
                    let upwind = if step == 0 {
                        // Light enters the grid wherever no roof is overhead.
                        Vec3A::splat(f32::from(place(1, y) as f32 > walls.roofs[column]))
                    } else {
                        let before = if is_forward.test(axis) {
                            index - strides[axis]
                        } else {
                            index + strides[axis]
                        };
                        if walls.cuts[index.min(before)] >> axis & 1 == 0 {
                            beams[before]
                        } else {
                            let facing = earlier[index][axis] * travel[axis] as f32;
                            Vec3A::splat(WALL_ALBEDO * (earlier[index].w + 2.0 * facing).max(0.0))
                        }
                    };
                    beam += upwind * weights[axis];
                }
                beams[index] = beam;
                let sum = beam.element_sum();
                let moment = (slant * sum + beam * (main - slant)) * toward_light;
                light[index] += moment.extend(sum / DIRECTIONS);
            }
        }
    }
}

/// A filter reads buried voxels from both sides of a wall, so they must never be brighter than the room.
/// Each takes its darkest neighbour's light. One that has light of its own keeps up to `gain` times that.
fn fill_buried(walls: &VoxelWalls, light: &[Option<Vec4>], gain: f32) -> Vec<Option<Vec4>> {
    let filled = |index: usize| {
        let limit = walls.buried[index].then(|| darkest_neighbour(walls, light, index)).flatten();
        match (light[index], limit) {
            (Some(own), Some(limit)) if own.w > limit.w * gain => Some(limit * gain),
            (own, limit) => own.or(limit),
        }
    };
    (0..light.len()).map(filled).collect()
}

fn darkest_neighbour(walls: &VoxelWalls, light: &[Option<Vec4>], index: usize) -> Option<Vec4> {
    let size = walls.size.as_ivec3();
    let [_, layer, row] = walls.strides();
    let center =
        IVec3::from_array([index % row, index / layer, index % layer / row].map(|it| it as i32));
    let neighbours = (0..27).map(|step| center + IVec3::new(step % 3, step / 3 % 3, step / 9) - 1);
    neighbours
        .filter(|at| at.cmpge(IVec3::ZERO).all() && at.cmplt(size).all())
        .map(|at| at.x as usize + at.y as usize * layer + at.z as usize * row)
        .filter_map(|neighbour| light[neighbour])
        .min_by(|a, b| a.w.total_cmp(&b.w))
}

fn encode(light: Vec4) -> [u8; 4] {
    let direction: Vec3 = light.xyz() / light.w.max(1e-6);
    let bytes = (direction * 0.5 + 0.5).extend(light.w.sqrt()) * 255.0;
    bytes.round().to_array().map(|value| value as u8)
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, UVec3};

    use super::*;
    use crate::base::yaw_rotation;
    use crate::content::Content;

    /// Returns the mean light and its direction along the middle of a hut whose +Z side is `front`.
    fn across_hut(front: &str) -> Vec<(f32, f32)> {
        let content = Content::shared();
        let wall = |yaw: f32| {
            Affine3A::from_quat(yaw_rotation(yaw)) * Affine3A::from_translation(Vec3::Z * 2.0)
        };
        let mut pieces = vec![("wood_floor", Affine3A::IDENTITY), (front, wall(0.0))];
        pieces.push(("wood_roof", Affine3A::from_translation(Vec3::Y * 3.2)));
        pieces.extend([90.0, 180.0, 270.0].map(|yaw| ("wood_wall", wall(yaw))));
        let into_grid = Affine3A::from_translation(Vec3::new(10.0, 2.0, 10.0))
            * Affine3A::from_scale(Vec3::splat(2.5));
        let models = pieces.iter().map(|(id, place)| (&content.models[*id], into_grid * *place));
        let grid = solve(&VoxelWalls::new(UVec3::new(21, 14, 21), models));
        let decode = |[_, _, z, root]: [u8; 4]| {
            ((f32::from(root) / 255.0).powi(2), f32::from(z) / 127.5 - 1.0)
        };
        (0..21).map(|z| decode(grid.voxels[10 + 21 * (z + 21 * 6)])).collect()
    }

    #[test]
    fn a_sealed_hut_is_black_up_to_its_walls_and_the_air_around_it_is_bright() {
        let light = across_hut("wood_wall");
        assert!(light[5..=15].iter().all(|(mean, _)| *mean == 0.0), "{light:?}");
        assert!(light[3].0 > 0.6 && light[17].0 > 0.6, "{light:?}");
    }

    #[test]
    fn a_room_darkens_toward_its_floor_of_thin_boards() {
        let into_grid = Affine3A::from_translation(Vec3::new(13.0, 3.0, 10.0))
            * Affine3A::from_scale(Vec3::splat(2.5));
        let cottage = (&Content::shared().models["cottage"], into_grid);
        let grid = solve(&VoxelWalls::new(UVec3::new(27, 22, 21), [cottage].into_iter()));
        let [under_floor, at_floor, above] =
            [3, 4, 5].map(|y| grid.voxels[13 + 27 * (8 + 21 * y)][3]);
        assert!(under_floor <= at_floor && at_floor < above, "{under_floor} {at_floor} {above}");
    }

    #[test]
    fn light_comes_from_a_window_and_falls_off_from_it() {
        let light = across_hut("wood_window");
        assert!(light[7..=14].is_sorted_by(|a, b| a.0 < b.0), "{light:?}");
        assert!(light[14].0 > 3.0 * light[7].0 && light[7].0 > 0.005, "{light:?}");
        assert!(light[12].1 > 0.3, "{light:?}");
    }
}
