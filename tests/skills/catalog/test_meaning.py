"""Most of these use a tiny model that knows only that 猫 is like 狗. The last ones check the real one."""

import os
import shutil
from functools import partial
from io import BytesIO
from pathlib import Path
from threading import Event

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from huggingface_hub import hf_hub_download
from safetensors.numpy import save_file
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from skills.catalog import encoder, meaning, registry
from skills.catalog.search import shortlist
from skills.management.commands import fetch_model
from tests.skills.catalog.writing import read, write

WIDTH = 24


@pytest.fixture(scope="module")
def real():
    """From TEST_SEARCH_MODEL, or Hugging Face's cache. Only CI downloads it, as it is 476 MB."""
    if folder := os.environ.get("TEST_SEARCH_MODEL"):
        return Path(folder)
    fetch = partial(hf_hub_download, meaning.MODEL, revision=meaning.REVISION)
    try:
        [folder] = {Path(fetch(name, local_files_only=not os.environ.get("CI"))).parent for name in meaning.FILES}
    except FileNotFoundError:
        if os.environ.get("CI"):
            raise
        pytest.skip("The search model is not here. Set CI=1 to download it, or TEST_SEARCH_MODEL")
    return folder


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder, pieces = tmp_path_factory.mktemp("tiny"), BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(["猫狗鱼鸟"]), model_writer=pieces, model_type="char", vocab_size=8, minloglevel=2
    )
    (folder / meaning.PIECES).write_bytes(pieces.getvalue())
    number_of = SentencePieceProcessor(model_proto=pieces.getvalue()).piece_to_id
    vocabulary = np.eye(WIDTH)
    vocabulary[number_of("猫") + 1] = vocabulary[number_of("狗") + 1]
    weights = {
        encoder.VOCABULARY: vocabulary,
        "embeddings.position_embeddings.weight": np.zeros((128, WIDTH)),
        "embeddings.token_type_embeddings.weight": np.zeros((1, WIDTH)),
    }
    scales = {"embeddings.LayerNorm": np.ones(WIDTH)}
    for layer in (f"encoder.layer.{number}" for number in range(encoder.LAYERS)):
        for part in ("attention.output", "output"):
            scales[f"{layer}.{part}.LayerNorm"] = np.ones(WIDTH)
        for part in ("query", "key", "value"):
            scales[f"{layer}.attention.self.{part}"] = np.zeros((WIDTH, WIDTH))
        for part in ("attention.output", "intermediate", "output"):
            scales[f"{layer}.{part}.dense"] = np.zeros((WIDTH, WIDTH))
    for name, scale in scales.items():
        weights |= {f"{name}.weight": scale, f"{name}.bias": np.zeros(WIDTH)}
    save_file({name: each.astype(np.float32) for name, each in weights.items()}, folder / meaning.WEIGHTS)
    return folder


@pytest.fixture
def model(tiny, tmp_path, settings):
    settings.QINGHAI_SEARCH_MODEL = shutil.copytree(tiny, tmp_path / "model")
    return settings.QINGHAI_SEARCH_MODEL


@pytest.fixture
def find(tmp_path):
    def find(text, hints="{}"):
        dogs = read(write(tmp_path / "a", "dogs", description="狗", header=f"routing_hints: {hints}"))
        fish = read(write(tmp_path / "b", "fish", description="鱼"))
        return [skill.name for skill in shortlist(text, [fish, dogs])]

    return find


@pytest.mark.parametrize(("text", "names"), [("猫", ["dogs"]), ("猫" * 200, ["dogs"]), ("鸟", []), ("", [])], ids=len)
def test_a_skill_is_found_by_meaning_only_if_it_is_close(model, find, text, names):
    assert find(text) == names


@pytest.mark.parametrize("hints", ["{negative_markers: [猫]}", "{strong_markers: [狗], requires_primary_marker: true}"])
def test_meaning_does_not_bring_back_what_the_hints_rule_out(model, find, hints):
    assert find("猫", hints) == []


def test_a_broken_model_leaves_the_words_and_can_be_mended_without_a_restart(model, tiny, find, caplog):
    (model / meaning.WEIGHTS).write_bytes(b"cut short")
    assert find("猫鱼") == ["fish"]
    assert "Run qinghai fetch_model" in caplog.text
    shutil.copy(tiny / meaning.WEIGHTS, model)
    assert set(find("猫鱼")) == {"fish", "dogs"}


def test_a_search_does_not_wait_long_for_a_busy_model(model, find, monkeypatch):
    free = Event()
    meaning._reader.submit(free.wait)
    try:
        with monkeypatch.context() as patch:
            patch.setattr(meaning, "PATIENCE_SECONDS", 0)
            assert find("猫鱼") == ["fish"]
    finally:
        free.set()
    assert set(find("猫鱼")) == {"fish", "dogs"}


def test_a_fetched_model_is_used_at_once(tiny, find, tmp_path, settings, monkeypatch):
    settings.QINGHAI_SEARCH_MODEL = tmp_path
    monkeypatch.setattr(
        fetch_model, "hf_hub_download", lambda _model, name, revision, local_dir: shutil.copy(tiny / name, local_dir)
    )
    assert find("猫") == []
    call_command("fetch_model")
    assert find("猫") == ["dogs"]


def test_a_failed_fetch_gives_the_cause_and_the_ways_round_it(monkeypatch):
    def refuse(*args, **kwargs):
        raise ConnectionRefusedError("Connection refused")

    monkeypatch.setattr(fetch_model, "hf_hub_download", refuse)
    with pytest.raises(CommandError, match=r"Connection refused\nSet HF_ENDPOINT to a mirror, or copy"):
        call_command("fetch_model")


def test_the_encoder_gives_the_vectors_that_transformers_gives(real):
    ours = encoder.Encoder(real / meaning.PIECES, real / meaning.WEIGHTS)
    known = dict(np.load(Path(__file__).with_name("vectors.npz")))

    assert len(known) == 4
    for text, vectors in known.items():
        # The encoder approximates GELU, which moves a few values by up to 0.001.
        np.testing.assert_allclose(ours.encode(text)[-16:], vectors, atol=0.0015)


@pytest.mark.parametrize(
    ("text", "names"), [("erase it permanently", ["delete_file"]), ("哈哈哈", []), ("ok thanks", [])]
)
def test_the_real_model_knows_a_wish_from_small_talk(real, settings, text, names):
    settings.QINGHAI_SEARCH_MODEL = real
    skills = registry.read_folder(registry.BUILTIN, "builtin").skills
    meaning.measure("", skills)
    assert [skill.name for skill in shortlist(text, skills, size=1)] == names
