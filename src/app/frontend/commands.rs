//! Handles the console's commands for the renderer and the UI.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::Frontend;
use crate::app::session::GameSession;
use crate::base::text;
use crate::base::trace::{self, SpanKind};
use crate::console::{FreezeMode, FrontendCommand};
use crate::profile::{
    EffectPoolStats, FramePacingLimits, Hitch, PassSample, RecorderState, WARMUP_PASS,
};
use crate::render::GpuQueryLevel;
use crate::ui::menu::MenuPage;

#[derive(Serialize)]
struct PassesJson {
    passes: Vec<PassSample>,
    /// The unseen passes that ran before this frame, if any did.
    warmup: Option<PassSample>,
    pipelines_made: usize,
    resources_made: u32,
    pools: Vec<EffectPoolStats>,
    gpu_bytes: u64,
    resident_bytes: Option<usize>,
}

#[derive(Serialize)]
struct HitchesJson {
    frames: usize,
    hitches: Vec<Hitch>,
}

impl Frontend {
    /// Returns what the command prints.
    pub fn run_command(
        &mut self,
        command: &FrontendCommand,
        seat: usize,
        session: &GameSession,
    ) -> Result<Option<String>> {
        match command {
            FrontendCommand::Show(panel, on) => self.ui.show(*panel, *on),
            FrontendCommand::Screenshot(path) => self.screenshot(Path::new(path), session)?,
            FrontendCommand::Inventory(is_open) => {
                self.sync_players(session);
                let client = &session.players.get(seat).context("that player has left")?.client;
                self.ui.huds[seat].inventory.set_open(*is_open, client);
            }
            FrontendCommand::Passes => return self.passes_json(session).map(Some),
            FrontendCommand::Menu(name) if name == "off" => self.ui.menu.reset_to(None),
            FrontendCommand::Menu(name) => {
                let page = MenuPage::named(&session.settings).find(|page| page.name() == name);
                let unknown = || {
                    text::unknown(
                        "page",
                        name,
                        MenuPage::named(&session.settings).map(|page| page.name()),
                    )
                };
                self.ui.menu.reset_to(Some(page.ok_or_else(unknown)?));
                self.list_worlds();
                self.list_tiers();
                self.update_menu_state(session);
            }
            FrontendCommand::LoseGpu => self.renderer(session)?.gpu.simulate_device_loss(),
            FrontendCommand::Freeze(mode) => self.ui.profiler.recorder.set_state(match mode {
                FreezeMode::Off => RecorderState::Running,
                FreezeMode::On => RecorderState::Frozen,
                FreezeMode::Spike => RecorderState::Armed,
            }),
            FrontendCommand::KeepRecording => self.keep_recording(session)?,
            FrontendCommand::ListHitches => return self.hitches_json().map(Some),
            FrontendCommand::PickFrame(choice) => self.pick_frame(*choice)?,
            FrontendCommand::SaveView(path) => self.save_view(path.as_deref(), session)?,
            FrontendCommand::FrameGraph => return self.frame_graph(session).map(Some),
            FrontendCommand::PickTexture { pass, resource, texel } => {
                return self.pick_texture([pass, resource], *texel, session).map(Some);
            }
            FrontendCommand::PickModel(pixel) => return self.pick_model(*pixel, session).map(Some),
            FrontendCommand::ReloadShaders => {
                let changed = self.reload_shaders(session)?;
                return Ok(Some(serde_json::json!({ "changed": changed }).to_string()));
            }
            FrontendCommand::View(name) => {
                if self.surface.is_none() {
                    let _span = trace::span(SpanKind::Readback);
                    let sample = self.draw_off_screen(session, 1.0)?;
                    self.ui.profiler.record_pass_names(&sample);
                }
                self.ui.profiler.set_view(name)?;
            }
            FrontendCommand::Capture(true) => self.start_capture(),
            FrontendCommand::Capture(false) => self.finish_capture(session)?,
        }
        Ok(None)
    }

    /// A hitch's `frame` counts back from the newest, as `pick_frame` does.
    fn hitches_json(&mut self) -> Result<String> {
        let recorder = &mut self.ui.profiler.recorder;
        recorder.find_hitches();
        let frames = recorder.frames().len();
        let counted_back =
            |(index, hitch): (usize, &Hitch)| Hitch { frame: frames - 1 - index, ..hitch.clone() };
        let hitches: Vec<Hitch> = recorder.hitches().map(counted_back).collect();
        Ok(serde_json::to_string(&HitchesJson { frames, hitches })?)
    }

    fn passes_json(&mut self, session: &GameSession) -> Result<String> {
        let _span = trace::span(SpanKind::Readback);
        let sample = self.draw_with_queries(session, 1.0, GpuQueryLevel::TimesAndCounts)?;
        let pipelines_made = self.renderer(session)?.pipelines_built();
        let (warmup, passes): (Vec<_>, _) =
            sample.passes.iter().cloned().partition(|pass| pass.name == WARMUP_PASS);
        let pools = self.pool_stats(session);
        let json = serde_json::to_string(&PassesJson {
            passes,
            warmup: warmup.into_iter().next(),
            pipelines_made,
            resources_made: self.renderer(session)?.resources_created(),
            pools,
            gpu_bytes: self.renderer(session)?.memory().bytes(),
            resident_bytes: crate::profile::resident_bytes(),
        })?;
        if self.surface.is_none() {
            self.record_sample(sample, session, FramePacingLimits::default());
        }
        Ok(json)
    }
}
