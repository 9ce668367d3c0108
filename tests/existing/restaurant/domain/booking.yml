version: "3.1"

intents: [book, inform, stop]

entities:
  - guests:
      influence_conversation: false

slots:
  guests:
    type: any
    mappings: [{type: from_entity, entity: guests}]
  name:
    type: any
    mappings:
      - type: from_text
        conditions: [{active_loop: booking_form, requested_slot: name}]

forms:
  booking_form:
    ignored_intents: [faq, stop]
    required_slots: [guests, name]

actions: [validate_booking_form, action_book]

responses:
  utter_ask_guests: [{text: "For how many?"}]
  utter_ask_name: [{text: "In what name?"}]
