//! Modal dialogs, with their buttons and their text.

use strum::IntoStaticStr;

use super::rows::MenuAction;
use super::{BackupListEntry, MenuRequest, MenuTextField, WorldHostingMode, settings};
use crate::content::StringTable;
use crate::settings::{BindableAction, GraphicsSettings, KeyBinding};

/// The wait for a key ends after this long, since a player with only a gamepad could never press one.
const LISTENING_SECONDS: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphicsBenchmarkKind {
    FirstTuning,
    Tuning,
    Measuring,
}

/// `state` prints a variant's name as the page in front.
#[derive(Clone, Debug, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum MenuDialog {
    /// Offers the first tuning.
    Welcome,
    /// Shows a benchmark's `progress`, from 0 to 1.
    Working {
        kind: GraphicsBenchmarkKind,
        progress: f32,
    },
    /// `fps` is what 95% of frames reached. If it falls short, `graphics` are the fastest.
    Tuned {
        graphics: GraphicsSettings,
        fps: f32,
        target_fps: f32,
        is_noisy: bool,
        is_applied: bool,
    },
    /// Asks whether to keep a change of the display, which is reverted when the time runs out.
    KeepOutput {
        seconds_left: f32,
    },
    /// Waits for the key to bind to one slot of `control`.
    Listening {
        control: BindableAction,
        slot: usize,
        seconds_left: f32,
    },
    Notice(String),
    /// Edits a text field. `is_retry` says that the last password was refused.
    Typing {
        field: MenuTextField,
        text: String,
        is_retry: bool,
    },
    /// Asks whether to save over the tier with this name.
    ReplaceTier(String),
    /// Asks whether to delete the world with this name.
    Delete(String),
    /// Asks whether to replace the world with this name by a backup.
    Restore(String, BackupListEntry),
    /// Asks whether to open the world with this name although its terrain has changed.
    GroundChanged(String, WorldHostingMode),
    /// Shows that the game is connecting to this address.
    Calling(String),
    /// This variant and the next two hold the reason, in words.
    NotJoined(String),
    KeyChanged(String),
    Disconnected(String),
}

impl MenuDialog {
    pub(super) fn listening(control: BindableAction, slot: usize) -> Self {
        Self::Listening { control, slot, seconds_left: LISTENING_SECONDS }
    }

    /// A risky dialog opens on its second button. A blind press of Enter must not keep a display
    /// that shows nothing, trust a stranger, or change a world.
    pub(super) fn is_risky(&self) -> bool {
        matches!(
            self,
            Self::KeepOutput { .. }
                | Self::KeyChanged(_)
                | Self::ReplaceTier(_)
                | Self::Delete(_)
                | Self::Restore(..)
                | Self::GroundChanged(..)
        )
    }

    /// Returns each button's language key and action. Going back is the same as the last button.
    pub(super) fn buttons(&self) -> Vec<(&'static str, MenuAction)> {
        let close = |request: MenuRequest| MenuAction::Close(Some(request));
        match *self {
            Self::Welcome => vec![
                (
                    "dialog.tune",
                    close(MenuRequest::StartBenchmark(GraphicsBenchmarkKind::FirstTuning)),
                ),
                ("dialog.skip", close(MenuRequest::CancelBenchmark)),
            ],
            Self::Working { kind: GraphicsBenchmarkKind::FirstTuning, .. } => {
                vec![("dialog.skip", close(MenuRequest::CancelBenchmark))]
            }
            Self::Working { .. } => vec![("dialog.cancel", close(MenuRequest::CancelBenchmark))],
            Self::Tuned { graphics, is_applied: false, .. } => vec![
                ("dialog.use", close(MenuRequest::UseGraphics(graphics))),
                ("dialog.keep_mine", MenuAction::Close(None)),
            ],
            Self::KeepOutput { .. } => vec![
                ("dialog.keep", close(MenuRequest::KeepDisplayChange)),
                ("dialog.revert", close(MenuRequest::RevertDisplayChange)),
            ],
            Self::Listening { .. } => Vec::new(),
            Self::Typing { field, ref text, .. } => {
                let verb =
                    if matches!(field, MenuTextField::Address | MenuTextField::ServersPassword) {
                        "dialog.join"
                    } else {
                        "dialog.ok"
                    };
                vec![
                    (verb, close(MenuRequest::SubmitField(field, text.clone()))),
                    ("dialog.cancel", MenuAction::Close(None)),
                ]
            }
            Self::ReplaceTier(ref name) => vec![
                ("dialog.replace", close(MenuRequest::SaveTier(name.clone()))),
                ("dialog.cancel", MenuAction::Close(None)),
            ],
            Self::Delete(ref name) => vec![
                ("dialog.delete", close(MenuRequest::DeleteWorld(name.clone()))),
                ("dialog.cancel", MenuAction::Close(None)),
            ],
            Self::Restore(ref name, ref backup) => vec![
                (
                    "dialog.restore",
                    close(MenuRequest::RestoreBackup(name.clone(), backup.name.clone())),
                ),
                ("dialog.cancel", MenuAction::Close(None)),
            ],
            Self::GroundChanged(ref name, open_mode) => vec![
                (
                    "dialog.accept_ground",
                    close(MenuRequest::AcceptChangedTerrain(name.clone(), open_mode)),
                ),
                ("dialog.cancel", MenuAction::Close(None)),
            ],
            Self::Calling(_) => vec![("dialog.cancel", close(MenuRequest::CancelJoin))],
            Self::KeyChanged(_) => vec![
                ("dialog.trust", close(MenuRequest::TrustNewKey)),
                ("dialog.cancel", MenuAction::Close(None)),
            ],
            Self::Tuned { .. } | Self::Notice(_) | Self::NotJoined(_) | Self::Disconnected(_) => {
                vec![("dialog.ok", MenuAction::Close(None))]
            }
        }
    }

