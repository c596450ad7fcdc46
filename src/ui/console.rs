//! The in-game console: a log, and a line with history and completion.

use std::collections::VecDeque;

use egui::text::{CCursor, CCursorRange};
use egui::{Key, Modifiers, RichText, TextEdit};
use strum::VariantNames;

use super::menu::MenuPage;
use super::theme::{ACCENT, PADDING, PANEL, TEXT, mono_font};
use crate::camera::CameraTool;
use crate::console::{CompletionArgumentKind, complete};
use crate::content::ClothingSlot;
use crate::input::InputAction;
use crate::scene::FrameContext;
use crate::settings::Settings;
use crate::sim::WeatherKind;
use crate::sim::{
    ActorSpawnKind, AttachmentMount, CharacterFeature, CosmeticToggle, GameMode, GameRules,
    Permission, Skill,
};

const MAX_LOG_LINES: usize = 400;
/// The share of the screen's height that the log takes.
const LOG_SHARE: f32 = 0.42;
const FONT_SIZE: f32 = 13.0;

#[derive(Default)]
pub struct ConsoleWindow {
    is_open: bool,
    line: String,
    log: VecDeque<String>,
    history: Vec<String>,
    /// How many entries back in the history the line is from. 0 is a new line.
    history_depth: usize,
    entered: Vec<String>,
    /// The log is to scroll to its end, however far it was scrolled back.
    jumps_to_end: bool,
}

impl ConsoleWindow {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn set_open(&mut self, is_open: bool) {
        self.is_open = is_open;
        if is_open && self.log.is_empty() {
            self.print("`help` lists the commands. Tab completes, and the arrows recall.");
        }
    }

    pub fn print(&mut self, text: &str) {
        self.log.extend(text.lines().map(String::from));
        self.log.drain(..self.log.len().saturating_sub(MAX_LOG_LINES));
    }

    /// Returns the lines that the player has entered since the last call.
    pub fn take_entered(&mut self) -> Vec<String> {
        std::mem::take(&mut self.entered)
    }

    pub fn draw(&mut self, context: &egui::Context, frame: &FrameContext) {
        if !self.is_open {
            return;
        }
        let screen = context.viewport_rect();
        let area =
            egui::Area::new(egui::Id::unique("console")).fixed_pos(screen.min).fade_in(false);
        area.show(context, |ui| {
            egui::Frame::new().fill(PANEL).inner_margin(PADDING).show(ui, |ui| {
                ui.set_width(screen.width() - 2.0 * PADDING);
                self.show_log(ui, screen.height() * LOG_SHARE);
                ui.horizontal(|ui| {
                    ui.label(RichText::new(">").font(mono_font(FONT_SIZE)).color(ACCENT));
                    self.edit_line(ui, frame);
                });
            });
        });
    }

