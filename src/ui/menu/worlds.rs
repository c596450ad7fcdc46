//! The pages that create, continue, restore and delete worlds.

use std::time::Duration;

use super::dialog::sentence;
use super::rows::{MenuAction, MenuRow, MenuWidget};
use super::{MenuContext, MenuDialog, MenuPage, MenuRequest, MenuTextField};
use crate::sim::GameMode;

/// Whether a world is opened to others from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorldHostingMode {
    Solo,
    Hosting,
}

/// What reading a world or a backup from end to end has found.
#[derive(Clone, Debug)]
pub struct WorldCheckResult {
    /// The numbers of pieces and of players in the file, or else what is wrong with it.
    pub contents: Result<[usize; 2], String>,
    /// This is `None` for the world itself.
    pub backup: Option<BackupListEntry>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BackupListEntry {
    pub name: String,
    /// The date and the time, in UTC.
    pub saved_at: String,
    pub age: Duration,
    pub was_replaced: bool,
}

impl MenuContext<'_> {
    /// The world that was played last comes first, so that going on with it takes no choosing.
    pub(super) fn worlds_rows(&self, open_mode: WorldHostingMode) -> Vec<MenuRow> {
        let mut rows = Vec::new();
        for (name, age) in &self.lobby.worlds {
            let open = MenuAction::Open(MenuPage::World(name.clone(), open_mode));
            let row = self.row("menu.saved_world", MenuWidget::Value(self.world_age(*age), open));
            rows.push(MenuRow { label: name.clone(), ..row });
        }
        let ask_for_name = MenuDialog::Typing {
            field: MenuTextField::World(open_mode),
            text: self.unused_world_name(),
            is_retry: false,
        };
        rows.push(self.button("menu.new_world", MenuAction::Open(MenuPage::Dialog(ask_for_name))));
        rows.push(self.difficulty_row());
        rows.extend(self.map_row(GameMode::Survival));
        rows.push(self.back());
        rows
    }

    fn unused_world_name(&self) -> String {
        let language = self.localizer.language;
        let is_unused = |name: &String| self.lobby.worlds.iter().all(|(other, _)| other != name);
        let mut names =
            (1..).map(|number: u32| language.format("menu.world_name", &[("number", &number)]));
        names.find(is_unused).unwrap_or_default()
    }

    pub(super) fn world_rows(&self, name: &str, open_mode: WorldHostingMode) -> Vec<MenuRow> {
        let enter = match open_mode {
            WorldHostingMode::Solo => "menu.continue",
            WorldHostingMode::Hosting => "menu.start_hosting",
        };
        let confirm_delete = MenuPage::Dialog(MenuDialog::Delete(name.to_owned()));
        vec![
            self.request_button(enter, MenuRequest::EnterWorld(name.to_owned(), open_mode)),
            self.request_button("menu.backups", MenuRequest::ListBackups(name.to_owned())),
            self.button("menu.delete_world", MenuAction::Open(confirm_delete)),
            self.back(),
        ]
    }

    pub(super) fn backup_rows(&self, world: &str) -> Vec<MenuRow> {
        let mut rows = match &self.lobby.world_checks {
            Some(results) => {
                results.iter().map(|result| self.check_result_row(world, result)).collect()
            }
            None => vec![self.row("menu.checking", MenuWidget::Label(String::new()))],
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
        let mut row = self.row("menu.current", MenuWidget::Label(value.clone()));
        if let Some(backup) = backup {
            row.label = self.backup_age(backup);
            row.description = language.format("menu.backup.about", &[("time", &backup.saved_at)]);
            if contents.is_ok() {
                let question = MenuDialog::Restore(world.to_owned(), backup.clone());
                row.widget = MenuWidget::Value(value, MenuAction::Open(MenuPage::Dialog(question)));
            }
        }
        if let Err(reason) = contents {
            row.description = sentence(reason);
        }
        row
    }

    fn backup_age(&self, backup: &BackupListEntry) -> String {
        let (key, count) = match backup.age.as_secs() {
            seconds @ 0..120 => ("menu.seconds_old", seconds),
            seconds @ 120..7200 => ("menu.minutes_old", seconds / 60),
            seconds @ 7200..172_800 => ("menu.hours_old", seconds / 3600),
            seconds => ("menu.days_old", seconds / 86_400),
        };
        let age = self.localizer.language.format(key, &[("count", &count)]);
        if backup.was_replaced {
            self.localizer.language.format("menu.replaced", &[("age", &age)])
        } else {
            age
        }
    }

    fn world_age(&self, age: Duration) -> String {
        let (key, count) = match age.as_secs() / 60 {
            0..2 => ("menu.just_now", 0),
            minutes @ 2..120 => ("menu.minutes_ago", minutes),
            minutes @ 120..2880 => ("menu.hours_ago", minutes / 60),
            minutes => ("menu.days_ago", minutes / 1440),
        };
        self.localizer.language.format(key, &[("count", &count)])
    }
}
