//! Finding the code that a chapter's feature guards.

use std::ops::Range;

use anyhow::Result;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Arm, Attribute, Expr, FieldValue, ImplItem, Item, LitStr, Stmt, TraitItem};

/// One `#[cfg(feature = "...")]`.
pub struct Guard {
    pub feature: String,
    pub line: usize,
    pub guarded: Guarded,
}

/// What a feature adds to the code.
#[derive(Clone, PartialEq)]
pub enum Guarded {
    /// An item, which does nothing until some code names it.
    Item,
    /// The statement at these bytes, which an `if` can skip.
    Statement(Range<usize>),
    /// A `let`, an arm or part of an expression, which no switch can take away.
    Other,
}

/// The guards in `text`, which is Rust.
pub fn guards(text: &str) -> Result<Vec<Guard>> {
    let mut finder = Finder {
        entered: Guarded::Item,
        guards: Vec::new(),
    };
    finder.visit_file(&syn::parse_file(text)?);
    Ok(finder.guards)
}

struct Finder {
    /// A node's attributes are visited before its parts, so they belong to what was entered last.
    entered: Guarded,
    guards: Vec<Guard>,
}

impl Visit<'_> for Finder {
    fn visit_attribute(&mut self, attribute: &Attribute) {
        if let Some(feature) = feature_of(attribute) {
            self.guards.push(Guard {
                feature,
                line: attribute.span().start().line,
                guarded: self.entered.clone(),
            });
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        self.entered = match statement {
            Stmt::Local(_) => Guarded::Other,
            _ => Guarded::Statement(statement.span().byte_range()),
        };
        match statement {
            // Not through `self.visit_expr`: the expression's attributes are the statement's.
            Stmt::Expr(expression, _) => visit::visit_expr(self, expression),
            _ => visit::visit_stmt(self, statement),
        }
    }

    fn visit_item(&mut self, item: &Item) {
        self.entered = Guarded::Item;
        visit::visit_item(self, item);
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        self.entered = Guarded::Item;
        visit::visit_impl_item(self, item);
    }

    fn visit_trait_item(&mut self, item: &TraitItem) {
        self.entered = Guarded::Item;
        visit::visit_trait_item(self, item);
    }

    fn visit_expr(&mut self, expression: &Expr) {
        self.entered = Guarded::Other;
        visit::visit_expr(self, expression);
    }

    fn visit_arm(&mut self, arm: &Arm) {
        self.entered = Guarded::Other;
        visit::visit_arm(self, arm);
    }

    fn visit_field_value(&mut self, field: &FieldValue) {
        self.entered = Guarded::Other;
        visit::visit_field_value(self, field);
    }
}

fn feature_of(attribute: &Attribute) -> Option<String> {
    if !attribute.path().is_ident("cfg") {
        return None;
    }
    let mut feature = None;
    let parsed = attribute.parse_nested_meta(|condition| {
        if condition.path.is_ident("feature") {
            feature = Some(condition.value()?.parse::<LitStr>()?.value());
        }
        Ok(())
    });
    parsed.ok().and(feature)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guard_belongs_to_what_follows_it() {
        let source =
            "fn f() { g(); ? let x = 1; match x { ? 1 => [? 2], } ? h(); ? use a; } ? mod b;";
        let text = source.replace('?', "#[cfg(feature = \"a\")]");
        let mut kinds = Vec::new();
        for guard in guards(&text).unwrap() {
            kinds.push(match guard.guarded {
                Guarded::Item => "item",
                Guarded::Statement(_) => "statement",
                Guarded::Other => "other",
            });
        }
        assert_eq!(
            kinds,
            ["other", "other", "other", "statement", "item", "item"]
        );
    }
}
