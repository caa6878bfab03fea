//! What the OpenAPI document says of every operation alike.

use shared::{Problem, StreamMessage};
use utoipa::{
    OpenApi,
    openapi::{
        self, Content, Ref, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};

#[derive(OpenApi)]
#[openapi(
    info(title = "relaybay", description = "The JSON API. `relaybay token` prints an agent's token, and `relaybay token --owner` the owner's."),
    components(schemas(Problem, StreamMessage)),
    security(("token" = [])),
)]
struct Frame;

pub fn frame() -> openapi::OpenApi {
    Frame::openapi()
}

pub fn finish(mut document: openapi::OpenApi) -> openapi::OpenApi {
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);

    let problem = ResponseBuilder::new()
        .description("The request failed and changed nothing")
        .content("application/json", Content::new(Some(Ref::from_schema_name("Problem"))))
        .build();
    for path in document.paths.paths.values_mut() {
        let operations = [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete];
        for operation in operations.into_iter().flatten() {
            operation.responses.responses.insert("default".into(), problem.clone().into());
        }
    }
    document
}
