# A bot of the kind that Attune is added to. Its intents are exact phrases, so tests are certain
# of them; anything else is a fallback.
recipe: default.v1
language: en
assistant_id: handoff-tests

pipeline:
  - name: KeywordIntentClassifier
    case_sensitive: false
  - name: FallbackClassifier
  - name: rasa_attune.components.EmotionClassifier

policies:
  - name: RulePolicy
  - name: rasa_attune.components.CarePolicy
