//! Routes each gamepad's sticks, held directions and rumble to and from its local player.

use crate::app::Frontend;
use crate::app::session::GameSession;
use crate::console::MAX_LOCAL_PLAYERS;
use crate::input::{Gamepads, LocalPlayerPadEvent, LocalPlayerSlots, MenuInput, MenuInputRepeater};
use crate::ui::InputDeviceKind;

pub struct GamepadRouter {
    gamepads: Gamepads,
    menu_repeater: MenuInputRepeater,
    inventory_repeaters: [MenuInputRepeater; MAX_LOCAL_PLAYERS],
}

impl GamepadRouter {
    pub fn open() -> Self {
        let (gamepads, report) = Gamepads::open();
        tracing::info!("{report}");
        Self {
            gamepads,
            menu_repeater: MenuInputRepeater::default(),
            inventory_repeaters: Default::default(),
        }
    }

    pub fn is_used_by(&self, seat: usize) -> bool {
        self.gamepads.assignments.pad_of(seat).is_some()
    }

    pub fn on_keyboard_input(&mut self) {
        self.gamepads.assignments.on_keyboard_input();
    }

    /// Returns the buttons and joins since the last frame. An idle pad joins only if `may_join`.
    pub fn poll(
        &mut self,
        players: usize,
        may_join: bool,
        seconds: f32,
    ) -> Vec<LocalPlayerPadEvent> {
        self.gamepads.assignments.update(seconds);
        let can_add_player = may_join && players < MAX_LOCAL_PLAYERS;
        self.gamepads.poll(LocalPlayerSlots { players, can_add_player })
    }

    /// Applies what is held, after this frame's `events`. Returns a repeated input for the menu.
    pub fn apply_held(
        &mut self,
        events: &[LocalPlayerPadEvent],
        seconds: f32,
        session: &mut GameSession,
        frontend: &mut Frontend,
    ) -> Option<MenuInput> {
        let is_menu_open = frontend.shows_menu();
        let ui_owner = if is_menu_open { frontend.menu_seat } else { 0 };
        frontend.ui.device = if self.is_used_by(ui_owner) {
            InputDeviceKind::Gamepad
        } else {
            InputDeviceKind::Keyboard
        };
        let settings = &session.settings.input;
        for (seat, player) in session.players.iter_mut().enumerate() {
            let hud = &mut frontend.ui.huds[seat];
            hud.needs_gamepad = !self.is_used_by(seat);
            if std::mem::take(&mut frontend.has_fired[seat]) {
                self.gamepads.rumble(seat, settings.rumble);
            }
            let held = self.gamepads.assignments.held_direction(Some(seat));
            let had_event = events.iter().any(|event| event.player() == seat);
            let repeated = self.inventory_repeaters[seat].update(held, had_event, seconds);
            if is_menu_open {
                continue;
            }
            if !hud.inventory.is_open() {
                self.gamepads.assignments.apply_sticks(seat, &mut player.controls, settings);
            } else if let Some(input) = repeated {
                hud.inventory.navigate(input, &player.client);
            }
        }
        let held = self.gamepads.assignments.held_direction(None);
        let repeated = self.menu_repeater.update(held, !events.is_empty(), seconds);
        if is_menu_open { repeated } else { None }
    }
}
