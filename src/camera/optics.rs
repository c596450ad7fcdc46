//! Zoom and vision effects. They are derived on each frame from what the player wears and aims, and
//! nothing is kept between frames, so no order of events can leave an effect stuck.

use glam::{FloatExt, Vec2};

use crate::base::Srgb;
use crate::content::{Content, VisionEffect, VisionEffectKind};
use crate::settings::ScopeMode;
use crate::sim::{Pawn, PlayerGear, ScopeOverlayRule};

/// The lens's diameter is this share of the screen's shorter side.
pub const LENS_SHARE: f32 = 0.8;
/// Past this aim alpha a sight's vision takes over a view that has no separate lens.
const SIGHT_VISION_THRESHOLD: f32 = 0.5;
const THIRD_PERSON_ZOOM: f32 = 1.25;

/// Returns the radius of the lens on a screen of `size`, in the same unit.
pub fn lens_radius(size: Vec2) -> f32 {
    LENS_SHARE * size.min_element() / 2.0
}

/// The zoom and the vision effects of the main view and of a scope's lens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewOptics {
    pub aim_alpha: f32,
    /// The scope's rendering mode, while a scope is at least partly raised.
    pub scope: Option<ScopeMode>,
    /// The magnification of the main view.
    pub view_zoom: f32,
    /// The magnification inside the sight.
    pub sight_zoom: f32,
    pub view_vision: Option<VisionEffect>,
    pub lens_vision: Option<VisionEffect>,
    /// The main view's vision effect comes from goggles, and so has their outline.
    pub through_goggles: bool,
    /// The raised sight needs a battery, and has none.
    pub is_sight_dead: bool,
    /// The colour of the player's own lamp, while it shines.
    pub headlamp: Option<Srgb>,
}

impl ViewOptics {
    /// Without a `mode` the camera is not behind the sight, and no scope is drawn.
    pub fn new(
        content: &Content,
        pawn: &Pawn,
        gear: &PlayerGear,
        aim_alpha: f32,
        mode: Option<ScopeMode>,
    ) -> Self {
        let sight =
            mode.and(pawn.sight(content)).filter(|sight| sight.is_scope() && aim_alpha > 0.0);
        let covers_both_eyes = pawn.viewer(content).is_some_and(|viewer| viewer.both_eyes);
        let scope = sight.and(if covers_both_eyes { Some(ScopeMode::Overlay) } else { mode });
        let own_zoom = pawn.gun(content).map_or(1.0, |gun| gun.zoom);
        let gun_zoom = 1.0.lerp(mode.map_or(THIRD_PERSON_ZOOM, |_| own_zoom), aim_alpha);
        let sight_zoom = 1.0.lerp(sight.map_or(1.0, |_| pawn.sight_zoom(content)), aim_alpha);

        let worn = gear.wardrobe.vision(content);
        let of_sight = sight.and_then(|sight| sight.vision);
        let is_dead = pawn.is_battery_flat && of_sight.is_some_and(|it| it.needs_battery());
        let palette_turns = pawn.sight_setting().palette_turns;
        let aimed = of_sight.filter(|_| !is_dead).map(|it| it.with_palette_turned(palette_turns));
        let has_own_lens = matches!(scope, None | Some(ScopeMode::Dual));
        let takes_over = aimed.filter(|_| !has_own_lens && aim_alpha > SIGHT_VISION_THRESHOLD);
        let view_vision = takes_over.or(worn);
        let is_headlamp = |vision: &VisionEffect| vision.kind == VisionEffectKind::Headlamp;
        let lamp = aimed.filter(is_headlamp).or(worn.filter(is_headlamp));
        Self {
            aim_alpha,
            scope,
            view_zoom: if has_own_lens { gun_zoom } else { sight_zoom },
            sight_zoom,
            view_vision,
            lens_vision: scope.and(if has_own_lens { aimed.or(worn) } else { view_vision }),
            through_goggles: takes_over.is_none(),
            is_sight_dead: is_dead,
            headlamp: lamp.map(|vision| vision.color),
        }
    }

    /// Whether either view is through an image intensifier.
    pub fn has_tube(&self) -> bool {
        [self.view_vision, self.lens_vision].iter().flatten().any(VisionEffect::is_tube)
    }

    /// Returns the player's chosen mode, unless the server's rule replaces it.
    pub fn allowed_mode(chosen: ScopeMode, rule: ScopeOverlayRule) -> ScopeMode {
        match (rule, chosen) {
            (ScopeOverlayRule::All, _) | (ScopeOverlayRule::Single, ScopeMode::Single) => {
                ScopeMode::Overlay
            }
            (ScopeOverlayRule::Single | ScopeOverlayRule::Off, _) => chosen,
        }
    }
}

#[cfg(test)]
mod tests {
    use ScopeMode::{Dual, Overlay, Single};

    use super::*;
    use crate::sim::testing::PawnFixture;

    fn night_scope(aim_alpha: f32, mode: ScopeMode) -> ViewOptics {
        let bench = PawnFixture::empty().holding("marksman_rifle", Some("night_scope_6x"));
        ViewOptics::new(&bench.content, &bench.pawn, &PlayerGear::default(), aim_alpha, Some(mode))
    }

    #[test]
    fn zoom_follows_the_aim_alpha_and_in_dual_narrows_only_the_lens() {
        let zooms = |mode| (night_scope(0.5, mode).view_zoom, night_scope(0.5, mode).sight_zoom);
        assert_eq!([Dual, Single, Overlay].map(zooms), [(1.0, 3.5), (3.5, 3.5), (3.5, 3.5)]);
    }

    #[test]
    fn a_sights_vision_takes_the_whole_view_once_the_alpha_passes_a_half() {
        for mode in [Single, Overlay] {
            assert_eq!(night_scope(0.5, mode).view_vision, None);
            let vision = night_scope(0.51, mode).view_vision.unwrap();
            assert_eq!((vision.color, vision.fog), (Srgb([20, 120, 80]), 0.25));
        }
    }

    #[test]
    fn the_rule_replaces_single_or_every_mode() {
        let allowed = |rule| [Dual, Single].map(|mode| ViewOptics::allowed_mode(mode, rule));
        assert_eq!(allowed(ScopeOverlayRule::Off), [Dual, Single]);
        assert_eq!(allowed(ScopeOverlayRule::Single), [Dual, Overlay]);
        assert_eq!(allowed(ScopeOverlayRule::All), [Overlay, Overlay]);
    }
}
