//! Hand actions that take time: melee attacks, throws, building, eating and bandaging.

use serde::{Deserialize, Serialize};

use crate::base::seconds_to_ticks;
use crate::content::{ConsumeAnimation, HitZoneDamage, MeleeDef, MeleeMotion};

const THROW_SECONDS: f32 = 0.6;
const WORK_SECONDS: f32 = 1.0;
/// A bayonet gains this many metres of reach from the gun behind it.
const GUN_REACH: f32 = 0.8;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::FromRepr,
)]
#[strum(serialize_all = "snake_case")]
pub enum GestureKind {
    Punch,
    /// The player strikes with a gun that has no bayonet.
    Bash,
    Jab,
    Thrust,
    Swing,
    Saw,
    Throw,
    Eat,
    Drink,
    Apply,
    Build,
    Salvage,
    /// The player applies a dressing to somebody else.
    Tend,
}

impl GestureKind {
    /// Returns the share of the gesture's length after which it takes effect.
    pub fn effect_point(self) -> f32 {
        match self {
            Self::Punch | Self::Bash | Self::Jab | Self::Thrust => 0.3,
            Self::Swing => 0.4,
            Self::Throw => 0.5,
            Self::Build => 0.8,
            Self::Tend | Self::Salvage | Self::Saw | Self::Eat | Self::Drink | Self::Apply => 1.0,
        }
    }
}

impl From<ConsumeAnimation> for GestureKind {
    fn from(animation: ConsumeAnimation) -> Self {
        match animation {
            ConsumeAnimation::Eat => Self::Eat,
            ConsumeAnimation::Drink => Self::Drink,
            ConsumeAnimation::Apply => Self::Apply,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct MeleeAttack {
    pub kind: GestureKind,
    pub damage: HitZoneDamage,
    /// The reach is in metres from the eyes.
    pub reach: f32,
    pub seconds: f32,
}

impl MeleeAttack {
    pub const PUNCH: Self = Self {
        kind: GestureKind::Punch,
        damage: HitZoneDamage::new(12.0, 1.5, 0.7),
        reach: 1.7,
        seconds: 0.45,
    };
    pub const BASH: Self = Self {
        kind: GestureKind::Bash,
        damage: HitZoneDamage::new(20.0, 1.5, 0.7),
        reach: 2.0,
        seconds: 0.6,
    };

    pub fn with_weapon(melee: &MeleeDef) -> Self {
        let kind = match melee.motion {
            MeleeMotion::Swing => GestureKind::Swing,
            MeleeMotion::Thrust => GestureKind::Thrust,
            MeleeMotion::Jab => GestureKind::Jab,
            MeleeMotion::Repeat => GestureKind::Saw,
        };
        Self { kind, damage: melee.damage(), reach: melee.reach, seconds: melee.seconds }
    }

    pub fn with_bayonet(bayonet: &MeleeDef) -> Self {
        Self {
            kind: GestureKind::Jab,
            reach: bayonet.reach + GUN_REACH,
            ..Self::with_weapon(bayonet)
        }
    }
}

/// A gesture in progress. It has run for `ticks` of its `length`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HandGesture {
    pub kind: GestureKind,
    pub ticks: u32,
    pub length: u32,
}

impl HandGesture {
    pub fn new(kind: GestureKind, seconds: f32) -> Self {
        Self { kind, ticks: 0, length: seconds_to_ticks(seconds).max(2) }
    }

    pub fn throw() -> Self {
        Self::new(GestureKind::Throw, THROW_SECONDS)
    }

    pub fn work(kind: GestureKind) -> Self {
        Self::new(kind, WORK_SECONDS)
    }

    /// Returns the progress from 0 to 1, at `blend` of the way to the next tick.
    pub fn progress(&self, blend: f32) -> f32 {
        (self.ticks as f32 + blend) / self.length.max(1) as f32
    }

    /// Runs a tick, and returns whether it takes effect in this one.
    pub fn advance(&mut self) -> bool {
        self.ticks = self.ticks.saturating_add(1);
        // The next gesture may begin in the tick that this one ends in, so the effect must come earlier.
        let effect_tick = (self.length as f32 * self.kind.effect_point()).round() as u32;
        self.ticks == effect_tick.min(self.length.saturating_sub(1)).max(1)
    }

    pub fn is_over(&self) -> bool {
        self.ticks >= self.length
    }
}
