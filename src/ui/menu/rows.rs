use super::{MenuPage, MenuRequest, SettingsTab};
use crate::content::StringTable;
use crate::input::MenuInput;
use crate::settings::BindableAction;

pub struct MenuRow {
    /// Its key in the language file, which for a setting is the setting's own.
    pub id: String,
    pub label: String,
    /// Shown while it has the focus.
    pub description: String,
    pub widget: MenuWidget,
    /// What it was measured to cost, in words.
    pub cost: Option<String>,
}

pub enum MenuWidget {
    Button(MenuAction),
    /// A button that shows a value, and leads to where that is changed.
    Link(String, MenuAction),
    /// One that shows a value, and has no list to pick from.
    Value(String, MenuAction),
    /// It shows a value, and does nothing.
    Label(String),
    /// One that costs something, and does nothing unless that can be paid.
    Purchase {
        price: String,
        is_affordable: bool,
        action: MenuAction,
    },
    Choices(MenuChoices),
    Binding(BindableAction),
}

#[derive(Clone)]
pub enum MenuAction {
    Request(MenuRequest),
    Open(MenuPage),
    /// Goes back a page, and may then ask for something.
    Close(Option<MenuRequest>),
    SwitchTab(SettingsTab),
    ResetTab(SettingsTab),
}

pub struct MenuChoices {
    /// Each with its label.
    pub all: Vec<(String, MenuRequest)>,
    pub chosen: usize,
    /// Numbers lie along a slider, and do not wrap round.
    pub is_slider: bool,
    pub reset: Option<MenuRequest>,
}

impl MenuRow {
    pub fn new(id: &str, widget: MenuWidget, language: &StringTable) -> Self {
        let label = language.find(&format!("{id}.name")).unwrap_or(language.text(id)).to_owned();
        Self {
            id: id.to_owned(),
            label,
            description: language.setting_help(id).to_owned(),
            widget,
            cost: None,
        }
    }
}

impl MenuChoices {
    pub fn pick(mut self, index: usize) -> Option<MenuRequest> {
        (index != self.chosen && index < self.all.len()).then(|| self.all.swap_remove(index).1)
    }

    pub fn request_for(self, nav: MenuInput) -> Option<MenuRequest> {
        let chosen = self.chosen;
        let count = self.all.len();
        match nav {
            MenuInput::Clear => self.reset,
            MenuInput::Left if self.is_slider => self.pick(chosen.saturating_sub(1)),
            MenuInput::Right if self.is_slider => self.pick(chosen + 1),
            MenuInput::Left => self.pick((chosen + count - 1) % count),
            MenuInput::Right | MenuInput::Accept if !self.is_slider => {
                self.pick((chosen + 1) % count)
            }
            _ => None,
        }
    }
}
