//! A side-scrolling level. It runs east along Z = 0, and a `Vec2` in it is an X and a Y.

use anyhow::{Error, Result, bail, ensure};
use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::base::Aabb;
use crate::content::Loadout;

/// This limit bounds the number of faces that a block is made of.
const MAX_SPAN_METRES: f32 = 400.0;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CourseDef {
    pub loadout: Loadout,
    #[serde(default)]
    pub camera: SideCameraParams,
    /// The first checkpoint is the start, and the last is the finish.
    pub checkpoints: CourseCheckpoints,
    pub blocks: Vec<CourseBlock>,
    #[serde(default)]
    pub enemies: Vec<CourseEnemySpawn>,
    #[serde(default)]
    pub focus: Vec<CameraFocusZone>,
    #[serde(default)]
    pub quakes: Vec<CameraShakeTrigger>,
    /// Regions that no daylight reaches.
    #[serde(default)]
    pub caves: Vec<CourseRect>,
    pub chase: Option<BossChaseSection>,
    #[serde(default)]
    pub signs: Vec<CourseHintSign>,
}

/// A minimum and a maximum along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "[f32; 2]")]
pub struct AxisRange(pub f32, pub f32);

impl TryFrom<[f32; 2]> for AxisRange {
    type Error = Error;

    fn try_from([from, to]: [f32; 2]) -> Result<Self> {
        ensure!(
            from < to,
            "a span goes from the lesser number to the greater, not from {from} to {to}"
        );
        ensure!(to - from <= MAX_SPAN_METRES, "a span is at most {MAX_SPAN_METRES} m long");
        Ok(Self(from, to))
    }
}

impl AxisRange {
    pub fn contains(self, value: f32) -> bool {
        (self.0..=self.1).contains(&value)
    }
}

/// There are at least two checkpoints, in order from west to east.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<Vec2>")]
pub struct CourseCheckpoints(pub Vec<Vec2>);

impl TryFrom<Vec<Vec2>> for CourseCheckpoints {
    type Error = Error;

