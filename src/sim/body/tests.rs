use glam::{Affine3A, Vec2, Vec3};

use super::testing::{random_player_poses, random_zombie};
use super::*;
use crate::base::{Rng, TICK_SECONDS, yaw_rotation};
use crate::content::Bone;
use crate::content::Content;
use crate::content::map::PropInstance;
use crate::sim::testing::{ME, PawnFixture, facing, holding, ledge, tapping, walking};
use crate::sim::{
    Actor, ActorSpawnKind, CollisionSpace, CommandButton, GameMode, PlayerCommand, PlayerFigure,
    Ray, Stance, World, ZombieKind,
};

/// Follows the heel and the toe of each drawn foot.
#[derive(Default)]
struct SlideMeter {
    last: [Option<[Vec3; 2]>; 2],
    slid: [f32; 2],
    worst_slide: f32,
    worst_gap: f32,
    footfalls: u32,
}

impl SlideMeter {
    fn add(
        &mut self,
        skeleton: &SkeletonPose,
        transform: Affine3A,
        footwork: &Footwork,
        space: &CollisionSpace,
    ) {
        for (index, is_planted) in footwork.are_planted().into_iter().enumerate() {
            let foot = transform * skeleton.bone_transform(Bone::LEGS[index][2]);
            let sole = [0.06, -0.15]
                .map(|z| foot.transform_point3(Vec3::new(0.115 * SIDES[index], 0.0, z)));
            match (self.last[index], is_planted) {
                // A foot rolls over its heel or its toe, so it has slid only if both have moved.
                (Some(last), true) => {
                    self.slid[index] += last[0].distance(sole[0]).min(last[1].distance(sole[1]))
                }
                (None, true) => self.footfalls += 1,
                (_, false) => self.slid[index] = 0.0,
            }
            if is_planted {
                let down = Ray {
                    origin: sole[0].lerp(sole[1], 0.06 / 0.21) + Vec3::Y * 0.45,
                    direction: Vec3::NEG_Y,
                };
                let ground = space.cast_ray(down, 2.0).unwrap();
                let gaps = sole.map(|point| (point - ground.point).dot(ground.normal));
                let is_flat = (gaps[0] - gaps[1]).abs() < 0.02;
                self.worst_gap =
                    self.worst_gap.max(if is_flat { gaps[0].min(gaps[1]).abs() } else { 0.0 });
            }
            self.worst_slide = self.worst_slide.max(self.slid[index]);
            self.last[index] = is_planted.then_some(sole);
        }
    }
}

struct Walker {
    fixture: PawnFixture,
    animator: PlayerAnimator,
    meter: SlideMeter,
}

impl Walker {
    fn new(fixture: PawnFixture) -> Self {
        let animator = PlayerAnimator::settled(&PlayerFigure::of(&fixture.pawn), &fixture.space);
        Self { fixture, animator, meter: SlideMeter::default() }
    }

    fn figure(&self) -> PlayerFigure {
        PlayerFigure::of(&self.fixture.pawn)
    }

    fn skeleton(&self) -> SkeletonPose {
        let context = PoseContext {
            content: &self.fixture.content,
            space: &self.fixture.space,
            vehicle: None,
        };
        self.animator.pose(&self.figure(), context).skeleton()
    }

    fn run(&mut self, seconds: f32, command: PlayerCommand) -> &mut Self {
        for _ in 0..(seconds / TICK_SECONDS).round() as u32 {
            self.fixture.tick(command);
            let figure = self.figure();
            self.animator.follow(&figure, TICK_SECONDS, &self.fixture.space);
            self.meter.add(
                &self.skeleton(),
                figure.transform(),
                self.animator.footwork(),
                &self.fixture.space,
            );
        }
        self
    }

    fn at(&self, bone: Bone) -> Vec3 {
        self.figure().transform().transform_point3(self.skeleton().pivot(bone))
    }
}

