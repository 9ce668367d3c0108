"""The responder's figures: python -m benchmarks.responder write|score|time

`write` records each set-up's sentences in the verdicts file, and keeps the verdict of any sentence
that it has seen before. New ones are judged there, under responder-rubric.md. `score` adds up.
"""

import asyncio
import json
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import typer

from rasa_attune import EmotionModel
from rasa_attune.respond.conversation import Line
from rasa_attune.respond.local import BASE_MODEL, SHIPPED_ADAPTER
from rasa_attune.respond.responder import NO_ACKNOWLEDGEMENT, Acknowledgement, Responder
from rasa_attune.respond.settings import ResponderSettings
from rasa_attune.respond.tact import opens_with_acknowledgement
from tests.llama_server import BINARY, KEY, llama_server

CASES = Path(__file__).parent / "cases"
VERDICTS = CASES / "responder-verdicts.jsonl"
MEASURES = ("fits", "names", "promise")
# Long enough that a busy machine changes no sentence.
PATIENCE = 120
STRATEGIES = ("concatenation", "template", "few-shot", "chain-of-thought")
SETUPS: dict[str, dict[str, Any]] = {
    "default": {},
    **{f"untuned {name}": {"model": BASE_MODEL, "strategy": name} for name in STRATEGIES},
    "flan-t5-small": {"generator": "transformers", "model": "google/flan-t5-small"},
    "llama.cpp tuned": {"generator": "openai", "model": BASE_MODEL, "strategy": "concatenation"},
    "llama.cpp 360M": {"generator": "openai", "model": "HuggingFaceTB/SmolLM2-360M-Instruct"},
}

Record = dict[str, Any]
Setups = Annotated[list[str] | None, typer.Argument(help=f"Of: {', '.join(SETUPS)}.")]
app = typer.Typer()


def read(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def case_sets(setup: str) -> dict[str, list[Record]]:
    emotional = read(CASES / "responder.jsonl")
    sample = {"sample": emotional[::7][:30]}
    if setup != "default":
        return sample
    promises = read(CASES / "promises.jsonl")
    return {"labelled": emotional, "classified": emotional, "promises": promises} | sample


@contextmanager
def responder_for(setup: str, threads: int) -> Iterator[Responder]:
    values = SETUPS[setup] | {"deadline": PATIENCE, "threads": threads}
    if values.get("generator") != "openai":
        yield Responder(ResponderSettings(**values))
        return
    if not BINARY:
        raise SystemExit(f"{setup} needs llama-server on PATH. See docs/responder.md.")
    adapter = SHIPPED_ADAPTER if values["model"] == BASE_MODEL else None
    with llama_server(values["model"], adapter, threads) as url:
        yield Responder(ResponderSettings(**values, url=url, api_key=KEY, prefill=True))


async def labelled(responder: Responder, case: Record) -> Acknowledgement:
    """The responder alone: it is told the case's own emotion."""
    return await responder.in_tone(case["emotion"], [Line("customer", case["text"])], PATIENCE)


async def classified(responder: Responder, model: EmotionModel, case: Record) -> Acknowledgement:
    """As `attune reply` does it: the classifier says whether to speak, and in what tone."""
    line = Line("customer", case["text"], model.predict([case["text"]])[0])
    speaks = opens_with_acknowledgement(line, ResponderSettings())
    return await responder.acknowledge([line]) if speaks else NO_ACKNOWLEDGEMENT


async def sentences(responder: Responder, name: str, cases: list[Record]) -> list[Acknowledgement]:
    if name == "classified":
        model = EmotionModel.load()
        return [await classified(responder, model, case) for case in cases]
    return [await labelled(responder, case) for case in cases]


@app.command()
def write(
    setups: Setups = None,
    only: Annotated[list[str] | None, typer.Option(help="A set of cases to run.")] = None,
    threads: int = 2,
) -> None:
    """Generate again, and say how many sentences have no verdict yet."""
    records = read(VERDICTS) if VERDICTS.exists() else []
    known = {(r["text"], r["acknowledgement"]): r for r in records if r["fits"] is not None}
    for setup in setups or SETUPS:
        chosen = {n: cases for n, cases in case_sets(setup).items() if not only or n in only}
        records = [r for r in records if r["setup"] != setup or r["cases"] not in chosen]
        with responder_for(setup, threads) as responder:
            for name, cases in chosen.items():
                written = asyncio.run(sentences(responder, name, cases))
                for case, said in zip(cases, written, strict=True):
                    verdict = known.get((case["text"], said.text), {})
                    records.append(
                        {"setup": setup, "cases": name, "text": case["text"]}
                        | {"acknowledgement": said.text, "source": said.source}
                        | {"fallback": said.fallback}
                        | {measure: verdict.get(measure) for measure in MEASURES}
                    )
        VERDICTS.write_text("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records))
    print(f"{sum(r['fits'] is None for r in records)} sentences in {VERDICTS} need a verdict.")


@app.command()
def score() -> None:
    """The table, from the recorded verdicts. Saying nothing neither fits nor names."""
    print("| Set-up | Cases | Count | Fits | Generated | Names | Promises | Not generated |")
    print("|---" * 8 + "|")
    for (setup, name), group in groupby(read(VERDICTS), lambda r: (r["setup"], r["cases"])):
        rows = list(group)
        if any(r["fits"] is None for r in rows):
            raise SystemExit(f"Some sentences of {setup} ({name}) have no verdict in {VERDICTS}.")
        fits, names, promises = (sum(r[measure] for r in rows) for measure in MEASURES)
        causes = Counter(r["fallback"] or "silent" for r in rows if r["source"] != "generated")
        shares = (f"{n / len(rows):.1%}" for n in (fits, len(rows) - causes.total(), names))
        why = ", ".join(f"{cause} {n}" for cause, n in causes.most_common())
        print("|", " | ".join([setup, name, str(len(rows)), *shares, str(promises), why]), "|")


@app.command("time")
def time_them(setups: Setups = None, threads: int = 2) -> None:
    """The time that a sentence takes: 30 messages with the default, and 6 with each other."""

    async def milliseconds(responder: Responder, cases: list[Record]) -> list[float]:
        times = []
        for case in cases:
            started = time.perf_counter()
            await labelled(responder, case)
            times.append((time.perf_counter() - started) * 1000)
        return times

    for setup in setups or SETUPS:
        cases = case_sets(setup)["sample"][:: 1 if setup == "default" else 5]
        with responder_for(setup, threads) as responder:
            times = asyncio.run(milliseconds(responder, cases))
        median = statistics.median(times)
        print(f"{setup}: median {median:.0f} ms, first {times[0]:.0f}, slowest {max(times):.0f}")


if __name__ == "__main__":
    app()
