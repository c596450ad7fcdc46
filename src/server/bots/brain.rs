//! What a bot does: it roams, hunts what it has seen or heard, fights, and takes cover to reload or
//! heal.

use glam::{Vec2, Vec3};

use super::BotSenses;
use super::aim::{BotAim, turn_toward};
use crate::base::{Guid, PlayerId, Rng, TICKS_PER_SECOND, ViewAngles, yaw_rotation};
use crate::content::Content;
use crate::sim::{ButtonSet, CommandButton, GameEvent, PlayerCommand, Stance};

/// A bot looks for enemies, and reconsiders what it holds, this seldom.
const SCAN_INTERVAL_TICKS: u32 = 6;
const EQUIP_INTERVAL_TICKS: u32 = 2 * SCAN_INTERVAL_TICKS;
/// A bot hears shots within this many metres.
const EARSHOT: f32 = 45.0;
/// A bot closes in until its target is within this share of its gun's range.
const FIGHTING_RANGE_SHARE: f32 = 0.12;
/// A bot raises its sight beyond this many metres.
const AIMING_RANGE: f32 = 9.0;
/// A bot's aim wanders by this many degrees.
const AIM_ERROR: f32 = 2.2;
const MELEE_RANGE: f32 = 1.8;
const HIDING_TICKS: u32 = 6 * TICKS_PER_SECOND;
/// A bot with no route waits this long between searches for one.
const REPLAN_TICKS: u32 = 40;
/// Within this many metres of a waypoint, a bot goes on to the next.
const WAYPOINT_RADIUS: f32 = 0.5;
/// A bot looks this many waypoints along its route.
const LOOK_AHEAD: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum BotActivity {
    Roaming,
    Hunting,
    Fighting,
    Hiding { until: u32 },
}

pub struct BotBrain {
    rng: Rng,
    /// Counts this bot's ticks.
    clock: u32,
    activity: BotActivity,
    /// The waypoints that are left, with the next one last.
    route: Vec<Vec3>,
    /// The time on `clock` from which an empty route is planned again.
    replan_at: u32,
    /// The enemy who is in sight.
    target: Option<PlayerId>,
    /// Where an enemy's eyes were last seen or heard.
    last_known_enemy: Option<Vec3>,
    aim: BotAim,
    /// Where the bot was a second ago, to tell whether it is stuck.
    last_stuck_check: Vec3,
}

impl BotBrain {
    pub fn new(id: PlayerId) -> Self {
        Self {
            rng: Rng::keyed(&[id.0]),
            // The clocks are staggered, so that the bots do not all scan on the same tick.
            clock: id.0 as u32 % TICKS_PER_SECOND,
            activity: BotActivity::Roaming,
            route: Vec::new(),
            replan_at: 0,
            target: None,
            last_known_enemy: None,
            aim: BotAim::new(AIM_ERROR, f32::INFINITY),
            last_stuck_check: Vec3::ZERO,
        }
    }

    pub fn loadout(&self, content: &Content) -> u8 {
        (self.rng.clone().unit() * content.loadouts.len() as f32) as u8
    }

    pub fn listens_to(event: &GameEvent) -> bool {
        matches!(event, GameEvent::Fired { .. } | GameEvent::Hurt { .. })
    }

    /// Returns one tick's command, and the item to equip if the bot holds the wrong one.
    pub fn think(&mut self, senses: &BotSenses) -> (PlayerCommand, Option<Guid>) {
        self.clock += 1;
        if !senses.pawn.vitals.is_alive() {
            return (self.wait_to_respawn(senses), None);
        }
        if self.target.is_none() {
            self.listen(senses);
        }
        self.look(senses);
        self.plan(senses);
        let item = self.item_to_equip(senses);
        (self.act(senses), item)
    }

    /// Forgets the last life, and presses jump once a second.
    fn wait_to_respawn(&mut self, senses: &BotSenses) -> PlayerCommand {
        self.activity = BotActivity::Roaming;
        self.target = None;
        self.last_known_enemy = None;
        self.route.clear();
        let pressed = buttons([(CommandButton::Jump, self.clock.is_multiple_of(TICKS_PER_SECOND))]);
        PlayerCommand { look: senses.pawn.input_look, pressed, ..PlayerCommand::IDLE }
    }

