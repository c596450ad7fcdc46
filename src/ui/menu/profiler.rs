//! The profiler's page, through which a gamepad reaches the flight recorder.

use super::MenuContext;
use super::pages::{frontend_request, panel_row, switch_row};
use super::rows::{MenuChoiceSelector, MenuRow, MenuWidget};
use crate::console::{FrameChoice, FreezeMode, FrontendCommand, ToggleablePanel};
use crate::profile::RecorderState;

impl MenuContext<'_> {
    pub(super) fn profiler_rows(&self) -> Vec<MenuRow> {
        let capture = |is_on| frontend_request(FrontendCommand::Capture(is_on));
        let command = |id: &str, command| self.request_button(id, frontend_request(command));
        vec![
            panel_row("command.profiler", ToggleablePanel::Profiler, self),
            self.freeze_row(),
            self.view_row(),
            switch_row("command.capture", self.profiler.captured_frames.is_some(), capture, self),
            self.hitch_row(),
            command("command.keep_recording", FrontendCommand::KeepRecording),
            command("command.save_view", FrontendCommand::SaveView(None)),
            panel_row("command.inspector", ToggleablePanel::Inspector, self),
            self.back(),
        ]
    }

    fn freeze_row(&self) -> MenuRow {
        let modes = [
            ("values.false", FreezeMode::Off),
            ("values.true", FreezeMode::On),
            ("menu.on_a_spike", FreezeMode::Spike),
        ];
        let choices = modes.map(|(key, mode)| {
            let name = self.localizer.language.text(key).to_owned();
            (name, frontend_request(FrontendCommand::Freeze(mode)))
        });
        let chosen = match self.profiler.recorder.state() {
            RecorderState::Running => 0,
            RecorderState::Frozen => 1,
            RecorderState::Armed => 2,
        };
        self.choice_row("command.freeze", choices.into(), chosen)
    }

    fn view_row(&self) -> MenuRow {
        let show_view = |view: String| frontend_request(FrontendCommand::View(view));
        let (views, chosen) = self.profiler.views();
        let views = MenuChoiceSelector {
            all: views.into_iter().map(|view| (view.clone(), show_view(view))).collect(),
            chosen,
            is_slider: false,
            reset: Some(show_view("normal".to_owned())),
        };
        self.row("command.view", MenuWidget::Choices(views))
    }

    /// Offers the hitches from the newest back. A live recorder moves on before a count of frames
    /// could reach it, so there the one choice is the worst.
    fn hitch_row(&self) -> MenuRow {
        let recorder = &self.profiler.recorder;
        let language = self.localizer.language;
        let pick = |choice: FrameChoice| frontend_request(FrontendCommand::PickFrame(choice));
        let live = frontend_request(FrontendCommand::Freeze(FreezeMode::Off));
        let mut all = vec![(language.text("values.none").to_owned(), live)];
        let mut chosen = 0;
        if !self.profiler.is_frozen() {
            all.push((String::new(), pick(FrameChoice::WorstHitch)));
        }
        for (index, hitch) in recorder.hitches().rev().filter(|_| self.profiler.is_frozen()) {
            if recorder.picked() == Some(index) {
                chosen = all.len();
            }
            let label = format!("{:.0} ms, {}", hitch.frame_ms, hitch.cause);
            all.push((label, pick(FrameChoice::Ago(recorder.frames().len() - 1 - index))));
        }
        self.choice_row("command.pick_frame", all, chosen)
    }
}
