//! Choosing an adapter and opening its device.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use pollster::block_on;
use wgpu::DeviceType;

use super::pipelines::{DEPTH, HDR};
use crate::profile::Adapter;
use crate::settings::Tier;

const NO_ADAPTER: &str = "no graphics adapter was found. Install a Vulkan driver for your GPU, or \
    Mesa's software one (on Debian and Ubuntu: `apt install mesa-vulkan-drivers libvulkan1`)";

/// Nothing more can be drawn with that device.
#[derive(Debug, thiserror::Error)]
#[error("the GPU failed: {0}")]
pub struct GpuFailure(String);

pub struct Gpu {
    pub(super) instance: wgpu::Instance,
    pub(super) adapter: wgpu::Adapter,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// The first error that the device reported. Later ones only follow from it.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the fastest adapter, or the first whose name contains `wanted`.
    pub fn headless(wanted: Option<&str>) -> Result<Self> {
        Self::open(Self::instance(), wanted, None)
    }

    pub(super) fn instance() -> wgpu::Instance {
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
    }

    pub(super) fn open(
        instance: wgpu::Instance,
        wanted: Option<&str>,
        surface: Option<&wgpu::Surface>,
    ) -> Result<Self> {
        let mut adapters = block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        adapters
            .retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
        let adapter = choose(adapters, wanted)?;
        let timing = wgpu::Features::TIMESTAMP_QUERY
            | wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS
            | wgpu::Features::PIPELINE_STATISTICS_QUERY;
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features() & timing,
            required_limits: wgpu::Limits::default().or_worse_values_from(&adapter.limits()),
            ..Default::default()
        }))
        .with_context(|| {
            format!("cannot open `{}`; try another with --adapter", adapter.get_info().name)
        })?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(format!("{error}")))));
        device.set_device_lost_callback(move |_, why| {
            drop(on_loss.set(format!("the device was lost: {why}")))
        });
        Ok(Self { instance, adapter, device, queue, fault })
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

    /// Of every adapter on this machine.
    pub fn adapter_names(&self) -> Vec<String> {
        let adapters = block_on(self.instance.enumerate_adapters(wgpu::Backends::all()));
        let mut names: Vec<String> = adapters.iter().map(|it| it.get_info().name).collect();
        names.sort();
        names.dedup();
        names
    }

    pub fn can_multisample(&self) -> bool {
        let flags = |format| self.adapter.get_texture_format_features(format).flags;
        [HDR, DEPTH].into_iter().all(|format| flags(format).sample_count_supported(4))
            && flags(HDR).contains(wgpu::TextureFormatFeatureFlags::MULTISAMPLE_RESOLVE)
    }

    /// The tier for a player who has not chosen one.
    pub fn starting_tier(&self) -> Tier {
        starting_tier(self.adapter.get_info().device_type)
    }
}

fn starting_tier(kind: DeviceType) -> Tier {
    if kind == DeviceType::DiscreteGpu { Tier::High } else { Tier::Low }
}

fn choose(mut adapters: Vec<wgpu::Adapter>, wanted: Option<&str>) -> Result<wgpu::Adapter> {
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    let wanted = wanted.unwrap_or_default();
    match names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
        Some(index) => Ok(adapters.swap_remove(index)),
        None if names.is_empty() => bail!(NO_ADAPTER),
        None => {
            bail!("no adapter has `{wanted}` in its name; this machine has: {}", names.join(", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integrated_and_software_adapters_start_on_low() {
        let kinds = [DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::Cpu];
        assert_eq!(kinds.map(starting_tier), [Tier::High, Tier::Low, Tier::Low]);
    }
}
