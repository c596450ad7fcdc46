//! Where each of the window's events goes: to the console while that is open, and else to the game.

use glam::Vec2;
use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use super::Playing;
use crate::input::bindings::{self, Desk};

impl Playing {
    pub fn handle(&mut self, event: &WindowEvent) {
        let is_typing = self.game.stage.ui.console.is_open();
        match *event {
            WindowEvent::Resized(size) => self.game.stage.size = size.into(),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::Focused(has_focus) => {
                // The key-up of whatever is held will go to another window.
                self.game.session.controls.release_devices();
                self.pointer.set_focus(&self.window, has_focus);
            }
            // Synthetic presses are keys that were down when the focus came back, such as Alt+Tab's.
            WindowEvent::KeyboardInput { is_synthetic: true, .. } => return,
            WindowEvent::KeyboardInput { ref event, .. } if !is_typing => return self.key(event),
            WindowEvent::KeyboardInput { ref event, .. } if closes_console(event) => {
                return self.game.stage.ui.console.set_open(false);
            }
            WindowEvent::MouseInput { state, button, .. } if !is_typing => {
                // The click that takes the pointer back is not a shot.
                if !(state.is_pressed() && self.pointer.reclaim()) {
                    self.press(Desk::Mouse(button), state.is_pressed());
                }
                return;
            }
            _ => {}
        }
        let _: egui_winit::EventResponse = self.egui.on_window_event(&self.window, event);
    }

    pub fn move_mouse(&mut self, counts: Vec2) {
        self.game.session.move_mouse(self.pointer.motion(counts));
    }

    fn key(&mut self, event: &KeyEvent) {
        if let (PhysicalKey::Code(code), false) = (event.physical_key, event.repeat) {
            self.press(Desk::Key(code), event.state.is_pressed());
        }
    }

    fn press(&mut self, input: Desk, down: bool) {
        self.gamepads.yield_to_keyboard();
        if let Some(shortcut) = bindings::desk(&mut self.game.session.controls, input, down) {
            self.run_shortcut(shortcut);
        }
    }
}

fn closes_console(event: &KeyEvent) -> bool {
    let is_its_key =
        matches!(event.physical_key, PhysicalKey::Code(KeyCode::Backquote | KeyCode::Escape));
    is_its_key && event.state.is_pressed() && !event.repeat
}
