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
/// Chat starts this far above the bottom of the screen, clear of the vitals and the glasses.
const BOTTOM_OFFSET: f32 = 108.0;
const INSET: egui::Vec2 = vec2(8.0, 3.0);
/// Lines go no higher than this share of the screen.
const HEIGHT_SHARE: f32 = 0.62;

#[derive(Default)]
pub struct ChatDraft {
    pub text: String,
    pub to_team: bool,
}

/// While there is a `draft`, old lines show too.
pub fn draw_chat(pen: &UiPen, client: &Client, draft: Option<&ChatDraft>) {
    let mut corner = pen.screen.left_bottom() + vec2(MARGIN, -BOTTOM_OFFSET);
    if let Some(ChatDraft { text, to_team }) = draft {
        let prompt = match (client.team_of(client.id()), to_team) {
            (None, _) => "hud.say",
            (Some(_), false) => "hud.say_to_all",
            (Some(_), true) => "hud.say_to_team",
        };
        let caret = Align2::LEFT_BOTTOM.anchor_size(corner, vec2(1.0, 20.0));
        pen.enable_ime(caret, egui::IMEPurpose::Normal);
        corner = draw_line(
            pen,
            corner,
            [(pen.translate(prompt).to_owned(), ACCENT), (format!("{text}|"), TEXT)],
            None,
        );
    }
    for (at, speaker, line) in client.chat.iter().rev() {
        let age = if draft.is_some() { 0.0 } else { client.tick.since(*at) as f32 * TICK_SECONDS };
        if age < LINE_SECONDS && pen.screen.bottom() - corner.y < pen.screen.height() * HEIGHT_SHARE
        {
            let reputation = speaker
                .as_ref()
                .filter(|speaker| client.mode_rules.bounties || speaker.reputation.0 != 0)
                .map(|speaker| speaker.reputation);
            corner = draw_line(
                &pen.faded(smoothstep(LINE_SECONDS, LINE_SECONDS * 0.9, age)),
                corner,
                format_line(pen, speaker.as_ref(), line),
                reputation,
            );
        }
    }
}

fn format_line(
    pen: &UiPen,
    speaker: Option<&RosterEntry>,
    line: &ChatLine,
) -> [(String, Color32); 2] {
    let with_name = |key: &str, name: &str| pen.localizer.language.format(key, &[("name", &name)]);
    match line {
        ChatLine::Said { text, to_team, .. } => {
            let (name, color) = speaker.map_or((pen.translate("hud.server"), ACCENT), |speaker| {
                (&speaker.name, team_color(speaker.team))
            });
            let color = if color == TEXT { ACCENT } else { color };
            [
                (with_name(if *to_team { "hud.said_to_team" } else { "hud.said" }, name), color),
                (text.clone(), TEXT),
            ]
        }
        ChatLine::Joined(name) => [(with_name("hud.joined", name), MUTED), Default::default()],
        ChatLine::Left(name) => [(with_name("hud.left", name), MUTED), Default::default()],
    }
}

/// Returns the bottom left corner for the line above.
fn draw_line(
    pen: &UiPen,
    corner: Pos2,
    mut parts: [(String, Color32); 2],
    reputation: Option<Reputation>,
) -> Pos2 {
    if let Some(reputation) = reputation {
        parts[0] = (
            format!("[{}] {}", badge::title(reputation, pen.localizer.language), parts[0].0),
            badge::color(reputation),
        );
    }
    let mut job = LayoutJob::default();
    job.wrap.max_width = WIDTH.min(pen.screen.width() / 2.0);
    let indent = if reputation.is_some() { badge::WIDTH + 3.0 } else { 0.0 };
    for ((text, color), gap) in parts.iter().zip([indent, 5.0]) {
        job.append(text, gap, TextFormat::simple(text_font(14.0), *color));
    }
    let galley = pen.painter.layout_job(job);
    let panel = Align2::LEFT_BOTTOM.anchor_size(corner, galley.size() + 2.0 * INSET);
    pen.faded(0.8).panel(panel);
    pen.painter.galley(panel.min + INSET, galley, TEXT);
    if let Some(reputation) = reputation {
        badge::draw(pen, panel.min + INSET + egui::Vec2::splat(badge::WIDTH / 2.0), reputation)
    }
    panel.left_top() - vec2(0.0, 2.0)
}
