//! The names that players go by on this server. No two can be taken for each other.

use super::Server;
use crate::base::names::{self, DEFAULT_NAME, MAX_NAME_CHARS, NameSkeleton};
use crate::base::{PlayerId, text};

impl Server {
    /// `wanted`, or else that with a number after it.
    pub(super) fn free_name(&self, id: PlayerId, wanted: &str) -> String {
        let wanted = Some(names::sanitize(wanted)).filter(|name| !name.is_empty());
        let stem = wanted.unwrap_or_else(|| DEFAULT_NAME.to_owned());
        let numbered = (2..).map(|number: u32| {
            format!("{} {number}", text::sanitize_line(&stem, MAX_NAME_CHARS - 4))
        });
        let taken = self.names_denied_to(id);
        let mut choices = [stem.clone()].into_iter().chain(numbered);
        choices.find(|name| is_free(name, &taken)).unwrap_or_default()
    }

    pub(super) fn may_go_by(&self, id: PlayerId, name: &str) -> bool {
        is_free(name, &self.names_denied_to(id))
    }

    /// Both names of everybody else who is playing, and those of admins even while they are away.
    fn names_denied_to(&self, id: PlayerId) -> Vec<NameSkeleton> {
        let others = self.members.iter().filter(|(other, _)| **other != id);
        let present = others.flat_map(|(_, it)| [&it.name, &it.character.name]);
        let admins = self.access.entries().filter(|(_, it)| it.admin && !self.is_admin(id));
        let all = present.chain(admins.map(|(_, it)| &it.name));
        all.filter(|name| !name.is_empty()).map(|name| NameSkeleton::new(name)).collect()
    }
}

fn is_free(name: &str, taken: &[NameSkeleton]) -> bool {
    let likeness = NameSkeleton::new(name);
    !taken.iter().any(|it| it.is_confusable_with(&likeness))
}
