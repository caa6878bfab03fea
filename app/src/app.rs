//! The root: the sign-in gate, the frame around every page, and the routes.

use leptos::prelude::*;
use leptos_router::{
    components::{ParentRoute, Route, Router, Routes},
    path,
};

use crate::{
    components::{
        confirm::{ConfirmDialog, Confirmer},
        keys,
        page::redirect,
        sidebar::Sidebar,
        toasts::ToastStack,
    },
    pages::{
        activity::ActivityPage,
        agents::AgentsPage,
        board::BoardPage,
        docs::DocsPage,
        handoffs::HandoffsPage,
        inbox::InboxPage,
        not_found::NotFound,
        policy::PolicySettings,
        projects::{Landing, ProjectsPage},
        settings::{Integrations, SettingsPage, ThisBrowser},
        sign_in::SignInPage,
        stands::StandsPage,
        task::TaskPage,
    },
    state::{
        access::{self, Access},
        clock::Clock,
        inbox::Inbox,
        live::Live,
        notices,
        projects::Projects,
        sessions::Sessions,
        theme::Theme,
        toasts::Toasts,
    },
};

#[component]
pub fn App() -> impl IntoView {
    keys::watch_typing();
    provide_context(Theme::restore());
    let access = access::watch();
    move || match access.get() {
        Access::Checking => ().into_any(),
        Access::SignedOut(reason) => view! { <SignInPage reason /> }.into_any(),
        Access::SignedIn(_) => view! { <Frame /> }.into_any(),
    }
}

#[component]
fn Frame() -> impl IntoView {
    provide_context(Clock::start());
    provide_context(Toasts::default());
    provide_context(Confirmer::new());
    provide_context(Live::connect());
    provide_context(Projects::load());
    provide_context(Sessions::load());
    provide_context(Inbox::load());
    notices::watch();

    view! {
        <Router>
            <Sidebar />
            <main>
                <Routes fallback=NotFound>
                    <Route path=path!("/") view=Landing />
                    <Route path=path!("/projects") view=ProjectsPage />
                    <Route path=path!("/inbox") view=InboxPage />
                    <Route path=path!("/agents") view=AgentsPage />
                    <ParentRoute path=path!("/settings") view=SettingsPage>
                        <Route path=path!("integrations") view=Integrations />
                        <Route path=path!("policy") view=PolicySettings />
                        <Route path=path!("browser") view=ThisBrowser />
                        <Route path=path!("") view=|| redirect("/settings/integrations".into()) />
                    </ParentRoute>
                    <Route path=path!("/handoffs") view=HandoffsPage />
                    <Route path=path!("/activity") view=ActivityPage />
                    <Route path=path!("/p/:slug") view=BoardPage />
                    <Route path=path!("/p/:slug/environments") view=StandsPage />
                    <Route path=path!("/p/:slug/docs") view=DocsPage />
                    <Route path=path!("/t/:key") view=TaskPage />
                </Routes>
            </main>
            <ConfirmDialog />
            <ToastStack />
        </Router>
    }
}