#[test]
fn a_planted_foot_slides_under_three_centimetres_at_each_speed_and_in_each_direction() {
    use CommandButton::*;
    let mut worst: f32 = 0.0;
    for buttons in [&[][..], &[Sprint], &[Crouch], &[Aim], &[Crouch, Aim]] {
        for push in [0.2, 0.5, 1.0] {
            for bearing in (0..8u8).map(|eighth| f32::from(eighth) * 45.0) {
                let movement = Vec2::from_angle(bearing.to_radians()) * push;
                let command = PlayerCommand { movement, ..holding(buttons) };
                let mut walker = Walker::new(PawnFixture::empty().holding("carbine", None));
                walker.run(1.0, command).meter = SlideMeter::default();
                let meter = &walker.run(1.5, command).meter;
                assert!(
                    meter.worst_slide < 0.03 && meter.footfalls >= 3,
                    "{buttons:?} {push} {bearing}: {}",
                    meter.worst_slide
                );
                worst = worst.max(meter.worst_slide);
            }
        }
    }
    println!("the worst slide is {worst} m");
}

#[test]
fn feet_stay_planted_through_a_start_a_stop_and_a_turn_on_the_spot_and_end_side_by_side() {
    for ticks in (30..70u8).step_by(4) {
        let mut walker = Walker::new(PawnFixture::empty());
        walker.run(f32::from(ticks) * TICK_SECONDS, walking(&[])).run(1.5, PlayerCommand::IDLE);
        for degrees in 0..90u8 {
            walker.run(TICK_SECONDS, facing(f32::from(degrees), 90.0, PlayerCommand::IDLE));
        }
        walker.run(1.5, facing(90.0, 90.0, PlayerCommand::IDLE));
        assert!(
            walker.meter.worst_slide < 0.03,
            "after {ticks} ticks: {}",
            walker.meter.worst_slide
        );
        // Facing east, the right foot is to the south.
        let apart = walker.at(Bone::FootRight) - walker.at(Bone::FootLeft);
        assert!(apart.z > 0.2 && apart.x.abs() < 0.25 && apart.y.abs() < 0.01, "{apart}");
    }
}

#[test]
fn feet_plant_on_the_treads_of_stairs_and_lie_on_a_slope() {
    let treads: Vec<PropInstance> =
        (1..20u8).map(f32::from).map(|step| ledge(1.0 + 0.32 * step, 0.2 * step)).collect();
    let mut stairs = Walker::new(PawnFixture::with_blocks(&treads));
    let strolling = PlayerCommand { movement: Vec2::Y * 0.4, ..PlayerCommand::IDLE };
    stairs.run(3.0, strolling).run(1.5, PlayerCommand::IDLE);
    assert!(stairs.figure().position.y > 2.0);
    for foot in [Bone::FootRight, Bone::FootLeft] {
        let sole = stairs.at(foot).y - 0.09;
        assert!((sole / 0.2 - (sole / 0.2).round()).abs() < 0.1, "{sole}");
    }

    stairs
        .run(2.0, PlayerCommand { movement: -strolling.movement, ..strolling })
        .run(0.3, PlayerCommand::IDLE);
    stairs.run(1.0, walking(&[]));

    let mut fixture = PawnFixture::empty();
    let terrain = &fixture.space.layout.terrain;
    let is_sloping =
        |x: &f32| (0.85..0.95).contains(&terrain.height_and_normal(Vec2::new(*x, 0.0)).1.y);
    let hillside = terrain
        .on_ground(Vec2::new((100..400u16).map(f32::from).find(is_sloping).unwrap() + 1.0, 0.0));
    fixture.pawn.motion.teleport(hillside, &fixture.space);
    let mut slope = Walker::new(fixture);
    slope.run(1.0, PlayerCommand::IDLE);
    assert!((slope.at(Bone::FootRight).y - slope.at(Bone::FootLeft).y).abs() > 0.05);
    slope.run(2.0, strolling).run(2.0, walking(&[]));
    for (name, meter) in [("stairs", stairs.meter), ("slope", slope.meter)] {
        println!(
            "{name}: slid {} m, and was {} m off the ground",
            meter.worst_slide, meter.worst_gap
        );
        assert!(meter.worst_slide < 0.03 && meter.worst_gap < 0.03, "{name}");
    }
}

