"""The parts that the architectures are made of."""

import gzip
import random
import sys
from importlib.util import find_spec

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from torch.nn import functional

from rasa_attune import AttuneError
from rasa_attune.emotion.architectures.belief import BeliefNetwork
from rasa_attune.emotion.architectures.ensemble import soft_threshold, vote
from rasa_attune.emotion.architectures.frozen import Features
from rasa_attune.emotion.architectures.layers import CausalConvolution
from rasa_attune.emotion.extras import optional
from rasa_attune.emotion.scoring import entropy
from rasa_attune.emotion.tagger import Tagger
from rasa_attune.emotion.targets import Targets
from rasa_attune.emotion.training.dataset import Dataset
from rasa_attune.emotion.training.loss import loss
from rasa_attune.emotion.training.settings import TrainingSettings
from rasa_attune.emotion.training.synonyms import Synonyms
from rasa_attune.emotion.training.trainer import starting_network
from rasa_attune.emotion.training.vectors import word_vectors
from rasa_attune.emotion.vocabulary import PIECES, words_of
from tiny_models import MESSAGES

seeds = st.integers(0, 1000)


def normal(seed, *shape):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(seed))


@pytest.fixture(scope="module")
def fused(tiny_settings):
    options = TrainingSettings.of(tiny_settings("tcn-bigru"), "")
    network, tokenizer, _ = starting_network(Dataset(MESSAGES, [], []), options)
    return network, network.inputs(tokenizer)


@settings(max_examples=15)
@given(seeds, st.integers(1, 4), st.integers(0, 9))
def test_a_causal_convolution_never_sees_ahead(seed, dilation, at):
    layer, steps = CausalConvolution(3, dilation), normal(seed, 1, 10, 3)
    changed = steps.clone()
    changed[0, at] += 1
    differs = (layer(steps) - layer(changed))[0].abs().sum(dim=1) > 1e-6
    assert differs.nonzero().flatten().tolist() == list(range(at, 10, dilation))[:3]


@settings(max_examples=15)
@given(seeds, st.floats(0, 2))
def test_soft_threshold_is_torchs_shrinkage(seed, level):
    values = normal(seed, 20)
    assert soft_threshold(values, level) == pytest.approx(functional.softshrink(values, level))


@settings(max_examples=15)
@given(seeds)
def test_the_vote_is_the_mean_of_the_voters_chances(seed):
    logits = 3 * normal(seed, 3, 1, 7)
    [voted], voters = vote(logits, 4), logits[:, 0]
    assert voted[:4].softmax(0) == pytest.approx(voters[:, :4].softmax(1).mean(0), abs=1e-5)
    assert voted[4:].sigmoid() == pytest.approx(voters[:, 4:].sigmoid().mean(0), abs=1e-5)


def test_pretraining_teaches_each_machine_to_reconstruct():
    torch.manual_seed(0)
    rows = (3 * torch.randn(4, 20))[torch.arange(3000) % 4] + torch.randn(3000, 20) / 2
    network, untrained = BeliefNetwork([20, 12, 8]), BeliefNetwork([20, 12, 8])
    network.pretrain(rows)
    rows = (rows - network.mean) / network.deviation
    for machines in zip(network.machines, untrained.machines, strict=True):
        after, before = (((m.reconstruct(m(rows)) - rows) ** 2).mean() for m in machines)
        assert after < before / 2
        rows = machines[0](rows)


@settings(max_examples=15)
@given(seeds)
def test_focal_loss_discounts_what_is_already_known(seed):
    logits = normal(seed, 1, 6)
    targets = Targets(np.array([[0.0, 1, 0]]), np.full((1, 3), np.nan))
    plain = functional.cross_entropy(logits[:, :3], torch.tensor([1]))
    assert loss(logits, targets, "cross-entropy") == pytest.approx(plain)
    assert loss(logits, targets, "focal") == pytest.approx(
        (1 - logits[0, :3].softmax(0)[1]) ** 2 * plain, rel=1e-4
    )


def test_entropy_runs_from_certain_to_even():
    scores = np.array([[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0.25] * 4])
    assert entropy(scores) == pytest.approx([0, 0.5, 1])


def test_lemmas_keep_negations_and_lose_stop_words(tiny_tagger):
    texts = ["The parcels won't come, and I'm never told!"]
    assert words_of(texts, Tagger(tiny_tagger)) == [["parcel", "not", "come", "never", "told"]]
    assert words_of(["I don't :("], None) == [["i", "do", "n't", ":("]]


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="en_core_web_sm is not installed")
def test_the_real_tagger_reads_the_same_once_saved_and_keeps_no_words(tmp_path):
    Tagger("en_core_web_sm").save(tmp_path)
    tagger, texts = Tagger(tmp_path), ["The zorbly lamps haven't arrived"]
    for _ in range(2):
        assert words_of(texts, tagger) == [["zorbly", "lamp", "not", "arrive"]]
    assert "zorbly" not in tagger._pipeline.vocab.strings


