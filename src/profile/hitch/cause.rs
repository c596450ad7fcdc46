//! Shares a hitch's excess time out among its possible causes. The one with the most is named.

use std::collections::VecDeque;

use serde::Serialize;
use strum::{Display, EnumCount, VariantArray};

use super::frame_parts::{
    gpu_ms, own_time, stage_time_outside_spans, time_unaccounted, waiting_ms,
};
use super::{Neighbours, TimeGrowth};
use crate::base::trace::SpanKind;
use crate::profile::{CpuFrameStage, FrameSample, RebuildReason};

/// In a window, the CPU feels a slow frame of the GPU's up to this many frames later.
const MAX_GPU_LAG: usize = 3;
/// A pass has more to do if its triangles or its pixels have grown by this factor.
const MORE_WORK: f32 = 1.15;
/// Passes that take under this share of the GPU's time are too short to tell a common slowdown by.
const MIN_TELLING_SHARE: f32 = 0.04;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Display, EnumCount, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum HitchCause {
    Cascade,
    Resolution,
    Streaming,
    Tick,
    Save,
    ShaderReload,
    Driver,
    Loading,
    Settings,
    Readback,
    /// A pass had more triangles to draw, or does not usually run.
    Geometry,
    /// A pass took longer over the same work.
    Gpu,
    Cpu,
    /// The machine was busy with something else.
    System,
}

impl HitchCause {
    /// A cause could be noise if only times point to it, with no count or event to confirm it.
    pub(super) fn could_be_noise(self) -> bool {
        matches!(self, Self::Tick | Self::Driver | Self::Gpu | Self::Cpu | Self::System)
    }
}

impl From<RebuildReason> for HitchCause {
    fn from(reason: RebuildReason) -> Self {
        match reason {
            RebuildReason::Loading => Self::Loading,
            RebuildReason::ShaderReload => Self::ShaderReload,
            RebuildReason::Resolution => Self::Resolution,
            RebuildReason::Settings => Self::Settings,
        }
    }
}

/// Some of the excess, with what it is put down to.
struct Suspect {
    cause: HitchCause,
    ms: f32,
    detail: String,
}

pub(super) struct HitchEvidence<'a> {
    frame: &'a FrameSample,
    /// The frame whose GPU work this one waited for.
    gpu_frame: &'a FrameSample,
    neighbours: &'a Neighbours<'a>,
    pub passes: Vec<TimeGrowth>,
}

impl<'a> HitchEvidence<'a> {
    pub fn gather(
        frames: &'a VecDeque<FrameSample>,
        index: usize,
        neighbours: &'a Neighbours<'a>,
    ) -> Self {
        let frame = &frames[index];
        let excess = |frame, measure| neighbours.growth("", frame, measure).excess_ms();
        let waited_ms = excess(frame, waiting_ms as fn(&FrameSample) -> f32);
        let overlaps = frame.stages.get(CpuFrameStage::Wait) == 0.0;
        let earlier = frames.range(index.saturating_sub(MAX_GPU_LAG)..=index);
        let slowest = earlier.max_by(|a, b| gpu_ms(a).total_cmp(&gpu_ms(b))).unwrap_or(frame);
        let has_waited = waited_ms > excess(frame, |frame| frame.frame_ms) / 2.0;
        let gpu_frame = if overlaps && has_waited { slowest } else { frame };
        let passes = gpu_frame.passes.iter().map(|it| neighbours.pass_growth(it.name, gpu_frame));
        Self { frame, gpu_frame, neighbours, passes: passes.collect() }
    }

    fn excess(&self, frame: &FrameSample, measure: impl Fn(&FrameSample) -> f32) -> f32 {
        self.neighbours.growth("", frame, measure).excess_ms().max(0.0)
    }

    fn span_growth(&self, kind: SpanKind) -> TimeGrowth {
        self.neighbours.growth(kind.into(), self.frame, |frame| own_time(frame, kind))
    }

    fn stage_growth(&self, stage: CpuFrameStage) -> TimeGrowth {
        self.neighbours
            .growth(stage.into(), self.frame, |frame| stage_time_outside_spans(frame, stage))
    }

    /// Lists the frame thread's spans and stages. Waiting that the GPU's passes explain is left out.
    pub fn cpu_parts(&self) -> Vec<TimeGrowth> {
        let is_explained = self.unexplained_wait() < self.excess(self.frame, waiting_ms) / 2.0;
        let stages = CpuFrameStage::VARIANTS.iter().filter(|it| !(it.is_waiting() && is_explained));
        let spans = SpanKind::VARIANTS.iter().map(|kind| self.span_growth(*kind));
        spans.chain(stages.map(|stage| self.stage_growth(*stage))).collect()
    }

