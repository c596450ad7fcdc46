//! The Clothing.dat format, which holds one wardrobe. Versions 1 to 7 are read, and 7 is written.

use anyhow::{Context, Result, bail, ensure};
use strum::EnumCount;
use uuid::Uuid;

use crate::base::Guid;
use crate::content::{ClothingSlot, Content};
use crate::sim::{CosmeticToggle, CosmeticToggles, ItemStack, MAX_QUALITY, Wardrobe};

const NEWEST_VERSION: u8 = 7;
const GUID_MARK: u8 = 0x10;
/// In a version that stores no item states, the glasses with this id are given one: switched off.
const LEGACY_GOGGLES: u16 = 334;

/// The contents of a Clothing.dat, exactly as they were read.
#[derive(Clone, Debug, PartialEq)]
pub struct ClothingFile {
    pub version: u8,
    pub toggles: CosmeticToggles,
    pub slots: [ClothingFileSlot; ClothingSlot::COUNT],
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClothingFileSlot {
    pub key: ClothingItemId,
    pub quality: u8,
    pub state: Vec<u8>,
}

/// The item in a slot. Zero, in either form, means that the slot is empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClothingItemId {
    Legacy(u16),
    Guid(Guid),
}

impl ClothingItemId {
    /// Returns the item's GUID, or `None` for an empty slot. A legacy id that no item declares gives a placeholder.
    pub fn resolve(self, content: &Content) -> Option<Guid> {
        if self.is_empty() { None } else { Some(content.resolve_legacy_guid(self.guid())) }
    }

    fn is_empty(self) -> bool {
        self.guid() == Guid::from_legacy_id(0)
    }

    fn guid(self) -> Guid {
        match self {
            Self::Legacy(id) => Guid::from_legacy_id(id),
            Self::Guid(guid) => guid,
        }
    }
}

struct ClothingFileReader<'a>(&'a [u8]);

impl ClothingFileReader<'_> {
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk().context("the file is cut short")?;
        self.0 = rest;
        Ok(*bytes)
    }

    fn byte(&mut self) -> Result<u8> {
        self.bytes().map(u8::from_le_bytes)
    }

    fn key(&mut self, version: u8) -> Result<ClothingItemId> {
        if version < NEWEST_VERSION {
            return Ok(ClothingItemId::Legacy(u16::from_le_bytes(self.bytes()?)));
        }
        let mark = self.byte()?;
        ensure!(mark == GUID_MARK, "a GUID starts with the byte {GUID_MARK}, not {mark}");
        Ok(ClothingItemId::Guid(Guid::from_bytes(Uuid::from_bytes_le(self.bytes()?).into_bytes())))
    }

    fn toggle(&mut self) -> Result<bool> {
        match self.byte()? {
            byte @ 2.. => bail!("a toggle is 0 or 1, not {byte}"),
            byte => Ok(byte == 1),
        }
    }

    fn state(&mut self) -> Result<Vec<u8>> {
        (0..self.byte()?).map(|_| self.byte()).collect()
    }
}

impl ClothingFile {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let reader = &mut ClothingFileReader(bytes);
        let version = reader.byte().ok().context("the file is empty")?;
        ensure!(version > 0, "there is no version 0, so this is no wardrobe file");
        ensure!(
            version <= NEWEST_VERSION,
            "it is of version {version}, which is newer than this game's {NEWEST_VERSION}"
        );
        let mut clothing = Self { version, ..Self::of(&Wardrobe::default()) };
        for (slot, entry) in ClothingSlot::all().into_iter().zip(&mut clothing.slots) {
            let at_slot = || format!("at the {slot} slot");
            entry.key = reader.key(version).with_context(at_slot)?;
            entry.quality = reader.byte().with_context(at_slot)?;
        }
        let toggle_count = match version {
            1 => 0,
            // Files of version 2 exist both with the cosmetic toggle and without it.
            2 => reader.0.len().min(1),
            3..=5 => 1,
            _ => CosmeticToggle::ALL.len(),
        };
        for toggle in &CosmeticToggle::ALL[..toggle_count] {
            let is_on = reader.toggle().with_context(|| format!("at the {toggle} toggle"))?;
            clothing.toggles.set(*toggle, is_on);
        }
        for (slot, entry) in ClothingSlot::all().into_iter().zip(&mut clothing.slots) {
            if version >= 5 {
                entry.state =
                    reader.state().with_context(|| format!("at the state of the {slot} slot"))?;
            } else if slot == ClothingSlot::Glasses
                && entry.key == ClothingItemId::Legacy(LEGACY_GOGGLES)
            {
                entry.state = vec![0];
            }
        }
        ensure!(
            reader.0.is_empty(),
            "{} byte(s) are left over after a wardrobe of version {version}",
            reader.0.len()
        );
        Ok(clothing)
    }

    pub fn write(&self) -> Vec<u8> {
        let mut bytes = vec![NEWEST_VERSION];
        for ClothingFileSlot { key, quality, .. } in &self.slots {
            bytes.push(GUID_MARK);
            bytes.extend(Uuid::from_bytes(key.guid().bytes()).to_bytes_le());
            bytes.push(*quality);
        }
        bytes.extend(CosmeticToggle::ALL.map(|toggle| u8::from(self.toggles.is_on(toggle))));
        for ClothingFileSlot { state, .. } in &self.slots {
            let length = u8::try_from(state.len()).unwrap_or(u8::MAX);
            bytes.push(length);
            bytes.extend(&state[..length.into()]);
        }
        bytes
    }

    /// Replaces each legacy id with the GUID of the item that declares it.
    #[must_use]
    pub fn resolved(mut self, content: &Content) -> Self {
        for slot in &mut self.slots {
            slot.key = slot.key.resolve(content).map_or(slot.key, ClothingItemId::Guid);
        }
        self
    }

    pub fn of(wardrobe: &Wardrobe) -> Self {
        let entry = |slot: ClothingSlot| match wardrobe.worn(slot) {
            Some(item) => ClothingFileSlot {
                key: ClothingItemId::Guid(item.guid),
                quality: item.quality,
                state: item.state.clone(),
            },
            None => {
                ClothingFileSlot { key: ClothingItemId::Legacy(0), quality: 0, state: Vec::new() }
            }
        };
        Self {
            version: NEWEST_VERSION,
            toggles: wardrobe.toggles,
            slots: ClothingSlot::all().map(entry),
        }
    }

    /// Legacy ids stay placeholders until the wardrobe is resolved.
    pub fn into_wardrobe(self) -> Wardrobe {
        let mut wardrobe = Wardrobe::default();
        wardrobe.toggles = self.toggles;
        for (slot, ClothingFileSlot { key, quality, state }) in
            ClothingSlot::all().into_iter().zip(self.slots)
        {
            let item = ItemStack {
                quality: quality.min(MAX_QUALITY),
                state,
                ..ItemStack::plain(key.guid())
            };
            wardrobe.replace(slot, (!key.is_empty()).then_some(item));
        }
        wardrobe
    }
}
