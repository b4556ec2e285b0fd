//! What watch mode shows, and how it answers saves and keys.

use std::sync::Arc;
use std::thread::{Scope, ScopedJoinHandle};

use anyhow::Result;
use console::style;
use crossterm::event::KeyCode;
use minitorch_coursework::book;
use minitorch_coursework::course::Chapter;
use minitorch_coursework::verdict::{Monitor, Verdict, recap, report};
use minitorch_coursework::workspace::Workspace;

use super::saves::Saves;
use super::screen::Screen;
use super::shelf::Shelf;
use crate::commands::{check, hint, sim, status};

const KEYS: &str = "h hint   l list   b book   r rerun   p/n previous/next chapter   q quit";
const PAGE_LINES: isize = 10;

pub struct Session<'scope, 'a> {
    scope: &'scope Scope<'scope, 'a>,
    workspace: Workspace<'a>,
    screen: Screen,
    saves: Saves<'a>,
    shelf: Shelf,
    /// The chapter being watched, and the last one unlocked.
    chapter: &'a Chapter,
    current: &'a Chapter,
    job: Option<Job<'scope, 'a>>,
    /// Whether a check is to start as soon as none is running.
    due: bool,
    verdict: Option<Verdict<'a>>,
    /// Stands above everything for as long as a change is half done.
    interruption: Option<String>,
    /// Stands above the report until the next save.
    news: String,
    report: String,
    /// A hint or the list, shown in place of the report until the next save.
    overlay: Option<String>,
}

/// A verdict, with the counts of the rung that has just passed, if one has.
struct Checked<'a> {
    verdict: Verdict<'a>,
    counts: Option<String>,
}

/// A check running in the background.
struct Job<'scope, 'a> {
    thread: ScopedJoinHandle<'scope, Result<Checked<'a>>>,
    monitor: Arc<Monitor>,
}

impl<'scope, 'a> Session<'scope, 'a> {
    pub fn begin(
        scope: &'scope Scope<'scope, 'a>,
        workspace: Workspace<'a>,
        news: String,
    ) -> Result<Self> {
        let current = workspace.current()?;
        Ok(Self {
            scope,
            workspace,
            screen: Screen::take()?,
            saves: Saves::watch(workspace.root),
            shelf: Shelf::default(),
            chapter: current,
            current,
            job: None,
            due: true,
            verdict: None,
            interruption: None,
            news,
            report: waiting(current),
            overlay: None,
        })
    }

    /// Catches up with the files and the running check, and redraws.
    pub fn tick(&mut self) -> Result<()> {
        if let Some(job) = self.job.take_if(|job| job.thread.is_finished()) {
            self.receive(job.thread.join().expect("a check does not panic"));
        }
        // A running check may itself be unlocking a chapter, which is no save of the learner's.
        if self.saves.changed() && !self.is_being_unlocked() {
            self.news.clear();
            self.rerun();
        }
        if self.due && self.job.is_none() {
            self.start()?;
        }

        let reading = format!(
            "Read  {}: {}",
            book::title(self.chapter),
            self.shelf.update(self.chapter)
        );
        let page = match &self.overlay {
            Some(overlay) => format!("{overlay}\n\n{}", style("Press Enter to go back.").dim()),
            None => format!("{}\n\n{}", self.news, self.report),
        };
        let page = match &self.interruption {
            Some(notice) => {
                format!(
                    "{}\n\n{}",
                    style(notice).yellow(),
                    page.trim_start_matches('\n')
                )
            }
            None => page,
        };
        let activity = match &self.job {
            Some(job) => style(job.monitor.message()).yellow(),
            None => style("Waiting for you to save.".to_owned()).dim(),
        };
        let footer = [
            reading,
            activity.to_string(),
            style(KEYS).bold().to_string(),
        ];
        self.screen.draw(page.trim_start_matches('\n'), &footer)
    }

