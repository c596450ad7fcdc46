//! Carries out what the menu asks for, and keeps what the player chooses.

use anyhow::Result;

use super::GameWindow;
use crate::settings::{GraphicsSettings, TIER_KEY, VideoOutputSettings};
use crate::sim::GameMode;
use crate::ui::menu::{Menu, MenuContext, MenuDialog, MenuPage, MenuRequest};

/// Behind the main menu, the camera flies round the island in this many seconds, into the sunset.
const BACKDROP_SECONDS: f32 = 150.0;
const BACKDROP_TIME: &str = "time 17:10";

impl GameWindow {
    pub(super) fn use_menu(&mut self, work: impl FnOnce(&mut Menu, &MenuContext)) {
        let session = &self.game.session;
        let stage = &mut self.game.frontend;
        let (menu, facts) = stage.ui.menu_and_context(&session.settings);
        let (depth, focus) = menu.cursor();
        work(menu, &facts);
        let requests = menu.take_requests();
        let cursor = menu.cursor();
        let sound = match () {
            () if cursor.0 != depth => Some("menu_accept"),
            () => (cursor.1 != focus || !requests.is_empty()).then_some("menu_move"),
        };
        if let Some((speaker, sound)) = stage.audio.as_mut().zip(sound) {
            speaker.play_ui_sound(sound, session.client());
        }
        for request in requests {
            if let Err(error) = self.carry_out(request) {
                self.game.frontend.notify(format!("{error:#}"));
            }
        }
    }

    pub(super) fn open_menu(&mut self, seat: usize, page: MenuPage) {
        self.game.frontend.menu_seat = seat;
        self.game.frontend.ui.chat_draft = None;
        self.game.frontend.ui.lobby.name = self.game.session.identities.name(seat);
        self.game.frontend.update_menu_state(&self.game.session);
        self.use_menu(|menu, _| menu.open(page));
    }

    fn carry_out(&mut self, request: MenuRequest) -> Result<()> {
        if matches!(request, MenuRequest::Leave | MenuRequest::Quit) && !self.may_leave() {
            return Ok(());
        }
        let session = &mut self.game.session;
        let stage = &mut self.game.frontend;
        match request {
            MenuRequest::Set { key, value } => {
                session.settings.set(key, &value).map(|()| self.keep(key))?
            }
            MenuRequest::UseGraphics(graphics) => self.use_graphics(graphics),
            MenuRequest::Line(line) => {
                let seat = Some(stage.menu_seat).filter(|seat| *seat < session.players.len());
                self.run_line(seat.unwrap_or_default(), line);
            }
            MenuRequest::ReplacePage(_) => {}
            MenuRequest::Play(mode) => {
                // These two start from the main page, which shows no choice of map.
                stage.ui.lobby.map.take_if(|_| matches!(mode, GameMode::Range | GameMode::Course));
                self.play(mode, None)?
            }
            MenuRequest::SelectMap(map) => stage.ui.lobby.map = map,
            MenuRequest::EnterWorld(name, outing) => self.enter_world(&name, outing)?,
            MenuRequest::DeleteWorld(name) => self.delete_world(&name)?,
            MenuRequest::ListBackups(name) => self.inspect_world(&name),
            MenuRequest::RestoreBackup(name, backup) => self.restore_world(&name, &backup)?,
            MenuRequest::AcceptChangedTerrain(name, outing) => self.accept_ground(&name, outing)?,
            MenuRequest::Host(mode) => self.host(mode)?,
            MenuRequest::SelectHostMode(mode) => stage.ui.lobby.host_mode = mode,
            MenuRequest::SubmitField(field, text) => self.fill(field, text)?,
            MenuRequest::TrustNewKey => {
                self.asking.trusts_new_key = true;
                self.call();
            }
            MenuRequest::CancelJoin => self.call = None,
            MenuRequest::Copy(text) => {
                self.egui.set_clipboard_text(text.clone());
                stage.ui.lobby.copied = text;
            }
            MenuRequest::Leave => self.leave()?,
            MenuRequest::Quit => self.is_quitting = true,
            MenuRequest::StartBenchmark(work) => self.start_work(work),
            MenuRequest::CancelBenchmark => {
                for bench in self.bench.iter() {
                    bench.progress.cancel();
                }
                // That the file exists is how the next start knows not to offer a tuning again.
                if self.launch.settings_file().is_some_and(|file| !file.exists()) {
                    self.save(TIER_KEY);
                }
            }
            MenuRequest::KeepDisplayChange => self.keep_output(),
            MenuRequest::RevertDisplayChange => self.revert_output(),
        }
        Ok(())
    }

    pub(super) fn use_graphics(&mut self, graphics: GraphicsSettings) {
        self.game.session.settings.graphics = graphics;
        self.save_all(graphics.keys_to_save());
    }

    /// For a setting that the player has just changed by hand.
    pub(super) fn keep(&mut self, key: &str) {
        if VideoOutputSettings::KEYS.contains(&key) { self.try_output(key) } else { self.save(key) }
    }

    pub(super) fn save(&mut self, key: &str) {
        self.save_all([key]);
    }

    fn save_all<'a>(&mut self, keys: impl IntoIterator<Item = &'a str>) {
        let stage = &mut self.game.frontend;
        let settings = &self.game.session.settings;
        let keys = keys.into_iter().map(|key| (key, stage.ui.language.setting_help(key)));
        let saved = self.launch.settings_file().map(|file| file.save(settings, keys));
        if let Some(Err(error)) = saved {
            stage.notify(
                stage.ui.language.format("notice.not_saved", &[("reason", &format!("{error:#}"))]),
            );
        }
    }

    /// Once a frame.
    pub(super) fn tend_menu(&mut self, seconds: f32) {
        self.tend_inspection();
        let session = &mut self.game.session;
        let stage = &mut self.game.frontend;
        stage.ui.menu.advance(seconds);
        if stage.ui.menu.is_open() {
            for seat in session.players.iter_mut() {
                seat.controls.release_devices();
            }
        }
        for (seat, _) in
            session.players.iter_mut().zip(&stage.ui.huds).filter(|(_, it)| it.inventory.is_open())
        {
            seat.controls.release_devices();
        }
        if let Some(why) = session.join_error.take() {
            stage.notify(format!("{why:#}"));
        }
        // They wait their turn behind any other dialog.
        let mut notices = Vec::new();
        if stage.ui.menu.dialog().is_none() {
            // One that matters this much stops the game, if it can be stopped.
            if !session.warnings.is_empty()
                && !stage.ui.menu.is_open()
                && session.is_private()
                && self.script.is_none()
            {
                stage.ui.menu.open(MenuPage::Pause);
            }
            notices = [stage.take_notices(), std::mem::take(&mut session.warnings)].concat();
        }
        if stage.ui.menu.is_open() && !notices.is_empty() {
            stage.ui.menu.show_dialog(MenuDialog::Notice(notices.join("\n\n")));
        } else {
            for text in notices.iter() {
                stage.ui.announce(0, text, session.seconds(0.0));
            }
        }
        if stage.ui.menu.is_title()
            && session.players[0].camera.flythrough.is_none()
            && session.is_private()
            && session.players[0].start_flythrough(BACKDROP_SECONDS).is_ok()
        {
            self.run_line(0, BACKDROP_TIME.to_owned());
        }
    }
}
