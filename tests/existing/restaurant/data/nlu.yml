version: "3.1"

nlu:
  - intent: greet
    examples: |
      - hello
      - hello there
      - good evening
      - hello good evening
  - intent: affirm
    examples: |
      - yes
      - yes please
      - yes do
      - yes go ahead
  - intent: deny
    examples: |
      - no
      - no not tonight
      - no need
      - no not now
  - intent: thank
    examples: |
      - thanks
      - thanks then
      - many thanks
      - ok thanks
  - intent: special
    examples: |
      - what is the special
      - any special today
      - which special is on
      - today's special
  - intent: add_dish
    examples: |
      - add [soup](dish)
      - add [bread](dish)
      - add [salad](dish)
      - add some [soup](dish)
  - intent: recap
    examples: |
      - recap
      - give me a recap
      - recap this chat
      - a short recap
  - intent: takeaway
    examples: |
      - where is my takeaway
      - takeaway status
      - has my takeaway left
      - my takeaway is late
  - intent: book
    examples: |
      - book a table
      - I would like to book a table
      - can I book a table
      - book a table for [4](guests)
  - intent: inform
    examples: |
      - [2](guests) people
      - [4](guests) people
      - [40](guests) people
      - we are [6](guests) people
  - intent: stop
    examples: |
      - stop
      - stop the booking
      - stop that
      - let us stop
  - intent: faq/hours
    examples: |
      - when do you open
      - what time do you open
      - are you open on Sunday
  - intent: faq/parking
    examples: |
      - where can I park
      - can I park nearby
      - is there a car park
  - regex: guests
    examples: |
      - \d+
  - lookup: dish
    examples: |
      - soup
      - bread
      - salad
