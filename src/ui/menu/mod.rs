//! The main menu, the pause menu and the settings.
//!
//! Every page is one list of rows, made afresh from the settings whenever it is drawn or used. One row
//! has the focus. Keys, gamepads and the mouse all come down to moving that and acting on it.

mod character;
mod dialog;
mod draw;
mod group;
mod journal;
mod lobby;
mod options;
mod pages;
mod pointer;
mod rows;
mod widgets;
mod worlds;

pub use dialog::{Dialog, Work};
pub(super) use draw::beside_the_sheet;
pub use group::Circle;
pub use journal::Holdings;
pub use lobby::{Doors, Field, Lobby, Underway};
pub use options::{Machine, value_name};
pub use pages::{Facts, Page, Tab};
use pointer::Hotspot;
use rows::{Effect, Row, Widget};
use strum::VariantArray;
pub use worlds::{BackupLabel, Finding, Outing};

use crate::content::{Content, Recipe};
use crate::input::Nav;
use crate::settings::{Binding, Control, Graphics, Key};
use crate::sim::Mode;

/// What the menu asks its host to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Set {
        key: &'static str,
        value: String,
    },
    UseGraphics(Graphics),
    /// A console command.
    Line(String),
    /// In place of the page in front. The menu sees to this itself.
    Open(Page),
    Play(Mode),
    /// Each of these names a world.
    Continue(String, Outing),
    Delete(String),
    Inspect(String),
    AcceptGround(String, Outing),
    /// With the name of its backup.
    Restore(String, String),
    /// Lets others in: to a new game of this mode, or else to the one under way.
    Host(Option<Mode>),
    HostMode(Mode),
    /// For the next game. `None` is its mode's own.
    Map(Option<String>),
    Fill(Field, String),
    /// Calls the server again, and takes its new key for its own.
    TrustNewKey,
    HangUp,
    /// To the clipboard.
    Copy(String),
    /// Ends the game that is being played, for the main menu.
    Leave,
    Quit,
    Start(Work),
    /// Stops or skips the work that the dialog is about.
    Cancel,
    KeepOutput,
    RevertOutput,
}

struct Open {
    page: Page,
    focus: usize,
    /// The first row in view.
    scroll: usize,
}

#[derive(Default)]
pub struct Menu {
    /// It went down while a binding was being listened for.
    is_lb_down: bool,
    /// The last is in front. With none, the menu is closed.
    stack: Vec<Open>,
    /// Which of a binding's keys has the focus.
    slot: usize,
    /// From the last drawing.
    hotspots: Vec<Hotspot>,
    pointer: Option<egui::Pos2>,
    dragged: Option<Hotspot>,
    requests: Vec<Request>,
}

impl Menu {
    pub fn is_open(&self) -> bool {
        !self.stack.is_empty()
    }

    /// Whether the scene behind is only a backdrop, and no game.
    pub fn is_title(&self) -> bool {
        self.stack.first().is_some_and(|open| open.page == Page::Main)
    }

    /// Whether it is the page in front, or just behind a dialog.
    pub fn shows(&self, page: &Page) -> bool {
        self.stack
            .iter()
            .rfind(|open| !matches!(open.page, Page::Dialog(_)))
            .is_some_and(|open| open.page == *page)
    }

