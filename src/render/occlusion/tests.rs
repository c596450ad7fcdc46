use glam::{Affine3A, Quat, Vec2, Vec3};
use proptest::prelude::*;

use super::*;
use crate::base::Srgb;
use crate::profile::GeometryCategory;
use crate::render::cull::Frustum;
use crate::render::mesh_registry::MeshRegistry;
use crate::render::scene_culler::ViewportContents;
use crate::render::vertex::WindSway;
use crate::render::view_uniform::{aspect_of, projection};
use crate::render::{
    Mesh, MeshGeometry, MeshInstance, MeshMaterial, MeshVertex, RenderView, ShadingModel, Size,
    StaticScene,
};

const SIZE: Size = [96, 54];
const WIND: WindSway = WindSway { bend: glam::Vec2::new(1.8, 0.9), phase: 0.35 };
const VIEW: fn() -> RenderView =
    || RenderView { tan_half_fov: 0.6, magnification: 1.0, ..Default::default() };

/// A square of side 2 that faces +Z, and whose top sways.
const CORNERS: [Vec3; 4] = [
    Vec3::new(-1.0, -1.0, 0.0),
    Vec3::new(1.0, -1.0, 0.0),
    Vec3::new(1.0, 1.0, 0.0),
    Vec3::new(-1.0, 1.0, 0.0),
];

fn sway(corner: Vec3) -> f32 {
    corner.y.max(0.0) * 0.5
}

fn square(at: Vec3, yaw: f32, size: f32) -> Affine3A {
    Affine3A::from_scale_rotation_translation(Vec3::splat(size), Quat::from_rotation_y(yaw), at)
}

/// Returns the indices of the squares that the culler keeps, in its order.
fn kept(squares: &[Affine3A], view: &RenderView) -> Vec<usize> {
    cull(squares, view).0
}

/// Returns what `kept` does, and the rows that are left open.
fn cull(squares: &[Affine3A], view: &RenderView) -> (Vec<usize>, u32) {
    let mut scene = StaticScene::default();
    let mut geometry = MeshGeometry::default();
    let template = MeshVertex::new(Vec3::Z, Srgb([0; 3]), ShadingModel::Matte, 0.0);
    geometry.push_polygon(CORNERS.map(|corner| template.at(corner, 1.0, sway(corner))));
    let mesh = scene.add_mesh(Mesh::with_one_lod(
        "square",
        GeometryCategory::Props,
        geometry,
        MeshMaterial::VertexColored,
    ));
    let numbered = |(index, square): (usize, &Affine3A)| MeshInstance {
        heat: index as f32,
        ..MeshInstance::new(mesh, *square)
    };
    scene.props = squares.iter().enumerate().map(numbered).collect();

    let mut culler = OcclusionCuller::default();
    let mut kept = Vec::new();
    let clip_from_eye = projection(view, aspect_of(SIZE));
    culler.budget = OcclusionBudget::Thorough;
    culler.begin(view, clip_from_eye, SIZE);
    let frustum = Frustum::new(view, clip_from_eye, 1.0);
    culler.for_each_visible(
        &MeshRegistry::new(&scene).0,
        &frustum,
        ViewportContents {
            frame: &crate::render::ViewportFrame { sway: WIND, ..Default::default() },
            tracker: &Default::default(),
        },
        |seen, _| kept.push(seen.instance.heat as usize),
    );
    (kept, culler.open_rows().unwrap())
}

/// Returns where `ray`, from the origin, hits the front of a triangle that is widened by `margin`.
fn intersect(ray: Vec3, [a, b, c]: [Vec3; 3], margin: f32) -> Option<f32> {
    let normal = (b - a).cross(c - a);
    let is_inside = [(a, b), (b, c), (c, a)]
        .iter()
        .all(|(from, to)| to.cross(*from).normalize().dot(ray) > -margin);
    (is_inside && normal.dot(a) < 0.0 && normal.dot(ray) < 0.0)
        .then(|| normal.dot(a) / normal.dot(ray))
}

