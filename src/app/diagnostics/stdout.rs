//! Standard output, which is for results alone. `println!` would panic on a closed pipe.

use std::fmt::Display;
use std::io::Write;

use anyhow::{Context, Result};

pub fn print(text: impl Display) -> Result<()> {
    // Warnings that were logged before a result must appear before it.
    super::logging::flush();
    writeln!(std::io::stdout(), "{text}").context("cannot write to standard output")
}
