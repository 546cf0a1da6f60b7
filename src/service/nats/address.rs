//! The address of NATS, and the credentials for it.

use std::path::{Path, PathBuf};

use async_nats::{ConnectOptions, ServerAddr};

use crate::base::diagnostic::Diagnostic;

/// No message or log line quotes `urls`, because it may hold a password or a token.
#[derive(Clone)]
pub(crate) struct Address {
    /// The URLs of a cluster are separated by commas.
    pub urls: String,
    pub credentials: Option<PathBuf>,
    pub certificate_authority: Option<PathBuf>,
    /// The client certificate and its key.
    pub identity: Option<(PathBuf, PathBuf)>,
}

impl Address {
    pub(super) fn servers(&self) -> Result<Vec<ServerAddr>, Diagnostic> {
        self.urls.split(',').map(parse_url).collect()
    }

    /// A user and password, or a token, are taken from the first of `servers`.
    pub(super) async fn connect_options(
        &self,
        servers: &[ServerAddr],
    ) -> Result<ConnectOptions, Diagnostic> {
        let mut options = ConnectOptions::new();
        if let Some(server) = servers.first()
            && let Some(user) = server.username()
        {
            let user = percent_decode(user);
            options = match server.password() {
                Some(password) => options.user_and_password(user, percent_decode(password)),
                None => options.token(user),
            };
        }
        if let Some(path) = &self.credentials {
            let loaded = options.credentials_file(path).await;
            options = loaded.map_err(|error| Diagnostic::io("read", path, &error))?;
        }
        if let Some(path) = &self.certificate_authority {
            let path = require_readable(path)?;
            options = options.add_root_certificates(path).require_tls(true);
        }
        if let Some((certificate, key)) = &self.identity {
            options = options
                .add_client_certificate(require_readable(certificate)?, require_readable(key)?)
                .require_tls(true);
        }
        Ok(options)
    }
}

fn parse_url(url: &str) -> Result<ServerAddr, Diagnostic> {
    url.trim().parse().map_err(|_| {
        Diagnostic::new("--nats is not the address of a NATS server")
            .help("write nats://HOST:4222 or tls://HOST:4222")
    })
}

fn require_readable(path: &Path) -> Result<PathBuf, Diagnostic> {
    std::fs::File::open(path).map_err(|error| Diagnostic::io("read", path, &error))?;
    Ok(path.to_owned())
}

fn percent_decode(text: &str) -> String {
    let decoded = percent_encoding::percent_decode_str(text);
    decoded.decode_utf8_lossy().into_owned()
}
