//! Reading `/api/v1/events`.

use std::io::{BufRead, BufReader};

use super::{Server, Value};

impl Server {
    /// Each message's JSON, with its SSE id added as `sse_id`.
    pub fn stream(&self, last_event_id: Option<i64>) -> impl Iterator<Item = Value> + use<> {
        let (token, id) = (format!("Bearer {}", self.owner_token), last_event_id.map(|id| id.to_string()));
        let mut headers = vec![("authorization", token.as_str())];
        headers.extend(id.as_deref().map(|id| ("last-event-id", id)));
        let response = self.open("GET", "/api/v1/events", &headers, "");
        assert_eq!(response.headers()["content-type"], "text/event-stream");

        let mut id = None;
        BufReader::new(response.into_body().into_reader()).lines().map_while(Result::ok).filter_map(
            move |line| {
                id = line.strip_prefix("id: ").map(|id| id.parse::<i64>().unwrap()).or(id);
                let mut message: Value = serde_json::from_str(line.strip_prefix("data: ")?).unwrap();
                message["sse_id"] = id.into();
                Some(message)
            },
        )
    }
}
