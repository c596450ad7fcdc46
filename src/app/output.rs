//! Standard output and standard error. `println!` would panic on a closed pipe.

use std::fmt::Display;
use std::io::Write;

use anyhow::{Context, Result};

/// A result.
pub fn print(text: impl Display) -> Result<()> {
    writeln!(std::io::stdout(), "{text}").context("cannot write to standard output")
}

/// Progress, a warning or an error. If nobody can hear it, there is nobody to tell of that.
pub fn note(text: impl Display) {
    writeln!(std::io::stderr(), "{text}").ok();
}
