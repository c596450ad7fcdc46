//! Look sensitivity, which falls as a sight zooms in.

use glam::Vec2;

use super::viewpoint::half_tangent;
use crate::settings::{Settings, ZoomSensitivityMode};

/// Returns the factor for each axis of look input, behind a sight that magnifies by `zoom`.
pub fn look_scale(settings: &Settings, zoom: f32) -> Vec2 {
    let input = &settings.input;
    let scale = match input.zoom_sensitivity {
        ZoomSensitivityMode::Legacy | ZoomSensitivityMode::ZoomFactor => 1.0 / zoom,
        ZoomSensitivityMode::ProjectionRatio => {
            let edge = input.projection_coefficient * half_tangent(settings.camera.fov);
            (edge / zoom).atan() / edge.atan()
        }
    };
    let signed = |is_inverted: bool| if is_inverted { -scale } else { scale };
    Vec2::new(signed(input.invert_turn), signed(input.invert_look))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::QualityTier;

    #[test]
    fn each_mode_slows_the_look_by_its_formula() {
        let mut settings = Settings::for_tier(QualityTier::High);
        assert_eq!(look_scale(&settings, 1.0), Vec2::ONE);
        // atan(1/8) is 7.125°, against 45° unzoomed.
        assert!((look_scale(&settings, 8.0).x - 7.125 / 45.0).abs() < 1e-4);
        settings.input.zoom_sensitivity = ZoomSensitivityMode::ZoomFactor;
        settings.input.invert_look = true;
        assert_eq!(look_scale(&settings, 8.0), Vec2::new(0.125, -0.125));
    }
}
