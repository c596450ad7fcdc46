//! The last lines of chat, and the one that is being typed.

use egui::text::LayoutJob;
use egui::{Align2, Color32, Pos2, TextFormat, vec2};

use super::{badge, color_of};
use crate::base::{TICK_SECONDS, smoothstep};
use crate::client::Client;
use crate::net::{Member, Notice};
use crate::sim::Reputation;
use crate::ui::theme::{ACCENT, MARGIN, Pen, QUIET, TEXT, words};

const SECONDS: f32 = 10.0;
const WIDTH: f32 = 360.0;
/// From the bottom of the screen, clear of the vitals and the glasses.
const FOOT: f32 = 108.0;
const INSET: egui::Vec2 = vec2(8.0, 3.0);
/// Lines go no higher than this share of the screen.
const HEIGHT_SHARE: f32 = 0.62;

#[derive(Default)]
pub struct Draft {
    pub text: String,
    pub to_team: bool,
}

/// With a `draft`, old lines show too.
pub fn draw_chat(pen: &Pen, client: &Client, draft: Option<&Draft>) {
    let mut foot = pen.screen.left_bottom() + vec2(MARGIN, -FOOT);
    if let Some(Draft { text, to_team }) = draft {
        let prompt = match (client.team_of(client.id()), to_team) {
            (None, _) => "hud.say",
            (Some(_), false) => "hud.say_to_all",
            (Some(_), true) => "hud.say_to_team",
        };
        let caret = Align2::LEFT_BOTTOM.anchor_size(foot, vec2(1.0, 20.0));
        pen.accept_text(caret, egui::IMEPurpose::Normal);
        foot = line(
            pen,
            foot,
            [(pen.say(prompt).to_owned(), ACCENT), (format!("{text}|"), TEXT)],
            None,
        );
    }
    for (at, speaker, notice) in client.chat.iter().rev() {
        let age = if draft.is_some() { 0.0 } else { client.tick.since(*at) as f32 * TICK_SECONDS };
        if age < SECONDS && pen.screen.bottom() - foot.y < pen.screen.height() * HEIGHT_SHARE {
            let reputation = speaker
                .as_ref()
                .filter(|it| client.own.standing.is_none() || it.reputation.0 != 0)
                .map(|it| it.reputation);
            foot = line(
                &pen.faded(smoothstep(SECONDS, SECONDS * 0.9, age)),
                foot,
                wording(pen, speaker.as_ref(), notice),
                reputation,
            );
        }
    }
}

fn wording(pen: &Pen, speaker: Option<&Member>, notice: &Notice) -> [(String, Color32); 2] {
    let told = |key: &str, name: &str| pen.voice.language.fill(key, &[("name", &name)]);
    match notice {
        Notice::Said { text, to_team, .. } => {
            let (name, color) =
                speaker.map_or((pen.say("hud.server"), ACCENT), |it| (&it.name, color_of(it.team)));
            let color = if color == TEXT { ACCENT } else { color };
            [
                (told(if *to_team { "hud.said_to_team" } else { "hud.said" }, name), color),
                (text.clone(), TEXT),
            ]
        }
        Notice::Joined(name) => [(told("hud.joined", name), QUIET), Default::default()],
        Notice::Left(name) => [(told("hud.left", name), QUIET), Default::default()],
    }
}

/// Returns the foot of the line above.
fn line(
    pen: &Pen,
    foot: Pos2,
    mut parts: [(String, Color32); 2],
    reputation: Option<Reputation>,
) -> Pos2 {
    if let Some(it) = reputation {
        parts[0] = (
            format!("[{}] {}", badge::title(it, pen.voice.language), parts[0].0),
            badge::color(it),
        );
    }
    let mut job = LayoutJob::default();
    job.wrap.max_width = WIDTH.min(pen.screen.width() / 2.0);
    for ((text, color), gap) in
        parts.iter().zip([reputation.map_or(0.0, |_| badge::WIDTH + 3.0), 5.0])
    {
        job.append(text, gap, TextFormat::simple(words(14.0), *color));
    }
    let galley = pen.painter.layout_job(job);
    let panel = Align2::LEFT_BOTTOM.anchor_size(foot, galley.size() + 2.0 * INSET);
    pen.faded(0.8).panel(panel);
    pen.painter.galley(panel.min + INSET, galley, TEXT);
    if let Some(it) = reputation {
        badge::draw(pen, panel.min + INSET + egui::Vec2::splat(badge::WIDTH / 2.0), it)
    }
    panel.left_top() - vec2(0.0, 2.0)
}
