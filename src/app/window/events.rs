//! Routes each input event: to the console while that is open, else to an open menu or inventory,
//! and else to the game.

use glam::Vec2;
use winit::dpi::PhysicalPosition;
use winit::event::{KeyEvent, WindowEvent};

use super::game_window::GameWindow;
use super::pose_clipboard;
use super::shortcuts::ShortcutHandler;
use super::text_input::TextInput;
use crate::input::{LocalPlayerPadEvent, MenuInput, window_keys};
use crate::settings::{BindableAction, InputKey, KeyBindings};
use crate::ui;
use crate::ui::menu::MenuPage;

impl GameWindow {
    /// An event that the game takes returns early. egui, which runs the console and the inspector, gets all others.
    pub fn on_window_event(&mut self, event: &WindowEvent) {
        let frontend = &mut self.game.frontend;
        let is_console_open = frontend.ui.console.is_open();
        let egui_has_mouse = is_console_open || frontend.ui.inspector_has_mouse();
        match *event {
            WindowEvent::Resized(size) => self.display.on_resized(size.into(), frontend),
            WindowEvent::Moved(_) => self.display.on_moved(),
            WindowEvent::ScaleFactorChanged { .. } => self.display.on_scale_factor_changed(),
            WindowEvent::Occluded(is_occluded) => self.pacer.is_occluded = is_occluded,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Focused(has_focus) => {
                // The key-up of whatever is held will go to another window.
                for player in &mut self.game.session.players {
                    player.controls.release_devices();
                }
                self.mouse.set_focus(&self.window, has_focus);
                self.display.on_focus_changed(has_focus, frontend);
            }
            WindowEvent::Ime(ref ime) if !is_console_open => {
                self.text_input.on_ime(ime, &mut frontend.ui);
                return;
            }
            // Synthetic presses are keys that were down when the focus came back, such as Alt+Tab's.
            WindowEvent::KeyboardInput { is_synthetic: true, .. } => return,
            WindowEvent::KeyboardInput { ref event, .. } if !is_console_open => {
                self.on_keyboard(event);
                return;
            }
            WindowEvent::KeyboardInput { ref event, .. }
                if closes_console(event, &self.game.session.settings.bindings) =>
            {
                frontend.ui.console.set_open(false);
                return;
            }
            WindowEvent::MouseInput { state, button, .. } if !egui_has_mouse => {
                if let Some(key) = window_keys::from_mouse_button(button) {
                    self.on_key(0, key, state.is_pressed());
                }
                return;
            }
            WindowEvent::MouseWheel { delta, .. } if !egui_has_mouse => {
                if let Some(key) = self.wheel.scroll(delta) {
                    self.on_key(0, key, true);
                    self.on_key(0, key, false);
                }
                return;
            }
            WindowEvent::CursorMoved { position, .. } => self.on_cursor_moved(position),
            _ => {}
        }
        let _: egui_winit::EventResponse = self.egui.on_window_event(&self.window, event);
    }

    pub fn on_mouse_motion(&mut self, counts: Vec2) {
        let session = &mut self.game.session;
        session.players[0].move_mouse(self.mouse.look_motion(counts), &session.settings);
    }

    pub(super) fn poll_gamepads(&mut self, seconds: f32) {
        let has_focus = self.mouse.has_focus();
        let may_join = has_focus && !self.game.frontend.ui.menu.is_title();
        let events = self.gamepads.poll(self.game.session.wanted_players, may_join, seconds);
        // A pad reports to every program, so without the focus its events are read and dropped.
        if !has_focus {
            return;
        }
        for &event in &events {
            match event {
                LocalPlayerPadEvent::Key { player, key, is_down } => {
                    self.on_key(player, key, is_down)
                }
                LocalPlayerPadEvent::Joined { player } => {
                    let session = &mut self.game.session;
                    session.wanted_players = session.wanted_players.max(player + 1);
                }
            }
        }
        let game = &mut self.game;
        let repeated =
            self.gamepads.apply_held(&events, seconds, &mut game.session, &mut game.frontend);
        if let Some(input) = repeated {
            self.use_menu(|menu, context| menu.navigate(input, context));
        }
    }

    fn on_cursor_moved(&mut self, position: PhysicalPosition<f64>) {
        let frontend = &mut self.game.frontend;
        let scale = ui::scale(frontend.size, frontend.ui_scale(&self.game.session));
        let point = egui::pos2(position.x as f32, position.y as f32) / scale;
        if !frontend.shows_menu() {
            frontend.ui.huds[0].inventory.move_cursor(point);
        } else if self.display.has_just_moved() {
            frontend.ui.menu.set_pointer(point);
        } else {
            self.use_menu(|menu, context| menu.move_pointer(point, context));
        }
    }

