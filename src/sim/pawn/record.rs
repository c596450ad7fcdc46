//! All of a living pawn that outlasts a connection, besides what follows from its kit.

use super::{InHand, Pawn};
use crate::base::{Look, Turn};
use crate::sim::{Gesture, MotionRecord, Rules, Trigger, Vitals};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PawnRecord {
    pub motion: MotionRecord,
    /// The look includes recoil and sway. In a seat it is relative to the vehicle.
    pub look: Look,
    pub vitals: Vitals,
    pub hands: HandsRecord,
    pub is_third_person: bool,
    pub is_seated: bool,
}

/// What the hands are in the middle of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HandsRecord {
    pub trigger: Trigger,
    pub gesture: Option<Gesture>,
    pub aim_alpha: f32,
    pub owed_recoil: Turn,
    /// Luck and the count of shots seed the spread of the next shot.
    pub luck: u8,
    pub shots_fired: u32,
    pub turret_heat: f32,
}

impl Pawn {
    pub fn record(&self) -> PawnRecord {
        PawnRecord {
            motion: self.motion.record(),
            look: self.limit(self.look() + self.aim.sway),
            vitals: self.vitals,
            hands: HandsRecord {
                trigger: self.weapon().map(|it| it.trigger).unwrap_or_default(),
                gesture: self.gesture,
                aim_alpha: self.aim.alpha,
                owed_recoil: self.aim.owed,
                luck: self.luck,
                shots_fired: self.shots_fired,
                turret_heat: self.ride.map_or(0.0, |it| it.heat),
            },
            is_third_person: self.outlook.is_third_person,
            is_seated: self.ride.is_some(),
        }
    }

    /// All but its motion, for a pawn that is in its place or seat, and holds what it held.
    pub fn resume(&mut self, record: &PawnRecord, rules: &Rules) {
        let hands = record.hands;
        self.vitals = record.vitals;
        self.hand = self.limit(record.look);
        self.aim = Default::default();
        self.aim.alpha = hands.aim_alpha;
        self.aim.owed = hands.owed_recoil;
        self.gesture = hands.gesture;
        self.shots_fired = hands.shots_fired;
        if hands.luck > 0 {
            self.luck = hands.luck;
        }
        if let InHand::Gun(weapon) = &mut self.in_hand {
            weapon.trigger = hands.trigger;
        }
        if let Some(ride) = &mut self.ride {
            ride.heat = hands.turret_heat;
        }
        self.outlook.is_third_person = record.is_third_person;
        self.outlook.obey(rules, self.is_driving());
    }
}
