//! Changes to what a player owns, and passing items to and from the ground.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Fall, Player, World, absent};
use crate::base::{Guid, PlayerId, heading};
use crate::content::model::Pickup;
use crate::content::{Content, ItemDef, Slot};
use crate::sim::{
    Cause, Cell, Event, Goal, Item, Kit, LooseId, Overflow, Page, Pawn, Place, Refusal, Takeable,
    Toggle, in_reach, is_nearby, rack,
};

/// Metres a second, along the aim and upward.
const TOSS: [f32; 2] = [3.5, 1.5];
/// A dropped item starts this far below the eyes, if they are high enough.
const TOSS_DROP: f32 = 0.4;
/// How fast what spills leaves its owner, outward and upward, in metres a second.
const SPILL: [f32; 2] = [2.2, 3.5];
/// The golden angle, so that any number of items lie evenly.
pub const SPILL_DEGREES: f32 = 137.5;

/// Where something from the ground is to go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Destination {
    Anywhere,
    /// Or else anywhere.
    At(Place),
    Body(Slot),
}

impl World {
    /// Refuses a change after which not everything fits.
    pub fn change_kit<T>(
        &mut self,
        by: PlayerId,
        change: impl FnOnce(&mut Kit, &Content) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.transact(by, Overflow::Refuses, change)
    }

    /// What there is no room for falls to the ground.
    pub fn bestow(&mut self, by: PlayerId, def: &ItemDef, count: u16) -> Result<(), Refusal> {
        self.transact(by, Overflow::Spills, |kit, _| {
            kit.inventory.add(def, count.into());
            Ok(())
        })
    }

    pub fn set_toggle(&mut self, by: PlayerId, toggle: Toggle, is_on: bool) -> Result<(), Refusal> {
        self.change_kit(by, |kit, _| {
            kit.wardrobe.toggles.set(toggle, is_on);
            Ok(())
        })
    }

    /// For a change of what is worn in `slot`. What no longer fits falls to the ground.
    pub fn change_clothes<T>(
        &mut self,
        by: PlayerId,
        slot: Slot,
        change: impl FnOnce(&mut Kit, &Content) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let Player { pawn, kit, .. } = self.players.get(&by).ok_or_else(|| absent(by))?;
        if pawn.is_busy() && kit.holds_from(Page::of(slot)) {
            return Err(Refusal::Busy);
        }
        self.transact(by, Overflow::Spills, change)
    }

    /// The one way to change what a player owns. It brings the pawn up to date and raises the events.
    fn transact<T>(
        &mut self,
        by: PlayerId,
        overflow: Overflow,
        change: impl FnOnce(&mut Kit, &Content) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let Player { pawn, kit, interventions, .. } =
            self.players.get_mut(&by).ok_or_else(|| absent(by))?;
        let before = kit.clone();
        let content = &self.content;
        let (result, spilled) = kit.transact(content, overflow, |kit| change(kit, content))?;
        *interventions += 1;
        self.events.extend(kit.wardrobe.events_since(&before.wardrobe, by, pawn.vitals.is_alive()));
        if before.held() != kit.held() {
            self.events.push(Event::Handled { by });
        }
        pawn.outfit = kit.wardrobe.outfit(content);
        pawn.hold(kit.in_hand(content));
        if let Some(item) = spilled.first() {
            // While it lasts, a loadout can be chosen again and again.
            pawn.shield_ticks = 0;
            self.events.push(Event::Spilled { by, item: item.guid, count: spilled.len() as u16 });
        }
        let pawn = *pawn;
        let reached = [
            (Goal::Arm, pawn.weapon().is_some()),
            (Goal::Dress, Slot::all().iter().any(|slot| kit.wardrobe.worn(*slot).is_some())),
        ];
        for (goal, _) in reached.into_iter().filter(|(_, is_reached)| *is_reached) {
            self.reach(by, goal);
        }
        self.spill(&pawn, spilled);
        Ok(result)
    }

