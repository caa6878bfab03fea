//! Compiles the board to wasm and leaves its files, plain and compressed, for the server to embed.

use std::{
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use brotli::{BrotliCompress, enc::BrotliEncoderParams};
use sha2::{Digest, Sha256};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

pub fn build(workspace: &Path, out: &Path) -> Result<()> {
    let release = env::var("PROFILE")? == "release";
    let wasm = compile(workspace, out, if release { "board" } else { "board-dev" })?;
    let mut bindings = Bindgen::new()
        .input_path(wasm)
        .out_name("board")
        .web(true)?
        .remove_name_section(true)
        .omit_default_module_path(false)
        .generate_output()?;

    // The script starts itself, because the page's policy allows no inline script to do it.
    let script =
        bindings.js().to_owned() + "__wbg_init().catch((error) => { crashed.showModal(); throw error; });\n";
    let files = [
        ("board_bg.wasm", bindings.wasm_mut().emit_wasm()),
        ("board.js", script.into_bytes()),
        ("board.css", stylesheet(&workspace.join("style"))?.into_bytes()),
        ("icon.svg", fs::read(workspace.join("app/icon.svg"))?),
    ];

    let params =
        BrotliEncoderParams { quality: if release { 11 } else { 0 }, ..BrotliEncoderParams::default() };
    let mut build = Sha256::new();
    for (name, bytes) in files {
        BrotliCompress(&mut bytes.as_slice(), &mut File::create(out.join(format!("{name}.br")))?, &params)?;
        build.update(&bytes);
        fs::write(out.join(name), bytes)?;
    }
    println!("cargo::rustc-env=BOARD_BUILD={}", hex::encode(&build.finalize()[..6]));
    Ok(())
}

fn compile(workspace: &Path, out: &Path, profile: &str) -> Result<PathBuf> {
    let rustc = env::var("RUSTC")?;
    let libdir = Command::new(rustc).args(["--print=target-libdir", "--target", TARGET]).output()?;
    ensure!(
        Path::new(String::from_utf8(libdir.stdout)?.trim()).exists(),
        "the board needs Rust's wasm target. Run: rustup target add {TARGET}"
    );

    // The outer build locks its own folder, so sharing that would deadlock. This one is beside it,
    // where debug, release and clippy builds all find it.
    let target_dir = out.ancestors().nth(4).context("OUT_DIR is too shallow")?.join("board");
    let status = Command::new(env::var("CARGO")?)
        .current_dir(workspace)
        .args(["build", "--locked", "--package", "relaybay-app"])
        .args(["--target", TARGET, "--profile", profile, "--target-dir"])
        .arg(&target_dir)
        .env("CARGO_BUILD_BUILD_DIR", &target_dir)
        // Replaces the host's flags. Erased view types make Leptos compile faster and smaller.
        .env("CARGO_ENCODED_RUSTFLAGS", "--cfg=erase_components")
        // Under clippy, the board's lints would otherwise fail this script.
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env_remove("CLIPPY_ARGS")
        .status()?;
    ensure!(status.success(), "the board did not compile");
    Ok(target_dir.join(TARGET).join(profile).join("relaybay_app.wasm"))
}

/// The sheets that `main.css` imports, as one.
fn stylesheet(style: &Path) -> Result<String> {
    fs::read_to_string(style.join("main.css"))?
        .lines()
        .filter_map(|line| line.strip_prefix("@import \"")?.strip_suffix("\";"))
        .map(|sheet| fs::read_to_string(style.join(sheet)).with_context(|| format!("style/{sheet}")))
        .collect()
}
