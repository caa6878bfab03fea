//! A stand: what agents may do there, and how it is reached.

mod access;
mod form;
pub mod trial;

use leptos::prelude::*;
use shared::{
    Access, Capability, Environments, Grant, GuardMode, Level, LevelChoice, StandChange, StandKind,
    StandView, Written,
};

use self::access::AccessForm;
pub use self::form::StandForm;
use super::{
    button::Button,
    confirm::Confirmer,
    dialog::Dialog,
    form::{Failure, Select, Submission},
    tag::{Tone, tag},
    words,
};
use crate::api;

/// Writes to one project's stands.
#[derive(Clone, Copy)]
pub struct Stands {
    pub all: RwSignal<Option<Environments>>,
    pub path: StoredValue<String>,
    pub confirmer: Confirmer,
}

impl Stands {
    /// With no `name`, it adds a stand.
    pub async fn save(self, name: Option<String>, change: StandChange) -> api::Result<()> {
        let (path, change) = (&self.path_of(name.as_deref()), &change);
        let is_new = name.is_none();
        let request = |confirm| async move {
            let path = format!("{path}?{confirm}");
            if is_new { api::post(&path, change).await } else { api::patch(&path, change).await }
        };
        self.confirmer.send(request).await.map(|all| self.show(all))
    }

    async fn delete(self, name: String) -> api::Result<()> {
        let path = &self.path_of(Some(&name));
        self.confirmer
            .send(|confirm| async move { api::delete(&format!("{path}?{confirm}")).await })
            .await
            .map(|all| self.show(all))
    }

    fn path_of(self, name: Option<&str>) -> String {
        format!(
            "{}{}",
            self.path.read_value(),
            name.map(|name| format!("/{}", api::encode(name))).unwrap_or_default()
        )
    }

    fn show(self, written: Written<Environments>) {
        self.all.try_set(Some(written.value));
    }
}

#[component]
pub fn StandCard(stands: Stands, first: StandView) -> impl IntoView {
    let name = StoredValue::new(first.stand.name.clone());
    let view = Memo::new(move |last: Option<&StandView>| {
        let all = stands.all.read();
        let now = all.iter().flat_map(|all| &all.stands).find(|view| view.stand.name == *name.read_value());
        now.or(last).unwrap_or(&first).clone()
    });
    let (editing, entering, entry) =
        (RwSignal::new(false), RwSignal::new(false), RwSignal::new(None::<Access>));
    let submission = Submission::new();
    let enter = move |access| {
        entry.set(access);
        entering.set(true);
    };
    let access_row = move |access: Access| {
        let (kind, summary) = (access.kind.as_str(), access.summary());
        view! {
            <dt>{kind}</dt>
            <dd>
                <span class="plain-value">{summary}</span>
                <Button quiet=true attr:aria-label=format!("Edit {kind} access") on:click=move |_| enter(Some(access.clone()))>"Edit"</Button>
            </dd>
        }
    };

    view! {
        <article class="item stand" aria-label=name.get_value()>
            <div class="byline">
                <b>{name.get_value()}</b>
                {move || marks(&view.read())}
                <span class="end row">
                    <Button quiet=true on:click=move |_| enter(None)>"Add access"</Button>
                    <Button quiet=true on:click=move |_| editing.set(true)>"Edit stand"</Button>
                </span>
            </div>
            <div class="levels">
                {[None].into_iter().chain(Capability::ALL.iter().copied().map(Some)).map(|capability| view! {
                    <LevelMenu stands view capability submission />
                }).collect_view()}
            </div>
            <Failure message=submission.error />
            <dl class="fields">
                {move || facts(&view.read())}
                {move || view.get().stand.access.into_iter().map(access_row).collect_view()}
            </dl>
            {move || guarded_by(view.get().names)}
            <Dialog open=editing title="Edit stand"><StandForm stands stand=Some(view.get_untracked().stand) open=editing /></Dialog>
            <Dialog open=entering title="Access">
                <AccessForm stands stand=view.get_untracked() entry=entry.get_untracked() open=entering />
            </Dialog>
        </article>
    }
}

fn marks(view: &StandView) -> impl IntoView + use<> {
    let tone = if view.stand.kind == StandKind::Live { Tone::New } else { Tone::Plain };
    let weak = (view.mode != GuardMode::Block).then(|| tag(Tone::Wait, format!("guard: {}", view.mode)));
    (tag(tone, view.stand.kind.as_str()), weak)
}

fn facts(StandView { stand, .. }: &StandView) -> impl IntoView + use<> {
    let sign_in = match (stand.sign_in_allowed, &stand.login_state_path) {
        (false, _) => "Not allowed".into(),
        (true, None) => "Allowed".into(),
        (true, Some(path)) => format!("Allowed, with the state in {path}"),
    };
    let facts = [("URL", stand.base_url.clone()), ("Sign-in", Some(sign_in)), ("Notes", stand.notes.clone())];
    facts.map(|(label, value)| {
        value.map(|value| view! { <dt>{label}</dt> <dd><span class="plain-value lines">{value}</span></dd> })
    })
}

fn guarded_by(names: Vec<String>) -> AnyView {
    if names.is_empty() {
        return view! { <p class="notice">"The guard knows no name for this stand. Give it a URL or an access entry."</p> }.into_any();
    }
    let names = names.into_iter().map(|name| view! { <code>{name}</code> }).collect_view();
    view! { <p class="tags dim">"The guard knows it as" {names}</p> }.into_any()
}

/// The stand's own level, or with `capability` an override of it.
#[component]
fn LevelMenu(
    stands: Stands,
    view: Memo<StandView>,
    capability: Option<Capability>,
    submission: Submission,
) -> impl IntoView {
    let label = capability.map_or("Agents' level", words::capability);
    let pick = move |choice: String| {
        let Some(choice) = LevelChoice::parse(&choice) else { return };
        let change = match capability {
            Some(capability) => {
                StandChange { overrides: [(capability, choice)].into(), ..StandChange::default() }
            }
            None => StandChange { level: Some(choice), ..StandChange::default() },
        };
        submission.run(stands.save(Some(view.get_untracked().stand.name), change), drop);
    };
    let state = Memo::new(move |_| {
        let view = view.read();
        let own = capability.map_or(view.stand.level, |it| view.stand.overrides.get(&it).copied());
        (own, capability.and_then(|it| view.grants.get(&it)).unwrap_or(&view.grant).clone())
    });
    move || {
        // A refused choice is drawn away again.
        submission.error.track();
        let (own, Grant { level, layer }) = state.get();
        let inherited = if own.is_some() { "default".into() } else { format!("{level} (default)") };
        let levels = Level::ALL.iter().map(|level| (level.to_string(), level.to_string()));
        let choices = [("default".to_owned(), inherited)].into_iter().chain(levels).collect();
        view! {
            <label class="labelled" class:own=own.is_some() title=layer.map(|layer| format!("From the policy: {layer}"))>
                <span>{label}</span>
                <Select label choices value=own.map_or("default", Level::as_str) on_pick=pick />
            </label>
        }
    }
}
