//! What each shortcut key does. Most queue a typed command, which runs as a script's would.

use strum::VariantArray;

use super::console_queues::ConsoleQueues;
use super::item_cycling;
use super::settings_writer::SettingsWriter;
use crate::app::game::Game;
use crate::app::script::QueuedConsoleCommand;
use crate::base::TimeOfDay;
use crate::camera::CameraTool;
use crate::console::{
    ConsoleCommand, FreezeMode, FrontendCommand, LocalCommand, ScriptedInputCommand,
    ToggleablePanel,
};
use crate::content::HeldItemCategory;
use crate::net::{AdminRequest, PlayerRequest};
use crate::settings::{BindableAction, FREE_SPEED_KEY, Settings, TIER_KEY, WindowMode};
use crate::ui::ChatDraft;
use crate::ui::menu::{MenuPage, value_name};

/// The times of day that a key cycles through, each with the language key of its name.
const TIMES: [(TimeOfDay, &str); 4] = [
    (TimeOfDay::at(5, 50), "hud.dawn"),
    (TimeOfDay::NOON, "hud.noon"),
    (TimeOfDay::at(18, 0), "hud.dusk"),
    (TimeOfDay::at(23, 0), "hud.night"),
];

/// Runs one local player's shortcut.
pub struct ShortcutHandler<'a> {
    pub seat: usize,
    pub uses_gamepad: bool,
    pub game: &'a mut Game,
    pub commands: &'a ConsoleQueues,
    pub settings_writer: &'a SettingsWriter,
}

