"""What the process that `forked.py` forks from does once, so that no daemon or command has to."""

import gc
import importlib
import pkgutil
from contextlib import suppress

from pydantic import BaseModel

import controller

for module in pkgutil.walk_packages(controller.__path__, "controller."):
    # NumPy starts threads, which a fork would lose.
    if "odds" not in module.name:
        with suppress(ModuleNotFoundError):
            importlib.import_module(module.name)


def _build_schemas(model):
    for each in model.__subclasses__():
        if each.__module__.startswith("controller."):
            each.model_rebuild(raise_errors=False)
        _build_schemas(each)


_build_schemas(BaseModel)
gc.freeze()
