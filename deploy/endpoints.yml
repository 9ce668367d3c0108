# Rasa's endpoints in the containers. Add your bot's other entries, such as an event broker.
action_endpoint:
  url: ${ACTIONS_URL}

tracker_store:
  type: rasa_attune.components.CareTrackerStore

lock_store:
  type: rasa_attune.components.CareLockStore
