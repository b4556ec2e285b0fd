"""The parts of a `DataLoader`."""

from . import collate as collate
from . import worker as worker