    pub(super) fn spill(&mut self, pawn: &Pawn, items: Vec<Item>) {
        let from = pawn.motion.position + Vec3::Y * pawn.motion.stance.capsule_height() / 2.0;
        let fall = if pawn.vitals.is_alive() { Fall::Spilled } else { Fall::Died };
        for (index, item) in items.into_iter().enumerate() {
            let outward = heading(index as f32 * SPILL_DEGREES) * Vec3::NEG_Z;
            self.strew(pawn, item, fall, from, outward * SPILL[0] + Vec3::Y * SPILL[1]);
        }
    }

    /// What somebody who has just died carried falls, and the rules say whether their clothes go too.
    pub(super) fn despoil(&mut self, pawn: &Pawn, cause: Cause) {
        let by_another = cause.dealer().is_some_and(|killer| killer != pawn.id);
        let strips =
            if by_another { self.rules.lose_clothes_pvp } else { self.rules.lose_clothes_pve };
        let in_skirmish = self.standing.is_some();
        let lost = self.change_kit(pawn.id, |kit, content| {
            if in_skirmish {
                return Ok(kit.take_spoils(content));
            }
            let mut lost = [kit.take_all(), kit.unshelve(content)].concat();
            lost.extend(if strips { kit.strip(content) } else { Vec::new() });
            Ok(lost)
        });
        self.spill(pawn, lost.unwrap_or_default());
        if let Some(player) = self.players.get_mut(&pawn.id) {
            player.remains.last_death = Some(pawn.motion.position);
        }
        self.count_piles();
    }

    /// Tosses a stack of `what`, or else of what is in hand, onto the ground.
    pub fn drop_item(&mut self, by: PlayerId, what: Option<Guid>) -> Result<(), Refusal> {
        let item = self.change_kit(by, |kit, content| match what {
            Some(guid) => kit.take_stack(content.item(guid).ok_or(Refusal::UnknownItem)?),
            None => kit.take_held(u16::MAX),
        })?;
        self.toss(by, item)
    }

    pub fn drop_from(&mut self, by: PlayerId, cell: Cell) -> Result<(), Refusal> {
        let item = self.change_kit(by, |kit, content| kit.take_from(content, cell))?;
        self.toss(by, item)
    }

    /// Takes a garment off into a place in the inventory, or else onto the ground.
    pub fn shed(&mut self, by: PlayerId, slot: Slot, to: Option<Place>) -> Result<(), Refusal> {
        let fallen = self.change_clothes(by, slot, |kit, content| {
            match to.is_none() && kit.wardrobe.garment(slot, content).is_some() {
                true => kit.take_off(slot).map(Some),
                false => kit.unwear(slot, to).map(|()| None),
            }
        })?;
        fallen.map_or(Ok(()), |item| self.toss(by, item))
    }

    fn toss(&mut self, by: PlayerId, item: Item) -> Result<(), Refusal> {
        let pawn = &mut self.players.get_mut(&by).ok_or_else(|| absent(by))?.pawn;
        pawn.shield_ticks = 0;
        let pawn = *pawn;
        let from =
            pawn.motion.upright_eye() - Vec3::Y * TOSS_DROP.min(pawn.motion.eye_height / 4.0);
        let velocity =
            pawn.motion.velocity + pawn.facing() * Vec3::NEG_Z * TOSS[0] + Vec3::Y * TOSS[1];
        self.events.push(Event::Dropped { by, item: item.guid });
        self.strew(&pawn, item, Fall::Dropped, from, velocity);
        Ok(())
    }

