//! The console's commands for the screen.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::Frontend;
use crate::app::launch::saved_worlds::SavedWorlds;
use crate::app::multiplayer::JoinInstructions;
use crate::app::session::GameSession;
use crate::app::state::MenuFocusJson;
use crate::base::text;
use crate::console::FrontendCommand;
use crate::net::PlayerState;
use crate::profile::{EffectPoolStats, FramePacingLimits, PassSample};
use crate::render::GpuQueryLevel;
use crate::ui::menu::{CraftingPageState, GroupPageState, HostingState, MenuPage, RunningGameInfo};

#[derive(Serialize)]
struct PassesJson {
    passes: Vec<PassSample>,
    pipelines_made: u32,
    pools: Vec<EffectPoolStats>,
    gpu_bytes: u64,
    resident_bytes: Option<usize>,
}

impl Frontend {
    /// Returns what the command prints.
    pub fn run_command(
        &mut self,
        command: &FrontendCommand,
        seat: usize,
        session: &GameSession,
    ) -> Result<Option<String>> {
        match command {
            FrontendCommand::Show(panel, on) => self.ui.show(*panel, *on),
            FrontendCommand::Screenshot(path) => self.screenshot(Path::new(path), session)?,
            FrontendCommand::Inventory(is_open) => {
                self.sync_players(session);
                let client = &session.players.get(seat).context("that player has left")?.client;
                self.ui.huds[seat].inventory.set_open(*is_open, client);
            }
            FrontendCommand::Passes => return self.passes_json(session).map(Some),
            FrontendCommand::Menu(name) if name == "off" => self.ui.menu.reset_to(None),
            FrontendCommand::Menu(name) => {
                let page = MenuPage::named().find(|page| page.name() == name);
                let unknown = || text::unknown("page", name, MenuPage::named().map(|it| it.name()));
                self.ui.menu.reset_to(Some(page.ok_or_else(unknown)?));
                self.list_worlds();
                self.update_menu_state(session);
            }
            FrontendCommand::LoseGpu => self.renderer(session)?.gpu.simulate_device_loss(),
            FrontendCommand::Freeze(on) => self.ui.profiler.is_frozen = *on,
            FrontendCommand::View(name) => {
                if self.surface.is_none() {
                    let sample = self.draw_off_screen(session, 1.0)?;
                    self.ui.profiler.record_pass_names(&sample);
                }
                self.ui.profiler.set_view(name)?;
            }
            FrontendCommand::Capture(true) => self.start_capture(),
            FrontendCommand::Capture(false) => self.finish_capture(session)?,
        }
        Ok(None)
    }

    fn passes_json(&mut self, session: &GameSession) -> Result<String> {
        let usual = std::mem::replace(&mut self.query_level, GpuQueryLevel::TimesAndCounts);
        let sample = self.draw_off_screen(session, 1.0);
        self.query_level = usual;
        let sample = sample?;
        let pipelines_made = self.renderer(session)?.pipelines_built;
        let pools = self.pool_loads(session);
        let json = serde_json::to_string(&PassesJson {
            passes: sample.passes.clone(),
            pipelines_made,
            pools,
            gpu_bytes: self.renderer(session)?.memory().bytes(),
            resident_bytes: crate::profile::resident_bytes(),
        })?;
        if self.surface.is_none() {
            self.record_sample(sample, session, FramePacingLimits::default());
        }
        Ok(json)
    }

    pub fn list_worlds(&mut self) {
        self.ui.lobby.worlds = SavedWorlds::new(&self.launch).list();
    }

    /// Tells the menu how the game stands.
    pub fn update_menu_state(&mut self, session: &GameSession) {
        let number = if self.menu_seat < session.players.len() { self.menu_seat } else { 0 };
        let seat = &session.players[number];
        let client = &seat.client;
        let doors = match session.invitation() {
            Some(JoinInstructions { addresses, port, key }) => HostingState::Hosting {
                addresses: addresses.iter().map(ToString::to_string).collect(),
                port: *port,
                key: key.to_string(),
            },
            None if session.is_private() => HostingState::Private,
            None => HostingState::Remote,
        };
        let PlayerState { rules, is_admin, loadout, .. } = client.player_state;
        let content = client.content.clone();
        let mode = client.arena.mode;
        let seats = session.wanted_players;
        self.ui.lobby.game = Some(RunningGameInfo {
            content,
            mode,
            map: client.arena.map.clone(),
            rules,
            is_admin,
            local_players: seats,
            seat: number,
            character: seat.character.clone(),
            group: if self.ui.menu.is_open() {
                GroupPageState::of(client)
            } else {
                GroupPageState::default()
            },
            crafting: if self.ui.menu.is_open() {
                CraftingPageState::of(client)
            } else {
                CraftingPageState::default()
            },
            loadout,
            hosting: doors,
        });
        self.ui.camera_tools = seat.camera.tools();
    }

    pub fn menu_focus(&mut self, session: &GameSession) -> Option<MenuFocusJson> {
        let (menu, facts) = self.ui.menu_and_context(&session.settings);
        menu.focus_names(&facts).map(|(page, focus)| MenuFocusJson { page, focus })
    }
}