    /// Notes an enemy who has fired near by. One who has hurt the bot replaces any that it knew of.
    fn listen(&mut self, senses: &BotSenses) {
        for event in senses.heard {
            if let GameEvent::Fired { by, from, suppressor, .. } = *event
                && from.distance(senses.feet()) < EARSHOT * senses.loudness(suppressor)
                && self.last_known_enemy.is_none()
                && let Some(shooter) = senses.enemy(by)
            {
                self.last_known_enemy = Some(shooter.eye());
            }
            if let GameEvent::Hurt { by, damage } = *event
                && by == senses.pawn.id
                && let Some(attacker) = damage.cause.attacker().and_then(|id| senses.enemy(id))
            {
                self.last_known_enemy = Some(attacker.eye());
                if self.activity == BotActivity::Hunting {
                    self.route.clear();
                }
            }
        }
    }

    fn look(&mut self, senses: &BotSenses) {
        if self.clock.is_multiple_of(SCAN_INTERVAL_TICKS) {
            let seen = senses.find_visible_enemy(self.target);
            if seen != self.target {
                self.target = seen;
                self.aim.lose_sight();
            }
        }
        if let Some(id) = self.target {
            // A target who has died leaves no position to hunt.
            self.last_known_enemy = senses.enemy(id).map(|enemy| enemy.eye());
            if self.last_known_enemy.is_none() {
                self.target = None;
            }
        }
    }

    fn plan(&mut self, senses: &BotSenses) {
        let activity = self.choose_activity(senses);
        let is_idle = self.route.is_empty() && self.clock >= self.replan_at;
        if activity != self.activity || is_idle {
            self.activity = activity;
            self.replan_at = self.clock + REPLAN_TICKS;
            self.route = self.find_route(senses).unwrap_or_default();
        }
    }

    fn choose_activity(&self, senses: &BotSenses) -> BotActivity {
        if let BotActivity::Hiding { until } = self.activity {
            let keeps_hiding = self.clock < until && senses.needs_cover();
            return if keeps_hiding { self.activity } else { BotActivity::Hunting };
        }
        let knows_of_enemy = self.last_known_enemy.is_some();
        if senses.needs_cover() && (knows_of_enemy || senses.healing_item().is_some()) {
            BotActivity::Hiding { until: self.clock + HIDING_TICKS }
        } else if self.target.is_some() {
            BotActivity::Fighting
        } else if knows_of_enemy {
            BotActivity::Hunting
        } else {
            BotActivity::Roaming
        }
    }

    fn find_route(&mut self, senses: &BotSenses) -> Option<Vec<Vec3>> {
        let graph = senses.nav_graph;
        let feet = senses.feet();
        let enemy_feet =
            self.last_known_enemy.map(|eye| eye - Vec3::Y * Stance::Stand.eye_height());
        match self.activity {
            BotActivity::Roaming => graph.find_path(feet, graph.random_position(&mut self.rng)?),
            BotActivity::Hunting => {
                // The hunt ends where the enemy was, or if there is no way to get there.
                let route = graph.find_path(feet, enemy_feet?).filter(|route| route.len() > 2);
                if route.is_none() {
                    self.last_known_enemy = None;
                }
                route
            }
            BotActivity::Hiding { .. } => {
                let ahead = yaw_rotation(senses.pawn.look().yaw) * Vec3::NEG_Z * AIMING_RANGE;
                let threat = self.last_known_enemy.unwrap_or(senses.eye() + ahead);
                graph.find_path(feet, graph.find_cover(feet, threat, senses.step_context.space)?)
            }
            BotActivity::Fighting => {
                let enemy = enemy_feet?;
                let gun = senses.best_gun().and_then(|gun| senses.step_context.content.gun(gun));
                if enemy.distance(feet) > gun.map_or(1.0, |gun| gun.range * FIGHTING_RANGE_SHARE) {
                    // The enemy moves, so only the start of the route is kept.
                    let route = graph.find_path(feet, enemy)?;
                    return Some(route[route.len().saturating_sub(2 * LOOK_AHEAD)..].to_vec());
                }
                let aside =
                    (enemy - feet).cross(Vec3::Y).normalize_or_zero() * self.rng.signed().signum();
                Some(graph.sidestep(feet, aside, (self.rng.unit() * LOOK_AHEAD as f32) as usize))
            }
        }
    }

