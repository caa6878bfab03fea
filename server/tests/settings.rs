use crate::support::*;

#[test]
fn a_bad_setting_stops_the_start_with_code_2_and_names_the_key() {
    let cases = [
        ("prot = 1", "Unknown key `prot`. Allowed: host, port"),
        ("port = 70000", "`port` must be a whole number from 0 to 65535"),
        ("rules_mode = 'loose'", "`rules_mode` must be one of warn, strict"),
        (
            "[rules.stage_requirements]\ndone = [{ kind = 'field_present', field = 'colour' }]",
            "`rules.stage_requirements.done[0].field`",
        ),
        ("desktop_link_template = 'claude://'", "`desktop_link_template` must hold {id}"),
        ("allowed_hosts = ['https://a.example']", "`allowed_hosts` takes names"),
        ("port = ", "line 1"),
    ];
    for (config, cause) in cases {
        let ran = Sandbox::new(config).run(&["serve"]);
        assert_eq!(ran.code, 2, "{config}");
        ran.stderr.has(cause);
    }
    let ran = Ran::from(Sandbox::new("").command(&["serve"]).env("RELAYBAY_DONE_WINDOW_DAYS", "soon"));
    assert_eq!(ran.code, 2);
    ran.stderr.has("RELAYBAY_DONE_WINDOW_DAYS");
}

#[test]
fn a_flag_beats_the_environment_which_beats_the_file() {
    let sandbox = Sandbox::new("rules_mode = 'strict'\nowner_names = ['boss']\nhost = '127.0.0.2'");
    let server = Server::start_with(sandbox, |command| {
        command
            .args(["--host", "127.0.0.1"])
            .envs([("RELAYBAY_HOST", "127.0.0.3"), ("RELAYBAY_OWNER_NAMES", "Kim, lead")]);
    });
    server.url.has("127.0.0.1");
    assert_eq!(server.get("/rules")["mode"], "strict");

    server.api("POST", "/projects", json!({ "slug": "p" }));
    for (who, is_owner) in [("lead", true), ("boss", false)] {
        assert_eq!(
            server.api("POST", "/projects/p/tasks", json!({ "title": "t", "waiting_on": who })).json()["needs_owner"],
            is_owner
        );
    }
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let server =
        Server::start("\u{feff}# Mine\r\n\r\nRules-Mode = \"STRICT\"\r\ndone_window_days = \"3\"\r\n");
    assert_eq!(server.get("/rules")["mode"], "strict");
}
