//! Carries out what the menu asks for, and keeps what the player chooses.

use anyhow::Result;

use super::Playing;
use crate::settings::{Graphics, Output, TIER_KEY};
use crate::sim::Mode;
use crate::ui::menu::{Dialog, Facts, Menu, Page, Request};

/// Behind the main menu, the camera flies round the island in this many seconds, into the sunset.
const BACKDROP_SECONDS: f32 = 150.0;
const BACKDROP_TIME: &str = "time 17:10";

impl Playing {
    pub(super) fn use_menu(&mut self, work: impl FnOnce(&mut Menu, &Facts)) {
        let session = &self.game.session;
        let stage = &mut self.game.stage;
        let (menu, facts) = stage.ui.menu_with(&session.settings);
        let (depth, focus) = menu.cursor();
        work(menu, &facts);
        let requests = menu.take_requests();
        let cursor = menu.cursor();
        let sound = match () {
            () if cursor.0 != depth => Some("menu_accept"),
            () => (cursor.1 != focus || !requests.is_empty()).then_some("menu_move"),
        };
        if let Some((speaker, sound)) = stage.speaker.as_mut().zip(sound) {
            speaker.chime(sound, session.client());
        }
        for request in requests {
            if let Err(error) = self.carry_out(request) {
                self.game.stage.notify(format!("{error:#}"));
            }
        }
    }

    pub(super) fn open_menu(&mut self, seat: usize, page: Page) {
        self.game.stage.menu_seat = seat;
        self.game.stage.ui.draft = None;
        self.game.stage.ui.lobby.name = self.game.session.passport.name(seat);
        self.game.stage.brief_menu(&self.game.session);
        self.use_menu(|menu, _| menu.open(page));
    }

    fn carry_out(&mut self, request: Request) -> Result<()> {
        if matches!(request, Request::Leave | Request::Quit) && !self.may_leave() {
            return Ok(());
        }
        let session = &mut self.game.session;
        let stage = &mut self.game.stage;
        match request {
            Request::Set { key, value } => {
                session.settings.set(key, &value).map(|()| self.keep(key))?
            }
            Request::UseGraphics(graphics) => self.use_graphics(graphics),
            Request::Line(line) => {
                let seat = Some(stage.menu_seat).filter(|seat| *seat < session.seats.len());
                self.run_line(seat.unwrap_or_default(), line);
            }
            Request::Open(_) => {}
            Request::Play(mode) => {
                // These two start from the main page, which shows no choice of map.
                stage.ui.lobby.map.take_if(|_| matches!(mode, Mode::Range | Mode::Course));
                self.play(mode, None)?
            }
            Request::Map(map) => stage.ui.lobby.map = map,
            Request::Continue(name, outing) => self.enter_world(&name, outing)?,
            Request::Delete(name) => self.delete_world(&name)?,
            Request::Inspect(name) => self.inspect_world(&name),
            Request::Restore(name, backup) => self.restore_world(&name, &backup)?,
            Request::AcceptGround(name, outing) => self.accept_ground(&name, outing)?,
            Request::Host(mode) => self.host(mode)?,
            Request::HostMode(mode) => stage.ui.lobby.mode = mode,
            Request::Fill(field, text) => self.fill(field, text)?,
            Request::TrustNewKey => {
                self.asking.trusts_new_key = true;
                self.call();
            }
            Request::HangUp => self.call = None,
            Request::Copy(text) => {
                self.egui.set_clipboard_text(text.clone());
                stage.ui.lobby.copied = text;
            }
            Request::Leave => self.leave()?,
            Request::Quit => self.is_quitting = true,
            Request::Start(work) => self.start_work(work),
            Request::Cancel => {
                for bench in self.bench.iter() {
                    bench.progress.cancel();
                }
                // That the file exists is how the next start knows not to offer a tuning again.
                if self.launch.settings_file().is_some_and(|file| !file.exists()) {
                    self.save(TIER_KEY);
                }
            }
            Request::KeepOutput => self.keep_output(),
            Request::RevertOutput => self.revert_output(),
        }
        Ok(())
    }

    pub(super) fn use_graphics(&mut self, graphics: Graphics) {
        self.game.session.settings.graphics = graphics;
        self.save_all(graphics.keys_to_save());
    }

    /// For a setting that the player has just changed by hand.
    pub(super) fn keep(&mut self, key: &str) {
        if Output::KEYS.contains(&key) { self.try_output(key) } else { self.save(key) }
    }

    pub(super) fn save(&mut self, key: &str) {
        self.save_all([key]);
    }

    fn save_all<'a>(&mut self, keys: impl IntoIterator<Item = &'a str>) {
        let stage = &mut self.game.stage;
        let settings = &self.game.session.settings;
        let keys = keys.into_iter().map(|key| (key, stage.ui.language.about(key)));
        let saved = self.launch.settings_file().map(|file| file.save(settings, keys));
        if let Some(Err(error)) = saved {
            stage.notify(
                stage.ui.language.fill("notice.not_saved", &[("reason", &format!("{error:#}"))]),
            );
        }
    }

    /// Once a frame.
    pub(super) fn tend_menu(&mut self, seconds: f32) {
        self.tend_inspection();
        let session = &mut self.game.session;
        let stage = &mut self.game.stage;
        stage.ui.menu.advance(seconds);
        if stage.ui.menu.is_open() {
            for seat in session.seats.iter_mut() {
                seat.controls.release_devices();
            }
        }
        for (seat, _) in
            session.seats.iter_mut().zip(&stage.ui.visors).filter(|(_, it)| it.inventory.is_open())
        {
            seat.controls.release_devices();
        }
        if let Some(why) = session.mishap.take() {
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
                stage.ui.menu.open(Page::Pause);
            }
            notices = [stage.take_notices(), std::mem::take(&mut session.warnings)].concat();
        }
        if stage.ui.menu.is_open() && !notices.is_empty() {
            stage.ui.menu.show_dialog(Dialog::Notice(notices.join("\n\n")));
        } else {
            for text in notices.iter() {
                stage.ui.announce(0, text, session.seconds(0.0));
            }
        }
        if stage.ui.menu.is_title()
            && session.seats[0].camera.flight.is_none()
            && session.is_private()
            && session.seats[0].fly(BACKDROP_SECONDS).is_ok()
        {
            self.run_line(0, BACKDROP_TIME.to_owned());
        }
    }
}
