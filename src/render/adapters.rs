//! The adapters of every backend, in the order in which they are tried.

use anyhow::{Error, Result, bail, ensure};
use pollster::block_on;
use wgpu::{Backends, DeviceType, InstanceFlags};

const NO_ADAPTER: &str = if cfg!(target_os = "linux") {
    "no graphics adapter was found. Install a Vulkan driver for your GPU, or Mesa's software one \
     (on Debian and Ubuntu: `apt install mesa-vulkan-drivers libvulkan1`)"
} else {
    "no graphics adapter was found. The game needs Vulkan, Metal or DirectX 12, so update the \
     driver of your GPU"
};

/// The adapter that draws nothing is only opened when it is asked for by this name.
pub const NOOP_ADAPTER: &str = "noop";

/// wgpu's check of indirect draws is left out. It costs a compute pass that the profiler cannot
/// see, and only this renderer's own shaders write the arguments.
const INSTANCE_FLAGS: InstanceFlags = InstanceFlags::empty();

/// An adapter on one backend. It may still fail to open.
pub struct AdapterCandidate {
    pub(super) instance: wgpu::Instance,
    pub(super) adapter: wgpu::Adapter,
}

impl AdapterCandidate {
    /// Lists this machine's adapters, with the likely fastest first. Having none is an error.
    pub fn enumerate() -> Result<Vec<Self>> {
        let mut candidates = Vec::new();
        for backend in [Backends::VULKAN, Backends::METAL, Backends::DX12] {
            let instance = create_instance(backend);
            for adapter in block_on(instance.enumerate_adapters(backend)) {
                candidates.push(Self { instance: instance.clone(), adapter });
            }
        }
        candidates.sort_by_key(|candidate| match candidate.adapter.get_info().device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => 3,
        });
        ensure!(!candidates.is_empty(), NO_ADAPTER);
        Ok(candidates)
    }

    /// Returns wgpu's `noop` adapter, which validates and records every command and draws nothing.
    pub(super) fn noop() -> Result<Self> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = Backends::NOOP;
        descriptor.flags = INSTANCE_FLAGS;
        descriptor.backend_options.noop = wgpu::NoopBackendOptions::enabled();
        let instance = wgpu::Instance::new(descriptor);
        let adapter = block_on(instance.request_adapter(&Default::default()))?;
        Ok(Self { instance, adapter })
    }

    /// Returns the adapter's name and backend, such as `Radeon RX 6600 (dx12)`.
    pub fn label(&self) -> String {
        adapter_label(&self.adapter)
    }
}

pub(super) fn adapter_label(adapter: &wgpu::Adapter) -> String {
    let info = adapter.get_info();
    format!("{} ({})", info.name, info.backend)
}

/// Each backend has an instance of its own, because they need different flags.
fn create_instance(backend: Backends) -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = INSTANCE_FLAGS;
    // Vulkan hands labels to a debugger only with this flag. DirectX always does, and with the flag
    // would not optimise its shaders.
    descriptor.flags.set(InstanceFlags::DEBUG, backend == Backends::VULKAN);
    let mut descriptor = descriptor.with_env();
    descriptor.backends &= backend;
    wgpu::Instance::new(descriptor)
}

/// Calls `start` on each candidate that has `wanted` in its label, until one succeeds.
pub(super) fn try_in_turn<C, T>(
    candidates: Vec<(String, C)>,
    wanted: Option<&str>,
    mut start: impl FnMut(C) -> Result<T>,
) -> Result<T> {
    let wanted = wanted.unwrap_or_default();
    let labels: Vec<String> = candidates.iter().map(|(label, _)| label.clone()).collect();
    let mut failures: Vec<String> = Vec::new();
    for (label, candidate) in candidates {
        if !label.to_lowercase().contains(&wanted.to_lowercase()) {
            continue;
        }
        tracing::debug!("trying {label}");
        match start(candidate) {
            Ok(started) => {
                for failure in &failures {
                    tracing::warn!("{failure}");
                }
                return Ok(started);
            }
            Err(error) => failures.push(format!("cannot draw with {label}: {error:#}")),
        }
    }
    if failures.is_empty() {
        bail!("no adapter has `{wanted}` in its name; this machine has: {}", labels.join(", "));
    }
    Err(Error::msg(failures.join("\n")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(wanted: Option<&str>, working: &[u32]) -> Result<u32, String> {
        let labels = ["Fast (vulkan)", "Fast (dx12)", "Slow (vulkan)"].map(String::from);
        let start = |index: u32| {
            ensure!(working.contains(&index), "fault {index}");
            Ok(index)
        };
        try_in_turn(labels.into_iter().zip(0..).collect(), wanted, start)
            .map_err(|error| error.to_string())
    }

    #[test]
    fn one_that_fails_gives_way_to_the_next_backend_and_then_the_next_adapter() {
        assert_eq!(
            [open(None, &[0, 1, 2]), open(None, &[1, 2]), open(None, &[2])],
            [0, 1, 2].map(Ok)
        );
        assert_eq!(open(None, &[]).unwrap_err().lines().count(), 3);
    }

    #[test]
    fn a_name_or_a_backend_narrows_the_choice_and_an_error_names_each_that_was_tried() {
        assert_eq!(
            [open(Some("DX12"), &[0, 1, 2]), open(Some("slow"), &[0, 1, 2])],
            [Ok(1), Ok(2)]
        );
        assert_eq!(
            open(Some("fast"), &[2]).unwrap_err(),
            "cannot draw with Fast (vulkan): fault 0\ncannot draw with Fast (dx12): fault 1"
        );
        assert!(open(Some("other"), &[0]).unwrap_err().ends_with("Fast (dx12), Slow (vulkan)"));
    }
}
