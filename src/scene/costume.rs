//! Chooses the models and tints that make up a player. First person, third person and the character
//! preview all use it.

use glam::{Affine3A, Vec3};
use smallvec::SmallVec;

use super::PosedPlayer;
use crate::base::Srgb;
use crate::content::{
    AppearanceColor, ClothingSlot, Content, CosmeticParticleEffect, HeadStyleOption, ItemDef,
    WornModel,
};
use crate::sim::{CharacterFeature, CosmeticTarget, CosmeticToggle, PlayerAppearance, Team};

/// Every layer is worn over this model.
pub const BODY_MODEL: &str = "body";
/// Models that can be tinted are painted in this palette colour.
const TINTABLE_COLOR: &str = "snow";
/// A team's uniform replaces the clothes in these slots.
const UNIFORM_SLOTS: [ClothingSlot; 4] =
    [ClothingSlot::Shirt, ClothingSlot::Pants, ClothingSlot::Hat, ClothingSlot::Vest];
const UNDERWEAR: [(ClothingSlot, &str); 2] =
    [(ClothingSlot::Shirt, "undershirt"), (ClothingSlot::Pants, "underpants")];

/// Resolves a player's appearance, clothes and team to models.
#[derive(Clone, Copy)]
pub struct PlayerCostume<'a> {
    pub content: &'a Content,
    pub appearance: &'a PlayerAppearance,
    pub team: Option<Team>,
    /// A backpack is hidden while its wearer sits against the back of a seat.
    pub hides_backpack: bool,
}

/// A model that is posed by the skeleton.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CostumeLayer<'a> {
    pub model: &'a str,
    pub tint: Vec3,
}

impl<'a> CostumeLayer<'a> {
    pub fn plain(model: &'a str) -> Self {
        Self { model, tint: Vec3::ONE }
    }
}

/// The source of a mythic cosmetic's particles.
pub struct MythicEmitter<'a> {
    pub mythic: &'a CosmeticParticleEffect,
    /// The transform is at the centre of the adorned model, and `extent` is half that model's size.
    pub transform: Affine3A,
    pub extent: Vec3,
}

impl<'a> PlayerCostume<'a> {
    fn shows(&self, toggle: CosmeticToggle) -> bool {
        self.appearance.wardrobe.toggles.is_on(toggle)
    }

    fn is_uniformed(&self, slot: ClothingSlot) -> bool {
        self.team.is_some() && UNIFORM_SLOTS.contains(&slot)
    }

