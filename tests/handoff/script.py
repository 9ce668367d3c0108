"""What customers say to the bot in project/, and what it answers."""

from rasa_attune.escalation.settings import Notices

NOTICES = Notices()
INSULT = "you are a useless fucking idiot"
WORRIED = "I am so worried and scared that my {} is lost"
ANGRY = "I am furious, this is the third time I have had to ask about my {}"
HOURS, DELIVERY = "We open at nine.", "Delivery takes two days."
NAME, ADDRESS, REPHRASE = (
    "What is your name?",
    "What is your new address?",
    "Could you rephrase that?",
)


def escalated(replies):
    return NOTICES.escalated in replies[-1]
