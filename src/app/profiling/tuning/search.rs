//! Searches the graphics options for the least error within a time.
//!
//! It starts from the best of the tiers, each at the largest render scale that fits. It then tries each
//! option's neighbouring values alone, predicts every combination of those changes, and tries the most
//! promising. A combination can pay for one option with another, which no single step could.

use anyhow::Result;
use strum::VariantArray;

use crate::settings::{
    GraphicsSettings, LightingMode, QualityTier, ScopeMode, Settings, ShadowQuality, TIER_KEY,
};

const SCALE_KEY: &str = "graphics.render_scale";
/// The values of these options are not in order of cost, so each is a neighbour of every other.
const UNORDERED_KEYS: [&str; 3] =
    ["graphics.antialiasing", "graphics.scope_mode", "graphics.scope_quality"];
const MAX_ROUNDS: usize = 3;
const COMBINATIONS_TRIED: usize = 4;
/// After each option, only this many of the predictions are kept.
const MAX_PREDICTIONS: usize = 2000;
/// A round must take this share off the error for another to follow.
const MIN_GAIN: f32 = 0.02;

#[derive(Clone, Debug)]
pub struct SettingsScore {
    pub scene_ms: Vec<f32>,
    pub error: f32,
}

impl SettingsScore {
    pub fn worst_ms(&self) -> f32 {
        self.scene_ms.iter().copied().fold(0.0, f32::max)
    }

    /// Predicts the score if the change that turned `before` into `after` were made here too.
    fn changed_like(&self, before: &Self, after: &Self) -> Self {
        let ratios = after.scene_ms.iter().zip(&before.scene_ms).map(|(new, old)| new / old);
        let scene_ms = self.scene_ms.iter().zip(ratios).map(|(ms, ratio)| ms * ratio).collect();
        Self { scene_ms, error: self.error + after.error - before.error }
    }
}

pub trait SettingsTrials {
    /// Returns `None` for settings that are far too slow. Asking twice costs nothing.
    fn score(&mut self, graphics: GraphicsSettings) -> Result<Option<SettingsScore>>;
    fn scored(&self) -> impl Iterator<Item = ScoredSettings>;
}

type ScoredSettings = (GraphicsSettings, SettingsScore);

pub fn fastest_settings() -> GraphicsSettings {
    canonical(GraphicsSettings { render_scale: 0.25, detail: 0.25, ..QualityTier::Low.graphics() })
}

/// Gives settings that draw alike one form, so that they are tried once.
fn canonical(graphics: GraphicsSettings) -> GraphicsSettings {
    let high = QualityTier::High.graphics();
    let is_dual = graphics.scope_mode == ScopeMode::Dual;
    let scope_quality = if is_dual { graphics.scope_quality } else { high.scope_quality };
    let is_pixel_lit = graphics.lighting == LightingMode::Pixel;
    let indoor_light = if is_pixel_lit { graphics.indoor_light } else { LightingMode::Vertex };
    let shafts = graphics.shafts && graphics.shadows != ShadowQuality::Blobs;
    GraphicsSettings { tier: high.tier, scope_quality, indoor_light, shafts, ..graphics }
}

/// Returns the same picture, as the fewest changes to a built-in tier.
pub fn nearest_tier(graphics: GraphicsSettings) -> GraphicsSettings {
    let is_dual = graphics.scope_mode == ScopeMode::Dual;
    let based_on = |&tier: &QualityTier| {
        let scope_quality = if is_dual { graphics } else { tier.graphics() }.scope_quality;
        GraphicsSettings { tier, scope_quality, ..graphics }
    };
    let changes = |it: &GraphicsSettings| it.differences(it.tier.graphics()).count();
    QualityTier::VARIANTS.iter().map(based_on).min_by_key(changes).unwrap_or(graphics)
}

/// Lists an option's values. No number goes past `ultra`'s, which the reference is drawn with.
fn searched_values(key: &str) -> Vec<String> {
    let ultra = Settings::for_tier(QualityTier::Ultra).get(key).ok();
    let limit = ultra.and_then(|value| value.to_string().parse::<f32>().ok());
    let is_within = |value: &String| value.parse::<f32>().ok() <= limit;
    Settings::menu_steps(key).into_iter().filter(is_within).collect()
}

fn best(budget_ms: f32, trials: &impl SettingsTrials) -> Option<ScoredSettings> {
    let fitting = trials.scored().filter(|(_, score)| score.worst_ms() <= budget_ms);
    fitting.min_by(|a, b| a.1.error.total_cmp(&b.1.error))
}

