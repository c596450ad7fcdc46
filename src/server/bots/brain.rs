//! What a bot does: roams, hunts what it has seen or heard, fights, and takes cover to reload or heal.

use glam::{Vec2, Vec3};

use super::marksmanship::{Marksmanship, turn_toward};
use crate::base::{Guid, Look, PlayerId, Rng, TICKS_PER_SECOND, heading};
use crate::content::{Content, Gun, Usage};
use crate::sim::{
    Button, Command, Event, Figure, Item, Kit, Pawn, Stance, Surroundings, Team, Ways,
};

const TICKS_A_GLANCE: u32 = 6;
/// Of those in view, only the nearest few are looked for, since rays cost time.
const LOOKED_FOR: usize = 3;
/// Metres. Within the second it notices somebody behind it too.
const SIGHT: [f32; 2] = [75.0, 3.0];
/// The cosine of half its field of view.
const FIELD_OF_VIEW: f32 = 0.45;
const EARSHOT: f32 = 45.0;
/// The share of the eyes' height that it aims at.
const CHEST: f32 = 0.7;
/// It closes in until a foe is within this share of its gun's range, and raises the sight beyond these metres.
const FIGHTING_RANGE: f32 = 0.12;
const AIMING_RANGE: f32 = 9.0;
const ARMS_LENGTH: f32 = 1.8;
const LOW_HEALTH: f32 = 45.0;
const HIDING_TICKS: u32 = 6 * TICKS_PER_SECOND;
const TICKS_A_PLAN: u32 = 40;
/// Metres. Within this of a place on its route, it goes for the next.
const ARRIVED: f32 = 0.5;
const LOOK_AHEAD: usize = 4;

pub struct Senses<'a> {
    pub around: Surroundings<'a>,
    pub ways: &'a Ways,
    pub pawn: &'a Pawn,
    pub kit: &'a Kit,
    pub team: Option<Team>,
    /// It may be among them itself.
    pub others: &'a [(PlayerId, Figure)],
    pub heard: &'a [Event],
}

