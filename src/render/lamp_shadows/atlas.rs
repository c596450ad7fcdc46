//! Where each lamp's cube map lies in the atlas, and how its faces are projected.

use glam::{Mat4, Vec3, Vec4};

use crate::render::lights::MAX_LIGHTS;
use crate::render::{PunctualLight, Size};
use crate::settings::LampShadowQuality;

/// The side of a coarse map's face, in texels. Every map starts at a multiple of it.
const COARSE_SIZE: u32 = 64;
const ATLAS_WIDTH: u32 = 3072;
/// A map's six faces lie in this many columns and rows. The column is the axis, and the row its sign.
const FACE_GRID: [u32; 2] = [3, 2];
/// `lib/lights.wgsl` has the same near plane, in metres, and the same border, in texels.
const NEAR_PLANE: f32 = 0.04;
const BORDER: f32 = 1.5;

/// The place of one cube map. The coarse ones fill the top of the atlas, and the fine ones follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AtlasSlot {
    origin: [u32; 2],
    pub face_size: u32,
}

impl AtlasSlot {
    pub fn coarse(index: usize) -> Self {
        Self::in_rows(index, COARSE_SIZE, 0)
    }

    pub fn fine(index: usize, quality: LampShadowQuality) -> Self {
        Self::in_rows(index, quality.face_size(), Self::coarse(MAX_LIGHTS - 1).bottom())
    }

    fn in_rows(index: usize, face_size: u32, top: u32) -> Self {
        let [width, height] = FACE_GRID.map(|faces| faces * face_size);
        let (index, columns) = (index as u32, ATLAS_WIDTH / width);
        Self { origin: [index % columns * width, top + index / columns * height], face_size }
    }

    fn bottom(self) -> u32 {
        self.origin[1] + FACE_GRID[1] * self.face_size
    }

    pub fn face_origin(self, face: CubeFace) -> [u32; 2] {
        let cell = [u32::from(face.0) % FACE_GRID[0], u32::from(face.0) / FACE_GRID[0]];
        [0, 1].map(|axis| self.origin[axis] + cell[axis] * self.face_size)
    }

    /// The bytes are the origin and the face's size, in units of a coarse face.
    pub fn packed(self) -> u32 {
        let units = [self.origin[0], self.origin[1], self.face_size, 0];
        u32::from_le_bytes(units.map(|texels| (texels / COARSE_SIZE) as u8))
    }
}

pub fn atlas_size(quality: LampShadowQuality) -> Size {
    [ATLAS_WIDTH, AtlasSlot::fine(quality.fine_maps() - 1, quality).bottom()]
}

/// Faces 0 to 2 look along +X, +Y and +Z, and 3 to 5 the other way. Even a spotlight's map keeps to the
/// world's axes, so its texels hold still as it turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CubeFace(u8);

impl CubeFace {
    /// Returns its forward, right and up.
    fn axes(self) -> [Vec3; 3] {
        let sign = if self.0 < 3 { 1.0 } else { -1.0 };
        let axis = |step: usize| Vec3::AXES[(usize::from(self.0) + step) % 3];
        [axis(0) * sign, axis(1) * -sign, axis(2)]
    }

    /// Returns the inward normals of its frustum's sides.
    fn side_planes(self) -> [Vec3; 4] {
        let [forward, right, up] = self.axes();
        [right, -right, up, -up].map(|side| (forward + side) * std::f32::consts::FRAC_1_SQRT_2)
    }

    /// Returns the matrix from the light's position to clip space.
    pub fn projection(self, face_size: u32) -> Mat4 {
        let [forward, right, up] = self.axes();
        let zoom = 1.0 - 2.0 * BORDER / face_size as f32;
        let rows = [(right * zoom).extend(0.0), (up * zoom).extend(0.0)];
        Mat4::from_cols(rows[0], rows[1], Vec4::W * NEAR_PLANE, forward.extend(0.0)).transpose()
    }
}

/// A set of a cube's faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FaceSet(u8);

impl FaceSet {
    pub const NONE: Self = Self(0);

    fn matching(is_in: impl Fn(CubeFace) -> bool) -> Self {
        Self((0..6).filter(|face| is_in(CubeFace(*face))).map(|face| 1 << face).sum())
    }

    pub fn lit_by(light: &PunctualLight) -> Self {
        let sine = (1.0 - light.cos_half_angle.max(0.0).powi(2)).sqrt();
        let touches = |plane: &Vec3| plane.dot(light.direction) >= -sine - 1e-3;
        Self::matching(|face| light.cos_half_angle <= 0.0 || face.side_planes().iter().all(touches))
    }

    /// `center` is relative to the light.
    pub fn seeing_box(center: Vec3, half_extents: Vec3) -> Self {
        let touches = |plane: &Vec3| plane.dot(center) + plane.abs().dot(half_extents) >= 0.0;
        Self::matching(|face| face.side_planes().iter().all(touches))
    }

    pub fn faces(self) -> impl Iterator<Item = CubeFace> {
        (0..6).filter(move |face| self.0 >> face & 1 == 1).map(CubeFace)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn insert(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn remove(&mut self, other: Self) {
        self.0 &= !other.0;
    }

    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[must_use]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl From<CubeFace> for FaceSet {
    fn from(face: CubeFace) -> Self {
        Self(1 << face.0)
    }
}
