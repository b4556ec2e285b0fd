//! Reading a table as a service exports it or a spreadsheet saves it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::StringRecord;

const MAX_MIB: u64 = 8;
/// How far down the headings may be, below titles and blank rows.
pub const MAX_TITLE_ROWS: usize = 20;
/// On a tie the last wins, so a table of one column keeps the comma in `Lovelace, Ada`.
const DELIMITERS: [u8; 4] = *b",;|\t";
/// How .xlsx, .ods and .numbers files begin, and how .xls files do.
const WORKBOOK_SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];
const SAVE_AS_CSV: &str = "In your spreadsheet, save it as \"CSV UTF-8\".";

pub struct Table {
    pub headings: StringRecord,
    pub rows: Vec<StringRecord>,
}

/// Takes for the headings the row of which `known` recognises the most cells. Returns `None` if it
/// recognises none.
pub fn read(path: &Path, known: impl Fn(&StringRecord) -> usize) -> Result<Option<Table>> {
    let text = text(path)?;
    let mut readings = Vec::new();
    for delimiter in DELIMITERS {
        let rows = rows(&text, delimiter)?;
        let candidates = rows.iter().take(MAX_TITLE_ROWS).map(&known).enumerate();
        if let Some((index, count @ 1..)) = candidates.rev().max_by_key(|&(_, count)| count) {
            readings.push((count, Table::headed_at(index, rows)));
        }
    }
    Ok(readings
        .into_iter()
        .max_by_key(|&(count, _)| count)
        .map(|(_, table)| table))
}

/// Takes for the headings, which may be in any language, the row above the first that `is_data`.
pub fn read_by_shape(
    path: &Path,
    is_data: impl Fn(&StringRecord) -> bool,
) -> Result<Option<Table>> {
    let text = text(path)?;
    for delimiter in DELIMITERS {
        let rows = rows(&text, delimiter)?;
        let first = rows
            .iter()
            .take(MAX_TITLE_ROWS + 1)
            .position(&is_data)
            .unwrap_or(0);
        if let Some(index) = rows[..first].iter().rposition(has_words) {
            return Ok(Some(Table::headed_at(index, rows)));
        }
    }
    Ok(None)
}

impl Table {
    fn headed_at(index: usize, mut rows: Vec<StringRecord>) -> Self {
        let headings = rows[index].clone();
        rows.drain(..index);
        rows.retain(|row| *row != headings && has_words(row));
        Self { headings, rows }
    }
}

fn has_words(row: &StringRecord) -> bool {
    row.as_slice().contains(char::is_alphanumeric)
}

fn text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take((MAX_MIB << 20) + 1)
        .read_to_end(&mut bytes)?;
    ensure!(
        !WORKBOOK_SIGNATURES
            .iter()
            .any(|signature| bytes.starts_with(signature)),
        "it is a workbook, such as an .xlsx file, and not a CSV file. {SAVE_AS_CSV}"
    );
    ensure!(
        bytes.len() as u64 <= MAX_MIB << 20,
        "it is larger than {MAX_MIB} MiB. Keep only the columns that are needed."
    );
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    // A byte order mark overrules the guess.
    let (text, _, is_malformed) = detector.guess(None, Utf8Detection::Allow).decode(&bytes);
    ensure!(
        !is_malformed && !text.contains('\0'),
        "it cannot be read as text. {SAVE_AS_CSV}"
    );
    Ok(text.into_owned())
}

/// The line of its file that `row` begins on.
pub fn line(row: &StringRecord) -> u64 {
    row.position().map_or(0, csv::Position::line)
}

fn rows(text: &str, delimiter: u8) -> csv::Result<Vec<StringRecord>> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All);
    reader.from_reader(text.as_bytes()).into_records().collect()
}
