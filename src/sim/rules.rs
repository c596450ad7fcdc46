//! The rules that a host can set, such as `rules.camera`. One row of `rules!` declares each.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use super::{ModeRules, WeatherKind};
use crate::base::text;
use crate::content::StoryDef;
use crate::content::map::MapDef;

/// A type that a rule can have, and how it is parsed from typed text.
trait RuleValue: Sized {
    const WORDS: &[&str] = &[];

    fn read(key: &str, word: &str) -> Result<Self>;
}

impl RuleValue for bool {
    const WORDS: &[&str] = &["on", "off"];

    fn read(key: &str, word: &str) -> Result<Self> {
        text::parse_bool(key, word)
    }
}

macro_rules! impl_rule_value {
    (choices: $($choice:ty),*; numbers: $($number:ty),*) => {
        $(impl RuleValue for $choice {
            const WORDS: &[&str] = Self::VARIANTS;

            fn read(key: &str, word: &str) -> Result<Self> {
                text::parse_choice(key, word)
            }
        })*
        $(impl RuleValue for $number {
            fn read(key: &str, word: &str) -> Result<Self> {
                text::parse_number(key, word, Self::default()..=Self::MAX)
            }
        })*
    };
}

impl_rule_value!(choices: ScopeOverlayRule, CameraRule, Difficulty, WeatherRule, BulletRule; numbers: u8, u16, f32);