    pub fn verdict(&self) -> (HitchCause, String) {
        if let Some(reason) = self.frame.events.rebuild.or(self.gpu_frame.events.rebuild) {
            return (reason.into(), rebuild_detail(reason).to_owned());
        }
        let mut suspects = self.cpu_suspects();
        suspects.extend(self.gpu_suspects());
        suspects.extend(self.idle_suspects());
        let mut totals = [0.0; HitchCause::COUNT];
        for suspect in &suspects {
            totals[suspect.cause as usize] += suspect.ms;
        }
        let weight = |suspect: &Suspect| (totals[suspect.cause as usize], suspect.ms);
        let heaviest =
            suspects.into_iter().reduce(|a, b| if weight(&b) > weight(&a) { b } else { a });
        heaviest.map_or((HitchCause::System, String::new()), |it| (it.cause, it.detail))
    }

    fn cpu_suspects(&self) -> Vec<Suspect> {
        let work_ms = self.excess(self.frame, FrameSample::cpu_ms);
        let stalled = |frame: &FrameSample| frame.running_ms.map_or(0.0, |ms| frame.cpu_ms() - ms);
        let stalled_ms = self.excess(self.frame, stalled).min(work_ms);
        let mut suspects = Vec::new();
        let mut left_ms = work_ms;
        // Some spans block on the disk or the GPU, which is their own doing and not the system's.
        let mut blocked_ms = 0.0;
        for &kind in SpanKind::VARIANTS {
            let Some((cause, what)) = span_cause(kind) else { continue };
            let growth = self.span_growth(kind);
            let mut ms = growth.excess_ms().max(0.0);
            left_ms -= ms;
            if matches!(cause, HitchCause::Tick | HitchCause::Streaming) {
                ms = (ms - stalled_ms).max(0.0);
            } else {
                blocked_ms += ms;
            }
            suspects.push(Suspect { cause, ms, detail: took(what, growth) });
        }
        let stalled_ms = (stalled_ms - blocked_ms).max(0.0);
        let detail = format!("The system did not run the game's thread for {stalled_ms:.1} ms.");
        suspects.push(Suspect { cause: HitchCause::System, ms: stalled_ms, detail });
        suspects.push(self.stage_suspect((left_ms - stalled_ms).max(0.0)));
        suspects
    }

    /// `ms` is the work that no span explains.
    fn stage_suspect(&self, ms: f32) -> Suspect {
        if let Some(detail) = creation_detail(self.frame) {
            return Suspect { cause: HitchCause::Driver, ms, detail };
        }
        let batches = self.frame.events.batches_added;
        if batches > 0 {
            let detail = format!("{batches} batches of meshes came into the scene.");
            return Suspect { cause: HitchCause::Streaming, ms, detail };
        }
        let working = CpuFrameStage::VARIANTS.iter().filter(|stage| !stage.is_waiting());
        let grown = working.map(|stage| self.stage_growth(*stage));
        let most = grown.max_by(|a, b| a.excess_ms().total_cmp(&b.excess_ms()));
        let detail = most.map(|it| took(&format!("The CPU's `{}` stage", it.name), it));
        Suspect { cause: HitchCause::Cpu, ms, detail: detail.unwrap_or_default() }
    }

    fn gpu_suspects(&self) -> Vec<Suspect> {
        let slowdown = self.common_slowdown();
        let mut suspects = Vec::new();
        for &growth in &self.passes {
            let common_ms = growth.usual_ms * (slowdown - 1.0);
            let (cause, detail) = self.pass_cause(growth);
            suspects.push(Suspect { cause, ms: (growth.excess_ms() - common_ms).max(0.0), detail });
        }
        let ms = (slowdown - 1.0) * self.neighbours.median(gpu_ms);
        let detail = format!("Most passes took {slowdown:.1} times as long over the same work.");
        suspects.push(Suspect { cause: HitchCause::System, ms, detail });
        suspects
    }

    /// Returns the factor by which most passes slowed, as they do when the GPU is shared or throttled.
    fn common_slowdown(&self) -> f32 {
        let least_ms = MIN_TELLING_SHARE * self.neighbours.median(gpu_ms);
        let telling = self.passes.iter().filter(|pass| pass.usual_ms > least_ms);
        let unchanged = telling.filter(|pass| self.pass_cause(**pass).0 == HitchCause::Gpu);
        let mut ratios: Vec<f32> = unchanged.map(|pass| pass.ms / pass.usual_ms).collect();
        ratios.sort_by(f32::total_cmp);
        if ratios.len() < 2 { 1.0 } else { ratios[(ratios.len() - 1) / 2].max(1.0) }
    }