/// Returns `None` if not even the fastest settings fit. `failed` is an earlier pick that has turned out
/// too slow, near which the best is still likely to be.
pub fn best_within(
    budget_ms: f32,
    failed: Option<GraphicsSettings>,
    trials: &mut impl SettingsTrials,
) -> Result<Option<ScoredSettings>> {
    for tier in QualityTier::VARIANTS {
        if !fit_render_scale(canonical(tier.graphics()), budget_ms, trials)? {
            break;
        }
    }
    if best(budget_ms, trials).is_none() {
        trials.score(fastest_settings())?;
    }
    if let Some(graphics) = failed
        && let Some(score) = trials.score(graphics)?
    {
        try_combinations(&(graphics, score), budget_ms, trials)?;
        fit_render_scale(graphics, budget_ms, trials)?;
    }
    for _ in 0..MAX_ROUNDS {
        let Some(current) = best(budget_ms, trials) else { break };
        try_combinations(&current, budget_ms, trials)?;
        let goal = current.1.error * (1.0 - MIN_GAIN);
        if best(budget_ms, trials).is_none_or(|(_, score)| score.error > goal) {
            break;
        }
    }
    Ok(best(budget_ms, trials))
}

fn fits(
    graphics: GraphicsSettings,
    budget_ms: f32,
    trials: &mut impl SettingsTrials,
) -> Result<bool> {
    Ok(trials.score(graphics)?.is_some_and(|score| score.worst_ms() <= budget_ms))
}

/// Bisects for the largest render scale that fits, and returns whether any does.
fn fit_render_scale(
    graphics: GraphicsSettings,
    budget_ms: f32,
    trials: &mut impl SettingsTrials,
) -> Result<bool> {
    let scales = searched_values(SCALE_KEY);
    let mut unknown = 0..scales.len();
    while !unknown.is_empty() {
        // Full scale comes first, which settles a fast machine's tiers in a trial each.
        let is_first = unknown.len() == scales.len();
        let middle = if is_first { unknown.end - 1 } else { unknown.start.midpoint(unknown.end) };
        if fits(graphics.with(SCALE_KEY, &scales[middle])?, budget_ms, trials)? {
            unknown.start = middle + 1;
        } else {
            unknown.end = middle;
        }
    }
    Ok(unknown.start > 0)
}

fn neighbouring_values(key: &str, present: &str) -> Vec<String> {
    let values = searched_values(key);
    let position = values.iter().position(|value| value == present).unwrap_or_default();
    let reach = if UNORDERED_KEYS.contains(&key) { values.len() } else { 1 };
    let is_near = |index: usize| (1..=reach).contains(&index.abs_diff(position));
    values.into_iter().enumerate().filter(|(index, _)| is_near(*index)).map(|it| it.1).collect()
}

/// Combinations multiply with every option. This keeps those that the fewest quicker ones beat in error.
fn thin_out(predictions: &mut Vec<ScoredSettings>) {
    if predictions.len() <= MAX_PREDICTIONS {
        return;
    }
    predictions.sort_by(|a, b| a.1.worst_ms().total_cmp(&b.1.worst_ms()));
    let mut quicker_errors: Vec<f32> = Vec::new();
    let mut ranked = Vec::new();
    for prediction in predictions.drain(..) {
        let beaten_by = quicker_errors.partition_point(|error| *error <= prediction.1.error);
        quicker_errors.insert(beaten_by, prediction.1.error);
        ranked.push((beaten_by, prediction));
    }
    ranked.sort_by_key(|(beaten_by, _)| *beaten_by);
    predictions.extend(ranked.into_iter().take(MAX_PREDICTIONS).map(|(_, prediction)| prediction));
}

