use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use anyhow::{Result, bail};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub struct DataProblem {
    pub file: String,
    /// From 1, or 0 for the whole file.
    pub line: usize,
    /// Such as `gun.recoil.yaw` or `parts[2].color`.
    pub field: String,
    pub message: String,
}

impl fmt::Display for DataProblem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { file, line, field, message } = self;
        let line = if *line > 0 { format!(":{line}") } else { String::new() };
        let field = if field.is_empty() { String::new() } else { format!(" {field}:") };
        write!(out, "{file}{line}:{field} {message}")
    }
}

/// Only follows from a problem that has been noted.
#[derive(Debug, thiserror::Error)]
#[error("it follows from another problem")]
pub struct AlreadyReported;

/// One list, which all the files that are read together share.
#[derive(Clone, Default)]
pub struct ProblemCollector(Rc<RefCell<CollectedProblems>>);

#[derive(Default)]
struct CollectedProblems {
    problems: BTreeSet<DataProblem>,
    /// Of files that gave nothing. Whatever names one of them is not at fault.
    failed_ids: BTreeSet<String>,
}

impl ProblemCollector {
    pub fn add(&self, file: &str, error: &anyhow::Error) {
        let whole = || DataProblem {
            file: file.to_owned(),
            line: 0,
            field: String::new(),
            message: format!("{error:#}"),
        };
        if !error.is::<AlreadyReported>() {
            self.0
                .borrow_mut()
                .problems
                .insert(error.downcast_ref().cloned().unwrap_or_else(whole));
        }
    }

    pub(super) fn mark_failed(&self, id: &str) {
        self.0.borrow_mut().failed_ids.insert(id.to_owned());
    }

    pub(super) fn has_failed(&self, id: &str) -> bool {
        self.0.borrow().failed_ids.contains(id)
    }

    /// By file and line.
    pub fn all(&self) -> Vec<DataProblem> {
        self.0.borrow().problems.iter().cloned().collect()
    }

    /// Fails with a line for each.
    pub fn to_result(&self) -> Result<()> {
        match &self.all().iter().map(DataProblem::to_string).collect::<Vec<_>>()[..] {
            [] => Ok(()),
            [only] => bail!("{only}"),
            all => bail!("{} problems:\n{}", all.len(), all.join("\n")),
        }
    }
}
