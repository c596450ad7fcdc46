//! What the checks found, for the terminal and as a page that needs no other file.

use std::fmt;

use image::RgbImage;

use crate::profile::html::{self, escape};

#[derive(Clone, Copy, PartialEq, Eq)]
enum DoctorFindingKind {
    Ok,
    Failure,
    Table,
}

/// One result of a check, which is a line or a table in the report.
pub struct DoctorFinding {
    kind: DoctorFindingKind,
    text: String,
    /// Each image follows its caption.
    pictures: Vec<(&'static str, RgbImage)>,
}

impl DoctorFinding {
    pub fn ok(text: String) -> Self {
        Self { kind: DoctorFindingKind::Ok, text, pictures: Vec::new() }
    }

    pub fn table(text: String) -> Self {
        Self { kind: DoctorFindingKind::Table, ..Self::ok(text) }
    }

    /// The libraries' errors quote paths, which hold the user's name, so those are left out.
    pub fn failure(error: &anyhow::Error) -> Self {
        let lines: Vec<String> = format!("{error:#}").lines().map(without_paths).collect();
        Self { kind: DoctorFindingKind::Failure, ..Self::ok(lines.join("\n")) }
    }

    pub fn from_result(result: anyhow::Result<String>) -> Self {
        match result {
            Ok(text) => Self::ok(text),
            Err(error) => Self::failure(&error),
        }
    }

    /// The reference image is shown only if `found` does not match it.
    pub fn comparison(text: String, matches: bool, found: RgbImage, expected: RgbImage) -> Self {
        let mut pictures = vec![("Drawn here", found)];
        if !matches {
            pictures.push(("The reference", expected));
        }
        Self {
            kind: if matches { DoctorFindingKind::Ok } else { DoctorFindingKind::Failure },
            text,
            pictures,
        }
    }
}

/// A path may hold spaces, so it is taken to end only at a colon and a space, or with the line.
fn without_paths(line: &str) -> String {
    let hide = |clause: &str| match clause.find(['/', '\\']) {
        Some(slash) => {
            let start = clause[..slash].rfind(' ').map_or(0, |space| space + 1);
            format!("{}(a path)", &clause[..start])
        }
        None => clause.to_owned(),
    };
    line.split(": ").map(hide).collect::<Vec<_>>().join(": ")
}

impl fmt::Display for DoctorFinding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            DoctorFindingKind::Ok => write!(out, "  ok      {}", self.text),
            DoctorFindingKind::Failure => write!(out, "  FAILED  {}", self.text),
            DoctorFindingKind::Table => write!(out, "{}", self.text),
        }
    }
}

pub struct DoctorReport {
    host: String,
    /// The sections of the finished checks, as HTML.
    sections: String,
}

impl DoctorReport {
    pub fn new(host: String) -> Self {
        Self { host, sections: String::new() }
    }

    pub fn add(&mut self, title: &str, findings: Vec<DoctorFinding>) {
        self.sections += &format!("<section><h2>{title}</h2>\n");
        for DoctorFinding { kind, text, pictures } in findings {
            let text = escape(&text);
            self.sections += &match kind {
                DoctorFindingKind::Ok => format!("<p><b class=ok>ok</b> {text}</p>\n"),
                DoctorFindingKind::Failure => format!("<p><b class=failed>FAILED</b> {text}</p>\n"),
                DoctorFindingKind::Table => format!("<pre>{text}</pre>\n"),
            };
            for (caption, picture) in pictures {
                let source = html::data_url(&picture.into()).unwrap_or_default();
                self.sections +=
                    &format!("<img class=small title=\"{caption}\" src=\"{source}\">\n");
            }
        }
        self.sections += "</section>\n";
    }

    /// `under_way` is the title of the check that comes next, if any does.
    pub fn html(&self, under_way: Option<&str>) -> String {
        let ending = under_way.map(|title| {
            format!("<section><h2>{title}</h2><p><b class=failed>FAILED</b> it stopped here</p></section>")
        });
        let head = html::head(
            "Nightglass doctor",
            "default-src 'none'; img-src data:; style-src 'unsafe-inline'",
        );
        let host = escape(&self.host);
        format!("{head}<p>{host}</p>\n{}{}</html>\n", self.sections, ending.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_keeps_its_reason_and_loses_its_paths() {
        for path in ["/home/ash/a.rs:3", r"C:\Users\Ash Oak\a.rs", "~ash/a b/c"] {
            let error = anyhow::anyhow!("os error at {path}: it broke").context("no window");
            assert_eq!(
                DoctorFinding::failure(&error).text,
                "no window: os error at (a path): it broke"
            );
        }
    }
}
