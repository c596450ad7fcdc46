use super::*;
use crate::render::RenderView;

fn lamp(position: Vec3) -> PunctualLight {
    PunctualLight::point(position, Vec3::ONE, 4.0, LightMobility::Fixed)
}

/// The eye is at the origin and looks along −Z.
fn frame_with(lights: impl IntoIterator<Item = PunctualLight>) -> ViewportFrame {
    let view = RenderView { tan_half_fov: 1.0, ..Default::default() };
    ViewportFrame { size: [100, 100], view, lights: Vec::from_iter(lights), ..Default::default() }
}

fn row(count: i16) -> impl Iterator<Item = PunctualLight> {
    (0..count).map(|index| lamp(Vec3::NEG_Z * (f32::from(index) * 10.0 + 5.0)))
}

#[test]
fn still_lamps_are_drawn_once_and_again_only_where_something_moves() {
    for (quality, faces_for_a_body) in [(LampShadowQuality::Walls, 0), (LampShadowQuality::High, 1)]
    {
        let (mut cache, frame) = (LampShadowCache::default(), frame_with(row(3)));
        let mut jobs_after = |change: Option<bool>| {
            let center = Vec3::new(3.0, 0.0, -5.0);
            if let Some(is_wall) = change {
                cache.mark_changed(Aabb { min: center - 0.5, max: center + 0.5 }, is_wall);
            }
            cache.update(&frame, quality);
            assert_eq!(cache.lights.len(), 3);
            cache.jobs.len()
        };
        // Only the first lamp is near enough for a fine map.
        assert_eq!(jobs_after(None), 4 * 6);
        assert_eq!(jobs_after(None), 0);
        assert_eq!(jobs_after(Some(false)), faces_for_a_body);
        assert_eq!(jobs_after(Some(true)), 2);
    }
}

#[test]
fn lamps_that_come_on_together_keep_to_the_budget_and_none_shines_before_it_has_a_map() {
    let mut cache = LampShadowCache::default();
    cache.update(&frame_with([]), LampShadowQuality::Ultra);
    let frame = frame_with(row(40));
    for lit in 1..=40 {
        cache.update(&frame, LampShadowQuality::Ultra);
        assert!(cache.jobs.len() <= FIXED_BUDGET + PROMOTION_BUDGET);
        assert_eq!(cache.lights.len(), lit);
    }
}

#[test]
fn a_flash_has_its_map_in_its_first_frame() {
    let mut cache = LampShadowCache::default();
    cache.update(&frame_with([]), LampShadowQuality::Walls);
    let flash = PunctualLight { mobility: LightMobility::Flash, ..lamp(Vec3::NEG_Z * 900.0) };
    cache.update(&frame_with(row(40).chain([flash])), LampShadowQuality::Walls);
    assert!(cache.lights.iter().any(|it| it.light.position == flash.position));
}

#[test]
fn lights_behind_are_left_out_and_the_furthest_fade_out_before_they_are_dropped() {
    let behind = (1..300).map(|index| lamp(Vec3::Z * index as f32 * 10.0));
    let mut cache = LampShadowCache::default();
    cache.update(&frame_with(behind.chain(row(300))), LampShadowQuality::Walls);
    let (first, last) = (cache.lights[0].light, cache.lights[MAX_LIGHTS - 1].light);
    assert_eq!((first.position.z, last.position.z), (-5.0, -2555.0));
    assert!(first.color == Vec3::ONE && last.color.x < 0.05);
}

#[test]
fn no_two_faces_share_a_texel_of_the_atlas() {
    for quality in [LampShadowQuality::Walls, LampShadowQuality::Ultra] {
        let fine = (0..quality.fine_maps()).map(|index| AtlasSlot::fine(index, quality));
        let mut cells = std::collections::HashSet::new();
        for slot in (0..MAX_LIGHTS).map(AtlasSlot::coarse).chain(fine) {
            for face in FaceSet::lit_by(&lamp(Vec3::ZERO)).faces() {
                let ([x, y], side) = (slot.face_origin(face), slot.face_size / 64);
                assert!(
                    (0..side * side)
                        .all(|it| cells.insert([x / 64 + it % side, y / 64 + it / side]))
                );
                let [width, height] = atlas_size(quality);
                assert!(x + slot.face_size <= width && y + slot.face_size <= height);
            }
        }
    }
}
