//! The HUD, the guide, the menus, the profiler's overlay and the console. They only draw, and
//! return the console's lines and the menu's requests for `app` to carry out.

mod console;
mod feedback;
mod guide;
mod hud;
mod loading;
pub mod menu;
mod profiler;
mod reticle;
mod spectator;
mod theme;
mod voice;
mod wounds;

pub use console::Console;
use feedback::Feedback;
use guide::Guide;
use hud::Belt;
use menu::{Facts, Machine, Menu};
pub use profiler::{Profiler, Shown, Surroundings};
use theme::Pen;
pub use voice::Device;
use voice::Voice;
use wounds::Wounds;

use crate::camera::{CameraMode, Tools};
use crate::console::Panel;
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
    feedback: Feedback,
    guide: Guide,
    belt: Belt,
    wounds: Wounds,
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
            feedback: Feedback::default(),
            guide: Guide::default(),
            belt: Belt::default(),
            wounds: Wounds::default(),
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

    /// Puts a line on the HUD for a few seconds, and in the console's log.
    pub fn announce(&mut self, text: &str, now: f64) {
        self.console.print(text);
        self.feedback.announce(text.lines().next().unwrap_or_default().to_owned(), now);
    }

    /// For a new game.
    pub fn forget(&mut self) {
        (self.feedback, self.guide, self.belt, self.wounds) = Default::default();
    }

    /// The menu, and what it needs to know to be used.
    pub fn menu_with<'a>(&'a mut self, settings: &'a Settings) -> (&'a mut Menu, Facts<'a>) {
        let voice =
            Voice { language: &self.language, bindings: &settings.bindings, device: self.device };
        let (machine, profiler, shown) = (&self.machine, &self.profiler, &self.shown);
        let facts = Facts { settings, voice, machine, profiler, shown, tools: self.tools };
        (&mut self.menu, facts)
    }

    /// Once a tick.
    pub fn witness(&mut self, events: &[Event], moment: &Moment) {
        for event in events.iter().filter(|event| event.by() == moment.client.id()) {
            self.feedback.witness(event, moment, &self.language);
            self.guide.witness(event);
            self.wounds.witness(event, moment.seconds);
            if let Event::Handled { .. } | Event::Took { .. } = event {
                self.belt.shown_at = Some(moment.seconds);
            }
        }
        self.feedback.watch(moment, &self.language);
        self.guide.watch(moment, self.shows(Panel::Profiler));
    }

    pub fn draw(&mut self, context: &egui::Context, moment: &Moment) {
        let (settings, in_menu) = (moment.settings, self.menu.is_open());
        let voice =
            Voice { language: &self.language, bindings: &settings.bindings, device: self.device };
        let pen = Pen::new(context, voice);
        if self.shows(Panel::Hud) && !in_menu {
            self.draw_hud(&pen, moment);
        }
        if self.shows(Panel::Profiler) {
            self.profiler.draw(&pen, &settings.graphics, !in_menu);
        }
        if self.shows(Panel::Hud) {
            self.profiler.draw_notices(&pen);
        }
        self.draw_menu(context, settings);
        self.console.draw(context, moment);
    }

    fn draw_hud(&self, pen: &Pen, moment: &Moment) {
        let view = &moment.perspective;
        let has_corner = !self.shows(Panel::Profiler) && !self.console.is_open();
        spectator::draw_stats(pen, moment);
        match view.mode {
            CameraMode::First | CameraMode::Third => {
                self.wounds.draw(pen, moment);
                reticle::draw(pen, moment);
                hud::draw(pen, moment);
                self.belt.draw(pen, moment);
                if has_corner && self.shows(Panel::Guide) {
                    self.guide.draw(&pen.faded(1.0 - view.optics.aim_alpha), moment);
                }
            }
            CameraMode::Death => self.wounds.draw_death(pen, moment),
            CameraMode::Free if !view.tools.free_the_camera() => return,
            CameraMode::Free if has_corner => spectator::draw_tools(pen, moment),
            CameraMode::Free => {}
        }
        self.feedback.draw(pen, moment.seconds);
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
