//! What the steps of a plan and of a review have in common.

use shared::{NewStep, limits};

use super::text::Door;
use crate::error::{Error, Result};

/// `steps` with their text tidied. An error names the step.
pub fn check(door: &Door, steps: Vec<NewStep>, most: usize, longest_details: usize) -> Result<Vec<NewStep>> {
    if steps.len() > most {
        return Err(Error::invalid(format!(
            "`steps` has {} items and the limit is {most}. Merge some.",
            steps.len()
        )));
    }
    let check = |step: NewStep| {
        Ok(NewStep {
            title: door.line("title", limits::TITLE).required(&step.title)?,
            details: door.block("details", longest_details).optional(step.details)?,
        })
    };
    let numbered = |(number, step)| {
        check(step).map_err(|error: Error| Error::invalid(format!("In step {number}, {error}")))
    };
    (1..).zip(steps).map(numbered).collect()
}

/// Step `number`, counted from 1. `list` is what the steps are called, and `tool` what writes them.
pub fn nth<'a, T>(steps: &'a mut [T], number: u32, list: &str, tool: &str) -> Result<&'a mut T> {
    let advice = match steps.len() {
        0 => format!("The task has no {list}; write one with {tool}."),
        count => format!("The {list} has steps 1 to {count}."),
    };
    let step = number.checked_sub(1).and_then(|index| steps.get_mut(index as usize));
    step.ok_or_else(|| Error::not_found(format!("There is no step {number}. {advice}")))
}
