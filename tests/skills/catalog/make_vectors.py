"""Writes vectors.npz with the reference implementation. Run it in an environment with torch and transformers."""

from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
TEXTS = ("打印机卡纸了, vpn 403 𠀀", "Book a room for Friday's review.", "猫", "每周五 17 点发我销售报表。" * 30)

tokenizer, model = (each.from_pretrained(MODEL, revision=REVISION) for each in (AutoTokenizer, AutoModel))
vectors = {}
for text in TEXTS:
    with torch.no_grad():
        states = model(**tokenizer(text, truncation=True, max_length=128, return_tensors="pt")).last_hidden_state
    # The last rows depend on all the others, so they are enough of a long text.
    vectors[text] = torch.nn.functional.normalize(states[0, 1:-1], dim=1)[-16:].numpy().astype(np.float16)
np.savez_compressed(Path(__file__).with_name("vectors.npz"), **vectors)
