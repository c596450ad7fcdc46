//! The saved form of a living player's body: its position, its vitals, and every action in progress.

use anyhow::Result;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{MAX_SPEED, finite, finite_number, is_default};
use crate::base::{TimeOfDay, ViewAngles};
use crate::sim::building::PlacementPose;
use crate::sim::{
    self, FULL_HEALTH, GunTimers, HandGesture, HandsRecord, MovementRecord, MovementSupport,
    PawnRecord, PlayerVitals, Stance,
};

#[derive(Serialize, Deserialize)]
pub struct SavedBody {
    position: [f32; 3],
    yaw: f32,
    pitch: f32,
    health: f32,
    food: f32,
    water: f32,
    falling: f32,
    broken_ticks: u32,
    seated: bool,
    ground_revision: u32,
    #[serde(default)]
    motion: SavedMotion,
    #[serde(default, skip_serializing_if = "is_default")]
    strain: SavedExertion,
    #[serde(default, skip_serializing_if = "is_default")]
    hands: SavedHands,
    #[serde(default, skip_serializing_if = "is_default")]
    third_person: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    aggressor_ticks: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    danger_ticks: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    sheltered_ms: u32,
    #[serde(default)]
    time_ms: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct SavedMotion {
    /// The wished-for velocity to the east and the south, in metres a second.
    drive: [f32; 2],
    stance: String,
    eye_height: f32,
    footing: SavedFooting,
}

impl Default for SavedMotion {
    fn default() -> Self {
        Self::of(&MovementRecord::falling_at(Vec3::ZERO, 0.0))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedFooting {
    /// The number is the ticks until the player may jump again.
    Ground(u8),
    /// The number is the ticks for which the player may still jump.
    Leaving(u8),
    Air,
    Ladder(usize),
    Water,
}

impl SavedMotion {
    fn of(motion: &MovementRecord) -> Self {
        Self {
            drive: finite([motion.wish_velocity.x, motion.wish_velocity.z]),
            stance: <&str>::from(motion.stance).to_owned(),
            eye_height: finite_number(motion.eye_height),
            footing: match motion.support {
                MovementSupport::Ground { ticks_until_jump } => {
                    SavedFooting::Ground(ticks_until_jump)
                }
                MovementSupport::Leaving { ticks_of_grace } => {
                    SavedFooting::Leaving(ticks_of_grace)
                }
                MovementSupport::Air => SavedFooting::Air,
                MovementSupport::Ladder(index) => SavedFooting::Ladder(index),
                MovementSupport::Water => SavedFooting::Water,
            },
        }
    }

    fn read(self, position: Vec3, falling: f32) -> Result<MovementRecord> {
        let [east, south] = self.drive;
        Ok(MovementRecord {
            position,
            wish_velocity: Vec3::new(east, -falling, south).clamp_length_max(MAX_SPEED),
            stance: self.stance.parse()?,
            eye_height: self.eye_height.clamp(0.0, Stance::Stand.eye_height()),
            support: match self.footing {
                SavedFooting::Ground(ticks_until_jump) => {
                    MovementSupport::Ground { ticks_until_jump }
                }
                SavedFooting::Leaving(ticks_of_grace) => {
                    MovementSupport::Leaving { ticks_of_grace }
                }
                SavedFooting::Air => MovementSupport::Air,
                SavedFooting::Ladder(index) => MovementSupport::Ladder(index),
                SavedFooting::Water => MovementSupport::Water,
            },
        })
    }
}

/// Every field is zero for a rested player, so that it can be left out.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct SavedExertion {
    stamina_spent: f32,
    exhausted: bool,
    recovery_ticks: u32,
    breath_spent: f32,
    winded: bool,
    airless_ticks: u32,
    hallucination_ticks: u32,
    #[serde(default)]
    grabbed_ticks: u8,
    upkeep_ticks: u16,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct SavedHands {
    cooldown_ticks: f32,
    owed_shots: u8,
    reload_ticks: u32,
    keeps_loading: bool,
    /// The gesture's kind, the ticks that it has run, and its length in ticks.
    gesture: Option<(String, u32, u32)>,
    /// The position and the yaw of the piece that is being built.
    plan: Option<([f32; 3], f32)>,
    aim: f32,
    owed_recoil: [f32; 2],
    /// The seed of the gun's spread.
    luck: u8,
    shots_fired: u32,
    turret_heat: f32,
}

impl SavedHands {
    fn of(hands: HandsRecord, plan: Option<PlacementPose>) -> Self {
        let GunTimers { cooldown, queued_shots, reload_ticks, keeps_loading } = hands.trigger;
        let [cooldown_ticks, aim, turret_heat] =
            finite([cooldown, hands.aim_alpha, hands.turret_heat]);
        Self {
            cooldown_ticks,
            owed_shots: queued_shots,
            reload_ticks,
            keeps_loading,
            gesture: hands
                .gesture
                .map(|gesture| (gesture.kind.to_string(), gesture.ticks, gesture.length)),
            plan: plan.map(|plan| (finite(plan.position), finite_number(plan.yaw))),
            aim,
            owed_recoil: finite(hands.unrecovered_recoil),
            luck: hands.spread_seed,
            shots_fired: hands.shots_fired,
            turret_heat,
        }
    }

    fn read(self) -> Result<HandsRecord> {
        let gesture = match self.gesture {
            Some((kind, ticks, length)) => Some(HandGesture { kind: kind.parse()?, ticks, length }),
            None => None,
        };
        Ok(HandsRecord {
            trigger: GunTimers {
                cooldown: self.cooldown_ticks,
                queued_shots: self.owed_shots,
                reload_ticks: self.reload_ticks,
                keeps_loading: self.keeps_loading,
            },
            gesture,
            aim_alpha: self.aim.clamp(0.0, 1.0),
            unrecovered_recoil: self.owed_recoil.into(),
            spread_seed: self.luck,
            shots_fired: self.shots_fired,
            turret_heat: self.turret_heat.clamp(0.0, 1.0),
        })
    }
}

impl SavedBody {
    pub fn of(body: sim::LivingPlayerRecord) -> Self {
        let PawnRecord { motion, look, vitals, hands, is_third_person, is_seated } = body.pawn;
        let [yaw, pitch, falling] = finite([look.yaw, look.pitch, -motion.wish_velocity.y]);
        let [health, food, water] = finite([vitals.health, vitals.food, vitals.water]);
        let [stamina_spent, breath_spent] = finite([1.0 - vitals.stamina, 1.0 - vitals.breath]);
        Self {
            position: finite(motion.position),
            yaw,
            pitch,
            health,
            food,
            water,
            falling,
            broken_ticks: vitals.broken_ticks,
            seated: is_seated,
            ground_revision: body.terrain_revision,
            motion: SavedMotion::of(&motion),
            strain: SavedExertion {
                stamina_spent,
                exhausted: vitals.is_exhausted,
                recovery_ticks: vitals.ticks_until_recovery,
                breath_spent,
                winded: vitals.is_winded,
                airless_ticks: vitals.ticks_without_air,
                hallucination_ticks: vitals.hallucination_ticks,
                grabbed_ticks: vitals.grabbed_ticks,
                upkeep_ticks: vitals.ticks_since_upkeep,
            },
            hands: SavedHands::of(hands, body.placement),
            third_person: is_third_person,
            aggressor_ticks: body.aggressor_ticks,
            danger_ticks: body.danger_ticks,
            sheltered_ms: body.sheltered_ms,
            time_ms: body.time.map(TimeOfDay::milliseconds),
        }
    }

    fn vitals(&self) -> PlayerVitals {
        let strain = &self.strain;
        let fraction = |value: f32| value.clamp(0.0, 1.0);
        PlayerVitals {
            health: self.health.clamp(f32::MIN_POSITIVE, FULL_HEALTH),
            stamina: fraction(1.0 - strain.stamina_spent),
            is_exhausted: strain.exhausted,
            ticks_until_recovery: strain.recovery_ticks,
            breath: fraction(1.0 - strain.breath_spent),
            is_winded: strain.winded,
            ticks_without_air: strain.airless_ticks,
            broken_ticks: self.broken_ticks,
            hallucination_ticks: strain.hallucination_ticks,
            grabbed_ticks: strain.grabbed_ticks,
            ticks_dead: 0,
            food: fraction(self.food),
            water: fraction(self.water),
            ticks_since_upkeep: strain.upkeep_ticks,
        }
    }

    pub fn read(self) -> Result<sim::LivingPlayerRecord> {
        let placement =
            self.hands.plan.map(|(position, yaw)| PlacementPose { position: position.into(), yaw });
        let pawn = PawnRecord {
            vitals: self.vitals(),
            motion: self.motion.read(self.position.into(), self.falling)?,
            look: ViewAngles { yaw: self.yaw, pitch: self.pitch },
            hands: self.hands.read()?,
            is_third_person: self.third_person,
            is_seated: self.seated,
        };
        Ok(sim::LivingPlayerRecord {
            pawn,
            placement,
            aggressor_ticks: self.aggressor_ticks,
            danger_ticks: self.danger_ticks,
            sheltered_ms: self.sheltered_ms,
            time: self.time_ms.map(TimeOfDay::from_milliseconds),
            terrain_revision: self.ground_revision,
        })
    }
}
