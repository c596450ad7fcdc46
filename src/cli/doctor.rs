//! `nightglass doctor`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::CommonArgs;
use crate::app::{LaunchOptions, doctor, print};

#[derive(Args)]
pub struct DoctorArgs {
    /// Where to write the report
    #[arg(long, value_name = "FILE", default_value = "nightglass-doctor.html")]
    out: PathBuf,
    #[command(flatten)]
    common: CommonArgs,
}

impl DoctorArgs {
    pub fn execute(self) -> Result<()> {
        doctor::run_checks(&LaunchOptions::from(self.common), &self.out)?;
        print(format_args!("Attach {} to your bug report.", self.out.display()))
    }
}
