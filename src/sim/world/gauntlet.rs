//! The server's part of a course: its enemies, coming back at a checkpoint, and starting again.

use super::World;
use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::content::map::Foe;
use crate::sim::{Breed, Button, Command, Kit, Origin, Run};

/// Long enough to see what happened, and for the picture to fade.
pub const RETURN_TICKS: u32 = TICKS_PER_SECOND;

impl World {
    pub fn is_a_course(&self) -> bool {
        self.space.layout.map.course.is_some()
    }

    /// Afresh, and facing the start.
    pub(super) fn place_enemies(&mut self) -> Option<()> {
        let layout = self.space.layout.clone();
        let enemies = &layout.map.course.as_ref()?.enemies;
        self.actors.retain(|_, it| it.breed().is_none());
        for enemy in enemies {
            let breed = match enemy.kind {
                Foe::Walker => Breed::Walker,
                Foe::Runner => Breed::Runner,
                Foe::Brute => Breed::Brute,
            };
            if let Ok(id) = self.raise(breed, enemy.at.extend(0.0), Origin::Placed) {
                self.actors[id].yaw = 270.0;
            }
        }
        Some(())
    }

    /// At their checkpoint, with the course's loadout.
    pub(super) fn set_out(&mut self, id: PlayerId) -> Option<()> {
        let layout = self.space.layout.clone();
        let course = layout.map.course.as_ref()?;
        let run = self.players.get(&id)?.pawn.run?;
        self.teleport(id, course.checkpoints.0.get(usize::from(run.checkpoint))?.extend(0.0)).ok();
        self.change_kit(id, |kit, content| {
            let saw_in_the_dark = kit.wardrobe.vision(content).is_some();
            *kit = Kit::of_loadout(content, &course.loadout)?;
            if saw_in_the_dark && run.checkpoint > 0 {
                kit.wardrobe.toggle_vision();
            }
            Ok(())
        })
        .ok()
    }

    /// After each command. Rounds never run out, and at the finish the use button starts again.
    pub(super) fn tend_runner(&mut self, by: PlayerId, command: &Command) -> Option<()> {
        let pawn = &mut self.players.get_mut(&by)?.pawn;
        let content = self.content.clone();
        if pawn.run?.is_finished && command.pressed.has(Button::Use) {
            pawn.run = Some(Run::default());
            self.respawn(by);
            let others = self.players.values().filter_map(|it| it.pawn.run);
            return others
                .into_iter()
                .all(|it| it.ticks == 0 || it.is_finished)
                .then(|| self.place_enemies())?;
        }
        let gun = pawn.weapon().filter(|it| it.reserve == 0).and(pawn.gun(&content))?;
        self.bestow(by, content.item_named(&gun.rounds).ok()?, gun.magazine.get().into()).ok()
    }
}
