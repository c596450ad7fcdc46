//! The CPU's stages of a frame, one at a time, for `benches/frame.rs`.

use anyhow::Result;

use crate::app::frontend::frame_context;
use crate::app::game::Game;
use crate::app::profiling::scripted_game::ScriptedGame;
use crate::app::{LaunchOptions, profiling};
use crate::base::trace::{self, SpanKind};
use crate::profile::{FrameSample, FrameStart, PassSample};
use crate::render::{Frame, RenderDryRun, Size, Strategy};
use crate::scene::{FrameBuilder, ModelCatalog};
use crate::sim::GameMode;

const SIZE: Size = [1920, 1080];

pub(super) fn bench_launch_options() -> LaunchOptions {
    LaunchOptions {
        world: None,
        saves_survival: false,
        mode: GameMode::Range,
        map: None,
        is_backdrop: true,
        rules: Default::default(),
        overridden_rules: Vec::new(),
        multiplayer: Default::default(),
        seed: 0,
        size: SIZE,
        adapter: None,
        data_dir: None,
        tier: None,
        safe_mode: false,
        overrides: Vec::new(),
        source: None,
        is_quiet: true,
    }
}

/// A profiling scenario on `high`, whose frames are built, planned and culled with no GPU.
pub struct FrameBench {
    scripted: ScriptedGame,
    catalog: ModelCatalog,
    scene: FrameBuilder,
    frame: Frame,
    renderer: RenderDryRun,
    spare_sample: Option<FrameSample>,
}

impl FrameBench {
    pub fn new(scenario: &str, is_software: bool) -> Result<Self> {
        let strategy = if is_software { Strategy::Software } else { Strategy::Gpu };
        let scripted = profiling::scenarios::start_scenario(&bench_launch_options(), scenario)?;
        let game = &scripted.game;
        let client = game.session.client();
        let (catalog, scenery) = ModelCatalog::new(client.content.clone(), &client.space.layout);
        let renderer = RenderDryRun::new(&scenery, game.session.settings.graphics, strategy);
        Ok(Self {
            scripted,
            catalog,
            scene: FrameBuilder::default(),
            frame: Frame { size: SIZE, viewports: vec![Default::default()], ..Frame::default() },
            renderer,
            spare_sample: None,
        })
    }

    /// Returns the number of the entities' instances.
    pub fn build_frame(&mut self) -> usize {
        self.scene.build_frame(
            &frame_context(&self.scripted.game.session, 0, 1.0),
            &self.catalog,
            SIZE,
            &mut self.frame.viewports[0],
        );
        self.frame.viewports[0].entities.instances().len()
    }

    /// Declares, culls and plans the frame, and returns the number of instances that the CPU has batched.
    pub fn plan(&mut self) -> Result<usize> {
        self.renderer.plan(&self.frame)
    }

