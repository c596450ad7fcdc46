use glam::{Quat, Vec2};

use super::*;
use crate::render::{ScopeEffect, ScopeRendering};

const HOME: Vec3 = Vec3::new(400.0, 20.0, -300.0);
const TICK: f32 = 1.0 / 60.0;
/// The sun of a 48-minute day turns by this many radians in a tick.
const SUN_PER_TICK: f32 = std::f32::consts::TAU / (48.0 * 3600.0);

struct Scene {
    cascades: CascadedShadowMaps,
    frame: ViewportFrame,
    quality: ShadowQuality,
    has_wind: bool,
}

impl Scene {
    fn new(quality: ShadowQuality, has_wind: bool) -> Self {
        let mut scene =
            Self { cascades: Default::default(), frame: Default::default(), quality, has_wind };
        assert_eq!(scene.step(Vec3::ZERO, 0.0), [ShadowRedraw::Whole; 2]);
        scene
    }

    /// Runs a tick, and returns what the first two cascades draw.
    fn step(&mut self, offset: Vec3, sun_turn: f32) -> [ShadowRedraw; 2] {
        self.frame.seconds += TICK;
        self.frame.view.position = HOME + offset;
        self.frame.view.lighting.key_direction =
            Quat::from_rotation_x(sun_turn) * Vec3::new(0.36, 0.8, 0.48);
        self.cascades.update(&self.frame, self.quality, self.has_wind);
        [0, 1].map(|index| self.cascade(index).redraw)
    }

    fn cascade(&self, index: usize) -> ShadowCascade {
        self.cascades.cascades[index].unwrap()
    }

    /// Where the point `ahead` metres north of `HOME` falls in the second cascade.
    fn clip(&self, ahead: f32) -> Vec3 {
        let map = self.cascade(1).map;
        map.projections()[0].project_point3(HOME + Vec3::NEG_Z * ahead - map.view.position)
    }

    /// Returns how many columns of tiles this frame draws, besides the nearest cascade's.
    fn columns(&self) -> u32 {
        let others = self.cascades.cascades[1..].iter().flatten();
        let whole = others.filter(|cascade| cascade.redraw == ShadowRedraw::Whole).count() as u32;
        whole * TILES_PER_SIDE
            + self.cascades.refresh.as_ref().map_or(0, |refresh| refresh.columns.len() as u32)
    }
}

fn slip_in_texels(offset: Vec3, sun_turn: f32) -> f32 {
    let mut scene = Scene::new(ShadowQuality::Medium, false);
    let before = scene.clip(2.0);
    scene.step(offset, sun_turn);
    assert_eq!(scene.cascade(1).redraw, ShadowRedraw::Whole);
    let moved: Vec2 = (scene.clip(2.0) - before).truncate() * 512.0;
    moved.distance(moved.round())
}

#[test]
fn a_point_keeps_its_place_within_a_texel_as_the_camera_moves() {
    assert!(slip_in_texels(Vec3::new(12.34, 1.7, -7.7), 0.0) < 0.01);
}

#[test]
fn a_moving_sun_does_not_sweep_the_grid_along_far_from_the_origin() {
    // 2 m from the centre this turn moves a point by a sixth of a texel, and 500 m away by forty.
    assert!(slip_in_texels(Vec3::ZERO, 0.014) < 0.25);
}

#[test]
fn the_last_cascade_holds_a_point_at_its_full_reach_even_from_the_edge_of_its_margin() {
    let mut scene = Scene::new(ShadowQuality::Medium, false);
    assert_eq!(scene.step(Vec3::NEG_Z * 6.0, 0.0)[1], ShadowRedraw::Tiles);
    let point = scene.clip(86.0);
    assert!(point.truncate().abs().max_element() < 1.0 && (0.0..1.0).contains(&point.z), "{point}");
}

#[test]
fn nothing_is_drawn_while_nothing_moves_and_wind_redraws_only_the_nearest() {
    let mut still = Scene::new(ShadowQuality::Medium, false);
    assert_eq!(still.step(Vec3::ZERO, 0.0), [ShadowRedraw::Tiles; 2]);
    assert_eq!((still.columns(), still.cascade(0).dirty), (0, ShadowTileMask::NONE));
    let windy = Scene::new(ShadowQuality::Medium, true).step(Vec3::ZERO, 0.0);
    assert_eq!(windy, [ShadowRedraw::Whole, ShadowRedraw::Tiles]);
}

