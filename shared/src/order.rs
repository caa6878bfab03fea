//! The order of the cards in a column: by priority, and within one priority as the owner has put them.

use std::cmp::{Ordering, Reverse};

use fractional_index::FractionalIndex;
use serde::{Deserialize, Serialize};

use crate::{Card, Stage, TaskId, TaskKey};

/// Where a card is dropped. With neither neighbour, it only changes its stage.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Place {
    pub stage: Stage,
    /// The task that is to be listed just before it.
    pub above: Option<TaskKey>,
    /// And the one just after.
    pub below: Option<TaskKey>,
}

/// A new task comes after all that are older, wherever those have been put.
pub fn first_position(id: TaskId) -> String {
    format!("{:08x}80", id.0)
}

impl Card {
    /// Sorts a board. Done cards go by how recently they were closed.
    pub fn board_order(&self, other: &Self) -> Ordering {
        fn place(card: &Card) -> impl Ord {
            (card.stage, Reverse(&card.closed_at), Reverse(card.priority), &card.position, card.id)
        }
        place(self).cmp(&place(other))
    }

    /// Its priority changes only as far as it must. `newest` is the id of the newest task.
    pub fn put_between(&mut self, above: Option<&Card>, below: Option<&Card>, newest: TaskId) {
        let most = above.map_or(i32::MAX, |card| card.priority);
        self.priority = self.priority.max(below.map_or(i32::MIN, |card| card.priority)).min(most);

        let index = |position: &str| FractionalIndex::from_string(position).ok();
        let peer = |card: Option<&Card>| index(&card.filter(|it| it.priority == self.priority)?.position);
        let (lower, upper) = match (peer(above), peer(below)) {
            (None, None) => return,
            (lower, upper) => (lower, upper),
        };
        let end = index(&first_position(TaskId(newest.0 + 1)));
        // Two neighbours in one position, or out of order, leave no room between them.
        let between = |upper: Option<FractionalIndex>| FractionalIndex::new(lower.as_ref(), Some(&upper?));
        if let Some(position) = between(upper).or_else(|| between(end)) {
            self.position = position.to_string();
        }
    }
}
