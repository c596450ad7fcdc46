use super::*;
use crate::base::Srgb;
use crate::profile::GeometryCategory;
use crate::render::{
    EnvironmentLighting, Mesh, MeshGeometry, MeshId, MeshMaterial, MeshVertex, ShadingModel,
    StaticScene,
};

const HOME: Vec3 = Vec3::new(400.0, 20.0, -300.0);

/// The medium cascades, over a world of one triangle a metre across.
struct CascadeTestScene {
    cascades: CascadedShadowMaps,
    meshes: MeshRegistry,
    mesh: MeshId,
    frame: Frame,
}

impl CascadeTestScene {
    fn new(sway: f32) -> Self {
        let mut static_scene = StaticScene::default();
        let mut geometry = MeshGeometry::default();
        let look = MeshVertex::new(Vec3::Y, Srgb([0; 3]), ShadingModel::Matte, 0.0);
        geometry.push_polygon(
            [Vec3::ZERO, Vec3::Z, Vec3::X].map(|position| look.at(position, 1.0, sway)),
        );
        let mesh = static_scene.add_mesh(Mesh::with_one_lod(
            "it",
            GeometryCategory::Props,
            geometry,
            MeshMaterial::VertexColored,
        ));
        let mut scene = Self {
            cascades: CascadedShadowMaps::default(),
            meshes: MeshRegistry::new(&static_scene).0,
            mesh,
            frame: Frame::default(),
        };
        assert_eq!(scene.look(Vec3::ZERO, 0.0, 0.0), [ShadowDirtyRegion::All; 2]);
        scene
    }

    fn look(&mut self, step: Vec3, yaw: f32, sun_turn: f32) -> [ShadowDirtyRegion; 2] {
        let key_direction = Quat::from_rotation_y(sun_turn) * Vec3::new(0.36, 0.8, 0.48);
        let lighting = EnvironmentLighting { key_direction, ..Default::default() };
        let rotation = Quat::from_rotation_y(yaw);
        self.frame.view =
            RenderView { position: HOME + step, rotation, lighting, ..Default::default() };
        self.cascades.update(&self.frame, ShadowQuality::Medium, &self.meshes);
        [0, 1].map(|index| self.cascades.cascades[index].unwrap().dirty)
    }

    /// Where the point `ahead` metres north of `HOME` falls in the second cascade.
    fn clip(&self, ahead: f32) -> Vec3 {
        let cascade = self.cascades.cascades[1].unwrap();
        self.cascades.projections(&cascade)[0]
            .project_point3(HOME + Vec3::NEG_Z * ahead - cascade.view.position)
    }
}

const KEPT: ShadowDirtyRegion = ShadowDirtyRegion::Tiles(ShadowTileMask::NONE);

fn slip_in_texels(step: Vec3, sun_turn: f32) -> f32 {
    let mut scene = CascadeTestScene::new(0.0);
    let before = scene.clip(20.0);
    assert_eq!(scene.look(step, 0.6, sun_turn)[1], ShadowDirtyRegion::All);
    let moved: Vec2 = (scene.clip(20.0) - before).truncate() * 512.0;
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
    let mut scene = CascadeTestScene::new(0.0);
    assert_eq!(scene.look(Vec3::NEG_Z * 6.0, 0.0, 0.0)[1], KEPT);
    let point = scene.clip(86.0);
    assert!(point.truncate().abs().max_element() < 1.0 && (0.0..1.0).contains(&point.z), "{point}");
}

#[test]
fn maps_are_kept_while_the_eye_turns_or_steps_and_wind_redraws_only_the_nearest() {
    let mut still = CascadeTestScene::new(0.0);
    assert_eq!(still.look(Vec3::X * 0.5, 2.0, 1e-4), [KEPT; 2]);
    assert_eq!(still.look(Vec3::X * 4.0, 2.0, 1e-4), [ShadowDirtyRegion::All, KEPT]);
    assert_eq!(
        CascadeTestScene::new(0.1).look(Vec3::ZERO, 0.0, 0.0),
        [ShadowDirtyRegion::All, KEPT]
    );
}

#[test]
fn a_body_that_moves_or_goes_makes_stale_where_it_was_and_where_it_is_and_nowhere_else() {
    let mut scene = CascadeTestScene::new(0.0);
    let mut stale_after = |x: Option<f32>| {
        let body =
            |x: f32| MeshInstance::new(scene.mesh, Affine3A::from_translation(HOME + Vec3::X * x));
        scene.frame.dynamic_instances = x.into_iter().map(body).collect();
        scene.look(Vec3::ZERO, 0.0, 0.0);
        [-40.0, 0.0, 40.0].map(|x| {
            let point = HOME + Vec3::new(x + 0.3, 0.0, 0.3);
            scene
                .cascades
                .is_dirty(&scene.cascades.cascades[1].unwrap(), Aabb { min: point, max: point })
        })
    };
    assert_eq!(stale_after(Some(-40.0)), [true, false, false]);
    assert_eq!(stale_after(Some(-40.0)), [false; 3]);
    assert_eq!(stale_after(Some(40.0)), [true, false, true]);
    assert_eq!(stale_after(None), [false, false, true]);
}

#[test]
fn runs_of_tiles_reach_both_edges_of_a_row_and_no_further() {
    let mut tiles = ShadowTileMask::NONE;
    tiles.mark([Vec2::new(-3.0, 0.0), Vec2::new(0.02, 0.01)]);
    tiles.mark([Vec2::new(0.97, 0.0), Vec2::new(7.0, 0.02)]);
    tiles.mark([Vec2::splat(1.5), Vec2::splat(2.0)]);
    assert_eq!(tiles.runs().collect::<Vec<_>>(), [0..2, 62..64, 126..128]);
}
