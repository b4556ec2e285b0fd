//! The headings of a roster's columns.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::student::plain_words;

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Column {
    Name,
    FirstName,
    LastName,
    LmsId,
    SisId,
    Login,
    GitHub,
    Email,
    Section,
    Group,
    Repository,
    Status,
    Lateness,
    HandedIn,
}

impl Column {
    pub fn tells_who(self) -> bool {
        use Column::*;
        matches!(
            self,
            Name | FirstName | LastName | LmsId | SisId | Login | GitHub | Email
        )
    }
}

/// Where a roster has two headings for one column, the earlier wins.
const HEADINGS: [(Column, &str); 14] = [
    (
        Column::Name,
        "full name, student name, student, name, vollständiger Name, nom complet, \
         nombre completo, nome completo, volledige naam, naam, nom, 姓名, 氏名",
    ),
    (
        Column::FirstName,
        "first name, given name, forename, first, Vorname, prénom, nombre, nome, voornaam, имя",
    ),
    (
        Column::LastName,
        "last name, surname, family name, last, Nachname, nom de famille, apellidos, apellido, \
         cognome, sobrenome, apelido, achternaam, фамилия",
    ),
    (
        Column::LmsId,
        "canvas user id, id, identifier, roster identifier, canvas id, user id",
    ),
    (
        Column::SisId,
        "sis user id, sid, id number, student id, student number, Matrikelnummer, ID-Nummer, \
         numéro d'identification, número de ID",
    ),
    (
        Column::Login,
        "sis login id, login, login id, username, netid, Anmeldename, nom d'utilisateur, \
         nombre de usuario",
    ),
    (Column::GitHub, "github username, github login, github"),
    (Column::Email, "email, email address, mail, E-Mail-Adresse"),
    (Column::Section, "section, sections"),
    (
        Column::Group,
        "team, team name, project group, group name, group, groups, Gruppe, Gruppen, groupe, \
         groupes, grupo, grupos, gruppo, gruppi, groep, groepen, grupa, grupp, grup, skupina, \
         группа, グループ, 小组",
    ),
    (Column::Repository, "student repository name"),
    (Column::Status, "status, statut, estado, stato, статус"),
    (Column::Lateness, "lateness (H:M:S), lateness"),
    (
        Column::HandedIn,
        "submission time, submitted at, handed in at, handed in, hand-in time",
    ),
];

/// The column that `heading` names, and its place among that column's headings.
pub fn recognise(heading: &str) -> Option<(Column, usize)> {
    static KNOWN: LazyLock<HashMap<String, (Column, usize)>> = LazyLock::new(|| {
        let mut known = HashMap::new();
        for (column, headings) in HEADINGS {
            for (rank, heading) in headings.split(',').enumerate() {
                known.insert(plain_words(heading).concat(), (column, rank));
            }
        }
        known
    });
    KNOWN.get(&plain_words(heading).concat()).copied()
}
