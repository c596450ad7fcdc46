//! The HUD, the guide, the menus, the profiler's overlay and the console. They only draw, and
//! return the console's lines and the menu's requests for `app` to carry out.

mod banners;
mod chart;
mod company;
mod console;
mod feedback;
mod guide;
mod hud;
mod inventory;
mod loading;
pub mod menu;
mod pictures;
mod profiler;
mod reticle;
mod sidebar;
mod spectator;
mod theme;
mod visor;
mod voice;
mod wounds;

use chart::Chart;
pub use company::Draft;
pub use console::Console;
use menu::{Facts, Lobby, Machine, Menu, Page};
use pictures::{Icons, Preview};
pub use profiler::{Profiler, Shown, Surroundings};
use theme::Pen;
pub use visor::Place;
use visor::{Room, Visor};
pub use voice::Device;
use voice::Voice;

use crate::camera::Tools;
use crate::console::{MOST_SEATS, Panel};
use crate::content::Language;
use crate::render::Size;
use crate::scene::Moment;
use crate::settings::{Bindings, Settings};
use crate::sim::Event;

/// The interface is laid out for a screen of this many points, and scaled to fit the real one. So it
/// looks the same at any DPI.
const DESIGN_SIZE: [f32; 2] = [960.0, 720.0];
const SMALLEST_SCALE: f32 = 0.25;

/// Pixels to the point on a screen of `size`, at the player's `ui_scale`.
pub fn scale(size: Size, ui_scale: f32) -> f32 {
    let fitted = (size[0] as f32 / DESIGN_SIZE[0]).min(size[1] as f32 / DESIGN_SIZE[1]);
    (fitted * ui_scale).max(SMALLEST_SCALE)
}

pub struct Ui {
    shown: Vec<Panel>,
    pub device: Device,
    pub language: Language,
    pub machine: Machine,
    /// The camera's, for the menu.
    pub tools: Tools,
    pub menu: Menu,
    pub console: Console,
    pub profiler: Profiler,
    pub lobby: Lobby,
    /// The line of chat that the first player is typing.
    pub draft: Option<Draft>,
    pub visors: [Visor; MOST_SEATS],
    preview: Preview,
    icons: Icons,
    chart: Chart,
}

impl Default for Ui {
    fn default() -> Self {
        Self {
            shown: vec![Panel::Hud],
            device: Device::default(),
            language: Language::default(),
            machine: Machine::default(),
            tools: Tools::default(),
            menu: Menu::default(),
            console: Console::default(),
            profiler: Profiler::default(),
            lobby: Lobby::default(),
            draft: None,
            visors: Default::default(),
            preview: Preview::default(),
            icons: Icons::default(),
            chart: Chart::default(),
        }
    }
}

impl Ui {
    pub fn shows(&self, panel: Panel) -> bool {
        self.shown.contains(&panel)
    }

    pub fn show(&mut self, panel: Panel, on: bool) {
        self.shown.retain(|shown| *shown != panel);
        self.shown.extend(on.then_some(panel));
    }

    /// Puts a line on the HUD of the player in `seat` for a few seconds, and in the console's log.
    pub fn announce(&mut self, seat: usize, text: &str, now: f64) {
        self.console.print(text);
        self.visors[seat]
            .feedback
            .announce(text.lines().next().unwrap_or_default().to_owned(), now);
    }

    /// For a new game.
    pub fn forget(&mut self, seat: usize) {
        self.visors[seat] = Visor::default();
    }

    /// The menu, and what it needs to know to be used.
    pub fn menu_with<'a>(&'a mut self, settings: &'a Settings) -> (&'a mut Menu, Facts<'a>) {
        let voice =
            Voice { language: &self.language, bindings: &settings.bindings, device: self.device };
        let machine = &self.machine;
        let profiler = &self.profiler;
        let shown = &self.shown;
        let facts = Facts {
            settings,
            voice,
            machine,
            profiler,
            shown,
            tools: self.tools,
            lobby: &self.lobby,
        };
        (&mut self.menu, facts)
    }

    /// Once a tick.
    pub fn witness(&mut self, seat: usize, events: &[Event], moment: &Moment) {
        let shows_profiler = self.shows(Panel::Profiler);
        self.visors[seat].witness(events, moment, &self.language, shows_profiler);
    }

    /// `places` has the first player's first.
    pub fn draw(&mut self, context: &egui::Context, places: &[Place]) {
        let Some(Place { moment, .. }) = places.first() else { return };
        let settings = moment.settings;
        let in_menu = self.menu.is_open();
        let voice =
            Voice { language: &self.language, bindings: &settings.bindings, device: self.device };
        let pen = Pen::new(context, voice);
        let has_corner = !self.shows(Panel::Profiler) && !self.console.is_open();
        let room = Room {
            has_corner,
            shows_hud: self.shows(Panel::Hud),
            shows_guide: self.shows(Panel::Guide) && places.len() == 1,
        };
        if !in_menu {
            draw_visors(&pen, places, &mut self.visors, room, self.draft.as_ref());
        }
        if self.shows(Panel::Profiler) {
            self.profiler.draw(&pen, &settings.graphics, !in_menu);
        }
        if self.shows(Panel::Hud) {
            self.profiler.draw_notices(&pen);
        }
        let styled = self.lobby.game.as_ref().and_then(|game| places.get(game.seat));
        if let Some(Place { moment, .. }) = styled {
            let rect = menu::beside_the_sheet(&pen);
            let client = moment.client;
            if self.menu.shows(&Page::Character) {
                pen.painter.rect_filled(rect, 8, theme::SHEET);
                self.preview.draw(&pen, moment, rect);
            } else if self.menu.shows(&Page::Map) {
                self.chart.draw(&pen, client);
            } else if self.menu.shows(&Page::Skills) {
                sidebar::career(&pen, rect, client);
            } else if let Some(recipe) = self.menu.recipe(&client.content) {
                sidebar::recipe(&pen, rect, recipe, &mut self.icons, client);
            }
        }
        self.draw_menu(context, settings);
        self.console.draw(context, moment);
    }

    pub fn draw_menu(&mut self, context: &egui::Context, settings: &Settings) {
        let (menu, facts) = self.menu_with(settings);
        menu.draw(&Pen::new(context, facts.voice), &facts);
    }

    /// The whole screen, while a map loads and `share` of that is done. `step` is a text's key.
    pub fn draw_loading(&self, context: &egui::Context, step: &str, share: f32) {
        let voice =
            Voice { language: &self.language, bindings: &Bindings::default(), device: self.device };
        loading::draw(&Pen::new(context, voice), step, share);
    }
}

/// `pen` has the first player's device.
fn draw_visors(
    pen: &Pen,
    places: &[Place],
    visors: &mut [Visor],
    room: Room,
    draft: Option<&Draft>,
) {
    for (seat, (place, visor)) in places.iter().zip(visors).enumerate() {
        let mut pen = pen.within(place.area / pen.painter.pixels_per_point());
        if seat > 0 {
            pen.voice.device = Device::Gamepad;
        }
        if visor.inventory.is_open() {
            visor.inventory.draw(&pen, &place.moment);
            visor.feedback.draw(&pen, place.moment.seconds, false);
        } else if room.shows_hud {
            visor.draw(&pen, place, room);
            banners::draw_edge_warning(&pen, place.moment.client);
            if seat > 0 && visor.lacks_a_pad {
                visor::ask_for_a_pad(&pen);
            }
            company::draw_chat(&pen, place.moment.client, draft.filter(|_| seat == 0));
        }
        banners::draw_outage(&pen, place.moment.client);
    }
}
