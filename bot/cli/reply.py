"""attune reply: the acknowledgement that each message would get as the first of a chat."""

import asyncio

from ..settings import load_settings
from ..tables import read_messages
from .options import Column, Files, Format, ModelDir, OutputFormat, write_records


def reply(
    files: Files, output: OutputFormat = Format.text, column: Column = None, model: ModelDir = None
) -> None:
    """Show the acknowledgement that each message would get."""
    from ..emotion.model import EmotionModel
    from ..respond.conversation import Line
    from ..respond.responder import NO_ACKNOWLEDGEMENT, Responder
    from ..respond.tact import opens_with_acknowledgement

    settings = load_settings()
    # Read first, so that a bad file is refused before any model loads or any line is printed.
    messages = list(read_messages(files, column))
    classifier = EmotionModel.load(model)
    responder = Responder(settings.responder)

    async def print_replies() -> None:
        for text in messages:
            reading = classifier.predict([text])[0]
            line, said = Line("customer", text, reading), NO_ACKNOWLEDGEMENT
            if opens_with_acknowledgement(line, settings.responder):
                said = await responder.acknowledge([line])
            record = {
                "text": text,
                "emotion": reading["emotion"],
                "escalate": reading["escalate"],
                "acknowledgement": said.text,
                "source": said.source,
                "fallback": said.fallback,
            }
            write_records([record], output, ("emotion", "source", "acknowledgement"))

    asyncio.run(print_replies())
