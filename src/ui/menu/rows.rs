//! The rows that pages are made of, and the constructors that all pages share.

use super::{MenuContext, MenuDialog, MenuPage, MenuRequest, MenuTextField, SettingsTab};
use crate::input::MenuInput;
use crate::settings::BindableAction;

pub struct MenuRow {
    /// The row's key in the language file, which for a setting is the setting's own.
    pub id: String,
    pub label: String,
    /// This text is shown while the row has the focus.
    pub description: String,
    pub widget: MenuWidget,
    /// The measured cost of a graphics option, in words.
    pub cost: Option<String>,
}

pub enum MenuWidget {
    Button(MenuAction),
    /// A button that shows a value, and leads to where that is changed.
    Link(String, MenuAction),
    /// A button that shows a value, and has no list to pick from.
    Value(String, MenuAction),
    /// A value that is only shown.
    Label(String),
    /// A button that costs something, and does nothing unless that can be paid.
    Purchase {
        price: String,
        is_affordable: bool,
        action: MenuAction,
    },
    Choices(MenuChoiceSelector),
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

pub struct MenuChoiceSelector {
    /// Each choice's label, and the request that picking it makes.
    pub all: Vec<(String, MenuRequest)>,
    pub chosen: usize,
    /// Numbers lie along a slider, and do not wrap round.
    pub is_slider: bool,
    pub reset: Option<MenuRequest>,
}

impl MenuContext<'_> {
    /// Makes a row whose label and description the language file has under `id`.
    pub(super) fn row(&self, id: &str, widget: MenuWidget) -> MenuRow {
        let language = self.localizer.language;
        let label = language.find(&format!("{id}.name")).unwrap_or(language.text(id)).to_owned();
        let description = language.setting_help(id).to_owned();
        MenuRow { id: id.to_owned(), label, description, widget, cost: None }
    }

    pub(super) fn button(&self, id: &str, action: MenuAction) -> MenuRow {
        self.row(id, MenuWidget::Button(action))
    }

    pub(super) fn request_button(&self, id: &str, request: MenuRequest) -> MenuRow {
        self.button(id, MenuAction::Request(request))
    }

    pub(super) fn back(&self) -> MenuRow {
        self.button("menu.back", MenuAction::Close(None))
    }

    pub(super) fn choice_row(
        &self,
        id: &str,
        all: Vec<(String, MenuRequest)>,
        chosen: usize,
    ) -> MenuRow {
        self.row(
            id,
            MenuWidget::Choices(MenuChoiceSelector { all, chosen, is_slider: false, reset: None }),
        )
    }

    /// Makes a row that shows `text`, and opens a dialog to edit it.
    pub(super) fn field_row(&self, field: MenuTextField, text: &str) -> MenuRow {
        let shown = if text.is_empty() { self.localizer.language.text("menu.empty") } else { text };
        let dialog = MenuDialog::Typing { field, text: text.to_owned(), is_retry: false };
        let edit = MenuAction::Open(MenuPage::Dialog(dialog));
        self.row(field.into(), MenuWidget::Value(shown.to_owned(), edit))
    }
}

impl MenuChoiceSelector {
    pub fn pick(mut self, index: usize) -> Option<MenuRequest> {
        (index != self.chosen && index < self.all.len()).then(|| self.all.swap_remove(index).1)
    }

    pub fn request_for(self, input: MenuInput) -> Option<MenuRequest> {
        let chosen = self.chosen;
        let count = self.all.len();
        match input {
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
