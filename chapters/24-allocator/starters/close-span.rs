// This leaves the span open. It does not panic, because it runs inside a guard's `drop`.
let _ignored = position;
