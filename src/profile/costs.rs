use std::fmt;

use serde::Serialize;

/// What each value of each graphics option was measured to cost, with the others as they were.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct GraphicsOptionCosts {
    costs: Vec<GraphicsOptionCost>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct GraphicsOptionCost {
    key: &'static str,
    value: String,
    /// More than the option's cheapest value takes.
    extra_ms: f32,
}

impl GraphicsOptionCosts {
    /// Each of one option's values comes with the milliseconds that were measured with it.
    pub fn add(&mut self, key: &'static str, measured: Vec<(String, f32)>) {
        let least = measured.iter().map(|(_, ms)| *ms).fold(f32::INFINITY, f32::min);
        let costs = measured.into_iter().map(|(value, ms)| GraphicsOptionCost {
            key,
            value,
            extra_ms: ms - least,
        });
        self.costs.extend(costs);
    }

    pub fn extra_ms(&self, key: &str, value: &str) -> Option<f32> {
        self.costs.iter().find(|it| it.key == key && it.value == value).map(|it| it.extra_ms)
    }
}

impl fmt::Display for GraphicsOptionCosts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Milliseconds a frame, over each option's cheapest value:")?;
        for option in self.costs.chunk_by(|a, b| a.key == b.key) {
            write!(out, "\n  {:<24}", option[0].key)?;
            option.iter().try_for_each(|it| write!(out, "  {} +{:.2}", it.value, it.extra_ms))?;
        }
        Ok(())
    }
}