impl Senses<'_> {
    fn feet(&self) -> Vec3 {
        self.pawn.motion.position
    }

    fn enemies(&self) -> impl Iterator<Item = &(PlayerId, Figure)> {
        self.others.iter().filter(|(id, it)| {
            *id != self.pawn.id
                && it.fallen == 0.0
                && !it.is_shielded
                && (self.team.is_none() || it.team != self.team)
        })
    }

    fn enemy(&self, id: PlayerId) -> Option<&Figure> {
        self.enemies().find(|(other, _)| *other == id).map(|(_, figure)| figure)
    }

    fn carried(&self, is_wanted: impl Fn(&Item, Usage) -> bool) -> Option<Guid> {
        let is_wanted = |item: &&Item| {
            self.around.content.usage(item.guid).is_some_and(|it| is_wanted(item, it))
        };
        self.kit.inventory.items().find(is_wanted).map(|item| item.guid)
    }

    /// The first that it has any rounds for.
    fn best_gun(&self) -> Option<Guid> {
        let has = |id: &str| {
            self.around.content.item_named(id).is_ok_and(|it| self.kit.inventory.count(it.guid) > 0)
        };
        self.carried(|item, usage| matches!(usage, Usage::Gun(gun) if item.gun_state().ammo > 0 || has(&gun.rounds)))
    }

    fn remedy(&self) -> Option<Guid> {
        let remedy =
            self.carried(|_, usage| matches!(usage, Usage::Consumable(it) if it.health > 0.0));
        remedy.filter(|_| self.pawn.vitals.health < LOW_HEALTH)
    }

    fn needs_a_pause(&self) -> bool {
        self.pawn.weapon().is_some_and(|it| it.is_reloading()) || self.remedy().is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Errand {
    Roaming,
    Hunting,
    Fighting,
    Hiding { until: u32 },
}

pub struct Brain {
    rng: Rng,
    clock: u32,
    errand: Errand,
    /// The last place is first.
    route: Vec<Vec3>,
    plan_at: u32,
    /// In sight.
    foe: Option<PlayerId>,
    /// Where an enemy's eyes were last seen or heard.
    lead: Option<Vec3>,
    marksmanship: Marksmanship,
    /// Where it was a second ago, to tell that it is stuck.
    milestone: Vec3,
}

impl Brain {
    pub fn new(id: PlayerId) -> Self {
        Self {
            rng: Rng::keyed(&[id.0]),
            // So that they do not all look round on the same tick.
            clock: id.0 as u32 % TICKS_PER_SECOND,
            errand: Errand::Roaming,
            route: Vec::new(),
            plan_at: 0,
            foe: None,
            lead: None,
            marksmanship: Marksmanship::default(),
            milestone: Vec3::ZERO,
        }
    }

    pub fn loadout(&self, content: &Content) -> u8 {
        (self.rng.clone().unit() * content.loadouts.len() as f32) as u8
    }

    pub fn heeds(event: &Event) -> bool {
        matches!(event, Event::Fired { .. } | Event::Hurt { .. })
    }

    /// One tick's command, and what it wants in hand if it holds something else.
    pub fn think(&mut self, senses: &Senses) -> (Command, Option<Guid>) {
        self.clock += 1;
        if !senses.pawn.vitals.is_alive() {
            self.errand = Errand::Roaming;
            self.foe = None;
            self.lead = None;
            self.route.clear();
            let pressed = self
                .clock
                .is_multiple_of(TICKS_PER_SECOND)
                .then_some(Button::Jump)
                .into_iter()
                .collect();
            return (Command { look: senses.pawn.hand, pressed, ..Command::IDLE }, None);
        }
        self.notice(senses);
        self.plan(senses);
        let heals = self.foe.is_none()
            && self.route.is_empty()
            && matches!(self.errand, Errand::Hiding { .. });
        let wanted = senses.remedy().filter(|_| heals).or_else(|| senses.best_gun());
        let wish = wanted.filter(|it| {
            self.clock.is_multiple_of(2 * TICKS_A_GLANCE) && senses.pawn.in_hand.guid() != Some(*it)
        });
        (self.act(senses), wish)
    }

    fn notice(&mut self, senses: &Senses) {
        for event in senses.heard.iter().filter(|_| self.foe.is_none()) {
            let (culprit, is_urgent) = match *event {
                Event::Fired { by, from, .. } if from.distance(senses.feet()) < EARSHOT => {
                    (Some(by), false)
                }
                Event::Hurt { by, harm } if by == senses.pawn.id => (harm.cause.dealer(), true),
                _ => continue,
            };
            if let Some(enemy) =
                culprit.and_then(|id| senses.enemy(id)).filter(|_| is_urgent || self.lead.is_none())
            {
                self.lead = Some(enemy.eye());
                self.route.retain(|_| !is_urgent || self.errand != Errand::Hunting);
            }
        }
        if self.clock.is_multiple_of(TICKS_A_GLANCE) {
            let seen = spot(senses, self.foe);
            if std::mem::replace(&mut self.foe, seen) != seen {
                self.marksmanship.lose_sight();
            }
        }
        let foe = self.foe.map(|id| senses.enemy(id).map(Figure::eye));
        // One who has died is no lead.
        self.lead = foe.unwrap_or(self.lead);
        self.foe = self.foe.filter(|_| self.lead.is_some());
    }

    fn plan(&mut self, senses: &Senses) {
        let wanted = match (self.errand, self.lead) {
            (Errand::Hiding { until }, _) if self.clock < until && senses.needs_a_pause() => {
                self.errand
            }
            (Errand::Hiding { .. }, _) => Errand::Hunting,
            _ if senses.needs_a_pause() && (self.lead.is_some() || senses.remedy().is_some()) => {
                Errand::Hiding { until: self.clock + HIDING_TICKS }
            }
            _ if self.foe.is_some() => Errand::Fighting,
            (_, Some(_)) => Errand::Hunting,
            (_, None) => Errand::Roaming,
        };
        let has_changed = std::mem::replace(&mut self.errand, wanted) != wanted;
        let is_idle = self.route.is_empty() && self.clock >= self.plan_at;
        if has_changed || is_idle {
            self.plan_at = self.clock + TICKS_A_PLAN;
            self.route = self.find_route(senses).unwrap_or_default();
        }
    }

    fn find_route(&mut self, senses: &Senses) -> Option<Vec<Vec3>> {
        let ways = senses.ways;
        let feet = senses.feet();
        let below = |eye: Vec3| eye - Vec3::Y * Stance::Stand.eye_height();
        match self.errand {
            Errand::Roaming => ways.route(feet, ways.anywhere(&mut self.rng)?),
            Errand::Hunting => {
                let route = ways.route(feet, below(self.lead?)).filter(|route| route.len() > 2);
                self.lead.take_if(|_| route.is_none());
                route
            }
            Errand::Hiding { .. } => {
                let ahead = senses.pawn.motion.eye()
                    + heading(senses.pawn.look().yaw) * Vec3::NEG_Z * AIMING_RANGE;
                ways.route(feet, ways.cover(feet, self.lead.unwrap_or(ahead), senses.around.space)?)
            }
            Errand::Fighting => {
                let foe = below(self.lead?);
                let gun = senses.best_gun().and_then(|it| senses.around.content.gun(it));
                if foe.distance(feet) > gun.map_or(1.0, |gun| gun.range * FIGHTING_RANGE) {
                    let route = ways.route(feet, foe)?;
                    return Some(route[route.len().saturating_sub(2 * LOOK_AHEAD)..].to_vec());
                }
                let aside =
                    (foe - feet).cross(Vec3::Y).normalize_or_zero() * self.rng.signed().signum();
                Some(ways.sidestep(feet, aside, (self.rng.unit() * LOOK_AHEAD as f32) as usize))
            }
        }
    }

    fn act(&mut self, senses: &Senses) -> Command {
        let pawn = senses.pawn;
        let content = senses.around.content;
        let feet = senses.feet();
        let (way, is_stuck) = self.follow_route(feet);
        let target = self.foe.and_then(|id| senses.enemy(id)).map(|foe| target_on(foe, senses));
        let ahead = self
            .route
            .get(self.route.len().saturating_sub(LOOK_AHEAD))
            .map(|it| (*it - feet).with_y(0.0));
        let danger = self
            .lead
            .map(|lead| lead - pawn.motion.eye())
            .filter(|it| ahead.is_none() || it.length() < EARSHOT / 3.0);
        let goal = match target {
            Some(target) => self.marksmanship.track(target, pawn, &mut self.rng),
            None => danger.or(ahead).map_or(pawn.look(), Look::along),
        };
        let gun = pawn.gun(content);
        let [holds_fire, pulls] =
            self.marksmanship.trigger(goal, pawn, gun).map(|it| it.filter(|_| target.is_some()));
        let is_low = |(gun, ammo): (&Gun, u8)| {
            ammo == 0 || (target.is_none() && ammo < gun.magazine.get() / 2)
        };
        let is_hiding = matches!(self.errand, Errand::Hiding { .. });
        let held = [
            (Button::Aim, target.is_some_and(|it| it.distance(feet) > AIMING_RANGE)),
            (Button::Crouch, is_hiding && self.route.is_empty()),
            (
                Button::Sprint,
                (is_hiding || self.errand == Errand::Hunting) && self.route.len() > LOOK_AHEAD,
            ),
        ];
        let pressed = [
            (Button::Reload, gun.zip(pawn.weapon().map(|it| it.state.ammo)).is_some_and(is_low)),
            (Button::Fire, senses.remedy().is_some_and(|it| pawn.in_hand.guid() == Some(it))),
            (
                Button::Melee,
                target.is_some_and(|it| it.distance(pawn.motion.eye()) < ARMS_LENGTH)
                    && senses.best_gun().is_none(),
            ),
            (Button::Jump, is_stuck),
        ];
        let chosen = |(button, is_so): (Button, bool)| is_so.then_some(button);
        let way = heading(pawn.look().yaw).inverse() * way;
        Command {
            look: turn_toward(goal, pawn),
            movement: Vec2::new(way.x, -way.z),
            held: held.into_iter().filter_map(chosen).chain(holds_fire).collect(),
            pressed: pressed.into_iter().filter_map(chosen).chain(pulls).collect(),
            ..Command::IDLE
        }
    }

    /// The way to go, and whether it has just given up on a route that it cannot follow.
    fn follow_route(&mut self, feet: Vec3) -> (Vec3, bool) {
        while self.route.pop_if(|next| (*next - feet).with_y(0.0).length() < ARRIVED).is_some() {}
        let is_stuck = self.clock.is_multiple_of(TICKS_PER_SECOND)
            && std::mem::replace(&mut self.milestone, feet).distance(feet) < ARRIVED / 4.0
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
fn target_on(foe: &Figure, senses: &Senses) -> Vec3 {
    let chest = foe.position + Vec3::Y * foe.eye_height * CHEST;
    if senses.around.space.is_clear(senses.pawn.motion.eye(), chest) { chest } else { foe.eye() }
}

/// An enemy in sight: the `present` one for as long as they are, and else the nearest.
fn spot(senses: &Senses, present: Option<PlayerId>) -> Option<PlayerId> {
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
        .take(LOOKED_FOR)
        .find(|it| senses.around.space.is_clear(eye, it.2))
        .map(|it| it.1)
}
