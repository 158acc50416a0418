"""Card JSON 2.0, as far as the components that Qinghai uses. Feishu treats an unknown property as an error."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

Align = Literal["left", "center", "right"]
Direction = Literal["vertical", "horizontal"]
Edges = Annotated[str, Field(pattern=r"^(0|-?\d{1,2}px)( (0|-?\d{1,2}px)){0,3}$")]
Spacing = Annotated[str, Field(pattern=r"^(small|medium|large|extra_large|\d{1,2}px)$")]
ElementId = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,19}$")]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class Text(Part):
    tag: Literal["plain_text", "lark_md"]
    content: str
    i18n_content: dict[str, str] | None = None
    element_id: ElementId | None = None
    text_size: str | None = None
    text_color: str | None = None
    text_align: Align | None = None
    lines: int | None = None


class PlainText(Text):
    tag: Literal["plain_text"]


class Label(PlainText):
    content: str = Field(max_length=100)


class Icon(Part):
    tag: Literal["standard_icon", "custom_icon"]
    token: str | None = None
    color: str | None = None
    img_key: str | None = None


class Element(Part):
    element_id: ElementId | None = None
    margin: Edges | None = None


class Markdown(Element):
    tag: Literal["markdown"]
    content: str
    text_size: str | None = None
    text_align: Align | None = None
    icon: Icon | None = None


class DivField(Part):
    text: Text
    is_short: bool = False


class Div(Element):
    tag: Literal["div"]
    text: Text | None = None
    fields: list[DivField] = []
    icon: Icon | None = None
    width: str | None = None


class Rule(Element):
    tag: Literal["hr"]


class Callback(Part):
    type: Literal["callback"]
    value: dict[str, Any]


class OpenUrl(Part):
    type: Literal["open_url"]
    default_url: str
    pc_url: str | None = None
    ios_url: str | None = None
    android_url: str | None = None


class Confirm(Part):
    title: PlainText
    text: PlainText | None = None


class Control(Element):
    behaviors: list[Annotated[Callback | OpenUrl, Field(discriminator="type")]] = []
    name: str | None = None
    width: Annotated[str, Field(pattern=r"^(default|fill|[1-9]\d{2,}px)$")] | None = None
    disabled: bool = False
    confirm: Confirm | None = None


class Button(Control):
    tag: Literal["button"]
    text: Label | None = None
    type: Annotated[str, Field(pattern=r"^(default|text|laser|(primary|danger)(_text|_filled)?)$")] = "default"
    size: Literal["tiny", "small", "medium", "large"] = "medium"
    icon: Icon | None = None
    hover_tips: PlainText | None = None
    disabled_tips: PlainText | None = None
    form_action_type: Literal["submit", "reset"] | None = None


class Input(Control):
    tag: Literal["input"]
    placeholder: PlainText | None = None
    label: PlainText | None = None
    default_value: str = ""
    max_length: int = Field(1000, ge=1, le=1000)
    required: bool = False


class Option(Part):
    text: Label
    value: str


class Select(Control):
    tag: Literal["select_static"]
    options: list[Option] = []
    placeholder: PlainText | None = None
    required: bool = False


class DatetimePicker(Control):
    tag: Literal["picker_datetime"]
    placeholder: PlainText | None = None
    initial_datetime: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d \d\d:\d\d$")] | None = None
    required: bool = False

    @model_validator(mode="after")
    def shows_something(self) -> Self:
        if not (self.placeholder or self.initial_datetime):
            raise ValueError("placeholder is required without initial_datetime")
        return self


class PersonOption(Part):
    value: str


class PersonPicker(Control):
    tag: Literal["select_person"]
    options: list[PersonOption] = []
    placeholder: PlainText | None = None
    initial_option: str | None = None
    type: Literal["default", "text"] = "default"
    required: bool = False


class Container(Part):
    elements: list[
        Annotated[
            "Markdown | Div | Rule | Button | Input | Select | DatetimePicker | PersonPicker | ColumnSet | Form",
            Field(discriminator="tag"),
        ]
    ] = []
    direction: Direction = "vertical"
    padding: Edges | None = None
    horizontal_spacing: Spacing | None = None
    vertical_spacing: Spacing | None = None
    horizontal_align: Align | None = None
    vertical_align: Literal["top", "center", "bottom"] | None = None


class Form(Container, Element):
    tag: Literal["form"]
    name: str


class Column(Container, Element):
    tag: Literal["column"]
    width: Annotated[str, Field(pattern=r"^(auto|weighted|\d{2,3}px)$")] = "auto"
    weight: int = Field(1, ge=1, le=5)
    background_style: str | None = None
    action: dict[str, Any] | None = None


class ColumnSet(Element):
    tag: Literal["column_set"]
    columns: list[Column]
    flex_mode: Literal["none", "stretch", "flow", "bisect", "trisect"] = "none"
    horizontal_spacing: Spacing | None = None
    horizontal_align: Align | None = None
    background_style: str | None = None
    action: dict[str, Any] | None = None


class TextTag(Part):
    tag: Literal["text_tag"]
    text: PlainText
    color: str | None = None
    element_id: ElementId | None = None


class Header(Part):
    title: Text
    subtitle: Text | None = None
    template: Annotated[
        str,
        Field(pattern="^(default|blue|wathet|turquoise|green|yellow|orange|red|carmine|violet|purple|indigo|grey)$"),
    ] = "default"
    text_tag_list: list[TextTag] = []
    i18n_text_tag_list: dict[str, list[TextTag]] | None = None
    icon: Icon | None = None
    padding: Edges | None = None


class Summary(Part):
    content: str = ""
    i18n_content: dict[str, str] | None = None


class Config(Part):
    update_multi: Literal[True] = True
    summary: Summary | None = None
    width_mode: Literal["default", "compact", "fill"] = "default"
    enable_forward: bool = True
    enable_forward_interaction: bool = False
    streaming_mode: bool = False
    streaming_config: dict[str, Any] | None = None
    locales: list[str] = []
    use_custom_translation: bool = False
    style: dict[str, Any] | None = None


class Card(Part):
    version: Literal["2.0"] = Field(alias="schema")
    config: Config | None = None
    card_link: dict[str, str] | None = None
    header: Header | None = None
    body: Container | None = None
