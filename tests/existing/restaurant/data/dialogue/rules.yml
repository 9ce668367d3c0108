version: "3.1"

rules:
  - rule: Thank
    steps: [{intent: thank}, {action: utter_thank}]
  - rule: Answer a common question
    steps: [{intent: faq}, {action: utter_faq}]
  - rule: Add a dish
    steps: [{intent: add_dish}, {action: action_add_dish}]
  - rule: Recap
    steps: [{intent: recap}, {action: action_recap}]
  - rule: Find a takeaway
    steps: [{intent: takeaway}, {action: utter_takeaway}]
  - rule: Fetch the manager
    steps: [{intent: manager}, {action: action_pause}]
  - rule: Clarify
    steps:
      - intent: nlu_fallback
      - action: action_two_stage_fallback
      - active_loop: action_two_stage_fallback
  - rule: Start a booking
    steps: [{intent: book}, {action: booking_form}, {active_loop: booking_form}]
  - rule: Finish a booking
    condition: [{active_loop: booking_form}]
    steps:
      - action: booking_form
      - active_loop: null
      - slot_was_set: [{requested_slot: null}]
      - action: action_book
  - rule: Drop a booking
    condition: [{active_loop: booking_form}]
    steps:
      - intent: stop
      - action: action_deactivate_loop
      - active_loop: null
      - action: utter_never_mind
