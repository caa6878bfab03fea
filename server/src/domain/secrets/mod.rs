//! Finding secrets in text. What a caller can send again is refused; what nobody can is masked.
//! No value that is found here goes into an error, an event or the log.

mod detectors;
mod in_json;
mod reference;

use std::{borrow::Cow, ops::Range};

use itertools::Itertools;
use regex::Regex;
use shared::excerpt;

use self::detectors::{BY_NAME, DETECTORS, Detector};
pub use self::in_json::{Hidden, mask_json, mask_member};
use crate::error::{Error, Result};

pub const MASK: &str = "[secret]";

/// How much is looked for.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Scan {
    /// Keys and tokens that can be nothing else. Reports quote logs and commands, so this is all
    /// that most text gets.
    #[default]
    Unmistakable,
    /// Also whatever stands where a password goes, for text that every later agent will read.
    Thorough,
}

fn findings(text: &str, scan: Scan) -> impl Iterator<Item = (&'static Detector, Range<usize>)> {
    let detectors = DETECTORS.iter().filter(move |detector| detector.scan <= scan);
    detectors.flat_map(move |detector| detector.find(text).map(move |place| (detector, place)))
}

/// What the policy lets through. Masking makes no exemptions.
#[derive(Default)]
pub struct Exemptions {
    /// Detectors' ids.
    pub disabled: Vec<String>,
    pub allowed: Vec<Regex>,
}

impl Exemptions {
    fn cover(&self, detector: &str, value: &str) -> bool {
        self.disabled.iter().any(|id| id == detector)
            || self.allowed.iter().any(|allowed| allowed.is_match(value.trim_matches(['"', '\''])))
    }
}

pub fn refuse(field: &str, text: &str, scan: Scan, exemptions: &Exemptions) -> Result<()> {
    match findings(text, scan).find(|(detector, place)| !exemptions.cover(detector.id, &text[place.clone()]))
    {
        Some((detector, place)) => {
            Err(refusal(field, 1 + text[..place.start].matches('\n').count(), detector.id))
        }
        None => Ok(()),
    }
}

pub fn refuse_by_name(field: &str, name: &str, value: &str, exemptions: &Exemptions) -> Result<()> {
    match BY_NAME.iter().find(|(id, fires)| fires(name, value) && !exemptions.cover(id, value)) {
        Some((id, _)) => Err(refusal(field, 1, id)),
        None => Ok(()),
    }
}

fn refusal(field: &str, line: usize, detector: &str) -> Error {
    Error::invalid(format!(
        "`{field}` holds what looks like a secret, on line {line} (detector: {detector}). Nothing was saved. Take it out, \
         or write a reference instead, such as $API_TOKEN, a key file's path or vault://….",
    ))
}

pub fn check_id(key: &str, id: &str) -> Result<()> {
    let known =
        DETECTORS.iter().map(|detector| detector.id).chain(BY_NAME.map(|(id, _)| id)).dedup().collect_vec();
    let unknown = || {
        Error::invalid(format!(
            "`{key}` names no detector with `{}`. Use one of {}.",
            excerpt(id, 60),
            known.join(", ")
        ))
    };
    known.contains(&id).then_some(()).ok_or_else(unknown)
}

/// What is stored of text that nobody can send again: its start, on one line. Masking comes before
/// the cut, since a key cut short would not be found.
pub fn keep(text: &str, max: usize) -> String {
    const LONGEST_KEY: usize = 16 << 10;
    excerpt(&mask(&text[..text.floor_char_boundary(max * 4 + LONGEST_KEY)], Scan::Thorough), max)
}

pub fn mask(text: &str, scan: Scan) -> Cow<'_, str> {
    cover(text, findings(text, scan).map(|(_, place)| place))
}