    fn pass_cause(&self, growth: TimeGrowth) -> (HitchCause, String) {
        let name = growth.name;
        let triangles =
            |frame: &FrameSample| frame.pass(name).map_or(0.0, |it| it.triangles as f32);
        let pixels = |frame: &FrameSample| {
            frame.pass(name).map_or(0.0, |it| it.size[0] as f32 * it.size[1] as f32)
        };
        let [drawn, usually_drawn] = [triangles(self.gpu_frame), self.neighbours.median(triangles)];
        let [area, usual_area] = [pixels(self.gpu_frame), self.neighbours.median(pixels)];
        let drew = format!("`{name}` drew {drawn} triangles, and usually draws {usually_drawn}.");
        if usual_area > 0.0 && area > MORE_WORK * usual_area {
            let detail = format!("`{name}` drew {area} pixels, and usually draws {usual_area}.");
            (HitchCause::Resolution, detail)
        } else if drawn > MORE_WORK * usually_drawn && self.gpu_frame.events.batches_added > 0 {
            (HitchCause::Streaming, format!("Built pieces came into the scene: {drew}"))
        } else if drawn > MORE_WORK * usually_drawn && name.starts_with("shadow/") {
            (HitchCause::Cascade, format!("A cascade was drawn again: {drew}"))
        } else if let Some(detail) = creation_detail(self.gpu_frame) {
            (HitchCause::Driver, detail)
        } else if drawn > MORE_WORK * usually_drawn {
            (if name == "icons" { HitchCause::Streaming } else { HitchCause::Geometry }, drew)
        } else {
            (HitchCause::Gpu, took(&format!("With no more to draw, `{name}`"), growth))
        }
    }

    /// Returns the wait for the driver that no growth of a pass explains.
    fn unexplained_wait(&self) -> f32 {
        let passes_ms: f32 = self.passes.iter().map(|pass| pass.excess_ms().max(0.0)).sum();
        (self.excess(self.frame, waiting_ms) - passes_ms).max(0.0)
    }

    /// Blames the time in which neither side did the game's work.
    fn idle_suspects(&self) -> Vec<Suspect> {
        // Work that has just missed a refresh or a cap is followed by a wait that is nobody's fault.
        let usual_ms = self.neighbours.median(|frame| frame.frame_ms);
        let busy = |frame: &FrameSample| frame.cpu_ms().max(gpu_ms(frame));
        let has_missed = self.neighbours.median(busy) < 0.9 * usual_ms
            && self.frame.cpu_ms().max(gpu_ms(self.gpu_frame)) > usual_ms
            && self.frame.stages.get(CpuFrameStage::Wait) == 0.0;
        if has_missed {
            return Vec::new();
        }
        let waited_ms = self.unexplained_wait();
        let waited =
            format!("The driver held the frame for {waited_ms:.1} ms that no pass explains.");
        let outside_ms = self.excess(self.frame, time_unaccounted);
        let slept =
            format!("{outside_ms:.1} ms passed outside the game's work, between two frames.");
        vec![
            Suspect { cause: HitchCause::Driver, ms: waited_ms, detail: waited },
            Suspect { cause: HitchCause::System, ms: outside_ms, detail: slept },
        ]
    }
}

/// Returns `None` for the kinds of span that other threads run.
fn span_cause(kind: SpanKind) -> Option<(HitchCause, &'static str)> {
    Some(match kind {
        SpanKind::Tick => (HitchCause::Tick, "The client's ticks"),
        SpanKind::ServerTick => (HitchCause::Tick, "The server's ticks"),
        SpanKind::Streaming => (HitchCause::Streaming, "Taking in built pieces"),
        SpanKind::Save => (HitchCause::Save, "Saving"),
        SpanKind::Loading => (HitchCause::Loading, "Loading"),
        SpanKind::ShaderReload => (HitchCause::ShaderReload, "Reloading the shaders"),
        SpanKind::Readback => (HitchCause::Readback, "Reading a picture back"),
        SpanKind::Export | SpanKind::Packets | SpanKind::Mix | SpanKind::Plugin | SpanKind::Log => {
            return None;
        }
    })
}

fn took(subject: &str, growth: TimeGrowth) -> String {
    format!("{subject} took {:.1} ms, against a usual {:.1}.", growth.ms, growth.usual_ms)
}

fn creation_detail(frame: &FrameSample) -> Option<String> {
    match (frame.events.pipelines_built, frame.events.resources_made) {
        (0, 0) => None,
        (0, made) => Some(format!("The driver made {made} textures, buffers or bind groups.")),
        (built, _) => Some(format!("The driver compiled {built} pipelines.")),
    }
}

fn rebuild_detail(reason: RebuildReason) -> &'static str {
    match reason {
        RebuildReason::Loading => "A map was loaded, and the pipelines were warmed up.",
        RebuildReason::ShaderReload => "The shaders were reloaded, and every pipeline was rebuilt.",
        RebuildReason::Resolution => "The resolution changed, and the render targets were remade.",
        RebuildReason::Settings => {
            "A graphics setting changed, and the render targets were remade."
        }
    }
}
