//! Typed access to a command's arguments, for the parsers in the command table.

use anyhow::{Context, Result};
use glam::Vec3;

use crate::base::text;

/// This is far beyond any map or flick of the mouse, and small enough that arithmetic stays finite.
const MAX_NUMBER: f32 = 1e6;
const MAX_WAIT_SECONDS: f32 = 86_400.0;

/// The words after a command's name. Their number already suits the command's syntax.
#[derive(Clone, Copy)]
pub struct CommandArgs<'a> {
    pub name: &'a str,
    pub words: &'a [&'a str],
}

impl CommandArgs<'_> {
    /// Returns an argument as it was typed.
    pub fn text(self, index: usize) -> String {
        self.words[index].to_owned()
    }

    /// Returns an argument in lower case, as the names of items, players and settings are matched.
    pub fn word(self, index: usize) -> String {
        self.words[index].to_lowercase()
    }

    pub fn optional_word(self, index: usize) -> Option<String> {
        self.words.get(index).map(|word| word.to_lowercase())
    }

    /// Joins the arguments from `first` on with spaces.
    pub fn rest(self, first: usize) -> String {
        self.words[first..].join(" ")
    }

    /// `placeholder` names the argument in an error.
    pub fn number(self, index: usize, placeholder: &str) -> Result<f32> {
        text::parse_number(placeholder, self.words[index], -MAX_NUMBER..=MAX_NUMBER)
    }

    pub fn integer(self, index: usize) -> Result<i32> {
        text::parse_number("N", self.words[index], -1_000_000..=1_000_000)
    }

    pub fn seconds(self, index: usize) -> Result<f32> {
        text::parse_number("SECONDS", self.words[index], 0.0..=MAX_WAIT_SECONDS)
    }

    /// Reads the three arguments from `first` on.
    /// Reads the column at `first`, and the row after it.
    pub fn pixel(self, first: usize) -> Result<[u32; 2]> {
        let side = |index: usize, name: &str| {
            text::parse_number(name, self.words.get(index).unwrap_or(&""), 0..=u32::from(u16::MAX))
        };
        Ok([side(first, "X")?, side(first + 1, "Y")?])
    }

    pub fn position(self, first: usize) -> Result<Vec3> {
        let x = self.number(first, "X")?;
        let y = self.number(first + 1, "Y")?;
        let z = self.number(first + 2, "Z")?;
        Ok(Vec3::new(x, y, z))
    }

    /// Reads `on` or `off`.
    pub fn switch(self, index: usize) -> Result<bool> {
        text::parse_bool(self.name, self.words[index])
    }

    pub fn optional_switch(self, index: usize) -> Result<Option<bool>> {
        self.words.get(index).map(|word| text::parse_bool(self.name, word)).transpose()
    }

    /// Reads an inventory cell, which is written as `PAGE,X,Y`.
    pub fn cell(self, index: usize) -> Result<[u8; 3]> {
        let word = self.words[index];
        let numbers: Option<Vec<u8>> =
            word.split(',').map(|number| number.trim().parse::<u8>().ok()).collect();
        let cell = numbers.and_then(|numbers| numbers.try_into().ok());
        cell.with_context(|| format!("write a cell as PAGE,X,Y, such as 9,0,2, and not `{word}`"))
    }
}
