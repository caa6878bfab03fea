//! A server's life: lock the home, open the store, listen, and stop cleanly.

use std::{
    future::ready,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::LazyLock,
    time::Duration,
};

use anyhow::{Context, Result};
use axum::{
    Extension,
    serve::{IncomingStream, ListenerExt},
};
use shared::Role;
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
};
use tower::{Layer, service_fn};

use crate::{
    backup,
    domain::{App, policy},
    home::{Home, PROGRAM, ServerLock},
    http,
    settings::{BadSettings, Settings},
};

/// How long requests get to finish once the server is told to stop.
const GRACE: Duration = Duration::from_secs(1);

pub struct Server {
    pub app: App,
    pub url: String,
    listener: TcpListener,
    _lock: ServerLock,
}

impl Server {
    /// Connections queue up from here on, and are answered once `run` is called.
    pub async fn start(home: Home, settings: Settings) -> Result<Self> {
        LazyLock::force(&PROGRAM);
        home.create()?;
        http::allow_enough_files();
        policy::file::read_valid(&home)
            .with_context(|| format!("in {}", home.policy().display()))
            .context(BadSettings)?;
        let lock = home.lock()?;
        let (host, port) = (settings.host.trim_matches(['[', ']']), settings.port);
        let listener = TcpListener::bind((host, port))
            .await
            .with_context(|| format!("cannot listen on {host}:{port}. Choose another --port or --host"))?;
        let url = format!("http://{}", reachable(listener.local_addr()?));

        backup::before_upgrade(&home).await?;
        let app = App::open(home, settings).await?;
        for role in Role::ALL {
            app.home.token(*role)?;
        }
        app.resume().await?;
        stop_on_signal(&app)?;
        lock.announce(&url, app.settings.in_background)?;
        Ok(Self { app, url, listener, _lock: lock })
    }

    pub async fn run(self) -> Result<()> {
        let stopping = self.app.stopping.clone();
        let listener = self.listener.tap_io(|connection| _ = connection.set_nodelay(true));
        let router = http::router(self.app.clone());
        let seated = service_fn(move |_: IncomingStream<'_, _>| {
            ready(Ok(Extension(http::Seat::take()).layer(router.clone())))
        });
        let serving =
            axum::serve(listener, seated).with_graceful_shutdown(stopping.clone().cancelled_owned());
        let out_of_grace = async {
            stopping.cancelled().await;
            tokio::time::sleep(GRACE).await;
        };
        tracing::info!(url = self.url, "serving");
        tokio::select! {
            served = serving => served?,
            () = out_of_grace => tracing::warn!("some requests were still open"),
        }
        _ = tokio::time::timeout(GRACE, self.app.handoffs.wind_down()).await;
        self.app.store.close().await;
        tracing::info!("stopped");
        Ok(())
    }
}

fn stop_on_signal(app: &App) -> Result<()> {
    // A write past a limit on file size then fails like one to a full disk, and does not end the process.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    for kind in [SignalKind::interrupt(), SignalKind::terminate()] {
        let (mut signal, stopping) = (signal(kind)?, app.stopping.clone());
        tokio::spawn(async move {
            signal.recv().await;
            stopping.cancel();
        });
    }
    Ok(())
}

/// A server on every address is reached on the loopback one.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    address
}
