//! The pages that create, continue, restore and delete worlds.

use std::time::Duration;

use super::dialog::sentence;
use super::rows::{Effect, Row, Widget};
use super::{Dialog, Facts, Field, Page, Request};
use crate::sim::Mode;

/// Whether a world is opened to others from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outing {
    Alone,
    Hosting,
}

/// What reading a world or a backup from end to end has found.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Its pieces and its players, or else what is wrong with it.
    pub contents: Result<[usize; 2], String>,
    /// The world itself has none.
    pub backup: Option<BackupLabel>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BackupLabel {
    pub name: String,
    /// The date and the time, in UTC.
    pub saved_at: String,
    pub age: Duration,
    pub was_replaced: bool,
}

impl Facts<'_> {
    /// The one that was played last comes first, so that going on with it takes no choosing.
    pub(super) fn worlds_rows(&self, outing: Outing) -> Vec<Row> {
        let worlds = &self.lobby.worlds;
        let language = self.voice.language;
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
            self.button("menu.backups", Effect::Ask(Request::Inspect(name.to_owned()))),
            self.button(
                "menu.delete_world",
                Effect::Open(Page::Dialog(Dialog::Delete(name.to_owned()))),
            ),
            self.back(),
        ]
    }

    pub(super) fn backup_rows(&self, world: &str) -> Vec<Row> {
        let mut rows = match &self.lobby.findings {
            Some(findings) => findings.iter().map(|it| self.finding_row(world, it)).collect(),
            None => {
                vec![Row::new("menu.checking", Widget::Fact(String::new()), self.voice.language)]
            }
        };
        rows.push(self.back());
        rows
    }

    fn finding_row(&self, world: &str, Finding { contents, backup }: &Finding) -> Row {
        let language = self.voice.language;
        let value = match contents {
            Ok([pieces, players]) => {
                language.fill("menu.contents", &[("pieces", pieces), ("players", players)])
            }
            Err(_) => language.say("menu.damaged").to_owned(),
        };
        let mut row = Row::new("menu.current", Widget::Fact(value.clone()), language);
        if let Some(backup) = backup {
            row.label = self.backup_age(backup);
            row.about = language.fill("menu.backup.about", &[("time", &backup.saved_at)]);
            if contents.is_ok() {
                let question = Dialog::Restore(world.to_owned(), backup.clone());
                row.widget = Widget::Value(value, Effect::Open(Page::Dialog(question)));
            }
        }
        if let Err(why) = contents {
            row.about = sentence(why);
        }
        row
    }

    fn backup_age(&self, backup: &BackupLabel) -> String {
        let (key, count) = match backup.age.as_secs() {
            seconds @ 0..120 => ("menu.seconds_old", seconds),
            seconds @ 120..7200 => ("menu.minutes_old", seconds / 60),
            seconds @ 7200..172_800 => ("menu.hours_old", seconds / 3600),
            seconds => ("menu.days_old", seconds / 86_400),
        };
        let age = self.voice.language.fill(key, &[("count", &count)]);
        match backup.was_replaced {
            true => self.voice.language.fill("menu.replaced", &[("age", &age)]),
            false => age,
        }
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