/// Tries each single change to `current`, and then the combinations of them that should be best.
fn try_combinations(
    current: &ScoredSettings,
    budget_ms: f32,
    trials: &mut impl SettingsTrials,
) -> Result<()> {
    let (graphics, score) = current;
    let mut predictions = vec![current.clone()];
    for (key, present) in graphics.values().filter(|(key, _)| *key != TIER_KEY) {
        let unchanged = predictions.len();
        for value in neighbouring_values(key, &present.to_string()) {
            let neighbour = canonical(graphics.with(key, &value)?);
            let Some(changed) = trials.score(neighbour)? else { continue };
            let is_any_use = changed.error < score.error || changed.worst_ms() < score.worst_ms();
            for index in (0..unchanged).filter(|_| is_any_use) {
                let (other, predicted) = &predictions[index];
                predictions
                    .push((other.with(key, &value)?, predicted.changed_like(score, &changed)));
            }
        }
        thin_out(&mut predictions);
    }
    let least_error = best(budget_ms, trials).map_or(1.0, |(_, best)| best.error);
    predictions.retain(|(_, it)| it.worst_ms() <= budget_ms && it.error < least_error);
    predictions.sort_by(|a, b| a.1.error.total_cmp(&b.1.error));
    // Each pick is predicted to be quicker than the last, in case the predictions run fast.
    let mut picks = Vec::new();
    let mut limit_ms = budget_ms;
    for (combination, predicted) in predictions {
        let combination = canonical(combination);
        let is_new = trials.scored().all(|(tried, _)| tried != combination);
        if is_new && predicted.worst_ms() <= limit_ms && picks.len() < COMBINATIONS_TRIED {
            limit_ms = 0.97 * predicted.worst_ms();
            picks.push(combination);
        }
    }
    for pick in picks {
        trials.score(pick)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{AmbientOcclusionMode, AntialiasingMode};

    /// A machine on which pixels are dear, shadows are cheap, and TAA does little good.
    #[derive(Default)]
    struct ModelMachine(Vec<ScoredSettings>);

    fn model(it: GraphicsSettings) -> SettingsScore {
        let shadows = f32::from(it.shadows as u8);
        let is = |condition: bool| f32::from(u8::from(condition));
        let [pixel, ssao] =
            [it.lighting == LightingMode::Pixel, it.occlusion != AmbientOcclusionMode::Baked]
                .map(is);
        let (edge_ms, edge_error) = match it.antialiasing {
            AntialiasingMode::None => (0.0, 0.03),
            AntialiasingMode::Fxaa => (1.0, 0.015),
            AntialiasingMode::Taa => (9.0, 0.012),
            AntialiasingMode::Msaa => (14.0, 0.0),
        };
        let per_pixel = 8.0 + 5.0 * pixel + 6.0 * ssao + 2.0 * is(it.bloom) + edge_ms;
        let ms = 1.0 + 0.4 * shadows + it.detail + per_pixel * it.render_scale.powi(2);
        let error = 0.1 * (1.0 - it.render_scale)
            + 0.08 / (1.0 + shadows)
            + edge_error
            + 0.01 * (1.5 - it.detail)
            + 0.006 * (2.0 - pixel - ssao)
            + 0.002 * is(!it.bloom);
        SettingsScore { scene_ms: vec![ms], error }
    }

    impl SettingsTrials for ModelMachine {
        fn score(&mut self, graphics: GraphicsSettings) -> Result<Option<SettingsScore>> {
            if self.0.iter().all(|(tried, _)| *tried != graphics) {
                self.0.push((graphics, model(graphics)));
            }
            Ok(Some(model(graphics)))
        }

        fn scored(&self) -> impl Iterator<Item = ScoredSettings> {
            self.0.iter().cloned()
        }
    }

    #[test]
    fn with_few_trials_it_comes_near_the_best_of_all_combinations() {
        let mut all = vec![fastest_settings()];
        // The model is blind to the other options, which only cost the search trials.
        for name in
            ["shadows", "lighting", "antialiasing", "bloom", "occlusion", "render_scale", "detail"]
        {
            let key = &format!("graphics.{name}");
            let values = searched_values(key);
            all = all
                .iter()
                .flat_map(|it| values.iter().map(|value| it.with(key, value).unwrap()))
                .collect();
        }
        assert_eq!(all.len(), 4 * 2 * 4 * 2 * 2 * 6 * 5);
        for budget_ms in [3.0, 5.0, 8.0, 12.0, 16.0, 24.0, 33.0, 60.0] {
            let fitting = all.iter().map(|it| model(*it)).filter(|it| it.worst_ms() <= budget_ms);
            let least = fitting.map(|score| score.error).fold(1.0, f32::min);
            let mut machine = ModelMachine::default();
            let (_, found) = best_within(budget_ms, None, &mut machine).unwrap().unwrap();
            assert!(found.worst_ms() <= budget_ms && machine.0.len() < 120, "{budget_ms}");
            assert!(found.error <= 1.1 * least, "{} and {least} at {budget_ms} ms", found.error);
        }
    }

    #[test]
    fn if_the_fastest_settings_are_too_slow_there_is_no_pick() {
        let mut machine = ModelMachine::default();
        assert!(best_within(1.0, None, &mut machine).unwrap().is_none());
        assert_eq!(machine.0.last().unwrap().0, fastest_settings());
    }

    #[test]
    fn a_built_in_tier_comes_back_as_itself() {
        for tier in QualityTier::VARIANTS {
            assert_eq!(nearest_tier(canonical(tier.graphics())), tier.graphics());
        }
    }
}
