//! Which models make up a player, and in what colours. All three pictures of them start here.

use glam::{Affine3A, Vec3};
use smallvec::SmallVec;

use crate::base::Srgb;
use crate::content::{Attire, Content, Hue, ItemDef, Mythic, Slot, Style};
use crate::sim::{Appearance, Bearer, Feature, Figure, Skeleton, Team, Toggle};

/// What is to take any colour is painted in this one.
const BLANK: &str = "snow";
/// A team's uniform stands for these slots.
const UNIFORMED: [Slot; 4] = [Slot::Shirt, Slot::Pants, Slot::Hat, Slot::Vest];
const UNDERWEAR: [(Slot, &str); 2] = [(Slot::Shirt, "undershirt"), (Slot::Pants, "underpants")];

#[derive(Clone, Copy)]
pub struct Costume<'a> {
    pub content: &'a Content,
    pub appearance: &'a Appearance,
    pub team: Option<Team>,
    /// Against the back of a seat.
    pub hides_backpack: bool,
}

/// A model that is posed by the skeleton.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer<'a> {
    pub model: &'a str,
    pub tint: Vec3,
}

/// Where a mythic's particles are.
pub struct Aura<'a> {
    pub mythic: &'a Mythic,
    /// Of the middle of what it adorns, and half the size of that.
    pub place: Affine3A,
    pub extent: Vec3,
}

impl<'a> Costume<'a> {
    fn shows(&self, toggle: Toggle) -> bool {
        self.appearance.wardrobe.toggles.is_on(toggle)
    }

    fn is_uniformed(&self, slot: Slot) -> bool {
        self.team.is_some() && UNIFORMED.contains(&slot)
    }

