//! The events that plugins hear, and what each hands them.

use anyhow::{Result, ensure};
use glam::Vec3;
use rhai::Dynamic;
use strum::VariantNames;

use super::bridge::position;
use super::player::{handle, worn};
use crate::base::{Guid, PlayerId, text};
use crate::content::Slot;
use crate::server::Server;
use crate::sim::{Cause, Event, Toggle, Work};

#[derive(strum::IntoStaticStr, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Happening {
    Join(PlayerId),
    Leave(PlayerId),
    Chat(PlayerId, String),
    Damage(PlayerId, f32, Cause),
    Death(PlayerId, Cause),
    Respawn(PlayerId),
    /// What is in the slot, its state or its quality has changed.
    Clothing(PlayerId, Slot),
    Toggle(PlayerId, Toggle, bool),
    /// Whether it is now third person.
    Perspective(PlayerId, bool),
    /// They are about to start.
    Build(PlayerId, Guid, Vec3),
    Built(PlayerId, Guid, Vec3),
}

fn name_of(cause: Cause) -> &'static str {
    match cause {
        Cause::Shot(_) => "shot",
        Cause::Blow(_) => "blow",
        Cause::Blast(_) => "blast",
        Cause::Fall => "fall",
        Cause::Crash => "crash",
        Cause::Drowning => "drowning",
        Cause::Zombie => "zombie",
        Cause::Want => "hunger",
        Cause::Decree => "command",
    }
}

impl Happening {
    /// The event's name in lower case, if there is such an event. A slot's name is that of its own changes.
    pub(super) fn named(word: &str) -> Result<String> {
        let name = word.to_lowercase();
        let known = [Self::VARIANTS, Slot::VARIANTS].concat();
        ensure!(known.contains(&name.as_str()), text::unknown("event", &name, known));
        Ok(name)
    }

    pub(super) fn of(event: &Event, server: &Server) -> Option<Self> {
        Some(match *event {
            Event::Hurt { by, harm } => Self::Damage(by, harm.amount, harm.cause),
            Event::Died { by, cause, .. } => Self::Death(by, cause),
            Event::Respawned { by } => Self::Respawn(by),
            Event::Dressed { by, slot, .. } | Event::Frayed { by, slot, .. } => {
                Self::Clothing(by, slot)
            }
            Event::Switched { by, .. } => Self::Clothing(by, Slot::Glasses),
            Event::Toggled { by, toggle, on } => Self::Toggle(by, toggle, on),
            Event::ChangedPerspective { by, is_third_person } => {
                Self::Perspective(by, is_third_person)
            }
            Event::Worked { by, kind, work: Work::Built, .. } => {
                Self::Built(by, kind, server.members.get(&by)?.building_at)
            }
            _ => return None,
        })
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        name == <&str>::from(self)
            || matches!(self, Self::Clothing(_, slot) if Slot::VARIANTS[*slot as usize] == name)
    }

    /// Whoever asks for it, if it has yet to happen and so can be refused.
    pub(super) fn asker(&self) -> Option<PlayerId> {
        if let Self::Chat(id, _) | Self::Build(id, ..) = self { Some(*id) } else { None }
    }

    pub(super) fn arguments(&self, server: &Server) -> Vec<Dynamic> {
        let blame = |cause: Cause| [name_of(cause).into(), handle(server, cause.dealer())];
        let (id, rest): (_, Vec<Dynamic>) = match *self {
            Self::Join(id) | Self::Leave(id) | Self::Respawn(id) => (id, Vec::new()),
            Self::Chat(id, ref text) => (id, vec![text.clone().into()]),
            Self::Damage(id, amount, cause) => {
                (id, [f64::from(amount).into()].into_iter().chain(blame(cause)).collect())
            }
            Self::Death(id, cause) => (id, blame(cause).into()),
            Self::Clothing(id, slot) => (id, vec![slot.to_string().into(), worn(server, id, slot)]),
            Self::Perspective(id, is_third_person) => (id, vec![is_third_person.into()]),
            Self::Toggle(id, toggle, is_on) => (id, vec![toggle.to_string().into(), is_on.into()]),
            Self::Build(id, item, at) | Self::Built(id, item, at) => {
                let item = server.world.content.item(item).map(|it| it.id.clone());
                (id, vec![item.unwrap_or_default().into(), position(at)])
            }
        };
        [handle(server, Some(id))].into_iter().chain(rest).collect()
    }
}
