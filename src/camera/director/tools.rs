//! Switching the free camera's tools, and what they leave of a command for the body.

use anyhow::{Context, Result, ensure};
use glam::Quat;

use super::{Director, Subject};
use crate::base::Look;
use crate::camera::free::FreeCamera;
use crate::camera::{Pose, Tool, Tools};
use crate::sim::{Button, Command, Pawn, Permission, Permissions};

impl Director {
    /// Takes a tick's command, and returns what is left of it for the body.
    pub fn share(&mut self, mut command: Command, pawn: &Pawn) -> Command {
        // The free camera counts as a third person, so the switch leads from it to the first.
        if self.free.is_some() && command.pressed.has(Button::Perspective) && pawn.vitals.is_alive()
        {
            self.return_to_the_eyes();
            if !pawn.outlook.is_third_person {
                command.pressed = command.pressed.without(Button::Perspective);
            }
        }
        for button in [Button::Fire, Button::Aim, Button::Melee, Button::Use]
            .into_iter()
            .filter(|_| self.tools.has(Tool::Workzone))
        {
            command.held = command.held.without(button);
            command.pressed = command.pressed.without(button);
        }
        self.free.as_mut().map_or(command, |free| free.share(command, pawn, self.tools))
    }

    pub fn tools(&self) -> Tools {
        self.tools
    }

    pub fn switch(&mut self, tool: Tool, is_on: bool, subject: &Subject) -> Result<()> {
        let permission = tool.permission();
        ensure!(
            !is_on || subject.permissions.has(permission),
            "that needs the permission `{permission}`, which an admin can `grant`"
        );
        self.tools.set(tool, is_on);
        if self.tools.free_the_camera() && self.free.is_none() {
            self.free = Some(self.take_off(tool, subject));
        }
        match (&mut self.free, tool) {
            (Some(_), _) if !self.tools.free_the_camera() => self.end_free_camera(),
            (Some(_), Tool::Track) if is_on => self.tools.set(Tool::Smooth, true),
            (Some(free), Tool::Lock) => free.pinned = subject.anchor().pivot,
            _ => {}
        }
        Ok(())
    }

    /// Flying starts from the present view. The others are for seeing the body, so they start outside it.
    fn take_off(&self, tool: Tool, subject: &Subject) -> FreeCamera {
        let mut subject = *subject;
        if tool != Tool::Fly {
            subject.stride.boom.extension = 1.0;
        }
        let view = self.with_the_body(&subject, Quat::IDENTITY);
        let look = if subject.pawn.vitals.is_alive() {
            subject.look_in_the_world()
        } else {
            Look::along(view.forward())
        };
        let pose = Pose { position: view.position, look: look.limited(Look::ANY_PITCH) };
        FreeCamera::new(pose, subject.settings.camera.fov, subject.anchor())
    }

    pub fn end_free_camera(&mut self) {
        let before = std::mem::take(&mut self.tools);
        self.free = None;
        for it in [Tool::Workzone, Tool::Stats] {
            self.tools.set(it, before.has(it));
        }
    }

    /// It closes the workzone too.
    pub fn return_to_the_eyes(&mut self) {
        self.end_free_camera();
        self.tools.set(Tool::Workzone, false);
    }

    pub fn pose(&self) -> Result<Pose> {
        Ok(self.free.as_ref().context("the free camera is off; `camera fly` starts it")?.shown)
    }

    /// Starts flying, if the camera is not yet free.
    pub fn jump_to(&mut self, pose: Pose, subject: &Subject) -> Result<()> {
        if self.free.is_none() {
            self.switch(Tool::Fly, true, subject)?;
        }
        for free in self.free.iter_mut() {
            free.jump_to(pose);
        }
        Ok(())
    }

    pub(super) fn drop_forbidden_tools(&mut self, permissions: Permissions) {
        if !permissions.has(Permission::FreeCamera) {
            self.flight = None;
            self.end_free_camera();
        }
        for tool in
            [Tool::Workzone, Tool::Stats].into_iter().filter(|it| !permissions.has(it.permission()))
        {
            self.tools.set(tool, false);
        }
    }
}
