//! The saved state of a living pawn, apart from what follows from its gear.

use super::{HeldItem, Pawn};
use crate::base::{ViewAngles, ViewDelta};
use crate::sim::{GameRules, GunTimers, HandGesture, MovementRecord, PlayerVitals};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PawnRecord {
    pub motion: MovementRecord,
    /// The look includes recoil and sway. In a seat it is relative to the vehicle.
    pub look: ViewAngles,
    pub vitals: PlayerVitals,
    pub hands: HandsRecord,
    pub is_third_person: bool,
    pub is_seated: bool,
}

/// The saved state of whatever the hands are in the middle of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HandsRecord {
    pub trigger: GunTimers,
    pub gesture: Option<HandGesture>,
    pub aim_alpha: f32,
    pub unrecovered_recoil: ViewDelta,
    /// This and the count of shots seed the spread of the next shot.
    pub spread_seed: u8,
    pub shots_fired: u32,
    pub turret_heat: f32,
}

impl Pawn {
    pub fn record(&self) -> PawnRecord {
        PawnRecord {
            motion: self.motion.record(),
            look: self.clamp_look(self.look() + self.aim.sway),
            vitals: self.vitals,
            hands: HandsRecord {
                trigger: self.weapon().map(|weapon| weapon.trigger).unwrap_or_default(),
                gesture: self.gesture,
                aim_alpha: self.aim.alpha,
                unrecovered_recoil: self.aim.unrecovered_recoil,
                spread_seed: self.spread_seed,
                shots_fired: self.shots_fired,
                turret_heat: self.ride.map_or(0.0, |ride| ride.heat),
            },
            is_third_person: self.boom_state.is_third_person,
            is_seated: self.ride.is_some(),
        }
    }

    /// Restores all but the movement. The pawn must already be in its place or seat, and hold what it held.
    pub fn resume(&mut self, record: &PawnRecord, rules: &GameRules) {
        let hands = record.hands;
        self.vitals = record.vitals;
        self.input_look = self.clamp_look(record.look);
        self.aim = Default::default();
        self.aim.alpha = hands.aim_alpha;
        self.aim.unrecovered_recoil = hands.unrecovered_recoil;
        self.gesture = hands.gesture;
        self.shots_fired = hands.shots_fired;
        if hands.spread_seed > 0 {
            self.spread_seed = hands.spread_seed;
        }
        if let HeldItem::Gun(weapon) = &mut self.in_hand {
            weapon.trigger = hands.trigger;
        }
        if let Some(ride) = &mut self.ride {
            ride.heat = hands.turret_heat;
        }
        self.boom_state.is_third_person = record.is_third_person;
        self.boom_state.apply_rules(rules, self.is_driving());
    }
}
