//! The last lines of chat, and the one that is being typed.

use egui::text::LayoutJob;
use egui::{Align2, Color32, Pos2, TextFormat, vec2};

use super::{badge, team_color};
use crate::base::{TICK_SECONDS, smoothstep};
use crate::client::Client;
use crate::net::{ChatLine, RosterEntry};
use crate::sim::Reputation;
use crate::ui::theme::{ACCENT, MARGIN, MUTED, TEXT, UiPen, text_font};

const LINE_SECONDS: f32 = 10.0;
const WIDTH: f32 = 360.0;
/// From the bottom of the screen, clear of the vitals and the glasses.
const BOTTOM_OFFSET: f32 = 108.0;
const INSET: egui::Vec2 = vec2(8.0, 3.0);
/// Lines go no higher than this share of the screen.
const HEIGHT_SHARE: f32 = 0.62;

#[derive(Default)]
pub struct ChatDraft {
    pub text: String,
    pub to_team: bool,
}

/// With a `draft`, old lines show too.
pub fn draw_chat(pen: &UiPen, client: &Client, draft: Option<&ChatDraft>) {
    let mut foot = pen.screen.left_bottom() + vec2(MARGIN, -BOTTOM_OFFSET);
    if let Some(ChatDraft { text, to_team }) = draft {
        let prompt = match (client.team_of(client.id()), to_team) {
            (None, _) => "hud.say",
            (Some(_), false) => "hud.say_to_all",
            (Some(_), true) => "hud.say_to_team",
        };
        let caret = Align2::LEFT_BOTTOM.anchor_size(foot, vec2(1.0, 20.0));
        pen.enable_ime(caret, egui::IMEPurpose::Normal);
        foot = draw_line(
            pen,
            foot,
            [(pen.translate(prompt).to_owned(), ACCENT), (format!("{text}|"), TEXT)],
            None,
        );
    }
    for (at, speaker, notice) in client.chat.iter().rev() {
        let age = if draft.is_some() { 0.0 } else { client.tick.since(*at) as f32 * TICK_SECONDS };
        if age < LINE_SECONDS && pen.screen.bottom() - foot.y < pen.screen.height() * HEIGHT_SHARE {
            let reputation = speaker
                .as_ref()
                .filter(|it| client.player_state.standing.is_none() || it.reputation.0 != 0)
                .map(|it| it.reputation);
            foot = draw_line(
                &pen.faded(smoothstep(LINE_SECONDS, LINE_SECONDS * 0.9, age)),
                foot,
                format_line(pen, speaker.as_ref(), notice),
                reputation,
            );
        }
    }
}

fn format_line(
    pen: &UiPen,
    speaker: Option<&RosterEntry>,
    notice: &ChatLine,
) -> [(String, Color32); 2] {
    let told = |key: &str, name: &str| pen.localizer.language.format(key, &[("name", &name)]);
    match notice {
        ChatLine::Said { text, to_team, .. } => {
            let (name, color) = speaker.map_or((pen.translate("hud.server"), ACCENT), |it| {
                (&it.name, team_color(it.team))
            });
            let color = if color == TEXT { ACCENT } else { color };
            [
                (told(if *to_team { "hud.said_to_team" } else { "hud.said" }, name), color),
                (text.clone(), TEXT),
            ]
        }
        ChatLine::Joined(name) => [(told("hud.joined", name), MUTED), Default::default()],
        ChatLine::Left(name) => [(told("hud.left", name), MUTED), Default::default()],
    }
}

/// Returns the foot of the line above.
fn draw_line(
    pen: &UiPen,
    foot: Pos2,
    mut parts: [(String, Color32); 2],
    reputation: Option<Reputation>,
) -> Pos2 {
    if let Some(it) = reputation {
        parts[0] = (
            format!("[{}] {}", badge::title(it, pen.localizer.language), parts[0].0),
            badge::color(it),
        );
    }
    let mut job = LayoutJob::default();
    job.wrap.max_width = WIDTH.min(pen.screen.width() / 2.0);
    for ((text, color), gap) in
        parts.iter().zip([reputation.map_or(0.0, |_| badge::WIDTH + 3.0), 5.0])
    {
        job.append(text, gap, TextFormat::simple(text_font(14.0), *color));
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
