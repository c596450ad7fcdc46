//! The game loop's body. The window, the script runner and the profiler all share it, and decide
//! only how long each frame is.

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
    /// The time that a script's `hitch` wants the next frame to take.
    pub hitch_seconds: Option<f64>,
    /// This rises each time that the session is replaced, which ends whatever a script waits for.
    pub session_generation: u32,
    timestep: FixedTimestep,
    /// The simulated time that animation has reached.
    animated_seconds: f64,
}

impl Game {
    pub fn new(session: GameSession, frontend: Frontend) -> Self {
        Self {
            animated_seconds: session.seconds(1.0),
            session,
            frontend,
            hitch_seconds: None,
            session_generation: 0,
            timestep: FixedTimestep::default(),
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
        let GameSession { players, settings, .. } = &mut self.session;
        for player in players {
            player.apply_look_stick(seconds as f32, settings);
            player.client.begin_frame();
        }
        let mut due = self.timestep.advance(seconds);
        while !signals::is_quit_requested() && scripts(self)? == LoopControl::Continue {
            if due == 0 {
                self.frontend.end_ticks(&self.session);
                self.animate(self.blend());
                return Ok(LoopControl::Continue);
            }
            if self.frontend.shows_menu() {
                for player in self.session.players.iter_mut() {
                    player.controls.unlatch(InputAction::Perspective);
                }
            }
            self.session.tick(|step| self.frontend.show_progress(step))?;
            self.frontend.on_tick(&self.session);
            due -= 1;
        }
        Ok(LoopControl::Stop)
    }

    /// Returns how far the present frame lies between the last two ticks, from 0 to 1.
    pub fn blend(&self) -> f32 {
        self.timestep.interpolation_alpha()
    }

    /// Brings cameras and animation up to `blend`. They never run backward.
    pub fn animate(&mut self, blend: f32) {
        let now = self.session.seconds(blend).max(self.animated_seconds);
        let seconds = (now - self.animated_seconds) as f32;
        self.animated_seconds = now;
        let GameSession { players, settings, .. } = &mut self.session;
        for player in players.iter_mut() {
            player.advance_camera(blend, settings);
        }
        self.frontend.advance(seconds, blend, &self.session);
    }
}
