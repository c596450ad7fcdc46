//! The scoreboard, which outside a skirmish is the list of players.

use std::cmp::Reverse;

use egui::{Align2, Color32, Pos2, Rect, vec2};

use super::{badge, clock, color_of, seconds_left};
use crate::client::Client;
use crate::net::Member;
use crate::sim::{Team, Verdict};
use crate::ui::theme::{ACCENT, MARGIN, PADDING, Pen, QUIET, SHEET, TEXT, figures, words};

const WIDTH: f32 = 560.0;
const HEAD: f32 = 74.0;
const ROW: f32 = 22.0;
/// From the right edge: kills, deaths and ping.
const COLUMNS: [f32; 3] = [130.0, 66.0, 0.0];

pub fn draw_scores(pen: &Pen, client: &Client) {
    let mut members: Vec<&Member> = client.roster.values().collect();
    let own_team = client.team_of(client.id());
    members.sort_by_key(|it| {
        (it.team != own_team, Reverse(it.score.kills), it.score.deaths, &it.name)
    });
    let room = (((pen.screen.height() - 2.0 * MARGIN - HEAD - PADDING) / ROW) as usize).max(2);
    let lines = fitting(&members, client, room);
    let size =
        vec2(WIDTH.min(pen.screen.width() - MARGIN), HEAD + lines.len() as f32 * ROW + PADDING);
    let panel = Rect::from_center_size(pen.screen.center(), size);
    pen.painter.rect_filled(panel, 8, SHEET);
    let inner = panel.shrink2(vec2(MARGIN, 0.0));
    head(pen, inner, client);
    for (row, (rank, member)) in lines.into_iter().enumerate() {
        let top = inner.top() + HEAD + row as f32 * ROW;
        let rect = inner.with_min_y(top).with_max_y(top + ROW);
        if member.id == client.id() {
            pen.painter.rect_filled(rect.expand2(vec2(6.0, 0.0)), 3, ACCENT.gamma_multiply(0.16));
        }
        let ping = member.ping_ms.map_or(pen.say("hud.bot").to_owned(), |ms| ms.to_string());
        pen.text(
            rect.left_center() + vec2(16.0, 0.0),
            Align2::RIGHT_CENTER,
            &rank.to_string(),
            figures(11.0),
            QUIET,
        );
        name(pen, rect.left_center() + vec2(26.0, 0.0), member, client);
        columns(
            pen,
            rect,
            [
                (&member.score.kills.to_string(), TEXT),
                (&member.score.deaths.to_string(), TEXT),
                (&ping, QUIET),
            ],
            13.0,
        );
    }
}

/// A skirmish moves no reputation, so there it shows only if somebody has been given one.
fn name(pen: &Pen, at: Pos2, member: &Member, client: &Client) {
    if client.own.standing.is_some() && member.reputation.0 == 0 {
        pen.text(at, Align2::LEFT_CENTER, &member.name, words(15.0), color_of(member.team));
        return;
    }
    let reputation = member.reputation;
    let character = client.character_name_of(member.id);
    badge::draw(pen, at + vec2(badge::WIDTH / 2.0, 0.0), reputation);
    let name = pen.text(
        at + vec2(badge::WIDTH + 5.0, 0.0),
        Align2::LEFT_CENTER,
        &member.name,
        words(15.0),
        badge::color(reputation),
    );
    let character =
        character.filter(|it| *it != member.name).map(|it| format!("{it} · ")).unwrap_or_default();
    let rest =
        format!("{character}{} {:+}", badge::title(reputation, pen.voice.language), reputation.0);
    pen.text(name.right_center() + vec2(8.0, 1.0), Align2::LEFT_CENTER, &rest, words(12.0), QUIET);
}

/// The best of each team and the player themself, each with their rank in their team.
fn fitting<'a>(sorted: &[&'a Member], client: &Client, room: usize) -> Vec<(usize, &'a Member)> {
    let teams = || sorted.chunk_by(|a, b| a.team == b.team);
    let each = if sorted.len() <= room { room } else { (room - 1) / teams().count() };
    let ranked = teams().flat_map(|team| (1..).zip(team.iter().copied()));
    ranked.filter(|(rank, member)| *rank <= each || member.id == client.id()).collect()
}

fn columns(pen: &Pen, rect: Rect, cells: [(&str, Color32); 3], size: f32) {
    for ((text, color), inset) in cells.into_iter().zip(COLUMNS) {
        pen.text(
            rect.right_center() - vec2(inset, 0.0),
            Align2::RIGHT_CENTER,
            text,
            figures(size),
            color,
        );
    }
}

fn head(pen: &Pen, rect: Rect, client: &Client) {
    let language = pen.voice.language;
    let standing = client.own.standing;
    let rules = client.rules();
    let team = |team: Team| pen.say(if team == Team::Red { "hud.red" } else { "hud.blue" });
    let wins = |name: &str| language.fill("hud.wins", &[("name", &name)]);
    let (title, color) = match standing.and_then(|it| it.verdict) {
        Some(Verdict::Player(id)) if id == client.id() => {
            (pen.say("hud.you_win").to_owned(), ACCENT)
        }
        Some(Verdict::Player(id)) => (wins(client.name_of(id).unwrap_or("?")), TEXT),
        Some(Verdict::Team(winner)) => (wins(team(winner)), color_of(Some(winner))),
        Some(Verdict::Draw) => (pen.say("hud.draw").to_owned(), TEXT),
        None => (client.space.layout.map.name.clone(), TEXT),
    };
    pen.text(rect.left_top() + vec2(0.0, 26.0), Align2::LEFT_CENTER, &title, words(22.0), color);
    let time = seconds_left(client).map(|left| match standing.is_some_and(|it| it.is_over()) {
        true => language.fill("hud.next_match", &[("seconds", &left)]),
        false => clock(left),
    });
    pen.text(
        rect.right_top() + vec2(0.0, 28.0),
        Align2::RIGHT_CENTER,
        &time.unwrap_or_default(),
        words(14.0),
        QUIET,
    );

    let strip = rect.with_min_y(rect.top() + HEAD - 26.0).with_max_y(rect.top() + HEAD - 6.0);
    let summary = match standing {
        Some(it) if rules.teams => format!(
            "{} {} : {} {}",
            team(Team::Red),
            it.team_kills[0],
            it.team_kills[1],
            team(Team::Blue)
        ),
        Some(_) if rules.kill_limit > 0 => {
            language.fill("hud.first_to", &[("kills", &rules.kill_limit)])
        }
        _ => language.fill("hud.players", &[("count", &client.roster.len())]),
    };
    pen.text(strip.left_center(), Align2::LEFT_CENTER, &summary, words(13.5), QUIET);
    columns(
        pen,
        strip,
        ["hud.kills", "hud.deaths", "hud.ping"].map(|key| (pen.say(key), QUIET)),
        11.0,
    );
    pen.rule(rect.x_range(), strip.bottom() + 2.0);
}
