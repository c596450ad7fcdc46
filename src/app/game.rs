//! The game loop's body, which every host shares. A host decides only how long each frame is.

use anyhow::Result;

use super::Frontend;
use super::platform::signals;
use super::session::GameSession;
use crate::base::FixedTimestep;
use crate::input::InputAction;

/// Whether the game goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum LoopControl {
    Continue,
    Stop,
}

pub struct Game {
    pub session: GameSession,
    pub frontend: Frontend,
    /// Seconds that a script wants the next frame to take.
    pub hitch_seconds: Option<f64>,
    /// Counts the sessions that it has had, since what a script waits for ends with one.
    pub session_generation: u32,
    step: FixedTimestep,
    /// The simulated time that animation has reached.
    animated_seconds: f64,
}

impl Game {
    pub fn new(session: GameSession, stage: Frontend) -> Self {
        Self {
            animated_seconds: session.seconds(1.0),
            session,
            frontend: stage,
            hitch_seconds: None,
            session_generation: 0,
            step: FixedTimestep::default(),
        }
    }

    pub fn replace_session(&mut self, session: GameSession) {
        self.animated_seconds = session.seconds(1.0);
        self.session = session;
        self.session_generation += 1;
        self.frontend.reset();
    }

    /// Runs the ticks that a frame of `seconds` is due. `scripts` gets a turn before and after each,
    /// which is what makes a script's outcome the same at any frame rate.
    pub fn frame(
        &mut self,
        seconds: f64,
        mut scripts: impl FnMut(&mut Self) -> Result<LoopControl>,
    ) -> Result<LoopControl> {
        let GameSession { players: seats, settings, .. } = &mut self.session;
        for seat in seats {
            seat.apply_look_stick(seconds as f32, settings);
            seat.client.begin_frame();
        }
        let mut due = self.step.advance(seconds);
        while !signals::is_quit_requested() && scripts(self)? == LoopControl::Continue {
            if due == 0 {
                self.frontend.end_ticks(&self.session);
                self.animate(self.blend());
                return Ok(LoopControl::Continue);
            }
            if self.frontend.shows_menu() {
                for seat in self.session.players.iter_mut() {
                    seat.controls.unlatch(InputAction::Perspective);
                }
            }
            self.session.tick(|step| self.frontend.show_progress(step))?;
            self.frontend.on_tick(&self.session);
            due -= 1;
        }
        Ok(LoopControl::Stop)
    }

    /// How far the present frame lies between the last two ticks.
    pub fn blend(&self) -> f32 {
        self.step.interpolation_alpha()
    }

    /// Brings cameras and animation up to `blend`. They never run backward.
    pub fn animate(&mut self, blend: f32) {
        let now = self.session.seconds(blend).max(self.animated_seconds);
        let seconds = (now - std::mem::replace(&mut self.animated_seconds, now)) as f32;
        let GameSession { players: seats, settings, .. } = &mut self.session;
        for seat in seats.iter_mut() {
            seat.advance_camera(blend, settings);
        }
        self.frontend.advance(seconds, blend, &self.session);
    }
}
