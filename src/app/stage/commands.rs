//! The console's commands for the screen.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::Stage;
use crate::app::network::Invitation;
use crate::app::session::Session;
use crate::app::shelf::Shelf;
use crate::app::state::MenuPlace;
use crate::base::text;
use crate::console::ScreenCommand;
use crate::net::Own;
use crate::profile::{Pacing, PassSample, PoolLoad};
use crate::render::Scrutiny;
use crate::ui::menu::{Circle, Doors, Holdings, Page, Underway};

#[derive(Serialize)]
struct Passes {
    passes: Vec<PassSample>,
    pipelines_made: u32,
    pools: Vec<PoolLoad>,
    gpu_bytes: u64,
    resident_bytes: Option<usize>,
}

impl Stage {
    /// Returns what the command prints.
    pub fn execute(
        &mut self,
        command: &ScreenCommand,
        seat: usize,
        session: &Session,
    ) -> Result<Option<String>> {
        match command {
            ScreenCommand::Show(panel, on) => self.ui.show(*panel, *on),
            ScreenCommand::Screenshot(path) => self.screenshot(Path::new(path), session)?,
            ScreenCommand::Inventory(is_open) => {
                self.follow_seats(session);
                let client = &session.seats.get(seat).context("that player has left")?.client;
                self.ui.visors[seat].inventory.set_open(*is_open, client);
            }
            ScreenCommand::Passes => return self.passes(session).map(Some),
            ScreenCommand::Menu(name) if name == "off" => self.ui.menu.start_at(None),
            ScreenCommand::Menu(name) => {
                let page = Page::named().find(|page| page.name() == name);
                let unknown = || text::unknown("page", name, Page::named().map(|it| it.name()));
                self.ui.menu.start_at(Some(page.ok_or_else(unknown)?));
                self.list_worlds();
                self.brief_menu(session);
            }
            ScreenCommand::LoseGpu => self.renderer(session)?.gpu.lose(),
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
        let sample = sample?;
        let pipelines_made = self.renderer(session)?.pipelines_made;
        let pools = self.pools(session);
        let json = serde_json::to_string(&Passes {
            passes: sample.passes.clone(),
            pipelines_made,
            pools,
            gpu_bytes: self.renderer(session)?.memory().bytes(),
            resident_bytes: crate::profile::resident_bytes(),
        })?;
        if self.surface.is_none() {
            self.observe(sample, session, Pacing::default());
        }
        Ok(json)
    }

    pub fn list_worlds(&mut self) {
        self.ui.lobby.worlds = Shelf::of(&self.launch).list();
    }

    /// Tells the menu how the game stands.
    pub fn brief_menu(&mut self, session: &Session) {
        let number = if self.menu_seat < session.seats.len() { self.menu_seat } else { 0 };
        let seat = &session.seats[number];
        let client = &seat.client;
        let doors = match session.invitation() {
            Some(Invitation { addresses, port, key }) => Doors::Open {
                addresses: addresses.iter().map(ToString::to_string).collect(),
                port: *port,
                key: key.to_string(),
            },
            None if session.is_private() => Doors::Shut,
            None => Doors::Away,
        };
        let Own { rules, is_admin, loadout, .. } = client.own;
        let content = client.content.clone();
        let mode = client.arena.mode;
        let seats = session.wanted_seats;
        self.ui.lobby.game = Some(Underway {
            content,
            mode,
            map: client.arena.map.clone(),
            rules,
            is_admin,
            seats,
            seat: number,
            character: seat.character.clone(),
            circle: if self.ui.menu.is_open() { Circle::of(client) } else { Circle::default() },
            holdings: if self.ui.menu.is_open() {
                Holdings::of(client)
            } else {
                Holdings::default()
            },
            loadout,
            doors,
        });
        self.ui.tools = seat.camera.tools();
    }

    pub fn menu_place(&mut self, session: &Session) -> Option<MenuPlace> {
        let (menu, facts) = self.ui.menu_with(&session.settings);
        menu.place(&facts).map(|(page, focus)| MenuPlace { page, focus })
    }
}
