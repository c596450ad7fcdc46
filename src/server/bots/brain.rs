//! What a bot does: roams, hunts what it has seen or heard, fights, and takes cover to reload or heal.

use glam::{Vec2, Vec3};

use super::aim::{BotAim, turn_toward};
use crate::base::{Guid, PlayerId, Rng, TICKS_PER_SECOND, ViewAngles, yaw_rotation};
use crate::content::{Content, GunDef, ItemUsage};
use crate::sim::{
    CommandButton, GameEvent, ItemStack, NavGraph, Pawn, PlayerCommand, PlayerFigure, PlayerKit,
    Stance, StepContext, Team,
};

const SCAN_INTERVAL_TICKS: u32 = 6;
/// Of those in view, only the nearest few are looked for, since rays cost time.
const MAX_SIGHT_RAYS: usize = 3;
/// Metres. Within the second it notices somebody behind it too.
const SIGHT: [f32; 2] = [75.0, 3.0];
/// The cosine of half its field of view.
const FIELD_OF_VIEW: f32 = 0.45;
const EARSHOT: f32 = 45.0;
/// The share of the eyes' height that it aims at.
const CHEST_HEIGHT_SHARE: f32 = 0.7;
/// It closes in until a foe is within this share of its gun's range, and raises the sight beyond these metres.
const FIGHTING_RANGE_SHARE: f32 = 0.12;
const AIMING_RANGE: f32 = 9.0;
const MELEE_RANGE: f32 = 1.8;
const LOW_HEALTH: f32 = 45.0;
const HIDING_TICKS: u32 = 6 * TICKS_PER_SECOND;
const REPLAN_TICKS: u32 = 40;
/// Metres. Within this of a place on its route, it goes for the next.
const WAYPOINT_RADIUS: f32 = 0.5;
const LOOK_AHEAD: usize = 4;

pub struct BotSenses<'a> {
    pub surroundings: StepContext<'a>,
    pub nav_graph: &'a NavGraph,
    pub pawn: &'a Pawn,
    pub kit: &'a PlayerKit,
    pub team: Option<Team>,
    /// It may be among them itself.
    pub others: &'a [(PlayerId, PlayerFigure)],
    pub heard: &'a [GameEvent],
}

