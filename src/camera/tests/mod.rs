mod free;
mod jolts;
mod on_foot;

use glam::Vec3;

use super::{Director, Perspective, Subject, Tool};
use crate::base::{Look, TICK_SECONDS, Tick, Turn, ticks_in};
use crate::settings::Settings;
use crate::sim::testing::{Bench, tapping};
use crate::sim::{Button, Command, Event, Kit, Permissions, Stride};

/// A pawn and its cameras, run as a session runs them.
struct Set {
    bench: Bench,
    director: Director,
    settings: Settings,
    permissions: Permissions,
    hand: Look,
    tick: Tick,
}

impl Set {
    fn on(bench: Bench) -> Self {
        let (director, settings) = Default::default();
        let mut set = Self {
            bench,
            director,
            settings,
            permissions: Permissions::ALL,
            hand: Look::NORTH,
            tick: Tick(0),
        };
        set.run(TICK_SECONDS, Command::IDLE);
        set
    }

    fn new() -> Self {
        Self::on(Bench::empty())
    }

    fn in_third_person(mut self) -> Self {
        self.run(TICK_SECONDS, tapping(Button::Perspective));
        self
    }

    fn direct<T>(&mut self, work: impl FnOnce(&mut Director, &Subject, f64) -> T) -> T {
        let pawn = &self.bench.pawn;
        let around = self.bench.surroundings();
        let subject = Subject {
            around,
            pawn,
            kit: &Kit::default(),
            permissions: self.permissions,
            settings: &self.settings,
            stride: Stride::between(pawn, pawn, 1.0),
            hand: self.hand,
            tick: self.tick,
            blend: 1.0,
        };
        work(&mut self.director, &subject, f64::from(self.tick.0) / 60.0)
    }

    fn view(&mut self) -> Perspective {
        self.direct(|director, subject, _| director.perspective(subject))
    }

    /// With the set's own angles.
    fn run(&mut self, seconds: f32, command: Command) -> Perspective {
        for _ in 0..ticks_in(seconds) {
            let command =
                self.director.share(Command { look: self.hand, ..command }, &self.bench.pawn);
            self.hand = command.look;
            self.tick = self.tick.after(1);
            self.bench.tick(command);
            self.direct(|director, subject, now| director.advance(now, subject));
        }
        self.view()
    }

    fn witness(&mut self, event: &Event) -> Perspective {
        self.direct(|director, subject, now| director.witness(event, now, subject));
        self.view()
    }

    fn turn(&mut self, right: f32, down: f32) -> Perspective {
        let turn =
            self.direct(|director, subject, _| director.turn(Turn::new(right, down), subject));
        self.hand = self.hand + turn;
        self.view()
    }

    fn flip(&mut self, tool: Tool) {
        self.direct(|director, subject, _| {
            director.switch(tool, !director.tools().has(tool), subject)
        })
        .unwrap();
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 2e-3), "{found} is not {expected}");
}
