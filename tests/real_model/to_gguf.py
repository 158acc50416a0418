"""Writes a SmolLM2 model from Hugging Face as a file for llama-server: `python to_gguf.py HUB_NAME OUT.gguf`."""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
import numpy
from huggingface_hub import hf_hub_download
from safetensors import safe_open


def convert(name, out):
    config, tokenizer, settings = (
        json.loads(Path(hf_hub_download(name, file)).read_text(encoding="utf-8"))
        for file in ("config.json", "tokenizer.json", "tokenizer_config.json")
    )
    writer = gguf.GGUFWriter(out, "llama")
    _add_shape(writer, config)
    _add_vocabulary(writer, config, tokenizer)
    writer.add_chat_template(settings["chat_template"])
    _add_weights(writer, config, hf_hub_download(name, "model.safetensors"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(float(config["rope_theta"]))


def _add_vocabulary(writer, config, tokenizer):
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _add_weights(writer, config, file):
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(file, "numpy") as weights:
        for key in weights.keys():  # noqa: SIM118  (it is no dict)
            tensor = weights.get_tensor(key)
            if count := heads.get(key.split(".")[-2]):
                # llama.cpp rotates neighbouring rows, where the original pairs the two halves of a head.
                tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
            kind = numpy.float32 if tensor.ndim == 1 else numpy.float16
            writer.add_tensor(names.get_name(key, try_suffixes=(".weight",)), tensor.astype(kind))


if __name__ == "__main__":
    convert(*sys.argv[1:])
