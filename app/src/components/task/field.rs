//! The open task's fields, as editors.

use leptos::prelude::*;
use shared::{Field, FieldKind};

use crate::{
    components::editable::{Editable, Save},
    state::task::OpenTask,
};

pub fn editor(task: OpenTask, field: Field) -> impl IntoView {
    let spec = field.spec();
    let rendered = matches!(spec.kind, FieldKind::Markdown(_))
        .then(|| task.select(move |task| task.text(field).map(|text| text.body.clone())));
    let (value, save) =
        (task.select(move |task| task.value(field)), Save::with(move |typed| task.save(field, typed)));
    view! { <Editable path=task.path("") name=field.as_str() label=spec.label value rendered save /> }
}

/// For a `<dl class="fields">`.
pub fn row(task: OpenTask, field: Field) -> impl IntoView {
    view! { <dt>{field.spec().label}</dt> <dd>{editor(task, field)}</dd> }
}
