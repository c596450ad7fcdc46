mod free;
mod on_foot;
mod shake;

use glam::Vec3;

use super::{CameraDirector, CameraSubject, CameraTool, CameraView};
use crate::base::{TICK_SECONDS, Tick, ViewAngles, ViewDelta, seconds_to_ticks};
use crate::settings::Settings;
use crate::sim::testing::{PawnFixture, tapping};
use crate::sim::{
    CommandButton, GameEvent, InterpolatedPawn, PermissionSet, PlayerCommand, PlayerGear,
};

/// A pawn and its cameras, run as a session runs them.
struct CameraFixture {
    bench: PawnFixture,
    director: CameraDirector,
    settings: Settings,
    permissions: PermissionSet,
    input_look: ViewAngles,
    tick: Tick,
}

impl CameraFixture {
    fn on(bench: PawnFixture) -> Self {
        let mut fixture = Self {
            bench,
            director: CameraDirector::default(),
            settings: Settings::default(),
            permissions: PermissionSet::ALL,
            input_look: ViewAngles::NORTH,
            tick: Tick(0),
        };
        fixture.run(TICK_SECONDS, PlayerCommand::IDLE);
        fixture
    }

    fn new() -> Self {
        Self::on(PawnFixture::empty())
    }

    fn in_third_person(mut self) -> Self {
        self.run(TICK_SECONDS, tapping(CommandButton::Perspective));
        self
    }

    fn with_director<T>(
        &mut self,
        work: impl FnOnce(&mut CameraDirector, &CameraSubject, f64) -> T,
    ) -> T {
        let pawn = &self.bench.pawn;
        let step_context = self.bench.step_context();
        let subject = CameraSubject {
            step_context,
            pawn,
            gear: &PlayerGear::default(),
            permissions: self.permissions,
            settings: &self.settings,
            interpolated: InterpolatedPawn::between(pawn, pawn, 1.0),
            input_look: self.input_look,
            tick: self.tick,
            blend: 1.0,
        };
        work(&mut self.director, &subject, f64::from(self.tick.0) / 60.0)
    }

    fn view(&mut self) -> CameraView {
        self.with_director(|director, subject, _| director.view(subject))
    }

    /// Runs `command` on every tick, with the fixture's own look angles.
    fn run(&mut self, seconds: f32, command: PlayerCommand) -> CameraView {
        for _ in 0..seconds_to_ticks(seconds) {
            let command = self.director.filter_command(
                PlayerCommand { look: self.input_look, ..command },
                &self.bench.pawn,
            );
            self.input_look = command.look;
            self.tick = self.tick.after(1);
            self.bench.tick(command);
            self.with_director(|director, subject, now| director.update(now, subject));
        }
        self.view()
    }

    fn on_event(&mut self, event: &GameEvent) -> CameraView {
        self.with_director(|director, subject, now| director.on_event(event, now, subject));
        self.view()
    }

    fn turn(&mut self, right: f32, down: f32) -> CameraView {
        let turn = self.with_director(|director, subject, _| {
            director.apply_look_input(ViewDelta::new(right, down), subject)
        });
        self.input_look = self.input_look + turn;
        self.view()
    }

    fn toggle(&mut self, tool: CameraTool) {
        self.with_director(|director, subject, _| {
            director.set_tool(tool, !director.tools().has(tool), subject)
        })
        .unwrap();
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 2e-3), "{found} is not {expected}");
}
