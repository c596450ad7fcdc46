use super::{Page, Request, Tab};
use crate::content::Language;
use crate::input::Nav;
use crate::settings::Control;

pub struct Row {
    /// Its key in the language file, which for a setting is the setting's own.
    pub id: String,
    pub label: String,
    /// Shown while it has the focus.
    pub about: String,
    pub widget: Widget,
    /// What it was measured to cost, in words.
    pub cost: Option<String>,
}

pub enum Widget {
    Button(Effect),
    /// A button that shows a value, and leads to where that is changed.
    Link(String, Effect),
    /// One that shows a value, and has no list to pick from.
    Value(String, Effect),
    /// It shows a value, and does nothing.
    Fact(String),
    /// One that costs something, and does nothing unless that can be paid.
    Offer {
        price: String,
        is_affordable: bool,
        effect: Effect,
    },
    Options(Options),
    Keys(Control),
}

#[derive(Clone)]
pub enum Effect {
    Ask(Request),
    Open(Page),
    /// Goes back a page, and may then ask for something.
    Close(Option<Request>),
    Turn(Tab),
    Reset(Tab),
}

pub struct Options {
    /// Each with its label.
    pub all: Vec<(String, Request)>,
    pub chosen: usize,
    /// Numbers lie along a slider, and do not wrap round.
    pub is_scale: bool,
    pub reset: Option<Request>,
}

impl Row {
    pub fn new(id: &str, widget: Widget, language: &Language) -> Self {
        let label = language.find(&format!("{id}.name")).unwrap_or(language.say(id)).to_owned();
        Self { id: id.to_owned(), label, about: language.about(id).to_owned(), widget, cost: None }
    }
}

impl Options {
    pub fn pick(mut self, index: usize) -> Option<Request> {
        (index != self.chosen && index < self.all.len()).then(|| self.all.swap_remove(index).1)
    }

    pub fn after(self, nav: Nav) -> Option<Request> {
        let chosen = self.chosen;
        let count = self.all.len();
        match nav {
            Nav::Clear => self.reset,
            Nav::Left if self.is_scale => self.pick(chosen.saturating_sub(1)),
            Nav::Right if self.is_scale => self.pick(chosen + 1),
            Nav::Left => self.pick((chosen + count - 1) % count),
            Nav::Right | Nav::Accept if !self.is_scale => self.pick((chosen + 1) % count),
            _ => None,
        }
    }
}
