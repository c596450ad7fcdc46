//! The game loop's body, which every host shares. A host decides only how long each frame is.

use anyhow::Result;

use super::session::Session;
use super::{Stage, signals};
use crate::base::FixedStep;
use crate::input::Action;

/// Whether the game goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Flow {
    Continue,
    Stop,
}

pub struct Game {
    pub session: Session,
    pub stage: Stage,
    /// Seconds that a script wants the next frame to take.
    pub hitch: Option<f64>,
    /// Counts the sessions that it has had, since what a script waits for ends with one.
    pub sessions: u32,
    step: FixedStep,
    /// The simulated time that animation has reached.
    shown_seconds: f64,
}

impl Game {
    pub fn new(session: Session, stage: Stage) -> Self {
        Self {
            shown_seconds: session.seconds(1.0),
            session,
            stage,
            hitch: None,
            sessions: 0,
            step: FixedStep::default(),
        }
    }

    pub fn replace_session(&mut self, session: Session) {
        self.shown_seconds = session.seconds(1.0);
        self.session = session;
        self.sessions += 1;
        self.stage.forget();
    }

    /// Runs the ticks that a frame of `seconds` is due. `scripts` gets a turn before and after each,
    /// which is what makes a script's outcome the same at any frame rate.
    pub fn frame(
        &mut self,
        seconds: f64,
        mut scripts: impl FnMut(&mut Self) -> Result<Flow>,
    ) -> Result<Flow> {
        let Session { seats, settings, .. } = &mut self.session;
        for seat in seats {
            seat.hold_stick(seconds as f32, settings);
            seat.client.begin_frame();
        }
        let mut due = self.step.advance(seconds);
        while !signals::ask_to_quit() && scripts(self)? == Flow::Continue {
            if due == 0 {
                self.stage.end_ticks(&self.session);
                self.animate(self.blend());
                return Ok(Flow::Continue);
            }
            if self.stage.shows_menu() {
                for seat in self.session.seats.iter_mut() {
                    seat.controls.unlatch(Action::Perspective);
                }
            }
            self.session.tick(|step| self.stage.show_progress(step))?;
            self.stage.witness(&self.session);
            due -= 1;
        }
        Ok(Flow::Stop)
    }

    /// How far the present frame lies between the last two ticks.
    pub fn blend(&self) -> f32 {
        self.step.blend()
    }

    /// Brings cameras and animation up to `blend`. They never run backward.
    pub fn animate(&mut self, blend: f32) {
        let now = self.session.seconds(blend).max(self.shown_seconds);
        let seconds = (now - std::mem::replace(&mut self.shown_seconds, now)) as f32;
        let Session { seats, settings, .. } = &mut self.session;
        for seat in seats.iter_mut() {
            seat.advance_camera(blend, settings);
        }
        self.stage.advance(seconds, blend, &self.session);
    }
}
