# Every word that a customer can be sent, apart from the topic that the generator writes.
#
# frames:    the generator is given the words before {topic}, and continues with a noun phrase.
#            End those words with "about", as the shipped adapter was trained to expect.
# templates: whole sentences, for when generation is refused, late or fails.
#
# Give each tone some sentences without "sorry": two apologies never follow each other.
tones:
  frustration:
    frames:
      - I'm sorry about {topic}; that sounds really frustrating.
      - I'm sorry to hear about {topic}.
      - I'm really sorry about {topic}.
      - I understand your frustration about {topic}.
      - I can see why you're frustrated about {topic}.
      - It's understandable to feel fed up about {topic}.
    templates:
      - I'm sorry this has been so frustrating.
      - I'm sorry you've had this trouble.
      - That sounds really frustrating.
      - I can see why you're frustrated.
      - I understand how trying this must be.
  anger:
    frames:
      - I'm very sorry to hear about {topic}.
      - I'm sorry about {topic}, and I can see why you're upset.
      - I can hear how upset you are about {topic}.
      - I understand why you're unhappy about {topic}.
      - I can see how strongly you feel about {topic}.
    templates:
      - I'm sorry that this has upset you.
      - I'm very sorry you've had such a poor experience.
      - I can hear how upset you are.
      - I can see how strongly you feel about this.
      - I understand that you're very unhappy about this.
  sadness:
    frames:
      - I'm so sorry to hear about {topic}.
      - I'm very sorry about {topic}.
      - I'm truly sorry to hear about {topic}.
      - It's really sad to hear about {topic}.
    templates:
      - I'm so sorry to hear that.
      - I'm truly sorry; that can't be easy.
      - That sounds really hard.
      - I can see how much this matters to you.
  fear:
    frames:
      - I understand your worry about {topic}.
      - I can see why you're concerned about {topic}.
      - It's only natural to feel worried about {topic}.
      - I can hear how worried you are about {topic}.
    templates:
      - I can see why you're concerned.
      - I understand that this is worrying.
      - I'm sorry this is causing you worry.
      - It's only natural to feel worried about that.
  confusion:
    frames:
      - I can see why you're unsure about {topic}.
      - I understand the confusion about {topic}.
      - I'm sorry for the confusion about {topic}.
      - It's easy to feel puzzled about {topic}.
    templates:
      - I can see why that's confusing.
      - I'm sorry this isn't clearer.
      - It's easy to feel puzzled by this.
      - I understand the confusion.
  # Surprise may be good or bad, so these neither cheer nor apologise.
  surprise:
    frames:
      - I can understand your surprise about {topic}.
      - I can see why you're surprised about {topic}.
      - It must have been a surprise to find out about {topic}.
    templates:
      - I can see that came as a surprise.
      - That does sound unexpected.
      - I can understand your surprise.
  joy:
    frames:
      - I'm so glad to hear about {topic}!
      - It's lovely to hear about {topic}!
      - I'm delighted to hear about {topic}!
      - Thank you for sharing the good news about {topic}!
    templates:
      - That's lovely to hear!
      - I'm so glad to hear that!
      - Thank you for sharing that!
      - It's great to hear you're happy!
  # The customer is unhappy, but the reading does not say how, or uses labels of your own.
  upset:
    frames:
      - I'm sorry to hear about {topic}.
      - I'm really sorry about {topic}.
      - I understand your concern about {topic}.
      - I can understand how you feel about {topic}.
    templates:
      - I'm sorry to hear that.
      - I'm sorry you're dealing with this.
      - I can see that this matters to you.
      - I can understand how you feel.
  # De-escalation: the second upset turn, then any later one.
  persisting:
    frames:
      - I hear what you're saying about {topic}, and I can see how trying this has become.
      - I do understand your frustration about {topic}, and it matters.
      - I'm really sorry about {topic}, and that this is still weighing on you.
    templates:
      - I hear you, and I can see how trying this has become.
      - I do understand your frustration, and it matters.
      - I'm really sorry this is still weighing on you.
  exhausted:
    frames:
      - Thank you for staying with me; anyone would be upset about {topic}.
      - I can see how much this has taken out of you, and I hear you about {topic}.
      - I'm truly sorry about {topic}, and about how wearing all this has been.
    templates:
      - Thank you for staying with me; I can see how wearing this has been.
      - Anyone would be worn down by this, and I hear you.
      - I'm truly sorry for how much this has taken out of you.

# The suggested reply that an agent edits: an acknowledgement, then these.
draft:
  taking_over: I've read your conversation, so you won't need to repeat yourself.
  recap: "To recap:"
  closing: What would help you most right now?
  calm: Thank you for your message.
