# Rasa's endpoints in the containers. Add your bot's other entries, such as an event broker.
action_endpoint:
  url: ${ACTIONS_URL}

tracker_store:
  type: rasa_attune.components.CareTrackerStore
  # Keeps a long chat quick. Remove it if your policies or actions look further back.
  max_turns: 20

lock_store:
  type: rasa_attune.components.CareLockStore
