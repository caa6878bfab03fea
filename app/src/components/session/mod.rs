//! An agent's session: its status in a line, its row in a list, and its panel.

pub mod panel;
pub mod row;
pub mod status;
pub mod strip;
