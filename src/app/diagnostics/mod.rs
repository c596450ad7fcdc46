//! The program's text output: logs, crash reports and standard output.

pub mod background_writer;
pub mod crash;
pub mod logging;
pub mod stdout;
