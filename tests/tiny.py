"""Files that tests share, made once in a process."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

_HOME = TemporaryDirectory(prefix="tiny")


def new_folder(name):
    (folder := Path(_HOME.name, name)).mkdir(exist_ok=True)
    return folder


@cache
def untrained_encoder():
    """A model whose output keeps next to nothing of a text."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    from tokenizers import Tokenizer, models, pre_tokenizers

    folder, words = new_folder("encoder"), ["red", "green", "big", "small", "the", "a", "it", "is"]
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "it"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=8, num_hidden_layers=1, pad_token_id=7, **sizes)
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        transformers.BertModel(config).save_pretrained(folder)
    return str(folder)
