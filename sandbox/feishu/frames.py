"""The long connection's protobuf frame. It has too few fields to be worth a compiler and a dependency."""

from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO

CONTROL, DATA = 0, 1
SERVICE_ID = 42
SEQ_ID, LOG_ID, SERVICE, METHOD, HEADER, PAYLOAD = 1, 2, 3, 4, 5, 8
KEY, VALUE = 1, 2
LENGTH_DELIMITED = 2


@dataclass(frozen=True)
class Frame:
    method: int
    headers: dict[str, str]
    payload: bytes = b""


def encode(frame: Frame) -> bytes:
    numbers = {SEQ_ID: 0, LOG_ID: 0, SERVICE: SERVICE_ID, METHOD: frame.method}
    parts = [_varint(field << 3) + _varint(number) for field, number in numbers.items()]
    for key, value in frame.headers.items():
        parts.append(_delimited(HEADER, _delimited(KEY, key.encode()) + _delimited(VALUE, value.encode())))
    return b"".join([*parts, _delimited(PAYLOAD, frame.payload)])


def decode(data: bytes) -> Frame:
    method, headers, payload = CONTROL, {}, b""
    for field, number, content in _fields(data):
        if field == METHOD:
            method = number
        elif field == HEADER:
            pair = {part: text.decode() for part, _, text in _fields(content)}
            headers[pair[KEY]] = pair[VALUE]
        elif field == PAYLOAD:
            payload = content
    return Frame(method, headers, payload)


def _fields(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    stream = BytesIO(data)
    while stream.tell() < len(data):
        key, number = _read_varint(stream), _read_varint(stream)
        yield key >> 3, number, stream.read(number) if key & 7 == LENGTH_DELIMITED else b""


def _delimited(field: int, content: bytes) -> bytes:
    return _varint(field << 3 | LENGTH_DELIMITED) + _varint(len(content)) + content


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)


def _read_varint(stream: BytesIO) -> int:
    byte = stream.read(1)[0]
    return byte if byte < 0x80 else byte & 0x7F | _read_varint(stream) << 7
