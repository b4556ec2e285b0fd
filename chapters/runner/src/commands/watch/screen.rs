//! The terminal in watch mode: a page that scrolls, above a footer that stays.

use std::io::{Write, stdout};

use anyhow::Result;
use console::{style, truncate_str};
use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};

/// Has the terminal to itself, and gives it back when dropped.
pub struct Screen {
    /// The first line of the page that is in view.
    top: usize,
    drawn: Vec<u8>,
}

impl Screen {
    pub fn take() -> Result<Self> {
        // A panic's message would vanish with the alternate screen.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report_panic(panic);
        }));
        terminal::enable_raw_mode()?;
        let screen = Self {
            top: 0,
            drawn: Vec::new(),
        };
        execute!(stdout(), EnterAlternateScreen, Hide)?;
        Ok(screen)
    }

    pub fn scroll(&mut self, lines: isize) {
        self.top = self.top.saturating_add_signed(lines);
    }

    pub fn scroll_to_top(&mut self) {
        self.top = 0;
    }

    /// Makes the next call of [`Self::draw`] paint everything.
    pub fn invalidate(&mut self) {
        self.drawn.clear();
    }

    pub fn draw(&mut self, page: &str, footer: &[String]) -> Result<()> {
        let size = terminal::size()
            .ok()
            .filter(|&(columns, rows)| columns > 0 && rows > 0);
        let (columns, rows) =
            size.map_or((80, 24), |(columns, rows)| (columns.into(), rows.into()));
        let room = usize::saturating_sub(rows, footer.len() + 1);
        let page = page.replace('\t', "    ");
        let lines = textwrap::wrap(&page, columns);
        self.top = self.top.min(lines.len().saturating_sub(room));
        let bottom = lines.len().min(self.top + room);

        let mut frame = Vec::new();
        queue!(frame, MoveTo(0, 0), Clear(ClearType::FromCursorDown))?;
        for line in &lines[self.top..bottom] {
            queue!(frame, Print(line), Print("\r\n"))?;
        }
        // A wrapped line's colour may end out of view.
        queue!(frame, ResetColor)?;
        let more = if bottom < lines.len() {
            "↓ more below; scroll with the arrow keys"
        } else {
            ""
        };
        let more = style(more).yellow().to_string();
        for (line, row) in [&more].into_iter().chain(footer).zip(room..) {
            let row = u16::try_from(row)?;
            queue!(
                frame,
                MoveTo(0, row),
                Print(truncate_str(line, columns - 1, ""))
            )?;
        }
        if frame != self.drawn {
            stdout().write_all(&frame)?;
            stdout().flush()?;
            self.drawn = frame;
        }
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    // These fail only if the terminal is gone.
    let _ = execute!(stdout(), Show, LeaveAlternateScreen);
    let _ = terminal::disable_raw_mode();
}