#[test]
fn a_zombies_planted_foot_slides_under_three_centimetres() {
    let space = &PawnFixture::empty().space;
    for kind in [ZombieKind::Walker, ZombieKind::Runner, ZombieKind::Brute] {
        for speed in [
            0.7,
            0.7 * Content::shared().zombies.of(kind).speed,
            Content::shared().zombies.of(kind).speed,
        ] {
            let mut zombie =
                Actor::spawned(ActorSpawnKind::Zombie(kind), &Content::shared(), Vec3::ZERO, 0.0);
            (zombie.gait.speed, zombie.is_alerted) = (speed, speed > 1.0);
            let mut footwork = Footwork::steady(&zombie.stride(), space);
            let mut meter = SlideMeter::default();
            for _ in 0..200 {
                zombie.position += zombie.gait.velocity() * TICK_SECONDS;
                zombie.gait.phase += zombie.cycles_per_tick();
                footwork.follow(&zombie.stride(), space);
                let drawn = zombie.pose(&footwork).skeleton();
                meter.add(&drawn, zombie.transform(), &footwork, space);
                // The server keeps no footwork for a zombie, and must still find its feet where they are drawn.
                let judged = zombie.pose(&Footwork::steady(&zombie.stride(), space)).skeleton();
                assert!(drawn.pivot(Bone::FootLeft).distance(judged.pivot(Bone::FootLeft)) < 0.01);
            }
            println!("{kind:?} at {speed}: {}", meter.worst_slide);
            assert!(meter.worst_slide < 0.03 && meter.footfalls >= 4, "{kind:?} at {speed}");
        }
    }
}

#[test]
fn in_every_stance_the_head_is_at_the_eyes() {
    use CommandButton::*;
    for buttons in [&[][..], &[Sprint], &[Crouch], &[Prone], &[Aim], &[LeanLeft]] {
        for command in [holding(buttons), walking(buttons)] {
            let mut walker = Walker::new(PawnFixture::empty().holding("carbine", None));
            walker.run(1.5, command);
            for _ in 0..20 {
                walker.run(2.0 * TICK_SECONDS, command);
                let head =
                    walker.figure().transform() * walker.skeleton().bone_transform(Bone::Head);
                let offset =
                    head.transform_point3(Vec3::Y * 1.72) - walker.fixture.pawn.motion.eye();
                assert!(offset.y.abs() < 0.2 && offset.length() < 0.38, "{buttons:?}: {offset}");
            }
        }
    }
}

#[test]
fn a_start_leans_the_body_forward_a_stop_leans_it_back_and_a_landing_bends_the_knees() {
    let mut walker = Walker::new(PawnFixture::empty());
    let bow = |walker: &mut Walker| {
        (walker.skeleton().rotation(Bone::Chest) * Vec3::Y).dot(Vec3::NEG_Z).asin().to_degrees()
    };
    let starting = bow(walker.run(0.15, walking(&[])));
    let cruising = bow(walker.run(1.5, walking(&[])));
    let stopping = bow(walker.run(0.25, PlayerCommand::IDLE));
    assert!(
        starting > cruising + 4.0 && cruising > 4.0 && stopping < -3.0,
        "{starting} {cruising} {stopping}"
    );

    let standing = walker.run(2.0, PlayerCommand::IDLE).at(Bone::Hips).y;
    walker.run(TICK_SECONDS, tapping(CommandButton::Jump));
    let lowest = (0..90)
        .map(|_| walker.run(TICK_SECONDS, PlayerCommand::IDLE).at(Bone::Hips).y)
        .fold(f32::MAX, f32::min);
    assert!(lowest < standing - 0.08 && (walker.at(Bone::Hips).y - standing).abs() < 0.005);
}

#[test]
fn both_hands_hold_a_gun_that_points_along_the_aim() {
    use CommandButton::*;
    for gun in ["carbine", "smg", "marksman_rifle", "machine_gun", "pistol"] {
        for buttons in [&[][..], &[Aim], &[Crouch], &[Crouch, Aim], &[Prone], &[Prone, Aim]] {
            for pitch in [65.0, 90.0, 115.0] {
                let mut walker = Walker::new(PawnFixture::empty().holding(gun, None));
                let skeleton = walker.run(1.5, facing(0.0, pitch, holding(buttons))).skeleton();
                let model = &walker.fixture.content.models[gun];
                let to_gun = (skeleton.held_transform()
                    * Affine3A::from_translation(-model.point("grip")))
                .inverse();
                // The hand may be up to 20 cm further back along the handguard.
                let offset = to_gun.transform_point3(skeleton.grip_point(1)) - model.point("fore");
                let miss = (offset - Vec3::Z * offset.z.clamp(0.0, 0.2)).length();
                let barrel = skeleton.held_transform().transform_vector3(Vec3::NEG_Z);
                assert!(
                    miss < 0.045 && barrel.angle_between(walker.figure().look.forward()) < 0.01,
                    "{gun} {buttons:?} {pitch}: {miss}"
                );
            }
        }
    }
}

