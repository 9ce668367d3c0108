"""The peer bot's classifier. It pays for the pipeline, and then gives Attune's stored reading, so
that both bots acknowledge the same turns."""

import json
from pathlib import Path
from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.nlu.training_data.message import Message

# Rasa knows a component by its bare name, and takes the last one registered.
import rasa_attune.components  # noqa: F401
from benchmarks.speed import bert_base


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=False)
class EmotionClassifier(GraphComponent):
    def __init__(self) -> None:
        self._pipeline = bert_base.in_a_pipeline()
        self._readings = json.loads(Path("readings.json").read_bytes())

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "EmotionClassifier":
        return cls()

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            self._pipeline(message.get("text"))
            message.set("emotion", self._readings[message.get("text")], add_to_output=True)
        return messages
