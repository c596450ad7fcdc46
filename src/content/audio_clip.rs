use std::sync::Arc;

/// Mono samples, ready to play.
#[derive(Clone, Debug)]
pub struct AudioClip {
    pub samples: Arc<[f32]>,
    /// The sample rate, in hertz.
    pub sample_rate: u32,
}

impl AudioClip {
    /// Normalises `samples` so that the peak is `volume`.
    pub fn new(mut samples: Vec<f32>, sample_rate: u32, volume: f32) -> Self {
        for sample in samples.iter_mut().filter(|sample| !sample.is_finite()) {
            *sample = 0.0;
        }
        let peak = samples.iter().fold(f32::EPSILON, |peak, sample| sample.abs().max(peak));
        Self { samples: samples.iter().map(|sample| sample / peak * volume).collect(), sample_rate }
    }
}
