//! An adapter's device, and whether it still works.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use pollster::block_on;
use wgpu::DeviceType;

use super::adapters::{AdapterCandidate, NOOP_ADAPTER, adapter_label, try_in_turn};
use super::texture::{DEPTH_FORMAT, HDR_FORMAT};
use crate::profile::GpuAdapterInfo;
use crate::settings::QualityTier;

/// An error after which the device cannot draw again.
#[derive(Debug, thiserror::Error)]
#[error("the GPU failed: {0}")]
pub struct GpuFailure(String);

pub struct Gpu {
    pub(super) instance: wgpu::Instance,
    pub(super) adapter: wgpu::Adapter,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// The labels of every adapter on this machine.
    pub adapter_labels: Vec<String>,
    pub(super) is_software: bool,
    /// The GPU draws into memory on its chip, as Apple's do, so loading a target costs a read.
    pub(super) is_tile_based: bool,
    pub supports_msaa: bool,
    /// A compute pass can decide how many draws there are, and where their instances start.
    pub(super) supports_indirect_draws: bool,
    /// The first error that the device reported. Later ones only follow from it.
    first_error: Arc<OnceLock<String>>,
}

impl Gpu {
    pub fn open(
        AdapterCandidate { instance, adapter }: AdapterCandidate,
        adapter_labels: Vec<String>,
    ) -> Result<Self> {
        let timing = wgpu::Features::TIMESTAMP_QUERY
            | wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS
            | wgpu::Features::TIMESTAMP_QUERY_INSIDE_PASSES
            | wgpu::Features::PIPELINE_STATISTICS_QUERY;
        let indirect =
            wgpu::Features::MULTI_DRAW_INDIRECT_COUNT | wgpu::Features::INDIRECT_FIRST_INSTANCE;
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("nightglass"),
            required_features: adapter.features() & (timing | indirect),
            required_limits: wgpu::Limits::default().or_worse_values_from(&adapter.limits()),
            ..Default::default()
        }))?;

        let first_error = Arc::new(OnceLock::new());
        let on_error = first_error.clone();
        let on_loss = first_error.clone();
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(format!("{error}")))));
        device.set_device_lost_callback(move |_, reason| {
            drop(on_loss.set(format!("the device was lost: {reason}")))
        });
        let info = adapter.get_info();
        Ok(Self {
            is_software: info.device_type == DeviceType::Cpu && info.backend != wgpu::Backend::Noop,
            is_tile_based: info.transient_saves_memory == Some(true),
            supports_msaa: supports_msaa(&adapter),
            supports_indirect_draws: device.features().contains(indirect),
            instance,
            adapter,
            device,
            queue,
            adapter_labels,
            first_error,
        })
    }

    /// Fails once the device has reported a validation error, run out of memory or been lost.
    pub(super) fn check(&self) -> Result<()> {
        match self.first_error.get() {
            Some(first_error) => Err(GpuFailure(first_error.clone()).into()),
            None => Ok(()),
        }
    }

    pub(super) fn wait(&self) -> Result<()> {
        self.wait_for(None)
    }

    /// With no index, this waits for every submission.
    pub(super) fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        let polled = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        self.check()?;
        polled.map_err(|error| GpuFailure(error.to_string()))?;
        Ok(())
    }

    /// Has `copy` fill a buffer of `size` bytes, waits for that, and returns the contents.
    pub(super) fn read_back<T: bytemuck::Pod>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<T>> {
        let label = Some("readback");
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let descriptor = wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        let mut encoder =
            self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label });
        copy(&mut encoder, &buffer);
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| ());
        self.wait()?;
        let bytes = buffer.get_mapped_range(..).context("cannot read back from the GPU")?;
        Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
    }

    pub fn simulate_device_loss(&self) {
        self.first_error
            .get_or_init(|| "the device was lost: it was dropped on request".to_owned());
        self.device.destroy();
    }

    pub fn describe(&self) -> GpuAdapterInfo {
        let info = self.adapter.get_info();
        let software = self.is_software;
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        GpuAdapterInfo { name: info.name, backend: info.backend.to_string(), software, driver }
    }

    /// Returns the adapter's name and backend.
    pub fn label(&self) -> String {
        adapter_label(&self.adapter)
    }

    pub fn supports_timestamps(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    /// Returns the tier for a player who has not chosen one.
    pub fn default_tier(&self) -> QualityTier {
        let info = self.adapter.get_info();
        default_tier(info.device_type, &info.name)
    }
}

fn supports_msaa(adapter: &wgpu::Adapter) -> bool {
    let flags = |format| adapter.get_texture_format_features(format).flags;
    let is_supported = [HDR_FORMAT, DEPTH_FORMAT]
        .into_iter()
        .all(|format| flags(format).sample_count_supported(4))
        && flags(HDR_FORMAT).contains(wgpu::TextureFormatFeatureFlags::MULTISAMPLE_RESOLVE);
    // The adapter that draws nothing lists no formats, and takes all that WebGPU guarantees.
    is_supported || adapter.get_info().backend == wgpu::Backend::Noop
}

/// Opens each adapter that has `wanted` in its label, until `start` succeeds with one.
pub fn open_first_working<T>(
    wanted: Option<&str>,
    mut start: impl FnMut(Gpu) -> Result<T>,
) -> Result<T> {
    let candidates = if wanted.is_some_and(|name| name.eq_ignore_ascii_case(NOOP_ADAPTER)) {
        vec![AdapterCandidate::noop()?]
    } else {
        AdapterCandidate::enumerate()?
    };
    let candidates: Vec<_> =
        candidates.into_iter().map(|candidate| (candidate.label(), candidate)).collect();
    let labels: Vec<String> = candidates.iter().map(|(label, _)| label.clone()).collect();
    try_in_turn(candidates, wanted, |candidate| start(Gpu::open(candidate, labels.clone())?))
}

fn default_tier(kind: DeviceType, name: &str) -> QualityTier {
    // Apple's GPUs all count as integrated, though the larger ones match a discrete card.
    let is_apple = kind == DeviceType::IntegratedGpu && name.starts_with("Apple M");
    let is_large = name.split(' ').any(|word| matches!(word, "Pro" | "Max" | "Ultra"));
    if kind == DeviceType::DiscreteGpu || (is_apple && is_large) {
        QualityTier::High
    } else if is_apple {
        QualityTier::Medium
    } else {
        QualityTier::Low
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integrated_and_software_adapters_start_on_low_but_for_apples() {
        let kinds = [DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::Cpu];
        assert_eq!(
            kinds.map(|kind| default_tier(kind, "Iris Pro")),
            [QualityTier::High, QualityTier::Low, QualityTier::Low]
        );
        let names = ["Apple M1", "Apple M3 Pro", "Apple M1 Max (G13C C0)"];
        assert_eq!(
            names.map(|name| default_tier(DeviceType::IntegratedGpu, name)),
            [QualityTier::Medium, QualityTier::High, QualityTier::High]
        );
    }
}
