use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    CosmeticToggle, DamageCause, DamageInfo, GestureKind, RequestRefusal, Skill, TraceHit,
    TutorialGoal,
};
use crate::base::{Guid, PlayerId};
use crate::content::ClothingSlot;
use crate::content::map::PropId;

/// Something that happened, for effects, sound and the HUD to show. `by` is the player who did
/// it, or to whom it happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GameEvent {
    /// From the eyes at `from`. A `Flew` follows for each pellet.
    Fired {
        by: PlayerId,
        gun: Guid,
        from: Vec3,
    },
    /// A pellet flew to `to`, where it hit or ran out of range.
    BulletTrace {
        by: PlayerId,
        gun: Guid,
        from: Vec3,
        to: Vec3,
    },
    /// With a pellet or a blow.
    Hit {
        by: PlayerId,
        hit: TraceHit,
    },
    /// Brought down a dummy, a zombie or another player.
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
        harm: DamageInfo,
    },
    Died {
        by: PlayerId,
        cause: DamageCause,
        /// What killed them, if that was a gun, a blade or a grenade.
        with: Option<Guid>,
    },
    Respawned {
        by: PlayerId,
    },
    Exploded {
        by: PlayerId,
        at: Vec3,
        radius: f32,
        /// How far it throws a camera at its centre, in degrees.
        shake: f32,
    },
    /// Something that they threw or dropped struck the world at `speed`.
    Bounced {
        by: PlayerId,
        at: Vec3,
        speed: f32,
    },
    /// There was no room for `count` things, of which `item` is the first, and they fell.
    Spilled {
        by: PlayerId,
        item: Guid,
        count: u16,
    },
    Dropped {
        by: PlayerId,
        item: Guid,
    },
    /// Came down into deep water, whose surface is at `at`.
    Splashed {
        by: PlayerId,
        at: Vec3,
        speed: f32,
    },
    /// To a piece of this `kind`.
    PieceChanged {
        by: PlayerId,
        at: Vec3,
        kind: Guid,
        work: PieceAction,
    },
    /// From a rack or the ground.
    PickedUp {
        by: PlayerId,
        item: Guid,
    },
    Refused {
        by: PlayerId,
        why: RequestRefusal,
    },
    /// Drew something or put it away, or changed an attachment.
    ChangedHeldItem {
        by: PlayerId,
    },
    /// `garment` went on or came off.
    ChangedGarment {
        by: PlayerId,
        slot: ClothingSlot,
        garment: Guid,
        /// It was changed in play, and not lost or issued.
        is_heard: bool,
    },
    /// What is worn in `slot` has another quality.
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
    /// Struck a tree or a rock.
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
    /// From a well or a lake.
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
    /// Death took a level of it.
    LostSkill {
        by: PlayerId,
        skill: Skill,
    },
    ReachedGoal {
        by: PlayerId,
        goal: TutorialGoal,
    },
    /// A horde has set out for them, from this bearing.
    HordeSent {
        by: PlayerId,
        bearing: f32,
    },
    VehicleSounded {
        by: PlayerId,
        at: Vec3,
        what: VehicleSound,
    },
    /// The server sends this in place of what a client may not see. The place is coarse.
    Heard {
        at: Vec3,
        sound: OverheardSound,
    },
}

/// What can be heard of somebody who is out of sight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum OverheardSound {
    Shot(Guid),
    Reload(Guid),
    Gesture(GestureKind, Option<Guid>),
    /// The GUID is that of the kind of piece.
    Work(Guid, PieceAction),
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
    /// With the metres a second that it lost.
    Crash(f32),
}

/// What can happen to a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PieceAction {
    /// Most of the way through being built.
    Hammered,
    Built,
    Repaired,
    /// By a zombie.
    Battered,
    Salvaged,
    Broke,
    /// A door, either way.
    Swung,
    /// A crate.
    Opened,
    /// A bed.
    Claimed,
}

impl GameEvent {
    pub fn by(&self) -> PlayerId {
        match *self {
            Self::Fired { by, .. }
            | Self::Hit { by, .. }
            | Self::BulletTrace { by, .. }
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
            | Self::SwitchedVision { by, .. } => by,
            Self::Heard { .. } => PlayerId::NOBODY,
        }
    }

    /// Where it can be seen or heard, unless that is wherever the player is.
    pub fn position(&self) -> Option<Vec3> {
        match *self {
            Self::Fired { from: at, .. }
            | Self::BulletTrace { to: at, .. }
            | Self::Hit { hit: TraceHit { point: at, .. }, .. }
            | Self::Exploded { at, .. }
            | Self::Bounced { at, .. }
            | Self::PieceChanged { at, .. }
            | Self::Harvested { at, .. }
            | Self::VehicleSounded { at, .. }
            | Self::Heard { at, .. }
            | Self::Splashed { at, .. } => Some(at),
            _ => None,
        }
    }

    /// Nobody else would see or hear it.
    pub fn is_private(&self) -> bool {
        use GameEvent::*;
        matches!(
            self,
            Killed { .. }
                | ChangedPerspective { .. }
                | Gathered { .. }
                | EarnedXp { .. }
                | LearnedSkill { .. }
                | LostSkill { .. }
                | ReachedGoal { .. }
                | HordeSent { .. }
        )
    }

    /// A client raises these for itself, from what it is told of wardrobes.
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
                | Self::BeganReload { .. }
                | Self::DryFired { .. }
                | Self::ChangedFireMode { .. }
                | Self::Gestured { .. }
        )
    }
}