    fn cosmetic(&self, slot: ClothingSlot) -> Option<WornModel<'a>> {
        let cosmetic = self.appearance.character.cosmetic(slot, self.content)?;
        (self.shows(CosmeticToggle::Cosmetic) && !self.is_uniformed(slot))
            .then(|| cosmetic.attire())
    }

    fn attire(&self, slot: ClothingSlot) -> Option<WornModel<'a>> {
        if self.hides_backpack && slot == ClothingSlot::Backpack {
            return None;
        }
        if let Some(team) = self.team.filter(|_| self.is_uniformed(slot)) {
            return (slot == ClothingSlot::Shirt)
                .then(|| self.content.appearance.uniforms[team as usize].attire());
        }
        self.cosmetic(slot)
            .or_else(|| self.content.item(self.appearance.wardrobe.worn(slot)?.guid)?.attire())
    }

    fn tint_for(&self, color: Srgb) -> Vec3 {
        color.to_linear()
            / self.content.palette.color(TINTABLE_COLOR).to_linear().max(Vec3::splat(f32::EPSILON))
    }

    fn chosen<T>(&self, all: &'a [T], feature: CharacterFeature) -> Option<&'a T> {
        all.get(usize::from(self.appearance.character.pick(feature)))
    }

    fn hue(&self, all: &'a [AppearanceColor], feature: CharacterFeature) -> Vec3 {
        self.chosen(all, feature).map_or(Vec3::ONE, |hue| self.tint_for(hue.rgb))
    }

    pub fn skin_tint(&self) -> Vec3 {
        self.hue(&self.content.appearance.skin_colors, CharacterFeature::SkinColor)
    }

    /// Returns `None` for bare forearms.
    pub fn sleeve_tint(&self) -> Option<Vec3> {
        Some(self.tint_for(self.content.palette.color(self.attire(ClothingSlot::Shirt)?.sleeves?)))
    }

    pub fn layers(&self) -> SmallVec<[CostumeLayer<'a>; 12]> {
        let choices = &self.content.appearance;
        let attire = ClothingSlot::all().map(|slot| self.attire(slot));
        let style = |all: &'a [HeadStyleOption], feature: CharacterFeature, tint: Vec3| {
            Some(CostumeLayer { model: self.chosen(all, feature)?.model.as_deref()?, tint })
        };
        let mut layers = SmallVec::new();
        layers.push(CostumeLayer { model: BODY_MODEL, tint: self.skin_tint() });
        layers.extend(style(&choices.faces, CharacterFeature::Face, Vec3::ONE));
        if !attire.iter().flatten().any(|worn| worn.hides_hair) {
            let tint = self.hue(&choices.hair_colors, CharacterFeature::HairColor);
            layers.extend(style(&choices.hair, CharacterFeature::Hair, tint));
        }
        if !attire.iter().flatten().any(|worn| worn.hides_beard) {
            let tint = self.hue(&choices.hair_colors, CharacterFeature::BeardColor);
            layers.extend(style(&choices.beards, CharacterFeature::Beard, tint));
        }
        for worn in attire.iter().flatten() {
            layers.push(CostumeLayer::plain(worn.model));
        }
        for (slot, model) in UNDERWEAR {
            if self.team.is_none() && attire[slot as usize].is_none() {
                layers.push(CostumeLayer::plain(model));
            }
        }
        layers
    }

    /// Returns the model of `item` in this player's hands, which a skin may replace.
    pub fn model_of(&self, item: &'a ItemDef) -> &'a str {
        let skin = self
            .appearance
            .character
            .skin(item.guid, self.content)
            .filter(|_| self.shows(CosmeticToggle::Skin));
        skin.map_or(&item.model, |skin| &skin.model)
    }

    /// Returns the item that is in the player's hand, and its transform.
    pub fn held_item(&self, player: &PosedPlayer) -> Option<(&'a ItemDef, Affine3A)> {
        let item = self.content.item(player.figure.held.filter(|_| !player.figure.is_gunner)?)?;
        let grip = self.content.models.get(&item.model)?.point("grip");
        let hand = player.transform * player.skeleton.held_transform();
        Some((item, hand * Affine3A::from_translation(-grip)))
    }

    fn emitter(
        &self,
        target: CosmeticTarget,
        model: &str,
        transform: Affine3A,
    ) -> Option<MythicEmitter<'a>> {
        let mythic = self
            .appearance
            .character
            .optional_pick(CharacterFeature::Mythic(target))
            .filter(|_| self.shows(CosmeticToggle::Mythic));
        let mythic = self.content.appearance.mythics.get(mythic?)?;
        let bounds = self.content.models.get(model)?.bounds;
        Some(MythicEmitter {
            mythic,
            transform: transform * Affine3A::from_translation(bounds.center()),
            extent: bounds.half_extents(),
        })
    }

    /// A mythic shows only while the skin that it adorns does.
    pub fn item_emitter(
        &self,
        item: &'a ItemDef,
        transform: Affine3A,
    ) -> Option<MythicEmitter<'a>> {
        let model = self.model_of(item);
        self.emitter(CosmeticTarget::Item(item.guid), model, transform)
            .filter(|_| model != item.model)
    }

    /// Returns the shirt's emitter, round the forearm of a `hand` in first person.
    pub fn sleeve_emitter(&self, hand: Affine3A) -> Option<MythicEmitter<'a>> {
        const MIDDLE: Vec3 = Vec3::new(0.0, -0.03, 0.14);
        const EXTENT: Vec3 = Vec3::new(0.04, 0.04, 0.1);
        let shirt = self.emitter(
            CosmeticTarget::Slot(ClothingSlot::Shirt),
            self.cosmetic(ClothingSlot::Shirt)?.model,
            hand,
        )?;
        Some(MythicEmitter {
            transform: hand * Affine3A::from_translation(MIDDLE),
            extent: EXTENT,
            ..shirt
        })
    }

    pub fn emitters(
        &self,
        player: &PosedPlayer,
    ) -> impl Iterator<Item = MythicEmitter<'a>> + use<'a> {
        let worn = ClothingSlot::all().map(|slot| {
            self.emitter(
                CosmeticTarget::Slot(slot),
                self.cosmetic(slot)?.model,
                player.transform * player.skeleton.bone_transform(slot.bone()),
            )
        });
        let held =
            self.held_item(player).and_then(|(item, transform)| self.item_emitter(item, transform));
        worn.into_iter().flatten().chain(held)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::testing::PawnFixture;
    use crate::sim::{ItemStack, PlayerAnimator, PlayerFigure, PoseContext};

    #[test]
    fn a_cars_seat_hides_a_backpack_and_a_turrets_does_not() {
        let content = &*Content::shared();
        let mut appearance = PlayerAppearance::default();
        appearance
            .wardrobe
            .replace(ClothingSlot::Backpack, Some(ItemStack::plain(content.guid("daypack"))));
        let truck = content.vehicle(content.vehicle_named("truck").unwrap()).unwrap();
        let shown = [0, 2].map(|seat| {
            let hides_backpack = truck.hides_backpack(seat);
            let costume =
                PlayerCostume { hides_backpack, content, appearance: &appearance, team: None };
            costume.layers().iter().any(|layer| layer.model == "daypack")
        });
        assert_eq!(shown, [false, true]);
    }

    #[test]
    fn each_toggle_acts_alone_and_a_cosmetic_takes_the_place_of_what_is_worn() {
        let bench = PawnFixture::empty().holding("carbine", None);
        let mut appearance = PlayerAppearance::default();
        let content = &*bench.content;
        let figure = PlayerFigure::of(&bench.pawn);
        let context = PoseContext { content, space: &bench.space, vehicle: None };
        let posed =
            PosedPlayer::new(figure, &PlayerAnimator::settled(&figure, &bench.space), context);
        appearance
            .wardrobe
            .replace(ClothingSlot::Hat, Some(ItemStack::plain(content.guid("helmet"))));
        for (key, id) in [
            ("cosmetic.hat", "crown"),
            ("mythic.hat", "embers"),
            ("skin.carbine", "arctic_carbine"),
            ("mythic.carbine", "frost"),
        ] {
            appearance
                .character
                .set(CharacterFeature::named(key, content).unwrap(), id, content)
                .unwrap();
        }
        for bits in 0..8 {
            let [cosmetic, skin, mythic] = [1, 2, 4].map(|bit| bits & bit != 0);
            for (toggle, on) in CosmeticToggle::ALL.into_iter().zip([cosmetic, skin, mythic]) {
                appearance.wardrobe.toggles.set(toggle, on);
            }
            let costume = PlayerCostume {
                hides_backpack: false,
                content,
                appearance: &appearance,
                team: None,
            };
            let has = |model: &str| costume.layers().iter().any(|layer| layer.model == model);
            assert_eq!(
                [has("cosmetic_crown"), has("hair_short"), has("helmet")],
                [cosmetic, cosmetic, !cosmetic]
            );
            assert_eq!(costume.model_of(content.item_named("carbine").unwrap()) != "carbine", skin);
            let emitters = costume.emitters(&posed).count();
            assert_eq!(emitters, usize::from(mythic) * (usize::from(cosmetic) + usize::from(skin)));
        }
    }
}
