//! What a sight's rings and turrets are set to. The setting goes with the sight, on a gun or off it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::ballistics::{SIGHT_HEIGHT, zero_angle};
use super::{ButtonSet, CommandButton, RequestRefusal};
use crate::content::{GunDef, RoundDef, SightDef, VisionEffectKind};

const DEFAULT_ZERO: u16 = 100;
const MIN_ZERO: u16 = 25;
const ZERO_STEP: u16 = 50;
/// A turret turns this many clicks each way.
const MAX_CLICKS: i16 = 300;
/// A notch of the wheel changes the zoom by at least this factor, to a whole number.
const ZOOM_STEP: f32 = 1.19;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SightSetting {
    /// The magnification is in hundredths, and is clamped to what the sight has.
    zoom: u16,
    /// The bullet crosses the line of sight at this many metres, before any clicks.
    pub zero: u16,
    /// The turrets move the bullet right and up by this many clicks.
    pub clicks: [i16; 2],
    /// A thermal sight's palette has been switched this many times.
    pub palette_turns: u8,
}

impl Default for SightSetting {
    fn default() -> Self {
        Self { zoom: 0, zero: DEFAULT_ZERO, clicks: [0; 2], palette_turns: 0 }
    }
}

/// A change that the console makes in one go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SightAdjustment {
    Zoom(f32),
    /// Zeroing at so many metres also returns both turrets to the middle.
    Zero(u16),
}

impl SightSetting {
    pub const CLICK_MRAD: f32 = 0.1;
    pub const BYTES: usize = 9;

    pub fn zoom(self, sight: &SightDef) -> f32 {
        let zooms = sight.zooms();
        (f32::from(self.zoom) / 100.0).clamp(*zooms.start(), *zooms.end())
    }

    fn set_zoom(&mut self, zoom: f32, sight: &SightDef) {
        let zooms = sight.zooms();
        self.zoom = if zoom > *zooms.start() && zooms.start() < zooms.end() {
            (zoom.min(*zooms.end()) * 100.0).round() as u16
        } else {
            0
        };
    }

    /// Returns the radians by which the bore points right of the line of sight, and above it.
    pub fn bore_angles(self, round: RoundDef) -> Vec2 {
        let elevation = zero_angle(round, self.zero.into(), SIGHT_HEIGHT).unwrap_or(0.0);
        Vec2::from(self.clicks.map(f32::from)) * Self::CLICK_MRAD / 1000.0 + Vec2::Y * elevation
    }

    fn max_zero(gun: &GunDef) -> u16 {
        (gun.range as u16 / ZERO_STEP * ZERO_STEP).max(DEFAULT_ZERO)
    }

    pub fn adjust(
        &mut self,
        adjustment: SightAdjustment,
        gun: &GunDef,
        sight: Option<&SightDef>,
    ) -> Result<(), RequestRefusal> {
        let refuse = |why: String| Err(RequestRefusal::BadCommand(why));
        match (adjustment, sight) {
            (SightAdjustment::Zoom(_), None) => return refuse("the gun has no sight on it".into()),
            (SightAdjustment::Zoom(zoom), Some(sight)) if sight.zooms().contains(&zoom) => {
                self.set_zoom(zoom, sight);
            }
            (SightAdjustment::Zoom(_), Some(sight)) => {
                return refuse(match sight.min_zoom {
                    Some(min) => format!("this sight zooms from {min} to {}", sight.zoom),
                    None => format!("this sight's zoom is fixed at {}", sight.zoom),
                });
            }
            (SightAdjustment::Zero(metres), _) => {
                let max = Self::max_zero(gun);
                if !(MIN_ZERO..=max).contains(&metres) {
                    return refuse(format!("this gun is zeroed from {MIN_ZERO} to {max} m"));
                }
                self.zero = metres;
                self.clicks = [0; 2];
            }
        }
        Ok(())
    }

    /// Turns whatever `pressed` asks for by one step.
    pub fn turn(&mut self, pressed: ButtonSet, gun: &GunDef, sight: Option<&SightDef>) {
        if let Some(sight) = sight {
            let zoom = self.zoom(sight);
            match pressed.axis(CommandButton::ZoomOut, CommandButton::ZoomIn) {
                1 => self.set_zoom((zoom * ZOOM_STEP).ceil(), sight),
                -1 => self.set_zoom((zoom / ZOOM_STEP).floor(), sight),
                _ => {}
            }
            let is_thermal = sight.vision.is_some_and(|it| it.kind == VisionEffectKind::Thermal);
            if is_thermal && pressed.has(CommandButton::Palette) {
                self.palette_turns = (self.palette_turns % 3 + 1) % 3;
            }
        }
        let steps = match pressed.axis(CommandButton::ZeroDown, CommandButton::ZeroUp) {
            1 => Some(self.zero / ZERO_STEP + 1),
            -1 => Some(self.zero.div_ceil(ZERO_STEP) - 1),
            _ => None,
        };
        if let Some(steps) = steps {
            self.zero = steps.saturating_mul(ZERO_STEP).clamp(ZERO_STEP, Self::max_zero(gun));
            self.clicks[1] = 0;
        }
        let turns = [
            pressed.axis(CommandButton::ClickLeft, CommandButton::ClickRight),
            pressed.axis(CommandButton::ClickDown, CommandButton::ClickUp),
        ];
        for (clicks, turn) in self.clicks.iter_mut().zip(turns) {
            *clicks = (*clicks + i16::from(turn)).clamp(-MAX_CLICKS, MAX_CLICKS);
        }
    }

    /// The bytes are four little-endian numbers, the zoom, the zero and the two turrets, and then the palette.
    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        let [right, up] = self.clicks.map(i16::cast_unsigned);
        let mut bytes = [self.palette_turns; Self::BYTES];
        for (pair, word) in bytes.chunks_exact_mut(2).zip([self.zoom, self.zero, right, up]) {
            pair.copy_from_slice(&word.to_le_bytes());
        }
        bytes
    }

    /// A sight with too few bytes is as it came from the factory.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let Some(bytes) = bytes.first_chunk::<{ Self::BYTES }>() else { return Self::default() };
        let word = |index: usize| u16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]);
        Self {
            zoom: word(0),
            zero: word(1).max(MIN_ZERO),
            clicks: [2, 3].map(|index| word(index).cast_signed().clamp(-MAX_CLICKS, MAX_CLICKS)),
            palette_turns: bytes[Self::BYTES - 1],
        }
    }
}
