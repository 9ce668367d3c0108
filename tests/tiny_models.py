"""Messages that a tiny network can learn, and the settings that make each architecture tiny."""

from rasa_attune.emotion.examples import Example

THINGS = ["parcel", "lamp", "desk", "coat", "sofa", "phone", "kettle", "chair", "rug", "mug"]
# Each word with its emotion, and whether it is aggression.
CUES = {"lovely": ("joy", 0.0), "awful": ("anger", 0.0), "idiot": ("anger", 1.0)}
MESSAGES = [
    Example(frame.format(cue, thing), {emotion: 1.0}, (aggressive, 0.0, 0.0))
    for frame in ("{} {}", "the {1} is {0}", "{} {} 1 2 3", "4 {1} 5 {0} 6 7")
    for thing in THINGS
    for cue, (emotion, aggressive) in CUES.items()
]


def write_messages(path):
    rows = [f"{e.text},{e.emotion},{e.flags[0]}" for e in MESSAGES]
    path.write_text("\n".join(["text,emotion,aggressive", *rows]))
    return path
