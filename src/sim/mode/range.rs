//! The range: a sandbox in which to try everything.

use super::{ModeController, ModeRules, survival};
use crate::content::map::MapDef;

pub struct RangeMode;

impl ModeController for RangeMode {
    fn rules(&self) -> ModeRules {
        ModeRules { tutorial: true, levers: true, ..ModeRules::SANDBOX }
    }

    /// A map that is marked `survival` is tried as it is meant to be played, but is not saved unasked.
    fn rules_on(&self, map: &MapDef) -> ModeRules {
        if map.survival {
            ModeRules {
                day_from: None,
                bullets_fly: false,
                levers: true,
                story: false,
                tutorial: true,
                saves_by_default: false,
                saves_wardrobe: false,
                ..survival::RULES
            }
        } else {
            self.rules()
        }
    }
}
