// Nothing is copied back yet.
let _ = &self.storages;
Ok(())
