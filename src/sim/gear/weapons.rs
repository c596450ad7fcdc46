//! The held gun's ammunition and attachments.

use super::PlayerGear;
use crate::content::{Content, GunDef, ItemDef};
use crate::sim::{
    AttachmentMount, HeldGun, HeldItem, InventoryEntry, ItemStack, RequestRefusal, SightAdjustment,
    SightSetting,
};

/// A gun comes with this many magazines' worth of rounds.
pub const SPARE_MAGAZINES: u32 = 5;

pub fn rounds_of<'a>(content: &'a Content, gun: &GunDef) -> Option<&'a ItemDef> {
    content.items().find(|item| item.id == gun.rounds)
}

impl PlayerGear {
    pub fn give(&mut self, content: &Content, item: &ItemDef, count: u16) {
        self.inventory.add(item, u32::from(count));
        if let Some(gun) = &item.gun
            && let Some(rounds) = rounds_of(content, gun)
        {
            self.inventory
                .add(rounds, u32::from(count) * SPARE_MAGAZINES * u32::from(gun.magazine.get()));
        }
    }

    /// Returns the mount of the held gun that `item` fits, if any.
    pub fn mount_for(&self, content: &Content, item: &ItemDef) -> Option<AttachmentMount> {
        let gun = content.gun(self.held()?.guid)?;
        let mut lists = [&gun.sights, &gun.bayonets, &gun.accessories].into_iter();
        AttachmentMount::of(item).filter(|_| lists.any(|ids| ids.contains(&item.id)))
    }

    pub fn has_attached(&self, item: &ItemDef) -> bool {
        let attachments = self.held().map(|held| held.gun_state().attachments).unwrap_or_default();
        attachments.to_array().contains(&Some(item.guid))
    }

    /// Fits an attachment to the held gun. What it replaces goes to the inventory.
    pub fn attach(&mut self, content: &Content, item: &ItemDef) -> Result<(), RequestRefusal> {
        let gun = self.held_gun(content)?;
        if AttachmentMount::of(item).is_none() {
            return Err(RequestRefusal::wrong_kind(item, "sight, bayonet or accessory"));
        }
        let misfit =
            || RequestRefusal::DoesNotFit { attachment: item.id.clone(), gun: gun.id.clone() };
        let mount = self.mount_for(content, item).ok_or_else(misfit)?;
        if !self.has_attached(item) {
            let attachment = self.inventory.take(self.index_of(item)?, 1);
            self.replace_attachment(mount, Some(attachment));
        }
        Ok(())
    }

    pub fn adjust_sight(
        &mut self,
        content: &Content,
        adjustment: SightAdjustment,
    ) -> Result<(), RequestRefusal> {
        let held = self.held_mut().ok_or(RequestRefusal::NoGun)?;
        let gun = content.gun(held.guid).ok_or(RequestRefusal::NoGun)?;
        let mut state = held.gun_state();
        let sight = state.attachments.sight.and_then(|guid| content.sight(guid));
        state.sight_setting.adjust(adjustment, gun, sight)?;
        held.set_gun_state(state);
        Ok(())
    }

    pub fn detach(
        &mut self,
        content: &Content,
        mount: AttachmentMount,
    ) -> Result<(), RequestRefusal> {
        self.held_gun(content)?;
        if self.replace_attachment(mount, None) {
            Ok(())
        } else {
            Err(RequestRefusal::EmptyMount(mount))
        }
    }

    /// Returns whether the mount had something on it, which is now in the inventory.
    fn replace_attachment(&mut self, mount: AttachmentMount, new: Option<ItemStack>) -> bool {
        let Some(held) = self.held_mut() else { return false };
        let mut state = held.gun_state();
        let new_guid = new.as_ref().map(|item| item.guid);
        let old = std::mem::replace(state.attachments.mount_mut(mount), new_guid);
        let mut old = old.map(ItemStack::plain);
        state.is_lamp_on &= mount != AttachmentMount::Lamp;
        if mount == AttachmentMount::Sight {
            let setting = new.map(|sight| SightSetting::from_bytes(&sight.state));
            let setting = std::mem::replace(&mut state.sight_setting, setting.unwrap_or_default());
            if let Some(old) = old.as_mut().filter(|_| setting != SightSetting::default()) {
                old.state = setting.to_bytes().into();
            }
        }
        held.set_gun_state(state);
        let Some(old) = old else { return false };
        self.inventory.push(old, None);
        true
    }

    fn held_gun<'a>(&self, content: &'a Content) -> Result<&'a ItemDef, RequestRefusal> {
        let held = self.held().and_then(|held| content.item(held.guid));
        held.filter(|item| item.gun.is_some()).ok_or(RequestRefusal::NoGun)
    }

    fn held_mut(&mut self) -> Option<&mut ItemStack> {
        self.inventory.0.iter_mut().find(|entry| entry.is_held).map(|entry| &mut entry.item)
    }

    /// Returns the held item in the form that `Pawn::step` needs.
    pub fn in_hand(&self, content: &Content) -> HeldItem {
        let Some(held) = self.held() else { return HeldItem::Nothing };
        match content.gun(held.guid).and_then(|gun| rounds_of(content, gun)) {
            Some(rounds) => HeldItem::Gun(HeldGun::new(
                held.guid,
                held.gun_state(),
                self.inventory.count(rounds.guid),
            )),
            None => HeldItem::Tool(held.guid),
        }
    }

    /// Writes back the rounds that `Pawn::step` fired and loaded.
    pub fn sync_weapon(&mut self, content: &Content, weapon: &HeldGun) {
        let Some(held) = self.held_mut().filter(|held| held.guid == weapon.gun) else { return };
        held.set_gun_state(weapon.state);
        let Some(rounds) = content.gun(weapon.gun).and_then(|gun| rounds_of(content, gun)) else {
            return;
        };
        while let spent @ 1.. = self.inventory.count(rounds.guid).saturating_sub(weapon.reserve)
            && let Some(index) = self.inventory.find(rounds.guid)
        {
            self.inventory.take(index, u16::try_from(spent).unwrap_or(u16::MAX));
        }
    }

    /// Takes up to `count` weapons, the newest first.
    pub fn take_weapons(&mut self, content: &Content, count: usize) -> Vec<ItemStack> {
        let is_weapon =
            |entry: &InventoryEntry| content.item(entry.item.guid).is_some_and(ItemDef::is_weapon);
        let mut taken = Vec::new();
        while taken.len() < count
            && let Some(index) = self.inventory.0.iter().rposition(is_weapon)
        {
            taken.push(self.inventory.take(index, u16::MAX));
        }
        taken
    }

    /// Empties the inventory, and returns just what was in hand and a stack of its rounds.
    pub fn take_match_drops(&mut self, content: &Content) -> Vec<ItemStack> {
        let held = self.held().cloned();
        let rounds = held.as_ref().and_then(|held| rounds_of(content, content.gun(held.guid)?));
        let is_ammunition = |item: &ItemStack| rounds.is_some_and(|def| def.guid == item.guid);
        let ammunition = self.take_all().into_iter().find(is_ammunition);
        [held, ammunition].into_iter().flatten().collect()
    }
}
