//! Serving the book to this machine alone. It is served from memory, so no request reaches a file.

use std::env;
use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result, anyhow};
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Response};

use crate::course::Tree;

/// Tried first, so that bookmarks and the chosen theme outlast a restart.
const USUAL_PORT: u16 = 3000;

pub struct Server {
    http: tiny_http::Server,
    site: Tree,
}

impl Server {
    /// Listens on `port`, or else on the usual one or any that is free.
    pub fn bind(site: Tree, port: Option<u16>) -> Result<Self> {
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen).context(
            "cannot serve the book; try another `--port`, or write it with `minitorch book --out DIR`",
        )?;
        let http =
            tiny_http::Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
        Ok(Self { http, site })
    }

    pub fn url(&self, page: &str) -> String {
        format!("http://{}/{page}", self.http.server_addr())
    }

    /// Shows `page` in the user's browser, if they have one. Callers print the address too.
    pub fn open_browser(&self, page: &str) {
        // With no display, Linux would start a text browser on top of the runner.
        let has_display = ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|it| env::var_os(it).is_some());
        if has_display || !cfg!(target_os = "linux") {
            let _ = open::that_detached(self.url(page));
        }
    }

    /// Answers requests until the process ends.
    pub fn serve(&self) {
        for request in self.http.incoming_requests() {
            let path = request.url().split('?').next().unwrap_or_default();
            let path = percent_decode_str(path.trim_start_matches('/')).decode_utf8_lossy();
            let path = if path.is_empty() { "index.html" } else { &path };
            let (status, path, body) = match self.site.get(path) {
                Some(body) => (200, path, body),
                None => (
                    404,
                    "404.html",
                    self.site.get("404.html").unwrap_or_default(),
                ),
            };
            let headers = Header::from_bytes("Content-Type", media_type(path))
                .into_iter()
                .collect();
            let response = Response::new(status.into(), headers, body, Some(body.len()), None);
            // A browser may hang up at any time.
            let _ = request.respond(response);
        }
    }
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css",
        "js" | "mjs" => "text/javascript",
        "json" => "application/json",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "woff2" => "font/woff2",
        _ => "application/octet-stream",
    }
}
