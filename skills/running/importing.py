"""Importing a skill's implementation.py, in the child process."""

import sys
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, FileFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from connectors.decoding import as_text
from skills.running.words import _

BUILTIN = Path(__file__).resolve().parent.parent / "builtin"
PACKAGE = "qinghai_skill"


def is_builtin(folder: Path) -> bool:
    return folder.resolve().is_relative_to(BUILTIN)


def implementation_in(folder: Path) -> ModuleType:
    if is_builtin(folder):
        return import_module(".".join(["skills.builtin", *folder.relative_to(BUILTIN).parts, "implementation"]))

    def finder(path: str) -> FileFinder:
        if not Path(path).is_relative_to(folder):
            raise ImportError(path)
        return FileFinder(path, (_SourceOnly, [".py"]), (ExtensionFileLoader, EXTENSION_SUFFIXES))

    sys.path_hooks.insert(0, finder)
    # Authors write both `import helpers` and `from . import helpers`.
    sys.path.insert(0, str(folder))
    sys.modules[PACKAGE] = ModuleType(PACKAGE)
    sys.modules[PACKAGE].__path__ = [str(folder)]
    return import_module(f"{PACKAGE}.implementation")


class _SourceOnly(SourceFileLoader):
    """Writes no bytecode into the skill, and runs none that lies there: an admin approves what they can read."""

    def get_code(self, fullname: str) -> CodeType:
        # Read as the catalogue reads it, whatever coding it declares, so that the code that runs is the code shown.
        try:
            source = as_text(self.get_data(self.path))
        except UnicodeDecodeError:
            raise ImportError(_("%(file)s is not text. Save it as UTF-8.") % {"file": Path(self.path).name}) from None
        return compile(source, self.path, "exec", dont_inherit=True)
