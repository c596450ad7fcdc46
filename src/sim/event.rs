//! The events that the simulation raises. Effects, sound and the HUD read them, and never write back.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::ballistics::Projectile;
use super::{
    CosmeticToggle, DamageCause, DamageInfo, GestureKind, RequestRefusal, Skill, SpitGlob,
    TraceHit, TutorialGoal,
};
use crate::base::{Guid, PlayerId};
use crate::content::ClothingSlot;
use crate::content::map::{FixtureId, PropId};

/// Something that happened, for effects, sound and the HUD to show. `by` is the player who did
/// it, or to whom it happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GameEvent {
    /// A gun was fired from the eyes at `from`. A `BulletTrace` or a `BulletLaunched` follows for each pellet.
    Fired {
        by: PlayerId,
        gun: Guid,
        suppressor: Option<Guid>,
        from: Vec3,
    },
    /// An instant pellet went to `to`, where it hit or ran out of range.
    BulletTrace {
        by: PlayerId,
        gun: Guid,
        from: Vec3,
        to: Vec3,
    },
    /// A flying pellet left the bore at `from`, pointing at `toward`. Its hits come later.
    BulletLaunched {
        by: PlayerId,
        gun: Guid,
        from: Vec3,
        toward: Vec3,
    },
    /// Somebody else's bullet flew by the player, and was nearest to them at `at`.
    BulletPassed {
        by: PlayerId,
        at: Vec3,
        is_supersonic: bool,
    },
    /// A pellet or a melee attack hit something.
    Hit {
        by: PlayerId,
        hit: TraceHit,
        /// Only a flying bullet takes any time to get there.
        seconds: f32,
    },
    /// The player brought down a dummy, a zombie or another player.
    Killed {
        by: PlayerId,
    },
    BeganReload {
        by: PlayerId,
        gun: Guid,
    },
    DryFired {
        by: PlayerId,
    },
    ChangedFireMode {
        by: PlayerId,
    },
    /// The player turned a ring or a turret, or switched their gun's lamp.
    AdjustedGun {
        by: PlayerId,
    },
    PulledLever {
        by: PlayerId,
        at: Vec3,
    },
    /// The battery of the player's tubes ran out, and they put in another if they had one.
    BatteryRanOut {
        by: PlayerId,
        is_replaced: bool,
    },
    ChangedPerspective {
        by: PlayerId,
        is_third_person: bool,
    },
    Gestured {
        by: PlayerId,
        kind: GestureKind,
        with: Option<Guid>,
    },
    Hurt {
        by: PlayerId,
        damage: DamageInfo,
    },
    Died {
        by: PlayerId,
        cause: DamageCause,
        /// This is the gun, blade or grenade that killed the player, if any did.
        with: Option<Guid>,
    },
    Respawned {
        by: PlayerId,
    },
    Exploded {
        by: PlayerId,
        at: Vec3,
        radius: f32,
        /// A camera at the centre is thrown by this many degrees.
        shake: f32,
    },
    /// Something that the player threw or dropped struck the world at `speed`.
    Bounced {
        by: PlayerId,
        at: Vec3,
        speed: f32,
    },
    /// There was no room for `count` items, of which `item` is the first, and they fell.
    Spilled {
        by: PlayerId,
        item: Guid,
        count: u16,
    },
    Dropped {
        by: PlayerId,
        item: Guid,
    },
    /// The player came down into deep water, whose surface is at `at`.
    Splashed {
        by: PlayerId,
        at: Vec3,
        speed: f32,
    },
    /// Something was done to a piece of this `kind`.
    PieceChanged {
        by: PlayerId,
        at: Vec3,
        kind: Guid,
        action: PieceEventKind,
    },
    /// The player took an item from a rack or the ground.
    PickedUp {
        by: PlayerId,
        item: Guid,
    },
    Refused {
        by: PlayerId,
        why: RequestRefusal,
    },
    /// The player drew something, put it away or changed an attachment.
    ChangedHeldItem {
        by: PlayerId,
    },
    /// `garment` went on or came off.
    ChangedGarment {
        by: PlayerId,
        slot: ClothingSlot,
        garment: Guid,
        /// The change makes a sound, because the garment was neither lost nor issued.
        is_heard: bool,
    },
    /// The garment in `slot` has worn down to `quality`.
    GarmentDamaged {
        by: PlayerId,
        slot: ClothingSlot,
        quality: u8,
    },
    Toggled {
        by: PlayerId,
        toggle: CosmeticToggle,
        on: bool,
    },
    SwitchedVision {
        by: PlayerId,
        glasses: Guid,
        on: bool,
    },
    /// The player struck a tree or a rock.
    Harvested {
        by: PlayerId,
        prop: PropId,
        at: Vec3,
        is_felled: bool,
    },
    Gathered {
        by: PlayerId,
        item: Guid,
        count: u16,
    },
    Crafted {
        by: PlayerId,
        item: Guid,
    },
    /// The player drank from a well or a lake.
    Drank {
        by: PlayerId,
    },
    EarnedXp {
        by: PlayerId,
        xp: u32,
    },
    LearnedSkill {
        by: PlayerId,
        skill: Skill,
    },
    /// Death took a level of `skill`.
    LostSkill {
        by: PlayerId,
        skill: Skill,
    },
    ReachedGoal {
        by: PlayerId,
        goal: TutorialGoal,
    },
    /// A horde has set out for the player, from this bearing.
    HordeSent {
        by: PlayerId,
        bearing: f32,
    },
    /// The player opened one of the map's containers.
    Searched {
        by: PlayerId,
        fixture: FixtureId,
    },
    /// The player fitted a part to a station or a vehicle.
    Fitted {
        by: PlayerId,
        item: Guid,
    },
    /// Something made the sound with this id. One that `carries` is sent however far off it is.
    Sounded {
        by: PlayerId,
        at: Vec3,
        sound: String,
        carries: bool,
    },
    /// A zombie spat, and the glob flies on from here by itself.
    Spat {
        glob: SpitGlob,
    },
    VehicleSounded {
        by: PlayerId,
        at: Vec3,
        what: VehicleSound,
    },
    /// The server sends this in place of an event that a client may not see. The position is coarse.
    Heard {
        at: Vec3,
        sound: OverheardSound,
    },
}

