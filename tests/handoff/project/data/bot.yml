version: "3.1"

nlu:
  - {intent: hours, examples: "- opening hours\n- when do you open"}
  - {intent: delivery, examples: "- delivery\n- parcel"}
  - {intent: move, examples: "- change my address\n- moving house"}
  - {intent: cancel_contract, examples: "- cancel my contract\n- end my contract"}
  - {intent: invoice, examples: "- invoice\n- receipt"}
  - {intent: mute, examples: "- newsletter\n- mailing list"}
  - {intent: unhandled, examples: "- warranty\n- guarantee"}

rules:
  - {rule: hours, steps: [intent: hours, action: utter_hours]}
  - {rule: delivery, steps: [intent: delivery, action: utter_delivery]}
  - {rule: fallback, steps: [intent: nlu_fallback, action: utter_default]}
  - {rule: a person, steps: [intent: cancel_contract, action: action_escalate]}
  - {rule: an action of its own, steps: [intent: invoice, action: action_invoice]}
  - {rule: no answer, steps: [intent: mute]}
  - {rule: start, steps: [intent: move, action: move_form, active_loop: move_form]}
  - rule: submit
    condition: [active_loop: move_form]
    steps:
      - action: move_form
      - active_loop: null
      - slot_was_set: [requested_slot: null]
      - action: utter_moved
