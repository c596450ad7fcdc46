//! The events that plugins hear, and what each hands them.

use anyhow::{Result, ensure};
use glam::Vec3;
use rhai::Dynamic;
use strum::VariantNames;

use super::bridge::{PluginServerContext, position_value};
use super::player::{garment_value, player_value};
use crate::base::{Guid, PlayerId, text};
use crate::content::ClothingSlot;

use crate::sim::{CosmeticToggle, DamageCause, GameEvent, PieceEventKind};

#[derive(strum::IntoStaticStr, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum PluginEvent {
    Join(PlayerId),
    Leave(PlayerId),
    Chat(PlayerId, String),
    Damage(PlayerId, f32, DamageCause),
    Death(PlayerId, DamageCause),
    Respawn(PlayerId),
    /// What is in the slot, its state or its quality has changed.
    Clothing(PlayerId, ClothingSlot),
    Toggle(PlayerId, CosmeticToggle, bool),
    /// The flag says whether the player is now in third person.
    Perspective(PlayerId, bool),
    /// The player is about to start building.
    Build(PlayerId, Guid, Vec3),
    Built(PlayerId, Guid, Vec3),
}

fn cause_name(cause: DamageCause) -> &'static str {
    match cause {
        DamageCause::Shot(_) => "shot",
        DamageCause::Melee(_) => "blow",
        DamageCause::Explosion(_) => "blast",
        DamageCause::Fall => "fall",
        DamageCause::Crash => "crash",
        DamageCause::Drowning => "drowning",
        DamageCause::Zombie => "zombie",
        DamageCause::Spikes => "spikes",
        DamageCause::Starvation => "hunger",
        DamageCause::Command => "command",
    }
}

impl PluginEvent {
    /// Returns an event's name in lower case, if there is such an event. A clothing slot's name
    /// stands for the changes to that slot.
    pub(super) fn parse_name(word: &str) -> Result<String> {
        let name = word.to_lowercase();
        let known = [Self::VARIANTS, ClothingSlot::VARIANTS].concat();
        ensure!(known.contains(&name.as_str()), text::unknown("event", &name, known));
        Ok(name)
    }

    /// Only the events that are named here are part of the plugin API, and none of a raider's is.
    pub(super) fn from_event(event: &GameEvent, host: &PluginServerContext) -> Option<Self> {
        if host.players.get(event.by()).is_some_and(|player| player.is_raider()) {
            return None;
        }
        Some(match *event {
            GameEvent::Hurt { by, damage } => Self::Damage(by, damage.amount, damage.cause),
            GameEvent::Died { by, cause, .. } => Self::Death(by, cause),
            GameEvent::Respawned { by } => Self::Respawn(by),
            GameEvent::ChangedGarment { by, slot, .. }
            | GameEvent::GarmentDamaged { by, slot, .. } => Self::Clothing(by, slot),
            GameEvent::SwitchedVision { by, .. } => Self::Clothing(by, ClothingSlot::Glasses),
            GameEvent::Toggled { by, toggle, on } => Self::Toggle(by, toggle, on),
            GameEvent::ChangedPerspective { by, is_third_person } => {
                Self::Perspective(by, is_third_person)
            }
            GameEvent::PieceChanged { by, kind, action: PieceEventKind::Built, .. } => {
                Self::Built(by, kind, host.players.get(by)?.building_at)
            }
            _ => return None,
        })
    }

    pub(super) fn has_name(&self, name: &str) -> bool {
        name == <&str>::from(self)
            || matches!(self, Self::Clothing(_, slot) if ClothingSlot::VARIANTS[*slot as usize] == name)
    }

    /// The player who asks for this, if it has yet to happen and so can be refused.
    pub(super) fn requester(&self) -> Option<PlayerId> {
        if let Self::Chat(id, _) | Self::Build(id, ..) = self { Some(*id) } else { None }
    }

    /// The arguments that a listener is offered.
    pub(super) fn arguments(&self, host: &PluginServerContext) -> Vec<Dynamic> {
        let player = |id: PlayerId| player_value(host, Some(id));
        let attacker = |cause: DamageCause| player_value(host, cause.attacker());
        match *self {
            Self::Join(id) | Self::Leave(id) | Self::Respawn(id) => vec![player(id)],
            Self::Chat(id, ref text) => vec![player(id), text.clone().into()],
            Self::Damage(id, amount, cause) => {
                vec![
                    player(id),
                    f64::from(amount).into(),
                    cause_name(cause).into(),
                    attacker(cause),
                ]
            }
            Self::Death(id, cause) => vec![player(id), cause_name(cause).into(), attacker(cause)],
            Self::Clothing(id, slot) => {
                vec![player(id), slot.to_string().into(), garment_value(host.world, id, slot)]
            }
            Self::Perspective(id, is_third_person) => vec![player(id), is_third_person.into()],
            Self::Toggle(id, toggle, is_on) => {
                vec![player(id), toggle.to_string().into(), is_on.into()]
            }
            Self::Build(id, item, at) | Self::Built(id, item, at) => {
                let item = host.world.content.item(item).map(|item| item.id.clone());
                vec![player(id), item.unwrap_or_default().into(), position_value(at)]
            }
        }
    }
}
