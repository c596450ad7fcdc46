//! The scoreboard, which outside a skirmish is the list of players.

use std::cmp::Reverse;

use egui::{Align2, Color32, Pos2, Rect, vec2};

use super::{badge, format_clock, seconds_left, team_color};
use crate::client::Client;
use crate::net::RosterEntry;
use crate::sim::{MatchResult, Team};
use crate::ui::theme::{
    ACCENT, MARGIN, MENU_PANEL, MUTED, PADDING, TEXT, UiPen, mono_font, text_font,
};

const WIDTH: f32 = 560.0;
const HEADER_HEIGHT: f32 = 74.0;
const ROW_HEIGHT: f32 = 22.0;
/// The kills, deaths and ping columns end this far from the right edge.
const COLUMNS: [f32; 3] = [130.0, 66.0, 0.0];

pub fn draw_scoreboard(pen: &UiPen, client: &Client) {
    let mut members: Vec<&RosterEntry> = client.roster.values().collect();
    let own_team = client.team_of(client.id());
    members.sort_by_key(|member| {
        (member.team != own_team, Reverse(member.score.kills), member.score.deaths, &member.name)
    });
    let max_rows = (((pen.screen.height() - 2.0 * MARGIN - HEADER_HEIGHT - PADDING) / ROW_HEIGHT)
        as usize)
        .max(2);
    let lines = visible_rows(&members, client, max_rows);
    let size = vec2(
        WIDTH.min(pen.screen.width() - MARGIN),
        HEADER_HEIGHT + lines.len() as f32 * ROW_HEIGHT + PADDING,
    );
    let panel = Rect::from_center_size(pen.screen.center(), size);
    pen.painter.rect_filled(panel, 8, MENU_PANEL);
    let inner = panel.shrink2(vec2(MARGIN, 0.0));
    draw_header(pen, inner, client);
    for (row, (rank, member)) in lines.into_iter().enumerate() {
        let top = inner.top() + HEADER_HEIGHT + row as f32 * ROW_HEIGHT;
        let rect = inner.with_min_y(top).with_max_y(top + ROW_HEIGHT);
        if member.id == client.id() {
            pen.painter.rect_filled(rect.expand2(vec2(6.0, 0.0)), 3, ACCENT.gamma_multiply(0.16));
        }
        let ping = member.ping_ms.map_or(pen.translate("hud.bot").to_owned(), |ms| ms.to_string());
        pen.text(
            rect.left_center() + vec2(16.0, 0.0),
            Align2::RIGHT_CENTER,
            &rank.to_string(),
            mono_font(11.0),
            MUTED,
        );
        draw_name(pen, rect.left_center() + vec2(26.0, 0.0), member, client);
        draw_columns(
            pen,
            rect,
            [
                (&member.score.kills.to_string(), TEXT),
                (&member.score.deaths.to_string(), TEXT),
                (&ping, MUTED),
            ],
            13.0,
        );
    }
}

/// In a mode that changes no reputation, it shows only for a player who has been given one.
fn draw_name(pen: &UiPen, at: Pos2, member: &RosterEntry, client: &Client) {
    if !client.mode_rules.bounties && member.reputation.0 == 0 {
        pen.text(at, Align2::LEFT_CENTER, &member.name, text_font(15.0), team_color(member.team));
        return;
    }
    let reputation = member.reputation;
    let character = client.character_name_of(member.id);
    badge::draw(pen, at + vec2(badge::WIDTH / 2.0, 0.0), reputation);
    let name = pen.text(
        at + vec2(badge::WIDTH + 5.0, 0.0),
        Align2::LEFT_CENTER,
        &member.name,
        text_font(15.0),
        badge::color(reputation),
    );
    let character = character
        .filter(|name| *name != member.name)
        .map(|name| format!("{name} · "))
        .unwrap_or_default();
    let rest = format!(
        "{character}{} {:+}",
        badge::title(reputation, pen.localizer.language),
        reputation.0
    );
    pen.text(
        name.right_center() + vec2(8.0, 1.0),
        Align2::LEFT_CENTER,
        &rest,
        text_font(12.0),
        MUTED,
    );
}

/// Returns the best of each team and the local player, each with their rank in their team.
fn visible_rows<'a>(
    sorted: &[&'a RosterEntry],
    client: &Client,
    max_rows: usize,
) -> Vec<(usize, &'a RosterEntry)> {
    let teams = || sorted.chunk_by(|a, b| a.team == b.team);
    let per_team =
        if sorted.len() <= max_rows { max_rows } else { (max_rows - 1) / teams().count() };
    let ranked = teams().flat_map(|team| (1..).zip(team.iter().copied()));
    ranked.filter(|(rank, member)| *rank <= per_team || member.id == client.id()).collect()
}

fn draw_columns(pen: &UiPen, rect: Rect, cells: [(&str, Color32); 3], size: f32) {
    for ((text, color), inset) in cells.into_iter().zip(COLUMNS) {
        pen.text(
            rect.right_center() - vec2(inset, 0.0),
            Align2::RIGHT_CENTER,
            text,
            mono_font(size),
            color,
        );
    }
}

fn draw_header(pen: &UiPen, rect: Rect, client: &Client) {
    let language = pen.localizer.language;
    let state = client.match_state();
    let rules = client.rules();
    let team = |team: Team| pen.translate(if team == Team::Red { "hud.red" } else { "hud.blue" });
    let wins = |name: &str| language.format("hud.wins", &[("name", &name)]);
    let (title, color) = match state.and_then(|state| state.result) {
        Some(MatchResult::Player(id)) if id == client.id() => {
            (pen.translate("hud.you_win").to_owned(), ACCENT)
        }
        Some(MatchResult::Player(id)) => (wins(client.name_of(id).unwrap_or("?")), TEXT),
        Some(MatchResult::Team(winner)) => (wins(team(winner)), team_color(Some(winner))),
        Some(MatchResult::Draw) => (pen.translate("hud.draw").to_owned(), TEXT),
        None => (client.space.layout.map.name.clone(), TEXT),
    };
    pen.text(
        rect.left_top() + vec2(0.0, 26.0),
        Align2::LEFT_CENTER,
        &title,
        text_font(22.0),
        color,
    );
    let is_over = state.is_some_and(|state| state.is_over());
    let time = seconds_left(client).map(|left| {
        if is_over {
            language.format("hud.next_match", &[("seconds", &left)])
        } else {
            format_clock(left).into_string()
        }
    });
    pen.text(
        rect.right_top() + vec2(0.0, 28.0),
        Align2::RIGHT_CENTER,
        &time.unwrap_or_default(),
        text_font(14.0),
        MUTED,
    );

    let strip = rect
        .with_min_y(rect.top() + HEADER_HEIGHT - 26.0)
        .with_max_y(rect.top() + HEADER_HEIGHT - 6.0);
    let summary = match state {
        Some(state) if rules.teams => format!(
            "{} {} : {} {}",
            team(Team::Red),
            state.team_kills[0],
            state.team_kills[1],
            team(Team::Blue)
        ),
        Some(_) if rules.kill_limit > 0 => {
            language.format("hud.first_to", &[("kills", &rules.kill_limit)])
        }
        _ => language.format("hud.players", &[("count", &client.roster.len())]),
    };
    pen.text(strip.left_center(), Align2::LEFT_CENTER, &summary, text_font(13.5), MUTED);
    draw_columns(
        pen,
        strip,
        ["hud.kills", "hud.deaths", "hud.ping"].map(|key| (pen.translate(key), MUTED)),
        11.0,
    );
    pen.separator(rect.x_range(), strip.bottom() + 2.0);
}
