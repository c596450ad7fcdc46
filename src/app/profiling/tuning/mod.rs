//! Finds the best-looking settings that hold a frame rate in real play.
//!
//! Each scene is held at one moment, where a few frames give a choice of settings a time and an error
//! against a supersampled reference. `search` picks by those. The pick is then played in each scene,
//! and if it is too slow there, the search goes again, knowing what play adds.

mod judge;
mod play_overhead;
mod scene;
mod search;

use std::time::{Duration, Instant};

use anyhow::Result;
use play_overhead::PlayOverhead;
use scene::TuningScene;
use search::{SettingsScore, SettingsTrials, fastest_settings, nearest_tier};
use serde::Serialize;

use super::progress::TaskProgress;
use super::scenarios::scenario_script;
use crate::app::LaunchOptions;
use crate::profile::Percentiles;
use crate::settings::{GraphicsSettings, NamedTier};

pub const TUNING_SCENARIOS: [&str; 4] = ["walk", "scope-hill", "base", "horde"];
/// There is time for only these at the first start.
pub const QUICK_TUNING_SCENARIOS: [&str; 2] = ["walk", "scope-hill"];
/// The pick must play within this share of the budget, which leaves room for places that were not timed.
const PLAY_SHARE: f32 = 0.9;

/// After this many picks have failed in play, the fastest settings are taken.
const MAX_PICKS: usize = 8;
/// A trial is given up once one scene takes this many times the budget.
const HOPELESS_RATIO: f32 = 1.5;
/// After each so many trials, earlier settings are timed again to see whether the machine has changed.
const TRIALS_PER_CONTROL: usize = 5;
/// With more noise than this, the search cannot tell neighbouring settings apart.
const MAX_TRUSTED_NOISE: f32 = 0.15;
/// The progress bar expects about this many trials.
const USUAL_TRIALS: f32 = 70.0;

/// A scene's name and its script.
pub type TuningWorkload = (String, String);

pub struct TuningOptions {
    pub workloads: Vec<TuningWorkload>,
    pub budget_ms: f32,
    /// The search stops early enough to play its pick within this time.
    pub time_limit: Option<Duration>,
}

/// The slowest scene for one choice of settings.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HardestScene {
    pub case: String,
    pub p95_ms: f32,
}

pub struct GraphicsTuningResult {
    /// The chosen settings, or the fastest if none meets the budget.
    pub graphics: GraphicsSettings,
    pub hardest: HardestScene,
    pub meets_budget: bool,
    /// The mean FLIP error, from 0 to 1. Settings that are too slow are not judged.
    pub error: Option<f32>,
    /// The share by which timings of the same frames differed.
    pub noise: f32,
    pub trials: usize,
}

impl GraphicsTuningResult {
    pub fn is_noisy(&self) -> bool {
        self.noise > MAX_TRUSTED_NOISE
    }
}

/// How a tier looks and plays, by the measures that tuning uses.
#[derive(Serialize)]
pub struct TierRating {
    pub tier: String,
    pub error: f32,
    pub hardest: HardestScene,
}

pub fn scenario_workloads<S: AsRef<str>>(
    launch: &LaunchOptions,
    names: &[S],
) -> Result<Vec<TuningWorkload>> {
    names
        .iter()
        .map(|name| Ok((name.as_ref().to_owned(), scenario_script(launch, name.as_ref())?)))
        .collect()
}

pub fn tune(
    launch: &LaunchOptions,
    options: &TuningOptions,
    progress: &TaskProgress,
) -> Result<GraphicsTuningResult> {
    let mut tuner = Tuner::new(launch, options, progress);
    let limit_ms = PLAY_SHARE * options.budget_ms;
    let mut failed = None;
    for _ in 0..MAX_PICKS {
        let Some((graphics, score)) = search::best_within(limit_ms, failed, &mut tuner)? else {
            break;
        };
        tuner.control()?;
        let hardest = tuner.play(graphics, limit_ms)?;
        if hardest.p95_ms <= limit_ms {
            return Ok(tuner.result(graphics, hardest, Some(score.error)));
        }
        failed = Some(graphics);
    }
    tuner.control()?;
    let hardest = tuner.play(fastest_settings(), options.budget_ms)?;
    let error = tuner.held_score(fastest_settings()).flatten().map(|score| score.error);
    Ok(tuner.result(fastest_settings(), hardest, error))
}

