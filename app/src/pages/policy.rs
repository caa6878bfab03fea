//! Settings → Policy: each value in force with its layer, and the text of one layer.

use leptos::prelude::*;
use leptos_router::hooks::query_signal;
use serde_json::{Value, json};
use shared::{
    Environments, GuardMode, LayerText, Level, PolicyView, Preset, Proposed, Setting, SpawnPolicy, Written,
};

use crate::{
    api,
    components::{
        button::Button,
        confirm::Confirmer,
        form::{Failure, Form, Select, Submission},
        loaded::Loaded,
        proposal::Proposals,
        words,
    },
    state::{draft::draft, projects::Projects, remote::Remote},
};

const GLOBAL: &str = "global";

#[component]
pub fn PolicySettings() -> impl IntoView {
    let (chosen, choose) = query_signal::<String>("scope");
    let scope = Memo::new(move |_| chosen.get().unwrap_or(GLOBAL.into()));
    let project =
        Memo::new(move |_| scope.read().split('/').next().filter(|slug| *slug != GLOBAL).map(String::from));
    let projects = expect_context::<Projects>();
    let scopes = move || {
        let stands = RwSignal::new(Vec::new());
        if let Some(slug) = project.get() {
            let path = format!("/projects/{}/environments", api::encode(&slug));
            let names = move |all: Environments| {
                stands.set(all.stands.iter().map(|it| format!("{slug}/{}", it.stand.name)).collect())
            };
            Remote::reloading(path, names, |event| event.change.is_about_access());
        }
        move || {
            let mut choices = vec![(GLOBAL.to_owned(), "All projects".to_owned())];
            for it in projects.all.get() {
                let own = stands.get().into_iter().filter(|_| project.read().as_ref() == Some(&it.slug.0));
                choices.push((it.slug.0.clone(), it.name));
                choices.extend(own.map(|scope| (scope.clone(), scope)));
            }
            view! { <Select label="Scope" choices value=scope on_pick=move |scope| choose.set(Some(scope)) /> }
        }
    };
    view! {
        <Proposals concerns=|proposed: &Proposed| matches!(proposed, Proposed::Policy { .. }) />
        <label class="row scope">"Policy for" {scopes}</label>
        {move || view! { <LayerEditor scope=scope.get() /> }}
    }
}

#[derive(Clone, Copy)]
struct Layer {
    view: RwSignal<Option<PolicyView>>,
    path: StoredValue<String>,
    confirmer: Confirmer,
}

impl Layer {
    async fn send<F: Future<Output = api::Result<Written<PolicyView>>>>(
        self,
        request: impl Fn(String) -> F,
    ) -> api::Result<()> {
        let path = self.path.get_value();
        let written = self.confirmer.send(|confirm| request(format!("{path}&{confirm}"))).await?;
        self.view.try_set(Some(written.value));
        Ok(())
    }

    async fn set(self, key: String, value: Value) -> api::Result<()> {
        let patch = &json!({ key: value });
        self.send(|path| async move { api::patch(&path, patch).await }).await
    }

    fn text(self) -> String {
        self.view.get().map(|view| view.text).unwrap_or_default()
    }
}

#[component]
fn LayerEditor(scope: String) -> impl IntoView {
    let path = format!("/policy?scope={}", api::encode(&scope));
    let layer = Layer {
        view: RwSignal::new(None),
        path: StoredValue::new(path.clone()),
        confirmer: expect_context(),
    };
    let remote = Remote::reloading(
        path,
        move |view| layer.view.set(Some(view)),
        |event| event.change.is_about_access(),
    );
    // The owner comes back from the editor in which they changed policy.json.
    let returned = window_event_listener(leptos::ev::focus, move |_| remote.reload());
    on_cleanup(move || returned.remove());

    let submission = Submission::new();
    let of_view = move |read: fn(PolicyView) -> Vec<String>| layer.view.get().map(read).unwrap_or_default();
    let keys = move || of_view(|view| view.settings.into_iter().map(|setting| setting.key).collect());
    view! {
        <Loaded remote>
            <p class="dim">{move || format!("Layers, of which the last wins: {}", of_view(|view| view.layers).join(" → "))}</p>
            {move || of_view(|view| view.ignored).into_iter().map(|why| view! { <p class="notice">"Ignored: " {why}</p> }).collect_view()}
            <Failure message=submission.error />
            <table class="grid settings">
                <thead><tr><th>"Key"</th><th>"Value"</th><th>"Set by"</th></tr></thead>
                <tbody><For each=keys key=String::clone let:name><SettingRow layer name submission /></For></tbody>
            </table>
            <LayerSource layer />
        </Loaded>
    }
}

