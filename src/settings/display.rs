//! How frames reach the screen. A tier leaves all this alone.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};

use crate::base::text;

/// Every adapter supports textures of this size.
const MAX_SIDE: u32 = 8192;
const MIN_SIDE: u32 = 16;

/// A frame rate of 0 turns its feature off.
#[derive(Clone, Debug, PartialEq)]
pub struct DisplaySettings {
    pub output: VideoOutputSettings,
    pub vsync: bool,
    /// The value is a whole number. More frames are smoother, and add latency.
    pub frames_in_flight: f32,
    pub frame_cap: f32,
    pub menu_frame_cap: f32,
    pub unfocused_frame_cap: f32,
    /// Dynamic resolution holds this frame rate.
    pub dynamic_resolution_fps: f32,
    /// The menu's tuning aims for this frame rate.
    pub tuning_fps: f32,
    /// Brightness multiplies the light before tone mapping.
    pub brightness: f32,
    pub ui_scale: f32,
    /// A language is named by its file's stem.
    pub language: String,
}

/// These settings can leave a player with no picture, so a change to them must be confirmed.
#[derive(Clone, Debug, PartialEq)]
pub struct VideoOutputSettings {
    pub mode: WindowMode,
    /// Monitors are counted from 1, and 0 means wherever the window is.
    pub monitor: f32,
    pub resolution: ResolutionSetting,
    /// An adapter is chosen by part of its name or backend. `auto` picks the fastest that works.
    pub adapter: String,
}

impl VideoOutputSettings {
    pub const KEYS: [&str; 4] =
        ["display.window_mode", "display.monitor", "display.resolution", "display.adapter"];

    pub fn wanted_adapter(&self) -> Option<&str> {
        if self.adapter.eq_ignore_ascii_case("auto") { None } else { Some(&self.adapter) }
    }
}

choices! {
    WindowMode {
        Windowed,
        /// Covers the monitor at the size that the desktop has.
        Borderless,
        /// Changes the monitor's own resolution.
        Fullscreen,
    }
}

/// A width and a height in pixels. If it is `None`, a window keeps its size and a monitor takes its largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResolutionSetting(pub Option<[u32; 2]>);

impl FromStr for ResolutionSetting {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        if word.eq_ignore_ascii_case("auto") {
            return Ok(Self(None));
        }
        let (width, height) =
            word.split_once(['x', 'X', '×']).context("write a size as WxH, such as 1280x720")?;
        let side =
            |noun: &str, word: &str| text::parse_number(noun, word.trim(), MIN_SIDE..=MAX_SIDE);
        Ok(Self(Some([side("the width", width)?, side("the height", height)?])))
    }
}

impl fmt::Display for ResolutionSetting {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Some([width, height]) => write!(out, "{width}x{height}"),
            None => write!(out, "auto"),
        }
    }
}

impl Default for DisplaySettings {
    fn default() -> Self {
        Self {
            output: VideoOutputSettings {
                mode: WindowMode::Windowed,
                monitor: 0.0,
                resolution: ResolutionSetting(None),
                adapter: "auto".to_owned(),
            },
            vsync: true,
            frames_in_flight: 2.0,
            frame_cap: 0.0,
            menu_frame_cap: 60.0,
            unfocused_frame_cap: 30.0,
            dynamic_resolution_fps: 0.0,
            tuning_fps: 60.0,
            brightness: 1.0,
            ui_scale: 1.0,
            language: "en".to_owned(),
        }
    }
}
