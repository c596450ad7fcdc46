use std::path::Path;

use glam::{Affine3A, Vec3};
use strum::VariantArray;

use super::coverage::{BodyRegion, BodySamples, is_inside};
use super::ragdoll::{Blow, Ragdoll};
use super::skins::weights_of;
use crate::base::{AssetFolder, Rng};
use crate::content::model::{Model, ModelFace, PartLod};
use crate::content::{Bone, Content, ContentSource};
use crate::sim::testing::{PawnFixture, ledge};
use crate::sim::{
    CollisionSpace, Ray, SkeletonPose, ZombieKind, random_player_poses, random_zombie,
};

/// Returns the faces of one LOD as the vertex shader places them.
fn skinned(model: &Model, lod: PartLod, joints: &[Affine3A]) -> Vec<ModelFace> {
    let shown = model.faces.iter().filter(|face| face.lod == PartLod::Always || face.lod == lod);
    let pose = |face: &ModelFace| {
        let mut posed = face.clone();
        for (index, vertex) in posed.vertices.iter_mut().enumerate() {
            vertex.position = weights_of(face, index).skin_point(vertex.position, joints);
        }
        posed
    };
    shown.map(pose).collect()
}

fn distance_to_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let normal = (b - a).cross(c - a).normalize_or_zero();
    let edges = [(a, b), (b, c), (c, a)];
    if edges.iter().all(|(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal).abs();
    }
    edges
        .map(|(from, to)| point.distance(nearest_on_segment(point, from, to)))
        .into_iter()
        .fold(f32::MAX, f32::min)
}

fn nearest_on_segment(point: Vec3, from: Vec3, to: Vec3) -> Vec3 {
    from.lerp(
        to,
        ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0),
    )
}

/// Returns the furthest that a drawn vertex is outside every hit zone, and that a hit zone is outside what is drawn.
fn disagreement(faces: &[ModelFace], skeleton: &SkeletonPose, rng: &mut Rng) -> [(f32, String); 2] {
    let capsules: Vec<_> = skeleton.hit_capsules().map(|it| (it, it.transform.inverse())).collect();
    let outside_zones = |point: Vec3| {
        let distances = capsules.iter().map(|(capsule, inverse)| {
            let local = inverse.transform_point3(point);
            let axis = nearest_on_segment(local, capsule.ends[0], capsule.ends[1]);
            point.distance(
                capsule.transform.transform_point3(axis + (local - axis).clamp_length_max(1.0)),
            )
        });
        distances.fold(f32::MAX, f32::min)
    };
    let vertices = faces.iter().flat_map(|face| face.positions().map(move |point| (point, face)));
    let drawn = vertices
        .map(|(point, face)| (outside_zones(point), face))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap();

    let all: Vec<&ModelFace> = faces.iter().collect();
    let mut zone = (0.0, String::new());
    for (capsule, _) in &capsules {
        let direction = rng.in_cube().normalize();
        let along = if rng.unit() < 0.5 { rng.unit().round() } else { rng.unit() };
        let point = capsule
            .transform
            .transform_point3(capsule.ends[0].lerp(capsule.ends[1], along) + direction);
        let near = faces.iter().filter(|face| face.vertices[0].position.distance(point) < 0.6);
        let triangles = near.flat_map(|face| {
            (2..face.vertices.len())
                .map(|index| [0, index - 1, index].map(|it| face.vertices[it].position))
        });
        let distance = triangles
            .map(|triangle| distance_to_triangle(point, triangle))
            .fold(f32::MAX, f32::min);
        if distance > zone.0 && !is_inside(point, &all) {
            zone = (distance, format!("{:?} {:?}", capsule.zone, capsule.ends));
        }
    }
    [(drawn.0, format!("{:?} {:?}", drawn.1.joint, drawn.1.color)), zone]
}

#[test]
fn in_a_thousand_poses_drawn_limbs_and_hit_zones_agree_within_five_centimetres() {
    let content = Content::shared();
    let mut rng = Rng::keyed(&[5]);
    let players = random_player_poses(550, 5)
        .into_iter()
        .enumerate()
        .map(|(index, pose)| (["body", "person"][index % 2], pose));
    let kinds = [
        ("zombie", ZombieKind::Walker),
        ("zombie_runner", ZombieKind::Runner),
        ("zombie_brute", ZombieKind::Brute),
        ("zombie_screamer", ZombieKind::Screamer),
        ("zombie_spitter", ZombieKind::Spitter),
        ("zombie_climber", ZombieKind::Climber),
    ];
    let zombies = kinds
        .into_iter()
        .cycle()
        .take(450)
        .map(|(model, kind)| (model, random_zombie(kind, &mut rng).settled_skeleton()));
    let poses: Vec<_> = players.chain(zombies).collect();
    let mut worst = std::collections::BTreeMap::new();
    for (index, (model, skeleton)) in poses.iter().enumerate() {
        let lod = if index % 4 == 0 { PartLod::Far } else { PartLod::Near };
        let faces =
            skinned(&content.models[*model], lod, &skeleton.skin_joints(Affine3A::IDENTITY));
        for (way, found) in
            ["drawn", "zone"].into_iter().zip(disagreement(&faces, skeleton, &mut rng))
        {
            let known = worst.entry((*model, lod, way)).or_insert(found.clone());
            if found.0 > known.0 {
                *known = found;
            }
        }
    }
    worst.iter().for_each(|entry| println!("{entry:?}"));
    assert!(worst.values().all(|(metres, _)| *metres < 0.05));
}