/// Places that overlap get one mask.
fn cover(text: &str, places: impl Iterator<Item = Range<usize>>) -> Cow<'_, str> {
    let (mut masked, mut copied) = (String::new(), 0);
    for place in places.sorted_by_key(|place| place.start) {
        if place.start >= copied {
            masked.extend([&text[copied..place.start], MASK]);
        }
        copied = copied.max(place.end);
    }
    if copied == 0 { text.into() } else { (masked + &text[copied..]).into() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Joined at run time, so that no scanner takes this file for a leak.
    fn sample(text: &str) -> String {
        text.replace('§', "").replace("<20>", "a1B2c3D4e5F6g7H8i9J0")
    }

    #[test]
    fn each_detector_finds_its_kind_and_masks_only_the_value() {
        let cases = [
            (
                "private-key",
                "-----BEGIN OPENSSH PRIVATE §KEY-----\nb3Blbn\n-----END OPENSSH PRIVATE KEY----- ok",
                "[secret] ok",
            ),
            ("jwt", "got ey§JhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.<20>", "got [secret]"),
            ("github-token", "(gh§p_<20>)", "([secret])"),
            ("github-pat", "github_§pat_11_<20>", "[secret]"),
            ("openai-key", "ключ:s§k-proj-<20>", "ключ:[secret]"),
            ("gitlab-token", "gl§pat-<20>", "[secret]"),
            ("slack-token", "xo§xb-123-<20>", "[secret]"),
            ("aws-access-key", "AK§IAIOSFODNN7ABCDEFG.", "[secret]."),
            ("url-credentials", "redis://:hunter2@db/0", "redis://:[secret]@db/0"),
            ("curl-user", "curl -s -u bob:hunter2 x", "curl -s -u bob:[secret] x"),
            ("password-flag", "tool --api-key 'hunter 2' x", "tool --api-key [secret] x"),
            ("auth-header", "Authorization: Basic Ym9iOmh1bnRlcjI=", "Authorization: Basic [secret]"),
            ("token-header", "authorization: token 9944b09199", "authorization: token [secret]"),
            ("sshpass", "sshpass -p hunter ssh x", "sshpass -p [secret] ssh x"),
            ("mysql-password", "mysql -u root -phunter db", "mysql -u root -p[secret] db"),
            (
                "docker-login-password",
                "docker login -u bob -p hunter reg",
                "docker login -u bob -p [secret] reg",
            ),
            ("redis-password", "redis-cli -h db -a hunter ping", "redis-cli -h db -a [secret] ping"),
            ("secret-assignment", "DB_PASSWORD=hunter ./run", "DB_PASSWORD=[secret] ./run"),
            ("secret-assignment", r#"{"client_secret": "s3cr3t-value"}"#, r#"{"client_secret": [secret]}"#),
            (
                "secret-assignment",
                r#"-d "{\"password\":\"swordfish\"}""#,
                r#"-d "{\"password\":\"[secret]\"}""#,
            ),
            ("secret-assignment", "**Password:** `Hunter2x9`", "**Password:** `[secret]`"),
            ("secret-assignment", "password = 'swordfish'", "password = '[secret]'"),
            ("secret-assignment", "password: swordfish", "password: [secret]"),
            ("stripe-key", "s§k_live_<20>", "[secret]"),
            ("url-credentials", "postgres://a:p/s@1@db/x", "postgres://a:[secret]@db/x"),
            ("curl-user", "curl -su bob:hunter2 x", "curl -su bob:[secret] x"),
            ("password-flag", "x --client-secret  hunter", "x --client-secret  [secret]"),
            ("token-header", "Authorization: Basic dXNlcjpwYXNz", "Authorization: Basic [secret]"),
            ("mysql-password", "mysql -h a \\\n -phunter", "mysql -h a \\\n -p[secret]"),
            ("database-password", "alter user a with password 'x1'", "alter user a with password [secret]"),
        ];
        for (detector, text, masked) in cases {
            let text = sample(text);
            assert!(
                refuse("text", &text, Scan::Thorough, &Exemptions::default())
                    .unwrap_err()
                    .message
                    .contains(&format!("(detector: {detector})")),
                "{text}"
            );
            assert_eq!(mask(&text, Scan::Thorough), masked);
        }
    }

    #[test]
    fn references_and_look_alikes_pass() {
        let harmless = [
            "task-create-checkout-page-flow",
            "risk-assessment-for-release-2027-01",
            "sk-learn-compatible-estimator-wrapper",
            "Basic authentication, and a basic callback",
            "Bearer tokens expire",
            "https://example.com/reset?token=&next=1",
            "password: required",
            "Use the --password flag, or pass --token to the CLI, with key=value pairs",
            "Basic OAuth2 flow, digest sha256:abcd, passed: 120/120, max_tokens: 100000",
            "docker run --user node:node x",
            "key: value2",
            "The primary key=id and max_tokens=4096, with bypass=true",
            "if token == expected { pass }",
            "postgres://app:$DB_PASSWORD@db and https://example.com:8080/a@b",
            "curl -u \"$USER:${PASS}\" -H \"Authorization: Bearer $(relaybay token)\"",
            "docker run -u 1000:1000 app",
            "--password env:DB_PASS --token %TOKEN% --secret vault://kv/app --api-key API_KEY_NAME",
            "--token-file ~/.token --password-stdin",
            "key=~/.ssh/acme_live ssh_key=id_ed25519 tls_key=server.pem secret=op://a/b password=<yours>",
            "mysql -u root -p db, then mysql -P3306",
            "-----BEGIN PUBLIC KEY-----",
        ];
        for text in harmless {
            assert_eq!(mask(text, Scan::Thorough), text);
        }
    }

    #[test]
    fn two_megabytes_of_near_matches_are_scanned_in_one_pass() {
        for near in ["sk-", "eyJa.", "mysql ", "curl -u ", "password", "://a:", "key=$A ", "-----BEGIN "] {
            let text = near.repeat(2_000_000 / near.len());
            assert!(refuse("body", &text, Scan::Thorough, &Exemptions::default()).is_ok(), "{near}");
        }
    }

    proptest! {
        #[test]
        fn no_text_panics_and_a_key_in_it_is_never_left(
            before in r#"(\PC|token=|--pass |://|Bearer |mysql -p|["':@\n ]){0,30}"#,
            after in r#"(\PC|token=|["':@\n ]){0,30}"#,
        ) {
            let key = sample("gh§p_<20>");
            let text = format!("{before} {key} {after}");
            prop_assert!(!mask(&text, Scan::Thorough).contains(&key));
            prop_assert!(!refuse("text", &text, Scan::Unmistakable, &Exemptions::default()).unwrap_err().message.contains(&key));
        }
    }
}
