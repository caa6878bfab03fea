//! Markdown as it travels, and shortening text for display.

use serde::{Deserialize, Serialize};

/// Markdown, and the sanitised HTML that the server rendered from it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Markdown {
    pub text: String,
    pub html: String,
}

/// Only the JSON API needs HTML, so it is left empty until that renders it.
impl From<String> for Markdown {
    fn from(text: String) -> Self {
        Self { text, html: String::new() }
    }
}

/// The start of `text` on one line of at most `max` characters, with `…` where it was cut.
pub fn excerpt(text: &str, max: usize) -> String {
    let (mut line, mut room) = (String::new(), max);
    for part in text.split_whitespace().flat_map(|word| [" ", word]).skip(1) {
        let Some(left) = room.checked_sub(part.chars().count()) else {
            line.extend(part.chars().take(room));
            line.pop();
            return line + "…";
        };
        line += part;
        room = left;
    }
    line
}

#[cfg(test)]
mod tests {
    use super::excerpt;

    #[test]
    fn an_excerpt_is_one_line_counted_in_characters() {
        assert_eq!(excerpt(" two\n\tlines ", 9), "two lines");
        assert_eq!(excerpt("一二三四五", 4), "一二三…");
        assert_eq!(excerpt("two lines", 3), "tw…");
        assert_eq!(excerpt("", 4), "");
    }
}
