//! Chapter 1: memory, and who frees it.

mod counting;
mod my_test;
mod system;

mod allocate;
mod block;
mod bounds;
mod extend;
mod first_test;
mod free;
mod release;
mod reserve;
mod round_up;
mod scope_guard;
mod share;
mod together;

use counting::Counting;
use exercises::case;
use minitorch::storage::*;
use minitorch::{Device, ErrorKind, ScopeGuard};
