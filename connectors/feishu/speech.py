"""Voice messages, through Feishu's own recognition. It takes a minute of 16 kHz PCM, and not on the free plan."""

import base64
import io
import secrets

from connectors.errors import BadContent
from connectors.feishu.reading import read

RATE = 16_000
LONGEST_SECONDS = 60


def recognise(recording: bytes) -> str:
    body = {
        "speech": {"speech": base64.b64encode(_as_pcm(recording)).decode()},
        "config": {"file_id": secrets.token_hex(8), "format": "pcm", "engine_type": "16k_auto"},
    }
    heard = read("/speech_to_text/v1/speech/file_recognize", body=body, is_polling=False)
    return str(heard.get("recognition_text") or "").strip()


def _as_pcm(recording: bytes) -> bytes:
    import numpy
    import soundfile

    try:
        with soundfile.SoundFile(io.BytesIO(recording)) as sound:
            if not 0 < sound.frames <= LONGEST_SECONDS * sound.samplerate:
                raise BadContent(f"The recording is empty, or over {LONGEST_SECONDS} seconds")
            samples, step = sound.read(dtype="int16", always_2d=True).mean(axis=1), sound.samplerate / RATE
    except soundfile.SoundFileError as error:
        raise BadContent("The recording could not be decoded") from error
    resampled = numpy.interp(numpy.arange(0, len(samples), step), numpy.arange(len(samples)), samples)
    return bytes(resampled.astype("<i2").tobytes())