/// Declares each rule once: its help text, its type, its default and, for a number, its maximum.
macro_rules! rules {
    ($($(#[doc = $about:literal])+ $name:ident: $kind:ty = $default:expr $(, up to $max:literal)?;)*) => {
        /// What the server decides for everyone.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub struct GameRules {
            $($(#[doc = $about])+ pub $name: $kind,)*
        }

        impl Default for GameRules {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl GameRules {
            pub const KEYS: &[&str] = &[$(concat!("rules.", stringify!($name))),*];

            /// Each of `KEYS` has its help text here.
            pub const ABOUT: &[&str] = &[$(concat!($($about),+)),*];

            /// Returns a rule's value as JSON.
            pub fn get(&self, key: &str) -> Result<String> {
                match key.strip_prefix("rules.") {
                    $(Some(stringify!($name)) => Ok(serde_json::to_string(&self.$name)?),)*
                    _ => Err(text::unknown("rule", key, Self::KEYS)),
                }
            }

            pub fn set(&mut self, key: &str, word: &str) -> Result<()> {
                match key.strip_prefix("rules.") {
                    $(Some(stringify!($name)) => {
                        $(text::parse_number(key, word, <$kind>::default()..=$max)?;)?
                        self.$name = RuleValue::read(key, word)?;
                    })*
                    _ => return Err(text::unknown("rule", key, Self::KEYS)),
                }
                Ok(())
            }

            pub fn choices(key: &str) -> &'static [&'static str] {
                match key.strip_prefix("rules.") {
                    $(Some(stringify!($name)) => <$kind>::WORDS,)*
                    _ => &[],
                }
            }
        }
    };
}

rules! {
    /// The views that players may have. `vehicle` allows third person only while driving.
    camera: CameraRule = CameraRule::Both;
    /// The third-person camera looks over a shoulder, and not over the head.
    shoulder_camera: bool = true;
    /// Which scope modes are replaced by the flat overlay.
    scope_overlay: ScopeOverlayRule = ScopeOverlayRule::Off;
    /// Real minutes for a day and a night, on a map that has them. 0 stops the clock.
    day_minutes: f32 = 48.0, up to 1440.0;
    /// `changing`, or one kind that stays. `auto` changes, except on the range and the course.
    weather: WeatherRule = WeatherRule::Auto;
    /// `instant` rays, or `ballistic` bullets that drop and drift. With `auto` they fly in survival and the trials.
    bullets: BulletRule = BulletRule::Auto;
    /// Shots and blows are judged against what the attacker saw.
    rewind: bool = true;
    /// How many zombies there are, how hard they hit, how fast hunger comes and how scarce loot is.
    difficulty: Difficulty = Difficulty::Normal;
    /// Whether sites keep zombies, and hordes come at night.
    zombies: bool = true;
    /// In survival: locks need keys, machines and vehicles need parts, and airdrops come.
    story: bool = true;
    /// In survival: raiders hold their posts, and come for airdrops.
    raiders: bool = true;
    /// Outside a match, players can hurt each other and each other's pieces.
    pvp: bool = true;
    /// The share of a player's damage that a piece takes while none of its group is in the game.
    offline_damage: f32 = 1.0, up to 1.0;
    /// Whether a death by another player's hand takes the clothes.
    lose_clothes_pvp: bool = true;
    /// Whether any other death takes the clothes.
    lose_clothes_pve: bool = true;
    /// The skills of a player's skillset cost half.
    skillset_reduces_cost: bool = true;
    /// Death never takes a level of a skill in the skillset.
    skillset_prevents_loss: bool = true;
    /// Pieces that nothing holds up any more fall.
    collapse: bool = true;
    /// How long the body of somebody who leaves in danger stays. With 0 it goes at once.
    linger_seconds: f32 = 30.0, up to 3600.0;
    /// How often a world that has a file is saved. With 0 it is saved only when asked, and at the end.
    autosave_seconds: f32 = 30.0, up to 86_400.0;
    /// In a skirmish: red against blue.
    teams: bool = false;
    /// In a skirmish: team mates can hurt each other.
    friendly_fire: bool = false;
    /// In a skirmish: bots take those of these places that no player does.
    places: u8 = 8, up to 32;
    /// In a skirmish: the kills with which a player or a team wins. 0 is no limit.
    kill_limit: u16 = 25, up to 10_000;
    /// In a skirmish: how long a match lasts. 0 is no limit.
    match_minutes: f32 = 10.0, up to 1000.0;
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Difficulty {
    Easy,
    #[default]
    Normal,
    Hard,
}

impl Difficulty {
    /// Multiplies the number of zombies, their damage, and hunger and thirst.
    pub fn severity_factor(self) -> f32 {
        match self {
            Self::Easy => 0.6,
            Self::Normal => 1.0,
            Self::Hard => 1.5,
        }
    }

    /// Multiplies the chance of loot.
    pub fn loot_factor(self) -> f32 {
        match self {
            Self::Easy => 1.2,
            Self::Normal => 1.0,
            Self::Hard => 0.7,
        }
    }
}

/// Which scope modes are replaced by the flat overlay, around which nobody can see.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ScopeOverlayRule {
    #[default]
    Off,
    Single,
    All,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum WeatherRule {
    /// The mode decides between changing weather and a clear, still day.
    Auto,
    Changing,
    Clear,
    Overcast,
    Fog,
    Rain,
    Storm,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum BulletRule {
    /// The mode decides.
    Auto,
    Instant,
    Ballistic,
}

impl GameRules {
    pub fn has_story(&self, mode: &ModeRules) -> bool {
        self.story && mode.story
    }

    /// Returns the map's story, if it is being played.
    pub fn story_on<'a>(&self, mode: &ModeRules, map: &'a MapDef) -> Option<&'a StoryDef> {
        map.story.as_ref().filter(|_| self.has_story(mode))
    }

    pub fn bullets_fly(&self, mode: &ModeRules) -> bool {
        match self.bullets {
            BulletRule::Auto => mode.bullets_fly,
            BulletRule::Instant => false,
            BulletRule::Ballistic => true,
        }
    }

    /// Returns the rules with the bullets that are in use in place of `auto`, as `get` prints them.
    #[must_use]
    pub fn in_force(self, bullets_fly: bool) -> Self {
        let bullets = if bullets_fly { BulletRule::Ballistic } else { BulletRule::Instant };
        Self { bullets, ..self }
    }
}

impl WeatherRule {
    /// Returns the one kind that the rule holds the weather at, if it does.
    pub fn fixed_kind(self) -> Option<WeatherKind> {
        match self {
            Self::Auto | Self::Changing => None,
            Self::Clear => Some(WeatherKind::Clear),
            Self::Overcast => Some(WeatherKind::Overcast),
            Self::Fog => Some(WeatherKind::Fog),
            Self::Rain => Some(WeatherKind::Rain),
            Self::Storm => Some(WeatherKind::Storm),
        }
    }
}

/// The views that players may have.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CameraRule {
    First,
    Third,
    Both,
    /// Third person is allowed only while driving.
    Vehicle,
}

impl CameraRule {
    /// Whether somebody is in third person, given whether they want to be.
    pub fn is_third_person(self, is_wanted: bool, is_driving: bool) -> bool {
        match self {
            Self::First => false,
            Self::Vehicle => is_wanted && is_driving,
            Self::Third => true,
            Self::Both => is_wanted,
        }
    }
}
