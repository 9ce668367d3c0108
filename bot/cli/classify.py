"""attune classify"""

import sys
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from msgspec.structs import replace

from ..emotion.architectures import is_speech
from ..emotion.fusion import fused
from ..emotion.model import EmotionModel
from ..emotion.spec import SHIPPED, quick_reader, read_spec
from ..errors import AttuneError
from ..settings import load_settings
from ..tables import read_messages
from ..voice.errors import BadNote
from ..voice.files import is_audio, read_note
from ..voice.settings import VoiceSettings, require_voice
from .options import Column, Format, ModelDir, OutputFormat, printable, write_records

if TYPE_CHECKING:
    from ..voice.listener import Listener, Note


def classify(
    files: Annotated[
        list[Path],
        typer.Argument(help="Messages: .txt (one a line), CSV, TSV, JSON Lines, audio, or -."),
    ],
    output: OutputFormat = Format.text,
    model: ModelDir = None,
    column: Column = None,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda or torch-cpu.")] = "auto",
    quick: Annotated[
        bool, typer.Option("--quick", help="The quick reader alone: faster, and less accurate.")
    ] = False,
) -> None:
    """Read the emotion of each message or voice note."""
    voice, unheard = VoiceSettings(), []
    if any(map(is_audio, files)):
        require_voice()
        voice = load_settings().voice
        if model and is_speech(read_spec(model).architecture):
            voice, model = replace(voice, model=str(model)), None
    if quick and not (model := quick_reader(model or SHIPPED)):
        raise AttuneError("That model has no quick reader. Leave out --quick.")
    reader, hear = EmotionModel.load(model, device), _hearing(voice)

    def messages(paths: Iterator[Path]) -> Iterator[dict[str, Any]]:
        return ({"text": text, **r} for text, r in reader.stream(read_messages(paths, column)))

    def notes(paths: Iterator[Path]) -> Iterator[dict[str, Any]]:
        for path in paths:
            try:
                note = read_note(path, voice, hear)
            # One bad recording must not cost the readings of the rest.
            except BadNote as error:
                print(f"attune: {printable(str(error))}", file=sys.stderr)
                unheard.append(path)
                continue
            reading = fused(reader.predict([note.text])[0], note.tone, reader.spec)
            spoken = f"{note.text} [{path}, tone: {note.tone['emotion']}]"
            text = spoken if output is Format.text else note.text
            yield {"text": text, "file": str(path), **reading}

    for audio, paths in groupby(files, is_audio):
        records = (notes if audio else messages)(paths)
        write_records(records, output, ["emotion", "confidence", "escalate", "text"])
    if unheard:
        raise typer.Exit(1)


def _hearing(settings: VoiceSettings) -> Callable[[bytes], "Note"]:
    """Whisper takes seconds to load, which a file that cannot be decoded does not wait for."""

    @cache
    def listener() -> "Listener":
        from ..voice.listener import Listener

        return Listener(settings)

    def hear(data: bytes) -> "Note":
        from ..voice.audio import decode

        if not listener.cache_info().currsize:
            decode(data, settings)
        return listener().hear(data)

    return hear
