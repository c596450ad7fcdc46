//! What a course has that moves: the checkpoints' lights, the boss, and a quake's falling grit.

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::{FrameContext, ModelCatalog, entities};
use crate::base::{Rng, TICK_SECONDS, yaw_rotation};
use crate::content::map::CourseDef;
use crate::render::{EffectSprite, Frame, SpriteShape};
use crate::sim::{BodyPose, CourseRun, Gait};

const BOSS_SCALE: f32 = 4.2;
/// Metres behind the line at which it catches somebody, and behind the plane of play.
const BOSS_OFFSET: Vec3 = Vec3::new(-2.6, 0.0, -1.0);
const SWING_SECONDS: f64 = 1.7;
const DEBRIS_COUNT: u64 = 60;
/// Of a checkpoint: ahead, and reached.
const BEACONS: [Vec4; 2] = [Vec4::new(2.4, 0.9, 0.15, 0.0), Vec4::new(0.4, 2.2, 0.4, 0.0)];

pub fn add(context: &FrameContext, catalog: &ModelCatalog, frame: &mut Frame) -> Option<()> {
    let course = context.client.space.layout.map.course.as_ref()?;
    let run = context.client.pawn().course_run?;
    for (index, at) in course.checkpoints.0.iter().enumerate() {
        let foot = at.extend(-2.0);
        frame
            .dynamic_instances
            .extend(catalog.instances("checkpoint", Affine3A::from_translation(foot)));
        let color = BEACONS[usize::from(index <= run.checkpoint.into())];
        frame.sprites.push(EffectSprite {
            shape: SpriteShape::Glow,
            position: foot + Vec3::new(0.0, 3.7, 0.3),
            radius: 0.8,
            color,
            heat: 0.0,
        });
    }
    let shot = context.camera.side;
    frame.sprites.extend((0..(DEBRIS_COUNT as f32 * shot.quake) as u64).map(|index| {
        let lives = context.seconds * 1.3 + index as f64 / DEBRIS_COUNT as f64;
        let mut rng = Rng::keyed(&[index, lives as u64]);
        let age = lives.fract() as f32;
        // It wraps round the camera, so that it falls straight while the view goes by.
        let x = (rng.unit() * 40.0 - shot.position.x).rem_euclid(40.0) - 20.0;
        let position = Vec3::new(
            shot.position.x + x,
            shot.position.y + 6.0 - 12.0 * age * age,
            rng.between(-2.0, 3.0),
        );
        let color = (frame.view.lighting.sky_light * 0.6).extend(1.0);
        EffectSprite {
            shape: SpriteShape::Streak { tail: position + Vec3::Y * 0.5 },
            position,
            radius: 0.07,
            color,
            heat: 0.0,
        }
    }));
    add_boss(course, run, context, catalog, frame)
}

/// It comes in from off the screen, and lies where the chase ends.
fn add_boss(
    course: &CourseDef,
    run: CourseRun,
    context: &FrameContext,
    catalog: &ModelCatalog,
    frame: &mut Frame,
) -> Option<()> {
    let chase = course.chase.as_ref()?;
    let past_the_end = context.client.interpolated_pawn(context.blend).figure.position.x
        - (chase.x.1 - CourseRun::HALF_VIEW);
    let scroll = run.scroll.map(|it| it - chase.speed * TICK_SECONDS * (1.0 - context.blend));
    let x = scroll.or((past_the_end > 0.0).then_some(chase.x.1))?;
    let entrance = (1.0 - (x - chase.x.0) / 15.0).max(0.0).powi(2) * 12.0;
    let feet = (Vec3::X * (x - CourseRun::HALF_VIEW - entrance) + BOSS_OFFSET)
        .with_y(context.client.space.terrain_under(Vec3::X * x).0);
    let gait = Gait {
        speed: 4.0 * f32::from(scroll.is_some()),
        walked: x / BOSS_SCALE * 1.4,
        ..Gait::default()
    };
    let swing = (context.seconds / SWING_SECONDS).fract() as f32;
    let fallen = f32::from(scroll.is_none());
    let turn = yaw_rotation(105.0) * Quat::from_rotation_x(1.5 * fallen);
    let place = Affine3A::from_scale_rotation_translation(Vec3::splat(BOSS_SCALE), turn, feet);
    let skeleton =
        BodyPose::shambling(gait, swing * (1.0 - fallen)).reeling(0.0, fallen).skeleton();
    frame.dynamic_instances.extend(entities::skeleton_instances(
        &chase.boss,
        place,
        &skeleton,
        catalog,
    ));
    Some(())
}
