"""Tiny but real stand-ins for an encoder, a spaCy pipeline, WordNet and a file of vectors."""

import string

import numpy as np
import pytest

from rasa_attune.emotion.architectures import ARCHITECTURES
from tiny_models import CUES, THINGS

SENSES = {
    "adj": [["awful", "dreadful(a)", "awesome", "very_bad"], ["awful", "amazing"]],
    "noun": [["parcel", "package", "Parcelforce"], ["break", "pause"]],
    "verb": [["break", "smash"]],
    "adv": [],
}


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words = [*special, "lovely", "awful", *string.digits, *THINGS, "idiot"]
    BertTokenizer({word: number for number, word in enumerate(words)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 1}
    encoder = BertModel(BertConfig(len(words), num_hidden_layers=2, **sizes))
    # As in a pretrained encoder, a word counts for more than its position.
    encoder.embeddings.word_embeddings.weight.data *= 10
    encoder.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_tagger(tmp_path_factory):
    import spacy

    pipeline, folder = spacy.blank("en"), tmp_path_factory.mktemp("tagger")
    rules = pipeline.add_pipe("attribute_ruler")
    tags = [("awful", "ADJ", "awful"), ("break", "VERB", "break")]
    tags += [("parcel", "NOUN", "parcel"), ("parcels", "NOUN", "parcel")]
    for word, part, lemma in tags:
        rules.add([[{"LOWER": word}]], {"POS": part, "LEMMA": lemma})
    pipeline.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_wordnet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wordnet")
    for part, senses in SENSES.items():
        data, offsets = ["  1 A licence"], {}
        for offset, words in enumerate(senses):
            members = " ".join(f"{word} 0" for word in words)
            data.append(f"{offset:08} 00 x {len(words):02x} {members} 000 | a gloss")
            offsets.setdefault(words[0], []).append(f"{offset:08}")
        index = [f"{w} x {len(at)} 0 {len(at)} 0 {' '.join(at)}" for w, at in offsets.items()]
        (folder / f"data.{part}").write_text("\n".join(data))
        (folder / f"index.{part}").write_text("\n".join(index))
    return folder


@pytest.fixture(scope="session")
def tiny_vectors(tmp_path_factory):
    path, rng = tmp_path_factory.mktemp("vectors") / "glove.txt", np.random.default_rng(0)
    rows = [" ".join([w, *map(str, rng.normal(size=16))]) for w in (*CUES, *THINGS, "the", "not")]
    path.write_text("\n".join(rows) + "\n")
    return path


@pytest.fixture(scope="session")
def tiny_settings(tiny_encoder, tiny_tagger, tiny_wordnet, tiny_vectors):
    """For an architecture's name, its entry in config.yml."""

    def settings(name):
        own = {"encoder": str(tiny_encoder), "vectors": str(tiny_vectors)}
        return {
            "architecture": name,
            "tagger": str(tiny_tagger),
            "wordnet": str(tiny_wordnet),
            "recurrent_size": 64,
            "learning_rate": 0.01 if "vectors" in ARCHITECTURES[name].takes else 0.003,
            **{key: value for key, value in own.items() if key in ARCHITECTURES[name].takes},
        }

    return settings
