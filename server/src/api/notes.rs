//! Memory notes.

use shared::{NewNote, Note, NoteEdit, NoteId, Page, Role, Written};

use super::{markdown, prelude::*};
use crate::{
    domain::notes::{self, Added, Likeness},
    error::Error,
};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct NoteQuery {
    /// Its notes, as well as the global and role ones.
    project: Option<String>,
    /// The superseded notes instead of the current ones.
    #[serde(default)]
    superseded: bool,
    /// Only those whose review date has come.
    #[serde(default)]
    due: bool,
    /// 50 by default, at most 500.
    limit: Option<u32>,
    offset: Option<u32>,
}

/// List notes, newest first.
#[utoipa::path(get, path = "/notes", params(NoteQuery), responses((status = OK, body = Page<Note>)))]
pub async fn list_notes(State(app): State<App>, Query(query): Query<NoteQuery>) -> Result<Json<Page<Note>>> {
    let window = Window::new(query.limit.unwrap_or(50), query.offset);
    let mut page = notes::list(&app, query.project.as_deref(), query.superseded, query.due, window).await?;
    page.items.iter_mut().for_each(|note| markdown::render(&mut note.body));
    Ok(Json(page))
}

/// Add a note. An agent is refused one whose title is much like that of a current note.
#[utoipa::path(post, path = "/notes", request_body = NewNote, responses((status = CREATED, body = Written<Note>)))]
pub async fn add_note(
    State(app): State<App>,
    caller: Caller,
    Body(new): Body<NewNote>,
) -> Result<(StatusCode, Json<Written<Note>>)> {
    let likeness = if caller.role == Role::Owner || new.supersedes.is_some() {
        Likeness::Never
    } else {
        Likeness::Strong
    };
    match notes::add(&app, caller, new, likeness).await? {
        Written { value: Added::Note(note), warnings } => {
            Ok((StatusCode::CREATED, Json(Written { value: *note, warnings })))
        }
        Written { value: Added::HeldBack(alike), .. } => Err(Error::conflict(format!(
            "Note #{} has much the same title. Change or supersede that one.",
            alike[0].note.id
        ))),
    }
}

/// Read a note. This does not count as an agent's reading.
#[utoipa::path(get, path = "/notes/{id}", responses((status = OK, body = Note)))]
pub async fn get_note(State(app): State<App>, Path(id): Path<i64>) -> Result<Json<Note>> {
    let mut note = notes::get(&app, NoteId(id)).await?;
    markdown::render(&mut note.body);
    Ok(Json(note))
}

/// Change a note. A conflict holds the current text.
#[utoipa::path(patch, path = "/notes/{id}", request_body = NoteEdit, responses((status = OK, body = Written<Note>)))]
pub async fn update_note(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<i64>,
    Body(edit): Body<NoteEdit>,
) -> Result<Json<Written<Note>>> {
    notes::update(&app, caller, NoteId(id), edit.base_version, edit.fields).await.map(Json)
}
