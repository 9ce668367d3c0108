"""The networks, by the name that config.yml and --architecture use.

Each module has a `Network(encoder, spec)` with an `encoder` and an `emotion` output layer. It maps
token ids to one row of logits: the labels, then the flags.
"""

ARCHITECTURES = {"bert-bilstm": "bert_bilstm"}
DEFAULT_ARCHITECTURE = "bert-bilstm"
