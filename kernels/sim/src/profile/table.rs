//! A profile as a table for the terminal.

use std::fmt;

use super::{Counts, Profile, Space};

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{:18}{:>10}{:>12}{:>10}{:>13}{:>16}",
            "", "requests", "bytes", "sectors", "per request", "bank conflicts"
        )?;
        for it in &self.lines {
            write!(f, "{}: {}\n{}", it.line, it.line.text, Rows(it.counts))?;
        }
        write!(f, "total\n{}", Rows(self.total))
    }
}

/// A row for each count that is not zero.
struct Rows(Counts);

impl fmt::Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (space, operation) in Counts::kinds() {
            let traffic = self.0.traffic(space, operation);
            if traffic.requests == 0 {
                continue;
            }
            write!(
                f,
                "  {:16}{:>10}{:>12}",
                format!("{space} {operation}s"),
                traffic.requests,
                traffic.bytes
            )?;
            match space {
                Space::Global => writeln!(
                    f,
                    "{:>10}{:>13.1}",
                    traffic.sectors,
                    traffic.sectors_per_request()
                )?,
                Space::Shared => writeln!(f, "{:>39}", traffic.bank_conflicts)?,
            }
        }
        let Counts {
            divergent_branches,
            barriers,
            shuffles,
            matrix_products,
            ..
        } = self.0;
        let others = [
            ("divergent branches", divergent_branches),
            ("barriers", barriers),
            ("shuffles", shuffles),
            ("matrix products", matrix_products),
            ("  during a copy", self.0.overlapped_products),
        ];
        others
            .iter()
            .filter(|(_, count)| *count > 0)
            .try_for_each(|(name, count)| writeln!(f, "  {name:18}{count:>8}"))
    }
}
