"""Train the generator's LoRA adapter: python -m rasa_attune.respond.adapter FILE... --out DIR"""

import json
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import torch
import typer
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save_file
from tqdm import tqdm
from transformers import AutoModelForCausalLM, AutoTokenizer, get_linear_schedule_with_warmup

from ..errors import AttuneError
from ..hub import fetch
from ..precision import fast_arithmetic, has_bfloat16
from . import tact
from .conversation import Line
from .examples import Example, read_examples
from .generator import split
from .local import BASE_MODEL, unshouted
from .prompts import ACKNOWLEDGEMENT_VARIABLES, load_prompt, plain, prompt_values
from .settings import ResponderSettings
from .wording import load_wording, opening_of

_LORA = {
    "peft_type": "LORA",
    "r": 16,
    "lora_alpha": 32,
    "target_modules": [f"{name}_proj" for name in ("q", "k", "v", "o", "gate", "up", "down")],
}
_BATCH = 16
_LEARNING_RATE = 1e-3
# The classifier confuses unhappy feelings with each other, and the topic must not depend on that.
_UNHAPPY = ("frustration", "anger", "sadness", tact.UPSET, *tact.DE_ESCALATING)
_SHARE_MISREAD = 0.25
# Nor on the words that people put around their point.
_SHARE_PADDED = 0.1
_BEFORE = (
    "Hi there,",
    "Hello.",
    "Good morning team.",
    "Sorry to bother you.",
    "I've been a customer for years.",
    "This is about order 58213.",
    "Hi, it's Dana Reyes here.",
    "I'm writing this on my lunch break.",
    "Not sure if this is the right place.",
    "My sister told me to try the chat.",
)
_AFTER = (
    "Thanks",
    "Can you help?",
    "What happens now?",
    "Please get back to me.",
    "Regards, Tom",
    "My reference is KX-2291.",
    "You can email me at jo@example.com",
    "Sent from my phone",
)

# The prompt's tokens, then the topic's.
Pair = tuple[list[int], list[int]]


def train(
    files: list[Path],
    out: Annotated[Path, typer.Option(help="The folder to write, after every epoch.")],
    model: str = BASE_MODEL,
    prompts: str | None = None,
    epochs: Annotated[int, typer.Option(min=1)] = 2,
    seed: int = 0,
) -> None:
    """Learn from JSON Lines of text, emotion and topic."""
    examples = [example for path in files for example in read_examples(path)]
    torch.manual_seed(seed)
    chance = random.Random(seed)
    tokenizer = AutoTokenizer.from_pretrained(fetch(model))
    plan = [_batches(_pairs(examples, tokenizer, prompts, chance), chance) for _ in range(epochs)]
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    # peft keeps the adapter itself in float32.
    dtype = torch.bfloat16 if has_bfloat16(device) else torch.float32
    network = AutoModelForCausalLM.from_pretrained(fetch(model), dtype=dtype).to(device)
    tuned = get_peft_model(network, LoraConfig(**_LORA))
    weights = [weight for weight in tuned.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=_LEARNING_RATE, fused=True)
    steps = sum(map(len, plan))
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 20, steps)
    for epoch, batches in enumerate(plan, start=1):
        total = 0.0
        for batch in tqdm(batches, f"Epoch {epoch}/{epochs}", leave=False):
            with fast_arithmetic(device):
                loss = _loss(network, batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            total += loss.item()
        print(f"Epoch {epoch}: training loss {total / len(batches):.3f}", file=sys.stderr)
        _save(tuned, model, out)


def _save(tuned: Any, model: str, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    state = {name: weight.half() for name, weight in get_peft_model_state_dict(tuned).items()}
    save_file(state, out / "adapter_model.safetensors")
    config = {**_LORA, "base_model_name_or_path": model}
    (out / "adapter_config.json").write_text(json.dumps(config, indent=2) + "\n")


def _pairs(
    examples: Sequence[Example], tokenizer: Any, prompts: str | None, chance: random.Random
) -> list[Pair]:
    """Each example as the responder would prompt for it, under a frame drawn at random."""
    wording, voice = load_wording(prompts), ResponderSettings().voice
    template = load_prompt("concatenation", prompts, ACKNOWLEDGEMENT_VARIABLES).messages
    pairs = []
    for message, tone, topic in examples:
        if tone not in wording.tones:
            raise AttuneError(f"Unknown emotion {tone!r}. Use {', '.join(wording.tones)}.")
        if tone != "joy" and chance.random() < _SHARE_MISREAD:
            tone = chance.choice(_UNHAPPY if tone in _UNHAPPY else (tact.UPSET, "frustration"))
        opening = opening_of(chance.choice(wording.tones[tone].frames))
        message = plain(_padded(message, chance))
        values = prompt_values(message, [Line("customer", message)], tone, opening, voice)
        turns, begun = split(template.format_messages(**values))
        chat = tokenizer.apply_chat_template(
            unshouted(turns), tokenize=False, add_generation_prompt=True
        )
        encoded = tokenizer([chat + begun, f" {topic}."], add_special_tokens=False)["input_ids"]
        pairs.append((encoded[0], encoded[1]))
    return pairs


def _padded(message: str, chance: random.Random) -> str:
    if chance.random() < _SHARE_PADDED:
        message = f"{chance.choice(_BEFORE)} {message}"
    if chance.random() < _SHARE_PADDED:
        message = f"{message} {chance.choice(_AFTER)}"
    return message


def _batches(pairs: list[Pair], chance: random.Random) -> list[list[Pair]]:
    """Pairs of about one length together, so that little is spent on padding."""
    pairs = sorted(pairs, key=lambda pair: len(pair[0]) + len(pair[1]) + chance.uniform(-1, 1))
    batches = [pairs[start : start + _BATCH] for start in range(0, len(pairs), _BATCH)]
    return chance.sample(batches, len(batches))


def _loss(network: Any, batch: list[Pair]) -> torch.Tensor:
    width = max(len(prompt) + len(topic) for prompt, topic in batch)
    tokens = torch.zeros(len(batch), width, dtype=torch.long)
    is_topic = torch.zeros(len(batch), width, dtype=torch.bool)
    for row, (prompt, topic) in enumerate(batch):
        tokens[row, : len(prompt) + len(topic)] = torch.tensor(prompt + topic)
        is_topic[row, len(prompt) : len(prompt) + len(topic)] = True
    tokens, is_topic = tokens.to(network.device), is_topic.to(network.device)
    # The start that all rows share is run once. Padding comes last, so it needs no mask.
    shared = int(((tokens == tokens[0]).all(0) & ~is_topic.any(0)).cumprod(0).sum()) - 1
    cache = network.model(tokens[:1, :shared], use_cache=True).past_key_values
    cache.batch_repeat_interleave(len(batch))
    states = network.model(tokens[:, shared:-1], past_key_values=cache).last_hidden_state
    logits = network.lm_head(states[is_topic[:, shared + 1 :]])
    return torch.nn.functional.cross_entropy(logits.float(), tokens[is_topic])


if __name__ == "__main__":
    try:
        typer.run(train)
    except AttuneError as error:
        raise SystemExit(f"attune: {error}") from None
