use super::*;
use crate::base::Rng;
use crate::base::trace::{FRAME_THREAD, SpanKind};
use crate::profile::{CpuFrameStage, PassSample, RebuildReason, ThreadSpan};

const SPIKE: usize = 20;

/// A frame of 16 ms in a window with vsync: 3 ms of work, 8 ms on the GPU, and the rest waiting.
fn steady() -> FrameSample {
    let pass = |name, ms| PassSample {
        name,
        size: [100, 100],
        gpu_ms: Some(ms),
        triangles: 1000,
        ..Default::default()
    };
    let mut frame = FrameSample {
        frame_ms: 16.0,
        running_ms: Some(3.0),
        gpu_ms: Some(8.0),
        passes: vec![pass("shadow/1", 1.0), pass("world", 5.0), pass("tonemap", 2.0)],
        spans: vec![span(SpanKind::ServerTick, 0.1, 0.5), span(SpanKind::Tick, 0.0, 1.0)],
        ..Default::default()
    };
    frame.stages.add(CpuFrameStage::Game, 1.0);
    frame.stages.add(CpuFrameStage::Record, 2.0);
    frame.stages.add(CpuFrameStage::Acquire, 13.0);
    frame
}

fn span(kind: SpanKind, start_ms: f32, ms: f32) -> ThreadSpan {
    ThreadSpan { thread: FRAME_THREAD, kind, start_ms, ms }
}

fn delay(frame: &mut FrameSample, stage: CpuFrameStage, ms: f32) {
    frame.stages.add(stage, ms);
    frame.frame_ms += ms;
}

fn work(frame: &mut FrameSample, stage: CpuFrameStage, ms: f32) {
    delay(frame, stage, ms);
    frame.running_ms = frame.running_ms.map(|running| running + ms);
}

fn slow_pass(frame: &mut FrameSample, index: usize, ms: f32) {
    frame.passes[index].gpu_ms = frame.passes[index].gpu_ms.map(|old| old + ms);
    frame.gpu_ms = frame.gpu_ms.map(|old| old + ms);
}

/// Returns the one hitch of 40 steady frames that `plant` has changed.
fn planted(plant: impl FnOnce(&mut VecDeque<FrameSample>)) -> Hitch {
    let mut frames = VecDeque::from(vec![steady(); 40]);
    plant(&mut frames);
    let mut hitches = Hitch::find_all(&frames);
    assert_eq!(hitches.len(), 1, "{hitches:?}");
    hitches.remove(0)
}

fn cause_of(plant: impl FnOnce(&mut FrameSample)) -> HitchCause {
    planted(|frames| plant(&mut frames[SPIKE])).cause
}

#[test]
fn a_cascades_redraw_is_named_though_the_cpu_feels_it_two_frames_later() {
    let hitch = planted(|frames| {
        slow_pass(&mut frames[SPIKE], 0, 20.0);
        frames[SPIKE].passes[0].triangles = 90_000;
        delay(&mut frames[SPIKE + 2], CpuFrameStage::Acquire, 16.0);
    });
    assert_eq!((hitch.frame, hitch.frame_ms, hitch.usual_ms), (SPIKE + 2, 32.0, 16.0));
    assert_eq!(hitch.cause, HitchCause::Cascade);
    assert_eq!(hitch.passes, [TimeGrowth { name: "shadow/1", ms: 21.0, usual_ms: 1.0 }]);
    assert_eq!(hitch.spans, []);
}

#[test]
fn a_save_inside_a_tick_is_blamed_on_the_save_even_while_it_blocks() {
    let hitch = planted(|frames| {
        let frame = &mut frames[SPIKE];
        delay(frame, CpuFrameStage::Game, 30.0);
        frame.spans = vec![
            span(SpanKind::Save, 0.2, 30.0),
            span(SpanKind::ServerTick, 0.1, 30.5),
            span(SpanKind::Tick, 0.0, 31.0),
        ];
    });
    assert_eq!(hitch.cause, HitchCause::Save);
    let names: Vec<_> = hitch.spans.iter().map(|span| span.name).collect();
    assert_eq!(names, ["save"]);
}

