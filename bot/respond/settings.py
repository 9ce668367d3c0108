"""The `responder` section of attune.yml."""

from typing import Literal
from urllib.parse import urlsplit

from ..section import Count, Probability, Seconds, Section

Strategy = Literal["concatenation", "template", "few-shot", "chain-of-thought"]


class ResponderSettings(Section, frozen=True):
    generator: Literal["local", "transformers", "openai", "none"] = "local"
    model: str | None = None
    adapter: str | None = None
    url: str | None = None
    api_key: str | None = None
    prefill: bool = False
    strategy: Strategy | None = None
    prompts: str | None = None
    voice: str = "warm, plain and brief"
    deadline: Seconds = 1.0
    threads: Count = 2
    concurrency: Count | None = None
    min_confidence: Probability = 0.4
    min_probability: Probability = 0.15
    rewrite_drafts: bool = False
    draft_deadline: Seconds = 10.0
    # The safety head does not tell a hazard from self-harm, so these words have to suit both.
    safety_text: str = (
        "Your safety matters more than anything else here. If you or anyone else is in danger or "
        "may be hurt, please call your local emergency number now. If you need someone to talk "
        "to, you can find a free, confidential helpline at https://findahelpline.com."
    )

    def __post_init__(self) -> None:
        if self.generator in ("transformers", "openai") and not self.model:
            raise ValueError(f"the {self.generator} generator needs `model`")
        if self.generator == "openai":
            address = urlsplit(self.url or "")
            if address.scheme not in ("http", "https") or not address.hostname:
                raise ValueError("the openai generator needs a `url` like http://localhost:8000/v1")
        elif self.url:
            raise ValueError("`url` is only for `generator: openai`")
        if self.adapter and self.generator != "local":
            raise ValueError("`adapter` is only for `generator: local`")
        if self.api_key and not (self.api_key.isascii() and self.api_key.isprintable()):
            raise ValueError("`api_key` holds a line break or another character that no key has")
        if not self.safety_text.strip():
            raise ValueError("`safety_text` cannot be empty")
