"""Clear-cut messages, and a part of what the reference assistant answers."""

CALM = "What is your refund policy?"
WORRIED = "I'm really worried and scared that I'll lose my money. What is your refund policy?"
REFUND_POLICY = "You can return any item free of charge within 30 days"
INSULT = "You are a useless fucking idiot"
ASKS_FOR_PERSON = "I want to talk to a human agent please"
