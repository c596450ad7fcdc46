//! The main menu, the pause menu and the settings.
//!
//! Every page is one list of rows, made afresh from the settings whenever it is drawn or used. One row
//! has the focus. Keys, gamepads and the mouse all come down to moving that and acting on it.

mod character;
mod crafting;
mod dialog;
mod draw;
mod group;
mod lobby;
mod pages;
mod pointer;
mod rows;
mod settings;
mod widgets;
mod worlds;

pub use crafting::CraftingPageState;
pub use dialog::{BenchmarkKind, MenuDialog};
pub(super) use draw::sidebar_rect;
pub use group::GroupPageState;
pub use lobby::{HostingState, LobbyState, MenuTextField, RunningGameInfo};
pub use pages::{MenuContext, MenuPage, SettingsTab};
use pointer::MenuHitBox;
use rows::{MenuAction, MenuRow, MenuWidget};
pub use settings::{MachineCapabilities, value_name};
use strum::VariantArray;
pub use worlds::{BackupLabel, WorldCheckResult, WorldOpenMode};

use crate::content::{Content, CraftingRecipe};
use crate::input::MenuInput;
use crate::settings::{BindableAction, GraphicsSettings, InputKey, KeyBinding};
use crate::sim::GameMode;

/// What the menu asks its host to do.
#[derive(Clone, Debug, PartialEq)]
pub enum MenuRequest {
    Set {
        key: &'static str,
        value: String,
    },
    UseGraphics(GraphicsSettings),
    /// A console command.
    Line(String),
    /// In place of the page in front. The menu sees to this itself.
    ReplacePage(MenuPage),
    Play(GameMode),
    /// Each of these names a world.
    EnterWorld(String, WorldOpenMode),
    DeleteWorld(String),
    ListBackups(String),
    AcceptChangedTerrain(String, WorldOpenMode),
    /// With the name of its backup.
    RestoreBackup(String, String),
    /// Lets others in: to a new game of this mode, or else to the one under way.
    Host(Option<GameMode>),
    SelectHostMode(GameMode),
    /// For the next game. `None` is its mode's own.
    SelectMap(Option<String>),
    SubmitField(MenuTextField, String),
    /// Calls the server again, and takes its new key for its own.
    TrustNewKey,
    CancelJoin,
    /// To the clipboard.
    Copy(String),
    /// Ends the game that is being played, for the main menu.
    Leave,
    Quit,
    StartBenchmark(BenchmarkKind),
    /// Stops or skips the work that the dialog is about.
    CancelBenchmark,
    KeepDisplayChange,
    RevertDisplayChange,
}

struct OpenMenuPage {
    page: MenuPage,
    focus: usize,
    /// The first row in view.
    scroll: usize,
}

#[derive(Default)]
pub struct Menu {
    /// It went down while a binding was being listened for.
    is_lb_down: bool,
    /// The last is in front. With none, the menu is closed.
    stack: Vec<OpenMenuPage>,
    /// Which of a binding's keys has the focus.
    binding_slot: usize,
    /// From the last drawing.
    hit_boxes: Vec<MenuHitBox>,
    pointer: Option<egui::Pos2>,
    dragged: Option<MenuHitBox>,
    requests: Vec<MenuRequest>,
}

impl Menu {
    pub fn is_open(&self) -> bool {
        !self.stack.is_empty()
    }

    /// Whether the scene behind is only a backdrop, and no game.
    pub fn is_title(&self) -> bool {
        self.stack.first().is_some_and(|open| open.page == MenuPage::Main)
    }

    /// Whether it is the page in front, or just behind a dialog.
    pub fn shows(&self, page: &MenuPage) -> bool {
        self.stack
            .iter()
            .rfind(|open| !matches!(open.page, MenuPage::Dialog(_)))
            .is_some_and(|open| open.page == *page)
    }

