//! The multiplayer HUD: the match bar, the kill feed, chat, name tags and the scoreboard.

pub mod badge;
mod chat;
mod kill_feed;
mod name_tags;
mod scoreboard;

pub use chat::{ChatDraft, draw_chat};
use egui::{Align2, Color32, Rect, vec2};
pub use kill_feed::KillFeed;
pub use name_tags::draw_name_tags;
pub use scoreboard::draw_scoreboard;

use super::theme::{ALARM, COOL, MARGIN, MUTED, TEXT, UiPen, mono_font};
use crate::base::{ShortText, TICKS_PER_SECOND, short_text};
use crate::client::Client;
use crate::settings::BindableAction;
use crate::sim::Team;

/// The match bar is this far below the top of the screen, under the compass.
const BAR_TOP: f32 = MARGIN + 30.0;
const WARNING_SECONDS: u32 = 30;

pub fn team_color(team: Option<Team>) -> Color32 {
    match team {
        Some(Team::Red) => Color32::from_rgb(240, 118, 100),
        Some(Team::Blue) => COOL,
        None => TEXT,
    }
}

fn seconds_left(client: &Client) -> Option<u32> {
    Some(client.match_state()?.ticks_left(&client.rules())?.div_ceil(TICKS_PER_SECOND))
}

fn format_clock(seconds: u32) -> ShortText {
    short_text!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Draws the match clock between two scores: the player's or their team's, and the best rival's.
pub fn draw_match_bar(pen: &UiPen, client: &Client) -> Option<()> {
    let state = client.match_state().filter(|state| !state.is_over())?;
    let me = client.roster.get(&client.id())?;
    let rivals = client.roster.values().filter(|entry| entry.id != me.id);
    let sides = match me.team {
        Some(own) => {
            [own, own.rival()].map(|team| (state.team_kills[team as usize], team_color(Some(team))))
        }
        None => [
            (me.score.kills, TEXT),
            (rivals.map(|rival| rival.score.kills).max().unwrap_or_default(), MUTED),
        ],
    };
    let panel = Align2::CENTER_TOP
        .anchor_size(pen.screen.center_top() + vec2(0.0, BAR_TOP), vec2(150.0, 28.0));
    pen.faded(0.7).panel(panel);
    let left = seconds_left(client);
    let color = if left.is_some_and(|seconds| seconds <= WARNING_SECONDS) { ALARM } else { MUTED };
    pen.text(
        panel.center(),
        Align2::CENTER_CENTER,
        &left.map_or("·".into(), format_clock),
        mono_font(13.0),
        color,
    );
    for ((kills, color), side) in sides.into_iter().zip([-1.0, 1.0]) {
        let at = panel.center() + vec2(side * 50.0, -2.0);
        pen.text(at, Align2::CENTER_CENTER, &short_text!("{kills}"), mono_font(16.0), color);
        let limit = client.rules().kill_limit;
        let bar = Rect::from_center_size(at + vec2(0.0, 11.0), vec2(34.0, 2.0));
        if limit > 0 {
            pen.gauge(bar, f32::from(kills) / f32::from(limit), color);
        }
    }
    Some(())
}

/// Draws the keys that a skirmish adds, while the player is dead or has just spawned.
pub fn draw_match_hints(pen: &UiPen, client: &Client) -> Option<()> {
    let pawn = client.pawn();
    let loadout = client.content.loadouts.get(usize::from(client.player_state.loadout))?;
    let is_between_lives = pawn.shield_ticks > 0 || !pawn.vitals.is_alive();
    if !client.mode_rules.loadouts || !is_between_lives {
        return None;
    }
    let loadout = pen.format("hud.loadout", &[("name", &loadout.name)]);
    let hints = [
        (BindableAction::Map, &*loadout),
        (BindableAction::Scores, pen.translate("bindings.scores")),
        (BindableAction::Chat, pen.translate("bindings.chat")),
    ];
    let mut at = pen.screen.left_top() + vec2(MARGIN, MARGIN);
    for (action, text) in
        hints.into_iter().filter(|(action, _)| pen.localizer.binding_name(*action).is_some())
    {
        pen.prompt(at, Align2::LEFT_TOP, action, text);
        at.y += 35.0;
    }
    if pawn.shield_ticks > 0 {
        pen.label(
            pen.screen.center_top() + vec2(0.0, BAR_TOP + 34.0),
            Align2::CENTER_TOP,
            pen.translate("hud.shielded"),
        );
    }
    Some(())
}
