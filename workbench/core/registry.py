"""A table from names to what modules define, each imported when it is first wanted."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TypeVar, cast

T = TypeVar("T")


class Registry(Mapping[str, T]):
    def __init__(self, package: str, attribute: str, modules: dict[str, str]) -> None:
        """`modules` gives each name's module in `package`, which defines `attribute`."""
        self._package, self._attribute, self._modules = package, attribute, modules

    def __getitem__(self, name: str) -> T:
        module = import_module(f"{self._package}.{self._modules[name]}")
        return cast(T, getattr(module, self._attribute))

    def __contains__(self, name: object) -> bool:
        return name in self._modules

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __len__(self) -> int:
        return len(self._modules)
