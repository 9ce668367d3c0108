version: "3.1"

intents: [hours, delivery, move, cancel_contract, invoice, mute, unhandled, contact_human_agent]

slots:
  name:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions: [{active_loop: move_form, requested_slot: name}]
  address:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions: [{active_loop: move_form, requested_slot: address}]

forms:
  move_form:
    required_slots: [name, address]

actions: [action_acknowledge, action_escalate, action_invoice]

responses:
  utter_hours:
    - text: We open at nine.
      buttons:
        - {title: Delivery, payload: /delivery}
        - {title: Talk to a person, payload: /contact_human_agent}
  utter_delivery: [{text: Delivery takes two days.}]
  utter_ask_name: [{text: "What is your name?"}]
  utter_ask_address: [{text: "What is your new address?"}]
  utter_moved: [{text: "Noted: {name} at {address}."}]
  utter_default: [{text: "Could you rephrase that?"}]

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: false
