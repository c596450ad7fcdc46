//! One player's HUD, and what it remembers.

use egui::{Align2, Rect};

use super::company::{self, Feed};
use super::feedback::Feedback;
use super::guide::Guide;
use super::hud::{self, Belt};
use super::inventory::Inventory;
use super::theme::{ACCENT, Pen};
use super::wounds::Wounds;
use super::{reticle, spectator};
use crate::camera::{CameraMode, Tool};
use crate::content::Language;
use crate::scene::Moment;
use crate::sim::{Event, Standing, Work};

/// A player's part of the screen.
pub struct Place<'a> {
    pub moment: Moment<'a>,
    /// In pixels.
    pub area: Rect,
    pub wants_scores: bool,
}

/// What else is on the screen.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// The top corners are free.
    pub has_corner: bool,
    pub shows_hud: bool,
    pub shows_guide: bool,
}

#[derive(Default)]
pub struct Visor {
    pub lacks_a_pad: bool,
    pub inventory: Inventory,
    pub(super) feedback: Feedback,
    guide: Guide,
    belt: Belt,
    wounds: Wounds,
    feed: Feed,
}

impl Visor {
    /// Once a tick.
    pub(super) fn witness(
        &mut self,
        events: &[Event],
        moment: &Moment,
        language: &Language,
        shows_profiler: bool,
    ) {
        for event in events {
            self.feed.witness(event, moment, language);
        }
        for event in events.iter().filter(|event| event.by() == moment.client.id()) {
            self.feedback.witness(event, moment, language);
            self.guide.witness(event);
            self.wounds.witness(event, moment.seconds);
            match event {
                Event::Died { .. } => self.inventory.set_open(false, moment.client),
                Event::Worked { work: Work::Opened, .. } => {
                    self.inventory.set_open(true, moment.client)
                }
                _ => {}
            }
            if let Event::Handled { .. } | Event::Took { .. } = event {
                self.belt.shown_at = Some(moment.seconds);
            }
        }
        self.feedback.watch(moment, language);
        self.guide.watch(moment, shows_profiler);
    }

    pub(super) fn draw(&self, pen: &Pen, Place { moment, wants_scores, .. }: &Place, room: Room) {
        let client = moment.client;
        let view = &moment.perspective;
        let shows_scores = *wants_scores || client.own.standing.is_some_and(Standing::is_over);
        spectator::draw_stats(pen, moment);
        match view.mode {
            CameraMode::First | CameraMode::Third | CameraMode::Vehicle => {
                self.draw_in_play(pen, moment, room)
            }
            CameraMode::Side => hud::stopwatch::draw(pen, moment).unwrap_or_default(),
            CameraMode::Death if shows_scores => {}
            CameraMode::Death => self.wounds.draw_death(pen, moment),
            // A flight along the map's route, which has no HUD.
            CameraMode::Free if !view.tools.free_the_camera() => return,
            CameraMode::Free => {
                if room.has_corner {
                    spectator::draw_tools(pen, moment);
                }
                if view.pointer.in_workzone {
                    pen.painter.circle_filled(pen.screen.center(), 2.0, ACCENT);
                    hud::building::draw(pen, moment);
                }
            }
        }
        self.feedback.draw(pen, moment.seconds, view.mode == CameraMode::Death);
        company::draw_standing(pen, client);
        if room.has_corner {
            self.feed.draw(pen, moment.seconds);
        }
        if shows_scores {
            company::draw_scores(pen, client);
        } else if room.has_corner && view.mode != CameraMode::Free {
            company::draw_hints(pen, client);
        }
    }

    fn draw_in_play(&self, pen: &Pen, moment: &Moment, room: Room) {
        let view = &moment.perspective;
        if !view.tools.has(Tool::Stats) {
            company::draw_tags(pen, moment);
        }
        self.wounds.draw(pen, moment);
        reticle::draw(pen, moment);
        hud::draw(pen, moment);
        if moment.client.pawn().ride.is_some() {
            return;
        }
        self.belt.draw(pen, moment);
        let pen = pen.faded(1.0 - view.optics.aim_alpha);
        let taken = room
            .has_corner
            .then(|| hud::goals::draw(&pen, moment.client))
            .flatten()
            .unwrap_or_default();
        if room.has_corner && room.shows_guide && moment.client.own.standing.is_none() {
            let below = pen.within(pen.screen.with_min_y(pen.screen.top() + taken));
            self.guide.draw(&below, moment, taken == 0.0);
        }
    }
}

pub(super) fn ask_for_a_pad(pen: &Pen) {
    pen.label(
        pen.screen.center() - egui::vec2(0.0, 48.0),
        Align2::CENTER_CENTER,
        pen.say("hud.press_to_join"),
    );
}
