//! Adding the spans up, operator by operator.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use super::{Profile, Span};

/// Returns each span's own cost: its cost, less the costs of its children, and at least 0.
///
/// Each of `spans` is a depth and a cost that includes its children's, in the order in which they
/// began. A span's children are those after it that are one deeper, up to the next that is no
/// deeper than itself. There may be a million spans, so visit each only once or twice.
pub fn self_costs(spans: &[(usize, u64)]) -> Vec<u64> {
    // exercise: allocator/self-time
    let mut own: Vec<u64> = Vec::with_capacity(spans.len());
    let mut open: Vec<usize> = Vec::new();
    for (position, &(depth, cost)) in spans.iter().enumerate() {
        open.truncate(depth);
        if let Some(&parent) = open.last() {
            own[parent] = own[parent].saturating_sub(cost);
        }
        open.push(position);
        own.push(cost);
    }
    own
    // end exercise
}

/// All the spans of one name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Row {
    /// The operator's full name, or the label.
    pub name: String,
    /// How many there are.
    pub calls: usize,
    /// The host's time in them, with the calls that they made.
    pub total: Duration,
    /// The host's time in them, without those calls.
    pub self_host: Duration,
    /// A GPU's time, without those calls.
    pub self_gpu: Duration,
    /// The blocks that they got from the system, without those calls.
    pub self_misses: u64,
}

impl Profile {
    /// Returns a row for each name, the most costly first: by time on a GPU, then on the host.
    ///
    /// A row adds up all the spans of its name. Its three `self_` fields come from [`self_costs`],
    /// with times in nanoseconds. A span with no `on_gpu` took no time on a GPU. The rows are
    /// ordered by `self_gpu`, then by `self_host`, and rows that are equal in both by name.
    pub fn rows(&self) -> Vec<Row> {
        // exercise: allocator/rows
        let own = |cost: fn(&Span) -> u64| {
            let spans = self.spans.iter();
            let costs: Vec<_> = spans.map(|span| (span.depth, cost(span))).collect();
            self_costs(&costs)
        };
        let host = own(|span| span.on_host.duration.as_nanos() as u64);
        let gpu = own(|span| span.on_gpu.unwrap_or_default().duration.as_nanos() as u64);
        let misses = own(|span| span.misses);

        let mut rows = BTreeMap::new();
        for (i, Span { name, on_host, .. }) in self.spans.iter().enumerate() {
            let row = rows.entry(name).or_insert_with(|| Row {
                name: name.clone(),
                ..Row::default()
            });
            row.calls += 1;
            row.total += on_host.duration;
            row.self_host += Duration::from_nanos(host[i]);
            row.self_gpu += Duration::from_nanos(gpu[i]);
            row.self_misses += misses[i];
        }
        let mut rows: Vec<_> = rows.into_values().collect();
        rows.sort_by_key(|row| Reverse((row.self_gpu, row.self_host)));
        rows
        // end exercise
    }
}

/// A precision, as in `{profile:.10}`, limits the number of rows.
impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = self.rows();
        rows.truncate(f.precision().unwrap_or(usize::MAX));
        let lengths = rows.iter().map(|row| row.name.chars().count());
        let width = lengths.fold("Name".len(), usize::max);
        let has_gpu = self.spans.iter().any(|span| span.on_gpu.is_some());
        let micros = |time: Duration| time.as_secs_f64() * 1e6;

        write!(f, "{:width$} {:>6}", "Name", "Calls")?;
        write!(f, " {:>12} {:>12}", "Total µs", "Self µs")?;
        if has_gpu {
            write!(f, " {:>12}", "Self GPU µs")?;
        }
        writeln!(f, " {:>7}", "Misses")?;
        for row in &rows {
            write!(f, "{:width$} {:>6}", row.name, row.calls)?;
            write!(f, " {:>12.1}", micros(row.total))?;
            write!(f, " {:>12.1}", micros(row.self_host))?;
            if has_gpu {
                write!(f, " {:>12.1}", micros(row.self_gpu))?;
            }
            writeln!(f, " {:>7}", row.self_misses)?;
        }
        Ok(())
    }
}
