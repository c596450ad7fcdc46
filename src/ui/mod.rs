//! The HUD, the guide, the menus, the profiler's overlay and the console. They only draw, and
//! return the console's lines and the menu's requests for `app` to carry out.

mod banners;
mod console;
mod damage_overlay;
mod feedback;
mod guide;
mod hud;
mod inventory;
mod loading;
mod localizer;
mod map_screen;
pub mod menu;
mod multiplayer;
mod player_hud;
mod profiler;
mod reticle;
mod sidebar;
mod spectator;
mod theme;
mod thumbnails;

pub use console::ConsoleWindow;
pub use localizer::InputDeviceKind;
use localizer::Localizer;
use map_screen::MapScreen;
use menu::{LobbyState, MachineSettingOptions, Menu, MenuContext, MenuPage};
pub use multiplayer::ChatDraft;
pub use player_hud::HudViewport;
use player_hud::{HudVisibility, PlayerHud};
pub use profiler::{ProfilerDebugImage, ProfilerOverlay, ProfilerResourceStats};
use theme::UiPen;
pub use thumbnails::ThumbnailPainter;
use thumbnails::{CharacterPreview, ItemIconCache};

use crate::camera::CameraToolSet;
use crate::console::{MAX_LOCAL_PLAYERS, ToggleablePanel};
use crate::content::StringTable;
use crate::render::Size;
use crate::scene::FrameContext;
use crate::settings::{InputKey, KeyBindings, Settings};
use crate::sim::GameEvent;

/// The interface is laid out for a screen of this many points and scaled to fit the real one, so it
/// looks the same at any DPI.
const DESIGN_SIZE: [f32; 2] = [960.0, 720.0];
const MIN_SCALE: f32 = 0.25;

/// Returns the pixels per point on a screen of `size`, at the player's `ui_scale`.
pub fn scale(size: Size, ui_scale: f32) -> f32 {
    let fitted = (size[0] as f32 / DESIGN_SIZE[0]).min(size[1] as f32 / DESIGN_SIZE[1]);
    (fitted * ui_scale).max(MIN_SCALE)
}

pub struct GameUi {
    visible_panels: Vec<ToggleablePanel>,
    pub device: InputDeviceKind,
    pub language: StringTable,
    pub machine: MachineSettingOptions,
    /// A copy of the camera's tools, which the menu shows.
    pub camera_tools: CameraToolSet,
    pub menu: Menu,
    pub console: ConsoleWindow,
    pub profiler: ProfilerOverlay,
    pub lobby: LobbyState,
    /// The line of chat that the first player is typing.
    pub chat_draft: Option<ChatDraft>,
    pub huds: [PlayerHud; MAX_LOCAL_PLAYERS],
    preview: CharacterPreview,
    icons: ItemIconCache,
    map_screen: MapScreen,
}

impl Default for GameUi {
    fn default() -> Self {
        Self {
            visible_panels: vec![ToggleablePanel::Hud],
            device: InputDeviceKind::default(),
            language: StringTable::default(),
            machine: MachineSettingOptions::default(),
            camera_tools: CameraToolSet::default(),
            menu: Menu::default(),
            console: ConsoleWindow::default(),
            profiler: ProfilerOverlay::default(),
            lobby: LobbyState::default(),
            chat_draft: None,
            huds: Default::default(),
            preview: CharacterPreview::default(),
            icons: ItemIconCache::default(),
            map_screen: MapScreen::default(),
        }
    }
}

impl GameUi {
    pub fn shows(&self, panel: ToggleablePanel) -> bool {
        self.visible_panels.contains(&panel)
    }

    pub fn show(&mut self, panel: ToggleablePanel, on: bool) {
        self.visible_panels.retain(|shown| *shown != panel);
        if on {
            self.visible_panels.push(panel);
        } else if panel == ToggleablePanel::Profiler {
            self.profiler.forget_shader_edit();
        }
    }

    /// Returns whether the overlay or the inspector is up.
    pub fn shows_profiling(&self) -> bool {
        self.shows(ToggleablePanel::Profiler) || self.shows(ToggleablePanel::Inspector)
    }

    /// The menu, the console and the inventory come before the inspector.
    pub fn inspector_has_mouse(&self) -> bool {
        let is_covered =
            self.menu.is_open() || self.console.is_open() || self.huds[0].inventory.is_open();
        self.shows(ToggleablePanel::Inspector) && !is_covered
    }

    /// Returns whether the inspector has taken a key that went down. The game gets the others.
    pub fn on_inspector_key(&mut self, key: InputKey) -> bool {
        if !self.inspector_has_mouse() {
            return false;
        }
        let recorder = &mut self.profiler.recorder;
        let shown = recorder.shown().unwrap_or_default();
        match key {
            InputKey::ArrowLeft => recorder.pick(shown.saturating_sub(1)),
            InputKey::ArrowRight => recorder.pick(shown + 1),
            _ if key.opens_menu() => self.show(ToggleablePanel::Inspector, false),
            _ => return false,
        }
        true
    }

    /// Puts a line on the HUD of the player in `seat` for a few seconds, and in the console's log.
    pub fn announce(&mut self, seat: usize, text: &str, now: f64) {
        self.console.print(text);
        self.huds[seat].feedback.announce(text.lines().next().unwrap_or_default().to_owned(), now);
    }

