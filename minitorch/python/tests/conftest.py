"""Settings for the whole suite."""

import pytest
import torch

# The tensors are tiny, and idle helper threads would only spin.
torch.set_num_threads(1)


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    # It asks which operators the other tests have reached, so it comes last.
    items.sort(key=lambda item: item.path.name == "test_conformance.py")
