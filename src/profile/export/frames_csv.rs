//! `frames.csv`: a row for each frame, with PresentMon's column names where they mean the same.

use anyhow::Result;

use crate::profile::{FrameSample, ProfileSummary};

const COLUMNS: [&str; 10] = [
    "Run",
    "Scenario",
    "Tier",
    "Frame",
    "CPUStartTime",
    "FrameTime",
    "CPUBusy",
    "GPUTime",
    "Draws",
    "Triangles",
];
/// A spreadsheet runs a cell that starts with one of these as a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

pub fn csv(summary: &ProfileSummary) -> Result<Vec<u8>> {
    let mut passes: Vec<&str> = Vec::new();
    for pass in summary.runs.iter().flat_map(|run| &run.passes) {
        if !passes.contains(&pass.mean.name) {
            passes.push(pass.mean.name);
        }
    }
    let mut out = csv::Writer::from_writer(Vec::new());
    let mut header = COLUMNS.map(String::from).to_vec();
    header.extend(passes.iter().map(|name| format!("GPUTime:{name}")));
    out.write_record(header)?;
    for (number, run) in (1u32..).zip(&summary.runs) {
        let mut start_ms = 0.0;
        for (index, frame) in run.samples.iter().enumerate() {
            let mut row = vec![
                number.to_string(),
                escape_formula(&run.scenario),
                escape_formula(&run.tier),
                index.to_string(),
                format!("{start_ms:.4}"),
            ];
            row.extend(totals(frame));
            for &name in &passes {
                row.push(format_ms(frame.pass(name).and_then(|pass| pass.gpu_ms)));
            }
            out.write_record(row)?;
            start_ms += f64::from(frame.frame_ms);
        }
    }
    Ok(out.into_inner()?)
}

fn totals(frame: &FrameSample) -> [String; 5] {
    let draws: u64 = frame.passes.iter().map(|pass| u64::from(pass.draws)).sum();
    let triangles: u64 = frame.passes.iter().map(|pass| u64::from(pass.triangles)).sum();
    [
        format_ms(Some(frame.frame_ms)),
        format_ms(Some(frame.cpu_ms())),
        format_ms(frame.gpu_ms),
        draws.to_string(),
        triangles.to_string(),
    ]
}

fn format_ms(ms: Option<f32>) -> String {
    ms.map_or("NA".to_owned(), |ms| format!("{ms:.4}"))
}

fn escape_formula(name: &str) -> String {
    if name.starts_with(FORMULA_STARTS) { format!("'{name}") } else { name.to_owned() }
}