    fn is_hiding(&self) -> bool {
        matches!(self.activity, BotActivity::Hiding { .. })
    }

    fn item_to_equip(&self, senses: &BotSenses) -> Option<Guid> {
        if !self.clock.is_multiple_of(EQUIP_INTERVAL_TICKS) {
            return None;
        }
        let is_in_cover = self.is_hiding() && self.route.is_empty() && self.target.is_none();
        let wanted = match senses.healing_item() {
            Some(item) if is_in_cover => item,
            _ => senses.best_gun()?,
        };
        (senses.pawn.in_hand.guid() != Some(wanted)).then_some(wanted)
    }

    fn act(&mut self, senses: &BotSenses) -> PlayerCommand {
        let pawn = senses.pawn;
        let feet = senses.feet();
        let is_stuck = self.follow_route(feet);
        let enemy = self.target.and_then(|id| senses.enemy(id));
        let target = enemy.map(|enemy| senses.led_aim_point(enemy));
        let goal = match target {
            Some(target) => self.aim.track(target, pawn, &mut self.rng),
            None => self.idle_view(senses),
        };

        let gun = pawn.gun(senses.step_context.content);
        let holds_trigger = target.is_some() && self.aim.holds_trigger(goal, pawn);
        let pulls_trigger = holds_trigger && self.aim.is_pull_due(pawn, gun);
        let reloads = gun.zip(pawn.weapon()).is_some_and(|(gun, weapon)| {
            let ammo = weapon.state.ammo;
            ammo == 0 || (target.is_none() && ammo < gun.magazine.get() / 2)
        });
        let heals = senses.healing_item().is_some_and(|item| pawn.in_hand.guid() == Some(item));
        let punches = target.is_some_and(|target| target.distance(senses.eye()) < MELEE_RANGE)
            && senses.best_gun().is_none();
        let aims = target.is_some_and(|target| target.distance(feet) > AIMING_RANGE);
        let is_hurrying = self.is_hiding() || self.activity == BotActivity::Hunting;

        let heading = match self.route.last() {
            Some(next) => (*next - feet).with_y(0.0).normalize_or_zero(),
            None => Vec3::ZERO,
        };
        let local_heading = yaw_rotation(pawn.look().yaw).inverse() * heading;
        PlayerCommand {
            look: turn_toward(goal, pawn),
            movement: Vec2::new(local_heading.x, -local_heading.z),
            held: buttons([
                (CommandButton::Fire, holds_trigger),
                (CommandButton::Aim, aims),
                (CommandButton::Crouch, self.is_hiding() && self.route.is_empty()),
                (CommandButton::Sprint, is_hurrying && self.route.len() > LOOK_AHEAD),
            ]),
            pressed: buttons([
                (CommandButton::Fire, pulls_trigger || heals),
                (CommandButton::Reload, reloads),
                (CommandButton::Melee, punches),
                (CommandButton::Jump, is_stuck),
            ]),
            ..PlayerCommand::IDLE
        }
    }

    /// With no target, a bot faces an enemy that it knows to be near, or else along its route.
    fn idle_view(&self, senses: &BotSenses) -> ViewAngles {
        let waypoint = self.route.get(self.route.len().saturating_sub(LOOK_AHEAD));
        let along_route = waypoint.map(|waypoint| (*waypoint - senses.feet()).with_y(0.0));
        let to_enemy = self.last_known_enemy.map(|enemy| enemy - senses.eye());
        match (to_enemy, along_route) {
            (Some(enemy), Some(_)) if enemy.length() < EARSHOT / 3.0 => {
                ViewAngles::from_direction(enemy)
            }
            (_, Some(direction)) | (Some(direction), None) => ViewAngles::from_direction(direction),
            (None, None) => senses.pawn.look(),
        }
    }

