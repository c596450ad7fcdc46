//! What a frame waits on.

/// Work that fills this fraction of the frame is its bottleneck.
const BOTTLENECK_FRACTION: f32 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum FrameBottleneck {
    #[strum(serialize = "CPU")]
    Cpu,
    #[strum(serialize = "GPU")]
    Gpu,
    #[strum(serialize = "vsync")]
    Vsync,
    #[strum(serialize = "the frame cap")]
    Cap,
}

/// The settings that hold frames back on purpose.
#[derive(Clone, Copy, Debug, Default)]
pub struct FramePacingLimits {
    pub vsync: bool,
    /// The least time that a cap leaves between frames, or 0.
    pub cap_ms: f32,
}

impl FrameBottleneck {
    /// Returns `None` if the bottleneck cannot be told without the GPU's time.
    pub fn classify(
        frame_ms: f32,
        cpu_ms: f32,
        gpu_ms: Option<f32>,
        pacing: FramePacingLimits,
    ) -> Option<Self> {
        let fills = |ms: f32| ms >= frame_ms * BOTTLENECK_FRACTION;
        let busier =
            if gpu_ms.is_some_and(|gpu_ms| gpu_ms > cpu_ms) { Self::Gpu } else { Self::Cpu };
        if fills(cpu_ms.max(gpu_ms.unwrap_or_default())) {
            return Some(busier);
        }
        if fills(pacing.cap_ms) {
            return Some(Self::Cap);
        }
        match gpu_ms {
            // A software adapter shares the CPU, so there the two take turns.
            Some(gpu_ms) if pacing.vsync && !fills(cpu_ms + gpu_ms) => Some(Self::Vsync),
            Some(_) => Some(busier),
            None if pacing.vsync => None,
            None => Some(Self::Gpu),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_waits_on_whatever_fills_it() {
        let limit = |cpu_ms, gpu_ms, vsync, cap_ms| {
            FrameBottleneck::classify(16.7, cpu_ms, gpu_ms, FramePacingLimits { vsync, cap_ms })
        };
        assert_eq!(limit(16.0, Some(3.0), true, 0.0), Some(FrameBottleneck::Cpu));
        assert_eq!(limit(2.0, Some(16.0), true, 16.7), Some(FrameBottleneck::Gpu));
        assert_eq!(limit(2.0, Some(3.0), true, 4.0), Some(FrameBottleneck::Vsync));
        assert_eq!(limit(2.0, Some(3.0), true, 16.7), Some(FrameBottleneck::Cap));
        assert_eq!(limit(2.0, None, false, 0.0), Some(FrameBottleneck::Gpu));
        assert_eq!(limit(2.0, None, true, 0.0), None);
    }
}
