//! What a bot knows on one tick, and the questions that its brain asks of that.

use glam::Vec3;

use crate::base::{Guid, PlayerId, TimeOfDay};
use crate::content::{GunDef, ItemUsage};
use crate::sim::{
    GameEvent, ItemStack, NavGraph, Pawn, PlayerFigure, PlayerGear, Smoke, StepContext, Team,
    Weather, glint_strength,
};

/// Rays cost time, so only this many of the nearest enemies in view are tested.
const MAX_SIGHT_RAYS: usize = 3;
/// A bot sees this many metres ahead, and notices somebody behind it within the second range.
const SIGHT_RANGE: f32 = 75.0;
const REAR_SIGHT_RANGE: f32 = 3.0;
/// A lens that glints at a bot gives its owner away from this many metres.
const GLINT_SIGHT_RANGE: f32 = 200.0;
/// The cosine of half a bot's field of view.
const FIELD_OF_VIEW_COSINE: f32 = 0.45;
/// A bot aims at this share of its target's eye height.
const CHEST_HEIGHT_SHARE: f32 = 0.7;
/// Below this health, a bot wants to heal.
const LOW_HEALTH: f32 = 45.0;

pub struct BotSenses<'a> {
    pub step_context: StepContext<'a>,
    pub time: TimeOfDay,
    pub weather: &'a Weather,
    pub smoke: &'a Smoke,
    pub nav_graph: &'a NavGraph,
    pub pawn: &'a Pawn,
    pub gear: &'a PlayerGear,
    pub team: Option<Team>,
    /// The players as they are drawn. The bot itself may be among them.
    pub others: &'a [(PlayerId, PlayerFigure)],
    pub heard: &'a [GameEvent],
}

impl BotSenses<'_> {
    pub(super) fn feet(&self) -> Vec3 {
        self.pawn.motion.position
    }

    pub(super) fn eye(&self) -> Vec3 {
        self.pawn.motion.eye()
    }

    /// Returns the share of its usual distance from which a shot is heard.
    pub(super) fn loudness(&self, suppressor: Option<Guid>) -> f32 {
        let suppressor = suppressor.and_then(|guid| self.step_context.content.suppressor(guid));
        self.weather.hearing_factor() * suppressor.map_or(1.0, |it| it.noise)
    }

    /// A bot leads a flying bullet's target. It fights too close for drop or drift to matter.
    pub(super) fn led_aim_point(&self, enemy: &PlayerFigure) -> Vec3 {
        let StepContext { content, rules, mode_rules, .. } = self.step_context;
        let point = self.aim_point(enemy);
        let gun = self.pawn.gun(content).filter(|_| rules.bullets_fly(&mode_rules));
        let seconds = gun.map_or(0.0, |gun| point.distance(self.eye()) / gun.round.muzzle_speed);
        point + enemy.gait.velocity() * seconds
    }

    fn enemies(&self) -> impl Iterator<Item = &(PlayerId, PlayerFigure)> {
        self.others.iter().filter(|(id, figure)| {
            *id != self.pawn.id
                && figure.fallen == 0.0
                && !figure.is_shielded
                && (self.team.is_none() || figure.team != self.team)
        })
    }

    /// Returns `None` for a player who is dead, shielded or on the bot's team.
    pub(super) fn enemy(&self, id: PlayerId) -> Option<&PlayerFigure> {
        self.enemies().find(|(other, _)| *other == id).map(|(_, figure)| figure)
    }

    /// Returns the `current` target for as long as they are in sight, and otherwise the nearest
    /// enemy who is.
    pub(super) fn find_visible_enemy(&self, current: Option<PlayerId>) -> Option<PlayerId> {
        let eye = self.eye();
        let forward = self.pawn.look().forward();
        let sight_range = SIGHT_RANGE * self.weather.sight_factor();
        let mut in_view = Vec::new();
        for (id, figure) in self.enemies() {
            let (direction, distance) = (figure.eye() - eye).normalize_and_length();
            let is_current = current == Some(*id);
            let is_behind = !is_current && direction.dot(forward) < FIELD_OF_VIEW_COSINE;
            let range = if is_behind { REAR_SIGHT_RANGE } else { sight_range };
            if distance < range
                || (!is_behind && distance < GLINT_SIGHT_RANGE && self.sees_glint(figure))
            {
                let rank = if is_current { 0.0 } else { distance };
                in_view.push((rank, *id, figure.eye()));
            }
        }
        in_view.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut nearest = in_view.into_iter().take(MAX_SIGHT_RAYS);
        nearest.find(|&(_, _, their_eye)| self.can_see(their_eye)).map(|(_, id, _)| id)
    }

    fn sees_glint(&self, enemy: &PlayerFigure) -> bool {
        let lens = enemy.bare_lens(self.step_context.content);
        lens.is_some_and(|lens| glint_strength(lens, self.eye(), self.time, self.weather) > 0.0)
    }

    /// The enemy's chest, or their head if the chest is behind cover.
    pub(super) fn aim_point(&self, enemy: &PlayerFigure) -> Vec3 {
        let chest = enemy.position + Vec3::Y * enemy.eye_height * CHEST_HEIGHT_SHARE;
        if self.can_see(chest) { chest } else { enemy.eye() }
    }

    fn can_see(&self, point: Vec3) -> bool {
        !self.smoke.hides(self.eye(), point)
            && self.step_context.space.has_line_of_sight(self.eye(), point)
    }

    /// The first carried gun that is loaded, or that the bot has rounds for.
    pub(super) fn best_gun(&self) -> Option<Guid> {
        self.find_carried(|item, usage| {
            let ItemUsage::Gun(gun) = usage else { return false };
            item.gun_state().ammo > 0 || self.has_rounds_for(gun)
        })
    }

    fn has_rounds_for(&self, gun: &GunDef) -> bool {
        let rounds = self.step_context.content.item_named(&gun.rounds);
        rounds.is_ok_and(|rounds| self.gear.inventory.count(rounds.guid) > 0)
    }

    /// A carried item that heals, if the bot's health is low.
    pub(super) fn healing_item(&self) -> Option<Guid> {
        if self.pawn.vitals.health >= LOW_HEALTH {
            return None;
        }
        self.find_carried(
            |_, usage| matches!(usage, ItemUsage::Consumable(effect) if effect.health > 0.0),
        )
    }

    pub(super) fn needs_cover(&self) -> bool {
        let is_reloading = self.pawn.weapon().is_some_and(|weapon| weapon.is_reloading());
        is_reloading || self.healing_item().is_some()
    }

    fn find_carried(&self, is_wanted: impl Fn(&ItemStack, ItemUsage) -> bool) -> Option<Guid> {
        let content = self.step_context.content;
        let mut items = self.gear.inventory.items();
        items
            .find(|item| content.usage(item.guid).is_some_and(|usage| is_wanted(item, usage)))
            .map(|item| item.guid)
    }
}