#[test]
fn a_drivers_hands_stay_on_the_wheel_as_it_turns() {
    for (kind, steer) in [("car", 0.0), ("car", 1.0), ("truck", -1.0)] {
        let mut world = World::of(GameMode::Range, 0);
        let id = world.drive(kind, Vec3::new(60.0, 0.0, -100.0));
        let figure = PlayerFigure::of(
            world.run(1.0, PlayerCommand { movement: Vec2::X * steer, ..PlayerCommand::IDLE }),
        );
        let vehicle = *world.vehicles.get(id).unwrap();
        let context =
            PoseContext { content: &world.content, space: &world.space, vehicle: Some(vehicle) };
        let skeleton =
            PlayerAnimator::settled(&figure, &world.space).pose(&figure, context).skeleton();
        let hub = vehicle
            .chassis
            .transform()
            .transform_point3(world.content.models[kind].point("steering"));
        let hands =
            [0, 1].map(|index| figure.transform().transform_point3(skeleton.grip_point(index)));
        // The rim's radius is 0.18 m, and turning right lowers the right hand.
        assert!(
            hands.iter().all(|hand| (hand.distance(hub) - 0.18).abs() < 0.02),
            "{kind} {steer}: {hands:?}"
        );
        assert!((hands[1].y - hands[0].y - 0.25 * steer).abs() < 0.1, "{kind} {steer}: {hands:?}");
    }
}

#[test]
fn a_climber_always_has_a_hand_and_a_foot_on_a_rung() {
    let mut world = World::of(GameMode::Range, 0);
    let attachments = world.space.layout.attachments.clone();
    let ladder = attachments.ladders.iter().max_by_key(|it| (it.top.y - it.foot.y) as u32).unwrap();
    let yaw = Gait::heading_of(ladder.top - ladder.foot);
    world.players.get_mut(&ME).unwrap().pawn.motion.teleport(ladder.foot, &world.space);
    world.run(0.5, facing(yaw + 20.0, 90.0, walking(&[])));
    for _ in 0..60 {
        let figure = PlayerFigure::of(world.tick(facing(yaw + 20.0, 90.0, walking(&[]))));
        assert_eq!(figure.stance, Stance::Climb);
        let context = PoseContext { content: &world.content, space: &world.space, vehicle: None };
        let skeleton =
            PlayerAnimator::settled(&figure, &world.space).pose(&figure, context).skeleton();
        let off_a_rung = |point: Vec3| {
            let offsets = attachments.rungs.iter().map(|rung| {
                yaw_rotation(-yaw) * (figure.transform().transform_point3(point) - *rung)
            });
            offsets
                .filter(|offset| offset.x.abs() < 0.28)
                .map(|offset| offset.with_x(0.0).length())
                .fold(f32::MAX, f32::min)
        };
        let hands = [0, 1].map(|index| off_a_rung(skeleton.grip_point(index)));
        let ball = |index: usize| {
            skeleton.bone_transform(Bone::LEGS[index][2]).transform_point3(Vec3::new(
                0.115 * SIDES[index],
                0.0,
                -0.1,
            ))
        };
        let feet = [0, 1].map(|index| off_a_rung(ball(index)));
        assert!(hands[0].min(hands[1]) < 0.02 && feet[0].min(feet[1]) < 0.04, "{hands:?} {feet:?}");
    }
}

/// Marks the squares of 12 cm that a body covers, which are about the pixels of a 1080p screen at 100 m.
fn outline(zombie: &Actor, bearing: f32) -> Vec<bool> {
    let skeleton = zombie.settled_skeleton();
    let cells = (-12..12i8)
        .flat_map(|x| (0..22u8).map(move |y| Vec3::new(f32::from(x), f32::from(y), 50.0) * 0.12));
    let rays = cells.map(|origin| Ray {
        origin: yaw_rotation(bearing) * origin,
        direction: yaw_rotation(bearing) * Vec3::NEG_Z,
    });
    rays.map(|ray| skeleton.cast_ray(Affine3A::IDENTITY, ray).is_some()).collect()
}

