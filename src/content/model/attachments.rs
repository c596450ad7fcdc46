//! What a model brings with it besides its shape.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::IncludedFixture;
use crate::base::Srgb;
use crate::content::ZombieKind;

#[derive(Clone, Debug, Default)]
pub struct ModelAttachments {
    pub lamps: Vec<LampDef>,
    /// Places where loot may lie.
    pub loot: Vec<Vec3>,
    pub ladders: Vec<Ladder>,
    /// The middle of each rung, for a climber's hands and feet.
    pub rungs: Vec<Vec3>,
    pub pickups: Vec<ItemDispenserDef>,
    pub fixtures: Vec<IncludedFixture>,
    pub crafting: Vec<CraftingPlace>,
    pub smoke: Vec<SmokeColumnDef>,
    pub lairs: Vec<LairDef>,
}

/// Recipes whose `near` is this kind can be made by it.
#[derive(Clone, Debug)]
pub struct CraftingPlace {
    pub kind: String,
    pub at: Vec3,
}

/// Smoke that rises from `at` for good, to `height` metres.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SmokeColumnDef {
    pub at: Vec3,
    pub rgb: Srgb,
    pub height: f32,
}

/// A place on a floor where one zombie waits.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LairDef {
    pub at: Vec3,
    pub kind: ZombieKind,
}

/// A light that is on at night.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LampDef {
    pub at: Vec3,
    pub rgb: Srgb,
    pub brightness: f32,
    pub range: f32,
    /// The lamp is a wide spotlight in this direction, or a point light if it is zero.
    #[serde(default)]
    pub toward: Vec3,
    /// Makes the lamp a beacon, whose beams go round once in this many seconds.
    pub sweep: Option<f32>,
}

/// `foot` is where a climber's feet are at the bottom, and `top` is where they step off.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ladder {
    pub foot: Vec3,
    pub top: Vec3,
}

/// An item on show, of which anyone may take a copy.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemDispenserDef {
    pub item: String,
    /// The sight that is mounted, if the item is a gun.
    pub sight: Option<String>,
    pub at: Vec3,
    pub yaw: f32,
    /// The half extents of the box that the player must look at.
    pub extent: Vec3,
}

impl ModelAttachments {
    pub fn add(&mut self, other: &Self, transform: Affine3A) {
        let place = |point: Vec3| transform.transform_point3(point);
        let ahead = transform.transform_vector3(Vec3::NEG_Z);
        self.lamps.extend(other.lamps.iter().map(|lamp| LampDef {
            at: place(lamp.at),
            toward: transform.transform_vector3(lamp.toward).normalize_or_zero(),
            ..*lamp
        }));
        self.loot.extend(other.loot.iter().copied().map(place));
        self.rungs.extend(other.rungs.iter().copied().map(place));
        self.ladders.extend(
            other
                .ladders
                .iter()
                .map(|ladder| Ladder { foot: place(ladder.foot), top: place(ladder.top) }),
        );
        self.crafting.extend(
            other
                .crafting
                .iter()
                .map(|it| CraftingPlace { kind: it.kind.clone(), at: place(it.at) }),
        );
        self.smoke.extend(other.smoke.iter().map(|it| SmokeColumnDef { at: place(it.at), ..*it }));
        self.lairs.extend(other.lairs.iter().map(|it| LairDef { at: place(it.at), ..*it }));
        self.fixtures.extend(other.fixtures.iter().map(|fixture| IncludedFixture {
            model: fixture.model.clone(),
            transform: transform * fixture.transform,
        }));
        self.pickups.extend(other.pickups.iter().map(|pickup| ItemDispenserDef {
            at: place(pickup.at),
            yaw: pickup.yaw + libm::atan2f(ahead.x, -ahead.z).to_degrees(),
            extent: transform.matrix3.abs() * pickup.extent,
            ..pickup.clone()
        }));
    }
}
