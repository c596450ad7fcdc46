//! The course: a timed, side-on run past placed enemies, with checkpoints. The part that is
//! predicted, from the keys to the finish line, is in `sim/pawn/course.rs`.

use super::{DeathDrop, ModeController, ModeRules, MovementPlane};
use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::content::map::CourseEnemyKind;
use crate::sim::systems::{items, placing, spawning};
use crate::sim::{
    Actor, ActorSpawnKind, CommandButton, CourseRun, PlayerCommand, PlayerGear, World, ZombieKind,
    ZombieOrigin,
};

/// The wait for a respawn is long enough to see what happened, and for the picture to fade.
const RESPAWN_TICKS: u32 = TICKS_PER_SECOND;
/// Enemies face west, toward the start.
const ENEMY_YAW: f32 = 270.0;

pub struct CourseMode;

impl ModeController for CourseMode {
    fn rules(&self) -> ModeRules {
        ModeRules {
            default_map: "course",
            movement: MovementPlane::SideOn,
            experience: false,
            is_cooperative: true,
            is_persistent: false,
            death_drop: DeathDrop::Nothing,
            min_respawn_ticks: RESPAWN_TICKS,
            max_respawn_ticks: RESPAWN_TICKS,
            ..ModeRules::SANDBOX
        }
    }

    fn on_start(&self, world: &mut World) {
        reset_enemies(world);
    }

    /// Puts the runner at their checkpoint, with the course's loadout.
    fn on_spawn(&self, world: &mut World, id: PlayerId) {
        let layout = world.space.layout.clone();
        let Some(course) = &layout.map.course else { return };
        let Some(run) = world.players.get(&id).and_then(|player| player.pawn.course_run) else {
            return;
        };
        let Some(checkpoint) = course.checkpoints.0.get(usize::from(run.checkpoint)) else {
            return;
        };
        placing::teleport(world, id, checkpoint.extend(0.0)).ok();
        items::change_gear(world, id, |gear, content| {
            let had_goggles_on = gear.wardrobe.vision(content).is_some();
            *gear = PlayerGear::of_items(content, &course.loadout.items)?;
            if had_goggles_on && run.checkpoint > 0 {
                gear.wardrobe.toggle_vision();
            }
            Ok(())
        })
        .ok();
    }

    /// At the finish the use button starts again. Until then, rounds never run out.
    fn on_player_command(&self, world: &mut World, id: PlayerId, command: &PlayerCommand) {
        let Some(player) = world.players.get_mut(&id) else { return };
        let is_finished = player.pawn.course_run.is_some_and(|run| run.is_finished);
        if is_finished && command.pressed.has(CommandButton::Use) {
            player.pawn.course_run = Some(CourseRun::default());
            spawning::respawn(world, id);
            let mut runs = world.players.values().filter_map(|player| player.pawn.course_run);
            if runs.all(|run| run.ticks == 0 || run.is_finished) {
                reset_enemies(world);
            }
            return;
        }
        items::top_up_rounds(world, id);
    }
}

fn reset_enemies(world: &mut World) {
    let Some(course) = &world.space.layout.map.course else { return };
    world.actors.retain(|_, actor| actor.zombie_kind().is_none());
    for enemy in &course.enemies {
        let kind = match enemy.kind {
            CourseEnemyKind::Walker => ZombieKind::Walker,
            CourseEnemyKind::Runner => ZombieKind::Runner,
            CourseEnemyKind::Brute => ZombieKind::Brute,
        };
        let zombie = Actor::spawned(
            ActorSpawnKind::Zombie(kind),
            &world.content,
            enemy.at.extend(0.0),
            ENEMY_YAW,
        );
        if world
            .zombie_ai
            .spawn(&mut world.actors, &world.space, zombie, ZombieOrigin::Placed)
            .is_err()
        {
            return;
        }
    }
}