    /// Drops the waypoints that have been reached. Returns whether the bot is stuck, in which case
    /// it has given up the route.
    fn follow_route(&mut self, feet: Vec3) -> bool {
        while let Some(next) = self.route.last()
            && (*next - feet).with_y(0.0).length() < WAYPOINT_RADIUS
        {
            self.route.pop();
        }
        if !self.clock.is_multiple_of(TICKS_PER_SECOND) {
            return false;
        }
        let progress = self.last_stuck_check.distance(feet);
        self.last_stuck_check = feet;
        let is_stuck = progress < WAYPOINT_RADIUS / 4.0
            && self.clock >= self.replan_at
            && !self.route.is_empty();
        if is_stuck {
            self.route.clear();
        }
        is_stuck
    }
}

/// The set of the buttons whose condition holds.
pub(super) fn buttons<const N: usize>(conditions: [(CommandButton, bool); N]) -> ButtonSet {
    conditions.into_iter().filter(|(_, is_on)| *is_on).map(|(button, _)| button).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::testing::{ME, OTHER};
    use crate::sim::{GameMode, NavGraph, Pawn, PlayerFigure, WeatherKind, World};

    /// The enemy stands `ahead` metres north of the bot, and both are above anything that could hide them.
    fn notices(kind: WeatherKind, ahead: f32, fires: bool) -> bool {
        let mut world = World::of(GameMode::Range, 0);
        world.weather.set_kind(kind);
        let body = &world.players[&ME];
        let mut pawn = body.pawn;
        pawn.motion.position = Vec3::Y * 300.0;
        let position = pawn.motion.position + Vec3::NEG_Z * ahead;
        let shot = GameEvent::Fired {
            by: OTHER,
            gun: world.content.guid("pistol"),
            suppressor: None,
            from: position,
        };
        let enemy = PlayerFigure { position, is_shielded: false, ..body.figure() };
        knows_of(&world, &pawn, enemy, &Vec::from_iter(fires.then_some(shot)))
    }

    fn knows_of(world: &World, pawn: &Pawn, enemy: PlayerFigure, heard: &[GameEvent]) -> bool {
        let senses = BotSenses {
            step_context: world.step_context(),
            time: world.time,
            weather: &world.weather,
            smoke: &world.smoke,
            nav_graph: &NavGraph::default(),
            pawn,
            gear: &world.players[&ME].gear,
            team: None,
            others: &[(OTHER, enemy)],
            heard,
        };
        let mut brain = BotBrain::new(ME);
        for _ in 0..SCAN_INTERVAL_TICKS {
            brain.think(&senses);
        }
        brain.last_known_enemy.is_some()
    }

    #[test]
    fn a_bot_spots_a_far_scope_that_glints_at_it_and_not_one_with_a_sunshade_or_at_noon() {
        let spots = |time: &str, sunshade: Option<&str>| {
            let mut world = World::of(GameMode::Range, 0);
            world.time = time.parse().unwrap();
            let body = &world.players[&ME];
            let mut pawn = body.pawn;
            pawn.motion.position = Vec3::Y * 300.0;
            // The enemy looks toward the morning sun, which is behind the bot.
            let look = ViewAngles { yaw: 164.0, pitch: 90.0 };
            pawn.input_look = ViewAngles { yaw: 344.0, ..look };
            let mut enemy = PlayerFigure {
                position: pawn.motion.position - look.forward() * 150.0,
                look,
                held: Some(world.content.guid("bolt_rifle")),
                aim_alpha: 1.0,
                is_shielded: false,
                ..body.figure()
            };
            enemy.attachments.sight = Some(world.content.guid("scope_8x"));
            enemy.attachments.sunshade = sunshade.map(|id| world.content.guid(id));
            knows_of(&world, &pawn, enemy, &[])
        };
        assert!(spots("07:15", None));
        assert!(!spots("07:15", Some("sunshade")) && !spots("12:00", None));
    }

    #[test]
    fn a_bot_sees_half_as_far_in_fog_and_hears_half_as_far_in_a_storm() {
        use WeatherKind::{Clear, Fog, Rain, Storm};
        let ranges = [
            (Clear, 75.0, false),
            (Fog, 37.5, false),
            (Clear, -45.0, true),
            (Rain, -31.5, true),
            (Storm, -22.5, true),
        ];
        for (kind, range, fires) in ranges {
            assert!(notices(kind, range * 0.95, fires), "{kind} {range}");
            assert!(!notices(kind, range * 1.05, fires), "{kind} {range}");
        }
    }
}