#[test]
fn under_a_moving_sun_a_walker_or_a_sprinter_gets_a_small_share_of_a_map_in_each_frame() {
    for &quality in &[ShadowQuality::Medium, ShadowQuality::High, ShadowQuality::Ultra] {
        for speed in [0.0, 4.5, 7.5] {
            let mut scene = Scene::new(quality, true);
            for tick in 1..1200 {
                scene.step(Vec3::X * speed * TICK * tick as f32, SUN_PER_TICK * tick as f32);
                assert!(
                    scene.columns() <= TILES_PER_SIDE / 4,
                    "{quality} at {speed} m/s, tick {tick}"
                );
                let mut layers: Vec<u32> =
                    scene.cascades.cascades.iter().flatten().map(|it| it.map.layer).collect();
                for cascade in scene.cascades.cascades.iter().flatten() {
                    let staleness =
                        cascade.map.staleness(&cascade.wanted, scene.cascades.toward_light);
                    assert!(staleness < 1.5, "{quality} at {speed} m/s, tick {tick}");
                }
                layers.sort_unstable();
                assert!(
                    layers.is_sorted_by(|a, b| a < b)
                        && layers.iter().all(|layer| *layer < scene.cascades.layers)
                );
            }
        }
    }
}

#[test]
fn a_scopes_first_map_is_spread_over_the_time_that_its_lens_is_dark() {
    let mut scene = Scene::new(ShadowQuality::High, true);
    let lens =
        RenderView { focus: Some(HOME + Vec3::X * 300.0), tan_half_fov: 0.1, ..scene.frame.view };
    scene.frame.scope = Some(ScopeEffect {
        rendering: ScopeRendering::Dual(lens),
        strength: 0.1,
        eye_box_narrowing: 0.0,
        glass: None,
        eye_box: Vec2::ZERO,
    });
    let mut columns = Vec::new();
    while scene.cascades.cascades[FOCUS_CASCADE].is_none() {
        scene.step(Vec3::ZERO, 0.0);
        columns.push(scene.columns());
    }
    assert_eq!((columns.len(), columns.iter().sum::<u32>()), (8, TILES_PER_SIDE));
    assert_eq!(scene.cascade(FOCUS_CASCADE).redraw, ShadowRedraw::TilesAndEntities);
}

#[test]
fn a_body_that_moves_makes_stale_only_the_tiles_that_it_touches() {
    let mut scene = Scene::new(ShadowQuality::Medium, false);
    scene.step(Vec3::ZERO, 0.0);
    let body = |x: f32| Aabb::from_points([HOME + Vec3::X * x]).expanded(0.5);
    scene.cascades.mark_moved(body(-40.0));
    let region = scene.cascade(1).map.region(scene.cascade(1).dirty);
    assert_eq!([-40.0, 0.0, 40.0].map(|x| region.overlaps(body(x))), [true, false, false]);
}

#[test]
fn what_is_built_while_the_next_map_is_drawn_is_drawn_again_when_that_takes_over() {
    let mut scene = Scene::new(ShadowQuality::Medium, true);
    let wall = Aabb::from_points([HOME]).expanded(2.0);
    let mut ticks = (1..).map(|tick| SUN_PER_TICK * tick as f32);
    while scene.cascades.refresh.is_none() {
        scene.step(Vec3::ZERO, ticks.next().unwrap());
    }
    scene.cascades.mark_rebuilt(wall);
    while scene.step(Vec3::ZERO, ticks.next().unwrap())[1] != ShadowRedraw::TilesAndEntities {}
    assert!(scene.cascade(1).map.region(scene.cascade(1).dirty).overlaps(wall));
}

#[test]
fn runs_of_tiles_reach_both_edges_of_a_row_and_no_further() {
    let mut tiles = ShadowTileMask::NONE;
    tiles.mark([Vec2::new(-3.0, 0.0), Vec2::new(0.02, 0.01)]);
    tiles.mark([Vec2::new(0.97, 0.0), Vec2::new(7.0, 0.02)]);
    tiles.mark([Vec2::splat(1.5), Vec2::splat(2.0)]);
    assert_eq!(tiles.runs().collect::<Vec<_>>(), [0..2, 62..64, 126..128]);
}
