//! What a frame looked at, and the console script that puts that view back.

use std::sync::Arc;

use glam::Vec3;

use crate::base::{TimeOfDay, ViewAngles};

#[derive(Clone, Debug, PartialEq)]
pub struct FrameView {
    /// The script's lines for what seldom changes: the map, the settings and the gear. Frames share them.
    pub setup: Arc<str>,
    pub time: TimeOfDay,
    pub camera: FrameCamera,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FrameCamera {
    FirstPerson {
        feet: Vec3,
        look: ViewAngles,
        /// The action that gives the stance, unless the player stands.
        stance_action: Option<&'static str>,
        is_aiming: bool,
    },
    /// The free camera stands in for every camera that is not behind the eyes of a walker.
    Detached { position: Vec3, look: ViewAngles },
}

impl FrameView {
    pub fn script(&self) -> String {
        format!("{}{}", self.setup, self.pose_lines())
    }

    /// Returns the lines that follow `setup`. The time is set last, because waiting moves the clock.
    pub fn pose_lines(&self) -> String {
        let pose = match self.camera {
            FrameCamera::FirstPerson { feet: Vec3 { x, y, z }, look, stance_action, is_aiming } => {
                let actions = stance_action.into_iter().chain(is_aiming.then_some("aim"));
                let presses: String = actions.map(|it| format!("press {it}\nwait 1.5\n")).collect();
                let ViewAngles { yaw, pitch } = look;
                format!(
                    "teleport {x:.3} {y:.3} {z:.3}\nlook {yaw:.3} {pitch:.3}\nwait 1\n{presses}"
                )
            }
            FrameCamera::Detached { position: Vec3 { x, y, z }, look } => {
                let pitch = look.pitch - ViewAngles::NORTH.pitch;
                format!(
                    "camera fly on\npose \"[{x:.3}, {y:.3}, {z:.3}]:{pitch:.3},{:.3}\"\n",
                    look.yaw
                )
            }
        };
        format!("{pose}time {}\n", self.time.with_seconds())
    }
}
