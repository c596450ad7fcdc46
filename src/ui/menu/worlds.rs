//! The pages that create, continue, restore and delete worlds.

use std::time::Duration;

use super::dialog::sentence;
use super::rows::{MenuAction, MenuRow, MenuWidget};
use super::{MenuContext, MenuDialog, MenuPage, MenuRequest, MenuTextField};
use crate::sim::GameMode;

/// Whether a world is opened to others from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorldOpenMode {
    Solo,
    Hosting,
}

/// What reading a world or a backup from end to end has found.
#[derive(Clone, Debug)]
pub struct WorldCheckResult {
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

impl MenuContext<'_> {
    /// The one that was played last comes first, so that going on with it takes no choosing.
    pub(super) fn worlds_rows(&self, outing: WorldOpenMode) -> Vec<MenuRow> {
        let worlds = &self.lobby.worlds;
        let language = self.localizer.language;
        let known = worlds.iter().map(|(name, age)| {
            let widget = MenuWidget::Value(
                self.ago(*age),
                MenuAction::Open(MenuPage::World(name.clone(), outing)),
            );
            MenuRow { label: name.clone(), ..MenuRow::new("menu.saved_world", widget, language) }
        });
        let mut names =
            (1..).map(|number: u32| language.format("menu.world_name", &[("number", &number)]));
        let text = names.find(|name| worlds.iter().all(|(it, _)| it != name)).unwrap_or_default();
        let naming =
            MenuDialog::Typing { field: MenuTextField::World(outing), text, is_retry: false };
        known
            .chain([
                self.button("menu.new_world", MenuAction::Open(MenuPage::Dialog(naming))),
                self.difficulty_row(),
            ])
            .chain(self.map_row(GameMode::Survival))
            .chain([self.back()])
            .collect()
    }

    pub(super) fn world_rows(&self, name: &str, outing: WorldOpenMode) -> Vec<MenuRow> {
        let verb =
            if outing == WorldOpenMode::Hosting { "menu.start_hosting" } else { "menu.continue" };
        vec![
            self.button(
                verb,
                MenuAction::Request(MenuRequest::EnterWorld(name.to_owned(), outing)),
            ),
            self.button(
                "menu.backups",
                MenuAction::Request(MenuRequest::ListBackups(name.to_owned())),
            ),
            self.button(
                "menu.delete_world",
                MenuAction::Open(MenuPage::Dialog(MenuDialog::Delete(name.to_owned()))),
            ),
            self.back(),
        ]
    }

    pub(super) fn backup_rows(&self, world: &str) -> Vec<MenuRow> {
        let mut rows = match &self.lobby.world_checks {
            Some(findings) => findings.iter().map(|it| self.check_result_row(world, it)).collect(),
            None => {
                vec![MenuRow::new(
                    "menu.checking",
                    MenuWidget::Label(String::new()),
                    self.localizer.language,
                )]
            }
        };
        rows.push(self.back());
        rows
    }

    fn check_result_row(
        &self,
        world: &str,
        WorldCheckResult { contents, backup }: &WorldCheckResult,
    ) -> MenuRow {
        let language = self.localizer.language;
        let value = match contents {
            Ok([pieces, players]) => {
                language.format("menu.contents", &[("pieces", pieces), ("players", players)])
            }
            Err(_) => language.text("menu.damaged").to_owned(),
        };
        let mut row = MenuRow::new("menu.current", MenuWidget::Label(value.clone()), language);
        if let Some(backup) = backup {
            row.label = self.backup_age(backup);
            row.description = language.format("menu.backup.about", &[("time", &backup.saved_at)]);
            if contents.is_ok() {
                let question = MenuDialog::Restore(world.to_owned(), backup.clone());
                row.widget = MenuWidget::Value(value, MenuAction::Open(MenuPage::Dialog(question)));
            }
        }
        if let Err(why) = contents {
            row.description = sentence(why);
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
        let age = self.localizer.language.format(key, &[("count", &count)]);
        match backup.was_replaced {
            true => self.localizer.language.format("menu.replaced", &[("age", &age)]),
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
        self.localizer.language.format(key, &[("count", &count)])
    }
}
