//! Changes to what a player owns, and passing items to and from the ground.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{DropCause, Player, World, unknown_player};
use crate::base::{Guid, PlayerId, yaw_rotation};
use crate::content::model::PickupDef;
use crate::content::{ClothingSlot, Content, ItemDef};
use crate::sim::{
    CosmeticToggle, DamageCause, DroppedItemId, GameEvent, InventoryCell, InventoryPage,
    ItemPlacement, ItemStack, OverflowPolicy, Pawn, PlayerKit, RequestRefusal, TutorialGoal,
    UseTarget, find_use_target, is_nearby, rack,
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
pub enum PickupDestination {
    Anywhere,
    /// Or else anywhere.
    At(ItemPlacement),
    Body(ClothingSlot),
}

impl World {
    /// Refuses a change after which not everything fits.
    pub fn change_kit<T>(
        &mut self,
        by: PlayerId,
        change: impl FnOnce(&mut PlayerKit, &Content) -> Result<T, RequestRefusal>,
    ) -> Result<T, RequestRefusal> {
        self.transact(by, OverflowPolicy::Refuse, change)
    }

    /// What there is no room for falls to the ground.
    pub fn give_item(
        &mut self,
        by: PlayerId,
        def: &ItemDef,
        count: u16,
    ) -> Result<(), RequestRefusal> {
        self.transact(by, OverflowPolicy::Spill, |kit, _| {
            kit.inventory.add(def, count.into());
            Ok(())
        })
    }

    pub fn set_toggle(
        &mut self,
        by: PlayerId,
        toggle: CosmeticToggle,
        is_on: bool,
    ) -> Result<(), RequestRefusal> {
        self.change_kit(by, |kit, _| {
            kit.wardrobe.toggles.set(toggle, is_on);
            Ok(())
        })
    }

    /// For a change of what is worn in `slot`. What no longer fits falls to the ground.
    pub fn change_clothes<T>(
        &mut self,
        by: PlayerId,
        slot: ClothingSlot,
        change: impl FnOnce(&mut PlayerKit, &Content) -> Result<T, RequestRefusal>,
    ) -> Result<T, RequestRefusal> {
        let Player { pawn, kit, .. } = self.players.get(&by).ok_or_else(|| unknown_player(by))?;
        if pawn.is_busy() && kit.holds_from(InventoryPage::of(slot)) {
            return Err(RequestRefusal::Busy);
        }
        self.transact(by, OverflowPolicy::Spill, change)
    }

    /// The one way to change what a player owns. It brings the pawn up to date and raises the events.
    fn transact<T>(
        &mut self,
        by: PlayerId,
        overflow: OverflowPolicy,
        change: impl FnOnce(&mut PlayerKit, &Content) -> Result<T, RequestRefusal>,
    ) -> Result<T, RequestRefusal> {
        let Player { pawn, kit, interventions, .. } =
            self.players.get_mut(&by).ok_or_else(|| unknown_player(by))?;
        let before = kit.clone();
        let content = &self.content;
        let (result, spilled) = kit.transact(content, overflow, |kit| change(kit, content))?;
        *interventions += 1;
        self.events.extend(kit.wardrobe.events_since(&before.wardrobe, by, pawn.vitals.is_alive()));
        if before.held() != kit.held() {
            self.events.push(GameEvent::ChangedHeldItem { by });
        }
        pawn.outfit = kit.wardrobe.outfit(content);
        pawn.hold(kit.in_hand(content));
        if let Some(item) = spilled.first() {
            // While it lasts, a loadout can be chosen again and again.
            pawn.shield_ticks = 0;
            self.events.push(GameEvent::Spilled {
                by,
                item: item.guid,
                count: spilled.len() as u16,
            });
        }
        let pawn = *pawn;
        let reached = [
            (TutorialGoal::Arm, pawn.weapon().is_some()),
            (
                TutorialGoal::Dress,
                ClothingSlot::all().iter().any(|slot| kit.wardrobe.worn(*slot).is_some()),
            ),
        ];
        for (goal, _) in reached.into_iter().filter(|(_, is_reached)| *is_reached) {
            self.reach_goal(by, goal);
        }
        self.spill_items(&pawn, spilled);
        Ok(result)
    }

    pub(super) fn spill_items(&mut self, pawn: &Pawn, items: Vec<ItemStack>) {
        let from = pawn.motion.position + Vec3::Y * pawn.motion.stance.capsule_height() / 2.0;
        let fall = if pawn.vitals.is_alive() { DropCause::Spilled } else { DropCause::Died };
        for (index, item) in items.into_iter().enumerate() {
            let outward = yaw_rotation(index as f32 * SPILL_DEGREES) * Vec3::NEG_Z;
            self.drop_from_pawn(pawn, item, fall, from, outward * SPILL[0] + Vec3::Y * SPILL[1]);
        }
    }

    /// What somebody who has just died carried falls, and the rules say whether their clothes go too.
    pub(super) fn drop_on_death(&mut self, pawn: &Pawn, cause: DamageCause) {
        let by_another = cause.attacker().is_some_and(|killer| killer != pawn.id);
        let strips =
            if by_another { self.rules.lose_clothes_pvp } else { self.rules.lose_clothes_pve };
        let in_skirmish = self.match_state.is_some();
        let lost = self.change_kit(pawn.id, |kit, content| {
            if in_skirmish {
                return Ok(kit.take_match_drops(content));
            }
            let mut lost = [kit.take_all(), kit.unshelve(content)].concat();
            lost.extend(if strips { kit.strip(content) } else { Vec::new() });
            Ok(lost)
        });
        self.spill_items(pawn, lost.unwrap_or_default());
        if let Some(player) = self.players.get_mut(&pawn.id) {
            player.death_markers.last_death = Some(pawn.motion.position);
        }
        self.update_death_piles();
    }

    /// Tosses a stack of `what`, or else of what is in hand, onto the ground.
    pub fn drop_item(&mut self, by: PlayerId, what: Option<Guid>) -> Result<(), RequestRefusal> {
        let item = self.change_kit(by, |kit, content| match what {
            Some(guid) => kit.take_stack(content.item(guid).ok_or(RequestRefusal::UnknownItem)?),
            None => kit.take_held(u16::MAX),
        })?;
        self.toss_item(by, item)
    }

    pub fn drop_from(&mut self, by: PlayerId, cell: InventoryCell) -> Result<(), RequestRefusal> {
        let item = self.change_kit(by, |kit, content| kit.take_from(content, cell))?;
        self.toss_item(by, item)
    }

    /// Takes a garment off into a place in the inventory, or else onto the ground.
    pub fn take_off_garment(
        &mut self,
        by: PlayerId,
        slot: ClothingSlot,
        to: Option<ItemPlacement>,
    ) -> Result<(), RequestRefusal> {
        let fallen = self.change_clothes(by, slot, |kit, content| {
            match to.is_none() && kit.wardrobe.garment(slot, content).is_some() {
                true => kit.take_off(slot).map(Some),
                false => kit.unwear(slot, to).map(|()| None),
            }
        })?;
        fallen.map_or(Ok(()), |item| self.toss_item(by, item))
    }

    fn toss_item(&mut self, by: PlayerId, item: ItemStack) -> Result<(), RequestRefusal> {
        let pawn = &mut self.players.get_mut(&by).ok_or_else(|| unknown_player(by))?.pawn;
        pawn.shield_ticks = 0;
        let pawn = *pawn;
        let from =
            pawn.motion.upright_eye() - Vec3::Y * TOSS_DROP.min(pawn.motion.eye_height / 4.0);
        let velocity =
            pawn.motion.velocity + pawn.facing() * Vec3::NEG_Z * TOSS[0] + Vec3::Y * TOSS[1];
        self.events.push(GameEvent::Dropped { by, item: item.guid });
        self.drop_from_pawn(&pawn, item, DropCause::Dropped, from, velocity);
        Ok(())
    }

    /// A garment goes on if its slot is empty, and empty hands take hold of what they can.
    pub(super) fn use_target_in_reach(&mut self, pawn: &Pawn) {
        let by = pawn.id;
        let line = pawn.aim_line(self.step_context());
        let taken =
            match find_use_target(&self.space, &self.content, self.dropped_item_states(), line) {
                Some(UseTarget::Rack(pickup)) => {
                    let pickup = pickup.clone();
                    self.take_from_rack(by, &pickup)
                        .map(|item| self.events.push(GameEvent::PickedUp { by, item }))
                }
                Some(UseTarget::Dropped(id, it)) => {
                    let slot = self.content.garment(it.guid).map(|garment| garment.slot);
                    let bare =
                        slot.filter(|slot| self.players[&by].kit.wardrobe.worn(*slot).is_none());
                    let taken = self.pick_up(
                        by,
                        id,
                        bare.map_or(PickupDestination::Anywhere, PickupDestination::Body),
                    );
                    if taken.is_ok() && pawn.in_hand.guid().is_none() {
                        self.change_kit(by, |kit, content| kit.equip(content.item(it.guid))).ok();
                    }
                    taken
                }
                Some(UseTarget::Piece(id, &piece)) => self.use_piece(by, id, piece),
                Some(UseTarget::Vehicle(id)) => self.board(by, id, 0),
                Some(UseTarget::Water) => return self.drink(by),
                None => return,
            };
        self.events.extend(taken.err().map(|why| GameEvent::Refused { by, why }));
    }

    fn drink(&mut self, by: PlayerId) {
        self.players.entry(by).and_modify(|player| {
            player.pawn.vitals.drink();
            player.interventions += 1;
        });
        self.events.push(GameEvent::Drank { by });
        self.reach_goal(by, TutorialGoal::Eat);
    }

    /// With no room for it, weapons make way, so that everything can be tried in turn.
    fn take_from_rack(&mut self, by: PlayerId, pickup: &PickupDef) -> Result<Guid, RequestRefusal> {
        let take = |kit: &mut PlayerKit, content: &Content| rack::take(kit, content, pickup);
        let item =
            self.content.item_named(&pickup.item).map_err(|_| RequestRefusal::UnknownItem)?;
        if let Some(slot) = item.slot() {
            return self.change_clothes(by, slot, take);
        }
        let can_be_held = item.usage().is_some();
        let why = match self.change_kit(by, take) {
            Err(why) if can_be_held => why,
            taken => return taken,
        };
        let carried = self.players[&by].kit.inventory.entries().len();
        let traded = (1..=carried).find_map(|count| {
            self.change_kit(by, |kit, content| {
                Ok((kit.take_weapons(content, count), take(kit, content)?))
            })
            .ok()
        });
        let (old, new) = traded.ok_or(why)?;
        old.into_iter().try_for_each(|item| self.toss_item(by, item)).map(|()| new)
    }

    pub fn pick_up(
        &mut self,
        by: PlayerId,
        id: DroppedItemId,
        to: PickupDestination,
    ) -> Result<(), RequestRefusal> {
        let eye = self.players.get(&by).ok_or_else(|| unknown_player(by))?.pawn.motion.eye();
        let loose = self
            .dropped_items
            .get(id)
            .filter(|it| is_nearby(&self.space, eye, &it.state(&self.space)));
        let item = loose.ok_or(RequestRefusal::OutOfReach)?.item.clone();
        let content = self.content.clone();
        let def = content.item(item.guid).ok_or(RequestRefusal::UnknownItem)?;
        let stow = |kit: &mut PlayerKit, count: u16, place: Option<ItemPlacement>| {
            kit.inventory.stack(def, &item, count.into(), place);
            Ok(())
        };
        match to {
            PickupDestination::Anywhere => {
                self.change_kit(by, |kit, _| stow(kit, item.count, None))
            }
            PickupDestination::At(place) => {
                self.change_kit(by, |kit, _| stow(kit, item.count, Some(place)))
            }
            PickupDestination::Body(slot) if def.slot() != Some(slot) => {
                Err(RequestRefusal::NoRoomThere)
            }
            PickupDestination::Body(slot) => self.change_clothes(by, slot, |kit, _| {
                kit.put_on(slot, ItemStack { count: 1, ..item.clone() }, None);
                stow(kit, item.count.saturating_sub(1), None)
            }),
        }?;
        if self.remove_dropped_item(id).is_some_and(|it| it.is_loot()) {
            self.reach_goal(by, TutorialGoal::Search);
        }
        self.events.push(GameEvent::PickedUp { by, item: item.guid });
        Ok(())
    }
}