    /// Clears a player's HUD for a new game.
    pub fn reset_hud(&mut self, seat: usize) {
        self.huds[seat] = PlayerHud::default();
    }

    /// Returns the menu, and the context that it needs.
    pub fn menu_and_context<'a>(
        &'a mut self,
        settings: &'a Settings,
    ) -> (&'a mut Menu, MenuContext<'a>) {
        let localizer = Localizer {
            language: &self.language,
            bindings: &settings.bindings,
            device: self.device,
        };
        let menu_context = MenuContext {
            settings,
            localizer,
            machine: &self.machine,
            profiler: &self.profiler,
            shown_panels: &self.visible_panels,
            camera_tools: self.camera_tools,
            lobby: &self.lobby,
        };
        (&mut self.menu, menu_context)
    }

    /// Call this once a tick, with that tick's events.
    pub fn on_events(&mut self, seat: usize, events: &[GameEvent], context: &FrameContext) {
        let shows_profiler = self.shows(ToggleablePanel::Profiler);
        self.huds[seat].on_events(events, context, &self.language, shows_profiler);
    }

    /// `viewports` has one entry for each local player, in order.
    pub fn draw(
        &mut self,
        egui_context: &egui::Context,
        viewports: &[HudViewport],
        thumbnails: &ThumbnailPainter,
    ) {
        let Some(HudViewport { context, .. }) = viewports.first() else { return };
        let settings = context.settings;
        let in_menu = self.menu.is_open();
        let localizer = Localizer {
            language: &self.language,
            bindings: &settings.bindings,
            device: self.device,
        };
        let pen = UiPen { thumbnails: Some(thumbnails), ..UiPen::new(egui_context, localizer) };
        let corners_free = !self.shows(ToggleablePanel::Profiler) && !self.console.is_open();
        let visibility = HudVisibility {
            corners_free,
            shows_hud: self.shows(ToggleablePanel::Hud),
            shows_guide: self.shows(ToggleablePanel::Guide) && viewports.len() == 1,
        };
        let is_inspecting =
            self.shows(ToggleablePanel::Inspector) && !in_menu && !self.huds[0].inventory.is_open();
        if !in_menu && !is_inspecting {
            draw_huds(&pen, viewports, &mut self.huds, visibility, self.chat_draft.as_ref());
        }
        if is_inspecting {
            self.profiler.draw_inspector(&pen, self.inspector_has_mouse());
            self.huds[0].feedback.draw(&pen, context.seconds);
        } else if self.shows(ToggleablePanel::Profiler) {
            self.profiler.draw(&pen, &settings.graphics, !in_menu);
        }
        if self.shows(ToggleablePanel::Hud) {
            self.profiler.draw_notices(&pen);
        }
        let menu_owner = self.lobby.game.as_ref().and_then(|game| viewports.get(game.seat));
        if let Some(HudViewport { context, .. }) = menu_owner {
            let rect = menu::sidebar_rect(&pen);
            let client = context.client;
            if self.menu.shows(&MenuPage::Character) {
                pen.painter.rect_filled(rect, 8, theme::MENU_PANEL);
                self.preview.draw(&pen, context, rect);
            } else if self.menu.shows(&MenuPage::Map) {
                self.map_screen.draw(&pen, client, &mut self.menu.map_view);
            } else if self.menu.shows(&MenuPage::Skills) {
                sidebar::draw_career(&pen, rect, client);
            } else if let Some(recipe) = self.menu.focused_recipe(&client.content) {
                sidebar::draw_recipe(&pen, rect, recipe, &mut self.icons, client);
            }
        }
        self.draw_menu(egui_context, settings);
        self.console.draw(egui_context, context);
    }

    pub fn draw_menu(&mut self, egui_context: &egui::Context, settings: &Settings) {
        let (menu, menu_context) = self.menu_and_context(settings);
        menu.draw(&UiPen::new(egui_context, menu_context.localizer), &menu_context);
    }

    /// Draws the loading screen. `step` is a language key, and `share` is the progress from 0 to 1.
    pub fn draw_loading(&self, egui_context: &egui::Context, step: &str, share: f32) {
        let localizer = Localizer {
            language: &self.language,
            bindings: &KeyBindings::default(),
            device: self.device,
        };
        loading::draw(&UiPen::new(egui_context, localizer), step, share);
    }
}

/// `pen` has the first player's device. The other players always use gamepads.
fn draw_huds(
    pen: &UiPen,
    viewports: &[HudViewport],
    huds: &mut [PlayerHud],
    visibility: HudVisibility,
    draft: Option<&ChatDraft>,
) {
    for (seat, (viewport, hud)) in viewports.iter().zip(huds).enumerate() {
        let mut pen = pen.within(viewport.area / pen.painter.pixels_per_point());
        if seat > 0 {
            pen.localizer.device = InputDeviceKind::Gamepad;
        }
        if hud.inventory.is_open() {
            hud.inventory.draw(&pen, &viewport.context);
            hud.feedback.draw_newest_notice(&pen, viewport.context.seconds);
        } else if visibility.shows_hud {
            hud.draw(&pen, viewport, visibility);
            banners::draw_edge_warning(&pen, viewport.context.client);
            if seat > 0 && hud.needs_gamepad {
                player_hud::draw_gamepad_prompt(&pen);
            }
            multiplayer::draw_chat(&pen, viewport.context.client, draft.filter(|_| seat == 0));
        }
        banners::draw_outage(&pen, viewport.context.client);
    }
}
