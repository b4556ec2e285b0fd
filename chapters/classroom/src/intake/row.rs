//! What is known of one student while the uploads are sorted.

use super::owners::Finding;
use super::survey::HandIn;
use crate::class::Member;
use crate::student::{Listing, Student};

pub struct Row<'a> {
    pub member: Member,
    /// What the roster says about their work.
    pub listing: Listing,
    /// Whether they are known only from the download.
    pub is_stranger: bool,
    /// What bears their name, or their group's.
    pub matched: Vec<&'a HandIn>,
    pub ruling: Option<Ruling<'a>>,
}

impl<'a> Row<'a> {
    pub fn uploads(&self) -> &[&'a HandIn] {
        self.ruling
            .as_ref()
            .map_or(&self.matched, |ruling| &ruling.uploads)
    }
}

/// One sender of one hand-in. The owners in its finding are rows.
pub struct Claim<'a> {
    pub hand_in: &'a HandIn,
    pub sender: &'a Student,
    pub finding: Finding,
}

pub struct Ruling<'a> {
    /// Several if the path is a folder of uploads, and none if the download lacks it.
    pub uploads: Vec<&'a HandIn>,
    pub commit: Option<String>,
    /// As the instructor wrote it.
    pub path: String,
}
