//! Which models make up a player, and in what colours. All three pictures of them start here.

use glam::{Affine3A, Vec3};
use smallvec::SmallVec;

use crate::base::Srgb;
use crate::content::{
    AppearanceColor, ClothingSlot, Content, CosmeticParticleEffect, HeadStyleOption, ItemDef,
    WornModel,
};
use crate::sim::{
    CharacterFeature, CosmeticTarget, CosmeticToggle, PlayerAppearance, PlayerFigure, Skeleton,
    Team,
};

/// What is to take any colour is painted in this one.
const TINTABLE_COLOR: &str = "snow";
/// A team's uniform stands for these slots.
const UNIFORM_SLOTS: [ClothingSlot; 4] =
    [ClothingSlot::Shirt, ClothingSlot::Pants, ClothingSlot::Hat, ClothingSlot::Vest];
const UNDERWEAR: [(ClothingSlot, &str); 2] =
    [(ClothingSlot::Shirt, "undershirt"), (ClothingSlot::Pants, "underpants")];

#[derive(Clone, Copy)]
pub struct PlayerCostume<'a> {
    pub content: &'a Content,
    pub appearance: &'a PlayerAppearance,
    pub team: Option<Team>,
    /// Against the back of a seat.
    pub hides_backpack: bool,
}

/// A model that is posed by the skeleton.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CostumeLayer<'a> {
    pub model: &'a str,
    pub tint: Vec3,
}

