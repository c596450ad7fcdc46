//! The permissions that a server grants to players.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

/// Something that only some players may do. Admins start with all of them.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Permission {
    FreeCamera,
    Workzone,
    SpectatorStats,
    /// The player may use the faces and colours that are kept for supporters.
    Supporter,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PermissionSet([bool; Permission::VARIANTS.len()]);

impl PermissionSet {
    pub const ALL: Self = Self([true; Permission::VARIANTS.len()]);

    pub fn has(self, permission: Permission) -> bool {
        self.0[permission as usize]
    }

    pub fn set(&mut self, permission: Permission, is_granted: bool) {
        self.0[permission as usize] = is_granted;
    }

    pub fn iter(self) -> impl Iterator<Item = Permission> {
        Permission::VARIANTS.iter().copied().filter(move |permission| self.has(*permission))
    }
}