/// What can be heard of somebody who is out of sight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum OverheardSound {
    /// The GUID is the suppressor's, or else the gun's.
    Shot(Guid),
    Reload(Guid),
    Gesture(GestureKind, Option<Guid>),
    /// The GUID is that of the kind of piece.
    Work(Guid, PieceEventKind),
    /// The speed is in metres a second.
    Step {
        speed: u8,
    },
    Blast,
    Cry,
    Splash,
    Bounce,
    Rustle,
}

/// What can be heard of a vehicle, besides its engine.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum VehicleSound {
    Door,
    Horn,
    Refuelled,
    /// The vehicle lost this many metres a second.
    Crash(f32),
}

/// What can happen to a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PieceEventKind {
    /// The piece is most of the way through being built.
    Hammered,
    Built,
    Repaired,
    /// A zombie struck the piece.
    Battered,
    Salvaged,
    Broke,
    /// A door opened or closed.
    Swung,
    /// A crate was opened.
    Opened,
    /// A bed was claimed.
    Claimed,
}

impl GameEvent {
    pub fn bullet_launched(by: PlayerId, gun: Guid, bullet: &Projectile) -> Self {
        /// A point this many metres along the bore gives its direction well enough for a tracer, in few bytes.
        const LEVER_ARM: f32 = 200.0;
        let toward = bullet.position + bullet.velocity.normalize() * LEVER_ARM;
        Self::BulletLaunched { by, gun, from: bullet.position, toward }
    }

    pub fn by(&self) -> PlayerId {
        match *self {
            Self::Fired { by, .. }
            | Self::Hit { by, .. }
            | Self::BulletTrace { by, .. }
            | Self::BulletLaunched { by, .. }
            | Self::BulletPassed { by, .. }
            | Self::AdjustedGun { by }
            | Self::PulledLever { by, .. }
            | Self::BatteryRanOut { by, .. }
            | Self::Killed { by }
            | Self::BeganReload { by, .. }
            | Self::ChangedFireMode { by }
            | Self::ChangedPerspective { by, .. }
            | Self::Gestured { by, .. }
            | Self::Hurt { by, .. }
            | Self::Died { by, .. }
            | Self::Respawned { by }
            | Self::Exploded { by, .. }
            | Self::Bounced { by, .. }
            | Self::Spilled { by, .. }
            | Self::Dropped { by, .. }
            | Self::Splashed { by, .. }
            | Self::PieceChanged { by, .. }
            | Self::DryFired { by }
            | Self::PickedUp { by, .. }
            | Self::Refused { by, .. }
            | Self::ChangedHeldItem { by }
            | Self::ChangedGarment { by, .. }
            | Self::GarmentDamaged { by, .. }
            | Self::Toggled { by, .. }
            | Self::Harvested { by, .. }
            | Self::Gathered { by, .. }
            | Self::Crafted { by, .. }
            | Self::Drank { by }
            | Self::EarnedXp { by, .. }
            | Self::LearnedSkill { by, .. }
            | Self::LostSkill { by, .. }
            | Self::ReachedGoal { by, .. }
            | Self::HordeSent { by, .. }
            | Self::VehicleSounded { by, .. }
            | Self::Searched { by, .. }
            | Self::Fitted { by, .. }
            | Self::Sounded { by, .. }
            | Self::SwitchedVision { by, .. } => by,
            Self::Spat { .. } | Self::Heard { .. } => PlayerId::NOBODY,
        }
    }