    /// On the crafting page, the recipe with the focus, or else the first.
    pub(super) fn recipe<'a>(&self, content: &'a Content) -> Option<&'a Recipe> {
        let Open { page: Page::Crafting(group), focus, .. } = self.stack.last()? else {
            return None;
        };
        journal::recipes(content, *group).take((*focus).max(1)).last()
    }

    pub fn go_back(&mut self) {
        self.stack.pop();
    }

    /// Closes whatever was open.
    pub fn start_at(&mut self, page: Option<Page>) {
        self.stack.clear();
        if let Some(page) = page {
            self.open(page);
        }
    }

    pub fn open(&mut self, page: Page) {
        self.stack.push(Open { focus: page.first_focus(), page, scroll: 0 });
        self.dragged = None;
        self.hotspots = Vec::new();
    }

    pub fn dialog(&self) -> Option<&Dialog> {
        match &self.stack.last()?.page {
            Page::Dialog(dialog) => Some(dialog),
            _ => None,
        }
    }

    /// Takes the place of any other. One of the same kind is only brought up to date.
    pub fn show_dialog(&mut self, dialog: Dialog) {
        let same_kind =
            |open: &Dialog| std::mem::discriminant(open) == std::mem::discriminant(&dialog);
        match self.stack.last_mut().map(|open| &mut open.page) {
            Some(Page::Dialog(open)) if same_kind(open) => *open = dialog,
            _ => {
                self.close_dialog();
                self.open(Page::Dialog(dialog));
            }
        }
    }

    /// The text that is being typed, and the most letters that it may have.
    pub fn typed(&mut self) -> Option<(&mut String, usize)> {
        match &mut self.stack.last_mut()?.page {
            Page::Dialog(Dialog::Typing { field, text, .. }) => Some((text, field.longest())),
            _ => None,
        }
    }

    pub fn close_dialog(&mut self) {
        self.stack.pop_if(|open| matches!(open.page, Page::Dialog(_)));
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        let requests = std::mem::take(&mut self.requests);
        for request in &requests {
            if let (Request::Open(page), Some(open)) = (request, self.stack.last_mut()) {
                open.page = page.clone();
            }
        }
        requests
    }

    /// How many pages are open, and what has the focus: enough to tell that something moved.
    pub fn cursor(&self) -> (usize, Option<(&'static str, usize, usize)>) {
        (self.stack.len(), self.stack.last().map(|it| (it.page.name(), it.focus, self.slot)))
    }

    /// The names of the page in front and of the row with the focus.
    pub fn place(&self, facts: &Facts) -> Option<(&'static str, String)> {
        let open = self.stack.last()?;
        Some((open.page.name(), self.focused(facts).map(|row| row.id).unwrap_or_default()))
    }

    fn focused(&self, facts: &Facts) -> Option<Row> {
        let open = self.stack.last()?;
        open.page.rows(facts).into_iter().nth(open.focus)
    }

    /// Lets real time pass, for what gives up waiting.
    pub fn advance(&mut self, seconds: f32) {
        if let Some(Page::Dialog(Dialog::Listening { seconds_left, .. })) =
            self.stack.last_mut().map(|open| &mut open.page)
        {
            *seconds_left -= seconds;
            if *seconds_left <= 0.0 {
                self.close_dialog();
            }
        }
    }

    /// LB is bound only as it comes up, since another button may yet join it.
    pub fn release(&mut self, key: Key, facts: &Facts) {
        self.let_go();
        if key == Key::PadLB
            && std::mem::take(&mut self.is_lb_down)
            && let Some(&Dialog::Listening { control, slot, .. }) = self.dialog()
        {
            self.offer(key, control, slot, facts);
        }
    }

    fn offer(&mut self, key: Key, control: Control, slot: usize, facts: &Facts) {
        if key.is_on_pad() == (slot == Binding::PAD_SLOT) {
            self.close_dialog();
            self.bind(control, slot, Some(key), facts);
        }
    }

    /// Any key, mouse button or gamepad button going down.
    pub fn press(&mut self, key: Key, facts: &Facts) {
        match (self.dialog(), key) {
            (Some(&Dialog::Listening { control, slot, .. }), _) => {
                if key.opens_menu() {
                    self.close_dialog();
                } else if key == Key::PadLB {
                    self.is_lb_down = true;
                } else {
                    self.offer(key, control, slot, facts);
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
            (_, Key::MouseLeft) => self.click(facts),
            (_, Key::MouseRight) => self.navigate(Nav::Clear, facts),
            (_, Key::WheelUp | Key::WheelDown) => self.scroll(key == Key::WheelDown, facts),
            _ => Nav::of(key).into_iter().for_each(|nav| self.navigate(nav, facts)),
        }
    }

    pub fn navigate(&mut self, nav: Nav, facts: &Facts) {
        let Some(open) = self.stack.last_mut() else { return };
        let mut rows = open.page.rows(facts);
        let round = |index: usize, count: usize, forward: bool| {
            (index + if forward { 1 } else { count - 1 }) % count
        };
        match (nav, &open.page) {
            (Nav::Back, page) => page.on_back().into_iter().for_each(|it| self.apply(it, facts)),
            (Nav::NextTab | Nav::PreviousTab, &Page::Settings(tab)) => {
                let next = round(tab as usize, Tab::VARIANTS.len(), nav == Nav::NextTab);
                self.apply(Effect::Turn(Tab::VARIANTS[next]), facts);
            }
            (Nav::NextTab | Nav::PreviousTab, &Page::Crafting(group)) => {
                let count = facts
                    .lobby
                    .game
                    .as_ref()
                    .map_or(1, |it| journal::groups(&it.content).len().max(1));
                open.page = Page::Crafting(round(group, count, nav == Nav::NextTab));
                open.focus = 0;
            }
            _ if open.focus >= rows.len() => open.focus = 0,
            (Nav::Up | Nav::Down, _) => {
                open.focus = round(open.focus, rows.len(), nav == Nav::Down)
            }
            _ => {
                let row = rows.swap_remove(open.focus);
                self.act(row, nav, facts);
            }
        }
    }

    fn act(&mut self, row: Row, nav: Nav, facts: &Facts) {
        match (row.widget, nav) {
            (
                Widget::Button(effect)
                | Widget::Link(_, effect)
                | Widget::Value(_, effect)
                | Widget::Offer { is_affordable: true, effect, .. },
                Nav::Accept,
            ) => self.apply(effect, facts),
            (Widget::Keys(_), Nav::Left) => self.slot = self.slot.saturating_sub(1),
            (Widget::Keys(_), Nav::Right) => self.slot = (self.slot + 1).min(Binding::PAD_SLOT),
            (Widget::Keys(control), Nav::Accept) => {
                self.show_dialog(Dialog::listening(control, self.slot))
            }
            (Widget::Keys(control), Nav::Clear) => self.bind(control, self.slot, None, facts),
            (Widget::Options(options), _) => self.requests.extend(options.after(nav)),
            _ => {}
        }
    }

    fn bind(&mut self, control: Control, slot: usize, key: Option<Key>, facts: &Facts) {
        let mut binding = facts.settings.bindings[control];
        binding.0[slot] = key;
        self.requests.push(Request::Set { key: control.key(), value: binding.to_string() });
    }

    fn apply(&mut self, effect: Effect, facts: &Facts) {
        match effect {
            Effect::Ask(request) => self.requests.push(request),
            Effect::Open(page) => self.open(page),
            Effect::Close(request) => {
                self.stack.pop();
                self.requests.extend(request);
            }
            Effect::Turn(tab) => {
                self.stack.pop();
                self.open(Page::Settings(tab));
            }
            Effect::Reset(tab) => self.requests.extend(options::resets(tab, facts)),
        }
    }
}

#[cfg(test)]
mod tests;
