"""Speech recognition, which hears in any recording what it has been told to."""

import base64
import re
from typing import Any

from sandbox.feishu.refusal import Refusal
from sandbox.feishu.service import Service
from sandbox.feishu.web import Request

BYTES_A_SECOND = 32_000


class Speech(Service):
    paths = ("/open-apis/speech_to_text/v1/speech/file_recognize",)

    def __init__(self) -> None:
        super().__init__()
        self.words = ""
        self.seconds_heard: list[float] = []

    def answer(self, request: Request, body: dict[str, Any]) -> dict[str, Any]:
        match body:
            case {
                "speech": {"speech": str(sound)},
                "config": {"file_id": str(file_id), "format": "pcm", "engine_type": "16k_auto"},
            } if re.fullmatch(r"\w{16}", file_id):
                self.seconds_heard.append(len(base64.b64decode(sound)) / BYTES_A_SECOND)
                return {"recognition_text": self.words}
        raise Refusal(1040101, "invalid param")