/// Where a mythic's particles are.
pub struct MythicEmitter<'a> {
    pub mythic: &'a CosmeticParticleEffect,
    /// Of the middle of what it adorns, and half the size of that.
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

    /// Bare forearms have none.
    pub fn sleeve_tint(&self) -> Option<Vec3> {
        Some(self.tint_for(self.content.palette.color(self.attire(ClothingSlot::Shirt)?.sleeves?)))
    }

    pub fn layers(&self) -> SmallVec<[CostumeLayer<'a>; 12]> {
        let looks = &self.content.appearance;
        let attire = ClothingSlot::all().map(|slot| self.attire(slot));
        let style = |all: &'a [HeadStyleOption], feature: CharacterFeature, tint: Vec3| {
            Some(CostumeLayer { model: self.chosen(all, feature)?.model.as_deref()?, tint })
        };
        let is_bare = |hides: fn(&WornModel) -> bool| !attire.iter().flatten().any(hides);
        let person = [
            Some(CostumeLayer { model: "body", tint: self.skin_tint() }),
            style(&looks.faces, CharacterFeature::Face, Vec3::ONE),
            style(
                &looks.hair,
                CharacterFeature::Hair,
                self.hue(&looks.hair_colors, CharacterFeature::HairColor),
            )
            .filter(|_| is_bare(|it| it.hides_hair)),
            style(
                &looks.beards,
                CharacterFeature::Beard,
                self.hue(&looks.hair_colors, CharacterFeature::BeardColor),
            )
            .filter(|_| is_bare(|it| it.hides_beard)),
        ];
        let underwear = UNDERWEAR
            .into_iter()
            .filter(|(slot, _)| self.team.is_none() && attire[*slot as usize].is_none());
        let clothes =
            attire.iter().flatten().map(|it| it.model).chain(underwear.map(|(_, model)| model));
        person
            .into_iter()
            .flatten()
            .chain(clothes.map(|model| CostumeLayer { model, tint: Vec3::ONE }))
            .collect()
    }

    /// Of `item` in this player's hands.
    pub fn model_of(&self, item: &'a ItemDef) -> &'a str {
        let skin = self
            .appearance
            .character
            .skin(item.guid, self.content)
            .filter(|_| self.shows(CosmeticToggle::Skin));
        skin.map_or(&item.model, |skin| &skin.model)
    }

    /// What `figure` holds, and where. A gun points along their aim, and anything else follows the forearm.
    pub fn held_item(
        &self,
        figure: &PlayerFigure,
        skeleton: &Skeleton,
    ) -> Option<(&'a ItemDef, Affine3A)> {
        let item = self.content.item(figure.held.filter(|_| figure.seat.is_none())?)?;
        let model = self.content.models.get(&item.model)?;
        let hand = figure.transform() * skeleton.right_hand();
        let side = Vec3::ONE.with_x(figure.handedness());
        let aimed = Affine3A::from_scale_rotation_translation(
            side,
            figure.gun_rotation(),
            hand.translation.into(),
        );
        let hand = if model.has_point("fore") { aimed } else { hand };
        Some((item, hand * Affine3A::from_translation(-model.point("grip"))))
    }

    fn emitter(
        &self,
        bearer: CosmeticTarget,
        model: &str,
        place: Affine3A,
    ) -> Option<MythicEmitter<'a>> {
        let mythic = self
            .appearance
            .character
            .optional_pick(CharacterFeature::Mythic(bearer))
            .filter(|_| self.shows(CosmeticToggle::Mythic));
        let mythic = self.content.appearance.mythics.get(mythic?)?;
        let bounds = self.content.models.get(model)?.bounds;
        Some(MythicEmitter {
            mythic,
            transform: place * Affine3A::from_translation(bounds.center()),
            extent: bounds.half_extents(),
        })
    }

    /// A mythic shows only while the skin that it adorns does.
    pub fn item_emitter(&self, item: &'a ItemDef, place: Affine3A) -> Option<MythicEmitter<'a>> {
        let model = self.model_of(item);
        self.emitter(CosmeticTarget::Item(item.guid), model, place).filter(|_| model != item.model)
    }

    /// The shirt's, round the forearm of a `hand` in first person.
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
        figure: &PlayerFigure,
        skeleton: &Skeleton,
    ) -> impl Iterator<Item = MythicEmitter<'a>> + use<'a> {
        let worn = ClothingSlot::all().map(|slot| {
            self.emitter(
                CosmeticTarget::Slot(slot),
                self.cosmetic(slot)?.model,
                figure.transform() * skeleton.bone_transform(slot.bone()),
            )
        });
        let held = self
            .held_item(figure, skeleton)
            .and_then(|(item, place)| self.item_emitter(item, place));
        worn.into_iter().flatten().chain(held)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::ItemStack;
    use crate::sim::testing::PawnFixture;

    #[test]
    fn a_cars_seat_hides_a_backpack_and_a_turrets_does_not() {
        let content = &*Content::shared();
        let mut appearance = PlayerAppearance::default();
        appearance
            .wardrobe
            .replace(ClothingSlot::Backpack, Some(ItemStack::plain(content.guid("daypack"))));
        let truck = content.vehicle(content.vehicle_named("truck").unwrap()).unwrap();
        let shown = [0, 2].map(|place| {
            let hides_backpack = truck.hides_backpack(place);
            let costume =
                PlayerCostume { hides_backpack, content, appearance: &appearance, team: None };
            costume.layers().iter().any(|it| it.model == "daypack")
        });
        assert_eq!(shown, [false, true]);
    }

    #[test]
    fn each_toggle_acts_alone_and_a_cosmetic_takes_the_place_of_what_is_worn() {
        let bench = PawnFixture::empty().holding("carbine", None);
        let mut appearance = PlayerAppearance::default();
        let content = &*bench.content;
        let figure = PlayerFigure::of(&bench.pawn);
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
            for (it, on) in CosmeticToggle::ALL.into_iter().zip([cosmetic, skin, mythic]) {
                appearance.wardrobe.toggles.set(it, on);
            }
            let costume = PlayerCostume {
                hides_backpack: false,
                content,
                appearance: &appearance,
                team: None,
            };
            let has = |model: &str| costume.layers().iter().any(|it| it.model == model);
            assert_eq!(
                [has("cosmetic_crown"), has("hair_short"), has("helmet")],
                [cosmetic, cosmetic, !cosmetic]
            );
            assert_eq!(costume.model_of(content.item_named("carbine").unwrap()) != "carbine", skin);
            let auras = costume.emitters(&figure, &figure.pose().skeleton()).count();
            assert_eq!(auras, usize::from(mythic) * (usize::from(cosmetic) + usize::from(skin)));
        }
    }
}
