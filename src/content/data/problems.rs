use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use anyhow::{Result, bail};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub struct Problem {
    pub file: String,
    /// From 1, or 0 for the whole file.
    pub line: usize,
    /// Such as `gun.recoil.yaw` or `parts[2].color`.
    pub field: String,
    pub message: String,
}

impl fmt::Display for Problem {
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
pub struct Echo;

/// One list, which all the files that are read together share.
#[derive(Clone, Default)]
pub struct Problems(Rc<RefCell<Found>>);

#[derive(Default)]
struct Found {
    problems: BTreeSet<Problem>,
    /// Of files that gave nothing. Whatever names one of them is not at fault.
    lost_ids: BTreeSet<String>,
}

impl Problems {
    pub fn add(&self, file: &str, error: &anyhow::Error) {
        let whole = || Problem {
            file: file.to_owned(),
            line: 0,
            field: String::new(),
            message: format!("{error:#}"),
        };
        if !error.is::<Echo>() {
            self.0
                .borrow_mut()
                .problems
                .insert(error.downcast_ref().cloned().unwrap_or_else(whole));
        }
    }

    pub(super) fn lose(&self, id: &str) {
        self.0.borrow_mut().lost_ids.insert(id.to_owned());
    }

    pub(super) fn has_lost(&self, id: &str) -> bool {
        self.0.borrow().lost_ids.contains(id)
    }

    /// By file and line.
    pub fn all(&self) -> Vec<Problem> {
        self.0.borrow().problems.iter().cloned().collect()
    }

    /// Fails with a line for each.
    pub fn verdict(&self) -> Result<()> {
        match &self.all().iter().map(Problem::to_string).collect::<Vec<_>>()[..] {
            [] => Ok(()),
            [only] => bail!("{only}"),
            all => bail!("{} problems:\n{}", all.len(), all.join("\n")),
        }
    }
}
