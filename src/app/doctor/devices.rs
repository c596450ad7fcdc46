//! The checks that open this machine's devices, each as the game would.

use std::time::Duration;

use anyhow::{Context, Result};

use super::report::Finding;
use crate::app::Launch;
use crate::app::window::{Viewer, WindowSystem};
use crate::audio::{self, OutputReport};
use crate::base::Folder;
use crate::input::Gamepads;
use crate::render::{Candidate, Frame, Gpu, Renderer, Size, Surface, first_working};
use crate::settings::Tier;

const WINDOW_SIZE: Size = [320, 200];
const SOUND_LENGTH: Duration = Duration::from_secs(2);
/// Some systems announce their pads a moment after they are asked.
const PAD_DISCOVERY: Duration = Duration::from_millis(300);

fn renderer(launch: &Launch, gpu: Gpu, surface: Option<&Surface>) -> Result<Renderer> {
    let shaders = launch.folder("shaders", Folder::built_in_shaders());
    Renderer::new(gpu, surface, Tier::Low.graphics(), shaders)
}

fn yes_or_no(holds: bool) -> &'static str {
    if holds { "yes" } else { "no" }
}

/// Every one is opened, and compiles every shader.
pub fn adapters(launch: &Launch) -> Result<Vec<Finding>> {
    let examine = |candidate: Candidate| -> Result<String> {
        let gpu = renderer(launch, Gpu::open(candidate, Vec::new())?, None)?.gpu;
        Ok(format!(
            "{}, driver {}. Starts on {}. MSAA: {}. GPU times: {}",
            gpu.label(),
            gpu.describe().driver,
            gpu.starting_tier(),
            yes_or_no(gpu.can_multisample()),
            yes_or_no(gpu.can_time()),
        ))
    };
    let findings = Candidate::all()?.into_iter().map(|candidate| {
        let label = candidate.label();
        examine(candidate).context(label).map_or_else(|error| Finding::failure(&error), Finding::ok)
    });
    Ok(findings.collect())
}

/// Opens a small window, and shows a frame in it.
pub fn display(launch: &Launch) -> Result<Vec<Finding>> {
    let mut viewer = Viewer::open(WINDOW_SIZE)?;
    let window = viewer.pump()?;
    let mut findings =
        vec![Finding::ok(format!("a window opens on {}", WindowSystem::of(&*window)))];
    for (monitor, number) in window.available_monitors().zip(1..) {
        let [width, height]: Size = monitor.size().into();
        let hertz = monitor.refresh_rate_millihertz().filter(|it| *it > 0);
        let rate = hertz
            .map_or("an unknown rate".to_owned(), |it| format!("{:.0} Hz", it as f32 / 1000.0));
        let scale = monitor.scale_factor();
        findings.push(Finding::ok(format!(
            "monitor {number}: {width}x{height} at {rate}, scaled by {scale}"
        )));
    }
    let shown = first_working(launch.adapter.as_deref(), |gpu| {
        let mut surface = Surface::open(window.clone(), &gpu)?;
        let mut renderer = renderer(launch, gpu, Some(&surface))?;
        let size = renderer.fit(window.inner_size().into());
        surface.show(&mut renderer, &mut Frame { size, is_blank: true, ..Frame::default() })?;
        let can_skip_vsync = yes_or_no(surface.can_skip_vsync(&renderer.gpu));
        Ok(format!(
            "{} draws in it. Vsync can be switched off: {can_skip_vsync}",
            renderer.gpu.label()
        ))
    });
    findings.push(shown.map_or_else(|error| Finding::failure(&error), Finding::ok));
    Ok(findings)
}

pub fn sound(_: &Launch) -> Result<Vec<Finding>> {
    let OutputReport { rate, channels, sample_format, period_ms, underruns } =
        audio::probe(SOUND_LENGTH)?;
    Ok(vec![Finding::ok(format!(
        "the default device plays {channels} channels of {sample_format} at {rate} Hz, \
         {period_ms:.1} ms at a time, with {underruns} underruns in {SOUND_LENGTH:?}"
    ))])
}

pub fn gamepads(_: &Launch) -> Result<Vec<Finding>> {
    let (mut gamepads, _) = Gamepads::open();
    std::thread::sleep(PAD_DISCOVERY);
    let models = gamepads.models().context("this system has no gamepad support")?;
    if models.is_empty() {
        return Ok(vec![Finding::ok("none is connected".to_owned())]);
    }
    Ok(models.into_iter().map(Finding::ok).collect())
}
