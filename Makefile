WASM := wasm32-unknown-unknown
NODE_MODULES := end2end/node_modules/.package-lock.json
CLIENTS := end2end/clients/node_modules/.package-lock.json
PEERS := end2end/bench/peers/node_modules/.package-lock.json
# The tests and benchmarks find the binary here.
export CARGO_TARGET_DIR := $(abspath $(or $(CARGO_TARGET_DIR),target))

.PHONY: run install dist dev test lint test-rust test-board test-clients test-crashes bench docs screenshots wasm-target linters

run: wasm-target ## Build and serve. ARGS="--port 9000" passes flags
	cargo run --release --locked -- $(ARGS)

install: wasm-target ## Put `relaybay` on PATH, in Cargo's bin folder
	cargo install --locked --path server

dist: wasm-target ## Pack the binary, its docs and completions into target/dist
	cargo build --release --locked
	scripts/dist

dev: wasm-target ## Serve the board with hot reload, on a home of its own
	scripts/dev

test: lint test-rust test-board ## With test-clients, all that CI runs

lint: wasm-target linters $(NODE_MODULES)
	cargo fmt --all --check
	cargo clippy --locked --all-targets -p relaybay -p relaybay-shared -- -D warnings
	cargo clippy --locked --all-targets -p relaybay-app --target $(WASM) -- -D warnings
	cd end2end && npx tsc && npx eslint --max-warnings 0

test-rust: wasm-target
	cargo test --locked -p relaybay -p relaybay-shared

test-board: wasm-target $(NODE_MODULES)
	cargo build --locked
	cd end2end && npx playwright test --project board

test-clients: wasm-target $(NODE_MODULES) $(CLIENTS) ## The real claude and codex, offline. Needs Linux and tmux
	cargo build --locked
	cd end2end && clients/offline node_modules/.bin/playwright test --project clients

test-crashes: wasm-target ## The crash test in its long form. SEED=n repeats a run's choices
	CRASHES=200 cargo test --locked --test relaybay crashes

bench: wasm-target $(NODE_MODULES) $(PEERS) ## Time a release build, beside its peers. Needs Linux and strace
	cargo bench --locked --bench interfaces
	cd end2end && clients/offline env RELAYBAY_PROFILE=release NODE_NO_WARNINGS=1 node_modules/.bin/playwright test --project bench --reporter dot

docs: wasm-target ## Write the generated pages under docs/ again
	UPDATE_DOCS=1 cargo test --locked --test relaybay reference

screenshots: wasm-target $(NODE_MODULES) ## Redraw the README's picture, and every page into target/screenshots
	cargo build --locked
	cd end2end && npx playwright test --project screenshots

wasm-target:
	@test -d "$$(rustc --print target-libdir --target $(WASM))" || rustup target add $(WASM)

linters:
	@{ cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1 || rustup component add rustfmt clippy

%/node_modules/.package-lock.json: %/package-lock.json
	@command -v npm >/dev/null || { echo "The tests need Node.js 20 or later. Install it, then run make again." >&2; exit 1; }
	cd $* && npm ci
