use super::*;
use crate::base::trace::SpanKind;
use crate::profile::{
    CpuFrameStage, CpuStageTimes, FrameSample, GpuAdapterInfo, GpuMemoryUsage, PassSample,
    ProfileRun, SystemInfo, ThreadSpan,
};

const NAME: &str = "=1+1, \"<script>\"";

/// The first frame's passes overlap on the GPU and overrun the frame. The second frame has no GPU times.
fn summary() -> ProfileSummary {
    let pass = |name, gpu_start_ms, gpu_ms| PassSample {
        name,
        size: [8, 8],
        gpu_start_ms,
        gpu_ms,
        cpu_ms: 0.7,
        draws: 2,
        triangles: 5,
        invocations: None,
    };
    let mut stages = CpuStageTimes::default();
    for (stage, ms) in [(CpuFrameStage::Game, 1.0), (CpuFrameStage::Submit, 20.0)] {
        stages.add(stage, ms);
    }
    // Each frame's save overlaps the other's.
    let save = ThreadSpan { thread: "saver", kind: SpanKind::Save, start_ms: 2.0, ms: 15.0 };
    let frame = |gpu_ms, passes| FrameSample {
        frame_ms: 10.0,
        stages,
        spans: vec![save],
        gpu_ms,
        passes,
        ..Default::default()
    };
    let frames = vec![
        frame(Some(8.0), vec![pass("world", 0.5, Some(5.0)), pass("overlay", 5.0, Some(4.0))]),
        frame(None, vec![pass("world", 0.0, None)]),
    ];
    let adapter = GpuAdapterInfo {
        name: NAME.to_owned(),
        backend: "vulkan".to_owned(),
        software: true,
        driver: String::new(),
    };
    ProfileSummary {
        adapter,
        host: SystemInfo::current(),
        runs: vec![ProfileRun::from_samples(
            NAME,
            "low",
            [8, 8],
            GpuMemoryUsage::default(),
            frames.into(),
        )],
    }
}

#[test]
fn the_csv_has_a_row_a_frame_with_na_for_the_unmeasured_and_no_formula() {
    let text = String::from_utf8(frames_csv::csv(&summary()).unwrap()).unwrap();
    let expected = [
        "Run,Scenario,Tier,Frame,CPUStartTime,FrameTime,CPUBusy,GPUTime,Draws,Triangles,GPUTime:world,GPUTime:overlay",
        r#"1,"'=1+1, ""<script>""",low,0,0.0000,10.0000,1.0000,8.0000,4,10,5.0000,4.0000"#,
        r#"1,"'=1+1, ""<script>""",low,1,10.0000,10.0000,1.0000,NA,2,5,NA,NA"#,
    ];
    assert_eq!(text.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn the_traces_slices_nest_even_when_the_timestamps_do_not() {
    let trace = trace::json(&summary());
    let slices = trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X");
    let slices: Vec<_> =
        slices.map(|slice| ["tid", "ts", "dur"].map(|key| slice[key].as_u64().unwrap())).collect();
    for (index, [track, start, length]) in slices.iter().enumerate() {
        for [_, later, later_length] in
            slices[index + 1..].iter().filter(|slice| slice[0] == *track)
        {
            assert!(
                later >= start
                    && (*later >= start + length || later + later_length <= start + length)
            );
        }
    }
    assert!(slices.contains(&[2, 1500, 5000]) && slices.contains(&[1, 10_000, 10_000]));
    assert!(slices.contains(&[3, 2000, 15_000]) && trace.to_string().contains("saver"));
}

#[test]
fn the_report_keeps_names_plain_and_needs_no_other_file() {
    let page = Report::of(&summary(), Path::new("")).unwrap().html().unwrap();
    assert!(
        page.contains("=1+1, &quot;&lt;script&gt;&quot;")
            && page.matches("<script").count() == 2
            && !page.contains("://")
    );
}
