//! An adapter's device, and whether it still works.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use pollster::block_on;
use wgpu::DeviceType;

use super::adapters::{Candidate, label};
use super::pipelines::{DEPTH, HDR};
use crate::profile::Adapter;
use crate::settings::Tier;

/// Nothing more can be drawn with that device.
#[derive(Debug, thiserror::Error)]
#[error("the GPU failed: {0}")]
pub struct GpuFailure(String);

pub struct Gpu {
    pub(super) instance: wgpu::Instance,
    pub(super) adapter: wgpu::Adapter,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// The labels of every adapter on this machine.
    pub choices: Vec<String>,
    /// The first error that the device reported. Later ones only follow from it.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    pub fn open(Candidate { instance, adapter }: Candidate, choices: Vec<String>) -> Result<Self> {
        let timing = wgpu::Features::TIMESTAMP_QUERY
            | wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS
            | wgpu::Features::PIPELINE_STATISTICS_QUERY;
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("nightglass"),
            required_features: adapter.features() & timing,
            required_limits: wgpu::Limits::default().or_worse_values_from(&adapter.limits()),
            ..Default::default()
        }))?;

        let fault = Arc::new(OnceLock::new());
        let on_error = fault.clone();
        let on_loss = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(format!("{error}")))));
        device.set_device_lost_callback(move |_, why| {
            drop(on_loss.set(format!("the device was lost: {why}")))
        });
        Ok(Self { instance, adapter, device, queue, choices, fault })
    }

    /// Fails once the device has reported a validation error, run out of memory or been lost.
    pub(super) fn check(&self) -> Result<()> {
        match self.fault.get() {
            Some(fault) => Err(GpuFailure(fault.clone()).into()),
            None => Ok(()),
        }
    }

    pub(super) fn wait(&self) -> Result<()> {
        let polled = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.check()?;
        Ok(polled.map(drop).map_err(|why| GpuFailure(why.to_string()))?)
    }

    pub fn lose(&self) {
        self.fault.get_or_init(|| "the device was lost: it was dropped on request".to_owned());
        self.device.destroy();
    }

    pub fn describe(&self) -> Adapter {
        let info = self.adapter.get_info();
        let software = info.device_type == DeviceType::Cpu;
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        Adapter { name: info.name, backend: info.backend.to_string(), software, driver }
    }

    /// Its name and its backend.
    pub fn label(&self) -> String {
        label(&self.adapter)
    }

    pub fn can_time(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    pub fn can_multisample(&self) -> bool {
        let flags = |format| self.adapter.get_texture_format_features(format).flags;
        [HDR, DEPTH].into_iter().all(|format| flags(format).sample_count_supported(4))
            && flags(HDR).contains(wgpu::TextureFormatFeatureFlags::MULTISAMPLE_RESOLVE)
    }

    /// The tier for a player who has not chosen one.
    pub fn starting_tier(&self) -> Tier {
        let info = self.adapter.get_info();
        starting_tier(info.device_type, &info.name)
    }
}

fn starting_tier(kind: DeviceType, name: &str) -> Tier {
    // Apple's GPUs all count as integrated, though the larger ones match a discrete card.
    let is_apples = kind == DeviceType::IntegratedGpu && name.starts_with("Apple M");
    let is_large = name.split(' ').any(|word| matches!(word, "Pro" | "Max" | "Ultra"));
    if kind == DeviceType::DiscreteGpu || (is_apples && is_large) {
        Tier::High
    } else if is_apples {
        Tier::Medium
    } else {
        Tier::Low
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integrated_and_software_adapters_start_on_low_but_for_apples() {
        let kinds = [DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::Cpu];
        assert_eq!(
            kinds.map(|it| starting_tier(it, "Iris Pro")),
            [Tier::High, Tier::Low, Tier::Low]
        );
        let names = ["Apple M1", "Apple M3 Pro", "Apple M1 Max (G13C C0)"];
        assert_eq!(
            names.map(|it| starting_tier(DeviceType::IntegratedGpu, it)),
            [Tier::Medium, Tier::High, Tier::High]
        );
    }
}