    fn cosmetic(&self, slot: Slot) -> Option<Attire<'a>> {
        let cosmetic = self.appearance.character.cosmetic(slot, self.content)?;
        (self.shows(Toggle::Cosmetic) && !self.is_uniformed(slot)).then(|| cosmetic.attire())
    }

    fn attire(&self, slot: Slot) -> Option<Attire<'a>> {
        if self.hides_backpack && slot == Slot::Backpack {
            return None;
        }
        if let Some(team) = self.team.filter(|_| self.is_uniformed(slot)) {
            return (slot == Slot::Shirt)
                .then(|| self.content.looks.uniforms[team as usize].attire());
        }
        self.cosmetic(slot)
            .or_else(|| self.content.item(self.appearance.wardrobe.worn(slot)?.guid)?.attire())
    }

    fn dye(&self, color: Srgb) -> Vec3 {
        color.linear() / self.content.palette.color(BLANK).linear().max(Vec3::splat(f32::EPSILON))
    }

    fn chosen<T>(&self, all: &'a [T], feature: Feature) -> Option<&'a T> {
        all.get(usize::from(self.appearance.character.pick(feature)))
    }

    fn hue(&self, all: &'a [Hue], feature: Feature) -> Vec3 {
        self.chosen(all, feature).map_or(Vec3::ONE, |hue| self.dye(hue.rgb))
    }

    pub fn skin_tint(&self) -> Vec3 {
        self.hue(&self.content.looks.skin_colors, Feature::SkinColor)
    }

    /// Bare forearms have none.
    pub fn sleeve_tint(&self) -> Option<Vec3> {
        Some(self.dye(self.content.palette.color(self.attire(Slot::Shirt)?.sleeves?)))
    }

    pub fn layers(&self) -> SmallVec<[Layer<'a>; 12]> {
        let looks = &self.content.looks;
        let attire = Slot::all().map(|slot| self.attire(slot));
        let style = |all: &'a [Style], feature: Feature, tint: Vec3| {
            Some(Layer { model: self.chosen(all, feature)?.model.as_deref()?, tint })
        };
        let is_bare = |hides: fn(&Attire) -> bool| !attire.iter().flatten().any(hides);
        let person = [
            Some(Layer { model: "body", tint: self.skin_tint() }),
            style(&looks.faces, Feature::Face, Vec3::ONE),
            style(&looks.hair, Feature::Hair, self.hue(&looks.hair_colors, Feature::HairColor))
                .filter(|_| is_bare(|it| it.hides_hair)),
            style(&looks.beards, Feature::Beard, self.hue(&looks.hair_colors, Feature::BeardColor))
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
            .chain(clothes.map(|model| Layer { model, tint: Vec3::ONE }))
            .collect()
    }

    /// Of `item` in this player's hands.
    pub fn model_of(&self, item: &'a ItemDef) -> &'a str {
        let skin = self
            .appearance
            .character
            .skin(item.guid, self.content)
            .filter(|_| self.shows(Toggle::Skin));
        skin.map_or(&item.model, |skin| &skin.model)
    }

    /// What `figure` holds, and where. A gun points along their aim, and anything else follows the forearm.
    pub fn in_hand(&self, figure: &Figure, skeleton: &Skeleton) -> Option<(&'a ItemDef, Affine3A)> {
        let item = self.content.item(figure.held.filter(|_| figure.seat.is_none())?)?;
        let model = self.content.models.get(&item.model)?;
        let hand = figure.place() * skeleton.right_hand();
        let side = Vec3::ONE.with_x(figure.handedness());
        let aimed = Affine3A::from_scale_rotation_translation(
            side,
            figure.gun_rotation(),
            hand.translation.into(),
        );
        let hand = if model.has_point("fore") { aimed } else { hand };
        Some((item, hand * Affine3A::from_translation(-model.point("grip"))))
    }

    fn aura(&self, bearer: Bearer, model: &str, place: Affine3A) -> Option<Aura<'a>> {
        let mythic = self
            .appearance
            .character
            .extra(Feature::Mythic(bearer))
            .filter(|_| self.shows(Toggle::Mythic));
        let mythic = self.content.looks.mythics.get(mythic?)?;
        let bounds = self.content.models.get(model)?.bounds;
        Some(Aura {
            mythic,
            place: place * Affine3A::from_translation(bounds.center()),
            extent: bounds.extent(),
        })
    }

    /// A mythic shows only while the skin that it adorns does.
    pub fn aura_of(&self, item: &'a ItemDef, place: Affine3A) -> Option<Aura<'a>> {
        let model = self.model_of(item);
        self.aura(Bearer::Item(item.guid), model, place).filter(|_| model != item.model)
    }

    /// The shirt's, round the forearm of a `hand` in first person.
    pub fn sleeve_aura(&self, hand: Affine3A) -> Option<Aura<'a>> {
        const MIDDLE: Vec3 = Vec3::new(0.0, -0.03, 0.14);
        const EXTENT: Vec3 = Vec3::new(0.04, 0.04, 0.1);
        let shirt =
            self.aura(Bearer::Slot(Slot::Shirt), self.cosmetic(Slot::Shirt)?.model, hand)?;
        Some(Aura { place: hand * Affine3A::from_translation(MIDDLE), extent: EXTENT, ..shirt })
    }

    pub fn auras(
        &self,
        figure: &Figure,
        skeleton: &Skeleton,
    ) -> impl Iterator<Item = Aura<'a>> + use<'a> {
        let worn = Slot::all().map(|slot| {
            self.aura(
                Bearer::Slot(slot),
                self.cosmetic(slot)?.model,
                figure.place() * skeleton.of(slot.bone()),
            )
        });
        let held =
            self.in_hand(figure, skeleton).and_then(|(item, place)| self.aura_of(item, place));
        worn.into_iter().flatten().chain(held)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Item;
    use crate::sim::testing::Bench;

    #[test]
    fn a_cars_seat_hides_a_backpack_and_a_turrets_does_not() {
        let content = &*Content::shared();
        let mut appearance = Appearance::default();
        appearance.wardrobe.replace(Slot::Backpack, Some(Item::plain(content.guid("daypack"))));
        let truck = content.vehicle(content.vehicle_named("truck").unwrap()).unwrap();
        let shown = [0, 2].map(|place| {
            let hides_backpack = truck.hides_backpack(place);
            let costume = Costume { hides_backpack, content, appearance: &appearance, team: None };
            costume.layers().iter().any(|it| it.model == "daypack")
        });
        assert_eq!(shown, [false, true]);
    }

    #[test]
    fn each_toggle_acts_alone_and_a_cosmetic_takes_the_place_of_what_is_worn() {
        let bench = Bench::empty().holding("carbine", None);
        let mut appearance = Appearance::default();
        let content = &*bench.content;
        let figure = Figure::of(&bench.pawn);
        appearance.wardrobe.replace(Slot::Hat, Some(Item::plain(content.guid("helmet"))));
        for (key, id) in [
            ("cosmetic.hat", "crown"),
            ("mythic.hat", "embers"),
            ("skin.carbine", "arctic_carbine"),
            ("mythic.carbine", "frost"),
        ] {
            appearance.character.set(Feature::named(key, content).unwrap(), id, content).unwrap();
        }
        for bits in 0..8 {
            let [cosmetic, skin, mythic] = [1, 2, 4].map(|bit| bits & bit != 0);
            for (it, on) in Toggle::ALL.into_iter().zip([cosmetic, skin, mythic]) {
                appearance.wardrobe.toggles.set(it, on);
            }
            let costume =
                Costume { hides_backpack: false, content, appearance: &appearance, team: None };
            let has = |model: &str| costume.layers().iter().any(|it| it.model == model);
            assert_eq!(
                [has("cosmetic_crown"), has("hair_short"), has("helmet")],
                [cosmetic, cosmetic, !cosmetic]
            );
            assert_eq!(costume.model_of(content.item_named("carbine").unwrap()) != "carbine", skin);
            let auras = costume.auras(&figure, &figure.pose().skeleton()).count();
            assert_eq!(auras, usize::from(mythic) * (usize::from(cosmetic) + usize::from(skin)));
        }
    }
}
