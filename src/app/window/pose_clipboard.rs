//! Copies the free camera's pose to the clipboard, and pastes one from it.

use winit::event::KeyEvent;
use winit::keyboard::{KeyCode, ModifiersState};

use super::text_input::is_letter;
use crate::app::game::Game;
use crate::console::FreeCameraCommand;

/// Returns whether `event` was Ctrl+C or Ctrl+V in the free camera. On foot, those keys crouch and strike.
pub fn on_key(
    event: &KeyEvent,
    modifiers: ModifiersState,
    clipboard: &mut egui_winit::State,
    game: &mut Game,
) -> bool {
    let is_chord = event.state.is_pressed() && (modifiers.control_key() || modifiers.super_key());
    if !is_chord || game.frontend.shows_menu() {
        return false;
    }
    let player = &mut game.session.players[0];
    let Ok(pose) = player.camera.free_pose() else { return false };
    let message = if is_letter(event, "c", KeyCode::KeyC) {
        clipboard.set_clipboard_text(pose.to_string());
        "hud.pose_copied"
    } else if is_letter(event, "v", KeyCode::KeyV) {
        let was_pasted = clipboard.clipboard_text().is_some_and(|text| {
            let command = FreeCameraCommand::Pose(Some(text));
            player.run_camera_command(&command, &game.session.settings).is_ok()
        });
        if was_pasted { "hud.pose_pasted" } else { "hud.no_pose" }
    } else {
        return false;
    };
    let text = game.frontend.ui.language.format(message, &[]);
    game.frontend.announce(0, &text, &game.session);
    true
}
