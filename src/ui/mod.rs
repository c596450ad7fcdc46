//! The HUD, the guide, the profiler's overlay and the console. They only draw, and return the
//! console's lines for `app` to run.

mod console;
mod feedback;
mod guide;
mod hud;
mod loading;
mod profiler;
mod reticle;
mod theme;

pub use console::Console;
use feedback::Feedback;
use guide::Guide;
pub use loading::draw_loading;
pub use profiler::Profiler;
use theme::Pen;

use crate::console::Panel;
use crate::render::Size;
use crate::scene::Moment;
use crate::sim::Event;

/// The interface is laid out for a screen of this many points, and scaled to fit the real one.
const DESIGN_SIZE: [f32; 2] = [960.0, 720.0];
const SMALLEST_SCALE: f32 = 0.25;

/// Pixels to the point on a screen of `size`.
pub fn scale(size: Size) -> f32 {
    (size[0] as f32 / DESIGN_SIZE[0]).min(size[1] as f32 / DESIGN_SIZE[1]).max(SMALLEST_SCALE)
}

/// Whose buttons the hints name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    #[default]
    Keyboard,
    Gamepad,
}

impl Device {
    fn pick(self, [keyboard, gamepad]: [&'static str; 2]) -> &'static str {
        if self == Self::Keyboard { keyboard } else { gamepad }
    }
}

pub struct Ui {
    shown: Vec<Panel>,
    pub device: Device,
    /// The mouse is free, and a click is needed to play.
    pub awaits_click: bool,
    pub console: Console,
    pub profiler: Profiler,
    feedback: Feedback,
    guide: Guide,
}

impl Default for Ui {
    fn default() -> Self {
        Self {
            shown: vec![Panel::Hud],
            device: Device::default(),
            awaits_click: false,
            console: Console::default(),
            profiler: Profiler::default(),
            feedback: Feedback::default(),
            guide: Guide::default(),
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

    /// Once a tick.
    pub fn witness(&mut self, events: &[Event], moment: &Moment) {
        for event in events.iter().filter(|event| event.by() == moment.client.id()) {
            self.feedback.witness(event, moment);
            self.guide.witness(event);
        }
        self.feedback.watch(moment);
        self.guide.watch(moment, self.shows(Panel::Profiler));
    }

    pub fn draw(&mut self, context: &egui::Context, moment: &Moment) {
        let pen = Pen::new(context);
        if self.shows(Panel::Hud) && moment.perspective.is_own_eyes {
            reticle::draw(&pen, moment);
            hud::draw(&pen, moment, self.device);
            self.feedback.draw(&pen, moment.seconds);
            if self.shows(Panel::Guide) && !self.console.is_open() {
                self.guide.draw(
                    &pen.faded(1.0 - moment.perspective.optics.aim_alpha),
                    moment,
                    self.device,
                );
            }
        }
        if self.shows(Panel::Profiler) {
            self.profiler.draw(&pen, moment.graphics);
        }
        if self.awaits_click {
            hud::ask_for_click(&pen);
        }
        self.console.draw(context, moment);
    }
}
