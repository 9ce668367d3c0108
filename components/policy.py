"""The policy that runs ahead of a bot's own: acknowledge, escalate, or keep the bot silent."""

from typing import Any

from rasa.core.policies.policy import Policy, PolicyPrediction, confidence_scores_for
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.shared.core.constants import ACTION_LISTEN_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import BotUttered, Event, UserUtteranceReverted, UserUttered
from rasa.shared.core.generator import TrackerWithCachedStates
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_attune.escalation.decision import decide
from rasa_attune.respond.events import lines_from_events
from rasa_attune.respond.tact import should_acknowledge

from .slots import check_use
from .tracker import ACKNOWLEDGE, ESCALATE, CareTracker


@DefaultV1Recipe.register(
    DefaultV1Recipe.ComponentType.POLICY_WITHOUT_END_TO_END_SUPPORT, is_trainable=True
)
class CarePolicy(Policy):
    """Acts only on live turns from CareTrackerStore, so `rasa test` sees the bot unchanged."""

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        # One above RulePolicy.
        return {"priority": 7}

    def train(
        self, training_trackers: list[TrackerWithCachedStates], domain: Domain, **kwargs: Any
    ) -> Resource:
        check_use(training_trackers, domain)
        return self._resource

    def predict_action_probabilities(
        self,
        tracker: DialogueStateTracker,
        domain: Domain,
        rule_only_data: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> PolicyPrediction:
        action = _next_action(tracker) if isinstance(tracker, CareTracker) else None
        if action is None:
            return PolicyPrediction(self._default_predictions(domain), type(self).__name__, 0)
        # Taking the message back empties the slots that it filled, and leaves no backlog.
        events: list[Event] = [UserUtteranceReverted()] if action == ACTION_LISTEN_NAME else []
        return self._prediction(
            confidence_scores_for(action, 1.0, domain),
            optional_events=events,
            # Without this an active form wins, whatever the priority.
            is_no_user_prediction=True,
        )


def _next_action(tracker: CareTracker) -> str | None:
    """The action to run ahead of the bot's own next step, if any."""
    if tracker.message is None:
        return None
    if tracker.outset is None:
        return ACTION_LISTEN_NAME
    if tracker.decision is None:
        heard = tracker.hear(tracker.message)
        tracker.decision = decision = decide(tracker.outset.standing, heard, tracker.settings)
        usable = tracker.domain.user_actions if tracker.actions_answer else []
        if decision.opens and ESCALATE in usable and not heard.listen_only:
            reason, evidence = decision.triggers[0]
            escalation = {"reason": reason, "evidence": evidence, "notices": decision.notices}
            tracker.message.parse_data["escalation"] = escalation
            return ESCALATE
        if decision.may_acknowledge and ACKNOWLEDGE in usable:
            said = (e.as_dict() for e in tracker.events if isinstance(e, UserUttered | BotUttered))
            if should_acknowledge(lines_from_events(said), tracker.settings.responder):
                return ACKNOWLEDGE
    return None if tracker.decision.bot_answers else ACTION_LISTEN_NAME
