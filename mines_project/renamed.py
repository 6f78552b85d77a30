"""Python names that a release offered and that have since moved. Each still works, and warns."""

import sys
import warnings
from dataclasses import dataclass
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

# An old module maps to the module that now has its contents, and `module:name` to one object.
RENAMED = {
    "mines_project.audit.admin.acts": "mines_project.backoffice.actions",
    "mines_project.audit.admin.acts:ActRefused": "mines_project.backoffice.actions:ActionRefused",
    "mines_project.audit.admin.cells": "mines_project.backoffice.columns",
    "mines_project.audit.admin.dashboard": "mines_project.backoffice.dashboard",
    "mines_project.audit.admin.filters": "mines_project.backoffice.filters",
    "mines_project.audit.admin.ledger_time": "mines_project.backoffice.ledger_time",
    "mines_project.audit.admin.paging": "mines_project.lib.paging",
    "mines_project.audit.admin.roles": "mines_project.backoffice.roles",
    "mines_project.audit.admin.search": "mines_project.backoffice.search",
    "mines_project.audit.admin.seed_pairs": "mines_project.backoffice.seed_pairs",
    "mines_project.audit.checkpoints:compare_with_checkpoint": "mines_project.audit.evidence:compare_with_checkpoint",
    "mines_project.audit.jobs": "mines_project.operations.jobs",
    "mines_project.audit.models:JobClock": "mines_project.operations.models:JobClock",
    "mines_project.audit.reports": "mines_project.audit.run_output",
    "mines_project.audit.tasks": "mines_project.operations.tasks",
    "mines_project.datafolder": "mines_project.lib.datafolder",
    "mines_project.operations.models:ServerKey": "mines_project.statements.models:ServerKey",
    "mines_project.operations.server_keys": "mines_project.statements.server_keys",
    "mines_project.pages.context": "mines_project.context",
    "mines_project.pages.fairness": "rounds.pages.fairness",
    "mines_project.pages.landing": "mines_project.landing.views",
    "mines_project.pages.play": "rounds.pages.play",
    "mines_project.pages.state": "rounds.pages.state",
    "mines_project.pages.state:standing": "rounds.pages.state:player_state",
    "mines_project.statements.extension": "mines_project.statements.continuity",
    "mines_project.statements.remarks": "mines_project.statements.caveats",
    "mines_project.statements.remarks:Remarks": "mines_project.statements.caveats:Caveats",
    "rounds.api.inputs": "mines_project.lib.api.inputs",
    "rounds.fortune": "rounds.results",
    "rounds.fortune:Fortune": "rounds.results:Results",
    "rounds.management.offline:progress_bar": "mines_project.lib.progress:progress_bar",
    "rounds.replay:Replay": "rounds.replay:RoundReplay",
    "rounds.standings": "mines_project.accounts.leaderboard",
    "rounds.standings:Standing": "mines_project.accounts.leaderboard:LeaderboardRow",
    "wallets.api.pagination": "mines_project.lib.api.pagination",
    "wallets.charts": "mines_project.lib.charts",
    "wallets.pages.paging": "mines_project.lib.paging",
    "wallets.pages.paging:Page": "mines_project.lib.paging:SequencePage",
    "wallets.pages.paging:REACH": "mines_project.lib.paging:WINDOW",
    "wallets.replay:Replay": "wallets.replay:LedgerReplay",
    "wallets.replay:shown": "mines_project.lib.text:shown",
    "wallets.rules:timestamp": "mines_project.lib.text:timestamp",
    "wallets.spreadsheet": "mines_project.lib.spreadsheet",
    "wallets.triggers": "mines_project.lib.triggers",
}
# By the module that has the class today: the class, an attribute's old name, and its new one.
RENAMED_ATTRIBUTES = {
    "mines_project.accounts.models": [
        ("User", "equip", "open_wallet_and_seeds"),
        ("UserManager", "equip_missing", "open_missing_wallets"),
    ],
    "mines_project.statements.verification": [("Verification", "remarks", "caveats")],
}
_MODULES = {old.partition(":")[0] for old in RENAMED} | RENAMED_ATTRIBUTES.keys()
_PACKAGES = {name.rpartition(".")[0] for name in _MODULES}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name not in _MODULES and name not in _PACKAGES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:
            return ModuleSpec(name, _RemovedModule(), is_package=name in _PACKAGES)
        if name in _MODULES:
            spec.loader = _RemainingModule(name, spec.origin)
        return spec


class _RemovedModule(Loader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_removed_name, module.__name__)


class _RemainingModule(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_moved_name, self.name)
        for owner, old, new in RENAMED_ATTRIBUTES.get(self.name, ()):
            setattr(getattr(module, owner), old, _OldAttribute(old, new))


def _removed_name(module: str, name: str) -> Any:
    if name != "__all__":
        return _moved_name(module, name, stacklevel=3)
    names = [old.partition(":")[2] for old in RENAMED if old.startswith(f"{module}:")]
    names += vars(resolve_name(RENAMED[module])) if module in RENAMED else []
    return [each for each in names if not each.startswith("_")]


def _moved_name(module: str, name: str, stacklevel: int = 2) -> Any:
    new = RENAMED.get(f"{module}:{name}") or (module in RENAMED and f"{RENAMED[module]}:{name}")
    if not new or name.startswith("_"):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    found = resolve_name(new)
    warnings.warn(f"{module}:{name} is now {new}.", DeprecationWarning, stacklevel=stacklevel)
    return found


@dataclass
class _OldAttribute:
    old: str
    new: str

    def __get__(self, instance: object, owner: type) -> Any:
        warnings.warn(f"`{self.old}` is now `{self.new}`.", DeprecationWarning, stacklevel=2)
        return getattr(owner if instance is None else instance, self.new)