#[test]
fn no_two_kinds_of_zombie_share_two_thirds_of_an_outline() {
    let kinds = [ZombieKind::Walker, ZombieKind::Runner, ZombieKind::Brute];
    for (bearing, is_alerted) in [(90.0, false), (180.0, false), (90.0, true), (180.0, true)] {
        let outlines = kinds.map(|kind| {
            let gait = Gait {
                speed: if is_alerted { Content::shared().zombies.of(kind).speed } else { 0.7 },
                ..Gait::default()
            };
            outline(
                &Actor {
                    gait,
                    is_alerted,
                    ..Actor::spawned(
                        ActorSpawnKind::Zombie(kind),
                        &Content::shared(),
                        Vec3::ZERO,
                        0.0,
                    )
                },
                bearing,
            )
        });
        for (first, second) in [(0, 1), (1, 2), (0, 2)] {
            let count = |has: fn(bool, bool) -> bool| {
                outlines[first].iter().zip(&outlines[second]).filter(|(a, b)| has(**a, **b)).count()
                    as f32
            };
            let shared = count(|a, b| a && b) / count(|a, b| a || b);
            println!("{:?} and {:?} from {bearing}: {shared}", kinds[first], kinds[second]);
            assert!(shared < 2.0 / 3.0);
        }
    }
}

#[test]
fn a_blow_bends_a_zombie_the_way_that_it_travels_and_slows_it_for_a_moment() {
    let stagger = |kind: ZombieKind, direction: Vec3| {
        let mut zombie =
            Actor::spawned(ActorSpawnKind::Zombie(kind), &Content::shared(), Vec3::ZERO, 0.0);
        let upright = zombie.settled_skeleton().pivot(Bone::Head);
        zombie.take_damage(40.0, direction, &Content::shared());
        (0..8).for_each(|_| zombie.step(25.0));
        let reeling =
            ((zombie.settled_skeleton().pivot(Bone::Head) - upright).dot(direction), zombie.pace());
        (0..50).for_each(|_| zombie.step(25.0));
        assert!(zombie.pace() > 0.95);
        reeling
    };
    for direction in [Vec3::Z, Vec3::NEG_Z] {
        let (walker, brute) =
            (stagger(ZombieKind::Walker, direction), stagger(ZombieKind::Brute, direction));
        assert!(walker.0 > 0.07 && walker.1 < 0.3, "{walker:?}");
        assert!(brute.0 > 0.0 && brute.1 > 0.7, "{brute:?}");
    }
}

#[test]
fn no_pose_reaches_past_the_limit_that_culling_and_tracing_rely_on() {
    let mut rng = Rng::keyed(&[3]);
    let brutes: Vec<_> =
        (0..200).map(|_| random_zombie(ZombieKind::Brute, &mut rng).settled_skeleton()).collect();
    for skeleton in random_player_poses(200, 1).iter().chain(&brutes) {
        for capsule in skeleton.hit_capsules() {
            let radius = capsule.transform.matrix3.z_axis.length();
            assert!(
                capsule
                    .ends
                    .iter()
                    .all(|end| capsule.transform.transform_point3(*end).length() + radius
                        < BodyPose::MAX_REACH)
            );
        }
    }
}

#[test]
fn a_hit_player_rocks_the_way_that_the_blow_travels_and_recovers() {
    for direction in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let mut walker = Walker::new(PawnFixture::empty());
        let rest = walker.run(1.0, PlayerCommand::IDLE).at(Bone::Head);
        walker.animator.flinch(direction, 30.0);
        let mut shift_after = |seconds: f32| {
            (walker.run(seconds, PlayerCommand::IDLE).at(Bone::Head) - rest).dot(direction)
        };
        let [struck, recovered] = [shift_after(0.06), shift_after(1.0)];
        assert!(struck > 0.01 && recovered.abs() < 0.002, "{direction}: {struck} {recovered}");
    }
}