    /// On the crafting page, the recipe with the focus, or else the first.
    pub(super) fn focused_recipe<'a>(&self, content: &'a Content) -> Option<&'a CraftingRecipe> {
        let OpenMenuPage { page: MenuPage::Crafting(group), focus, .. } = self.stack.last()? else {
            return None;
        };
        crafting::recipes(content, *group).take((*focus).max(1)).last()
    }

    pub fn go_back(&mut self) {
        self.stack.pop();
    }

    /// Closes whatever was open.
    pub fn reset_to(&mut self, page: Option<MenuPage>) {
        self.stack.clear();
        if let Some(page) = page {
            self.open(page);
        }
    }

    pub fn open(&mut self, page: MenuPage) {
        self.stack.push(OpenMenuPage { focus: page.first_focus(), page, scroll: 0 });
        self.dragged = None;
        self.hit_boxes = Vec::new();
    }

    pub fn dialog(&self) -> Option<&MenuDialog> {
        match &self.stack.last()?.page {
            MenuPage::Dialog(dialog) => Some(dialog),
            _ => None,
        }
    }

    /// Takes the place of any other. One of the same kind is only brought up to date.
    pub fn show_dialog(&mut self, dialog: MenuDialog) {
        let same_kind =
            |open: &MenuDialog| std::mem::discriminant(open) == std::mem::discriminant(&dialog);
        match self.stack.last_mut().map(|open| &mut open.page) {
            Some(MenuPage::Dialog(open)) if same_kind(open) => *open = dialog,
            _ => {
                self.close_dialog();
                self.open(MenuPage::Dialog(dialog));
            }
        }
    }

    /// The text that is being typed, and the most letters that it may have.
    pub fn edited_text(&mut self) -> Option<(&mut String, usize)> {
        match &mut self.stack.last_mut()?.page {
            MenuPage::Dialog(MenuDialog::Typing { field, text, .. }) => {
                Some((text, field.max_chars()))
            }
            _ => None,
        }
    }

    pub fn close_dialog(&mut self) {
        self.stack.pop_if(|open| matches!(open.page, MenuPage::Dialog(_)));
    }

    pub fn take_requests(&mut self) -> Vec<MenuRequest> {
        let requests = std::mem::take(&mut self.requests);
        for request in &requests {
            if let (MenuRequest::ReplacePage(page), Some(open)) = (request, self.stack.last_mut()) {
                open.page = page.clone();
            }
        }
        requests
    }

    /// How many pages are open, and what has the focus: enough to tell that something moved.
    pub fn cursor(&self) -> (usize, Option<(&'static str, usize, usize)>) {
        (
            self.stack.len(),
            self.stack.last().map(|it| (it.page.name(), it.focus, self.binding_slot)),
        )
    }

    /// The names of the page in front and of the row with the focus.
    pub fn focus_names(&self, facts: &MenuContext) -> Option<(&'static str, String)> {
        let open = self.stack.last()?;
        Some((open.page.name(), self.focused_row(facts).map(|row| row.id).unwrap_or_default()))
    }

    fn focused_row(&self, facts: &MenuContext) -> Option<MenuRow> {
        let open = self.stack.last()?;
        open.page.rows(facts).into_iter().nth(open.focus)
    }

    /// Lets real time pass, for what gives up waiting.
    pub fn advance(&mut self, seconds: f32) {
        if let Some(MenuPage::Dialog(MenuDialog::Listening { seconds_left, .. })) =
            self.stack.last_mut().map(|open| &mut open.page)
        {
            *seconds_left -= seconds;
            if *seconds_left <= 0.0 {
                self.close_dialog();
            }
        }
    }

    /// LB is bound only as it comes up, since another button may yet join it.
    pub fn release(&mut self, key: InputKey, facts: &MenuContext) {
        self.end_drag();
        if key == InputKey::PadLB
            && std::mem::take(&mut self.is_lb_down)
            && let Some(&MenuDialog::Listening { control, slot, .. }) = self.dialog()
        {
            self.try_bind(key, control, slot, facts);
        }
    }

    fn try_bind(
        &mut self,
        key: InputKey,
        control: BindableAction,
        slot: usize,
        facts: &MenuContext,
    ) {
        if key.is_gamepad() == (slot == KeyBinding::PAD_SLOT) {
            self.close_dialog();
            self.bind(control, slot, Some(key), facts);
        }
    }

    /// Any key, mouse button or gamepad button going down.
    pub fn press(&mut self, key: InputKey, facts: &MenuContext) {
        match (self.dialog(), key) {
            (Some(&MenuDialog::Listening { control, slot, .. }), _) => {
                if key.opens_menu() {
                    self.close_dialog();
                } else if key == InputKey::PadLB {
                    self.is_lb_down = true;
                } else {
                    self.try_bind(key, control, slot, facts);
                }
            }
            (None, _)
                if self
                    .stack
                    .last()
                    .and_then(|it| it.page.control())
                    .is_some_and(|it| facts.settings.bindings[it].keys().any(|it| it == key)) =>
            {
                self.go_back()
            }
            (_, InputKey::MouseLeft) => self.click(facts),
            (_, InputKey::MouseRight) => self.navigate(MenuInput::Clear, facts),
            (_, InputKey::WheelUp | InputKey::WheelDown) => {
                self.scroll(key == InputKey::WheelDown, facts)
            }
            _ => MenuInput::from_key(key).into_iter().for_each(|nav| self.navigate(nav, facts)),
        }
    }

    pub fn navigate(&mut self, nav: MenuInput, facts: &MenuContext) {
        let Some(open) = self.stack.last_mut() else { return };
        let mut rows = open.page.rows(facts);
        let round = |index: usize, count: usize, forward: bool| {
            (index + if forward { 1 } else { count - 1 }) % count
        };
        match (nav, &open.page) {
            (MenuInput::Back, page) => {
                page.on_back().into_iter().for_each(|it| self.apply(it, facts))
            }
            (MenuInput::NextTab | MenuInput::PreviousTab, &MenuPage::Settings(tab)) => {
                let next =
                    round(tab as usize, SettingsTab::VARIANTS.len(), nav == MenuInput::NextTab);
                self.apply(MenuAction::SwitchTab(SettingsTab::VARIANTS[next]), facts);
            }
            (MenuInput::NextTab | MenuInput::PreviousTab, &MenuPage::Crafting(group)) => {
                let count = facts
                    .lobby
                    .game
                    .as_ref()
                    .map_or(1, |it| crafting::recipe_groups(&it.content).len().max(1));
                open.page = MenuPage::Crafting(round(group, count, nav == MenuInput::NextTab));
                open.focus = 0;
            }
            _ if open.focus >= rows.len() => open.focus = 0,
            (MenuInput::Up | MenuInput::Down, _) => {
                open.focus = round(open.focus, rows.len(), nav == MenuInput::Down)
            }
            _ => {
                let row = rows.swap_remove(open.focus);
                self.activate_row(row, nav, facts);
            }
        }
    }

    fn activate_row(&mut self, row: MenuRow, nav: MenuInput, facts: &MenuContext) {
        match (row.widget, nav) {
            (
                MenuWidget::Button(effect)
                | MenuWidget::Link(_, effect)
                | MenuWidget::Value(_, effect)
                | MenuWidget::Purchase { is_affordable: true, action: effect, .. },
                MenuInput::Accept,
            ) => self.apply(effect, facts),
            (MenuWidget::Binding(_), MenuInput::Left) => {
                self.binding_slot = self.binding_slot.saturating_sub(1)
            }
            (MenuWidget::Binding(_), MenuInput::Right) => {
                self.binding_slot = (self.binding_slot + 1).min(KeyBinding::PAD_SLOT)
            }
            (MenuWidget::Binding(control), MenuInput::Accept) => {
                self.show_dialog(MenuDialog::listening(control, self.binding_slot))
            }
            (MenuWidget::Binding(control), MenuInput::Clear) => {
                self.bind(control, self.binding_slot, None, facts)
            }
            (MenuWidget::Choices(options), _) => self.requests.extend(options.request_for(nav)),
            _ => {}
        }
    }

    fn bind(
        &mut self,
        control: BindableAction,
        slot: usize,
        key: Option<InputKey>,
        facts: &MenuContext,
    ) {
        let mut binding = facts.settings.bindings[control];
        binding.0[slot] = key;
        self.requests
            .push(MenuRequest::Set { key: control.setting_key(), value: binding.to_string() });
    }

    fn apply(&mut self, effect: MenuAction, facts: &MenuContext) {
        match effect {
            MenuAction::Request(request) => self.requests.push(request),
            MenuAction::Open(page) => self.open(page),
            MenuAction::Close(request) => {
                self.stack.pop();
                self.requests.extend(request);
            }
            MenuAction::SwitchTab(tab) => {
                self.stack.pop();
                self.open(MenuPage::Settings(tab));
            }
            MenuAction::ResetTab(tab) => self.requests.extend(settings::reset_requests(tab, facts)),
        }
    }
}

#[cfg(test)]
mod tests;
