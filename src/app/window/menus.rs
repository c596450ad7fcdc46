//! Carries out what the menu asks for, and keeps what the player chooses.

use super::Playing;
use crate::settings::{Graphics, Output, TIER_KEY};
use crate::ui::menu::{Dialog, Facts, Menu, Page, Request};

/// Behind the main menu, the camera flies round the island in this many seconds, into the sunset.
const BACKDROP_SECONDS: f32 = 150.0;
const BACKDROP_TIME: &str = "time 17:10";

impl Playing {
    pub(super) fn use_menu(&mut self, work: impl FnOnce(&mut Menu, &Facts)) {
        let (session, stage) = (&self.game.session, &mut self.game.stage);
        let (menu, facts) = stage.ui.menu_with(&session.settings);
        let (depth, focus) = menu.cursor();
        work(menu, &facts);
        let (requests, cursor) = (menu.take_requests(), menu.cursor());
        let sound = match () {
            () if cursor.0 != depth => Some("menu_accept"),
            () => (cursor.1 != focus || !requests.is_empty()).then_some("menu_move"),
        };
        if let Some((speaker, sound)) = stage.speaker.as_ref().zip(sound) {
            speaker.chime(sound, &session.client);
        }
        requests.into_iter().for_each(|request| self.carry_out(request));
    }

    fn carry_out(&mut self, request: Request) {
        let (session, stage) = (&mut self.game.session, &mut self.game.stage);
        match request {
            Request::Set { key, value } => match session.settings.set(key, &value) {
                Ok(()) => self.keep(key),
                Err(error) => stage.notify(format!("{error:#}")),
            },
            Request::UseGraphics(graphics) => self.use_graphics(graphics),
            Request::Line(line) => self.run_line(line),
            Request::Play(mode) => {
                stage.ui.menu.start_at(None);
                self.run_line(format!("mode {mode}"));
            }
            Request::Leave => {
                stage.ui.menu.start_at(Some(Page::Main));
                self.run_line("mode survival".to_owned());
            }
            Request::Quit => self.is_quitting = true,
            Request::Start(work) => self.start_work(work),
            Request::Cancel => {
                self.bench.iter().for_each(|bench| bench.progress.cancel());
                // That the file exists is how the next start knows not to offer a tuning again.
                if self.launch.settings_file().is_some_and(|file| !file.exists()) {
                    self.save(TIER_KEY);
                }
            }
            Request::KeepOutput => self.keep_output(),
            Request::RevertOutput => self.revert_output(),
        }
    }

    pub(super) fn use_graphics(&mut self, graphics: Graphics) {
        self.game.session.settings.graphics = graphics;
        graphics.keys_to_save().for_each(|key| self.save(key));
    }

    /// For a setting that the player has just changed by hand.
    pub(super) fn keep(&mut self, key: &str) {
        if Output::KEYS.contains(&key) { self.try_output(key) } else { self.save(key) }
    }

    pub(super) fn save(&mut self, key: &str) {
        let (stage, settings) = (&mut self.game.stage, &self.game.session.settings);
        let saved = self
            .launch
            .settings_file()
            .map(|file| file.save(settings, key, stage.ui.language.about(key)));
        if let Some(Err(error)) = saved {
            stage.notify(
                stage.ui.language.fill("notice.not_saved", &[("reason", &format!("{error:#}"))]),
            );
        }
    }

    /// Once a frame.
    pub(super) fn tend_menu(&mut self, seconds: f32) {
        let (session, stage) = (&mut self.game.session, &mut self.game.stage);
        stage.ui.menu.advance(seconds);
        if stage.ui.menu.is_open() {
            session.controls.release_devices();
        }
        // They wait their turn behind any other dialog.
        let notices =
            if stage.ui.menu.dialog().is_none() { stage.take_notices() } else { Vec::new() };
        if stage.ui.menu.is_open() && !notices.is_empty() {
            stage.ui.menu.show_dialog(Dialog::Notice(notices.join("\n\n")));
        } else {
            notices.iter().for_each(|text| stage.ui.announce(text, session.seconds(0.0)));
        }
        if stage.ui.menu.is_title()
            && session.camera.flight.is_none()
            && session.fly(BACKDROP_SECONDS).is_ok()
        {
            self.run_line(BACKDROP_TIME.to_owned());
        }
    }
}