/// The mod's garments are the first release's own, which are rigid.
fn content_with_rigid_garments() -> Content {
    let mods = ContentSource::mods_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mods"));
    Content::load(&ContentSource::base(AssetFolder::built_in_assets()), &mods).unwrap()
}

#[test]
fn a_garment_hides_the_regions_that_it_encloses_and_no_others() {
    use BodyRegion::*;
    let content = content_with_rigid_garments();
    let samples = BodySamples::of(&content.models["body"]);
    for (garment, expected) in [
        ("field_jacket", &[Torso, Shoulders, Arms][..]),
        ("t_shirt", &[Torso, Shoulders]),
        ("jeans", &[Pelvis, UpperThighs, Thighs, Shins, Feet]),
        ("cargo_shorts", &[Pelvis, UpperThighs, Thighs, Feet]),
    ] {
        for model in [garment.to_owned(), format!("rigid_{garment}")] {
            let covered = samples.covered_by(&content.models[&model]);
            let found: Vec<_> = BodyRegion::VARIANTS
                .iter()
                .copied()
                .filter(|region| covered.contains(*region))
                .collect();
            assert_eq!(found, expected, "{model}");
        }
    }
    assert_eq!(samples.covered_by(&content.models["daypack"]), Default::default());
}

/// Names the limb that a face belongs to. An arm that brushes a vest is not under it.
fn limb_of(face: &ModelFace) -> String {
    let joint = face.joint.as_deref().unwrap_or_default();
    let (bone, side) = joint.rsplit_once('_').unwrap_or((joint, ""));
    match bone {
        "trunk" | "hips" | "chest" => "trunk".to_owned(),
        "whole_arm" | "arm" | "forearm" | "hand" => format!("arm {side}"),
        "whole_leg" | "thigh" | "shin" | "foot" => format!("leg {side}"),
        _ => bone.to_owned(),
    }
}

#[test]
fn no_garment_shows_skin_through_it_in_any_stance() {
    /// Skin this near an opening may slide out of it.
    const HEM: f32 = 0.03;
    let content = content_with_rigid_garments();
    let body = &content.models["body"];
    let samples = BodySamples::of(body);
    let poses: Vec<_> = random_player_poses(120, 9)
        .iter()
        .step_by(5)
        .map(|pose| pose.skin_joints(Affine3A::IDENTITY))
        .collect();
    let at_rest = [Affine3A::IDENTITY; crate::content::SkinJoint::COUNT];
    let points = |face: &ModelFace| {
        let corners: Vec<Vec3> = face.positions().collect();
        let middles = (2..corners.len())
            .map(|index| (corners[0] + corners[index - 1] + corners[index]) / 3.0);
        middles.chain(face.positions()).collect::<Vec<_>>()
    };
    // Trousers are only ever a part of a garment, which adds boots.
    let is_worn = |id: &str| {
        !["body", "person_head", "person_hands", "person", "dummy", "person_trousers"].contains(&id)
            && !id.starts_with("zombie")
    };
    let mut checked = 0;
    let mut failures = std::collections::BTreeSet::new();
    for lod in [PartLod::Near, PartLod::Far] {
        let skin = skinned(body, lod, &at_rest);
        let posed_skins: Vec<_> = poses.iter().map(|joints| skinned(body, lod, joints)).collect();
        for (id, garment) in
            content.models.iter().filter(|(id, model)| model.is_person() && is_worn(id))
        {
            let covered = samples.covered_by(garment);
            let cloth = skinned(garment, lod, &at_rest);
            let limbs: Vec<String> = cloth.iter().map(limb_of).collect();
            let is_under = |point: Vec3, limb: &str, cloth: &[ModelFace]| {
                let own: Vec<_> = cloth
                    .iter()
                    .zip(&limbs)
                    .filter(|(_, its)| *its == limb)
                    .map(|(face, _)| face)
                    .collect();
                is_inside(point, &own)
            };
            // Only drawn skin that is well under the garment at rest has to stay under it.
            let mut under = Vec::new();
            for (index, face) in skin.iter().enumerate() {
                let limb = limb_of(face);
                if limbs.contains(&limb)
                    && BodyRegion::of(face).is_some_and(|region| !covered.contains(region))
                {
                    for (corner, point) in points(face).into_iter().enumerate() {
                        let nudges = [
                            Vec3::splat(0.002),
                            Vec3::splat(-0.002),
                            Vec3::Y * HEM,
                            Vec3::NEG_Y * HEM,
                        ];
                        if nudges.iter().all(|nudge| is_under(point + nudge, &limb, &cloth)) {
                            under.push((index, corner, limb.clone()));
                        }
                    }
                }
            }
            for (joints, posed_skin) in poses.iter().zip(&posed_skins).filter(|_| !under.is_empty())
            {
                let cloth = skinned(garment, lod, joints);
                for (index, corner, limb) in &under {
                    checked += 1;
                    if !is_under(points(&posed_skin[*index])[*corner], limb, &cloth) {
                        failures.insert(format!(
                            "{id} {lod:?} {limb} at {:.2}",
                            points(&skin[*index])[*corner]
                        ));
                    }
                }
            }
        }
    }
    assert!(failures.is_empty() && checked > 10_000, "{failures:#?}");
}

