//! Calls to the server's JSON API.

pub mod stream;

use gloo_net::http::{Method, RequestBuilder, Response};
use serde::{Serialize, de::DeserializeOwned};
use shared::{Problem, ProblemKind};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use crate::state::access;

pub type Result<T> = std::result::Result<T, Problem>;

pub async fn get<T: DeserializeOwned>(path: &str) -> Result<T> {
    parse(&exchange(Method::GET, path, None).await?)
}

pub async fn post<T: DeserializeOwned>(path: &str, body: &impl Serialize) -> Result<T> {
    send(Method::POST, path, body).await
}

/// A POST with nothing to send and nothing to read.
pub async fn act(path: &str) -> Result<()> {
    exchange(Method::POST, path, None).await.map(drop)
}

pub async fn put<T: DeserializeOwned>(path: &str, body: &impl Serialize) -> Result<T> {
    send(Method::PUT, path, body).await
}

pub async fn patch<T: DeserializeOwned>(path: &str, body: &impl Serialize) -> Result<T> {
    send(Method::PATCH, path, body).await
}

pub async fn delete<T: DeserializeOwned>(path: &str) -> Result<T> {
    parse(&exchange(Method::DELETE, path, None).await?)
}

pub async fn upload<T: DeserializeOwned>(path: &str, file: &Blob) -> Result<T> {
    let response = dispatch(request(Method::POST, path), Some(file.into())).await?;
    parse(&response.text().await.map_err(|_| unreachable())?)
}

pub async fn download(path: &str) -> Option<Blob> {
    let response = web_sys::Response::from(dispatch(request(Method::GET, path), None).await.ok()?);
    JsFuture::from(response.blob().ok()?).await.ok().map(Into::into)
}

/// `text` as one segment of a path, or one value of a query.
pub fn encode(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}

async fn send<T: DeserializeOwned>(method: Method, path: &str, body: &impl Serialize) -> Result<T> {
    parse(&exchange(method, path, serde_json::to_string(body).ok()).await?)
}

// Not generic, so that the wasm holds it once.
async fn exchange(method: Method, path: &str, json: Option<String>) -> Result<String> {
    let request = request(method, path).header("content-type", "application/json");
    let response = dispatch(request, json.map(Into::into)).await?;
    response.text().await.map_err(|_| unreachable())
}

fn request(method: Method, path: &str) -> RequestBuilder {
    RequestBuilder::new(&format!("/api/v1{path}")).method(method)
}

async fn dispatch(mut request: RequestBuilder, body: Option<JsValue>) -> Result<Response> {
    let token = access::token();
    if let Some(token) = &token {
        request = request.header("authorization", &format!("Bearer {token}"));
    }
    let request = match body {
        Some(body) => request.body(body),
        None => request.build(),
    };
    let response = request.map_err(|_| unreachable())?.send().await.map_err(|_| unreachable())?;
    if response.ok() {
        return Ok(response);
    }
    let problem: Problem = response.json().await.map_err(|_| unreachable())?;
    // A used sign-in link says nothing about the token that this browser already has.
    if problem.error == ProblemKind::Unauthorized && !response.url().ends_with("/sign-in") {
        access::revoked(token);
    }
    Err(problem)
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|_| problem("The board cannot read the server's answer. Reload the page."))
}

fn unreachable() -> Problem {
    problem("The server cannot be reached. Start it with `relaybay`, then try again.")
}

fn problem(message: &str) -> Problem {
    Problem { error: ProblemKind::Unavailable, message: message.into(), current: None }
}
