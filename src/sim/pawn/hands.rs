//! The hands' part of a step: the gun, or whatever else is held.

use serde::{Deserialize, Serialize};

use super::{Pawn, ShotPellets, StepContext};
use crate::base::Guid;
use crate::content::{ConsumeAnimation, Content, GunDef, ItemUsage, MeleeMotion, SightDef};
use crate::sim::weapon::HolsteredCooldown;
use crate::sim::{
    CommandButton, GameEvent, GestureKind, GunAttachments, HandGesture, HeldGun, MeleeAttack,
    PlayerCommand, Skill,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum HeldItem {
    Nothing,
    Gun(HeldGun),
    /// A melee weapon, a grenade, a consumable or a piece.
    Tool(Guid),
}

impl HeldItem {
    pub fn guid(&self) -> Option<Guid> {
        match *self {
            Self::Nothing => None,
            Self::Gun(HeldGun { gun: guid, .. }) | Self::Tool(guid) => Some(guid),
        }
    }

    pub fn attachments(&self) -> GunAttachments {
        match self {
            Self::Gun(weapon) => weapon.state.attachments,
            Self::Nothing | Self::Tool(_) => GunAttachments::default(),
        }
    }
}

/// What the hands did in a tick.
#[derive(Clone, Debug)]
pub enum PawnAction {
    Fired(ShotPellets),
    /// Something that is only to be seen and heard.
    Cosmetic(GameEvent),
    Struck(MeleeAttack),
    Threw,
    /// The pawn has had the good of it.
    Consumed,
    /// A build has come to its noise, and to its end.
    Hammered,
    Built,
    Salvaged,
    /// A dressing is ready for somebody else.
    HealedOther,
    /// What they drive lost this many metres a second to what it struck.
    Crashed(f32),
}

impl Pawn {
    pub fn weapon(&self) -> Option<&HeldGun> {
        match &self.in_hand {
            HeldItem::Gun(weapon) => Some(weapon),
            HeldItem::Nothing | HeldItem::Tool(_) => None,
        }
    }

    pub fn gun<'a>(&self, content: &'a Content) -> Option<&'a GunDef> {
        content.gun(self.weapon()?.gun)
    }

    pub fn sight<'a>(&self, content: &'a Content) -> Option<&'a SightDef> {
        content.sight(self.in_hand.attachments().sight?)
    }

    pub fn usage<'a>(&self, content: &'a Content) -> Option<ItemUsage<'a>> {
        content.usage(self.in_hand.guid()?)
    }

    /// Takes `fresh` in hand. The same gun as before keeps its timers.
    pub fn hold(&mut self, fresh: HeldItem) {
        if fresh.guid() != self.in_hand.guid() {
            self.aim.lower();
            self.gesture = None;
        }
        match (&mut self.in_hand, fresh) {
            (HeldItem::Gun(old), HeldItem::Gun(new)) if old.gun == new.gun => {
                old.state = new.state;
                old.reserve = new.reserve;
            }
            (_, mut new) => {
                let stowed = self.weapon().copied();
                let drawn = if let HeldItem::Gun(weapon) = &mut new { Some(weapon) } else { None };
                HolsteredCooldown::swap(&mut self.cooling, stowed.as_ref(), drawn);
                self.in_hand = new;
            }
        }
    }

    /// In the middle of a reload, a blow, a throw or a meal.
    pub fn is_busy(&self) -> bool {
        self.gesture.is_some() || self.weapon().is_some_and(HeldGun::is_reloading)
    }

    pub(super) fn may_aim(&self) -> bool {
        self.weapon().is_some_and(|weapon| !weapon.is_reloading())
            && self.gesture.is_none()
            && !self.motion.stance.needs_both_hands()
    }

    pub(super) fn step_hands(
        &mut self,
        command: &PlayerCommand,
        around: StepContext,
    ) -> Option<PawnAction> {
        let content = around.content;
        let are_taken = self.motion.stance.needs_both_hands();
        let command = if are_taken { &PlayerCommand::IDLE } else { command };
        self.cooling = self.cooling.and_then(HolsteredCooldown::ticked);
        self.gesture = self.gesture.filter(|_| !are_taken);
        let climax = self.gesture.as_mut().and_then(|it| it.advance().then_some(it.kind));
        let ended = self.gesture.take_if(|gesture| gesture.is_over());
        let deed = match (climax, self.gesture) {
            (Some(kind), _) => self.complete_gesture(kind, content),
            _ if ended.is_some_and(|it| it.kind == GestureKind::Build) => Some(PawnAction::Built),
            (None, None) => self.begin_gesture(command, content),
            (None, Some(_)) => None,
        };
        // The gun's timers run on while it is swung.
        let worked = self
            .step_gun(if self.gesture.is_some() { &PlayerCommand::IDLE } else { command }, around);
        deed.or(worked)
    }

    /// The blow that the melee button would deal.
    fn melee_attack(&self, content: &Content) -> MeleeAttack {
        let bayonet = self.in_hand.attachments().bayonet.and_then(|guid| content.melee(guid));
        match self.usage(content) {
            Some(ItemUsage::Melee(melee)) => MeleeAttack::with_weapon(melee),
            Some(ItemUsage::Gun(_)) => bayonet.map_or(MeleeAttack::BASH, MeleeAttack::with_bayonet),
            _ => MeleeAttack::PUNCH,
        }
    }

    fn begin_gesture(&mut self, command: &PlayerCommand, content: &Content) -> Option<PawnAction> {
        let fires = command.pressed.has(CommandButton::Fire);
        let strikes = command.pressed.has(CommandButton::Melee);
        let keeps_on =
            command.held.has(CommandButton::Fire) || command.held.has(CommandButton::Melee);
        let strike = || {
            HandGesture::new(self.melee_attack(content).kind, self.melee_attack(content).seconds)
        };
        let gesture = match self.usage(content) {
            Some(ItemUsage::Grenade(_)) if fires => HandGesture::throw(),
            Some(ItemUsage::Consumable(it)) if fires => {
                HandGesture::new(it.manner.into(), it.seconds)
            }
            Some(ItemUsage::Consumable(it))
                if it.manner == ConsumeAnimation::Apply
                    && command.pressed.has(CommandButton::Aim) =>
            {
                HandGesture::new(GestureKind::Tend, it.seconds)
            }
            Some(ItemUsage::Melee(it))
                if it.repairs > 0 && command.pressed.has(CommandButton::Aim) =>
            {
                HandGesture::work(GestureKind::Salvage)
            }
            Some(ItemUsage::Melee(it)) if keeps_on && it.motion == MeleeMotion::Repeat => strike(),
            Some(ItemUsage::Melee(_)) | None if fires => strike(),
            _ if strikes => strike(),
            _ => return None,
        };
        if let HeldItem::Gun(weapon) = &mut self.in_hand {
            weapon.trigger.reload_ticks = 0;
        }
        self.gesture = Some(gesture);
        let by = self.id;
        let with = self.in_hand.guid();
        Some(PawnAction::Cosmetic(GameEvent::Gestured { by, kind: gesture.kind, with }))
    }

    fn complete_gesture(&mut self, kind: GestureKind, content: &Content) -> Option<PawnAction> {
        match (kind, self.usage(content)) {
            (GestureKind::Throw, _) => Some(PawnAction::Threw),
            (GestureKind::Build, _) => Some(PawnAction::Hammered),
            (GestureKind::Salvage, _) => Some(PawnAction::Salvaged),
            (GestureKind::Tend, _) => Some(PawnAction::HealedOther),
            (
                GestureKind::Eat | GestureKind::Drink | GestureKind::Apply,
                Some(ItemUsage::Consumable(it)),
            ) => {
                self.vitals.consume(it, self.skills.mastery(Skill::FirstAid));
                Some(PawnAction::Consumed)
            }
            (GestureKind::Eat | GestureKind::Drink | GestureKind::Apply, _) => None,
            _ => Some(PawnAction::Struck(self.melee_attack(content))),
        }
    }
}
