//! Putting back the Rust items and imports that a learner added, where a merge by lines lost them.

use std::collections::BTreeMap;

use syn::spanned::Spanned;
use syn::{Ident, ImplItem, Item, UseTree};

use crate::course::without_spacing;

/// `merged`, followed by each item that `yours` has and neither `old` nor `merged` does.
pub fn restored(old: &str, yours: &str, merged: &str) -> String {
    let mut text = merged.to_owned();
    let (Some(old), Some(yours), Some(merged)) = (items(old), items(yours), items(merged)) else {
        return text;
    };
    for (name, source) in yours {
        if !old.contains_key(&name) && !merged.contains_key(&name) {
            text += &format!("\n{source}\n");
        }
    }
    text
}

/// By the name that it defines, source that can stand alone at the end of a file.
type Items = BTreeMap<String, String>;

/// Returns `None` if `text` is not Rust.
fn items(text: &str) -> Option<Items> {
    let source = |node: &dyn Spanned| &text[node.span().byte_range()];
    let mut items = Items::new();
    for item in &syn::parse_file(text).ok()?.items {
        match item {
            Item::Use(import) => add_imports(&import.tree, "", &mut items),
            Item::Impl(block) => {
                let start = block.impl_token.span.byte_range().start;
                let header = &text[start..block.brace_token.span.open().byte_range().start];
                if block.trait_.is_some() {
                    items.insert(without_spacing(header), source(item).to_owned());
                    continue;
                }
                for member in &block.items {
                    let name = match member {
                        ImplItem::Fn(method) => &method.sig.ident,
                        ImplItem::Const(constant) => &constant.ident,
                        _ => continue,
                    };
                    let alone = format!("{header}{{\n    {}\n}}", source(member));
                    items.insert(format!("{}::{name}", source(&block.self_ty)), alone);
                }
            }
            _ => items.extend(name_of(item).map(|it| (it.to_string(), source(item).to_owned()))),
        }
    }
    Some(items)
}

fn name_of(item: &Item) -> Option<&Ident> {
    match item {
        Item::Const(it) => Some(&it.ident),
        Item::Enum(it) => Some(&it.ident),
        Item::Fn(it) => Some(&it.sig.ident),
        Item::Mod(it) => Some(&it.ident),
        Item::Static(it) => Some(&it.ident),
        Item::Struct(it) => Some(&it.ident),
        Item::Trait(it) => Some(&it.ident),
        Item::Type(it) => Some(&it.ident),
        _ => None,
    }
}

/// Adds a `use` line for each name in `tree`, which comes after `path`.
fn add_imports(tree: &UseTree, path: &str, items: &mut Items) {
    let (name, ending) = match tree {
        UseTree::Path(step) => {
            return add_imports(&step.tree, &format!("{path}{}::", step.ident), items);
        }
        UseTree::Group(group) => {
            for tree in &group.items {
                add_imports(tree, path, items);
            }
            return;
        }
        UseTree::Name(it) if it.ident == "self" => {
            let module = path.rsplit("::").nth(1).unwrap_or_default();
            (module.to_owned(), "{self}".to_owned())
        }
        UseTree::Name(it) => (it.ident.to_string(), it.ident.to_string()),
        UseTree::Rename(it) => (
            it.rename.to_string(),
            format!("{} as {}", it.ident, it.rename),
        ),
        UseTree::Glob(_) => (format!("{path}*"), "*".to_owned()),
    };
    items.insert(name, format!("use {path}{ending};"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_learner_added_and_the_merge_lost_comes_back() {
        let old = "use a::{B, Gone}; fn gone() {} impl T { fn f() {} }";
        let yours = "use a::{B, C, Gone, d::{self, E}}; fn gone() {} fn kept() {}
                     impl T { fn f() {} fn g() {} }\n/// Mine.\nfn lost() {}";
        let merged = "use z::{B, E}; fn kept() {} impl T { fn f() {} }\n";
        let added = "\nuse a::C;\n\nimpl T {\n    fn g() {}\n}\n\nuse a::d::{self};\n\
                     \n/// Mine.\nfn lost() {}\n";
        assert_eq!(restored(old, yours, merged), format!("{merged}{added}"));
    }
}
