//! The free camera's keys, its speed on the wheel, and its pose on the clipboard.

use winit::event::KeyEvent;
use winit::keyboard::KeyCode;

use super::GameWindow;
use super::text_input::is_letter;
use crate::camera::CameraTool;
use crate::console::CameraCommand;
use crate::settings::{FREE_SPEED_KEY, Settings};

impl GameWindow {
    /// It goes past the console's queue, which a `wait` may be holding up.
    pub(super) fn flip_tool(&mut self, seat: usize, tool: CameraTool) {
        let session = &mut self.game.session;
        let language = &self.game.frontend.ui.language;
        let flipped = session.players[seat].run_camera_command(
            &CameraCommand::Switch { tool: tool.to_string(), is_on: None },
            &session.settings,
        );
        let state = language.text(if session.players[seat].camera.tools().has(tool) {
            "values.true"
        } else {
            "values.false"
        });
        let text = match flipped {
            Ok(_) => format!("{}: {state}", language.text(&format!("command.camera_{tool}.name"))),
            Err(_) => language.text("hud.not_allowed").to_owned(),
        };
        self.tell(seat, &text);
    }

    pub(super) fn change_flying_speed(&mut self, faster: bool) {
        let speed = self.game.session.settings.camera.free_speed;
        let mut steps = Settings::menu_steps(FREE_SPEED_KEY)
            .into_iter()
            .filter_map(|it| it.parse::<f32>().ok());
        let next =
            if faster { steps.find(|it| *it > speed) } else { steps.rfind(|it| *it < speed) };
        if let Some(speed) = next {
            self.set(FREE_SPEED_KEY, speed);
        }
    }

    /// Returns whether `event` was Ctrl+C or Ctrl+V. On foot those keys crouch and strike.
    pub(super) fn use_clipboard(&mut self, event: &KeyEvent) -> bool {
        let is_chord = event.state.is_pressed()
            && (self.modifiers.control_key() || self.modifiers.super_key());
        if !is_chord || self.game.frontend.shows_menu() {
            return false;
        }
        let Ok(pose) = self.game.session.players[0].camera.free_pose() else { return false };
        let outcome = if is_letter(event, "c", KeyCode::KeyC) {
            self.egui.set_clipboard_text(pose.to_string());
            "hud.pose_copied"
        } else if is_letter(event, "v", KeyCode::KeyV) {
            if self.paste_pose().is_some() { "hud.pose_pasted" } else { "hud.no_pose" }
        } else {
            return false;
        };
        self.tell(0, &self.game.frontend.ui.language.format(outcome, &[]));
        true
    }

    fn paste_pose(&mut self) -> Option<()> {
        let text = self.egui.clipboard_text()?;
        let session = &mut self.game.session;
        session.players[0]
            .run_camera_command(&CameraCommand::Pose(Some(text)), &session.settings)
            .ok()
            .map(drop)
    }
}
