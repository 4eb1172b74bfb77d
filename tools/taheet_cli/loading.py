"""Importing a command or a service, which is most of the time that a pod takes to start."""

import gc
import importlib
from types import ModuleType


def load(name: str) -> ModuleType:
    """What an import makes lives for ever, so the collector does not search it: now, later or at exit."""
    gc.disable()
    try:
        return importlib.import_module(name)
    finally:
        gc.freeze()
        gc.enable()
