// Nothing is registered yet.
let _ = ops;
