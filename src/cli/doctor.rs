use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::Common;
use crate::app::{Launch, doctor, print};

#[derive(Args)]
pub struct Doctor {
    /// Where to write the report
    #[arg(long, value_name = "FILE", default_value = "nightglass-doctor.html")]
    out: PathBuf,
    #[command(flatten)]
    common: Common,
}

impl Doctor {
    pub fn execute(self) -> Result<()> {
        doctor::examine(&Launch::from(self.common), &self.out)?;
        print(format_args!("Attach {} to your bug report.", self.out.display()))
    }
}
