//! The kill feed, in the top right corner.

use egui::{Align2, Color32, vec2};

use super::team_color;
use crate::base::{PlayerId, smoothstep};
use crate::content::StringTable;
use crate::scene::FrameContext;
use crate::sim::{DamageCause, GameEvent};
use crate::ui::theme::{ACCENT, MARGIN, MUTED, UiPen, text_font};

const LINE_SECONDS: f32 = 6.0;
const MAX_LINES: usize = 5;
const ROW_HEIGHT: f32 = 24.0;
const GAP: f32 = 8.0;
const FONT_SIZE: f32 = 13.5;

struct KillFeedLine {
    time: f64,
    /// The parts are the killer, if there is one, the weapon or cause, and the victim.
    parts: Vec<(String, Color32)>,
}

#[derive(Default)]
pub struct KillFeed {
    /// The newest line is first.
    lines: Vec<KillFeedLine>,
}

impl KillFeed {
    pub fn on_event(
        &mut self,
        event: &GameEvent,
        FrameContext { client, seconds, .. }: &FrameContext,
        language: &StringTable,
    ) {
        let GameEvent::Died { by: victim, cause, with } = *event else { return };
        if client.roster.len() <= 1 || client.raiders.contains_key(&victim) {
            return;
        }
        let named = |id: PlayerId| {
            let color = if id == client.id() { ACCENT } else { team_color(client.team_of(id)) };
            Some((client.name_of(id)?.to_owned(), color))
        };
        let means = with.and_then(|guid| client.content.item(guid)).map(|item| item.name.as_str());
        let means = means.unwrap_or(language.text(match cause {
            DamageCause::Melee(_) => "hud.means_fists",
            DamageCause::Fall => "hud.means_fall",
            DamageCause::Crash => "hud.means_crash",
            DamageCause::Drowning => "hud.means_water",
            DamageCause::Zombie => "hud.means_zombie",
            DamageCause::Spikes => "hud.means_spikes",
            DamageCause::Starvation => "hud.means_want",
            DamageCause::Shot(_) | DamageCause::Explosion(_) | DamageCause::Command => {
                "hud.means_wounds"
            }
        }));
        let killer = cause.attacker().filter(|id| *id != victim).and_then(named);
        let Some(victim) = named(victim) else { return };
        let mut parts = Vec::new();
        if let Some(killer) = killer {
            parts.push(killer);
        }
        parts.push((means.to_owned(), MUTED));
        parts.push(victim);
        self.lines.truncate(MAX_LINES - 1);
        self.lines.insert(0, KillFeedLine { time: *seconds, parts });
    }

    pub fn draw(&self, pen: &UiPen, now: f64) {
        let mut corner = pen.screen.right_top() + vec2(-MARGIN, MARGIN);
        for KillFeedLine { time, parts } in
            self.lines.iter().filter(|line| now - line.time < LINE_SECONDS.into())
        {
            let pen = pen.faded(smoothstep(LINE_SECONDS, LINE_SECONDS * 0.85, (now - time) as f32));
            let width: f32 = parts
                .iter()
                .map(|(text, _)| pen.text_width(text, text_font(FONT_SIZE)) + GAP)
                .sum();
            let panel = Align2::RIGHT_TOP.anchor_size(corner, vec2(width + GAP, ROW_HEIGHT - 2.0));
            pen.faded(0.8).panel(panel);
            let mut start = panel.left_center();
            for (text, color) in parts {
                let position = start + vec2(GAP, 0.0);
                let rect =
                    pen.text(position, Align2::LEFT_CENTER, text, text_font(FONT_SIZE), *color);
                start.x = rect.right();
            }
            corner.y += ROW_HEIGHT;
        }
    }
}
