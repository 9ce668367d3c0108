"""Sentence vectors for Rasa's intent classifiers."""

import shutil
from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.constants import FEATURIZER_CLASS_ALIAS
from rasa.nlu.featurizers.dense_featurizer.dense_featurizer import DenseFeaturizer
from rasa.shared.nlu.constants import FEATURE_TYPE_SENTENCE, TEXT
from rasa.shared.nlu.training_data.features import Features
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_attune.embedding import DEFAULT_MODEL, SentenceEncoder, encoder_folder
from rasa_attune.hub import folder_stamp

from .errors import as_rasa_error


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.MESSAGE_FEATURIZER, is_trainable=True)
class SentenceFeaturizer(DenseFeaturizer, GraphComponent):
    """Adds one sentence-transformers vector to each message. The model travels in the archive."""

    def __init__(
        self,
        config: dict[str, Any],
        name: str,
        storage: ModelStorage,
        resource: Resource,
        encoder: SentenceEncoder | None = None,
    ) -> None:
        super().__init__(name, config)
        self._storage = storage
        self._resource = resource
        self._encoder = encoder

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        # Rasa's logistic regression has fixed regularisation. On vectors of length 1 it is never
        # confident, so the vectors are made longer instead.
        return {**DenseFeaturizer.get_default_config(), "model": DEFAULT_MODEL, "scale": 8.0}

    @classmethod
    def validate_config(cls, config: dict[str, Any]) -> None:
        """The model's name is checked when it is fetched."""

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str:
        return folder_stamp(config.get("model", DEFAULT_MODEL))

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "SentenceFeaturizer":
        return cls(config, execution_context.node_name or "", model_storage, resource)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "SentenceFeaturizer":
        with model_storage.read_from(resource) as folder:
            encoder = SentenceEncoder(folder)
        return cls(config, execution_context.node_name or "", model_storage, resource, encoder)

    def train(self, training_data: TrainingData) -> Resource:
        with as_rasa_error(), self._storage.write_to(self._resource) as folder:
            shutil.copytree(encoder_folder(self._config["model"]), folder, dirs_exist_ok=True)
        return self._resource

    def process_training_data(self, training_data: TrainingData) -> TrainingData:
        self.process(training_data.training_examples)
        return training_data

    def process(self, messages: list[Message]) -> list[Message]:
        spoken = [message for message in messages if message.get(TEXT) is not None]
        if spoken and self._encoder:
            vectors = self._encoder.encode([message.get(TEXT) for message in spoken])
            origin = self._config[FEATURIZER_CLASS_ALIAS]
            for message, vector in zip(spoken, vectors * self._config["scale"], strict=True):
                message.add_features(Features(vector[None], FEATURE_TYPE_SENTENCE, TEXT, origin))
        return messages
