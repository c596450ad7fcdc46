//! Switching the free camera's tools, and what they leave of a command for the body.

use anyhow::{Context, Result, ensure};
use glam::Quat;

use super::{CameraDirector, CameraSubject};
use crate::base::ViewAngles;
use crate::camera::free::FreeCamera;
use crate::camera::{CameraPose, CameraTool, CameraToolSet};
use crate::sim::{CommandButton, Pawn, Permission, PermissionSet, PlayerCommand};

impl CameraDirector {
    /// Takes a tick's command, and returns what is left of it for the body.
    pub fn filter_command(&mut self, mut command: PlayerCommand, pawn: &Pawn) -> PlayerCommand {
        // The free camera counts as a third person, so the switch leads from it to the first.
        if self.free.is_some()
            && command.pressed.has(CommandButton::Perspective)
            && pawn.vitals.is_alive()
        {
            self.return_to_first_person();
            if !pawn.boom_state.is_third_person {
                command.pressed = command.pressed.without(CommandButton::Perspective);
            }
        }
        for button in
            [CommandButton::Fire, CommandButton::Aim, CommandButton::Melee, CommandButton::Use]
                .into_iter()
                .filter(|_| self.tools.has(CameraTool::Workzone))
        {
            command.held = command.held.without(button);
            command.pressed = command.pressed.without(button);
        }
        self.free.as_mut().map_or(command, |free| free.filter_command(command, pawn, self.tools))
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

    /// Flying starts from the present view. The others are for seeing the body, so they start outside it.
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
        for it in [CameraTool::Workzone, CameraTool::Stats] {
            self.tools.set(it, before.has(it));
        }
    }

    /// It closes the workzone too.
    pub fn return_to_first_person(&mut self) {
        self.end_free_camera();
        self.tools.set(CameraTool::Workzone, false);
    }

    pub fn free_pose(&self) -> Result<CameraPose> {
        Ok(self.free.as_ref().context("the free camera is off; `camera fly` starts it")?.smoothed)
    }

    /// Starts flying, if the camera is not yet free.
    pub fn jump_to(&mut self, pose: CameraPose, subject: &CameraSubject) -> Result<()> {
        if self.free.is_none() {
            self.set_tool(CameraTool::Fly, true, subject)?;
        }
        for free in self.free.iter_mut() {
            free.jump_to(pose);
        }
        Ok(())
    }

    pub(super) fn drop_forbidden_tools(&mut self, permissions: PermissionSet) {
        if !permissions.has(Permission::FreeCamera) {
            self.flythrough = None;
            self.end_free_camera();
        }
        for tool in [CameraTool::Workzone, CameraTool::Stats]
            .into_iter()
            .filter(|it| !permissions.has(it.permission()))
        {
            self.tools.set(tool, false);
        }
    }
}
