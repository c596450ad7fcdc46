//! A player's command for one tick: their pawn's step, and all that it does to the world.

use glam::Vec3;

use super::{Player, World, change_of_perspective};
use crate::base::PlayerId;
use crate::content::{Slot, Usage};
use crate::sim::{Button, Command, Deed, Event, Goal, Medium, Pawn, Refusal, Stance, Surroundings};

impl World {
    pub fn obey(&mut self, by: PlayerId, command: &Command) {
        self.past.look_back(self.rules.rewind.then_some(command.seen));
        let bodies = self.bodies_around(by, command);
        let Some(Player { pawn, kit, lag, .. }) = self.players.get_mut(&by) else { return };
        *lag = command.lag;
        // A gunner's shot leaves from where their vehicle was drawn.
        if let Some(seen) = pawn.passage().and_then(|it| self.past.vehicle(it.seat.vehicle)) {
            pawn.carry(seen, &self.content);
        }
        let before = *pawn;
        let outcome = pawn.step(
            command,
            Surroundings {
                content: &self.content,
                space: &self.space,
                rules: self.rules,
                bodies: &bodies,
            },
        );
        if !before.vitals.is_alive() {
            return self.respawn_if_due(by, command);
        }
        self.events.extend(change_of_perspective(&before, pawn));
        if let Some(weapon) = pawn.weapon() {
            kit.store(&self.content, weapon);
        }
        let pawn = *pawn;
        let before = before.motion;
        if command.pressed.has(Button::Vision) {
            self.switch_glasses(by);
        }
        if before.gait().medium == Medium::Air && pawn.motion.stance == Stance::Swim {
            let at = before.position + Vec3::Y * self.space.water_depth(before.position);
            self.events.push(Event::Plunged { by, at, speed: before.velocity.length() });
        }
        if let Some(ride) = pawn.ride {
            let real = self.vehicle(ride.seat.vehicle).copied().filter(|_| !ride.is_driving());
            self.set_vehicle(ride.seat.vehicle, real.unwrap_or(ride.vehicle));
        }
        if let Some(deed) = outcome.deed {
            self.carry_out(&pawn, deed);
        }
        self.shut_distant_store(by);
        match self.players.get(&by).and_then(|it| it.pawn.ride) {
            Some(ride) => self.work_seat(by, ride, command),
            None if command.pressed.has(Button::Use) => self.take_in_reach(&pawn),
            None => {}
        }
        if let Some(harm) = outcome.harm {
            self.report_harm(by, harm);
        }
        self.tend_runner(by, command);
    }

    fn switch_glasses(&mut self, by: PlayerId) {
        let Some(wardrobe) = self.players.get_mut(&by).map(|it| &mut it.kit.wardrobe) else {
            return;
        };
        if wardrobe.worn(Slot::Glasses).is_none() {
            return self.events.push(Event::Refused { by, why: Refusal::EmptySlot(Slot::Glasses) });
        }
        if let Some(on) = wardrobe.toggle_vision()
            && let Some(glasses) = wardrobe.worn(Slot::Glasses)
        {
            self.events.push(Event::Switched { by, glasses: glasses.guid, on });
        }
        if wardrobe.vision(&self.content).is_some() {
            self.reach(by, Goal::Goggles);
        }
    }

    fn carry_out(&mut self, pawn: &Pawn, deed: Deed) {
        let by = pawn.id;
        match deed {
            Deed::Fired(volley) => self.shoot(by, volley),
            Deed::Showed(event) => self.events.push(event),
            Deed::Struck(blow) => self.strike(pawn, blow),
            Deed::Crashed(impact) => {
                pawn.ride.and_then(|it| self.crash(it.seat.vehicle, by, impact)).unwrap_or_default()
            }
            Deed::Threw => self.throw(pawn),
            Deed::Consumed => {
                if matches!(pawn.usage(&self.content), Some(Usage::Consumable(it)) if it.food + it.water > 0.0)
                {
                    self.reach(by, Goal::Eat);
                }
                self.change_kit(by, |kit, _| kit.take_held(1)).ok();
            }
            Deed::Hammered => self.hammer(pawn).unwrap_or_default(),
            Deed::Built => self.finish_building(by).unwrap_or_default(),
            Deed::Salvaged | Deed::Tended => {
                let done =
                    if let Deed::Tended = deed { self.tend(pawn) } else { self.salvage(pawn) };
                self.events.extend(done.err().map(|why| Event::Refused { by, why }));
            }
        }
    }
}