    fn show_log(&mut self, ui: &mut egui::Ui, height: f32) {
        let log = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
        log.auto_shrink(false).stick_to_bottom(true).animated(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for line in &self.log {
                let color = if line.starts_with("> ") { ACCENT } else { TEXT };
                ui.label(RichText::new(line).font(mono_font(FONT_SIZE)).color(color));
            }
            if std::mem::take(&mut self.jumps_to_end) {
                ui.scroll_to_cursor(Some(egui::Align::BOTTOM));
            }
        });
    }

    fn edit_line(&mut self, ui: &mut egui::Ui, frame: &FrameContext) {
        let id = egui::Id::unique("console line");
        let pressed = |key: Key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let enter = pressed(Key::Enter);
        let tab = pressed(Key::Tab);
        let up = pressed(Key::ArrowUp);
        let down = pressed(Key::ArrowDown);
        ui.memory_mut(|memory| memory.request_focus(id));
        let field =
            TextEdit::singleline(&mut self.line).id(id).font(mono_font(FONT_SIZE)).text_color(TEXT);
        let mut state = field
            .frame(egui::Frame::NONE)
            .lock_focus(true)
            .desired_width(f32::INFINITY)
            .show(ui)
            .state;

        if enter {
            self.submit();
        } else if tab {
            self.complete(frame);
        } else if up || down {
            self.recall(if up { 1 } else { -1 });
        } else {
            return;
        }
        // The line was replaced, so the cursor goes to its end.
        state
            .cursor
            .set_char_range(Some(CCursorRange::one(CCursor::new(self.line.chars().count()))));
        state.store(ui.ctx(), id);
    }

    fn submit(&mut self) {
        let line = std::mem::take(&mut self.line);
        self.history_depth = 0;
        self.jumps_to_end = true;
        if !line.trim().is_empty() {
            self.print(&format!("> {line}"));
            self.history.retain(|old| *old != line);
            self.history.push(line.clone());
            self.entered.push(line);
        }
    }

    fn recall(&mut self, further: isize) {
        self.history_depth =
            self.history_depth.saturating_add_signed(further).min(self.history.len());
        self.line =
            self.history.get(self.history.len() - self.history_depth).cloned().unwrap_or_default();
    }

    fn complete(&mut self, frame: &FrameContext) {
        let (line, matches) = complete(&self.line, |kind| completion_candidates(kind, frame));
        self.line = line;
        if matches.len() > 1 {
            self.print(&matches.join("  "));
        }
    }
}

fn completion_candidates(kind: CompletionArgumentKind, frame: &FrameContext) -> Vec<String> {
    let content = &frame.client.content;
    let names: Vec<&str> = match kind {
        CompletionArgumentKind::PluginCommand => {
            frame.client.plugin_commands.keys().map(String::as_str).collect()
        }
        CompletionArgumentKind::Player => {
            let quoted = |name: &String| {
                if name.contains(' ') { format!("\"{name}\"") } else { name.clone() }
            };
            return frame.client.roster.values().map(|entry| quoted(&entry.name)).collect();
        }
        CompletionArgumentKind::Mode => GameMode::VARIANTS.into(),
        CompletionArgumentKind::Weather => WeatherKind::VARIANTS.into(),
        CompletionArgumentKind::Map => content.maps().map(|(id, _)| id).collect(),
        CompletionArgumentKind::Key => {
            Settings::keys().chain(GameRules::KEYS.iter().copied()).collect()
        }
        CompletionArgumentKind::ValueOf(key) => {
            [Settings::choices(key), GameRules::choices(key)].concat()
        }
        CompletionArgumentKind::Item => content.items().map(|item| item.id.as_str()).collect(),
        CompletionArgumentKind::Loadout => {
            content.loadouts.iter().map(|loadout| loadout.id.as_str()).collect()
        }
        CompletionArgumentKind::Toggle => CosmeticToggle::VARIANTS.into(),
        CompletionArgumentKind::Feature => {
            return CharacterFeature::all(content)
                .into_iter()
                .map(|feature| feature.key(content))
                .collect();
        }
        CompletionArgumentKind::ChoiceOf(key) => CharacterFeature::named(key, content)
            .iter()
            .flat_map(|feature| feature.choices(content))
            .map(|choice| choice.id)
            .collect(),
        CompletionArgumentKind::Slot => ClothingSlot::VARIANTS.into(),
        CompletionArgumentKind::Mount => AttachmentMount::VARIANTS.into(),
        CompletionArgumentKind::Action => InputAction::VARIANTS.into(),
        CompletionArgumentKind::Page => {
            MenuPage::named(&Settings::default()).map(|page| page.name()).chain(["off"]).collect()
        }
        CompletionArgumentKind::Tool => [CameraTool::VARIANTS, &["off"]].concat(),
        CompletionArgumentKind::Permission => Permission::VARIANTS.into(),
        CompletionArgumentKind::Spawnable => ActorSpawnKind::names(content),
        CompletionArgumentKind::Skill => <Skill as VariantNames>::VARIANTS.into(),
    };
    names.into_iter().map(String::from).collect()
}
