//! `relaybay mcp`.

use crate::{
    client::{Remote, bridge::Bridge},
    home::Home,
};

pub fn run(home: Home, remote: Remote) {
    Bridge::new(home, remote).run();
}
