use super::*;
use crate::base::Srgb;
use crate::profile::Kind;
use crate::render::{Geometry, Lighting, Material, Mesh, MeshId, Scenery, Style, Vertex};

const HOME: Vec3 = Vec3::new(400.0, 20.0, -300.0);

/// The medium cascades, over a world of one triangle a metre across.
struct Rig {
    cascades: Cascades,
    stock: Stock,
    mesh: MeshId,
    frame: Frame,
}

impl Rig {
    fn new(sway: f32) -> Self {
        let mut scenery = Scenery::default();
        let mut geometry = Geometry::default();
        let look = Vertex::painted(Vec3::Y, Srgb([0; 3]), Material::Matte, 0.0);
        geometry.polygon([Vec3::ZERO, Vec3::Z, Vec3::X].map(|it| look.at(it, 1.0, sway)));
        let mesh = scenery.add(Mesh::single("it", Kind::Props, geometry, Style::Painted));
        let mut rig = Self {
            cascades: Cascades::default(),
            stock: Stock::new(&scenery).0,
            mesh,
            frame: Frame::default(),
        };
        assert_eq!(rig.look(Vec3::ZERO, 0.0, 0.0), [Stale::All; 2]);
        rig
    }

    fn look(&mut self, step: Vec3, yaw: f32, sun_turn: f32) -> [Stale; 2] {
        let key_direction = Quat::from_rotation_y(sun_turn) * Vec3::new(0.36, 0.8, 0.48);
        let lighting = Lighting { key_direction, ..Default::default() };
        let rotation = Quat::from_rotation_y(yaw);
        self.frame.view = View { position: HOME + step, rotation, lighting, ..Default::default() };
        self.cascades.follow(&self.frame, Shadows::Medium, &self.stock);
        [0, 1].map(|index| self.cascades.all[index].unwrap().stale)
    }

    /// Where the point `ahead` metres north of `HOME` falls in the second cascade.
    fn clip(&self, ahead: f32) -> Vec3 {
        let cascade = self.cascades.all[1].unwrap();
        self.cascades.projections(&cascade)[0]
            .project_point3(HOME + Vec3::NEG_Z * ahead - cascade.view.position)
    }
}

const KEPT: Stale = Stale::Only(Tiles::NONE);

fn slip_in_texels(step: Vec3, sun_turn: f32) -> f32 {
    let mut rig = Rig::new(0.0);
    let before = rig.clip(20.0);
    assert_eq!(rig.look(step, 0.6, sun_turn)[1], Stale::All);
    let moved: Vec2 = (rig.clip(20.0) - before).truncate() * 512.0;
    moved.distance(moved.round())
}

#[test]
fn a_point_keeps_its_place_within_a_texel_as_the_camera_moves_and_turns() {
    assert!(slip_in_texels(Vec3::new(12.34, 1.7, -7.7), 0.0) < 0.01);
}

#[test]
fn a_moving_sun_does_not_sweep_the_grid_along_far_from_the_origin() {
    // 20 m from the centre this turn moves a point by a tenth of a texel, and 500 m away by three.
    assert!(slip_in_texels(Vec3::ZERO, 1.1e-3) < 0.15);
}

#[test]
fn the_last_cascade_holds_a_point_at_its_full_reach_even_from_the_edge_of_its_margin() {
    let mut rig = Rig::new(0.0);
    assert_eq!(rig.look(Vec3::NEG_Z * 6.0, 0.0, 0.0)[1], KEPT);
    let point = rig.clip(86.0);
    assert!(point.truncate().abs().max_element() < 1.0 && (0.0..1.0).contains(&point.z), "{point}");
}

#[test]
fn maps_are_kept_while_the_eye_turns_or_steps_and_wind_redraws_only_the_nearest() {
    let mut still = Rig::new(0.0);
    assert_eq!(still.look(Vec3::X * 0.5, 2.0, 1e-4), [KEPT; 2]);
    assert_eq!(still.look(Vec3::X * 4.0, 2.0, 1e-4), [Stale::All, KEPT]);
    assert_eq!(Rig::new(0.1).look(Vec3::ZERO, 0.0, 0.0), [Stale::All, KEPT]);
}

#[test]
fn a_body_that_moves_or_goes_makes_stale_where_it_was_and_where_it_is_and_nowhere_else() {
    let mut rig = Rig::new(0.0);
    let mut stale_after = |x: Option<f32>| {
        let body = |x: f32| Placed::new(rig.mesh, Affine3A::from_translation(HOME + Vec3::X * x));
        rig.frame.bodies = x.into_iter().map(body).collect();
        rig.look(Vec3::ZERO, 0.0, 0.0);
        [-40.0, 0.0, 40.0].map(|x| {
            let point = HOME + Vec3::new(x + 0.3, 0.0, 0.3);
            rig.cascades.is_stale(&rig.cascades.all[1].unwrap(), Bounds { min: point, max: point })
        })
    };
    assert_eq!(stale_after(Some(-40.0)), [true, false, false]);
    assert_eq!(stale_after(Some(-40.0)), [false; 3]);
    assert_eq!(stale_after(Some(40.0)), [true, false, true]);
    assert_eq!(stale_after(None), [false, false, true]);
}

#[test]
fn runs_of_tiles_reach_both_edges_of_a_row_and_no_further() {
    let mut tiles = Tiles::NONE;
    tiles.mark([Vec2::new(-3.0, 0.0), Vec2::new(0.02, 0.01)]);
    tiles.mark([Vec2::new(0.97, 0.0), Vec2::new(7.0, 0.02)]);
    tiles.mark([Vec2::splat(1.5), Vec2::splat(2.0)]);
    assert_eq!(tiles.runs().collect::<Vec<_>>(), [0..2, 62..64, 126..128]);
}