    pub fn press(&mut self, key: KeyCode) {
        let course = self.workspace.course;
        match key {
            KeyCode::Char('h') => self.show(Some(self.hint())),
            KeyCode::Char('l') => self.show(Some(status::list(self.workspace, self.chapter))),
            KeyCode::Char('b') => self.shelf.request(course, self.chapter),
            KeyCode::Char('r') => self.rerun(),
            KeyCode::Char('p') => self.turn_to(course.before(self.chapter).last()),
            KeyCode::Char('n') => match course.after(self.chapter) {
                Some(next) => match self.workspace.chapter(Some(&next.id)) {
                    Ok(next) => self.turn_to(Some(next)),
                    Err(locked) => self.show(Some(Ok(locked.to_string()))),
                },
                None => self.show(Some(Ok("This is the last chapter.".to_owned()))),
            },
            KeyCode::Enter | KeyCode::Esc => self.show(None),
            KeyCode::Up => self.screen.scroll(-1),
            KeyCode::Down => self.screen.scroll(1),
            KeyCode::PageUp => self.screen.scroll(-PAGE_LINES),
            KeyCode::PageDown => self.screen.scroll(PAGE_LINES),
            _ => {}
        }
    }

    pub fn resized(&mut self) {
        self.screen.invalidate();
    }

    fn is_being_unlocked(&self) -> bool {
        self.job.is_some()
            && self
                .workspace
                .current()
                .is_ok_and(|it| it.id != self.current.id)
    }

    fn rerun(&mut self) {
        self.due = true;
        self.show(None);
        if let Some(job) = &self.job {
            job.monitor.supersede();
        }
    }

    fn turn_to(&mut self, chapter: Option<&'a Chapter>) {
        if let Some(chapter) = chapter {
            (self.chapter, self.verdict, self.report) = (chapter, None, waiting(chapter));
            self.news.clear();
            self.rerun();
        }
    }

    /// Turns to the last chapter unlocked, if a pass, another command or an edit has changed it.
    fn follow_progress(&mut self) -> bool {
        let moved = self
            .workspace
            .current()
            .ok()
            .filter(|it| it.id != self.current.id);
        self.current = moved.unwrap_or(self.current);
        self.turn_to(moved);
        moved.is_some()
    }

    fn start(&mut self) -> Result<()> {
        self.interruption = self.workspace.interruption_notice();
        self.saves.look();
        self.follow_progress();
        self.due = false;
        let (workspace, chapter) = (self.workspace, self.chapter);
        let monitor = Arc::new(Monitor::hidden()?);
        let shared = Arc::clone(&monitor);
        let thread = self.scope.spawn(move || {
            let verdict = check::check(workspace, chapter, &shared)?;
            let counts = sim::comparison(workspace, &verdict, &shared);
            Ok(Checked { verdict, counts })
        });
        self.job = Some(Job { thread, monitor });
        Ok(())
    }

    fn receive(&mut self, outcome: Result<Checked<'a>>) {
        let counts = outcome.as_ref().ok().and_then(|it| it.counts.as_ref());
        let counts = counts.map_or(String::new(), |it| format!("\n\n{it}"));
        let outcome = outcome.map(|it| it.verdict);
        if self.follow_progress() {
            self.saves.look();
            if let Some(passed) = outcome.ok().filter(Verdict::passed) {
                self.news = recap::success(self.workspace, &passed) + &counts;
                if passed.parts.iter().any(|part| !part.is_done()) {
                    self.news += "\n\nPress p to go back to its optional exercises.";
                }
            }
        } else if !self.due {
            let report =
                outcome.and_then(|it| report::render(self.workspace, self.verdict.insert(it)));
            self.report =
                report.unwrap_or_else(|error| format!("{} {error:#}", style("error:").red()));
            self.report += &counts;
        }
    }

    fn hint(&self) -> Result<String> {
        let subject = match &self.verdict {
            Some(verdict) => hint::subject(self.workspace, verdict),
            None => hint::guess(self.workspace, self.chapter),
        };
        hint::next(self.workspace, subject)
    }

    fn show(&mut self, overlay: Option<Result<String>>) {
        self.overlay = overlay.map(|text| text.unwrap_or_else(|error| format!("{error:#}")));
        self.screen.scroll_to_top();
    }
}

fn waiting(chapter: &Chapter) -> String {
    let note = "Checking. A chapter's first build is its slowest: a good time to open the book.";
    format!("{}\n\n{note}", report::heading(chapter))
}

impl Drop for Session<'_, '_> {
    fn drop(&mut self) {
        if let Some(job) = &self.job {
            job.monitor.cancel();
        }
    }
}
