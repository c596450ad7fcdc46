//! The hands' part of a step: the gun, or whatever else is held.

use serde::{Deserialize, Serialize};

use super::{Pawn, ShotPellets, StepContext};
use crate::base::Guid;
use crate::content::{
    ConsumeAnimation, Content, GunDef, GunLampDef, ItemUsage, SightDef, ViewerDef,
};
use crate::sim::weapon::HolsteredCooldown;
use crate::sim::{
    CommandButton, GameEvent, GestureKind, GunAttachments, HandGesture, HeldGun, MeleeAttack,
    PlayerCommand, SightSetting, Skill,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum HeldItem {
    Nothing,
    Gun(HeldGun),
    /// The item is a melee weapon, a grenade, a consumable, a piece or a viewer.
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

/// What a pawn did in a tick, for the caller to apply to the world.
#[derive(Clone, Debug)]
pub enum PawnAction {
    Fired(ShotPellets),
    /// The event is only to be seen and heard.
    Cosmetic(GameEvent),
    Struck(MeleeAttack),
    Threw,
    /// The pawn already has the item's benefit, but the item is still in the gear.
    Consumed,
    /// A build has reached the point at which it makes its noise.
    Hammered,
    Built,
    Salvaged,
    /// A dressing is ready for somebody else.
    HealedOther,
    /// The pawn has marked what its viewer is pointed at.
    Marked,
    /// The vehicle that the pawn drives lost this many metres a second to what it struck.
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

    pub fn viewer<'a>(&self, content: &'a Content) -> Option<&'a ViewerDef> {
        content.item(self.in_hand.guid()?)?.viewer.as_ref()
    }

    /// Returns the held gun's sight, or the held viewer's own.
    pub fn sight<'a>(&self, content: &'a Content) -> Option<&'a SightDef> {
        self.in_hand.attachments().sight_on(self.in_hand.guid()?, content)
    }

    pub fn sight_setting(&self) -> SightSetting {
        self.weapon().map(|weapon| weapon.state.sight_setting).unwrap_or_default()
    }

    /// Returns the magnification that the sight is set to, which without one is 1.
    pub fn sight_zoom(&self, content: &Content) -> f32 {
        self.sight(content).map_or(1.0, |sight| self.sight_setting().zoom(sight))
    }

    /// Returns the held gun's lamp, while it shines.
    pub fn lit_lamp<'a>(&self, content: &'a Content) -> Option<&'a GunLampDef> {
        let state = self.weapon()?.state;
        content
            .gun_lamp(state.attachments.lamp.filter(|_| state.is_lamp_on && self.has_free_hands())?)
    }

    pub fn usage<'a>(&self, content: &'a Content) -> Option<ItemUsage<'a>> {
        content.usage(self.in_hand.guid()?)
    }

    /// Takes `item` in hand. The same gun as before keeps its timers.
    pub fn hold(&mut self, item: HeldItem) {
        if item.guid() != self.in_hand.guid() {
            self.aim.lower();
            self.gesture = None;
        }
        match (&mut self.in_hand, item) {
            (HeldItem::Gun(old), HeldItem::Gun(new)) if old.gun == new.gun => {
                old.state = new.state;
                old.reserve = new.reserve;
            }
            (_, mut new) => {
                let holstered = self.weapon().copied();
                let drawn = if let HeldItem::Gun(weapon) = &mut new { Some(weapon) } else { None };
                HolsteredCooldown::swap(&mut self.holstered_cooldown, holstered.as_ref(), drawn);
                self.in_hand = new;
            }
        }
    }

    /// Whether a reload or a gesture is in progress.
    pub fn is_busy(&self) -> bool {
        self.gesture.is_some() || self.weapon().is_some_and(HeldGun::is_reloading)
    }

    pub(super) fn may_aim(&self, content: &Content) -> bool {
        self.weapon().map_or_else(|| self.viewer(content).is_some(), |it| !it.is_reloading())
            && self.gesture.is_none()
            && self.has_free_hands()
    }

    pub(super) fn step_hands(
        &mut self,
        command: &PlayerCommand,
        context: StepContext,
    ) -> Option<PawnAction> {
        let content = context.content;
        let needs_both_hands = !self.has_free_hands();
        let command = if needs_both_hands { &PlayerCommand::IDLE } else { command };
        self.holstered_cooldown = self.holstered_cooldown.and_then(HolsteredCooldown::ticked);
        if needs_both_hands {
            self.gesture = None;
        }
        let mut taking_effect = None;
        if let Some(gesture) = &mut self.gesture
            && gesture.advance()
        {
            taking_effect = Some(gesture.kind);
        }
        let ended = self.gesture.take_if(|gesture| gesture.is_over());
        let gesture_action = if let Some(kind) = taking_effect {
            self.complete_gesture(kind, content)
        } else if ended.is_some_and(|gesture| gesture.kind == GestureKind::Build) {
            Some(PawnAction::Built)
        } else if self.gesture.is_none() {
            self.begin_gesture(command, context)
        } else {
            None
        };
        // The gun's timers run on while it is swung.
        let gun_command = if self.gesture.is_some() { &PlayerCommand::IDLE } else { command };
        let gun_action = self.step_gun(gun_command, context);
        gesture_action.or(gun_action)
    }

    /// Returns the attack that the melee button would make.
    fn melee_attack(&self, content: &Content) -> MeleeAttack {
        let bayonet = self.in_hand.attachments().bayonet.and_then(|guid| content.melee(guid));
        match self.usage(content) {
            Some(ItemUsage::Melee(melee)) => MeleeAttack::with_weapon(melee),
            Some(ItemUsage::Gun(_)) => bayonet.map_or(MeleeAttack::BASH, MeleeAttack::with_bayonet),
            _ => MeleeAttack::PUNCH,
        }
    }

    fn begin_gesture(
        &mut self,
        command: &PlayerCommand,
        context: StepContext,
    ) -> Option<PawnAction> {
        let content = context.content;
        let fires = command.pressed.has(CommandButton::Fire);
        let strikes = command.pressed.has(CommandButton::Melee);
        let keeps_on =
            command.held.has(CommandButton::Fire) || command.held.has(CommandButton::Melee);
        let strike = |pawn: &mut Self| {
            let attack = pawn.melee_attack(content);
            // A saw's engine does the work.
            let is_tiring = context.mode_rules.tiring_blows && attack.kind != GestureKind::Saw;
            HandGesture::new(
                attack.kind,
                if is_tiring { pawn.vitals.exert(attack.seconds) } else { attack.seconds },
            )
        };
        let gesture = match self.usage(content) {
            Some(ItemUsage::Viewer(_)) if fires => return Some(PawnAction::Marked),
            Some(ItemUsage::Grenade(_)) if fires => HandGesture::throw(),
            Some(ItemUsage::Consumable(consumable)) if fires => {
                HandGesture::new(consumable.manner.into(), consumable.seconds)
            }
            Some(ItemUsage::Consumable(consumable))
                if consumable.manner == ConsumeAnimation::Apply
                    && command.pressed.has(CommandButton::Aim) =>
            {
                HandGesture::new(GestureKind::Tend, consumable.seconds)
            }
            Some(ItemUsage::Melee(melee))
                if melee.repairs > 0 && command.pressed.has(CommandButton::Aim) =>
            {
                HandGesture::work(GestureKind::Salvage)
            }
            Some(ItemUsage::Melee(_)) | None if fires || keeps_on => strike(self),
            _ if strikes => strike(self),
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
        match kind {
            GestureKind::Throw => Some(PawnAction::Threw),
            GestureKind::Build => Some(PawnAction::Hammered),
            GestureKind::Salvage => Some(PawnAction::Salvaged),
            GestureKind::Tend => Some(PawnAction::HealedOther),
            GestureKind::Eat | GestureKind::Drink | GestureKind::Apply => {
                let Some(ItemUsage::Consumable(consumable)) = self.usage(content) else {
                    return None;
                };
                self.vitals.consume(consumable, self.skills.mastery(Skill::FirstAid));
                Some(PawnAction::Consumed)
            }
            GestureKind::Punch
            | GestureKind::Bash
            | GestureKind::Jab
            | GestureKind::Thrust
            | GestureKind::Swing
            | GestureKind::Saw => Some(PawnAction::Struck(self.melee_attack(content))),
        }
    }
}