    /// Returns where the event can be seen or heard, or `None` if that is wherever its player is.
    pub fn position(&self) -> Option<Vec3> {
        match *self {
            Self::Fired { from: at, .. }
            | Self::BulletTrace { to: at, .. }
            | Self::Hit { hit: TraceHit { point: at, .. }, .. }
            | Self::BulletLaunched { from: at, .. }
            | Self::BulletPassed { at, .. }
            | Self::PulledLever { at, .. }
            | Self::Exploded { at, .. }
            | Self::Bounced { at, .. }
            | Self::PieceChanged { at, .. }
            | Self::Harvested { at, .. }
            | Self::VehicleSounded { at, .. }
            | Self::Sounded { at, .. }
            | Self::Spat { glob: SpitGlob { position: at, .. } }
            | Self::Heard { at, .. }
            | Self::Splashed { at, .. } => Some(at),
            Self::Killed { .. }
            | Self::AdjustedGun { .. }
            | Self::BatteryRanOut { .. }
            | Self::BeganReload { .. }
            | Self::DryFired { .. }
            | Self::ChangedFireMode { .. }
            | Self::ChangedPerspective { .. }
            | Self::Gestured { .. }
            | Self::Hurt { .. }
            | Self::Died { .. }
            | Self::Respawned { .. }
            | Self::Spilled { .. }
            | Self::Dropped { .. }
            | Self::PickedUp { .. }
            | Self::Refused { .. }
            | Self::ChangedHeldItem { .. }
            | Self::ChangedGarment { .. }
            | Self::GarmentDamaged { .. }
            | Self::Toggled { .. }
            | Self::SwitchedVision { .. }
            | Self::Gathered { .. }
            | Self::Crafted { .. }
            | Self::Drank { .. }
            | Self::EarnedXp { .. }
            | Self::LearnedSkill { .. }
            | Self::LostSkill { .. }
            | Self::ReachedGoal { .. }
            | Self::Searched { .. }
            | Self::Fitted { .. }
            | Self::HordeSent { .. } => None,
        }
    }

    /// Whether nobody but its player would see or hear it.
    pub fn is_private(&self) -> bool {
        use GameEvent::*;
        matches!(
            self,
            Killed { .. }
                | BulletPassed { .. }
                | AdjustedGun { .. }
                | BatteryRanOut { .. }
                | ChangedPerspective { .. }
                | Gathered { .. }
                | EarnedXp { .. }
                | LearnedSkill { .. }
                | LostSkill { .. }
                | ReachedGoal { .. }
                | HordeSent { .. }
                | Searched { .. }
                | Fitted { .. }
        )
    }

    /// A client raises these events for itself, from the wardrobe updates that it receives.
    pub fn is_wardrobe_change(&self) -> bool {
        matches!(
            self,
            Self::ChangedGarment { .. }
                | Self::GarmentDamaged { .. }
                | Self::Toggled { .. }
                | Self::SwitchedVision { .. }
        )
    }

    /// Whether the player who did it has seen it already, from their own prediction.
    pub fn is_predicted(&self) -> bool {
        matches!(
            self,
            Self::Fired { .. }
                | Self::BulletTrace { .. }
                | Self::BulletLaunched { .. }
                | Self::AdjustedGun { .. }
                | Self::BeganReload { .. }
                | Self::DryFired { .. }
                | Self::ChangedFireMode { .. }
                | Self::Gestured { .. }
        )
    }
}