    pub(super) fn on_back(&self) -> MenuAction {
        self.buttons().pop().map_or(MenuAction::Close(None), |(_, action)| action)
    }

    pub(super) fn title_and_text(&self, language: &StringTable) -> [String; 2] {
        let localized = |key: &str| language.text(key).to_owned();
        let countdown = |key: &str, left: f32| language.format(key, &[("seconds", &left.ceil())]);
        match *self {
            Self::Welcome => [localized("dialog.welcome"), localized("dialog.offer")],
            Self::Working { kind: GraphicsBenchmarkKind::Measuring, .. } => {
                [localized("dialog.measuring"), localized("dialog.measuring_how")]
            }
            Self::Working { .. } => [localized("dialog.tuning"), localized("dialog.tuning_how")],
            Self::Tuned { graphics, fps, target_fps, is_noisy, .. } => {
                let [title, text] = tuning_summary(graphics, fps, target_fps, language);
                let warning = is_noisy.then(|| format!("\n\n{}", language.text("dialog.noisy")));
                [title, text + warning.unwrap_or_default().as_str()]
            }
            Self::KeepOutput { seconds_left } => {
                [localized("dialog.keep_output"), countdown("dialog.reverting", seconds_left)]
            }
            Self::Listening { control, slot, seconds_left } => {
                let key = if slot == KeyBinding::PAD_SLOT {
                    "dialog.press_button"
                } else {
                    "dialog.press_key"
                };
                [localized(control.setting_key()), countdown(key, seconds_left)]
            }
            Self::Notice(ref text) => [localized("dialog.notice"), text.clone()],
            Self::Typing { field, is_retry, .. } => {
                let key = <&str>::from(field);
                [
                    localized(&format!("{key}.name")),
                    if is_retry {
                        localized("dialog.wrong_password")
                    } else {
                        language.setting_help(key).to_owned()
                    },
                ]
            }
            Self::ReplaceTier(ref name) => [
                language.format("dialog.replace_tier", &[("name", name)]),
                localized("dialog.tier_exists"),
            ],
            Self::Delete(ref name) => [
                language.format("dialog.delete_world", &[("name", name)]),
                localized("dialog.for_good"),
            ],
            Self::Restore(ref name, ref backup) => [
                localized("dialog.restore_world"),
                language
                    .format("dialog.restore_how", &[("name", name), ("time", &backup.saved_at)]),
            ],
            Self::GroundChanged(ref name, _) => [
                localized("dialog.ground_changed"),
                language.format("dialog.ground_how", &[("name", name)]),
            ],
            Self::Calling(ref address) => [localized("dialog.calling"), address.clone()],
            Self::NotJoined(ref reason) => [localized("dialog.not_joined"), sentence(reason)],
            Self::KeyChanged(ref reason) => [localized("dialog.key_changed"), sentence(reason)],
            Self::Disconnected(ref reason) => [localized("dialog.disconnected"), sentence(reason)],
        }
    }
}

/// Gives an error's words a capital and a full stop.
pub(super) fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    let capital = letters.next().map(|first| first.to_uppercase().to_string()).unwrap_or_default();
    format!("{capital}{}.", letters.as_str())
}

fn tuning_summary(
    graphics: GraphicsSettings,
    fps: f32,
    target_fps: f32,
    language: &StringTable,
) -> [String; 2] {
    let (title, verdict) = if fps >= target_fps {
        ("dialog.holds", "dialog.best_reach")
    } else {
        ("dialog.falls_short", "dialog.fastest_reach")
    };
    let mut given_up = String::new();
    for (key, chosen, best) in graphics.differences_from_ultra() {
        let option = language.text(&format!("{key}.name")).to_owned();
        let chosen = settings::value_name(key, &chosen.to_string(), language);
        let best = settings::value_name(key, &best.to_string(), language);
        let line = language
            .format("dialog.instead", &[("option", &option), ("chosen", &chosen), ("best", &best)]);
        given_up.push_str("\n  ");
        given_up.push_str(&line);
    }
    let heading = language.text(if given_up.is_empty() {
        "dialog.nothing_given_up"
    } else {
        "dialog.given_up"
    });
    let verdict = language.format(verdict, &[("fps", &format!("{fps:.0}"))]);
    [language.format(title, &[("fps", &target_fps)]), format!("{verdict}\n\n{heading}{given_up}")]
}
