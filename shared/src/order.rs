//! The order of the cards in a column: by priority, and within one priority as the owner has put them.

use std::cmp::{Ordering, Reverse};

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
    format!("{:08x}8", id.0)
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

        let [lower, upper] = [above, below]
            .map(|it| it.filter(|it| it.priority == self.priority).map(|it| it.position.as_str()));
        if lower.or(upper).is_some() {
            let (lower, end) = (lower.unwrap_or_default(), first_position(TaskId(newest.0 + 1)));
            // Two neighbours in one position, or out of order, leave no room between them.
            if let Some(upper) = upper.into_iter().chain([&*end]).find(|upper| lower < *upper) {
                self.position = between(lower, upper);
            }
        }
    }
}

/// A position is the hexadecimal digits of a fraction. None ends in 0, so that there is always room.
fn between(lower: &str, upper: &str) -> String {
    let digit =
        |position: &str, at: usize| position.get(at..=at).and_then(|it| u8::from_str_radix(it, 16).ok());
    let (mut position, mut is_below_upper) = (String::new(), false);
    loop {
        let low = digit(lower, position.len()).unwrap_or(0);
        let high = digit(upper, position.len()).filter(|_| !is_below_upper).unwrap_or(16);
        let middle = low.midpoint(high);
        position += &format!("{middle:x}");
        if middle > low {
            return position;
        }
        is_below_upper |= low < high;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_is_room_in_every_gap_however_often_it_is_split() {
        let mut all: Vec<_> = [1, 2, 16, 256].map(|id| first_position(TaskId(id))).into();
        all.insert(0, String::new());
        for round in 0..2000 {
            let gap = [0, all.len() - 2, round * 7919 % (all.len() - 1)][round % 3];
            all.insert(gap + 1, between(&all[gap], &all[gap + 1]));
        }
        assert!(all.is_sorted_by(|a, b| a < b && !b.ends_with('0')));
    }
}
