//! Noticing that the learner has saved.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use minitorch_coursework::course::Tree;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// An editor saves in several steps, so wait for this much quiet.
const DEBOUNCE: Duration = Duration::from_millis(50);
/// Network drives, and Windows drives seen from WSL, send no events. So look this often anyway.
const POLL: Duration = Duration::from_secs(2);

pub struct Saves<'a> {
    root: &'a Path,
    seen: Tree,
    /// When to look at the files next.
    due: Arc<Mutex<Instant>>,
    _watcher: Option<RecommendedWatcher>,
}

impl<'a> Saves<'a> {
    pub fn watch(root: &'a Path) -> Self {
        let due = Arc::new(Mutex::new(Instant::now() + POLL));
        let shared = due.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if let (Ok(event), Ok(mut due)) = (event, shared.lock())
                && !event.kind.is_access()
            {
                *due = Instant::now() + DEBOUNCE;
            }
        });
        let watcher = watcher.ok().map(|mut watcher| {
            for folder in ["exercises", "minitorch", "kernels"] {
                // Polling covers a folder that cannot be watched.
                let _ = watcher.watch(&root.join(folder), RecursiveMode::Recursive);
            }
            watcher
        });
        let mut saves = Self {
            root,
            seen: Tree::default(),
            due,
            _watcher: watcher,
        };
        saves.look();
        saves
    }

    /// Whether any source differs from when this last returned `true`. Cheap to call often.
    pub fn changed(&mut self) -> bool {
        match self.due.lock() {
            Ok(mut due) if *due <= Instant::now() => *due = Instant::now() + POLL,
            _ => return false,
        }
        self.look()
    }

    /// Takes the files as they are now as seen, and returns whether they had changed.
    pub fn look(&mut self) -> bool {
        // A file may vanish in the middle of a save; the event of its return brings us back.
        let Ok(now) = Tree::read(self.root) else {
            return false;
        };
        std::mem::replace(&mut self.seen, now) != self.seen
    }
}
