//! The events that plugins hear, and what each hands them.

use anyhow::{Result, ensure};
use glam::Vec3;
use rhai::Dynamic;
use strum::VariantNames;

use super::bridge::position_value;
use super::player::{garment_value, player_value};
use crate::base::{Guid, PlayerId, text};
use crate::content::ClothingSlot;
use crate::server::Server;
use crate::sim::{CosmeticToggle, DamageCause, GameEvent, PieceAction};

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
    /// Whether it is now third person.
    Perspective(PlayerId, bool),
    /// They are about to start.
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
        DamageCause::Starvation => "hunger",
        DamageCause::Command => "command",
    }
}

impl PluginEvent {
    /// The event's name in lower case, if there is such an event. A slot's name is that of its own changes.
    pub(super) fn parse_name(word: &str) -> Result<String> {
        let name = word.to_lowercase();
        let known = [Self::VARIANTS, ClothingSlot::VARIANTS].concat();
        ensure!(known.contains(&name.as_str()), text::unknown("event", &name, known));
        Ok(name)
    }

    pub(super) fn from_event(event: &GameEvent, server: &Server) -> Option<Self> {
        Some(match *event {
            GameEvent::Hurt { by, harm } => Self::Damage(by, harm.amount, harm.cause),
            GameEvent::Died { by, cause, .. } => Self::Death(by, cause),
            GameEvent::Respawned { by } => Self::Respawn(by),
            GameEvent::ChangedGarment { by, slot, .. }
            | GameEvent::GarmentDamaged { by, slot, .. } => Self::Clothing(by, slot),
            GameEvent::SwitchedVision { by, .. } => Self::Clothing(by, ClothingSlot::Glasses),
            GameEvent::Toggled { by, toggle, on } => Self::Toggle(by, toggle, on),
            GameEvent::ChangedPerspective { by, is_third_person } => {
                Self::Perspective(by, is_third_person)
            }
            GameEvent::PieceChanged { by, kind, work: PieceAction::Built, .. } => {
                Self::Built(by, kind, server.members.get(&by)?.building_at)
            }
            _ => return None,
        })
    }

    pub(super) fn has_name(&self, name: &str) -> bool {
        name == <&str>::from(self)
            || matches!(self, Self::Clothing(_, slot) if ClothingSlot::VARIANTS[*slot as usize] == name)
    }

    /// Whoever asks for it, if it has yet to happen and so can be refused.
    pub(super) fn requester(&self) -> Option<PlayerId> {
        if let Self::Chat(id, _) | Self::Build(id, ..) = self { Some(*id) } else { None }
    }

    pub(super) fn arguments(&self, server: &Server) -> Vec<Dynamic> {
        let blame =
            |cause: DamageCause| [cause_name(cause).into(), player_value(server, cause.attacker())];
        let (id, rest): (_, Vec<Dynamic>) = match *self {
            Self::Join(id) | Self::Leave(id) | Self::Respawn(id) => (id, Vec::new()),
            Self::Chat(id, ref text) => (id, vec![text.clone().into()]),
            Self::Damage(id, amount, cause) => {
                (id, [f64::from(amount).into()].into_iter().chain(blame(cause)).collect())
            }
            Self::Death(id, cause) => (id, blame(cause).into()),
            Self::Clothing(id, slot) => {
                (id, vec![slot.to_string().into(), garment_value(server, id, slot)])
            }
            Self::Perspective(id, is_third_person) => (id, vec![is_third_person.into()]),
            Self::Toggle(id, toggle, is_on) => (id, vec![toggle.to_string().into(), is_on.into()]),
            Self::Build(id, item, at) | Self::Built(id, item, at) => {
                let item = server.world.content.item(item).map(|it| it.id.clone());
                (id, vec![item.unwrap_or_default().into(), position_value(at)])
            }
        };
        [player_value(server, Some(id))].into_iter().chain(rest).collect()
    }
}
