# A bot that has never heard of Attune. The tests add it with `attune init`.
recipe: default.v1
language: en
assistant_id: restaurant

pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
  - name: LogisticRegressionClassifier
  - name: RegexEntityExtractor
  - name: ResponseSelector
    epochs: 15
    learning_rate: 0.01
    random_seed: 1
  - name: FallbackClassifier
    threshold: 0.22
    ambiguity_threshold: 0.0

policies:
  - name: RulePolicy
    core_fallback_threshold: 0.1
  # With no MemoizationPolicy, every story is TED's to follow.
  - name: TEDPolicy
    max_history: 3
    epochs: 100
    connection_density: 1
    scale_loss: false
    random_seed: 1
