use std::{fs, os::unix::fs::symlink, process::Command};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::*;

fn by_content(bytes: &[u8]) -> Value {
    json!({ "task": TASK, "content_base64": BASE64_STANDARD.encode(bytes) })
}

/// A PNG of about that many bytes, which differs for each size.
fn png_of(bytes: usize) -> Vec<u8> {
    [PNG, &vec![0; bytes]].concat()
}

#[test]
fn each_format_is_known_by_its_content_and_served_as_that() {
    let server = Server::shop("");
    let images: [(&[u8], _); 4] = [
        (PNG, "image/png"),
        (b"GIF89a\x01\0\x01\0\0\0\0;\0\0", "image/gif"),
        (b"\xff\xd8\xff\xc0\0\x0b\x08\0\x01\0\x01\x01\x01\x11\0\xff\xd9", "image/jpeg"),
        (b"RIFF\x1a\0\0\0WEBPVP8L\x0d\0\0\0\x2f\0\0\0\x10\x07\x10\x11\x11\x88\x88\xfe\x07\0", "image/webp"),
    ];
    for (id, (bytes, media_type)) in (1..).zip(images) {
        server.sandbox.write("named.txt", bytes);
        server.on_task("attach_file", json!({ "path": server.sandbox.path("named.txt") })).has(media_type);
        let path = format!("/api/v1/attachments/{id}");
        assert_eq!(server.send(&server.owner_token, "GET", &path, "").headers["content-type"], media_type);
        server.request("GET", &path, &[], "").expect(401);
    }
    let resource = server.rpc("resources/read", json!({ "uri": "relaybay://attachment/1" }));
    assert_eq!(resource["result"]["contents"][0]["blob"], BASE64_STANDARD.encode(PNG));
}

#[test]
fn the_same_image_is_stored_once_and_its_caption_can_change() {
    let server = Server::shop("");
    server.call("attach_file", by_content(PNG)).has("Attached screenshot #1 (image/png");
    let as_data_url = format!("data:image/png;base64,{}\n", BASE64_STANDARD.encode(PNG));
    server
        .on_task("attach_file", json!({ "content_base64": as_data_url, "caption": "First" }))
        .has("stored once");
    server.on_task("review_get", json!({})).has("KB): First").lacks("#2");

    server.call("attachment_caption", json!({ "attachment_id": 1, "caption": "-" }));
    server.on_task("review_get", json!({})).lacks("First");
    server
        .refuse("attachment_caption", json!({ "attachment_id": 2, "caption": "x" }))
        .has("no screenshot #2");
}

#[test]
fn what_is_not_a_plain_image_in_an_allowed_folder_is_refused_with_the_reason() {
    let server = Server::shop("");
    let sandbox = &server.sandbox;
    sandbox.write("drawing.png", r#"<svg xmlns="http://www.w3.org/2000/svg"><script>a()</script></svg>"#);
    sandbox.write("home/inside.png", PNG);
    sandbox.write("cut.png", &PNG[..12]);
    symlink("/etc/passwd", sandbox.path("system.png")).unwrap();
    symlink(sandbox.path("home/inside.png"), sandbox.path("in.png")).unwrap();
    assert!(Command::new("mkfifo").arg(sandbox.path("pipe.png")).status().unwrap().success());
    server.call("project_upsert", json!({ "slug": "acme-shop", "repo_path": "/" }));

    let reasons = [
        ("drawing.png", "SVG is refused"),
        ("cut.png", "not a PNG"),
        ("system.png", "outside the allowed folders"),
        ("../../../../../../../../etc/passwd", "outside the allowed folders"),
        ("home/inside.png", "relaybay's own home"),
        ("in.png", "relaybay's own home"),
        ("pipe.png", "not a regular file"),
        ("bin", "not a regular file"),
        ("missing.png", "cannot be read"),
    ];
    for (file, reason) in reasons {
        server.refuse("attach_file", json!({ "task": TASK, "path": sandbox.path(file) })).has(reason);
    }
    server.refuse("attach_file", json!({ "task": TASK, "path": "shot.png" })).has("not absolute");
    server.refuse("attach_file", json!({ "task": TASK })).has("exactly one of");
    server.refuse("attach_file", json!({ "task": TASK, "content_base64": "%%%" })).has("not base64");
}

#[test]
fn the_projects_repository_and_the_listed_roots_are_allowed() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/demo");
    let attach = json!({ "path": format!("{folder}/screenshot.png") });
    Server::shop(&format!("attachment_roots = [{folder:?}]"))
        .on_task("attach_file", attach.clone())
        .has("Attached");

    let server = Server::shop("");
    server.call("project_upsert", json!({ "slug": "acme-shop", "repo_path": folder }));
    server.on_task("attach_file", attach).has("Attached");
}

#[test]
fn sizes_are_limited_and_files_that_nothing_names_are_swept_at_the_start() {
    let mut server = Server::shop("attachments_max_mb = 1\nattachments_task_max_mb = 2");
    server.refuse("attach_file", by_content(&png_of(1 << 20))).has("over 1 MB");
    (0..2).for_each(|more| _ = server.call("attach_file", by_content(&png_of(900_000 + more))));
    server.refuse("attach_file", by_content(&png_of(800_000))).has("would hold over 2 MB");
    server.api("DELETE", "/attachments/1", Value::Null).expect(200);

    server.restart();
    assert_eq!(fs::read_dir(server.sandbox.path("home/attachments")).unwrap().count(), 1);
    server.send(&server.owner_token, "GET", "/api/v1/attachments/2", "").expect(200);
}
