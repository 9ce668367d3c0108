"""Training stops on a use of the slots that would go wrong without a word."""

import pytest
from rasa.shared.core.domain import Domain
from rasa.shared.core.generator import TrainingDataGenerator
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.core.training_data.structures import StoryGraph
from rasa.shared.exceptions import InvalidConfigException

from rasa_attune.components.slots import check_use
from rasa_attune.project.slots import SLOTS

FEAR = {"slot_was_set": [{"attune_emotion": "fear"}]}
STEPS = [{"intent": "greet"}, {"action": "action_back"}]
RULE = {"rules": [{"rule": "r", "condition": [FEAR], "steps": STEPS}]}
STORY = {"stories": [{"story": "s", "steps": [FEAR, *STEPS]}]}


@pytest.mark.parametrize(
    ("influences", "data", "remedy"),
    [
        (False, RULE, "influence_conversation: true"),
        (True, {}, "Name it in a rule and in no story"),
        (True, RULE | STORY, "Name it in a rule and in no story"),
    ],
)
def test_a_slot_that_rules_would_miss_or_stories_trip_on_is_refused(influences, data, remedy):
    slot = SLOTS["attune_emotion"] | {"influence_conversation": influences}
    domain = Domain.from_dict({"intents": ["greet"], "slots": {"attune_emotion": slot}})
    steps = YAMLStoryReader(domain).read_from_parsed_yaml({"version": "3.1", **data})
    with pytest.raises(InvalidConfigException, match=remedy):
        check_use(TrainingDataGenerator(StoryGraph(steps), domain).generate(), domain)
