//! Poses for tests.

use std::sync::LazyLock;

use glam::{Vec2, Vec3};

use super::{Footwork, Gait, MovementMedium, PlayerAnimator, PoseContext, SkeletonPose};
use crate::base::{Rng, TICK_SECONDS};
use crate::content::Content;
use crate::sim::testing::{PawnFixture, facing, holding, tapping};
use crate::sim::{
    Actor, ActorSpawnKind, CollisionSpace, CommandButton, GestureKind, HandGesture, PlayerCommand,
    PlayerFigure, Stance, ZombieKind,
};

static LEVEL_GROUND: LazyLock<CollisionSpace> = LazyLock::new(|| PawnFixture::empty().space);

impl PlayerFigure {
    /// Poses a figure that has always been as it is now, on level ground.
    pub fn settled_skeleton(&self) -> SkeletonPose {
        let context =
            PoseContext { content: &Content::shared(), space: &LEVEL_GROUND, vehicle: None };
        PlayerAnimator::on_level_ground(self).pose(self, context).skeleton()
    }
}

/// Plays at random, in every stance and with every gesture, and takes a pose now and then.
pub fn random_player_poses(count: usize, seed: u64) -> Vec<SkeletonPose> {
    use CommandButton::*;
    use GestureKind::*;
    let mut rng = Rng::keyed(&[seed]);
    let mut fixture = PawnFixture::empty().holding("carbine", None);
    let mut animator = PlayerAnimator::settled(&PlayerFigure::of(&fixture.pawn), &fixture.space);
    let mut poses = Vec::new();
    while poses.len() < count {
        let buttons: [&[CommandButton]; 9] = [
            &[],
            &[],
            &[Sprint],
            &[Crouch],
            &[Prone],
            &[Aim],
            &[LeanLeft],
            &[Crouch, LeanRight],
            &[Fire],
        ];
        let mut command = facing(
            rng.between(0.0, 360.0),
            rng.between(20.0, 160.0),
            holding(rng.pick(&buttons).unwrap()),
        );
        command.movement =
            if rng.unit() < 0.7 { rng.in_disc().normalize_or_zero() } else { Vec2::ZERO };
        let item = rng
            .pick(&[None, Some("carbine"), Some("pistol"), Some("axe"), Some("spear")])
            .unwrap()
            .map(|id| fixture.content.guid(id));
        let kind = (rng.unit() < 0.3).then(|| {
            *rng.pick(&[Punch, Bash, Jab, Swing, Throw, Eat, Drink, Apply, Build]).unwrap()
        });
        let elsewhere =
            (rng.unit() < 0.15).then(|| *rng.pick(&[Stance::Swim, Stance::Sit]).unwrap());
        fixture.tick(PlayerCommand {
            pressed: tapping(*rng.pick(&[Jump, Reload, Aim, Aim]).unwrap()).pressed,
            ..command
        });
        for tick in 0..50 {
            fixture.tick(command);
            let gesture = kind.map(|kind| HandGesture { kind, ticks: tick, length: 50 });
            let mut figure =
                PlayerFigure { held: item, gesture, ..PlayerFigure::of(&fixture.pawn) };
            if let Some(stance) = elsewhere {
                let gait = Gait { medium: MovementMedium::Water, ..figure.gait };
                figure = PlayerFigure { stance, gait, held: None, gesture: None, ..figure };
            }
            animator.follow(&figure, TICK_SECONDS, &fixture.space);
            if tick % 10 == 9 {
                let context =
                    PoseContext { content: &fixture.content, space: &fixture.space, vehicle: None };
                poses.push(animator.pose(&figure, context).skeleton());
            }
        }
        fixture.pawn.motion.teleport(Vec3::ZERO, &fixture.space);
        fixture.pawn.teleports = fixture.pawn.teleports.wrapping_add(1);
    }
    poses.truncate(count);
    poses
}

/// Makes a zombie that may be walking, running, striking or staggering.
pub fn random_zombie(kind: ZombieKind, rng: &mut Rng) -> Actor {
    let speed = *rng.pick(&[0.0, 0.7, Content::shared().zombies.of(kind).speed]).unwrap();
    Actor {
        gait: Gait { speed, heading: rng.signed() * 40.0, phase: rng.unit(), ..Gait::default() },
        is_alerted: speed > 1.0,
        swing: rng.signed().max(0.0),
        tilt: if rng.unit() < 0.3 { 0.55 * rng.signed() } else { 0.0 },
        ..Actor::spawned(ActorSpawnKind::Zombie(kind), &Content::shared(), Vec3::ZERO, 0.0)
    }
}

impl Actor {
    pub fn settled_skeleton(&self) -> SkeletonPose {
        self.pose(&Footwork::on_level_ground(&self.stride())).skeleton()
    }
}
