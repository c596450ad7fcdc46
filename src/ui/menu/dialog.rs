//! What stands in front of a page and wants an answer.

use strum::IntoStaticStr;

use super::rows::MenuAction;
use super::{BackupLabel, MenuRequest, MenuTextField, WorldOpenMode, settings};
use crate::content::StringTable;
use crate::settings::{BindableAction, GraphicsSettings, KeyBinding};

/// After this, waiting for a key gives up: a player with only a gamepad could never press one.
const LISTENING_SECONDS: f32 = 5.0;

/// What keeps the GPU busy for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BenchmarkKind {
    FirstTuning,
    Tuning,
    Measuring,
}

#[derive(Clone, Debug, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum MenuDialog {
    /// Offers the first tuning.
    Welcome,
    Working {
        work: BenchmarkKind,
        share: f32,
    },
    /// `fps` is what 95% of frames reached. If it falls short, `graphics` are the fastest.
    Tuned {
        graphics: GraphicsSettings,
        fps: f32,
        target_fps: f32,
        is_applied: bool,
    },
    KeepOutput {
        seconds_left: f32,
    },
    Listening {
        control: BindableAction,
        slot: usize,
        seconds_left: f32,
    },
    Notice(String),
    /// `is_retry` says that the last was refused.
    Typing {
        field: MenuTextField,
        text: String,
        is_retry: bool,
    },
    /// Each of these names a world.
    Delete(String),
    Restore(String, BackupLabel),
    GroundChanged(String, WorldOpenMode),
    /// This address.
    Calling(String),
    /// Each of these has the reason, in words.
    NotJoined(String),
    KeyChanged(String),
    Disconnected(String),
}

impl MenuDialog {
    pub(super) fn listening(control: BindableAction, slot: usize) -> Self {
        Self::Listening { control, slot, seconds_left: LISTENING_SECONDS }
    }

    /// Each with its key in the language file. Going back is the same as the last.
    pub(super) fn buttons(&self) -> Vec<(&'static str, MenuAction)> {
        let close = |request: MenuRequest| MenuAction::Close(Some(request));
        match *self {
            Self::Welcome => vec![
                ("dialog.tune", close(MenuRequest::StartBenchmark(BenchmarkKind::FirstTuning))),
                ("dialog.skip", close(MenuRequest::CancelBenchmark)),
            ],
            Self::Working { work: BenchmarkKind::FirstTuning, .. } => {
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
            Self::GroundChanged(ref name, outing) => vec![
                (
                    "dialog.accept_ground",
                    close(MenuRequest::AcceptChangedTerrain(name.clone(), outing)),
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
        self.buttons().pop().map_or(MenuAction::Close(None), |(_, effect)| effect)
    }

    /// Its title and its text.
    pub(super) fn title_and_text(&self, language: &StringTable) -> [String; 2] {
        let say = |key: &str| language.text(key).to_owned();
        let counting = |key: &str, left: f32| language.format(key, &[("seconds", &left.ceil())]);
        match *self {
            Self::Welcome => [say("dialog.welcome"), say("dialog.offer")],
            Self::Working { work: BenchmarkKind::Measuring, .. } => {
                [say("dialog.measuring"), say("dialog.measuring_how")]
            }
            Self::Working { .. } => [say("dialog.tuning"), say("dialog.tuning_how")],
            Self::Tuned { graphics, fps, target_fps, .. } => {
                tuning_summary(graphics, fps, target_fps, language)
            }
            Self::KeepOutput { seconds_left } => {
                [say("dialog.keep_output"), counting("dialog.reverting", seconds_left)]
            }
            Self::Listening { control, slot, seconds_left } => {
                let key = if slot == KeyBinding::PAD_SLOT {
                    "dialog.press_button"
                } else {
                    "dialog.press_key"
                };
                [say(control.setting_key()), counting(key, seconds_left)]
            }
            Self::Notice(ref text) => [say("dialog.notice"), text.clone()],
            Self::Typing { field, is_retry, .. } => {
                let key = <&str>::from(field);
                [
                    say(&format!("{key}.name")),
                    if is_retry {
                        say("dialog.wrong_password")
                    } else {
                        language.setting_help(key).to_owned()
                    },
                ]
            }
            Self::Delete(ref name) => {
                [language.format("dialog.delete_world", &[("name", name)]), say("dialog.for_good")]
            }
            Self::Restore(ref name, ref backup) => [
                say("dialog.restore_world"),
                language
                    .format("dialog.restore_how", &[("name", name), ("time", &backup.saved_at)]),
            ],
            Self::GroundChanged(ref name, _) => [
                say("dialog.ground_changed"),
                language.format("dialog.ground_how", &[("name", name)]),
            ],
            Self::Calling(ref address) => [say("dialog.calling"), address.clone()],
            Self::NotJoined(ref why) => [say("dialog.not_joined"), sentence(why)],
            Self::KeyChanged(ref why) => [say("dialog.key_changed"), sentence(why)],
            Self::Disconnected(ref why) => [say("dialog.disconnected"), sentence(why)],
        }
    }
}

/// An error's words, with a capital and a full stop.
pub(super) fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

fn tuning_summary(
    graphics: GraphicsSettings,
    fps: f32,
    target_fps: f32,
    language: &StringTable,
) -> [String; 2] {
    let (title, verdict) = match fps >= target_fps {
        true => ("dialog.holds", "dialog.best_reach"),
        false => ("dialog.falls_short", "dialog.fastest_reach"),
    };
    let given_up = graphics.differences_from_ultra().map(|(key, chosen, best)| {
        let [chosen, best] =
            [chosen, best].map(|it| settings::value_name(key, &it.to_string(), language));
        let option = language.text(&format!("{key}.name")).to_owned();
        language
            .format("dialog.instead", &[("option", &option), ("chosen", &chosen), ("best", &best)])
    });
    let given_up: String = given_up.map(|line| format!("\n  {line}")).collect();
    let heading = language.text(if given_up.is_empty() {
        "dialog.nothing_given_up"
    } else {
        "dialog.given_up"
    });
    let verdict = language.format(verdict, &[("fps", &format!("{fps:.0}"))]);
    [language.format(title, &[("fps", &target_fps)]), format!("{verdict}\n\n{heading}{given_up}")]
}
