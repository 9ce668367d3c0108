"""The GPU path beside a transformers pipeline with the same encoder, both in half precision.

python -m benchmarks.speed.cuda

It needs no Rasa, network or corpus: the encoder is a BERT-base with random weights, and the
messages are our own cases.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from msgspec.structs import replace

from benchmarks.speed.timing import beside, each, seconds, spread
from rasa_attune import EmotionModel
from rasa_attune.emotion.network import new_network, save_network
from rasa_attune.emotion.spec import SHIPPED, read_spec

CASES = Path(__file__).parent.parent / "cases/support.jsonl"


def random_model(folder: Path, texts: list[str]) -> Path:
    """A model folder, on an encoder that is written beside it."""
    from transformers import BertConfig, BertModel, BertTokenizer

    BertModel(BertConfig()).save_pretrained(encoder := folder / "encoder")
    BertTokenizer().train_new_from_iterator(texts, 8000).save_pretrained(encoder)
    spec = replace(read_spec(SHIPPED), encoder=str(encoder))
    (model := folder / "model").mkdir()
    save_network(new_network(spec, encoder)[0], spec, model)
    return model


def main(device: str = typer.Option("cuda", help="torch-cpu only checks this program.")) -> None:
    from transformers import pipeline

    texts = [json.loads(line)["text"] for line in CASES.read_text("utf-8").splitlines()]
    with TemporaryDirectory() as folder:
        model = EmotionModel.load(random_model(Path(folder), texts), device)
        where = {"device": "cuda", "dtype": "float16"} if device == "cuda" else {"device": "cpu"}
        peer = pipeline("text-classification", f"{folder}/encoder", truncation=True, **where)
    first = each(lambda text: model.predict([text]), texts)
    ours = each(lambda text: model.predict([text]), texts)
    print(f"One message: {spread(ours)}; while the graphs are recorded: {spread(first)}")
    print(beside("the pipeline", ours, each(peer, texts)))
    bulk = [f"{text} {number}" for number in range(16) for text in texts]
    rate = len(bulk) / seconds(model.predict, bulk)
    theirs = len(bulk) / seconds(peer, sorted(bulk, key=len), batch_size=128)
    print(f"Batches: {rate:.0f} a second; the pipeline {theirs:.0f}; {rate / theirs:.1f}x")


if __name__ == "__main__":
    typer.run(main)
