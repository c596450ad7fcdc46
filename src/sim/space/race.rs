//! A player's step beside rapier's stock controller, for `benches/movement.rs`.

use anyhow::Result;
use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::control::KinematicCharacterController;
use rapier3d::geometry::Capsule;
use rapier3d::math::Pose;
use rapier3d::pipeline::PhysicsWorld;

use super::landscape::heightfield;
use super::{BODY_RADIUS, Space};
use crate::base::{Folder, Look, PlayerId, Rng, TICK_SECONDS, heading};
use crate::content::map::Layout;
use crate::content::{Content, Source};
use crate::sim::{Command, Mode, Pawn, Rules, Stance, Surroundings};

const WALKERS: usize = 64;
/// Degrees a tick, which makes a circle 17 m across.
const TURN: f32 = 0.5;
/// Metres a second, which keeps the stock controller on the ground.
const PRESS: f32 = 2.0;

/// Walkers who go round in circles on the island, from the same places under both controllers.
pub struct Race {
    content: Content,
    /// With its trees and buildings.
    space: Space,
    /// The heightfield alone, which is to the stock controller's advantage.
    bare: PhysicsWorld,
    pawns: Vec<(Pawn, f32)>,
    /// The feet and the yaw.
    stock: Vec<(Vec3, f32)>,
    turn: usize,
}

impl Race {
    pub fn new() -> Result<Self> {
        let content = Content::load(&Source::base(Folder::built_in_assets()), &[])?;
        let space = Space::new(Layout::generate(&content, Mode::Survival.map(), 0)?, &content);
        let terrain = &space.layout.terrain;
        let mut rng = Rng::keyed(&[]);
        let mut bare = PhysicsWorld::new();
        bare.insert_collider(heightfield(terrain), None);
        bare.step();
        let anywhere = || {
            terrain.on_ground(terrain.origin + Vec2::new(rng.unit(), rng.unit()) * terrain.size())
        };
        let is_fit = |feet: &Vec3| {
            terrain.above_shore(feet.xz(), feet.y) > 3.0 && space.body_fits(*feet, 2.0)
        };
        let starts: Vec<Vec3> =
            std::iter::repeat_with(anywhere).filter(is_fit).take(WALKERS).collect();
        let pawn = |feet: &Vec3| {
            let mut pawn =
                Pawn::new(PlayerId(1), space.layout.map.spawns[0], &space, &Rules::default());
            pawn.motion.teleport(*feet, &space);
            (pawn, 0.0)
        };
        let pawns = starts.iter().map(pawn).collect();
        let stock = starts.iter().map(|it| (it + Vec3::Y * 0.3, 0.0)).collect();
        Ok(Self { content, space, bare, pawns, stock, turn: 0 })
    }

    /// The next walker's whole step: movement, vitals and hands. Returns how far they went.
    pub fn step_player(&mut self) -> f32 {
        self.turn = (self.turn + 1) % WALKERS;
        let (pawn, yaw) = &mut self.pawns[self.turn];
        *yaw = (*yaw + TURN) % 360.0;
        let command =
            Command { look: Look { yaw: *yaw, ..Look::NORTH }, movement: Vec2::Y, ..Command::IDLE };
        let before = pawn.motion.position;
        pawn.step(
            &command,
            Surroundings {
                content: &self.content,
                space: &self.space,
                rules: Rules::default(),
                bodies: &[],
            },
        );
        pawn.motion.position.distance(before)
    }

    /// The next walker's movement alone. Returns how far they went.
    pub fn step_stock(&mut self) -> f32 {
        self.turn = (self.turn + 1) % WALKERS;
        let (feet, yaw) = &mut self.stock[self.turn];
        *yaw = (*yaw + TURN) % 360.0;
        let velocity = heading(*yaw) * Vec3::NEG_Z * Stance::Stand.speed() - Vec3::Y * PRESS;
        let half_height = Stance::Stand.capsule_height() / 2.0;
        let radius = BODY_RADIUS;
        let pose = Pose::from_translation(*feet + Vec3::Y * half_height);
        let capsule = Capsule::new_y(half_height - radius, radius);
        let queries = self.bare.query_pipeline();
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
