//! The course's animated scenery: checkpoint beacons, the boss, and an earthquake's falling debris.

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::bodies::DressedBody;
use super::costume::CostumeLayer;
use super::{FrameContext, ModelCatalog};
use crate::base::{Rng, TICK_SECONDS, yaw_rotation};
use crate::content::map::CourseDef;
use crate::render::{EffectSprite, EntityId, SpriteShape, ViewportFrame};
use crate::sim::{Actor, ActorSpawnKind, CourseRun, Footwork, ZombieKind};

const BOSS_SCALE: f32 = 4.2;
/// The boss stands this many metres behind the line at which it catches a player, and behind the
/// plane of play.
const BOSS_OFFSET: Vec3 = Vec3::new(-2.6, 0.0, -1.0);
const SWING_SECONDS: f64 = 1.7;
const DEBRIS_COUNT: u64 = 60;
const BEACON_AHEAD: Vec4 = Vec4::new(2.4, 0.9, 0.15, 0.0);
const BEACON_REACHED: Vec4 = Vec4::new(0.4, 2.2, 0.4, 0.0);

pub fn add_to_frame(
    context: &FrameContext,
    catalog: &ModelCatalog,
    frame: &mut ViewportFrame,
) -> Option<()> {
    let course = context.client.space.layout.map.course.as_ref()?;
    let run = context.client.pawn().course_run?;
    for (index, checkpoint) in course.checkpoints.0.iter().enumerate() {
        let foot = checkpoint.extend(-2.0);
        frame
            .entities
            .add(EntityId::new("checkpoint", index))
            .extend(catalog.instances("checkpoint", Affine3A::from_translation(foot)));
        let color = if index <= run.checkpoint.into() { BEACON_REACHED } else { BEACON_AHEAD };
        frame.sprites.push(EffectSprite {
            shape: SpriteShape::Glow,
            position: foot + Vec3::new(0.0, 3.7, 0.3),
            radius: 0.8,
            color,
            heat: 0.0,
        });
    }
    add_quake_debris(context, frame);
    add_boss(course, run, context, catalog, frame);
    Some(())
}

fn add_quake_debris(context: &FrameContext, frame: &mut ViewportFrame) {
    let camera = context.camera.side;
    for index in 0..(DEBRIS_COUNT as f32 * camera.quake) as u64 {
        let cycles = context.seconds * 1.3 + index as f64 / DEBRIS_COUNT as f64;
        let mut rng = Rng::keyed(&[index, cycles as u64]);
        let age = cycles.fract() as f32;
        // Debris wraps round the camera, so that it falls straight while the view scrolls.
        let x = (rng.unit() * 40.0 - camera.position.x).rem_euclid(40.0) - 20.0;
        let position = Vec3::new(
            camera.position.x + x,
            camera.position.y + 6.0 - 12.0 * age * age,
            rng.between(-2.0, 3.0),
        );
        let color = (frame.view.lighting.sky_light * 0.6).extend(1.0);
        frame.sprites.push(EffectSprite {
            shape: SpriteShape::Streak { tail: position + Vec3::Y * 0.5 },
            position,
            radius: 0.07,
            color,
            heat: 0.0,
        });
    }
}

/// The boss walks in from off screen, and lies fallen where the chase ends.
fn add_boss(
    course: &CourseDef,
    run: CourseRun,
    context: &FrameContext,
    catalog: &ModelCatalog,
    frame: &mut ViewportFrame,
) {
    let Some(chase) = &course.chase else { return };
    let past_the_end = context.client.interpolated_pawn(context.blend).figure.position.x
        - (chase.x.1 - CourseRun::HALF_VIEW);
    let scroll = run.scroll.map(|x| x - chase.speed * TICK_SECONDS * (1.0 - context.blend));
    let x = match scroll {
        Some(x) => x,
        None if past_the_end > 0.0 => chase.x.1,
        None => return,
    };
    let entrance = (1.0 - (x - chase.x.0) / 15.0).max(0.0).powi(2) * 12.0;
    let feet = (Vec3::X * (x - CourseRun::HALF_VIEW - entrance) + BOSS_OFFSET)
        .with_y(context.client.space.terrain_under(Vec3::X * x).0);
    // The boss walks at its natural size, in a space of its own.
    let mut boss = Actor::spawned(
        ActorSpawnKind::Zombie(ZombieKind::Brute),
        &context.client.content,
        Vec3::ZERO,
        0.0,
    );
    let fallen = f32::from(scroll.is_none());
    if scroll.is_some() {
        boss.gait.speed = chase.speed / BOSS_SCALE;
        boss.gait.phase = x / chase.speed * boss.stride().cadence;
        boss.swing = (context.seconds / SWING_SECONDS).fract() as f32;
    }
    let skeleton = boss.pose(&Footwork::on_level_ground(&boss.stride())).skeleton();
    let rotation = yaw_rotation(105.0) * Quat::from_rotation_x(1.7 * fallen);
    let transform =
        Affine3A::from_scale_rotation_translation(Vec3::splat(BOSS_SCALE), rotation, feet);
    let body = DressedBody::new(catalog, &[CostumeLayer::plain(&chase.boss)], &skeleton, transform);
    body.add_instances(
        Vec3::ONE,
        0.0,
        frame.entities.add_skinned(EntityId::new("boss", ()), body.pose(), true),
    );
}
