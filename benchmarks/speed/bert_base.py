"""The peers for reading a message: BERT-base with a classification head. Only its size matters."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from rasa_attune.hub import built, fetch

MODEL = "unitary/toxic-bert"


def in_a_pipeline() -> Any:
    from transformers import pipeline

    return pipeline("text-classification", str(fetch(MODEL)), device="cpu", truncation=True)


def as_int8_onnx() -> Callable[[str], object]:
    """Fused and dynamically quantised, with ONNX Runtime's default threads."""
    import onnxruntime
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(fetch(MODEL)).backend_tokenizer
    session = onnxruntime.InferenceSession(built("peer-bert-base", _export) / "int8.onnx")

    def classify(text: str) -> object:
        ids = np.array([tokenizer.encode(text).ids])
        return session.run(None, {"input_ids": ids, "attention_mask": np.ones_like(ids)})

    return classify


def _export(folder: Path) -> None:
    import onnx
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model
    from transformers import AutoModelForSequenceClassification as Classifier

    model, exact = Classifier.from_pretrained(fetch(MODEL)).eval(), str(folder / "exact.onnx")
    names, ids = ["input_ids", "attention_mask"], torch.ones(1, 8, dtype=torch.long)
    torch.onnx.export(
        model,
        (ids, ids.clone()),
        exact,
        input_names=names,
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in names},
        opset_version=17,
        dynamo=False,
    )
    optimize_model(exact, "bert", opt_level=0).save_model_to_file(exact)
    types = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(exact, folder / "int8.onnx", extra_options=types)
    Path(exact).unlink()
