//! Printing a command's result.

use std::fmt::Display;

use anyhow::Result;
use serde::Serialize;

use crate::app::print;

/// Prints `report` as one line of JSON, or as text for a person.
pub fn print_report(report: &(impl Serialize + Display), as_json: bool) -> Result<()> {
    if as_json { print(serde_json::to_string(report)?) } else { print(report) }
}