    /// Does all that the flight recorder adds to a frame with one tick, at 240 frames a second.
    pub fn record_frame(&mut self) {
        const PASSES: usize = 16;
        let Game { session, frontend, .. } = &mut self.scripted.game;
        let start = FrameStart::now();
        drop([SpanKind::Tick, SpanKind::ServerTick].map(trace::span));
        let mut sample = self.spare_sample.take().unwrap_or_default().emptied();
        sample.frame_ms = 1000.0 / 240.0;
        sample
            .passes
            .resize(PASSES, PassSample { name: "world", size: SIZE, ..Default::default() });
        sample.view = Some(frontend.view_recorder.view(session, 1.0, SIZE));
        start.finish(&mut sample);
        frontend.ui.profiler.record(sample, |dropped| self.spare_sample = Some(dropped));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::app::{ConsoleScript, runner};
    use crate::base::TICK_SECONDS;
    use crate::input::InputAction;

    use crate::ui::{HudViewport, ThumbnailPainter};

    #[test]
    fn after_its_first_a_frame_allocates_nothing_to_be_built_planned_and_culled() {
        const FRAMES: u16 = 40;
        let cases = [
            ("scope-dual", false),
            ("scope-single", true),
            ("nightvision", true),
            ("island", true),
            ("walk", false),
            ("walk", true),
        ];
        for (scenario, is_software) in cases {
            let mut bench = FrameBench::new(scenario, is_software).unwrap();
            for frame in 0..FRAMES {
                bench.scripted.step(f32::from(frame) / f32::from(FRAMES)).unwrap();
                let mut counts = [0; 2];
                let allocations = allocation_counter::measure(|| {
                    counts = [bench.build_frame(), bench.plan().unwrap()];
                });
                assert!(counts.iter().all(|count| *count > 2), "{scenario}: {counts:?}");
                assert!(
                    frame == 0 || allocations.count_total == 0,
                    "{scenario}, frame {frame}: {allocations:?}"
                );
            }
        }
    }

    #[test]
    fn with_no_menu_open_the_frontend_advances_without_allocating() {
        let Game { session, frontend, .. } =
            &mut FrameBench::new("walk", false).unwrap().scripted.game;
        let advanced = allocation_counter::measure(|| frontend.advance(TICK_SECONDS, 1.0, session));
        assert_eq!(advanced.count_total, 0);
    }

    #[test]
    fn a_full_flight_recorder_allocates_nothing() {
        let mut bench = FrameBench::new("walk", false).unwrap();
        let mut record = |seconds: usize| (0..240 * seconds).for_each(|_| bench.record_frame());
        record(31);
        assert_eq!(allocation_counter::measure(|| record(2)).count_total, 0);
    }

    #[test]
    fn a_split_screens_sample_takes_the_memory_of_one_that_the_profiler_has_dropped() {
        // No list would grow to this capacity by itself.
        const MARKED_CAPACITY: usize = 1234;
        let mut launch = LaunchOptions { adapter: Some("noop".into()), ..bench_launch_options() };
        launch.multiplayer.extra_players = 3;
        let mut game =
            profiling::scenarios::start_with_script(&launch, "split", "wait 1").unwrap().game;
        let Game { session, frontend, .. } = &mut game;
        frontend.draw_off_screen(session, 1.0).unwrap();
        for _ in 0..200 {
            let old = FrameSample {
                frame_ms: 1000.0,
                passes: Vec::with_capacity(MARKED_CAPACITY),
                ..Default::default()
            };
            frontend.record_sample(old, session, Default::default());
        }
        let passes = frontend.draw_off_screen(session, 1.0).unwrap().passes;
        assert!(passes.iter().any(|pass| pass.name == "world/player4"));
        assert_eq!(passes.capacity(), MARKED_CAPACITY);
    }

    /// Returns the allocations that drawing the HUD makes, and those that egui needs for what it drew.
    fn hud_allocations(bench: &mut FrameBench) -> (u64, u64) {
        let Game { session, frontend, .. } = &mut bench.scripted.game;
        let area = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0));
        let context = frame_context(session, 0, 1.0);
        let viewports =
            [HudViewport { context, area, wants_scoreboard: false, wants_range_card: false }];
        let thumbnails = ThumbnailPainter::new(&bench.catalog, Default::default());
        let input = egui::RawInput { screen_rect: Some(area), ..Default::default() };
        let (mut made, mut per_label) = (0, 0);
        let output = frontend.egui.run_pass(input, |egui| {
            made = allocation_counter::measure(|| frontend.ui.draw(egui, &viewports, &thumbnails))
                .count_total;
            let (painter, font) = (egui.debug_painter(), egui::FontId::default());
            let lay_out = || drop(painter.layout_no_wrap("it".into(), font, egui::Color32::RED));
            per_label = allocation_counter::measure(lay_out).count_total;
        });
        let needed = output.shapes.iter().map(|clipped| match &clipped.shape {
            egui::Shape::Text(text) if text.override_text_color.is_none() => per_label,
            egui::Shape::Path(_) => 1,
            _ => 0,
        });
        (made, needed.sum())
    }

    #[test]
    fn a_steady_hud_allocates_only_what_egui_takes_for_each_label_and_path() {
        let cases = [
            ("range", "tap fire\nwait 5"),
            ("range", "give wood_wall\nequip wood_wall\nwait 5"),
            ("range", "spawn truck 0 0 -4\nwait 1\nlook 0 100\ntap use\nwait 5"),
            ("range", "mode skirmish\nwait 4"),
            ("range", "mode course\nwait 3"),
            ("scope-dual", "wait 3"),
            ("nightvision", "wait 3"),
            ("walk", "release forward\nwait 12"),
        ];
        for (scenario, lines) in cases {
            let mut bench = FrameBench::new(scenario, false).unwrap();
            let script = ConsoleScript::from_text("case", &format!("hud on\nguide on\n{lines}"));
            runner::run_to_end(&mut bench.scripted.game, script, 60.0, |_| Ok(())).unwrap();
            // The first frames fill egui's caches.
            let [.., (made, needed)] = [(); 3].map(|()| hud_allocations(&mut bench));
            assert!(needed > 0 && made <= needed, "{scenario}, {lines}: {made} for {needed}");
        }
    }

    #[test]
    fn sustained_fire_allocates_nothing_from_its_events_to_the_sprites_that_are_drawn() {
        let mut bench = FrameBench::new("range", false).unwrap();
        for gun in ["machine_gun", "shotgun"] {
            let script = ConsoleScript::from_text("arming", &format!("give {gun}\nequip {gun}"));
            runner::run_to_end(&mut bench.scripted.game, script, 60.0, |_| Ok(())).unwrap();
            bench.build_frame();
            bench.plan().unwrap();
            let mut max_sprites = 0;
            for _ in 0..1200 {
                let FrameBench {
                    scripted: ScriptedGame { game: Game { session, .. }, .. },
                    scene,
                    ..
                } = &mut bench;
                let player = &mut session.players[0];
                player.controls.latch(InputAction::Fire);
                player
                    .controls
                    .face(crate::base::ViewAngles { yaw: 0.0, pitch: 100.0 }, player.client.pawn());
                session.tick(|_| ()).unwrap();
                let events = &session.players[0].events;
                let shown = allocation_counter::measure(|| {
                    // Eight times over, as if from eight players, so that the pools overflow.
                    let repeated = events.iter().cycle().take(8 * events.len());
                    for event in repeated {
                        scene.on_event(event, &frame_context(session, 0, 1.0));
                    }
                    scene.update(TICK_SECONDS, &frame_context(session, 0, 1.0));
                });
                let drawn = allocation_counter::measure(|| {
                    bench.build_frame();
                    bench.plan().unwrap();
                });
                assert_eq!([shown.count_total, drawn.count_total], [0; 2], "{gun}");
                max_sprites = max_sprites.max(bench.frame.viewports[0].sprites.len());
            }
            assert!(max_sprites > 300, "{gun}: {max_sprites}");
        }
        assert!(
            bench
                .scene
                .pool_stats(0.0)
                .iter()
                .any(|pool| pool.name == "impacts" && pool.reused > 0)
        );
    }
}