/// Judges and plays each tier, however slow it is.
pub fn rate_tiers(
    launch: &LaunchOptions,
    workloads: Vec<TuningWorkload>,
    tiers: &[NamedTier],
) -> Result<Vec<TierRating>> {
    let options = TuningOptions { workloads, budget_ms: f32::INFINITY, time_limit: None };
    let progress = TaskProgress::default();
    let mut tuner = Tuner::new(launch, &options, &progress);
    let mut ratings = Vec::new();
    for NamedTier { name, graphics } in tiers {
        let error = tuner.score(*graphics)?.map_or(1.0, |score| score.error);
        ratings.push(TierRating {
            tier: name.clone(),
            error,
            hardest: tuner.play(*graphics, f32::INFINITY)?,
        });
    }
    Ok(ratings)
}

/// Names the settings' tier, and each option that differs from that tier.
pub fn describe(graphics: GraphicsSettings) -> String {
    let changes = graphics
        .differences(graphics.tier.graphics())
        .map(|(key, value, _)| format!(", {key} = {value}"));
    graphics.tier.to_string() + changes.collect::<String>().as_str()
}

struct Tuner<'a> {
    options: &'a TuningOptions,
    progress: &'a TaskProgress,
    started: Instant,
    scenes: Vec<TuningScene<'a>>,
    /// Each trial is scored with the scenes held still. Settings that were too slow to judge have no score.
    scores: Vec<(GraphicsSettings, Option<SettingsScore>)>,
    overhead: PlayOverhead,
    /// Each is the share by which a second timing differed from the first.
    drifts: Vec<f32>,
}

impl<'a> Tuner<'a> {
    fn new(
        launch: &'a LaunchOptions,
        options: &'a TuningOptions,
        progress: &'a TaskProgress,
    ) -> Self {
        let started = Instant::now();
        let scenes =
            options.workloads.iter().map(|it| TuningScene::new(launch, it, progress)).collect();
        Self {
            options,
            progress,
            started,
            scenes,
            scores: Vec::new(),
            overhead: PlayOverhead::default(),
            drifts: Vec::new(),
        }
    }

    /// About a second of each scene is played, or two with no limit on the time.
    fn played_frames(&self) -> usize {
        let ms = if self.options.time_limit.is_some() { 1000.0 } else { 2000.0 };
        ((ms / self.options.budget_ms) as usize).clamp(60, 600)
    }

    fn has_time(&self) -> bool {
        let play_ms = (self.scenes.len() * self.played_frames()) as f32 * self.options.budget_ms;
        let is_within = |limit: Duration| {
            self.started.elapsed().as_secs_f32() + 2.0 * play_ms / 1000.0 < limit.as_secs_f32()
        };
        self.options.time_limit.is_none_or(is_within)
    }

    /// Times the latest settings that had a score again, in their hardest scene.
    fn control(&mut self) -> Result<()> {
        let latest = self.scores.iter().rev().find_map(|(it, score)| Some((*it, score.as_ref()?)));
        let Some((graphics, score)) = latest.filter(|_| self.has_time()) else { return Ok(()) };
        let first_ms = score.worst_ms();
        let hardest = score.scene_ms.iter().position(|ms| *ms == first_ms).unwrap_or_default();
        let second_ms = self.scenes[hardest].time(graphics, f32::INFINITY)?;
        self.drifts.push(first_ms.max(second_ms) / first_ms.min(second_ms) - 1.0);
        Ok(())
    }

