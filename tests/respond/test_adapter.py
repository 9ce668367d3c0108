import json

import pytest


@pytest.mark.slow
def test_training_writes_an_adapter_that_has_learnt_something(tmp_path):
    from safetensors.numpy import load_file

    from rasa_attune.respond.adapter import train

    row = {"text": "My kettle broke", "emotion": "anger", "topic": "your kettle"}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row))
    train([tmp_path / "rows.jsonl"], tmp_path / "adapter", epochs=2)
    weights = load_file(tmp_path / "adapter/adapter_model.safetensors")
    # These start at zero.
    assert all(weight.any() for name, weight in weights.items() if "lora_B" in name)
