"""Reading messages, from Python and from the command line."""

import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.speed import bert_base
from benchmarks.speed.messages import Messages
from benchmarks.speed.timing import WARM_UP, beside, each, seconds, spread
from rasa_attune import EmotionModel
from tests.stack import ATTUNE

SINGLES, BULK = 300, 10_000
# The pipeline's rate is taken on part of the file, and without its start-up.
PEER_BULK = 1000


def run(messages: Messages) -> None:
    model = EmotionModel.load(device="cpu")
    pipeline, int8 = bert_base.in_a_pipeline(), bert_base.as_int8_onnx()
    for kind, texts in messages.by_kind.items():
        texts = texts[: WARM_UP + SINGLES]
        ours = each(lambda text: model.predict([text]), texts)
        full = sum(reading["model"] == model.spec.version for reading in model.predict(texts))
        print(f"One of the {kind}: {spread(ours)}; {full / len(texts):.0%} go to the full model")
        print(beside("BERT-base as int8 ONNX", ours, each(int8, texts)))
        print(beside("BERT-base in a pipeline", ours, each(pipeline, texts)), flush=True)

    bulk = messages.mixed[:BULK]
    took, _ = classify(bulk[:1])
    print(f"attune --help: {seconds(subprocess.check_output, [ATTUNE, '--help']):.2f} s")
    print(f"attune classify, one message: {took:.2f} s")
    took, peak = classify(bulk)
    rate = len(bulk) / took
    peer = PEER_BULK / seconds(pipeline, sorted(bulk[:PEER_BULK], key=len), batch_size=32)
    print(f"attune classify, {len(bulk):,} messages: {rate:.0f} a second, {peak:.0f} MB")
    print(
        f"  the pipeline, batched and sorted: {peer:.0f} a second; {rate / peer:.1f}x", flush=True
    )
    rate = len(bulk) / classify(bulk, "--quick")[0]
    print(f"  with --quick: {rate:.0f} a second; {rate / peer:.1f}x", flush=True)


def classify(texts: list[str], *options: str) -> tuple[float, float]:
    """The seconds that the whole command takes, and its peak megabytes."""
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "messages.txt").write_text("\n".join(texts), "utf-8")
        started, peak = time.perf_counter(), 0
        command = [ATTUNE, "classify", file, "--format", "jsonl", *options]
        process = psutil.Popen(command, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        if process.returncode:
            raise SystemExit("attune classify failed.")
        return time.perf_counter() - started, peak / 1e6
