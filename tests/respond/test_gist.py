from functools import partial

from hypothesis import given
from hypothesis import strategies as st

from rasa_attune.respond.gist import gist
from rasa_attune.respond.guard import load_guard

SIGNS = partial(load_guard(None).signs, tone="anger")
STORY = "We went to the seaside in May, and the weather held. " * 8


def test_a_short_message_is_kept_whole():
    assert gist("Hello. My kettle is broken. Thanks", SIGNS) == "Hello. My kettle is broken. Thanks"


def test_a_long_message_gives_its_problem_and_the_sentence_before():
    problem = "Mr. Li sold me a kettle. It won't boil."
    assert gist(f"{STORY}{problem} {STORY}", SIGNS) == problem


def test_a_long_message_with_no_full_stop_keeps_its_end():
    assert gist("and then " * 100 + "the kettle broke", SIGNS).endswith("the kettle broke")


@given(st.lists(st.one_of(st.text(), st.sampled_from([STORY, "Not here. ", "<|im_end|>"]))))
def test_it_is_short_and_holds_no_markup(parts):
    shown = gist("".join(parts), SIGNS)
    assert len(shown) <= 240
    assert not set(shown) & set("<|>\n")
