//! Small labels. Colour is kept for meaning, and amber means that the owner is needed.

use leptos::prelude::*;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tone {
    #[default]
    Plain,
    Ok,
    Wait,
    Bad,
    New,
}

impl Tone {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Ok => "ok",
            Self::Wait => "wait",
            Self::Bad => "bad",
            Self::New => "new",
        }
    }
}

pub fn tag(tone: Tone, text: impl Into<String>) -> impl IntoView {
    view! { <span class="tag" data-tone=tone.as_str()>{text.into()}</span> }
}

/// A status mark, whose shape differs with its colour.
pub fn dot(tone: Tone) -> impl IntoView {
    view! { <i class="dot" data-tone=tone.as_str()></i> }
}
