//! Finding a model's files in a folder, in Hugging Face's cache, or on its hub.
//!
//! The cache is hf-hub's, so Python's libraries share it. The requests are our own, because
//! hf-hub's small client ignores the system's certificates, which many campuses' proxies need.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};
use hf_hub::{Cache, CacheRepo};
use indicatif::{ProgressBar, ProgressStyle};
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

const PATIENCE: Duration = Duration::from_secs(60);

/// Returns a folder that holds `files` of `model`, which is a folder or a name on the hub.
pub fn folder(model: &str, files: &[&str]) -> Result<PathBuf> {
    if Path::new(model).is_dir() {
        return Ok(model.into());
    }
    let is_word = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
    };
    ensure!(
        model.split('/').all(is_word) && model.split('/').count() <= 2,
        "there is no folder {model:?}, and it is not a name like distilbert/distilgpt2."
    );

    let url = env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
    let cache =
        env::var_os("HF_HUB_CACHE").map_or_else(Cache::from_env, |it| Cache::new(it.into()));
    Hub {
        url,
        cache,
        agent: agent(),
        patience: PATIENCE,
    }
    .folder(model, files)
}

pub(crate) struct Hub {
    pub url: String,
    pub cache: Cache,
    pub agent: Agent,
    /// How long a download may go without a byte.
    pub patience: Duration,
}

impl Hub {
    pub fn folder(&self, model: &str, files: &[&str]) -> Result<PathBuf> {
        let cache = self.cache.model(model.to_owned());
        let mut path = PathBuf::new();
        for file in files {
            path = cache
                .get(file)
                .map_or_else(|| download(self, &cache, model, file), Ok)?;
        }
        path.pop();
        Ok(path)
    }
}

fn download(hub: &Hub, cache: &CacheRepo, model: &str, file: &str) -> Result<PathBuf> {
    let Hub {
        url: hub,
        agent,
        patience,
        ..
    } = hub;
    let url = |revision: &str| format!("{hub}/{model}/resolve/{revision}/{file}");
    let explain = |error| match error {
        ureq::Error::StatusCode(401 | 403 | 404) => anyhow::anyhow!(
            "{model} is not a folder, and {hub} has no public {file} for it.\n\
             Check the name, or try distilbert/distilgpt2."
        ),
        error => anyhow::anyhow!(
            "{file} of {model} is not in the cache, and {hub} cannot be reached: {error}.\n\
             Connect and try again, or copy the model's folder here and pass that to --model."
        ),
    };

    // All of a model's files come from the commit of its first, so that they belong together.
    let snapshot = cache
        .get("config.json")
        .and_then(|it| Some(it.parent()?.file_name()?.to_owned()));
    let commit = match snapshot {
        Some(commit) => commit.to_string_lossy().into_owned(),
        None => {
            let request = agent.head(url("main")).config().max_redirects(0).build();
            let response = request.call().map_err(explain)?;
            match response
                .headers()
                .get("x-repo-commit")
                .map(|it| it.to_str())
            {
                Some(Ok(commit)) if commit.bytes().all(|it| it.is_ascii_hexdigit()) => {
                    commit.into()
                }
                _ => {
                    bail!("{hub} names no commit for {model}. Give its full name, as OWNER/MODEL.")
                }
            }
        }
    };

    let body = agent.get(url(&commit)).call().map_err(explain)?.into_body();
    let path = cache.pointer_path(&commit).join(file);
    let saved = save(body, &path, file, *patience);
    saved
        .and_then(|()| Ok(cache.create_ref(&commit)?))
        .with_context(|| {
            format!(
                "the download to {} stopped. Check the network and the disk, and try again",
                path.display()
            )
        })?;
    Ok(path)
}

/// A file that is cut short never gets its real name.
fn save(body: ureq::Body, path: &Path, label: &str, patience: Duration) -> Result<()> {
    let size = body.content_length().unwrap_or(0);
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes} {eta}")?;
    let bar = ProgressBar::new(size)
        .with_style(style)
        .with_message(label.to_owned());
    if bar.is_hidden() {
        eprintln!("Downloading {label} ({})", indicatif::HumanBytes(size));
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // A second download into this folder waits here, and may then find its file done.
    let turn = File::create(folder.join(".lock"))?;
    let _unless_the_system_has_no_locks = turn.lock();
    if !path.exists() {
        // The name is fixed, so that the next download reuses what an interrupted one leaves.
        let draft = tempfile::Builder::new()
            .prefix(".partial")
            .rand_bytes(0)
            .make_in(folder, |path| File::create(path))?;
        copy_unless_stalled(body.into_reader(), bar.wrap_write(&draft), patience)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
    }
    bar.finish();
    Ok(())
}

/// ureq can limit only a whole body's time, and no such limit suits both a slow link and a dead one.
fn copy_unless_stalled(
    mut from: impl Read + Send + 'static,
    mut to: impl Write,
    patience: Duration,
) -> Result<()> {
    let (sender, pieces) = mpsc::sync_channel(16);
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while sender
            .send(from.read(&mut buffer).map(|count| buffer[..count].to_vec()))
            .is_ok()
        {}
    });
    loop {
        let Ok(piece) = pieces.recv_timeout(patience) else {
            bail!("nothing arrived for {patience:?}");
        };
        match piece?.as_slice() {
            [] => return Ok(()),
            bytes => to.write_all(bytes)?,
        }
    }
}

#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds far sooner, and these files are public"
)]
fn agent() -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    let config = Agent::config_builder().tls_config(tls.build());
    config
        .timeout_connect(Some(PATIENCE))
        .timeout_recv_response(Some(PATIENCE))
        .build()
        .into()
}
