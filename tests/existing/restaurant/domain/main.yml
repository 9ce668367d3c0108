version: "3.1"

intents: [greet, affirm, deny, thank, faq, special, add_dish, recap, takeaway, manager, out_of_scope]

entities:
  - dish:
      influence_conversation: false

actions:
  - action_add_dish
  - action_recap
  - action_pause
  - action_default_ask_affirmation
  - action_default_fallback

responses:
  utter_greet:
    - text: Good evening.
      buttons:
        - {title: Book a table, payload: /book}
  utter_thank: [{text: My pleasure.}]
  utter_offer: [{text: "Tonight we have trout. Shall I put one by?"}]
  utter_put_by: [{text: One trout is put by.}]
  utter_never_mind: [{text: Another time.}]
  utter_ask_rephrase: [{text: Try other words.}]
  utter_faq/hours: [{text: We open at six.}]
  utter_faq/parking:
    - text: There is a yard behind us.
      image: https://example.com/yard.png
  utter_takeaway:
    - text: The courier has it.

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
