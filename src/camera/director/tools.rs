//! Switches the camera tools on and off, and filters the player's commands through them.

use anyhow::{Context, Result, ensure};
use glam::Quat;

use super::{CameraDirector, CameraSubject};
use crate::base::ViewAngles;
use crate::camera::free::FreeCamera;
use crate::camera::{CameraPose, CameraTool, CameraToolSet};
use crate::sim::{CommandButton, Pawn, Permission, PermissionSet, PlayerCommand};

impl CameraDirector {
    /// Removes the input that the camera tools use from a tick's command, and returns the rest.
    pub fn filter_command(&mut self, mut command: PlayerCommand, pawn: &Pawn) -> PlayerCommand {
        // The free camera counts as third person, so the perspective key leads from it to first
        // person.
        if self.free.is_some()
            && command.pressed.has(CommandButton::Perspective)
            && pawn.vitals.is_alive()
        {
            self.return_to_first_person();
            if !pawn.boom_state.is_third_person {
                command.pressed = command.pressed.without(CommandButton::Perspective);
            }
        }
        if self.tools.has(CameraTool::Workzone) {
            for button in
                [CommandButton::Fire, CommandButton::Aim, CommandButton::Melee, CommandButton::Use]
            {
                command.held = command.held.without(button);
                command.pressed = command.pressed.without(button);
            }
        }
        match &mut self.free {
            Some(free) => free.filter_command(command, pawn, self.tools),
            None => command,
        }
    }

    pub fn tools(&self) -> CameraToolSet {
        self.tools
    }

    pub fn set_tool(
        &mut self,
        tool: CameraTool,
        is_on: bool,
        subject: &CameraSubject,
    ) -> Result<()> {
        let permission = tool.permission();
        ensure!(
            !is_on || subject.permissions.has(permission),
            "that needs the permission `{permission}`, which an admin can `grant`"
        );
        self.tools.set(tool, is_on);
        if self.tools.detaches_camera() && self.free.is_none() {
            self.free = Some(self.new_free_camera(tool, subject));
        }
        match (&mut self.free, tool) {
            (Some(_), _) if !self.tools.detaches_camera() => self.end_free_camera(),
            (Some(_), CameraTool::Track) if is_on => self.tools.set(CameraTool::Smooth, true),
            (Some(free), CameraTool::Lock) => free.lock_pivot = subject.anchor().pivot,
            _ => {}
        }
        Ok(())
    }

    /// Flying starts from the current view. The other tools are for watching the body, so they
    /// start in third person.
    fn new_free_camera(&self, tool: CameraTool, subject: &CameraSubject) -> FreeCamera {
        let mut subject = *subject;
        if tool != CameraTool::Fly {
            subject.interpolated.boom.extension = 1.0;
        }
        let view = self.attached_viewpoint(&subject, Quat::IDENTITY);
        let look = if subject.pawn.vitals.is_alive() {
            subject.world_look()
        } else {
            ViewAngles::from_direction(view.forward())
        };
        let pose = CameraPose {
            position: view.position,
            look: look.clamped(ViewAngles::FULL_PITCH_RANGE),
        };
        FreeCamera::new(pose, subject.settings.camera.fov, subject.anchor())
    }

    pub fn end_free_camera(&mut self) {
        let before = std::mem::take(&mut self.tools);
        self.free = None;
        for tool in [CameraTool::Workzone, CameraTool::Stats] {
            self.tools.set(tool, before.has(tool));
        }
    }

    /// Ends the free camera and closes the workzone.
    pub fn return_to_first_person(&mut self) {
        self.end_free_camera();
        self.tools.set(CameraTool::Workzone, false);
    }

    pub fn free_pose(&self) -> Result<CameraPose> {
        Ok(self.free.as_ref().context("the free camera is off; `camera fly` starts it")?.smoothed)
    }

    /// Moves the free camera to `pose`, and starts flying if the camera is still attached.
    pub fn jump_to(&mut self, pose: CameraPose, subject: &CameraSubject) -> Result<()> {
        if self.free.is_none() {
            self.set_tool(CameraTool::Fly, true, subject)?;
        }
        if let Some(free) = &mut self.free {
            free.jump_to(pose);
        }
        Ok(())
    }

    pub(super) fn drop_forbidden_tools(&mut self, permissions: PermissionSet) {
        if !permissions.has(Permission::FreeCamera) {
            self.flythrough = None;
            self.end_free_camera();
        }
        for tool in [CameraTool::Workzone, CameraTool::Stats] {
            if !permissions.has(tool.permission()) {
                self.tools.set(tool, false);
            }
        }
    }
}
