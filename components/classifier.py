"""The emotion model as a step of Rasa's NLU pipeline."""

import hashlib
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.nlu.constants import INTENT, METADATA, TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_attune import AttuneError, EmotionModel
from rasa_attune.emotion.bundle import bundle, keep
from rasa_attune.emotion.examples import Example, read_examples, to_example
from rasa_attune.emotion.fusion import as_tone, fused
from rasa_attune.emotion.reading import TONE_KEY
from rasa_attune.emotion.spec import SHIPPED, quick_reader, read_spec
from rasa_attune.emotion.training.project import ProjectSettings, project_model, sources_stamp
from rasa_attune.settings import load_settings
from rasa_attune.tables import Row

from .errors import as_rasa_error

logger = logging.getLogger(__name__)

_METADATA_KEYS = ("emotion", "aggressive", "safety", "requested")
# Reading blocks Rasa's event loop, so of anything longer only the two ends are read. Windows are
# capped too, because one character can be ten tokens. 4,000 characters of English fit whole.
_MAX_CHARACTERS = 10_000
_WINDOWS_AT_EACH_END = 7


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class EmotionClassifier(GraphComponent):
    """Puts a reading in `parse_data["emotion"]`, and changes nothing else in the message."""

    def __init__(
        self,
        config: dict[str, Any],
        storage: ModelStorage,
        resource: Resource,
        model: EmotionModel | None = None,
    ) -> None:
        self._config = config
        self._storage = storage
        self._resource = resource
        self._model = model

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str:
        """Rasa's cache knows neither our training files nor our weights."""
        # After a hit in that cache, Rasa calls this again with its own stand-in's config.
        if config.keys() == {"output"}:
            return ""
        with as_rasa_error():
            settings = _settings(config)
            model = Path(settings.model or SHIPPED)
            start = [read_spec(folder).version for folder in (model, quick_reader(model)) if folder]
            digest = hashlib.sha256(f"{start}{sources_stamp(settings)}".encode())
            for path in settings.files():
                digest.update(path.read_bytes())
        return digest.hexdigest()

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "EmotionClassifier":
        return cls(config, model_storage, resource)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "EmotionClassifier":
        with as_rasa_error(), model_storage.read_from(resource) as folder:
            model = EmotionModel.load(folder, each_end=_WINDOWS_AT_EACH_END)
            settings = load_settings()
            try:
                keep(folder, settings.state)
            except (AttuneError, OSError) as error:
                logger.warning("The console cannot explain this model's decisions: %s", error)
        logger.info("Emotion model %s is served by %s", model.spec.version, model.backend)
        return cls(config, model_storage, resource, model)

    def train(self, training_data: TrainingData) -> Resource:
        with as_rasa_error():
            settings = _settings(self._config)
            examples = [*read_examples(settings.files()), *_labelled_in_metadata(training_data)]
            model = project_model(examples, settings)
            with self._storage.write_to(self._resource) as folder:
                bundle(model, folder)
        return self._resource

    def process(self, messages: list[Message]) -> list[Message]:
        if self._model:
            readings = self._model.predict(_ends(message.get(TEXT) or "") for message in messages)
            for message, reading in zip(messages, readings, strict=True):
                metadata = message.get(METADATA)
                if isinstance(metadata, dict) and (tone := as_tone(metadata.get(TONE_KEY))):
                    reading = fused(reading, tone, self._model.spec)
                message.set("emotion", reading, add_to_output=True)
        return messages


def _settings(config: dict[str, Any]) -> ProjectSettings:
    return ProjectSettings.of(config, "config.yml, EmotionClassifier")


def _labelled_in_metadata(training_data: TrainingData) -> Iterator[Example]:
    for message in training_data.nlu_examples:
        metadata = message.get(METADATA) or {}
        # An example's own metadata overrides its intent's.
        levels = [metadata.get("intent"), metadata.get("example")]
        given = {k: v for level in levels if isinstance(level, dict) for k, v in level.items()}
        fields = {key: given[key] for key in _METADATA_KEYS if key in given}
        place = f"NLU example {message.get(TEXT)!r} of intent {message.get(INTENT)}"
        if example := to_example(Row(message.get(TEXT), fields, place)):
            yield example


def _ends(text: str) -> str:
    half = _MAX_CHARACTERS // 2
    return text if len(text) <= _MAX_CHARACTERS else f"{text[:half]} {text[-half:]}"
