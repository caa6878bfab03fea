//! Markdown to HTML that is safe to put in the board's page.

use std::{collections::HashSet, sync::LazyLock};

use ammonia::{Builder, UrlRelative};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd, html};
use shared::Markdown;

use crate::{
    domain::documents::{MARKDOWN, split_front_matter},
    error::{Error, Result},
};

static SANITISER: LazyLock<Builder> = LazyLock::new(|| {
    let mut sanitiser = Builder::default();
    sanitiser
        .url_schemes(HashSet::from(["http", "https", "mailto"]))
        .url_relative(UrlRelative::Deny)
        .set_tag_attribute_value("a", "target", "_blank");
    sanitiser
});

pub fn render(markdown: &mut Markdown) {
    markdown.html = html(&markdown.text);
}

/// As in a chat, each line break shows.
pub fn html(text: &str) -> String {
    let events = Parser::new_ext(text, MARKDOWN);
    clean(events.map(|event| if event == Event::SoftBreak { Event::HardBreak } else { event }))
}

/// A document's lines are often wrapped by hand, and it may be long.
pub async fn of_document(text: String) -> Result<Markdown> {
    let render = || {
        let (front, rest) = split_front_matter(&text);
        let code = [
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
            Event::Text(front.into()),
            Event::End(TagEnd::CodeBlock),
        ];
        Markdown {
            html: clean(
                code.into_iter().filter(|_| !front.is_empty()).chain(Parser::new_ext(rest, MARKDOWN)),
            ),
            text,
        }
    };
    tokio::task::spawn_blocking(render).await.map_err(|_| Error::panicked())
}

fn clean<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let events = events.map(|event| match event {
        // Markup is shown as it was typed: `Vec<String>` must not vanish.
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        // The board loads nothing from elsewhere, so an image is a link to it.
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            Event::Start(Tag::Link { link_type, dest_url, title, id })
        }
        Event::End(TagEnd::Image) => Event::End(TagEnd::Link),
        Event::TaskListMarker(done) => Event::Text(if done { "☑ " } else { "☐ " }.into()),
        event => event,
    });
    let mut unsafe_html = String::new();
    html::push_html(&mut unsafe_html, flatten_deep_nesting(events));
    SANITISER.clean(&unsafe_html).to_string()
}

/// Drops tags past a depth that no real text has. HTML parsers take quadratic time over nesting.
fn flatten_deep_nesting<'a>(events: impl Iterator<Item = Event<'a>>) -> impl Iterator<Item = Event<'a>> {
    const MAX_DEPTH: usize = 32;
    let mut depth = 0;
    events.filter(move |event| match event {
        Event::Start(_) => {
            depth += 1;
            depth <= MAX_DEPTH
        }
        Event::End(_) => {
            depth -= 1;
            depth < MAX_DEPTH
        }
        _ => true,
    })
}
