//! The kinds of secret that are recognised. The regex crate takes linear time over any text.

use std::{ops::Range, sync::OnceLock};

use regex::Regex;

use super::{
    Scan::{self, Thorough, Unmistakable},
    reference::is_reference,
};

pub struct Detector {
    pub id: &'static str,
    pub scan: Scan,
    /// Its one group is the value. `VALUE` stands for a shell word or a quoted string, `ARGS` for
    /// the rest of a command so far, and `NAME` for a word that speaks of a secret.
    pattern: &'static str,
    is_secret: fn(&str) -> bool,
    /// Compiled on first use, since most runs of the binary scan nothing.
    regex: OnceLock<Regex>,
}

const fn detector(
    id: &'static str,
    scan: Scan,
    pattern: &'static str,
    is_secret: fn(&str) -> bool,
) -> Detector {
    Detector { id, scan, pattern, is_secret, regex: OnceLock::new() }
}

#[rustfmt::skip]
pub static DETECTORS: [Detector; 23] = [
    detector("private-key", Unmistakable, r"(-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?s:.*?)(?:-----END [A-Z0-9 ]*-----|\z))", |_| true),
    detector("jwt", Unmistakable, r"\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})", |_| true),
    detector("github-token", Unmistakable, r"\b(gh[pousr]_[A-Za-z0-9]{20,})", is_random),
    detector("github-pat", Unmistakable, r"\b(github_pat_\w{20,})", is_random),
    detector("openai-key", Unmistakable, r"\b(sk-[\w-]{20,})", is_random),
    detector("gitlab-token", Unmistakable, r"\b(glpat-[\w-]{16,})", is_random),
    detector("slack-token", Unmistakable, r"\b(xox[abprs]-[A-Za-z0-9-]{10,})", is_random),
    detector("stripe-key", Unmistakable, r"\b([sr]k_live_\w{16,})", is_random),
    detector("aws-access-key", Unmistakable, r"\b(AKIA[A-Z0-9]{16})\b", |_| true),
    detector("url-credentials", Thorough, r#"://[^\s/:@]*:([^\s"',]+)@"#, is_no_port),
    detector("curl-user", Thorough, r#"\bdocker\bARGS (?:-u|--user)[ =]\S+|\s(?:-[a-zA-Z]{0,4}u|--user)[ =]?["']?[^\s:"']+:([^\s"']+)"#, is_word),
    detector("password-flag", Thorough, r"(?i)--(?:\w+-){0,2}(?:password|passwd|pass|token|secret|api-key)(?:=| +)(VALUE)", is_no_prose),
    detector("auth-header", Thorough, r"(?i)\b(?:Bearer|Basic|Digest) +([\w.~+/=-]{6,})", is_random_literal),
    detector("token-header", Thorough, r"(?i)\bAuthorization: *(?:Token|Basic|Bearer) +([\w.~+/=-]{6,})", is_no_prose),
    detector("sshpass", Thorough, r"\bsshpass +-p *(VALUE)", is_literal),
    detector("mysql-password", Thorough, r"\b(?:mysql|mariadb)\w*ARGS -p(VALUE)", is_literal),
    detector("docker-login-password", Thorough, r"\bdocker +login\bARGS -p *(VALUE)", is_literal),
    detector("redis-password", Thorough, r"\bredis-cli\bARGS (?:-a|auth|AUTH) +(VALUE)", is_literal),
    detector("database-password", Thorough, r"(?:\bmongo\w*ARGS -p +|\bsqlcmd\bARGS -P *|(?i:\b(?:with password|identified by) +))(VALUE)", is_no_prose),
    detector("secret-assignment", Thorough, r"(?i)(?:NAME|key)(?:[_-][\w-]{0,40})?=(VALUE)", is_word),
    detector("secret-assignment", Thorough, r#"(?i)(?:NAME|api[_-]?key)(?:[_-][\w-]{0,40})?["']?\**:\** *`?(VALUE)"#, is_long_and_odd),
    detector("secret-assignment", Thorough, r#"(?i)(?:NAME|api[_-]?key)\\?["']? *[:=] *\\?["']([^"'\\\n]{6,})"#, is_no_prose),
    detector("secret-assignment", Thorough, r"(?im)\b(?:password|passwd): *([a-z]{6,}) *$", is_no_prose),
];

/// Given a field's name and its value.
type FieldTest = fn(&str, &str) -> bool;

pub const BY_NAME: [(&str, FieldTest); 2] = [
    ("secret-field-name", |name, value| is_named(name, SECRET_WORDS) && !is_reference(value)),
    ("user-password", |name, value| {
        is_named(name, "user username login") && value.contains(':') && !is_reference(value)
    }),
];

const SECRET_WORDS: &str = "pass password passwd passphrase pwd token secret key credential private";

/// By the ends of its words, so that `apikey` counts and `keyspace` does not.
fn is_named(name: &str, words: &str) -> bool {
    let ends_in = |part: &str, word| part.ends_with(word) || part.trim_end_matches('s').ends_with(word);
    name.split(['_', '-']).any(|part| words.split(' ').any(|word| ends_in(part, word)))
}

impl Detector {
    /// Where each value is.
    pub fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let values = self.regex().captures_iter(text).filter_map(|found| found.get(1));
        values
            .filter(|value| (self.is_secret)(value.as_str().trim_matches(['"', '\''])))
            .map(|value| value.range())
    }

    fn regex(&self) -> &Regex {
        self.regex.get_or_init(|| {
            // Words are ASCII here, which is faster, and finds a key that directly follows other letters.
            let pattern = self
                .pattern
                .replace("VALUE", r#""[^"\n]*"|'[^'\n]*'|[^\s"'`=&;,|()][^\s"'`&;,|()]*"#)
                .replace("ARGS", r"(?:[^\n|;&]|\\\n)*?")
                .replace("NAME", "pass(?:word|wd|phrase)?|pwd|token|secret")
                .replace(r"\b", r"(?-u:\b)")
                .replace(r"\w", "[[:word:]]");
            Regex::new(&pattern).expect("the detectors' patterns are valid")
        })
    }
}

/// Some stretch of it mixes letters and digits, as no row of words and numbers does.
fn is_random(value: &str) -> bool {
    let mixes = |part: &str| {
        part.contains(|c: char| c.is_ascii_digit()) && part.contains(|c: char| c.is_ascii_alphabetic())
    };
    value.split(['-', '_']).any(|part| part.len() >= 6 && mixes(part))
}

fn is_literal(value: &str) -> bool {
    !value.is_empty() && !value.starts_with('-') && !is_reference(value)
}

fn is_random_literal(value: &str) -> bool {
    is_random(value) && is_no_prose(value)
}

/// As in `https://example.com:8080/users/@me`.
fn is_no_port(value: &str) -> bool {
    is_literal(value) && value.split_once(['/', '?']).is_none_or(|(port, _)| port.parse::<u16>().is_err())
}

/// Not one of the words with which a sentence about a secret goes on.
fn is_no_prose(value: &str) -> bool {
    const WORDS: &str = "flag option argument parameter value to is and or for the a in on with if must required \
        optional missing string unknown changed hashed stored rotated expired hidden masked redacted removed \
        invalid incorrect unchanged bearer oauth2 sha256 sha512 base64 authentication token tokens";
    let word = value.trim_end_matches(['.', '!', '?', ':']);
    is_literal(value)
        && !value.contains(". ")
        && !WORDS.split_whitespace().any(|it| it.eq_ignore_ascii_case(word))
}

/// Not a number, a flag or a short name, which is what such a place holds in ordinary code.
fn is_word(value: &str) -> bool {
    let is_ordinary = ["true", "false", "null", "none"].iter().any(|word| word.eq_ignore_ascii_case(value));
    is_no_prose(value)
        && value.len() > 3
        && !is_ordinary
        && !(value.len() < 6 && value.bytes().all(|byte| byte.is_ascii_digit()))
}

/// After a colon, prose goes on with plain words: `password: required`.
fn is_long_and_odd(value: &str) -> bool {
    let value = value.trim_end_matches(['.', '!', '?']);
    is_literal(value)
        && value.chars().count() >= 6
        && !value.chars().all(|c| c.is_alphabetic() || matches!(c, ' ' | '-'))
}