    /// Returns `None` if the settings have not been tried.
    fn held_score(&self, graphics: GraphicsSettings) -> Option<Option<SettingsScore>> {
        self.scores.iter().find(|(tried, _)| *tried == graphics).map(|(_, score)| score.clone())
    }

    /// Stops at the first scene that takes over `limit_ms`.
    fn play(&mut self, graphics: GraphicsSettings, limit_ms: f32) -> Result<HardestScene> {
        let (frames, may_restart) = (self.played_frames(), self.has_time());
        let mut hardest = HardestScene { case: String::new(), p95_ms: 0.0 };
        let held = self.held_score(graphics).flatten();
        for (index, scene) in self.scenes.iter_mut().enumerate() {
            let p95_ms = scene.play(graphics, frames, limit_ms, may_restart)?;
            if let Some(held) = &held {
                self.overhead.learn(index, graphics, p95_ms / held.scene_ms[index]);
            }
            if p95_ms > hardest.p95_ms {
                hardest = HardestScene { case: scene.name().to_owned(), p95_ms };
            }
            if p95_ms > limit_ms {
                break;
            }
        }
        let settings = describe(nearest_tier(graphics));
        tracing::info!("played {settings}: {:.1} ms in {}", hardest.p95_ms, hardest.case);
        Ok(hardest)
    }

    fn result(
        &self,
        graphics: GraphicsSettings,
        hardest: HardestScene,
        error: Option<f32>,
    ) -> GraphicsTuningResult {
        GraphicsTuningResult {
            graphics: nearest_tier(graphics),
            meets_budget: hardest.p95_ms <= self.options.budget_ms,
            hardest,
            error,
            noise: Percentiles::of(self.drifts.iter().copied()).map_or(0.0, |drifts| drifts.mean),
            trials: self.scores.len(),
        }
    }

    fn measure(&mut self, graphics: GraphicsSettings) -> Result<Option<SettingsScore>> {
        // Until something fits, a near miss is no use, and judging it would cost a slow machine the references.
        let ratio = if self.scored().next().is_some() { HOPELESS_RATIO } else { 1.0 };
        let limit_ms = ratio * self.options.budget_ms;
        let mut score = SettingsScore { scene_ms: Vec::new(), error: 0.0 };
        for scene in &mut self.scenes {
            let Some((ms, error)) = scene.trial(graphics, limit_ms)? else { return Ok(None) };
            score.scene_ms.push(ms);
            score.error += error / self.options.workloads.len() as f32;
        }
        let settings = describe(nearest_tier(graphics));
        tracing::debug!("{settings}: {:.1} ms, error {:.4}", score.worst_ms(), score.error);
        Ok(Some(score))
    }
}

impl SettingsTrials for Tuner<'_> {
    /// Once the time is up, only settings that have been tried have a score.
    fn score(&mut self, graphics: GraphicsSettings) -> Result<Option<SettingsScore>> {
        if let Some(known) = self.held_score(graphics) {
            return Ok(known.map(|held| self.overhead.added_to(graphics, &held)));
        }
        if !self.has_time() {
            return Ok(None);
        }
        let by_clock =
            self.options.time_limit.map(|it| self.started.elapsed().div_duration_f32(it));
        let by_trials = 1.0 - (-1.5 * self.scores.len() as f32 / USUAL_TRIALS).exp();
        self.progress.set_fraction(by_clock.unwrap_or(by_trials));
        if self.scores.len().is_multiple_of(TRIALS_PER_CONTROL) {
            self.control()?;
        }
        let score = self.measure(graphics)?;
        self.scores.push((graphics, score.clone()));
        Ok(score.map(|held| self.overhead.added_to(graphics, &held)))
    }

    fn scored(&self) -> impl Iterator<Item = (GraphicsSettings, SettingsScore)> {
        let expected = |(graphics, held): &(_, Option<_>)| {
            Some((*graphics, self.overhead.added_to(*graphics, held.as_ref()?)))
        };
        self.scores.iter().filter_map(expected)
    }
}
