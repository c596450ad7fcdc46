//! Where each key and event goes: to the console while that is open, else to an open menu or inventory, and else to the game.

use std::time::Duration;

use glam::Vec2;
use winit::event::{KeyEvent, MouseScrollDelta, WindowEvent};

use super::GameWindow;
use crate::input::{MenuInput, window_keys};
use crate::settings::{BindableAction, InputKey};
use crate::ui;
use crate::ui::menu::MenuPage;

/// A touchpad scrolls this many pixels for one notch of a wheel.
const PIXELS_A_NOTCH: f64 = 40.0;
/// For this long, a pointer that seems to move has only had the window move under it.
const SETTLING: Duration = Duration::from_millis(400);

impl GameWindow {
    pub fn handle(&mut self, event: &WindowEvent) {
        let is_typing = self.game.frontend.ui.console.is_open();
        match *event {
            WindowEvent::Resized(size) => self.resize(size.into()),
            WindowEvent::Moved(_) => self.note_placement(),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Occluded(is_occluded) => self.pacer.is_occluded = is_occluded,
            WindowEvent::ScaleFactorChanged { .. } => self.keep_pixel_size(),
            WindowEvent::Ime(ref ime) if !is_typing => return self.compose(ime),
            WindowEvent::Focused(has_focus) => {
                // The key-up of whatever is held will go to another window.
                for seat in self.game.session.players.iter_mut() {
                    seat.controls.release_devices();
                }
                self.pointer.set_focus(&self.window, has_focus);
                self.follow_focus(has_focus);
            }
            // Synthetic presses are keys that were down when the focus came back, such as Alt+Tab's.
            WindowEvent::KeyboardInput { is_synthetic: true, .. } => return,
            WindowEvent::KeyboardInput { ref event, .. } if !is_typing => return self.key(event),
            WindowEvent::KeyboardInput { ref event, .. } if self.closes_console(event) => {
                return self.game.frontend.ui.console.set_open(false);
            }
            WindowEvent::MouseInput { state, button, .. } if !is_typing => {
                return window_keys::from_mouse_button(button)
                    .into_iter()
                    .for_each(|key| self.press(0, key, state.is_pressed()));
            }
            WindowEvent::MouseWheel { delta, .. } if !is_typing => return self.wheel(delta),
            WindowEvent::CursorMoved { position, .. } => {
                let scale = ui::scale(
                    self.game.frontend.size,
                    self.game.frontend.ui_scale(&self.game.session),
                );
                let at = egui::pos2(position.x as f32, position.y as f32) / scale;
                if !self.game.frontend.ui.menu.is_open() {
                    self.game.frontend.ui.huds[0].inventory.move_cursor(at);
                } else if self.placed.elapsed() < SETTLING {
                    self.game.frontend.ui.menu.set_pointer(at);
                } else {
                    self.use_menu(|menu, facts| menu.move_pointer(at, facts));
                }
            }
            _ => {}
        }
        let _: egui_winit::EventResponse = self.egui.on_window_event(&self.window, event);
    }

    pub fn move_mouse(&mut self, counts: Vec2) {
        let session = &mut self.game.session;
        session.players[0].move_mouse(self.pointer.motion(counts), &session.settings);
    }

    pub(super) fn resize(&mut self, size: [u32; 2]) {
        self.note_placement();
        if std::mem::replace(&mut self.game.frontend.size, size) != size {
            self.game.frontend.ui.machine.costs = Default::default();
        }
    }

    fn key(&mut self, event: &KeyEvent) {
        if self.type_text(event) || self.use_clipboard(event) {
            return;
        }
        let Some(key) = window_keys::from_physical_key(event.physical_key) else { return };
        let menu = &self.game.frontend.ui.menu;
        let inventory = &self.game.frontend.ui.huds[0].inventory;
        let may_repeat = (menu.is_open() || inventory.is_open())
            && menu.dialog().is_none()
            && MenuInput::from_key(key).is_some_and(MenuInput::is_direction);
        if may_repeat || !event.repeat {
            self.press(0, key, event.state.is_pressed());
        }
    }

    fn wheel(&mut self, delta: MouseScrollDelta) {
        self.notches += match delta {
            MouseScrollDelta::LineDelta(_, lines) => lines,
            MouseScrollDelta::PixelDelta(pixels) => (pixels.y / PIXELS_A_NOTCH) as f32,
        };
        if self.notches.abs() >= 1.0 {
            let key = if std::mem::take(&mut self.notches) > 0.0 {
                InputKey::WheelUp
            } else {
                InputKey::WheelDown
            };
            for down in [true, false] {
                self.press(0, key, down);
            }
        }
    }

    /// The keyboard and the mouse are the first player's.
    pub(super) fn press(&mut self, seat: usize, key: InputKey, down: bool) {
        if !key.is_gamepad() {
            self.gamepads.assignments.on_keyboard_input();
        }
        let session = &mut self.game.session;
        let ui = &self.game.frontend.ui;
        let Some(player) = session.players.get_mut(seat) else { return };
        match (ui.menu.is_open(), down) {
            (true, true) => self.use_menu(|menu, facts| menu.press(key, facts)),
            (true, false) => self.use_menu(|menu, facts| menu.release(key, facts)),
            (false, _) if ui.huds[seat].inventory.is_open() => self.use_inventory(seat, key, down),
            (false, true) if key.opens_menu() => self.open_menu(seat, MenuPage::Pause),
            (false, true) if ui.chat_draft.is_some() && !key.is_gamepad() => {}
            (false, _) => {
                let shortcuts = player.controls.on_key(&session.settings, key, down);
                let is_shifted = self.modifiers.shift_key() || key.is_gamepad();
                let allowed = shortcuts.into_iter().filter(|it| is_shifted || !it.needs_shift());
                for control in allowed {
                    self.run_shortcut(seat, control);
                }
            }
        }
    }

    fn closes_console(&self, event: &KeyEvent) -> bool {
        let keys = self.game.session.settings.bindings[BindableAction::Console].keys();
        let is_its_key = keys
            .chain([InputKey::Escape])
            .any(|key| window_keys::from_physical_key(event.physical_key) == Some(key));
        is_its_key && event.state.is_pressed() && !event.repeat
    }
}
