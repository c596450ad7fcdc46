use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Cause, Goal, Harm, Hit, Move, Refusal, Skill, Toggle};
use crate::base::{Guid, PlayerId};
use crate::content::Slot;
use crate::content::map::PropId;

/// Something that happened, for effects, sound and the HUD to show. `by` is the player who did
/// it, or to whom it happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// From the eyes at `from`. A `Flew` follows for each pellet.
    Fired {
        by: PlayerId,
        gun: Guid,
        from: Vec3,
    },
    /// A pellet flew to `to`, where it hit or ran out of range.
    Flew {
        by: PlayerId,
        gun: Guid,
        from: Vec3,
        to: Vec3,
    },
    /// With a pellet or a blow.
    Hit {
        by: PlayerId,
        hit: Hit,
    },
    /// Brought down a dummy, a zombie or another player.
    Felled {
        by: PlayerId,
    },
    BeganReload {
        by: PlayerId,
        gun: Guid,
    },
    Clicked {
        by: PlayerId,
    },
    ChangedMode {
        by: PlayerId,
    },
    ChangedPerspective {
        by: PlayerId,
        is_third_person: bool,
    },
    Gestured {
        by: PlayerId,
        kind: Move,
        with: Option<Guid>,
    },
    Hurt {
        by: PlayerId,
        harm: Harm,
    },
    Died {
        by: PlayerId,
        cause: Cause,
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
    Plunged {
        by: PlayerId,
        at: Vec3,
        speed: f32,
    },
    /// To a piece of this `kind`.
    Worked {
        by: PlayerId,
        at: Vec3,
        kind: Guid,
        work: Work,
    },
    /// From a rack or the ground.
    Took {
        by: PlayerId,
        item: Guid,
    },
    Refused {
        by: PlayerId,
        why: Refusal,
    },
    /// Drew something or put it away, or changed an attachment.
    Handled {
        by: PlayerId,
    },
    /// `garment` went on or came off.
    Dressed {
        by: PlayerId,
        slot: Slot,
        garment: Guid,
        /// It was changed in play, and not lost or issued.
        is_heard: bool,
    },
    /// What is worn in `slot` has another quality.
    Frayed {
        by: PlayerId,
        slot: Slot,
        quality: u8,
    },
    Toggled {
        by: PlayerId,
        toggle: Toggle,
        on: bool,
    },
    Switched {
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
    Sipped {
        by: PlayerId,
    },
    Earned {
        by: PlayerId,
        xp: u32,
    },
    Learned {
        by: PlayerId,
        skill: Skill,
    },
    /// Death took a level of it.
    Forgot {
        by: PlayerId,
        skill: Skill,
    },
    Reached {
        by: PlayerId,
        goal: Goal,
    },
    /// A horde has set out for them, from this bearing.
    Hunted {
        by: PlayerId,
        bearing: f32,
    },
    Motored {
        by: PlayerId,
        at: Vec3,
        what: Motoring,
    },
    /// The server sends this in place of what a client may not see. The place is coarse.
    Heard {
        at: Vec3,
        sound: Overheard,
    },
}

/// What can be heard of somebody who is out of sight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Overheard {
    Shot(Guid),
    Reload(Guid),
    Gesture(Move, Option<Guid>),
    /// The GUID is that of the kind of piece.
    Work(Guid, Work),
    /// The speed is in metres a second.
    Step {
        speed: u8,
    },
    Blast,
    Cry,
    Plunge,
    Bounce,
    Rustle,
}

/// What can be heard of a vehicle, besides its engine.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Motoring {
    Door,
    Horn,
    Refuelled,
    /// With the metres a second that it lost.
    Crash(f32),
}

/// What can happen to a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Work {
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

impl Event {
    pub fn by(&self) -> PlayerId {
        match *self {
            Self::Fired { by, .. }
            | Self::Hit { by, .. }
            | Self::Flew { by, .. }
            | Self::Felled { by }
            | Self::BeganReload { by, .. }
            | Self::ChangedMode { by }
            | Self::ChangedPerspective { by, .. }
            | Self::Gestured { by, .. }
            | Self::Hurt { by, .. }
            | Self::Died { by, .. }
            | Self::Respawned { by }
            | Self::Exploded { by, .. }
            | Self::Bounced { by, .. }
            | Self::Spilled { by, .. }
            | Self::Dropped { by, .. }
            | Self::Plunged { by, .. }
            | Self::Worked { by, .. }
            | Self::Clicked { by }
            | Self::Took { by, .. }
            | Self::Refused { by, .. }
            | Self::Handled { by }
            | Self::Dressed { by, .. }
            | Self::Frayed { by, .. }
            | Self::Toggled { by, .. }
            | Self::Harvested { by, .. }
            | Self::Gathered { by, .. }
            | Self::Crafted { by, .. }
            | Self::Sipped { by }
            | Self::Earned { by, .. }
            | Self::Learned { by, .. }
            | Self::Forgot { by, .. }
            | Self::Reached { by, .. }
            | Self::Hunted { by, .. }
            | Self::Motored { by, .. }
            | Self::Switched { by, .. } => by,
            Self::Heard { .. } => PlayerId::NOBODY,
        }
    }

    /// Where it can be seen or heard, unless that is wherever the player is.
    pub fn place(&self) -> Option<Vec3> {
        match *self {
            Self::Fired { from: at, .. }
            | Self::Flew { to: at, .. }
            | Self::Hit { hit: Hit { point: at, .. }, .. }
            | Self::Exploded { at, .. }
            | Self::Bounced { at, .. }
            | Self::Worked { at, .. }
            | Self::Harvested { at, .. }
            | Self::Motored { at, .. }
            | Self::Heard { at, .. }
            | Self::Plunged { at, .. } => Some(at),
            _ => None,
        }
    }

    /// Nobody else would see or hear it.
    pub fn is_private(&self) -> bool {
        use Event::*;
        matches!(
            self,
            Felled { .. }
                | ChangedPerspective { .. }
                | Gathered { .. }
                | Earned { .. }
                | Learned { .. }
                | Forgot { .. }
                | Reached { .. }
                | Hunted { .. }
        )
    }

    /// A client raises these for itself, from what it is told of wardrobes.
    pub fn is_of_a_wardrobe(&self) -> bool {
        matches!(
            self,
            Self::Dressed { .. }
                | Self::Frayed { .. }
                | Self::Toggled { .. }
                | Self::Switched { .. }
        )
    }

    /// Whether the player who did it has seen it already, from their own prediction.
    pub fn is_predicted(&self) -> bool {
        matches!(
            self,
            Self::Fired { .. }
                | Self::Flew { .. }
                | Self::BeganReload { .. }
                | Self::Clicked { .. }
                | Self::ChangedMode { .. }
                | Self::Gestured { .. }
        )
    }
}
