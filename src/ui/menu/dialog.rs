//! What stands in front of a page and wants an answer.

use strum::IntoStaticStr;

use super::rows::Effect;
use super::{BackupLabel, Field, Outing, Request, options};
use crate::content::Language;
use crate::settings::{Binding, Control, Graphics};

/// After this, waiting for a key gives up: a player with only a gamepad could never press one.
const LISTENING_SECONDS: f32 = 5.0;

/// What keeps the GPU busy for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    FirstTuning,
    Tuning,
    Measuring,
}

#[derive(Clone, Debug, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Dialog {
    /// Offers the first tuning.
    Welcome,
    Working {
        work: Work,
        share: f32,
    },
    /// `fps` is what 95% of frames reached. If it falls short, `graphics` are the fastest.
    Tuned {
        graphics: Graphics,
        fps: f32,
        target_fps: f32,
        is_applied: bool,
    },
    KeepOutput {
        seconds_left: f32,
    },
    Listening {
        control: Control,
        slot: usize,
        seconds_left: f32,
    },
    Notice(String),
    /// `is_retry` says that the last was refused.
    Typing {
        field: Field,
        text: String,
        is_retry: bool,
    },
    /// Each of these names a world.
    Delete(String),
    Restore(String, BackupLabel),
    GroundChanged(String, Outing),
    /// This address.
    Calling(String),
    /// Each of these has the reason, in words.
    NotJoined(String),
    KeyChanged(String),
    Disconnected(String),
}

impl Dialog {
    pub(super) fn listening(control: Control, slot: usize) -> Self {
        Self::Listening { control, slot, seconds_left: LISTENING_SECONDS }
    }

    /// Each with its key in the language file. Going back is the same as the last.
    pub(super) fn buttons(&self) -> Vec<(&'static str, Effect)> {
        let close = |request: Request| Effect::Close(Some(request));
        match *self {
            Self::Welcome => vec![
                ("dialog.tune", close(Request::Start(Work::FirstTuning))),
                ("dialog.skip", close(Request::Cancel)),
            ],
            Self::Working { work: Work::FirstTuning, .. } => {
                vec![("dialog.skip", close(Request::Cancel))]
            }
            Self::Working { .. } => vec![("dialog.cancel", close(Request::Cancel))],
            Self::Tuned { graphics, is_applied: false, .. } => vec![
                ("dialog.use", close(Request::UseGraphics(graphics))),
                ("dialog.keep_mine", Effect::Close(None)),
            ],
            Self::KeepOutput { .. } => vec![
                ("dialog.keep", close(Request::KeepOutput)),
                ("dialog.revert", close(Request::RevertOutput)),
            ],
            Self::Listening { .. } => Vec::new(),
            Self::Typing { field, ref text, .. } => {
                let verb = if matches!(field, Field::Address | Field::ServersPassword) {
                    "dialog.join"
                } else {
                    "dialog.ok"
                };
                vec![
                    (verb, close(Request::Fill(field, text.clone()))),
                    ("dialog.cancel", Effect::Close(None)),
                ]
            }
            Self::Delete(ref name) => vec![
                ("dialog.delete", close(Request::Delete(name.clone()))),
                ("dialog.cancel", Effect::Close(None)),
            ],
            Self::Restore(ref name, ref backup) => vec![
                ("dialog.restore", close(Request::Restore(name.clone(), backup.name.clone()))),
                ("dialog.cancel", Effect::Close(None)),
            ],
            Self::GroundChanged(ref name, outing) => vec![
                ("dialog.accept_ground", close(Request::AcceptGround(name.clone(), outing))),
                ("dialog.cancel", Effect::Close(None)),
            ],
            Self::Calling(_) => vec![("dialog.cancel", close(Request::HangUp))],
            Self::KeyChanged(_) => vec![
                ("dialog.trust", close(Request::TrustNewKey)),
                ("dialog.cancel", Effect::Close(None)),
            ],
            Self::Tuned { .. } | Self::Notice(_) | Self::NotJoined(_) | Self::Disconnected(_) => {
                vec![("dialog.ok", Effect::Close(None))]
            }
        }
    }

    pub(super) fn on_back(&self) -> Effect {
        self.buttons().pop().map_or(Effect::Close(None), |(_, effect)| effect)
    }

    /// Its title and its text.
    pub(super) fn words(&self, language: &Language) -> [String; 2] {
        let say = |key: &str| language.say(key).to_owned();
        let counting = |key: &str, left: f32| language.fill(key, &[("seconds", &left.ceil())]);
        match *self {
            Self::Welcome => [say("dialog.welcome"), say("dialog.offer")],
            Self::Working { work: Work::Measuring, .. } => {
                [say("dialog.measuring"), say("dialog.measuring_how")]
            }
            Self::Working { .. } => [say("dialog.tuning"), say("dialog.tuning_how")],
            Self::Tuned { graphics, fps, target_fps, .. } => {
                tuned(graphics, fps, target_fps, language)
            }
            Self::KeepOutput { seconds_left } => {
                [say("dialog.keep_output"), counting("dialog.reverting", seconds_left)]
            }
            Self::Listening { control, slot, seconds_left } => {
                let key = if slot == Binding::PAD_SLOT {
                    "dialog.press_button"
                } else {
                    "dialog.press_key"
                };
                [say(control.key()), counting(key, seconds_left)]
            }
            Self::Notice(ref text) => [say("dialog.notice"), text.clone()],
            Self::Typing { field, is_retry, .. } => {
                let key = <&str>::from(field);
                [
                    say(&format!("{key}.name")),
                    if is_retry {
                        say("dialog.wrong_password")
                    } else {
                        language.about(key).to_owned()
                    },
                ]
            }
            Self::Delete(ref name) => {
                [language.fill("dialog.delete_world", &[("name", name)]), say("dialog.for_good")]
            }
            Self::Restore(ref name, ref backup) => [
                say("dialog.restore_world"),
                language.fill("dialog.restore_how", &[("name", name), ("time", &backup.saved_at)]),
            ],
            Self::GroundChanged(ref name, _) => [
                say("dialog.ground_changed"),
                language.fill("dialog.ground_how", &[("name", name)]),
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

fn tuned(graphics: Graphics, fps: f32, target_fps: f32, language: &Language) -> [String; 2] {
    let (title, verdict) = match fps >= target_fps {
        true => ("dialog.holds", "dialog.best_reach"),
        false => ("dialog.falls_short", "dialog.fastest_reach"),
    };
    let given_up = graphics.given_up().map(|(key, chosen, best)| {
        let [chosen, best] =
            [chosen, best].map(|it| options::value_name(key, &it.to_string(), language));
        let option = language.say(&format!("{key}.name")).to_owned();
        language
            .fill("dialog.instead", &[("option", &option), ("chosen", &chosen), ("best", &best)])
    });
    let given_up: String = given_up.map(|line| format!("\n  {line}")).collect();
    let heading = language.say(if given_up.is_empty() {
        "dialog.nothing_given_up"
    } else {
        "dialog.given_up"
    });
    let verdict = language.fill(verdict, &[("fps", &format!("{fps:.0}"))]);
    [language.fill(title, &[("fps", &target_fps)]), format!("{verdict}\n\n{heading}{given_up}")]
}
