//! Who killed whom, in the top right corner.

use egui::{Align2, Color32, vec2};

use super::color_of;
use crate::base::{PlayerId, smoothstep};
use crate::content::Language;
use crate::scene::Moment;
use crate::sim::{Cause, Event};
use crate::ui::theme::{ACCENT, MARGIN, Pen, QUIET, words};

const SECONDS: f32 = 6.0;
const MOST_LINES: usize = 5;
const ROW: f32 = 24.0;
const GAP: f32 = 8.0;
const FONT_SIZE: f32 = 13.5;

struct Line {
    at: f64,
    /// The killer, if there is one, the means and the victim.
    parts: Vec<(String, Color32)>,
}

#[derive(Default)]
pub struct Feed(Vec<Line>);

impl Feed {
    pub fn witness(
        &mut self,
        event: &Event,
        Moment { client, seconds, .. }: &Moment,
        language: &Language,
    ) -> Option<()> {
        let Event::Died { by: victim, cause, with } = *event else { return None };
        let named = |id: PlayerId| {
            let color = if id == client.id() { ACCENT } else { color_of(client.team_of(id)) };
            Some((client.name_of(id)?.to_owned(), color))
        };
        let means = with.and_then(|guid| client.content.item(guid)).map(|item| item.name.as_str());
        let means = means.unwrap_or(language.say(match cause {
            Cause::Blow(_) => "hud.means_fists",
            Cause::Fall => "hud.means_fall",
            Cause::Crash => "hud.means_crash",
            Cause::Drowning => "hud.means_water",
            Cause::Zombie => "hud.means_zombie",
            Cause::Want => "hud.means_want",
            Cause::Shot(_) | Cause::Blast(_) | Cause::Decree => "hud.means_wounds",
        }));
        let killer = cause.dealer().filter(|id| *id != victim).and_then(named);
        let victim = named(victim).filter(|_| client.roster.len() > 1)?;
        self.0.truncate(MOST_LINES - 1);
        let parts = killer.into_iter().chain([(means.to_owned(), QUIET), victim]).collect();
        self.0.insert(0, Line { at: *seconds, parts });
        Some(())
    }

    pub fn draw(&self, pen: &Pen, now: f64) {
        let mut corner = pen.screen.right_top() + vec2(-MARGIN, MARGIN);
        for Line { at, parts } in self.0.iter().filter(|line| now - line.at < SECONDS.into()) {
            let pen = pen.faded(smoothstep(SECONDS, SECONDS * 0.85, (now - at) as f32));
            let width: f32 =
                parts.iter().map(|(text, _)| pen.width(text, words(FONT_SIZE)) + GAP).sum();
            let panel = Align2::RIGHT_TOP.anchor_size(corner, vec2(width + GAP, ROW - 2.0));
            pen.faded(0.8).panel(panel);
            let mut start = panel.left_center();
            for (text, color) in parts {
                start.x = pen
                    .text(
                        start + vec2(GAP, 0.0),
                        Align2::LEFT_CENTER,
                        text,
                        words(FONT_SIZE),
                        *color,
                    )
                    .right();
            }
            corner.y += ROW;
        }
    }
}
