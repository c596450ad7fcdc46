//! The console's commands for the screen.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::Stage;
use crate::app::session::Session;
use crate::app::state::MenuPlace;
use crate::base::text;
use crate::console::ScreenCommand;
use crate::profile::{Pacing, PassSample, PoolLoad};
use crate::render::Scrutiny;
use crate::ui::menu::Page;

#[derive(Serialize)]
struct Passes {
    passes: Vec<PassSample>,
    pipelines_made: u32,
    pools: Vec<PoolLoad>,
}

impl Stage {
    /// Returns what the command prints.
    pub fn execute(
        &mut self,
        command: &ScreenCommand,
        session: &Session,
    ) -> Result<Option<String>> {
        match command {
            ScreenCommand::Show(panel, on) => self.ui.show(*panel, *on),
            ScreenCommand::Screenshot(path) => self.screenshot(Path::new(path), session)?,
            ScreenCommand::Passes => return self.passes(session).map(Some),
            ScreenCommand::Menu(name) if name == "off" => self.ui.menu.start_at(None),
            ScreenCommand::Menu(name) => {
                let page = Page::named().find(|page| page.name() == name);
                let unknown = || text::unknown("page", name, Page::named().map(|it| it.name()));
                self.ui.menu.start_at(Some(page.ok_or_else(unknown)?));
            }
            ScreenCommand::Freeze(on) => self.ui.profiler.is_frozen = *on,
            ScreenCommand::View(name) => {
                if self.surface.is_none() {
                    let sample = self.draw_off_screen(session, 1.0)?;
                    self.ui.profiler.note_passes(&sample);
                }
                self.ui.profiler.view(name)?;
            }
            ScreenCommand::Capture(true) => self.start_capture(),
            ScreenCommand::Capture(false) => self.finish_capture(session)?,
        }
        Ok(None)
    }

    fn passes(&mut self, session: &Session) -> Result<String> {
        let usual = std::mem::replace(&mut self.scrutiny, Scrutiny::TimesAndCounts);
        let sample = self.draw_off_screen(session, 1.0);
        self.scrutiny = usual;
        let (sample, pipelines_made) = (sample?, self.renderer(session)?.pipelines_made);
        let pools = self.scene.pools(session.seconds(1.0));
        let json = serde_json::to_string(&Passes {
            passes: sample.passes.clone(),
            pipelines_made,
            pools,
        })?;
        if self.surface.is_none() {
            self.observe(sample, session, Pacing::default());
        }
        Ok(json)
    }

    pub fn menu_place(&mut self, session: &Session) -> Option<MenuPlace> {
        let (menu, facts) = self.ui.menu_with(&session.settings);
        menu.place(&facts).map(|(page, focus)| MenuPlace { page, focus })
    }
}