#[test]
fn a_long_tick_is_the_ticks_fault_only_if_the_thread_was_running() {
    let long_tick = vec![span(SpanKind::ServerTick, 0.1, 20.5), span(SpanKind::Tick, 0.0, 21.0)];
    for (lengthen, cause) in
        [(work as fn(&mut FrameSample, _, _), HitchCause::Tick), (delay, HitchCause::System)]
    {
        let found = cause_of(|frame| {
            lengthen(frame, CpuFrameStage::Game, 20.0);
            frame.spans.clone_from(&long_tick);
        });
        assert_eq!(found, cause);
    }
}

#[test]
fn work_that_just_misses_a_refresh_is_blamed_and_not_the_wait_that_follows() {
    let mut frames = VecDeque::from(vec![steady(); 40]);
    for frame in &mut frames {
        frame.stages.add(CpuFrameStage::Acquire, -11.0);
        frame.stages.add(CpuFrameStage::Scene, 11.0);
        frame.running_ms = Some(14.0);
    }
    work(&mut frames[SPIKE], CpuFrameStage::Interface, 3.0);
    delay(&mut frames[SPIKE], CpuFrameStage::Acquire, 13.0);
    let hitch = Hitch::at(&frames, SPIKE).unwrap();
    assert!(hitch.cause == HitchCause::Cpu && hitch.detail.contains("`interface`"), "{hitch:?}");
}

#[test]
fn the_other_causes_are_told_apart() {
    use CpuFrameStage::{Acquire, Plan, Present, Record};
    let slowed = |frame: &mut FrameSample, index| {
        slow_pass(frame, index, 20.0);
        delay(frame, Acquire, 16.0);
    };
    assert_eq!(cause_of(|frame| delay(frame, Present, 40.0)), HitchCause::Driver);
    assert_eq!(cause_of(|frame| frame.frame_ms += 40.0), HitchCause::System);
    assert_eq!(cause_of(|frame| slowed(frame, 2)), HitchCause::Gpu);
    let all_slower = |frame: &mut FrameSample| {
        for (index, ms) in [3.0, 15.0, 6.0].into_iter().enumerate() {
            slow_pass(frame, index, ms);
        }
        delay(frame, Acquire, 16.0);
    };
    assert_eq!(cause_of(all_slower), HitchCause::System);
    let changed = |change: fn(&mut FrameSample), stage| {
        cause_of(|frame| {
            change(frame);
            if stage == Acquire { slowed(frame, 1) } else { work(frame, stage, 20.0) }
        })
    };
    assert_eq!(changed(|it| it.passes[1].triangles *= 4, Acquire), HitchCause::Geometry);
    assert_eq!(changed(|it| it.passes[1].size = [140, 140], Acquire), HitchCause::Resolution);
    assert_eq!(changed(|it| it.events.pipelines_built = 2, Record), HitchCause::Driver);
    assert_eq!(changed(|it| it.events.batches_added = 9, Plan), HitchCause::Streaming);
    let reload = |it: &mut FrameSample| it.events.rebuild = Some(RebuildReason::ShaderReload);
    assert_eq!(changed(reload, Record), HitchCause::ShaderReload);
}

#[test]
fn a_hitch_three_times_a_second_is_found_each_time_and_neither_noise_nor_a_step_is() {
    let mut rng = Rng::keyed(&[7]);
    let mut frames = VecDeque::new();
    for index in 0..600 {
        let level = if index < 310 { 16.0 } else { 40.0 };
        let spike = if index % 20 == 19 { 1.6 } else { 1.0 };
        frames.push_back(FrameSample {
            frame_ms: level * spike * rng.between(0.95, 1.05),
            ..steady()
        });
    }
    let found: Vec<usize> = Hitch::find_all(&frames).iter().map(|hitch| hitch.frame).collect();
    let planted: Vec<usize> = (19..600).step_by(20).collect();
    assert_eq!(found, planted);
}

#[test]
fn a_screenshot_between_two_frames_is_blamed_in_the_one_that_it_lengthened() {
    let hitch = planted(|frames| {
        let mut next = FrameSample { frame_ms: 96.0, ..steady() };
        next.spans.insert(0, span(SpanKind::Readback, -79.0, 78.0));
        frames[SPIKE].end_at(&mut next);
        assert_eq!(next.spans, steady().spans);
    });
    assert_eq!((hitch.frame, hitch.cause), (SPIKE, HitchCause::Readback));
}