fn ragdoll(seed: u64, position: Vec3, velocity: Vec3, space: &CollisionSpace) -> Ragdoll {
    let mut rng = Rng::keyed(&[seed]);
    let kind = [ZombieKind::Walker, ZombieKind::Runner, ZombieKind::Brute][seed as usize % 3];
    let mirror =
        Affine3A::from_scale(Vec3::ONE.with_x(if seed.is_multiple_of(2) { 1.0 } else { -1.0 }));
    let blow = Blow { point: Some(position + Vec3::Y * 1.3), velocity };
    let skeleton = random_zombie(kind, &mut rng).settled_skeleton();
    let mut ragdoll = Ragdoll::new(
        &skeleton,
        Affine3A::from_translation(position) * mirror,
        Vec3::ZERO,
        blow,
        rng,
    );
    ragdoll.untangle(space);
    ragdoll
}

fn joints_of(ragdoll: &Ragdoll) -> Vec<Vec3> {
    let (pose, transform) = ragdoll.pose();
    let skeleton = pose.skeleton();
    Bone::VARIANTS.iter().map(|bone| transform.transform_point3(skeleton.pivot(*bone))).collect()
}

#[test]
fn a_ragdoll_falls_the_way_that_it_was_struck_and_comes_to_rest_on_the_ground() {
    let space = &PawnFixture::empty().space;
    for seed in 0..24 {
        let direction = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z][seed as usize / 6];
        let mut ragdoll = ragdoll(seed, Vec3::ZERO, direction * 2.6, space);
        ragdoll.advance(5.0, space);
        let joints = joints_of(&ragdoll);
        assert!(
            ragdoll.is_asleep() && joints[Bone::Chest as usize].dot(direction) > 0.2,
            "{seed}: {}",
            ragdoll.position()
        );
        // Nothing is higher than a shoulder of somebody who lies on their side.
        let width = 2.0 * ragdoll.pose().0.physique.offset(Bone::Chest, Bone::ArmRight.pivot()).x;
        assert!(
            joints.iter().all(|joint| (-0.03..width + 0.15).contains(&joint.y)),
            "{seed}: {joints:?}"
        );
    }
}

#[test]
fn a_ragdoll_settles_on_stairs_and_floats_in_water() {
    let treads: Vec<_> =
        (1..20u8).map(f32::from).map(|step| ledge(0.32 * step, 0.2 * step)).collect();
    let space = &PawnFixture::with_blocks(&treads).space;
    for seed in 0..12 {
        let mut on_stairs = ragdoll(seed, Vec3::new(0.0, 3.25, -5.0), Vec3::Z * 2.0, space);
        on_stairs.advance(8.0, space);
        assert!(on_stairs.is_asleep(), "{seed}");
        for joint in joints_of(&on_stairs) {
            let tread = space
                .cast_ray(Ray { origin: joint.with_y(9.0), direction: Vec3::NEG_Y }, 10.0)
                .unwrap()
                .point
                .y;
            assert!((-0.2..0.95).contains(&(joint.y - tread)), "{seed}: {joint} over {tread}");
        }
        // The range's pool is over 4 m deep, and its surface is at −0.3.
        let mut afloat = ragdoll(seed, Vec3::new(18.0, 1.0, 80.0), Vec3::X, space);
        afloat.advance(10.0, space);
        assert!((afloat.position().y + 0.3).abs() < 0.2, "{seed}: {}", afloat.position());
    }
}