def test_each_piece_carries_its_own_lemma_in_every_window(fused):
    network, inputs = fused
    rng, pieces = random.Random(0), network.tokenizer().id_to_token
    [windows] = inputs([" ".join(rng.choices(["lamp", "the", "mug", "awful"], k=300))])
    pairs = {
        (pieces(t % PIECES), network.vocabulary.words[t // PIECES]) for w in windows for t in w
    }
    assert len(windows) > 2
    assert pairs == {(w, w) for w in ("lamp", "mug", "awful")} | {
        (piece, "[NONE]") for piece in ("[CLS]", "[SEP]", "[UNK]")
    }


def test_tf_idf_matches_scikit_learn(fused):
    network, inputs = fused
    texts, text = ["awful lamp", "lovely lamp", "mug lamp", "awful mug rug"], "lamp rug lamp"
    network.prepare([window for [window] in inputs(texts)])
    _, lamp, rug, lamp_again, _ = network.tf_idf(
        torch.tensor(inputs([text])[0]) // PIECES
    ).flatten()
    counter = TfidfVectorizer().fit(texts)
    [expected] = counter.transform([text]).toarray()
    assert [lamp + lamp_again, rug] == pytest.approx(
        [expected[counter.vocabulary_[word]] for word in ("lamp", "rug")]
    )


def test_a_frozen_encoder_reads_each_window_once(fused):
    network, features, read = fused[0], Features(), []
    hook = network.encoder.register_forward_hook(lambda *call: read.append(len(call[2][0])))
    features(network.encoder, *network.batch([[2, 5, 3]]))
    ids, mask = network.batch([[2, 6, 7, 3], [2, 5, 3]])
    cached = features(network.encoder, ids, mask)
    hook.remove()
    assert read == [1, 1]
    direct = network.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
    assert torch.allclose(cached.float(), direct * mask[..., None], atol=0.01)


@pytest.mark.parametrize(
    ("text", "reworded"),
    [
        # Not "awesome", of the other polarity, nor "amazing", of a rarer sense.
        ("so awful", "so dreadful"),
        ("they break", "they smash"),
        ("My parcel!", "My package!"),
        ("two parcels", "two parcels"),
    ],
)
def test_a_synonym_keeps_sense_form_and_polarity(tiny_wordnet, tiny_tagger, text, reworded):
    synonyms = Synonyms(str(tiny_wordnet), str(tiny_tagger))
    assert set(synonyms.reworded([text] * 20, random.Random(0))) == {reworded}


@pytest.mark.parametrize(
    ("name", "header"), [("glove.txt", ""), ("fast.vec", "2 2\n"), ("fast.vec.gz", "2 2\n")]
)
def test_glove_and_fasttext_files_give_the_same_vectors(tmp_path, name, header):
    content = f"{header}late 3 4\ncafé 0 1\n".encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    words, table, source = word_vectors([["late", "acme", "acme", "once"]], str(tmp_path / name), 0)
    assert (words[2:], source) == (["acme", "café", "late"], name)
    assert table[-1] / np.linalg.norm(table[-1]) == pytest.approx([0.6, 0.8])


def test_fasttext_gives_a_vector_even_to_a_word_that_it_never_saw(tmp_path):
    from gensim.models.fasttext import FastText, save_facebook_model

    model = FastText([["late", "parcel"]], vector_size=4, min_count=1, bucket=50)
    save_facebook_model(model, str(tmp_path / "own.bin"))
    assert "parcels" in word_vectors([["parcels"]], str(tmp_path / "own.bin"), 0)[0]


def test_vectors_learnt_from_the_messages_follow_from_the_seed():
    messages = [e.text.split() for e in MESSAGES]
    (words, table, source), again = (word_vectors(messages, "corpus", 1) for _ in range(2))
    assert "lovely" in words and "fastText" in source
    assert (table == again[1]).all()


def test_what_is_missing_says_how_to_get_it(tmp_path, tiny_tagger, monkeypatch):
    (tmp_path / "notes.txt").write_text("not word vectors\nat all")
    for name, remedy in [
        (tmp_path / "notes.txt", "not a file of word vectors"),
        (tmp_path / "glove.txt", "does not exist"),
        (tmp_path, "does not hold a spaCy pipeline"),
        (tiny_tagger, "has no word vectors"),
        ("xx_absent_md", "python -m spacy download xx_absent_md"),
    ]:
        with pytest.raises(AttuneError, match=remedy):
            word_vectors([["late"]], str(name), 0)
    with pytest.raises(AttuneError, match="apt install wordnet-base"):
        Synonyms(str(tmp_path), str(tiny_tagger))
    monkeypatch.setitem(sys.modules, "optuna", None)
    with pytest.raises(AttuneError, match="pip install 'optuna>=4'"):
        optional("optuna", "attune tune")
