"""What passes between the server and an office machine. It is JSON, and each side validates what it gets."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from skills.running.job import Outcome, Supplies


class Wire(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")


class BuiltinCode(Wire):
    kind: Literal["builtin"] = "builtin"
    below: list[Annotated[str, Field(pattern=r"^\w+$")]]


class OwnCode(Wire):
    """One of the machine's own skills, as it was when reported."""

    kind: Literal["own"] = "own"
    name: str
    digest: str


class SentCode(Wire):
    kind: Literal["sent"] = "sent"
    files: dict[str, bytes]
    executables: list[str]


class Order(Wire):
    code: BuiltinCode | OwnCode | SentCode = Field(discriminator="kind")
    function: str
    args: dict[str, Any]
    person: dict[str, str]
    seconds: float
    supplies: Supplies


class Reply(Wire):
    outcome: Outcome


class OwnSkill(Wire):
    name: str = Field(pattern=r"^\w[\w.-]*$", max_length=100)
    digest: str = Field(pattern=r"^[0-9a-f]{64}$")
    # Those that the server reads to offer the skill: skill.md, implementation.py and the references.
    files: dict[str, bytes]


class Report(Wire):
    name: str
    system: str = Field(pattern="^(linux|macos|windows)$")
    programs: list[str]
    skills: list[OwnSkill]
