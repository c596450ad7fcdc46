//! The pages that create, continue and delete worlds.

use std::time::Duration;

use super::rows::{Effect, Row, Widget};
use super::{Dialog, Facts, Field, Page, Request};
use crate::sim::Mode;

/// Whether a world is opened to others from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outing {
    Alone,
    Hosting,
}

impl Facts<'_> {
    /// The one that was played last comes first, so that going on with it takes no choosing.
    pub(super) fn worlds_rows(&self, outing: Outing) -> Vec<Row> {
        let (worlds, language) = (&self.lobby.worlds, self.voice.language);
        let known = worlds.iter().map(|(name, age)| {
            let widget =
                Widget::Value(self.ago(*age), Effect::Open(Page::World(name.clone(), outing)));
            Row { label: name.clone(), ..Row::new("menu.saved_world", widget, language) }
        });
        let mut names =
            (1..).map(|number: u32| language.fill("menu.world_name", &[("number", &number)]));
        let text = names.find(|name| worlds.iter().all(|(it, _)| it != name)).unwrap_or_default();
        let naming = Dialog::Typing { field: Field::World(outing), text, is_retry: false };
        known
            .chain([
                self.button("menu.new_world", Effect::Open(Page::Dialog(naming))),
                self.difficulty(),
            ])
            .chain(self.map_row(Mode::Survival))
            .chain([self.back()])
            .collect()
    }

    pub(super) fn world_rows(&self, name: &str, outing: Outing) -> Vec<Row> {
        let verb = if outing == Outing::Hosting { "menu.start_hosting" } else { "menu.continue" };
        vec![
            self.button(verb, Effect::Ask(Request::Continue(name.to_owned(), outing))),
            self.button(
                "menu.delete_world",
                Effect::Open(Page::Dialog(Dialog::Delete(name.to_owned()))),
            ),
            self.back(),
        ]
    }

    fn ago(&self, age: Duration) -> String {
        let (key, count) = match age.as_secs() / 60 {
            0..2 => ("menu.just_now", 0),
            minutes @ 2..120 => ("menu.minutes_ago", minutes),
            minutes @ 120..2880 => ("menu.hours_ago", minutes / 60),
            minutes => ("menu.days_ago", minutes / 1440),
        };
        self.voice.language.fill(key, &[("count", &count)])
    }
}
