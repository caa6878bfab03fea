//! The root: the sign-in gate, the frame around every page, and the routes.

use leptos::prelude::*;
use leptos_router::{
    components::{ParentRoute, Route, Router, Routes},
    path,
};

use crate::{
    components::{
        commands::Commands,
        confirm::{ConfirmDialog, Confirmer},
        help::Help,
        keys,
        page::redirect,
        palette::{Palette, PaletteDialog},
        sidebar::{OfflineBanner, Sidebar},
        toasts::ToastStack,
    },
    pages::{
        activity::ActivityPage,
        agents::AgentsPage,
        archive::ArchivePage,
        board::{BoardPage, WholeBoardPage},
        docs::DocsPage,
        handoffs::HandoffsPage,
        inbox::InboxPage,
        insights::InsightsPage,
        not_found::NotFound,
        policy::PolicySettings,
        projects::{Landing, ProjectsPage},
        settings::{Integrations, SettingsPage, ThisBrowser},
        sign_in::SignInPage,
        stands::StandsPage,
        task::TaskPage,
        welcome::WelcomePage,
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
    provide_context(Commands::new());
    provide_context(Palette::default());
    provide_context(Live::connect());
    provide_context(Projects::load());
    provide_context(Sessions::load());
    provide_context(Inbox::load());
    notices::watch();

    view! {
        <Router>
            <Help />
            <Sidebar />
            <main>
                <OfflineBanner />
                <Routes fallback=NotFound>
                    <Route path=path!("/") view=Landing />
                    <Route path=path!("/welcome") view=WelcomePage />
                    <Route path=path!("/board") view=WholeBoardPage />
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
                    <Route path=path!("/p/:slug/insights") view=InsightsPage />
                    <Route path=path!("/p/:slug/archive") view=ArchivePage />
                    <Route path=path!("/t/:key") view=TaskPage />
                </Routes>
            </main>
            <PaletteDialog />
            <ConfirmDialog />
            <ToastStack />
        </Router>
    }
}
