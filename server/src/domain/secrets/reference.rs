//! What points at a secret instead of being one.

const STARTS: [&str; 13] =
    ["$", "/", "~/", "./", "../", "<", "{{", "env:", "vault://", "op://", "keychain:", "ssm:", "pass:"];
const KEY_FILES: [&str; 8] = [".pem", ".key", ".pub", ".p12", ".pfx", ".ppk", ".json", ".env"];
const KEY_NAMES: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];

pub fn is_reference(value: &str) -> bool {
    let is_variable_name = value.contains('_')
        && value.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    is_variable_name
        || STARTS.iter().chain(&KEY_NAMES).any(|start| value.starts_with(start))
        || KEY_FILES.iter().any(|end| value.ends_with(end))
        || value.len() > 2 && value.starts_with('%') && value.ends_with('%')
        || value.chars().all(|c| matches!(c, '*' | '.' | '…'))
}
