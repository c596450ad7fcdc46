//! The server's part of a course: its enemies, coming back at a checkpoint, and starting again.

use super::World;
use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::content::map::CourseEnemyKind;
use crate::sim::{CommandButton, CourseRun, PlayerCommand, PlayerKit, ZombieKind, ZombieOrigin};

/// Long enough to see what happened, and for the picture to fade.
pub const COURSE_RESPAWN_TICKS: u32 = TICKS_PER_SECOND;

impl World {
    pub fn is_course(&self) -> bool {
        self.space.layout.map.course.is_some()
    }

    /// Afresh, and facing the start.
    pub(super) fn spawn_course_enemies(&mut self) -> Option<()> {
        let layout = self.space.layout.clone();
        let enemies = &layout.map.course.as_ref()?.enemies;
        self.actors.retain(|_, it| it.breed().is_none());
        for enemy in enemies {
            let breed = match enemy.kind {
                CourseEnemyKind::Walker => ZombieKind::Walker,
                CourseEnemyKind::Runner => ZombieKind::Runner,
                CourseEnemyKind::Brute => ZombieKind::Brute,
            };
            if let Ok(id) = self.spawn_zombie(breed, enemy.at.extend(0.0), ZombieOrigin::Placed) {
                self.actors[id].yaw = 270.0;
            }
        }
        Some(())
    }

    /// At their checkpoint, with the course's loadout.
    pub(super) fn start_at_checkpoint(&mut self, id: PlayerId) -> Option<()> {
        let layout = self.space.layout.clone();
        let course = layout.map.course.as_ref()?;
        let run = self.players.get(&id)?.pawn.course_run?;
        self.teleport(id, course.checkpoints.0.get(usize::from(run.checkpoint))?.extend(0.0)).ok();
        self.change_kit(id, |kit, content| {
            let saw_in_the_dark = kit.wardrobe.vision(content).is_some();
            *kit = PlayerKit::of_loadout(content, &course.loadout)?;
            if saw_in_the_dark && run.checkpoint > 0 {
                kit.wardrobe.toggle_vision();
            }
            Ok(())
        })
        .ok()
    }

    /// After each command. Rounds never run out, and at the finish the use button starts again.
    pub(super) fn update_course_runner(
        &mut self,
        by: PlayerId,
        command: &PlayerCommand,
    ) -> Option<()> {
        let pawn = &mut self.players.get_mut(&by)?.pawn;
        let content = self.content.clone();
        if pawn.course_run?.is_finished && command.pressed.has(CommandButton::Use) {
            pawn.course_run = Some(CourseRun::default());
            self.respawn(by);
            let others = self.players.values().filter_map(|it| it.pawn.course_run);
            return others
                .into_iter()
                .all(|it| it.ticks == 0 || it.is_finished)
                .then(|| self.spawn_course_enemies())?;
        }
        let gun = pawn.weapon().filter(|it| it.reserve == 0).and(pawn.gun(&content))?;
        self.give_item(by, content.item_named(&gun.rounds).ok()?, gun.magazine.get().into()).ok()
    }
}