impl BotSenses<'_> {
    fn feet(&self) -> Vec3 {
        self.pawn.motion.position
    }

    fn enemies(&self) -> impl Iterator<Item = &(PlayerId, PlayerFigure)> {
        self.others.iter().filter(|(id, it)| {
            *id != self.pawn.id
                && it.fallen == 0.0
                && !it.is_shielded
                && (self.team.is_none() || it.team != self.team)
        })
    }

    fn enemy(&self, id: PlayerId) -> Option<&PlayerFigure> {
        self.enemies().find(|(other, _)| *other == id).map(|(_, figure)| figure)
    }

    fn find_carried(&self, is_wanted: impl Fn(&ItemStack, ItemUsage) -> bool) -> Option<Guid> {
        let is_wanted = |item: &&ItemStack| {
            self.surroundings.content.usage(item.guid).is_some_and(|it| is_wanted(item, it))
        };
        self.kit.inventory.items().find(is_wanted).map(|item| item.guid)
    }

    /// The first that it has any rounds for.
    fn best_gun(&self) -> Option<Guid> {
        let has = |id: &str| {
            self.surroundings
                .content
                .item_named(id)
                .is_ok_and(|it| self.kit.inventory.count(it.guid) > 0)
        };
        self.find_carried(|item, usage| matches!(usage, ItemUsage::Gun(gun) if item.gun_state().ammo > 0 || has(&gun.rounds)))
    }

    fn healing_item(&self) -> Option<Guid> {
        let remedy = self
            .find_carried(|_, usage| matches!(usage, ItemUsage::Consumable(it) if it.health > 0.0));
        remedy.filter(|_| self.pawn.vitals.health < LOW_HEALTH)
    }

    fn needs_cover(&self) -> bool {
        self.pawn.weapon().is_some_and(|it| it.is_reloading()) || self.healing_item().is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum BotActivity {
    Roaming,
    Hunting,
    Fighting,
    Hiding { until: u32 },
}

pub struct BotBrain {
    rng: Rng,
    clock: u32,
    activity: BotActivity,
    /// The last place is first.
    route: Vec<Vec3>,
    plan_at: u32,
    /// In sight.
    target: Option<PlayerId>,
    /// Where an enemy's eyes were last seen or heard.
    last_known_enemy: Option<Vec3>,
    aim: BotAim,
    /// Where it was a second ago, to tell that it is stuck.
    last_stuck_check: Vec3,
}

impl BotBrain {
    pub fn new(id: PlayerId) -> Self {
        Self {
            rng: Rng::keyed(&[id.0]),
            // So that they do not all look round on the same tick.
            clock: id.0 as u32 % TICKS_PER_SECOND,
            activity: BotActivity::Roaming,
            route: Vec::new(),
            plan_at: 0,
            target: None,
            last_known_enemy: None,
            aim: BotAim::default(),
            last_stuck_check: Vec3::ZERO,
        }
    }

    pub fn loadout(&self, content: &Content) -> u8 {
        (self.rng.clone().unit() * content.loadouts.len() as f32) as u8
    }

    pub fn listens_to(event: &GameEvent) -> bool {
        matches!(event, GameEvent::Fired { .. } | GameEvent::Hurt { .. })
    }

    /// One tick's command, and what it wants in hand if it holds something else.
    pub fn think(&mut self, senses: &BotSenses) -> (PlayerCommand, Option<Guid>) {
        self.clock += 1;
        if !senses.pawn.vitals.is_alive() {
            self.activity = BotActivity::Roaming;
            self.target = None;
            self.last_known_enemy = None;
            self.route.clear();
            let pressed = self
                .clock
                .is_multiple_of(TICKS_PER_SECOND)
                .then_some(CommandButton::Jump)
                .into_iter()
                .collect();
            return (
                PlayerCommand { look: senses.pawn.input_look, pressed, ..PlayerCommand::IDLE },
                None,
            );
        }
        self.perceive(senses);
        self.plan(senses);
        let heals = self.target.is_none()
            && self.route.is_empty()
            && matches!(self.activity, BotActivity::Hiding { .. });
        let wanted = senses.healing_item().filter(|_| heals).or_else(|| senses.best_gun());
        let wish = wanted.filter(|it| {
            self.clock.is_multiple_of(2 * SCAN_INTERVAL_TICKS)
                && senses.pawn.in_hand.guid() != Some(*it)
        });
        (self.act(senses), wish)
    }

    fn perceive(&mut self, senses: &BotSenses) {
        for event in senses.heard.iter().filter(|_| self.target.is_none()) {
            let (culprit, is_urgent) = match *event {
                GameEvent::Fired { by, from, .. } if from.distance(senses.feet()) < EARSHOT => {
                    (Some(by), false)
                }
                GameEvent::Hurt { by, harm } if by == senses.pawn.id => {
                    (harm.cause.attacker(), true)
                }
                _ => continue,
            };
            if let Some(enemy) = culprit
                .and_then(|id| senses.enemy(id))
                .filter(|_| is_urgent || self.last_known_enemy.is_none())
            {
                self.last_known_enemy = Some(enemy.eye());
                self.route.retain(|_| !is_urgent || self.activity != BotActivity::Hunting);
            }
        }
        if self.clock.is_multiple_of(SCAN_INTERVAL_TICKS) {
            let seen = find_visible_enemy(senses, self.target);
            if std::mem::replace(&mut self.target, seen) != seen {
                self.aim.lose_sight();
            }
        }
        let foe = self.target.map(|id| senses.enemy(id).map(PlayerFigure::eye));
        // One who has died is no lead.
        self.last_known_enemy = foe.unwrap_or(self.last_known_enemy);
        self.target = self.target.filter(|_| self.last_known_enemy.is_some());
    }

    fn plan(&mut self, senses: &BotSenses) {
        let wanted = match (self.activity, self.last_known_enemy) {
            (BotActivity::Hiding { until }, _) if self.clock < until && senses.needs_cover() => {
                self.activity
            }
            (BotActivity::Hiding { .. }, _) => BotActivity::Hunting,
            _ if senses.needs_cover()
                && (self.last_known_enemy.is_some() || senses.healing_item().is_some()) =>
            {
                BotActivity::Hiding { until: self.clock + HIDING_TICKS }
            }
            _ if self.target.is_some() => BotActivity::Fighting,
            (_, Some(_)) => BotActivity::Hunting,
            (_, None) => BotActivity::Roaming,
        };
        let has_changed = std::mem::replace(&mut self.activity, wanted) != wanted;
        let is_idle = self.route.is_empty() && self.clock >= self.plan_at;
        if has_changed || is_idle {
            self.plan_at = self.clock + REPLAN_TICKS;
            self.route = self.find_route(senses).unwrap_or_default();
        }
    }

    fn find_route(&mut self, senses: &BotSenses) -> Option<Vec<Vec3>> {
        let ways = senses.nav_graph;
        let feet = senses.feet();
        let below = |eye: Vec3| eye - Vec3::Y * Stance::Stand.eye_height();
        match self.activity {
            BotActivity::Roaming => ways.find_path(feet, ways.random_position(&mut self.rng)?),
            BotActivity::Hunting => {
                let route = ways
                    .find_path(feet, below(self.last_known_enemy?))
                    .filter(|route| route.len() > 2);
                self.last_known_enemy.take_if(|_| route.is_none());
                route
            }
            BotActivity::Hiding { .. } => {
                let ahead = senses.pawn.motion.eye()
                    + yaw_rotation(senses.pawn.look().yaw) * Vec3::NEG_Z * AIMING_RANGE;
                ways.find_path(
                    feet,
                    ways.find_cover(
                        feet,
                        self.last_known_enemy.unwrap_or(ahead),
                        senses.surroundings.space,
                    )?,
                )
            }
            BotActivity::Fighting => {
                let foe = below(self.last_known_enemy?);
                let gun = senses.best_gun().and_then(|it| senses.surroundings.content.gun(it));
                if foe.distance(feet) > gun.map_or(1.0, |gun| gun.range * FIGHTING_RANGE_SHARE) {
                    let route = ways.find_path(feet, foe)?;
                    return Some(route[route.len().saturating_sub(2 * LOOK_AHEAD)..].to_vec());
                }
                let aside =
                    (foe - feet).cross(Vec3::Y).normalize_or_zero() * self.rng.signed().signum();
                Some(ways.sidestep(feet, aside, (self.rng.unit() * LOOK_AHEAD as f32) as usize))
            }
        }
    }

    fn act(&mut self, senses: &BotSenses) -> PlayerCommand {
        let pawn = senses.pawn;
        let content = senses.surroundings.content;
        let feet = senses.feet();
        let (way, is_stuck) = self.follow_route(feet);
        let target = self.target.and_then(|id| senses.enemy(id)).map(|foe| aim_point(foe, senses));
        let ahead = self
            .route
            .get(self.route.len().saturating_sub(LOOK_AHEAD))
            .map(|it| (*it - feet).with_y(0.0));
        let danger = self
            .last_known_enemy
            .map(|lead| lead - pawn.motion.eye())
            .filter(|it| ahead.is_none() || it.length() < EARSHOT / 3.0);
        let goal = match target {
            Some(target) => self.aim.track(target, pawn, &mut self.rng),
            None => danger.or(ahead).map_or(pawn.look(), ViewAngles::from_direction),
        };
        let gun = pawn.gun(content);
        let [holds_fire, pulls] =
            self.aim.trigger(goal, pawn, gun).map(|it| it.filter(|_| target.is_some()));
        let is_low = |(gun, ammo): (&GunDef, u8)| {
            ammo == 0 || (target.is_none() && ammo < gun.magazine.get() / 2)
        };
        let is_hiding = matches!(self.activity, BotActivity::Hiding { .. });
        let held = [
            (CommandButton::Aim, target.is_some_and(|it| it.distance(feet) > AIMING_RANGE)),
            (CommandButton::Crouch, is_hiding && self.route.is_empty()),
            (
                CommandButton::Sprint,
                (is_hiding || self.activity == BotActivity::Hunting)
                    && self.route.len() > LOOK_AHEAD,
            ),
        ];
        let pressed = [
            (
                CommandButton::Reload,
                gun.zip(pawn.weapon().map(|it| it.state.ammo)).is_some_and(is_low),
            ),
            (
                CommandButton::Fire,
                senses.healing_item().is_some_and(|it| pawn.in_hand.guid() == Some(it)),
            ),
            (
                CommandButton::Melee,
                target.is_some_and(|it| it.distance(pawn.motion.eye()) < MELEE_RANGE)
                    && senses.best_gun().is_none(),
            ),
            (CommandButton::Jump, is_stuck),
        ];
        let chosen = |(button, is_so): (CommandButton, bool)| is_so.then_some(button);
        let way = yaw_rotation(pawn.look().yaw).inverse() * way;
        PlayerCommand {
            look: turn_toward(goal, pawn),
            movement: Vec2::new(way.x, -way.z),
            held: held.into_iter().filter_map(chosen).chain(holds_fire).collect(),
            pressed: pressed.into_iter().filter_map(chosen).chain(pulls).collect(),
            ..PlayerCommand::IDLE
        }
    }

    /// The way to go, and whether it has just given up on a route that it cannot follow.
    fn follow_route(&mut self, feet: Vec3) -> (Vec3, bool) {
        while self
            .route
            .pop_if(|next| (*next - feet).with_y(0.0).length() < WAYPOINT_RADIUS)
            .is_some()
        {}
        let is_stuck = self.clock.is_multiple_of(TICKS_PER_SECOND)
            && std::mem::replace(&mut self.last_stuck_check, feet).distance(feet)
                < WAYPOINT_RADIUS / 4.0
            && self.clock >= self.plan_at
            && !self.route.is_empty();
        self.route.retain(|_| !is_stuck);
        (
            self.route
                .last()
                .map_or(Vec3::ZERO, |next| (*next - feet).with_y(0.0).normalize_or_zero()),
            is_stuck,
        )
    }
}

/// The chest, or the head of somebody whose chest is behind cover.
fn aim_point(foe: &PlayerFigure, senses: &BotSenses) -> Vec3 {
    let chest = foe.position + Vec3::Y * foe.eye_height * CHEST_HEIGHT_SHARE;
    if senses.surroundings.space.has_line_of_sight(senses.pawn.motion.eye(), chest) {
        chest
    } else {
        foe.eye()
    }
}

/// An enemy in sight: the `present` one for as long as they are, and else the nearest.
fn find_visible_enemy(senses: &BotSenses, present: Option<PlayerId>) -> Option<PlayerId> {
    let eye = senses.pawn.motion.eye();
    let forward = senses.pawn.look().forward();
    let in_view = senses.enemies().filter_map(|(id, it)| {
        let (way, distance) = (it.eye() - eye).normalize_and_length();
        let is_present = present == Some(*id);
        let is_in_view =
            distance < SIGHT[usize::from(!is_present && way.dot(forward) < FIELD_OF_VIEW)];
        is_in_view.then_some((if is_present { 0.0 } else { distance }, *id, it.eye()))
    });
    let mut in_view: Vec<_> = in_view.collect();
    in_view.sort_by(|a, b| a.0.total_cmp(&b.0));
    in_view
        .into_iter()
        .take(MAX_SIGHT_RAYS)
        .find(|it| senses.surroundings.space.has_line_of_sight(eye, it.2))
        .map(|it| it.1)
}
