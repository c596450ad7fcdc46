//! Zombies and animals that are made from an animated glTF file, or from a model with joints.

use std::collections::BTreeMap;

use glam::Affine3A;
use serde::{Deserialize, Serialize};

use super::model::Model;
use super::puppet::{AnimationDef, BoneDef};
use super::{AnimationClip, NodePose, Rig};
use crate::base::Aabb;

/// An index into `Content::creatures`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CreatureDefId(pub u16);

/// How a creature behaves. All but the first are kinds of zombie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CreatureKind {
    Animal,
    Walker,
    Runner,
    Brute,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CreatureMotion {
    Idle,
    Walk,
    Run,
    Attack,
    Death,
}

/// A creature's file, as it is written. A figure that is left out is that of its kind.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CreatureSettings {
    pub kind: CreatureKind,
    /// It has either a glTF file, or a model with `bones` and `animations`.
    pub file: Option<String>,
    pub model: Option<String>,
    #[serde(default)]
    pub bones: Vec<BoneDef>,
    #[serde(default)]
    pub animations: BTreeMap<String, AnimationDef>,
    /// The model is scaled to stand this many metres tall.
    pub height: f32,
    /// The model is turned by this many degrees, if it does not face +Z as glTF asks.
    #[serde(default)]
    pub turn: f32,
    /// A node that is named here is not drawn, nor is any below it.
    #[serde(default)]
    pub hide: Vec<String>,
    /// A hit on this node, or on one below it, is a hit on the head.
    pub head: Option<String>,
    pub clips: CreatureClipNames,
    pub health: Option<f32>,
    /// It chases or flees at this many metres a second.
    pub speed: Option<f32>,
    pub damage: Option<f32>,
    /// An animal bolts from somebody whom it sees upright within this many metres.
    #[serde(default = "CreatureSettings::default_wariness")]
    pub wariness: f32,
    /// Up to this many of an animal keep together.
    #[serde(default = "CreatureSettings::default_herd")]
    pub herd: u8,
    /// An animal makes these sounds as it bolts, and as it dies.
    pub alarm_sound: Option<String>,
    pub death_sound: Option<String>,
    /// What it drops comes from this loot table.
    pub loot: Option<String>,
    /// This share of the zombies of its kind are this creature.
    #[serde(default = "CreatureSettings::default_share")]
    pub share: f32,
    /// A survival map keeps this many of an animal.
    #[serde(default = "CreatureSettings::default_count")]
    pub count: u16,
}

impl CreatureSettings {
    fn default_share() -> f32 {
        0.25
    }

    fn default_wariness() -> f32 {
        9.0
    }

    fn default_herd() -> u8 {
        1
    }

    fn default_count() -> u16 {
        12
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CreatureClipNames {
    pub idle: Option<String>,
    pub walk: String,
    pub run: Option<String>,
    pub attack: Option<String>,
    pub death: Option<String>,
}

/// A clip that loops while a creature moves.
#[derive(Clone, Debug)]
pub struct GaitClip {
    pub clip: AnimationClip,
    /// The feet cover this many metres in one loop. This is `None` if they do not push on the ground.
    pub metres_per_loop: Option<f32>,
}

/// The box round the vertices that follow one node most, in that node's space.
#[derive(Clone, Copy, Debug)]
pub struct HitBox {
    pub node: usize,
    pub bounds: Aabb,
    pub is_head: bool,
}

#[derive(Clone, Debug)]
pub struct CreatureDef {
    pub id: String,
    pub is_from_mod: bool,
    pub settings: CreatureSettings,
    /// The faces are in the bind pose, and at the file's own scale.
    pub model: Model,
    pub rig: Rig,
    /// This stands the rig on the origin, at its height, facing −Z.
    pub root: Affine3A,
    pub idle: Option<AnimationClip>,
    pub walk: GaitClip,
    pub run: GaitClip,
    pub attack: Option<AnimationClip>,
    pub death: Option<AnimationClip>,
    pub hit_boxes: Vec<HitBox>,
    /// No part of it is further from its feet than this many metres.
    pub reach: f32,
}

impl CreatureDef {
    /// Poses the rig `share` of the way through a motion. A motion with no clip stands still.
    pub fn sample(&self, motion: CreatureMotion, share: f32) -> Vec<NodePose> {
        let clip = match motion {
            CreatureMotion::Idle => self.idle.as_ref(),
            CreatureMotion::Walk => Some(&self.walk.clip),
            CreatureMotion::Run => Some(&self.run.clip),
            CreatureMotion::Attack => self.attack.as_ref(),
            CreatureMotion::Death => self.death.as_ref(),
        };
        match clip {
            Some(clip) => self.rig.sample(clip, share),
            None => self.rig.sample(self.idle.as_ref().unwrap_or(&self.walk.clip), 0.0),
        }
    }
}