    fn try_from(points: Vec<Vec2>) -> Result<Self> {
        ensure!(
            (2..=255).contains(&points.len()),
            "a course needs a start and a finish, and takes 255 checkpoints at most"
        );
        if let Some(pair) = points.windows(2).find(|pair| pair[1].x <= pair[0].x) {
            bail!("checkpoints go from west to east, and {} does not", pair[1]);
        }
        Ok(Self(points))
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CourseRect {
    pub x: AxisRange,
    pub y: AxisRange,
}

impl CourseRect {
    /// The distance is zero inside the rectangle.
    pub fn distance(self, point: Vec2) -> f32 {
        point.distance(point.clamp(Vec2::new(self.x.0, self.y.0), Vec2::new(self.x.1, self.y.1)))
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CourseBlock {
    pub kind: CourseBlockKind,
    pub x: AxisRange,
    pub y: AxisRange,
    /// The camera is on the side of the greater Z.
    z: Option<AxisRange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CourseBlockKind {
    /// A cliff is rock with turf on top.
    Cliff,
    Rock,
    Planks,
    /// Stakes have no collider, and kill on touch.
    Stakes,
    /// Holds are for climbing the wall whose west face is at the end of `x`.
    Holds,
}

impl CourseBlock {
    pub fn bounds(&self) -> Aabb {
        let default_z = match self.kind {
            CourseBlockKind::Cliff | CourseBlockKind::Rock => AxisRange(-4.0, 1.6),
            CourseBlockKind::Planks | CourseBlockKind::Stakes | CourseBlockKind::Holds => {
                AxisRange(-1.3, 1.3)
            }
        };
        let x = self.x;
        let y = self.y;
        let z = self.z.unwrap_or(default_z);
        Aabb { min: Vec3::new(x.0, y.0, z.0), max: Vec3::new(x.1, y.1, z.1) }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CourseEnemySpawn {
    pub kind: CourseEnemyKind,
    pub at: Vec2,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CourseEnemyKind {
    Walker,
    Runner,
    Brute,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SideCameraParams {
    /// Multiplies how fast the camera follows the player.
    pub speed: f32,
    pub distance: f32,
    pub fov: FovPreset,
    /// The camera's offset from the player: toward the side that they face, and up.
    pub offset: Vec2,
    /// The height of the bottom of the level, which the camera stays above.
    pub bottom: f32,
    pub lock_y: Option<f32>,
    pub lock_z: Option<f32>,
    /// The speed of a screen fade, in whole fades a second.
    pub fade_speed: f32,
}

impl Default for SideCameraParams {
    fn default() -> Self {
        Self {
            speed: 0.2,
            distance: 20.0,
            fov: FovPreset::Normal,
            offset: Vec2::new(3.0, 3.0),
            bottom: -10.0,
            lock_y: None,
            lock_z: None,
            fade_speed: 2.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FovPreset {
    Close,
    Normal,
    Wide,
}

impl FovPreset {
    pub fn degrees(self) -> f32 {
        match self {
            Self::Close => 36.0,
            Self::Normal => 50.0,
            Self::Wide => 64.0,
        }
    }
}

/// A region that overrides the camera. A value that it leaves out is not changed.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CameraFocusZone {
    pub within: CourseRect,
    pub position: Option<Vec2>,
    pub distance: Option<f32>,
    /// The camera's rotation, in degrees to the right, down and clockwise.
    #[serde(default)]
    pub rotation: Vec3,
    pub fov: Option<FovPreset>,
}

/// The shake starts when the player passes `x`, going east.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CameraShakeTrigger {
    pub x: f32,
    pub seconds: f32,
    pub metres: f32,
}

/// The view scrolls from one end of `x` to the other, with a giant at its west edge.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BossChaseSection {
    pub x: AxisRange,
    /// The camera's height.
    pub y: f32,
    pub speed: f32,
    pub boss: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CourseHintSign {
    pub x: AxisRange,
    pub text: String,
}

impl CourseDef {
    /// Returns the id of the model that is generated for a block of the map `map`.
    pub fn block_model_id(map: &str, index: usize) -> String {
        format!("{map}/block {index}")
    }
}

#[cfg(test)]
mod tests {
    use crate::base::AssetFolder;
    use crate::content::{Content, ContentSource};

    #[test]
    fn a_mistake_in_a_level_gets_its_file_its_line_and_its_cause() {
        let level = AssetFolder::built_in_assets().read_text("maps/course.toml").unwrap();
        let dir = tempfile::tempdir().unwrap();
        std::fs::create_dir(dir.path().join("maps")).unwrap();
        for (right, wrong, cause) in [
            ("x = [22, 26]", "x = [26, 22]", "not from 26 to 22"),
            ("\"holds\"", "\"ladder\"", "holds"),
            ("\"wide\"", "\"broad\"", "close, normal, wide"),
            ("[[0, 0], [", "[[500, 0], [", "west to east"),
            ("\"zombie_brute\"", "\"zombie_brut\"", "zombie_brute"),
            ("fade_speed = 2", "fade_speed = 0", "fade_speed: it must be from"),
        ] {
            std::fs::write(dir.path().join("maps/course.toml"), level.replacen(right, wrong, 1))
                .unwrap();
            let modded = ContentSource {
                folder: AssetFolder::Disk(dir.path().into()),
                mod_name: Some("m".into()),
            };
            let error =
                Content::load(&ContentSource::base(AssetFolder::built_in_assets()), &[modded])
                    .unwrap_err()
                    .to_string();
            let line = level.lines().position(|line| line.contains(right)).unwrap() + 1;
            assert!(
                error.contains(&format!("course.toml:{line}: ")) && error.contains(cause),
                "{error}"
            );
        }
    }
}