    fn on_keyboard(&mut self, event: &KeyEvent) {
        let ui = &mut self.game.frontend.ui;
        let client = &mut self.game.session.players[0].client;
        if TextInput::on_key(event, self.modifiers, &mut self.egui, ui, client)
            || pose_clipboard::on_key(event, self.modifiers, &mut self.egui, &mut self.game)
        {
            return;
        }
        let Some(key) = window_keys::from_physical_key(event.physical_key) else { return };
        let ui = &self.game.frontend.ui;
        let steps_frames =
            ui.inspector_has_mouse() && matches!(key, InputKey::ArrowLeft | InputKey::ArrowRight);
        let may_repeat = (ui.menu.is_open() || ui.huds[0].inventory.is_open() || steps_frames)
            && ui.menu.dialog().is_none()
            && MenuInput::from_key(key).is_some_and(MenuInput::is_direction);
        if may_repeat || !event.repeat {
            self.on_key(0, key, event.state.is_pressed());
        }
    }

    /// Routes a key or button of any device. The keyboard and the mouse are the first player's.
    fn on_key(&mut self, seat: usize, key: InputKey, is_down: bool) {
        if !key.is_gamepad() {
            self.gamepads.on_keyboard_input();
        }
        let session = &mut self.game.session;
        let frontend = &mut self.game.frontend;
        let Some(player) = session.players.get_mut(seat) else { return };
        let is_typing_chat = frontend.ui.chat_draft.is_some() && !key.is_gamepad();
        if frontend.shows_menu() {
            self.use_menu(|menu, context| {
                if is_down { menu.press(key, context) } else { menu.release(key, context) }
            });
        } else if frontend.ui.huds[seat].inventory.is_open() {
            self.on_inventory_key(seat, key, is_down);
        } else if is_down && frontend.ui.on_inspector_key(key) {
            frontend.play_ui_sound("menu_move", session);
        } else if is_down && key.opens_menu() {
            frontend.open_menu(seat, MenuPage::Pause, session);
        } else if !(is_down && is_typing_chat) {
            let is_shifted = self.modifiers.shift_key() || key.is_gamepad();
            for action in player.controls.on_key(&session.settings, key, is_down) {
                if is_shifted || !action.needs_shift() {
                    self.run_shortcut(seat, action);
                }
            }
        }
    }

    fn on_inventory_key(&mut self, seat: usize, key: InputKey, is_down: bool) {
        let session = &mut self.game.session;
        let frontend = &mut self.game.frontend;
        let bound_action = session.settings.bindings.actions_for(key).next();
        match bound_action {
            Some(BindableAction::Inventory) if is_down => {
                frontend.set_inventory_open(seat, false, session)
            }
            Some(
                action @ (BindableAction::Screenshot
                | BindableAction::Fullscreen
                | BindableAction::Console),
            ) if is_down => self.run_shortcut(seat, action),
            Some(action) if is_down && !key.is_gamepad() && action.hotbar_slot().is_some() => {
                let client = &mut session.players[seat].client;
                let inventory = &frontend.ui.huds[seat].inventory;
                if let Some(request) =
                    action.hotbar_slot().and_then(|slot| inventory.assign_hovered(slot, client))
                {
                    client.send_request(request);
                    frontend.play_ui_sound("menu_move", session);
                }
            }
            _ => {
                let inventory = &mut frontend.ui.huds[seat].inventory;
                let client = &mut session.players[seat].client;
                let is_shifted = self.modifiers.shift_key() || self.modifiers.control_key();
                let request = if is_down {
                    inventory.press(key, is_shifted, client)
                } else {
                    inventory.release(key, client)
                };
                if let Some(request) = request {
                    client.send_request(request);
                    frontend.play_ui_sound("menu_move", session);
                }
            }
        }
    }

    fn run_shortcut(&mut self, seat: usize, action: BindableAction) {
        let mut handler = ShortcutHandler {
            seat,
            uses_gamepad: self.gamepads.is_used_by(seat),
            game: &mut self.game,
            commands: &self.commands,
            settings_writer: &self.settings_writer,
        };
        handler.run(action);
    }
}

fn closes_console(event: &KeyEvent, bindings: &KeyBindings) -> bool {
    let Some(key) = window_keys::from_physical_key(event.physical_key) else { return false };
    let is_closing_key = key == InputKey::Escape
        || bindings[BindableAction::Console].keys().any(|bound| bound == key);
    is_closing_key && event.state.is_pressed() && !event.repeat
}
