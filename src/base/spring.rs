use glam::{Mat3, Vec3};

/// A long frame is split into steps of at most this length, which keeps the integration stable.
const MAX_STEP_SECONDS: f32 = 1.0 / 240.0;

/// A damped spring of unit mass that rests at zero, and a follower that eases after it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DampedSpring {
    pub displacement: Vec3,
    pub velocity: Vec3,
    pub follower: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub struct SpringParams {
    pub stiffness: f32,
    pub damping: f32,
    pub follow_rate: f32,
}

impl DampedSpring {
    /// Integrates by fourth-order Runge–Kutta. The follower is integrated with the spring, since easing
    /// toward a moving target in steps would depend on their length.
    pub fn advance(&mut self, seconds: f32, params: SpringParams) {
        let slope = |state: Mat3| {
            let Mat3 { x_axis: displacement, y_axis: velocity, z_axis: follower } = state;
            let force = -params.stiffness * displacement - params.damping * velocity;
            Mat3::from_cols(velocity, force, params.follow_rate * (displacement - follower))
        };
        let steps = (seconds / MAX_STEP_SECONDS).ceil();
        let mut state = Mat3::from_cols(self.displacement, self.velocity, self.follower);
        for _ in 0..steps as u32 {
            let step = seconds / steps;
            let first = slope(state);
            let second = slope(state + first * (step / 2.0));
            let third = slope(state + second * (step / 2.0));
            let fourth = slope(state + third * step);
            state += (first + (second + third) * 2.0 + fourth) * (step / 6.0);
        }
        *self = Self { displacement: state.x_axis, velocity: state.y_axis, follower: state.z_axis };
    }
}