    /// A garment goes on if its slot is empty, and empty hands take hold of what they can.
    pub(super) fn take_in_reach(&mut self, pawn: &Pawn) {
        let by = pawn.id;
        let line = pawn.sightline(self.surroundings());
        let taken = match in_reach(&self.space, &self.content, self.strewn(), line) {
            Some(Takeable::OnShow(pickup)) => {
                let pickup = pickup.clone();
                self.take_from_rack(by, &pickup)
                    .map(|item| self.events.push(Event::Took { by, item }))
            }
            Some(Takeable::Dropped(id, it)) => {
                let slot = self.content.garment(it.guid).map(|garment| garment.slot);
                let bare = slot.filter(|slot| self.players[&by].kit.wardrobe.worn(*slot).is_none());
                let taken =
                    self.pick_up(by, id, bare.map_or(Destination::Anywhere, Destination::Body));
                if taken.is_ok() && pawn.in_hand.guid().is_none() {
                    self.change_kit(by, |kit, content| kit.equip(content.item(it.guid))).ok();
                }
                taken
            }
            Some(Takeable::Fitting(id, &piece)) => self.work_fitting(by, id, piece),
            Some(Takeable::Vehicle(id)) => self.board(by, id, 0),
            Some(Takeable::Water) => return self.drink(by),
            None => return,
        };
        self.events.extend(taken.err().map(|why| Event::Refused { by, why }));
    }

    fn drink(&mut self, by: PlayerId) {
        self.players.entry(by).and_modify(|player| {
            player.pawn.vitals.sip();
            player.interventions += 1;
        });
        self.events.push(Event::Sipped { by });
        self.reach(by, Goal::Eat);
    }

    /// With no room for it, weapons make way, so that everything can be tried in turn.
    fn take_from_rack(&mut self, by: PlayerId, pickup: &Pickup) -> Result<Guid, Refusal> {
        let take = |kit: &mut Kit, content: &Content| rack::take(kit, content, pickup);
        let item = self.content.item_named(&pickup.item).map_err(|_| Refusal::UnknownItem)?;
        if let Some(slot) = item.slot() {
            return self.change_clothes(by, slot, take);
        }
        let can_be_held = item.usage().is_some();
        let why = match self.change_kit(by, take) {
            Err(why) if can_be_held => why,
            taken => return taken,
        };
        let carried = self.players[&by].kit.inventory.stowed().len();
        let traded = (1..=carried).find_map(|count| {
            self.change_kit(by, |kit, content| {
                Ok((kit.take_weapons(content, count), take(kit, content)?))
            })
            .ok()
        });
        let (old, new) = traded.ok_or(why)?;
        old.into_iter().try_for_each(|item| self.toss(by, item)).map(|()| new)
    }

    pub fn pick_up(&mut self, by: PlayerId, id: LooseId, to: Destination) -> Result<(), Refusal> {
        let eye = self.players.get(&by).ok_or_else(|| absent(by))?.pawn.motion.eye();
        let loose =
            self.loose.get(id).filter(|it| is_nearby(&self.space, eye, &it.seen(&self.space)));
        let item = loose.ok_or(Refusal::OutOfReach)?.item.clone();
        let content = self.content.clone();
        let def = content.item(item.guid).ok_or(Refusal::UnknownItem)?;
        let stow = |kit: &mut Kit, count: u16, place: Option<Place>| {
            kit.inventory.stack(def, &item, count.into(), place);
            Ok(())
        };
        match to {
            Destination::Anywhere => self.change_kit(by, |kit, _| stow(kit, item.count, None)),
            Destination::At(place) => {
                self.change_kit(by, |kit, _| stow(kit, item.count, Some(place)))
            }
            Destination::Body(slot) if def.slot() != Some(slot) => Err(Refusal::NoRoomThere),
            Destination::Body(slot) => self.change_clothes(by, slot, |kit, _| {
                kit.put_on(slot, Item { count: 1, ..item.clone() }, None);
                stow(kit, item.count.saturating_sub(1), None)
            }),
        }?;
        if self.remove_loose(id).is_some_and(|it| it.is_loot()) {
            self.reach(by, Goal::Search);
        }
        self.events.push(Event::Took { by, item: item.guid });
        Ok(())
    }
}
