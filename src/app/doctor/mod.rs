//! `nightglass doctor`: tries what the game needs of this machine, and writes one page for a bug report.
//!
//! The page is safe to publish. Nothing is read from the data folder, and no name that a person
//! could have chosen, such as a device's, is included.

mod devices;
mod pictures;
mod report;

use std::path::Path;

use anyhow::Result;
use report::{DoctorFinding, DoctorReport};

use super::profiling::{self, ProfileOptions, ProfileWorkload};
use super::{LaunchOptions, print};
use crate::base::disk;
use crate::profile::SystemInfo;
use crate::render::open_first_working;

const PROFILED_SCENARIOS: [&str; 2] = ["range", "scope-dual"];
const PROFILED_FRAMES: usize = 30;

type DoctorCheck = fn(&LaunchOptions) -> Result<Vec<DoctorFinding>>;

const CHECKS: [(&str, DoctorCheck); 6] = [
    ("Adapters", devices::adapters),
    ("Display", devices::display),
    ("Sound", devices::sound),
    ("Gamepads", devices::gamepads),
    ("Reference pictures", pictures::compare_all),
    ("Profile", profile),
];

/// A check that fails is a finding like any other. Only a report that cannot be written is an error.
pub fn run_checks(launch: &LaunchOptions, out: &Path) -> Result<()> {
    let launch = LaunchOptions { data_dir: None, is_quiet: true, ..launch.clone() };
    let mut report = DoctorReport::new(SystemInfo::current().to_string());
    for (title, check) in CHECKS {
        // The report is written first, so that it names the check if a driver crashes the process.
        disk::write(out, report.html(Some(title)))?;
        print(title)?;
        let findings = check(&launch).unwrap_or_else(|error| vec![DoctorFinding::failure(&error)]);
        for finding in &findings {
            print(finding)?;
        }
        report.add(title, findings);
    }
    disk::write(out, report.html(None))
}

/// Makes a short profile on the tier that this machine would start on.
fn profile(launch: &LaunchOptions) -> Result<Vec<DoctorFinding>> {
    let tier = open_first_working(launch.adapter.as_deref(), |gpu| Ok(gpu.default_tier()))?;
    let options = ProfileOptions {
        subjects: PROFILED_SCENARIOS.map(|name| ProfileWorkload::Scenario(name.to_owned())).into(),
        tiers: vec![Some(tier.into())],
        sweeps: Vec::new(),
        world: None,
        frames: PROFILED_FRAMES,
        repeats: 1,
        out: None,
        in_window: false,
        interleaves: false,
    };
    Ok(vec![DoctorFinding::table(profiling::profile(launch, &options)?.to_string())])
}
