use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use anyhow::{Result, bail};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub struct DataProblem {
    pub file: String,
    /// The line number, counted from 1. It is 0 for a problem with the whole file.
    pub line: usize,
    /// The dotted path of the value, such as `gun.recoil.yaw` or `parts[2].color`.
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

/// An error that only follows from a problem which has been reported, and so is not listed.
#[derive(Debug, thiserror::Error)]
#[error("it follows from another problem")]
pub struct AlreadyReported;

/// A list of problems that is shared by all the files which are read together.
#[derive(Clone, Default)]
pub struct ProblemCollector(Rc<RefCell<CollectedProblems>>);

#[derive(Default)]
struct CollectedProblems {
    problems: BTreeSet<DataProblem>,
    /// The ids of files that failed to load. A reference to one of them is not a further problem.
    failed_ids: BTreeSet<String>,
}

impl ProblemCollector {
    pub fn add(&self, file: &str, error: &anyhow::Error) {
        if error.is::<AlreadyReported>() {
            return;
        }
        let problem = match error.downcast_ref::<DataProblem>() {
            Some(problem) => problem.clone(),
            None => DataProblem {
                file: file.to_owned(),
                line: 0,
                field: String::new(),
                message: format!("{error:#}"),
            },
        };
        self.0.borrow_mut().problems.insert(problem);
    }

    pub(super) fn mark_failed(&self, id: &str) {
        self.0.borrow_mut().failed_ids.insert(id.to_owned());
    }

    pub(super) fn has_failed(&self, id: &str) -> bool {
        self.0.borrow().failed_ids.contains(id)
    }

    /// Returns the problems sorted by file and line.
    pub fn all(&self) -> Vec<DataProblem> {
        self.0.borrow().problems.iter().cloned().collect()
    }

    /// Fails with one line for each problem, if there are any.
    pub fn to_result(&self) -> Result<()> {
        let lines: Vec<String> = self.all().iter().map(DataProblem::to_string).collect();
        match lines.as_slice() {
            [] => Ok(()),
            [only] => bail!("{only}"),
            all => bail!("{} problems:\n{}", all.len(), all.join("\n")),
        }
    }
}
