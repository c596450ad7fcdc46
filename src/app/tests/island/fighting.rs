//! What a bot sees and how it fights. It is slow to react, and its hand shakes more on the move and from the hip.

use std::cell::OnceCell;

use glam::{Vec2, Vec3};

use super::Castaway;
use crate::base::{TICK_SECONDS, ViewDelta};
use crate::client::Client;
use crate::content::{Bone, ItemUsage, VisionEffectKind};
use crate::net::PlayerRequest;
use crate::sim::testing::{holding, tapping};
use crate::sim::{
    AirDensity, CommandButton, DamageTarget, PlayerCommand, SightScreens, ZombieKind, daylight_at,
};

const SCAN_TICKS: u32 = 10;
const REACTION_TICKS: u32 = 30;
/// The aim is off by up to these many degrees: with the sight up and settled, and before that.
const STEADY_ERROR: f32 = 0.08;
const HASTY_ERROR: f32 = 1.5;
/// The aim settles in this many ticks on one target.
const SETTLING_TICKS: u32 = 90;
/// The bot makes a raider out from these many metres: by day, in a tube, in a headlamp's beam, and with none of them.
const DAY_SIGHT: f32 = 220.0;
const TUBE_SIGHT: f32 = 90.0;
const HEADLAMP_SIGHT: f32 = 40.0;
const NIGHT_SIGHT: f32 = 12.0;
/// The bot shoots at a zombie within this many metres.
const ZOMBIE_RANGE: f32 = 16.0;
/// The bot keeps this many rifle rounds for raiders.
const RESERVE: u32 = 16;

#[derive(Default)]
pub struct Marksmanship {
    /// The target, and the ticks for which it has been one.
    target: Option<(DamageTarget, u32)>,
    last_point: Vec3,
    error: ViewDelta,
    screens: OnceCell<SightScreens>,
}

pub fn is_dark(client: &Client) -> bool {
    daylight_at(client.pawn().motion.eye(), client.time(), &client.space) < 0.4
}

/// Returns the metres from which the bot makes a raider out.
pub fn sight_range(client: &Client) -> f32 {
    let by_light = match client.gear.wardrobe.vision(&client.content) {
        _ if !is_dark(client) => DAY_SIGHT,
        Some(vision) if vision.kind == VisionEffectKind::Headlamp => HEADLAMP_SIGHT,
        Some(_) => TUBE_SIGHT,
        None => NIGHT_SIGHT,
    };
    let air = AirDensity::at(client.time(), client.weather.conditions);
    by_light.min(1.6 / (air.even + air.mist))
}

pub fn melee_weapon(client: &Client) -> Option<&'static str> {
    ["axe", "club"].into_iter().find(|id| client.gear.owns(client.content.guid(id)))
}

fn rounds_for(client: &Client, id: &str) -> u32 {
    let guid = client.content.guid(id);
    let Some(gun) = client.gear.inventory.items().find(|item| item.guid == guid) else { return 0 };
    let spare =
        client.gear.inventory.count(client.content.guid(&client.content.gun(guid).unwrap().rounds));
    spare + u32::from(gun.gun_state().ammo)
}

impl Castaway {
    pub fn sees(&self, client: &Client, eye: Vec3, point: Vec3) -> bool {
        let screens = self
            .aim
            .screens
            .get_or_init(|| SightScreens::new(&client.space.layout, &client.content));
        client.space.has_line_of_sight(eye, point)
            && !screens.hides(eye, point, &client.space, &client.content)
    }

    /// Returns the point of a living target to aim at, if the bot can see one.
    fn aim_point(&self, client: &Client, target: DamageTarget) -> Option<Vec3> {
        let eye = client.pawn().motion.eye();
        match target {
            DamageTarget::Player(id) => {
                let (_, raider) = client
                    .remote_players(1.0)
                    .find(|(other, it)| *other == id && it.fallen == 0.0)?;
                let is_lit = raider.lit_lamp(&client.content).is_some_and(|lamp| !lamp.infrared);
                let is_near = raider.eye().distance(eye)
                    < if is_lit { DAY_SIGHT } else { sight_range(client) };
                let points = [0.35, 0.03].map(|drop| raider.eye() - Vec3::Y * drop);
                points
                    .into_iter()
                    .find(|point| is_near && self.sees(client, eye, *point - Vec3::Y * 0.1))
            }
            DamageTarget::Actor(id) => {
                let (_, zombie) =
                    client.actors(1.0).find(|(other, it)| *other == id && !it.is_down())?;
                let head = zombie.settled_skeleton().pivot(Bone::Head) + Vec3::Y * 0.1;
                Some(zombie.transform().transform_point3(head))
                    .filter(|head| client.space.has_line_of_sight(eye, *head))
            }
            _ => None,
        }
    }

