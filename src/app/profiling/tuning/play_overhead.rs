//! What real play adds to the time of a held moment, as far as playing has shown it.
//!
//! Most of it is heavier views, ticks, and shadow maps that go stale as the sun and the eye move. It is
//! therefore kept as a factor for each scene and each quality of the sun's and the lamps' shadows.

use super::search::SettingsScore;
use crate::settings::{GraphicsSettings, LampShadowQuality, ShadowQuality};

/// The slow frames of play are taken to be at least this many times a held moment's median.
const MIN_PLAY_RATIO: f32 = 1.1;

#[derive(Default)]
pub struct PlayOverhead(Vec<PlayedScene>);

struct PlayedScene {
    scene: usize,
    shadows: ShadowQuality,
    lamp_shadows: LampShadowQuality,
    ratio: f32,
}

impl PlayOverhead {
    /// `ratio` is the 95th percentile in play, over the held moment's time.
    pub fn learn(&mut self, scene: usize, graphics: GraphicsSettings, ratio: f32) {
        let GraphicsSettings { shadows, lamp_shadows, .. } = graphics;
        self.0.push(PlayedScene { scene, shadows, lamp_shadows, ratio });
    }

    /// Turns the held moments' times into those expected of play. Better shadows add no less than worse.
    pub fn added_to(&self, graphics: GraphicsSettings, held: &SettingsScore) -> SettingsScore {
        let expected = |(scene, held_ms): (usize, &f32)| {
            let is_telling = |played: &&PlayedScene| {
                played.scene == scene
                    && played.shadows as u8 <= graphics.shadows as u8
                    && played.lamp_shadows as u8 <= graphics.lamp_shadows as u8
            };
            let known = self.0.iter().filter(is_telling).map(|played| played.ratio);
            held_ms * known.fold(MIN_PLAY_RATIO, f32::max)
        };
        SettingsScore {
            scene_ms: held.scene_ms.iter().enumerate().map(expected).collect(),
            ..*held
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::QualityTier;

    #[test]
    fn what_one_scene_added_is_expected_there_with_shadows_as_good_or_better() {
        let mut overhead = PlayOverhead::default();
        overhead.learn(1, QualityTier::High.graphics(), 1.8);
        let held = SettingsScore { scene_ms: vec![10.0, 10.0], error: 0.0 };
        let expected = |tier: QualityTier| overhead.added_to(tier.graphics(), &held).scene_ms;
        assert_eq!(expected(QualityTier::Medium), [11.0, 11.0]);
        assert_eq!(expected(QualityTier::Ultra), [11.0, 18.0]);
    }
}
