//! A player's command for one tick: their pawn's step, and all that it does to the world.

use glam::Vec3;

use super::{Player, World, change_of_perspective};
use crate::base::PlayerId;
use crate::content::{ClothingSlot, ItemUsage};
use crate::sim::{
    CommandButton, GameEvent, MovementMedium, Pawn, PawnAction, PlayerCommand, RequestRefusal,
    Stance, StepContext, TutorialGoal,
};

impl World {
    pub fn run_command(&mut self, by: PlayerId, command: &PlayerCommand) {
        self.lag_compensation.rewind_to(self.rules.rewind.then_some(command.view_time));
        let bodies = self.bodies_around(by, command);
        let Some(Player { pawn, kit, lag, .. }) = self.players.get_mut(&by) else { return };
        *lag = command.lag;
        // A gunner's shot leaves from where their vehicle was drawn.
        if let Some(seen) =
            pawn.passenger_ride().and_then(|it| self.lag_compensation.vehicle(it.seat.vehicle))
        {
            pawn.follow_vehicle(seen, &self.content);
        }
        let before = *pawn;
        let outcome = pawn.step(
            command,
            StepContext {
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
            kit.sync_weapon(&self.content, weapon);
        }
        let pawn = *pawn;
        let before = before.motion;
        if command.pressed.has(CommandButton::Vision) {
            self.switch_glasses(by);
        }
        if before.gait().medium == MovementMedium::Air && pawn.motion.stance == Stance::Swim {
            let at = before.position + Vec3::Y * self.space.water_depth(before.position);
            self.events.push(GameEvent::Splashed { by, at, speed: before.velocity.length() });
        }
        if let Some(ride) = pawn.ride {
            let real = self.vehicle(ride.seat.vehicle).copied().filter(|_| !ride.is_driving());
            self.set_vehicle(ride.seat.vehicle, real.unwrap_or(ride.vehicle));
        }
        if let Some(deed) = outcome.action {
            self.apply_action(&pawn, deed);
        }
        self.close_distant_container(by);
        match self.players.get(&by).and_then(|it| it.pawn.ride) {
            Some(ride) => self.run_seat_command(by, ride, command),
            None if command.pressed.has(CommandButton::Use) => self.use_target_in_reach(&pawn),
            None => {}
        }
        if let Some(harm) = outcome.damage {
            self.on_player_hurt(by, harm);
        }
        self.update_course_runner(by, command);
    }

    fn switch_glasses(&mut self, by: PlayerId) {
        let Some(wardrobe) = self.players.get_mut(&by).map(|it| &mut it.kit.wardrobe) else {
            return;
        };
        if wardrobe.worn(ClothingSlot::Glasses).is_none() {
            return self.events.push(GameEvent::Refused {
                by,
                why: RequestRefusal::EmptySlot(ClothingSlot::Glasses),
            });
        }
        if let Some(on) = wardrobe.toggle_vision()
            && let Some(glasses) = wardrobe.worn(ClothingSlot::Glasses)
        {
            self.events.push(GameEvent::SwitchedVision { by, glasses: glasses.guid, on });
        }
        if wardrobe.vision(&self.content).is_some() {
            self.reach_goal(by, TutorialGoal::Goggles);
        }
    }

    fn apply_action(&mut self, pawn: &Pawn, deed: PawnAction) {
        let by = pawn.id;
        match deed {
            PawnAction::Fired(volley) => self.shoot(by, volley),
            PawnAction::Cosmetic(event) => self.events.push(event),
            PawnAction::Struck(blow) => self.melee_attack(pawn, blow),
            PawnAction::Crashed(impact) => pawn
                .ride
                .and_then(|it| self.on_vehicle_crash(it.seat.vehicle, by, impact))
                .unwrap_or_default(),
            PawnAction::Threw => self.throw_grenade(pawn),
            PawnAction::Consumed => {
                if matches!(pawn.usage(&self.content), Some(ItemUsage::Consumable(it)) if it.food + it.water > 0.0)
                {
                    self.reach_goal(by, TutorialGoal::Eat);
                }
                self.change_kit(by, |kit, _| kit.take_held(1)).ok();
            }
            PawnAction::Hammered => self.on_hammered(pawn).unwrap_or_default(),
            PawnAction::Built => self.finish_building(by).unwrap_or_default(),
            PawnAction::Salvaged | PawnAction::HealedOther => {
                let done = if let PawnAction::HealedOther = deed {
                    self.heal_other(pawn)
                } else {
                    self.salvage(pawn)
                };
                self.events.extend(done.err().map(|why| GameEvent::Refused { by, why }));
            }
        }
    }
}
