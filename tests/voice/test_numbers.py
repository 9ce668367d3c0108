import pytest

from rasa_attune.voice.transcriber import with_whole_numbers


@pytest.mark.parametrize("number", ["10,482", "1-0-4-8-2", "1 0 4 8 2", "1, 0, 4, 8, 2"])
def test_a_spoken_order_number_is_written_as_it_would_be_typed(number):
    assert with_whole_numbers(f"Track order {number}.") == "Track order 10482."


@pytest.mark.parametrize(
    "text", ["I paid $1,200.", "It was 1,200.50.", "Sizes 8, 10, 12, 14", "Options 1, 2, 3", "3-4"]
)
def test_amounts_and_short_lists_stay_as_they_are(text):
    assert with_whole_numbers(text) == text