#[component]
fn SettingRow(layer: Layer, name: String, submission: Submission) -> impl IntoView {
    let key = StoredValue::new(name.clone());
    let state = Memo::new(move |_| {
        let view = layer.view.get()?;
        Some((view.settings.into_iter().find(|it| it.key == *key.read_value())?, view.layers.last()?.clone()))
    });
    let set = move |value| submission.run(layer.set(key.get_value(), value), drop);
    let control = move || {
        // A refused choice is drawn away again.
        submission.error.track();
        let (Setting { key, value, .. }, own_layer) = state.get()?;
        let shown = value.as_str().map_or_else(|| value.to_string(), String::from);
        let choices = match key.as_str() {
            "preset" if own_layer == GLOBAL => words::choices(Preset::ALL),
            "guard.mode" => words::choices(GuardMode::ALL),
            "handoffs.spawn" => words::choices(SpawnPolicy::ALL),
            key if key.starts_with("levels.") => words::choices(Level::ALL),
            _ if value.is_boolean() => words::choices(&[false, true]),
            _ => return Some(view! { <code>{shown}</code> }.into_any()),
        };
        let pick = move |choice: String| set(choice.parse::<bool>().map_or(choice.into(), Value::from));
        Some(view! { <Select label=key choices value=shown on_pick=pick /> }.into_any())
    };
    let source = move || {
        let (Setting { layer, value, .. }, own_layer) = state.get()?;
        let can_reset = layer == own_layer && !value.is_array();
        Some((
            layer,
            can_reset
                .then(|| view! { <Button quiet=true on:click=move |_| set(Value::Null)>"Reset"</Button> }),
        ))
    };
    view! { <tr><th scope="row">{name}</th><td>{control}</td><td class="dim">{source}</td></tr> }
}

/// The layer's own JSON, for the lists and the levels of single capabilities.
#[component]
fn LayerSource(layer: Layer) -> impl IntoView {
    // What was typed, and the text that it began with.
    let typed = draft::<Option<(String, String)>>(layer.path.get_value());
    let submission = Submission::new();
    let save = move || {
        let Some((text, base)) = typed.get_untracked() else { return };
        let request = async move {
            let new = &LayerText { text, base: Some(base) };
            layer.send(|path| async move { api::put(&path, new).await }).await
        };
        submission.run(request, move |()| typed.set(None));
    };
    let edit = move |event| {
        let base = typed.get_untracked().map_or_else(|| layer.text(), |(_, base)| base);
        typed.set(Some((event_target_value(&event), base)));
    };
    view! {
        <h2 class="group">"This layer"</h2>
        <Form submission action="Save layer" on_submit=save on_cancel=move || { typed.set(None); submission.error.set(None); }>
            <textarea
                class="code tall"
                aria-label="This layer as JSON"
                spellcheck="false"
                placeholder=r#"{ "levels": { "live": { "db": "none" } }, "guard": { "disable+": ["git-push"] } }"#
                prop:value=move || typed.get().map_or_else(|| layer.text(), |(text, _)| text)
                on:input=edit
            ></textarea>
            <p class="dim">
                "The " <a class="link" href="/api/v1/policy.schema.json" target="_blank">"JSON Schema"</a>
                " has every key. The global layer is policy.json in relaybay's home."
            </p>
        </Form>
    }
}
