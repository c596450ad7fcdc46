//! The checks that open this machine's devices, each as the game would.

use std::time::Duration;

use anyhow::{Context, Result};

use super::report::DoctorFinding;
use crate::app::LaunchOptions;
use crate::app::platform::window::WindowSystem;
use crate::app::profiling::window::ProfilingOsWindow;
use crate::audio::{self, AudioDeviceReport};
use crate::base::AssetFolder;
use crate::input::Gamepads;
use crate::render::{
    AdapterCandidate, Frame, Gpu, Renderer, Size, WindowSurface, open_first_working,
};
use crate::settings::{QualityTier, StrategySetting};

const WINDOW_SIZE: Size = [320, 200];
const SOUND_LENGTH: Duration = Duration::from_secs(2);
/// Some systems announce their gamepads a moment after they are asked.
const GAMEPAD_DISCOVERY_TIME: Duration = Duration::from_millis(300);

fn create_renderer(
    launch: &LaunchOptions,
    gpu: Gpu,
    surface: Option<&WindowSurface>,
) -> Result<Renderer> {
    let shaders = launch.source_folder("shaders", AssetFolder::built_in_shaders());
    let format = surface.map(WindowSurface::format);
    let mut renderer =
        Renderer::new(gpu, format, QualityTier::High.graphics(), StrategySetting::Auto, shaders)?;
    renderer.warm_up([64, 64])?;
    renderer.finish()?;
    Ok(renderer)
}

fn yes_or_no(is_true: bool) -> &'static str {
    if is_true { "yes" } else { "no" }
}

/// Opens every graphics adapter, and compiles every shader on it.
pub fn adapters(launch: &LaunchOptions) -> Result<Vec<DoctorFinding>> {
    let examine = |candidate: AdapterCandidate| -> Result<String> {
        let gpu = create_renderer(launch, Gpu::open(candidate, Vec::new())?, None)?.gpu;
        Ok(format!(
            "{}, driver {}. Starts on {}. MSAA: {}. GPU times: {}",
            gpu.label(),
            gpu.describe().driver,
            gpu.default_tier(),
            yes_or_no(gpu.supports_msaa),
            yes_or_no(gpu.supports_timestamps()),
        ))
    };
    let findings = AdapterCandidate::enumerate()?.into_iter().map(|candidate| {
        let label = candidate.label();
        DoctorFinding::from_result(examine(candidate).context(label))
    });
    Ok(findings.collect())
}

/// Opens a small window, and shows a frame in it.
pub fn display(launch: &LaunchOptions) -> Result<Vec<DoctorFinding>> {
    let mut profiling_window = ProfilingOsWindow::open(WINDOW_SIZE)?;
    let window = profiling_window.pump()?;
    let mut findings =
        vec![DoctorFinding::ok(format!("a window opens on {}", WindowSystem::of(&*window)))];
    for (monitor, number) in window.available_monitors().zip(1..) {
        let [width, height]: Size = monitor.size().into();
        let rate = match monitor.refresh_rate_millihertz() {
            None | Some(0) => "an unknown rate".to_owned(),
            Some(millihertz) => format!("{:.0} Hz", millihertz as f32 / 1000.0),
        };
        let scale = monitor.scale_factor();
        findings.push(DoctorFinding::ok(format!(
            "monitor {number}: {width}x{height} at {rate}, scaled by {scale}"
        )));
    }
    let shown = open_first_working(launch.adapter.as_deref(), |gpu| {
        let mut surface = WindowSurface::open(window.clone(), &gpu)?;
        let mut renderer = create_renderer(launch, gpu, Some(&surface))?;
        let size = renderer.clamp_size(window.inner_size().into());
        surface.present(&mut renderer, &mut Frame { size, ..Frame::default() })?;
        let can_skip_vsync = yes_or_no(surface.can_skip_vsync(&renderer.gpu));
        Ok(format!(
            "{} draws in it. Vsync can be switched off: {can_skip_vsync}",
            renderer.gpu.label()
        ))
    });
    findings.push(DoctorFinding::from_result(shown));
    Ok(findings)
}

pub fn sound(_: &LaunchOptions) -> Result<Vec<DoctorFinding>> {
    let AudioDeviceReport { rate, channels, sample_format, period_ms, underruns } =
        audio::probe(SOUND_LENGTH)?;
    Ok(vec![DoctorFinding::ok(format!(
        "the default device plays {channels} channels of {sample_format} at {rate} Hz, \
         {period_ms:.1} ms at a time, with {underruns} underruns in {SOUND_LENGTH:?}"
    ))])
}

pub fn gamepads(_: &LaunchOptions) -> Result<Vec<DoctorFinding>> {
    let (mut gamepads, _) = Gamepads::open();
    std::thread::sleep(GAMEPAD_DISCOVERY_TIME);
    let models = gamepads.describe_connected().context("this system has no gamepad support")?;
    if models.is_empty() {
        return Ok(vec![DoctorFinding::ok("none is connected".to_owned())]);
    }
    Ok(models.into_iter().map(DoctorFinding::ok).collect())
}
