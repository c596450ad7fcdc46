//! A player's step beside rapier's stock controller, for `benches/movement.rs`.

use anyhow::Result;
use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::control::KinematicCharacterController;
use rapier3d::geometry::Capsule;
use rapier3d::math::Pose;
use rapier3d::pipeline::PhysicsWorld;

use super::map_colliders::heightfield;
use super::{BODY_RADIUS, CollisionSpace};
use crate::base::{AssetFolder, PlayerId, Rng, TICK_SECONDS, ViewAngles, yaw_rotation};
use crate::content::{Content, ContentSource};
use crate::sim::{GameMode, GameRules, Pawn, PlayerCommand, Stance, StepContext};

const WALKERS: usize = 64;
/// Turning this many degrees a tick makes a circle 17 m across.
const TURN: f32 = 0.5;
/// Pressing down at this many metres a second keeps rapier's controller on the ground.
const PRESS: f32 = 2.0;

/// Walkers who go round in circles on the island, from the same places under both controllers.
pub struct MovementBenchmark {
    content: Content,
    /// Pawns walk on the whole map, with its trees and buildings.
    space: CollisionSpace,
    /// Rapier's controller meets only the heightfield, which is to its advantage.
    bare_terrain: PhysicsWorld,
    pawns: Vec<(Pawn, f32)>,
    /// Each walker has its feet and its yaw.
    rapier_walkers: Vec<(Vec3, f32)>,
    next_walker: usize,
}

fn step_context<'a>(content: &'a Content, space: &'a CollisionSpace) -> StepContext<'a> {
    let mode_rules = GameMode::Survival.rules();
    StepContext { content, space, rules: GameRules::default(), mode_rules, bodies: &[] }
}

impl MovementBenchmark {
    pub fn new() -> Result<Self> {
        let content = Content::load(&ContentSource::base(AssetFolder::built_in_assets()), &[])?;
        let space = CollisionSpace::new(
            content.generate_layout(GameMode::Survival.default_map(), 0, &Default::default())?,
            &content,
        );
        let terrain = &space.layout.terrain;
        let mut rng = Rng::keyed(&[]);
        let mut bare_terrain = PhysicsWorld::new();
        bare_terrain.insert_collider(heightfield(terrain), None);
        bare_terrain.step();
        let anywhere = || {
            terrain.on_ground(terrain.origin + Vec2::new(rng.unit(), rng.unit()) * terrain.size())
        };
        let is_fit = |feet: &Vec3| {
            terrain.height_above_shore(feet.xz(), feet.y) > 3.0 && space.body_fits(*feet, 2.0)
        };
        let starts: Vec<Vec3> =
            std::iter::repeat_with(anywhere).filter(is_fit).take(WALKERS).collect();
        let pawn = |feet: &Vec3| {
            let mut pawn =
                Pawn::new(PlayerId(1), space.layout.map.spawns[0], step_context(&content, &space));
            pawn.motion.teleport(*feet, &space);
            (pawn, 0.0)
        };
        let pawns = starts.iter().map(pawn).collect();
        let rapier_walkers = starts.iter().map(|feet| (feet + Vec3::Y * 0.3, 0.0)).collect();
        Ok(Self { content, space, bare_terrain, pawns, rapier_walkers, next_walker: 0 })
    }

    /// Runs the next pawn's whole step (movement, vitals and hands), and returns how far it went.
    pub fn step_player(&mut self) -> f32 {
        self.next_walker = (self.next_walker + 1) % WALKERS;
        let (pawn, yaw) = &mut self.pawns[self.next_walker];
        *yaw = (*yaw + TURN) % 360.0;
        let command = PlayerCommand {
            look: ViewAngles { yaw: *yaw, ..ViewAngles::NORTH },
            movement: Vec2::Y,
            ..PlayerCommand::IDLE
        };
        let before = pawn.motion.position;
        pawn.step(&command, step_context(&self.content, &self.space));
        pawn.motion.position.distance(before)
    }

    /// Runs the next walker's movement alone, and returns how far it went.
    pub fn step_rapier(&mut self) -> f32 {
        self.next_walker = (self.next_walker + 1) % WALKERS;
        let (feet, yaw) = &mut self.rapier_walkers[self.next_walker];
        *yaw = (*yaw + TURN) % 360.0;
        let velocity = yaw_rotation(*yaw) * Vec3::NEG_Z * Stance::Stand.speed() - Vec3::Y * PRESS;
        let half_height = Stance::Stand.capsule_height() / 2.0;
        let radius = BODY_RADIUS;
        let pose = Pose::from_translation(*feet + Vec3::Y * half_height);
        let capsule = Capsule::new_y(half_height - radius, radius);
        let queries = self.bare_terrain.query_pipeline();
        let wanted = velocity * TICK_SECONDS;
        let moved = KinematicCharacterController::default().move_shape(
            TICK_SECONDS,
            &queries,
            &capsule,
            &pose,
            wanted,
            drop,
        );
        *feet += moved.translation;
        moved.translation.length()
    }
}
