"""Generators run by transformers: T5, BART, or a chat model, on a GPU if there is one."""

import time
from typing import Any

import torch
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatResult
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from ..errors import AttuneError
from ..hub import fetch
from .generator import Candidate, Generator, Limits, result, split


class TransformersGenerator(Generator):
    network: Any
    tokenizer: Any

    @classmethod
    def load(cls, model: str, threads: int) -> "TransformersGenerator":
        folder = fetch(model)
        torch.set_num_threads(threads)
        try:
            seq2seq = AutoConfig.from_pretrained(folder).is_encoder_decoder
            kind = AutoModelForSeq2SeqLM if seq2seq else AutoModelForCausalLM
            network = kind.from_pretrained(folder, dtype=torch.float32)
            tokenizer = AutoTokenizer.from_pretrained(folder)
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise AttuneError(
                f"Cannot load {model} ({cause}). Name a T5, BART or chat model."
            ) from None
        device = "cuda" if torch.cuda.is_available() else "cpu"
        return cls(network=network.to(device), tokenizer=tokenizer)

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        limits: Limits = kwargs["limits"]
        turns, begun = split(messages)
        inputs = self._inputs(turns, begun)
        written = self.network.generate(
            **inputs,
            do_sample=False,
            num_beams=1,
            # Summarisation checkpoints ask for a long minimum and forbid repeats of the opening.
            min_length=0,
            no_repeat_ngram_size=0,
            max_new_tokens=limits.tokens,
            max_time=limits.until - time.monotonic(),
            stopping_criteria=[self._sentence_ended] if limits.one_sentence else None,
        )[0]
        limits.check_time()
        if self.network.config.is_encoder_decoder:
            return result(Candidate(self.tokenizer.decode(written, skip_special_tokens=True)))
        rest = written[inputs["input_ids"].shape[1] :]
        return result(Candidate(begun + self.tokenizer.decode(rest, skip_special_tokens=True)))

    def _inputs(self, turns: list[dict[str, str]], begun: str) -> dict[str, torch.Tensor]:
        def tokens(text: str, special: bool) -> list[int]:
            return self.tokenizer(text, add_special_tokens=special, truncation=True)["input_ids"]

        text = "\n\n".join(turn["content"] for turn in turns)
        if self.network.config.is_encoder_decoder:
            config = self.network.generation_config
            start = [config.decoder_start_token_id, config.forced_bos_token_id]
            rows = {
                "input_ids": tokens(text, True),
                "decoder_input_ids": [t for t in start if t is not None] + tokens(begun, False),
            }
        elif self.tokenizer.chat_template:
            chat = self.tokenizer.apply_chat_template(
                turns, tokenize=False, add_generation_prompt=True
            )
            rows = {"input_ids": tokens(chat + begun, False)}
        else:
            rows = {"input_ids": tokens(f"{text}\n\n{begun}", True)}
        rows["attention_mask"] = [1] * len(rows["input_ids"])
        return {name: torch.tensor([row], device=self.network.device) for name, row in rows.items()}

    def _sentence_ended(self, written: torch.Tensor, scores: Any, **kwargs: Any) -> bool:
        return self.tokenizer.decode(written[0, -1]).endswith((".", "!", "?"))
