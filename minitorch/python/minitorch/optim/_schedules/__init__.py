"""The classes of `optim.lr_scheduler`."""