/// Casts a ray through each pixel's centre, row by row, and returns the nearest square of each.
fn showing(squares: &[Affine3A], view: &RenderView) -> Vec<Option<usize>> {
    let triangles = |square: &Affine3A| {
        let [a, b, c, d] = CORNERS.map(|corner| {
            let still = square.transform_point3(corner);
            still + WIND.offset(still, corner.y) * sway(corner)
        });
        [[a, b, c], [a, c, d]]
    };
    let all: Vec<(usize, [Vec3; 3])> = squares
        .iter()
        .enumerate()
        .flat_map(|(index, square)| triangles(square).map(|triangle| (index, triangle)))
        .collect();
    let nearest = |pixel: u32| {
        let place = Vec2::new((pixel % SIZE[0]) as f32, (pixel / SIZE[0]) as f32) + 0.5;
        let offset = (place - Vec2::new(48.0, 27.0)) / 27.0 * view.tan_half_fov;
        let ray = (view.rotation * Vec3::new(offset.x, -offset.y, -1.0)).normalize();
        let hits = all
            .iter()
            .filter_map(|(index, triangle)| Some((intersect(ray, *triangle, 1e-5)?, *index)));
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    };
    (0..SIZE[0] * SIZE[1]).map(nearest).collect()
}

#[test]
fn a_wall_hides_what_is_behind_it_from_its_front_alone_and_the_rest_comes_from_near_to_far() {
    let scene = |yaw: f32| {
        [(-30.0, -60.0), (0.0, -60.0), (8.0, -12.0)]
            .map(|(x, z)| square(Vec3::new(x, 0.0, z), 0.0, 1.0))
            .into_iter()
            .chain([square(Vec3::NEG_Z * 20.0, yaw, 4.0)])
            .collect::<Vec<_>>()
    };
    assert_eq!(kept(&scene(0.0), &VIEW()), [2, 3, 0]);
    assert_eq!(kept(&scene(std::f32::consts::PI), &VIEW()).len(), 4);
}

#[test]
fn two_walls_hide_together_what_neither_hides_alone_unless_a_pixel_is_left_between_them() {
    let hides = |apart: f32| {
        let walls =
            [-1.0, 1.0].map(|side| square(Vec3::new(side * (4.0 + apart), 0.0, -20.0), 0.0, 4.0));
        !kept(&[walls[0], walls[1], square(Vec3::NEG_Z * 60.0, 0.0, 3.0)], &VIEW()).contains(&2)
    };
    // A pixel spans 0.44 m there, and the wind moves both walls nearly alike.
    assert!(hides(-0.3) && !hides(0.4));
}

#[test]
fn the_sky_is_left_open_down_to_the_lowest_row_that_shows_it() {
    let open_rows = |squares: &[Affine3A]| {
        let last_sky = showing(squares, &VIEW()).iter().rposition(Option::is_none).unwrap();
        let (_, rows) = cull(squares, &VIEW());
        assert_eq!(rows, last_sky as u32 / SIZE[0] + 1);
        rows
    };
    let wall = |x: f32| square(Vec3::new(x, -40.0, -20.0), 0.0, 40.0);
    assert!(open_rows(&[wall(0.0)]) < SIZE[1] * 2 / 3);
    assert_eq!(open_rows(&[wall(-42.0), wall(42.0)]), SIZE[1]);
}

proptest! {
    #![proptest_config(crate::base::seeded_cases(48))]

    #[test]
    fn nothing_that_would_show_in_even_one_pixel_is_culled(
        squares in prop::collection::vec((-25.0..25.0f32, -6.0..6.0f32, -60.0..4.0f32, -1.6..1.6f32, 0.3..5.0f32), 60),
        (yaw, pitch, roll) in (-0.6..0.6f32, -0.4..0.4f32, -0.4..0.4f32),
    ) {
        let squares: Vec<_> = squares.into_iter().map(|(x, y, z, yaw, size)| square(Vec3::new(x, y, z), yaw, size)).collect();
        let view = RenderView { rotation: Quat::from_euler(glam::EulerRot::YXZ, yaw, pitch, roll), ..VIEW() };
        let kept = kept(&squares, &view);
        for index in showing(&squares, &view).into_iter().flatten() {
            prop_assert!(kept.contains(&index), "square {index} shows");
        }
    }
}
