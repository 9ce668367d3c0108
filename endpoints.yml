action_endpoint:
  url: http://127.0.0.1:5055/webhook

tracker_store:
  type: rasa_attune.components.CareTrackerStore
  # No rule or action here looks further back, so a long chat can stay quick.
  max_turns: 20

# Shared through Redis when ATTUNE_REDIS_URL is set.
lock_store:
  type: rasa_attune.components.CareLockStore