    fn choose_target(&mut self, client: &Client) -> Option<DamageTarget> {
        let feet = client.pawn().motion.position;
        let mut targets: Vec<(f32, DamageTarget)> = Vec::new();
        let has_gun =
            ["pistol", "carbine", "marksman_rifle"].iter().any(|gun| rounds_for(client, gun) > 0);
        for (id, zombie) in client.actors(1.0).filter(|(_, it)| it.is_alerted && !it.is_down()) {
            let range = match zombie.zombie_kind() {
                Some(ZombieKind::Spitter | ZombieKind::Screamer) if has_gun => 45.0,
                Some(_) if has_gun => ZOMBIE_RANGE,
                Some(_) => 5.0,
                None => continue,
            };
            targets.extend(
                Some((zombie.position.distance(feet), DamageTarget::Actor(id)))
                    .filter(|it| it.0 < range),
            );
        }
        for (id, raider) in
            client.remote_players(1.0).filter(|(id, _)| client.raiders.contains_key(id))
        {
            let range = if self.is_reckless { 25.0 } else { 150.0 };
            let distance = raider.position.distance(feet);
            if raider.fallen > 0.0 {
                self.fallen.entry(id).or_insert((raider.position, self.clock));
            } else if distance < range
                && ["carbine", "marksman_rifle"].iter().any(|gun| rounds_for(client, gun) > 0)
            {
                // A marksman is the first to be shot.
                let rank = if raider.attachments.sight.is_some() { 0.5 } else { 1.0 };
                targets.push((distance * rank, DamageTarget::Player(id)));
            }
        }
        for (rank, target) in &mut targets {
            if self.aim.target.is_some_and(|(kept, _)| kept == *target) {
                *rank *= 0.6;
            }
        }
        targets.sort_by(|a, b| a.0.total_cmp(&b.0));
        targets
            .into_iter()
            .map(|(_, target)| target)
            .find(|target| self.aim_point(client, *target).is_some())
    }

    fn choose_weapon(
        &self,
        client: &Client,
        target: DamageTarget,
        distance: f32,
    ) -> Option<&'static str> {
        let has_rounds = |gun: &&str, more_than: u32| rounds_for(client, gun) > more_than;
        let feet = client.pawn().motion.position;
        let crowd = client
            .actors(1.0)
            .filter(|(_, it)| it.is_alerted && !it.is_down() && it.position.distance(feet) < 22.0);
        let threat: u32 = crowd
            .map(|(_, it)| match it.zombie_kind() {
                Some(ZombieKind::Brute | ZombieKind::Spitter | ZombieKind::Screamer) => 3,
                kind => kind.is_some().into(),
            })
            .sum();
        let melee = melee_weapon(client);
        let reserve = if self.garrisons(client).next().is_some() { RESERVE } else { 0 };
        match target {
            DamageTarget::Player(_) if distance < 25.0 => {
                ["carbine", "marksman_rifle"].into_iter().find(|gun| has_rounds(gun, 0))
            }
            DamageTarget::Player(_) => {
                ["marksman_rifle", "carbine"].into_iter().find(|gun| has_rounds(gun, 0))
            }
            _ if threat < 3 && melee.is_some() => melee,
            _ => {
                let rifle = Some("marksman_rifle").filter(|gun| has_rounds(gun, reserve));
                rifle.or(Some("pistol").filter(|gun| has_rounds(gun, 0))).or(melee)
            }
        }
    }

    /// Returns `None` while there is nothing to fight.
    pub fn fight(&mut self, client: &mut Client) -> Option<PlayerCommand> {
        if self.clock.is_multiple_of(SCAN_TICKS) {
            let target = self.choose_target(client);
            if target != self.aim.target.map(|(target, _)| target) {
                self.aim.target = target.map(|target| (target, 0));
            }
        }
        let (target, ticks) = self.aim.target?;
        self.aim.target = Some((target, ticks + 1));
        let point = self.aim_point(client, target)?;
        let velocity = (point - std::mem::replace(&mut self.aim.last_point, point)) / TICK_SECONDS;
        let pawn = *client.pawn();
        let distance = point.distance(pawn.motion.eye());
        if self.clock.is_multiple_of(SCAN_TICKS) && !client.has_pending_request() {
            let wanted =
                self.choose_weapon(client, target, distance).map(|id| client.content.guid(id));
            if wanted != pawn.in_hand.guid() {
                client.send_request(PlayerRequest::Equip(wanted));
            }
        }

        let Some(ItemUsage::Gun(gun)) = pawn.usage(&client.content) else {
            let reach = if pawn.in_hand.guid().is_some() { 2.3 } else { 1.6 };
            let swings =
                distance + velocity.dot((point - pawn.motion.eye()) / distance) * 0.3 < reach;
            let buttons = if swings { tapping(CommandButton::Fire) } else { PlayerCommand::IDLE };
            let movement = if distance < 1.9 { Vec2::NEG_Y } else { Vec2::ZERO };
            return Some(PlayerCommand {
                look: Self::face(client, point).look,
                movement,
                ..buttons
            });
        };
        let settled = (ticks as f32 / SETTLING_TICKS as f32).min(pawn.aim.alpha);
        if self.clock.is_multiple_of(SCAN_TICKS) {
            self.aim.error = self.rng.in_disc();
        }
        let error = HASTY_ERROR + (STEADY_ERROR - HASTY_ERROR) * settled;
        let lead = velocity.clamp_length_max(7.0) * distance / gun.round.muzzle_speed;
        let look = Self::face(client, point + lead).look + self.aim.error * error;
        let is_sure = ticks > REACTION_TICKS.min(distance as u32 * 3)
            && (error.to_radians() * distance < 0.2 || settled == 1.0);
        let pressed = match pawn.weapon()?.state.ammo {
            0 => tapping(CommandButton::Reload).pressed,
            _ if is_sure && self.clock.is_multiple_of(SCAN_TICKS) => {
                tapping(CommandButton::Fire).pressed
            }
            _ => PlayerCommand::IDLE.pressed,
        };
        let is_cornered = matches!(target, DamageTarget::Actor(_)) && distance < 4.0;
        let movement = if is_cornered { Vec2::NEG_Y } else { Vec2::ZERO };
        let buttons = if pressed.has(CommandButton::Fire) {
            &[CommandButton::Aim, CommandButton::Fire][..]
        } else {
            &[CommandButton::Aim]
        };
        Some(PlayerCommand { look, movement, pressed, ..holding(buttons) })
    }
}
