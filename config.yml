recipe: default.v1
language: en
assistant_id: harbour-goods

pipeline:
  - name: WhitespaceTokenizer
  - name: rasa_attune.components.SentenceFeaturizer
  - name: LogisticRegressionClassifier
    max_iter: 300
  - name: RegexEntityExtractor
  - name: FallbackClassifier
    threshold: 0.4
    ambiguity_threshold: 0.0
  # Fine-tunes on the labelled files in data/emotion/, if there are any.
  - name: rasa_attune.components.EmotionClassifier

policies:
  - name: RulePolicy
  - name: rasa_attune.components.CarePolicy
