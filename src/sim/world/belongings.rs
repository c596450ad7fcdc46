//! Changes to what a player owns, and passing items to and from the ground.

use glam::Vec3;
use strum::VariantArray;

use super::{Player, World, absent};
use crate::base::{Guid, PlayerId};
use crate::content::{Content, Slot};
use crate::sim::{Event, Kit, LooseId, Pawn, Refusal, Takeable, in_reach, rack};

/// Metres a second, along the aim and upward.
const TOSS: [f32; 2] = [3.5, 1.5];
/// A dropped item starts this far below the eyes, if they are high enough.
const TOSS_DROP: f32 = 0.4;

impl World {
    /// The one way to change what a player owns. It brings the pawn up to date and raises the events.
    pub fn change_kit<T>(
        &mut self,
        by: PlayerId,
        change: impl FnOnce(&mut Kit, &Content) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let Player { pawn, kit, interventions, .. } =
            self.players.get_mut(&by).ok_or_else(|| absent(by))?;
        let before = kit.clone();
        let result = kit.transact(|kit| change(kit, &self.content))?;
        *interventions += 1;

        for &slot in Slot::VARIANTS {
            let (old, new) = (before.wardrobe.worn(slot), kit.wardrobe.worn(slot));
            if let Some(garment) = new.or(old).filter(|_| old != new) {
                self.events.push(Event::Dressed { by, slot, garment: garment.guid });
            }
        }
        if before.held() != kit.held() {
            self.events.push(Event::Handled { by });
        }
        pawn.outfit = kit.wardrobe.outfit(&self.content);
        pawn.hold(kit.in_hand(&self.content));
        Ok(result)
    }

    /// Tosses a stack of `what`, or else of what is in hand, onto the ground.
    pub fn drop_item(&mut self, by: PlayerId, what: Option<Guid>) -> Result<(), Refusal> {
        let item = self.change_kit(by, |kit, content| match what {
            Some(guid) => kit.take_stack(content.item(guid).ok_or(Refusal::UnknownItem)?),
            None => kit.take_held(u16::MAX),
        })?;
        // While it lasts, a loadout can be chosen again and again.
        self.players.entry(by).and_modify(|player| player.pawn.shield_ticks = 0);
        let pawn = self.players[&by].pawn;
        let from =
            pawn.motion.upright_eye() - Vec3::Y * TOSS_DROP.min(pawn.motion.eye_height / 4.0);
        let velocity = pawn.motion.velocity + pawn.look().forward() * TOSS[0] + Vec3::Y * TOSS[1];
        self.events.push(Event::Dropped { by, item: item.guid });
        self.strew(&pawn, item, from, velocity);
        Ok(())
    }

    pub(super) fn take_in_reach(&mut self, pawn: &Pawn) {
        let (by, line) = (pawn.id, pawn.sightline(self.surroundings()));
        let taken = match in_reach(&self.space, &self.content, self.strewn(), line) {
            Some(Takeable::OnShow(pickup)) => {
                let pickup = pickup.clone();
                self.change_kit(by, |kit, content| rack::take(kit, content, &pickup))
            }
            Some(Takeable::Dropped(id, _)) => self.pick_up(by, id),
            None => return,
        };
        self.events.push(match taken {
            Ok(item) => Event::Took { by, item },
            Err(why) => Event::CouldNotTake { by, why },
        });
    }

    /// Empty hands take hold of it.
    fn pick_up(&mut self, by: PlayerId, id: LooseId) -> Result<Guid, Refusal> {
        let item = self.loose[id].item.clone();
        self.change_kit(by, |kit, content| {
            let def = content.item(item.guid).ok_or(Refusal::UnknownItem)?;
            kit.inventory.stack(def, &item, item.count.into());
            if kit.held().is_none() && def.usage().is_some() {
                kit.equip(Some(def))
            } else {
                Ok(())
            }
        })?;
        self.remove_loose(id);
        Ok(item.guid)
    }
}