impl ShortcutHandler<'_> {
    pub fn run(&mut self, action: BindableAction) {
        use BindableAction::*;
        let client = &self.game.session.players[self.seat].client;
        let graphics = self.game.session.settings.graphics;
        let ui = &self.game.frontend.ui;
        if let Some(command) =
            action.hotbar_slot().and_then(|slot| item_cycling::hotbar_item(client, slot))
        {
            return self.queue(command);
        }
        match action {
            Slot7 | Slot8 => self.hint("hud.empty_slot"),
            Guns => self.equip_next(HeldItemCategory::Guns, "hud.no_gun"),
            MeleeWeapons => self.equip_next(HeldItemCategory::Melee, "hud.no_melee"),
            Grenades => self.equip_next(HeldItemCategory::Grenades, "hud.no_grenade"),
            Supplies => self.equip_next(HeldItemCategory::Supplies, "hud.no_supplies"),
            Pieces => self.equip_next(HeldItemCategory::Pieces, "hud.no_pieces"),
            NextItem => self.scroll(true),
            PreviousItem => self.scroll(false),
            Inventory => self.game.frontend.set_inventory_open(self.seat, true, &self.game.session),
            Drop => self.queue(QueuedConsoleCommand::Server(PlayerRequest::Drop(None))),
            Holster => self.queue(QueuedConsoleCommand::Server(PlayerRequest::Equip(None))),
            Bayonet => self.queue_or_hint(item_cycling::toggle_bayonet(client), "hud.no_bayonet"),
            NextSight => self.queue_or_hint(item_cycling::next_sight(client), "hud.no_sight"),
            NextGlasses => self.queue_or_hint(item_cycling::next_glasses(client), "hud.no_glasses"),
            NextTime if !client.player_state.is_admin => self.hint("hud.not_allowed"),
            // A stray press must not cost a survivor their day.
            NextTime if client.mode_rules.hordes => self.hint("hud.time_is_kept"),
            NextTime => self.next_time(),
            NextTier => self.set(TIER_KEY, next_variant(graphics.tier)),
            NextScopeMode => self.set("graphics.scope_mode", next_variant(graphics.scope_mode)),
            Guide => self.toggle_panel(ToggleablePanel::Guide),
            Profiler => self.toggle_panel(ToggleablePanel::Profiler),
            Capture => {
                let is_capturing = ui.profiler.captured_frames.is_some();
                self.queue_frontend(FrontendCommand::Capture(!is_capturing));
            }
            Freeze => {
                if ui.shows_profiling() {
                    let mode =
                        if ui.profiler.is_frozen() { FreezeMode::Off } else { FreezeMode::On };
                    self.queue_frontend(FrontendCommand::Freeze(mode));
                }
            }
            KeepRecording => self.queue_frontend(FrontendCommand::KeepRecording),
            Inspector => {
                // The release of a held button would go to the inspector, and leave the gun firing.
                self.game.session.players[0].controls.release_devices();
                self.toggle_panel(ToggleablePanel::Inspector);
            }
            NextView => self.cycle_profiler_view(true),
            PreviousView => self.cycle_profiler_view(false),
            Console => {
                self.game.session.players[0].controls.release_devices();
                self.game.frontend.ui.console.set_open(true);
            }
            Chat => {
                // Only the first player has a keyboard.
                if self.seat == 0 {
                    self.game.session.players[0].controls.release_devices();
                    self.game.frontend.ui.chat_draft = Some(ChatDraft::default());
                }
            }
            Map if client.mode_rules.loadouts => self.open_menu(MenuPage::Loadout),
            Map if client.mode_rules.stages => self.open_menu(MenuPage::Stages),
            Map => self.open_menu(MenuPage::Map),
            Crafting => self.open_menu(MenuPage::Crafting(0)),
            Skills => self.open_menu(MenuPage::Skills),
            Fullscreen => self.toggle_fullscreen(),
            Screenshot => self.game.frontend.screenshot_to_data_dir(&self.game.session),
            CameraFly | CameraTrack | CameraLock | CameraFocus | CameraSmooth | CameraWorkzone
            | CameraStats => {
                if let Some(tool) = CameraTool::from_control(action) {
                    self.toggle_camera_tool(tool);
                }
            }
            // `LocalInputState` takes these, so they never arrive here.
            Forward | Back | Left | Right | Jump | Sprint | Crouch | Prone | LeanLeft
            | LeanRight | Fire | Aim | HoldBreath | Reload | FireMode | Melee | Use | Vision
            | Perspective | RollLeft | RollRight | PitchUp | PitchDown | Scores | ZoomIn
            | ZoomOut | ZeroUp | ZeroDown | ClickUp | ClickDown | ClickLeft | ClickRight
            | Palette | Lamp | RangeCard => {}
        }
    }

    fn queue(&self, command: QueuedConsoleCommand) {
        self.commands.push(self.seat, command);
    }

    fn queue_frontend(&self, command: FrontendCommand) {
        self.queue(QueuedConsoleCommand::Command(ConsoleCommand::Frontend(command)));
    }

    /// Without a command, shows the text whose language key is `hint`.
    fn queue_or_hint(&mut self, command: Option<QueuedConsoleCommand>, hint: &str) {
        match command {
            Some(command) => self.queue(command),
            None => self.hint(hint),
        }
    }

    fn hint(&mut self, key: &str) {
        let text = self.game.frontend.ui.language.format(key, &[]);
        self.announce(&text);
    }

    fn announce(&mut self, text: &str) {
        self.game.frontend.announce(self.seat, text, &self.game.session);
    }

    fn open_menu(&mut self, page: MenuPage) {
        self.game.frontend.open_menu(self.seat, page, &self.game.session);
    }

    fn toggle_panel(&self, panel: ToggleablePanel) {
        self.queue_frontend(FrontendCommand::Show(panel, !self.game.frontend.ui.shows(panel)));
    }

    fn equip_next(&mut self, category: HeldItemCategory, hint: &str) {
        let client = &self.game.session.players[self.seat].client;
        self.queue_or_hint(item_cycling::next_item(client, Some(category), true), hint);
    }

    /// The wheel lifts a foundation's ghost, or else sets the free camera's speed, or else changes items.
    fn scroll(&mut self, forward: bool) {
        let player = &self.game.session.players[self.seat];
        let view = player.camera_view(1.0, &self.game.session.settings);
        let has_free_ghost =
            player.client.ghost(view.pointer).is_some_and(|ghost| ghost.is_freestanding);
        // A gamepad has other buttons for lifting, and no other way to the next item.
        if has_free_ghost && !self.uses_gamepad {
            let lift = ScriptedInputCommand::Lift(if forward { -1 } else { 1 });
            self.queue(QueuedConsoleCommand::Command(ConsoleCommand::Input(lift)));
        } else if player.camera.tools().has(CameraTool::Fly) {
            self.change_free_camera_speed(!forward);
        } else {
            let command = item_cycling::next_item(&player.client, None, forward);
            self.queue_or_hint(command, "hud.none_carried");
        }
    }

    /// Changes a setting. Settings belong to the machine, so the first player's queue and HUD get it.
    fn set(&mut self, key: &str, value: impl ToString) {
        let language = &self.game.frontend.ui.language;
        let value = value.to_string();
        let name_key = format!("{key}.name");
        let text = format!("{}: {}", language.text(&name_key), value_name(key, &value, language));
        let command = ConsoleCommand::Local(LocalCommand::Set { key: key.to_owned(), value });
        self.commands.push(0, QueuedConsoleCommand::Command(command));
        self.game.frontend.announce(0, &text, &self.game.session);
    }

    fn next_time(&mut self) {
        let now = self.game.session.client().time();
        let (time, name) = TIMES.into_iter().find(|(time, _)| *time > now).unwrap_or(TIMES[0]);
        self.queue(QueuedConsoleCommand::Admin(AdminRequest::SetTime(time)));
        let text = format!("{}, {time}", self.game.frontend.ui.language.text(name));
        self.announce(&text);
    }

    /// A stray press must not recolour a game, so this acts only with the overlay up or a view in use.
    fn cycle_profiler_view(&mut self, forward: bool) {
        let ui = &mut self.game.frontend.ui;
        let (views, current) = ui.profiler.views();
        if ui.shows(ToggleablePanel::Profiler) || current != 0 {
            let step = if forward { 1 } else { views.len() - 1 };
            ui.profiler.set_view(&views[(current + step) % views.len()]).ok();
        }
    }

    /// The same key undoes this change, so it needs no confirming.
    fn toggle_fullscreen(&mut self) {
        let settings = &mut self.game.session.settings;
        let mode = &mut settings.display.output.mode;
        *mode = match mode {
            WindowMode::Windowed => WindowMode::Borderless,
            WindowMode::Borderless | WindowMode::Fullscreen => WindowMode::Windowed,
        };
        self.settings_writer.save(["display.window_mode"], settings, &self.game.frontend);
    }

    /// This bypasses the player's queue, which a `wait` in the console may be holding up.
    fn toggle_camera_tool(&mut self, tool: CameraTool) {
        let session = &mut self.game.session;
        let player = &mut session.players[self.seat];
        let outcome = player.set_camera_tool(tool, None, &session.settings);
        let language = &self.game.frontend.ui.language;
        let text = if outcome.is_ok() {
            let name_key = format!("command.camera_{tool}.name");
            let state =
                if player.camera.tools().has(tool) { "values.true" } else { "values.false" };
            format!("{}: {}", language.text(&name_key), language.text(state))
        } else {
            language.text("hud.not_allowed").to_owned()
        };
        self.announce(&text);
    }

    fn change_free_camera_speed(&mut self, faster: bool) {
        let speed = self.game.session.settings.camera.free_speed;
        let steps = Settings::menu_steps(FREE_SPEED_KEY);
        let mut steps = steps.iter().filter_map(|step| step.parse::<f32>().ok());
        let next = if faster {
            steps.find(|step| *step > speed)
        } else {
            steps.rfind(|step| *step < speed)
        };
        if let Some(speed) = next {
            self.set(FREE_SPEED_KEY, speed);
        }
    }
}

/// Returns the variant after `current`, wrapping round.
fn next_variant<T: VariantArray + Copy + PartialEq>(current: T) -> T {
    let index = T::VARIANTS.iter().position(|variant| *variant == current).unwrap_or_default();
    T::VARIANTS[(index + 1) % T::VARIANTS.len()]
}
