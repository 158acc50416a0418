"""A skill's shortcuts, and the checking of arguments before anything runs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from skills.catalog.kinds import adapter, kind_of

LONGEST_LABEL = 12


class WrongArguments(Exception):
    """The message names every argument that is unknown, missing or of the wrong type."""


@dataclass(frozen=True)
class Parameter:
    name: str
    # The annotation, as in "list[ContactId]" or "date | None".
    type: str = "str"
    is_required: bool = True
    default: Any = None
    description: str = ""

    @property
    def is_contact(self) -> bool:
        """Also true of a list of contacts."""
        return kind_of(self.type).holds_contacts

    @property
    def is_list(self) -> bool:
        return kind_of(self.type).base == "list"

    @property
    def is_text(self) -> bool:
        return kind_of(self.type).base == "str"

    @property
    def label(self) -> str:
        """The start of its description, where that is short enough to stand for its name."""
        start = re.split("[，。；（,;(]", self.description)[0]
        return start if len(start) <= LONGEST_LABEL else ""

    @property
    def in_words(self) -> str:
        """For cards and help. The built-in skills' descriptions are in Chinese."""
        if self.label and (self.label.isascii() or get_language() != "en"):
            return self.label
        return _("colleague") if self.is_contact and self.name.endswith("_id") else self.name.replace("_", " ")

    def accept(self, value: Any) -> Any:
        """The value as JSON has it. Raises ValueError."""
        reader = adapter(self.type)
        return reader.dump_python(reader.validate_python(value), mode="json")


@dataclass(frozen=True)
class Action:
    name: str
    summary: str
    parameters: tuple[Parameter, ...]
    # Its name in implementation.py. A function called `run` is offered under the skill's name.
    function: str = ""
    title: str = ""

    def validate(self, args: Any, *, is_typed: bool = False) -> dict[str, Any]:
        """A model is told of its faults by the arguments' names, and someone who typed them in the words of /help."""
        if not isinstance(args, Mapping):
            raise WrongArguments(_("The arguments must be names with values."))
        known = {parameter.name for parameter in self.parameters}
        faults = [_("There is no argument called %(name)s.") % {"name": name} for name in args if name not in known]
        valid = {}
        for parameter in self.parameters:
            try:
                valid[parameter.name] = _value(parameter, args.get(parameter.name))
            except WrongArguments as fault:
                faults.append(_in_words(parameter, args.get(parameter.name)) if is_typed else str(fault))
        if faults:
            raise WrongArguments(" ".join(faults))
        return valid

    @property
    def expected_args(self) -> dict[str, str]:
        """For the model, and so not translated."""
        return {parameter.name: _expected(parameter) for parameter in self.parameters}

    @property
    def example(self) -> dict[str, Any]:
        return {each.name: kind_of(each.type).example for each in self.parameters if each.is_required}


def _value(parameter: Parameter, given: Any) -> Any:
    # Models write null for what they mean to leave out.
    if given is None and not parameter.is_required:
        return parameter.accept(parameter.default)
    try:
        return parameter.accept(given)
    except ValueError:
        if given is None:
            raise WrongArguments(_("The argument %(name)s is missing.") % {"name": parameter.name}) from None
        raise WrongArguments(
            _("The argument %(name)s must be %(type)s, such as %(example)s.")
            % {"name": parameter.name, "type": parameter.type, "example": kind_of(parameter.type).example}
        ) from None


def _in_words(parameter: Parameter, given: Any) -> str:
    name = f"‹{parameter.in_words}›" if parameter.is_required else parameter.name
    if given is None:
        return _("%(name)s is missing.") % {"name": name}
    example = kind_of(parameter.type).example
    shown = ",".join(map(str, example)) if isinstance(example, list) else example
    return _("I could not read %(name)s. It should look like this: %(example)s") % {"name": name, "example": shown}


def _expected(parameter: Parameter) -> str:
    need = "required" if parameter.is_required else f"default {parameter.default!r}"
    return f"{parameter.type}, {need}" + (f": {parameter.description}" if parameter.description else "")
