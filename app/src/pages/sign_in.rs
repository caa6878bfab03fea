//! What a browser that is not signed in sees.

use leptos::prelude::*;

use crate::components::{form::Failure, page::Empty};

#[component]
pub fn SignInPage(reason: Option<String>) -> impl IntoView {
    document().set_title("Sign in · relaybay");
    view! {
        <main class="sign-in">
            <h1>"relaybay"</h1>
            <Empty title="Sign in from your terminal">
                <p>"Run this on the machine where relaybay runs:"</p>
                <pre>"relaybay open"</pre>
                <p>"To sign in another browser, " <code>"relaybay open --print"</code> " prints a link that works once."</p>
            </Empty>
            <Failure message=reason />
        </main>
    }
}
