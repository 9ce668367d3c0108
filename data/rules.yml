version: "3.1"

rules:
  - rule: Start order tracking
    steps:
      - intent: track_order
      - action: order_form
      - active_loop: order_form

  - rule: Start order tracking from a bare order number
    steps:
      - intent: inform
      - action: order_form
      - active_loop: order_form

  - rule: Submit the order form
    condition:
      - active_loop: order_form
    steps:
      - action: order_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: action_track_order

  # The form rejects a message that has no order number, and Rasa will not run a
  # rejected action again straight away. Without the next two rules, such a turn
  # would end in the fallback.
  - rule: Ask again after track_order without an order number
    condition:
      - active_loop: order_form
    steps:
      - intent: track_order
      - action: utter_track_order
      - action: order_form
      - active_loop: order_form

  - rule: Ask again after inform without an order number
    condition:
      - active_loop: order_form
    steps:
      - intent: inform
      - action: utter_inform
      - action: order_form
      - active_loop: order_form

  # The usual answers to these two ask a question of their own.
  - rule: Ask again after affirm
    condition:
      - active_loop: order_form
    steps:
      - intent: affirm
      - action: utter_go_on
      - action: order_form
      - active_loop: order_form

  - rule: Ask again after greet
    condition:
      - active_loop: order_form
    steps:
      - intent: greet
      - action: utter_greet_again
      - action: order_form
      - active_loop: order_form

  - rule: Leave the order form on goodbye
    condition:
      - active_loop: order_form
    steps:
      - intent: goodbye
      - action: action_deactivate_loop
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: utter_goodbye

  - rule: Leave the order form on stop
    condition:
      - active_loop: order_form
    steps:
      - intent: stop
      - action: action_deactivate_loop
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: utter_stop

  - rule: Leave the order form on deny
    condition:
      - active_loop: order_form
    steps:
      - intent: deny
      - action: action_deactivate_loop
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: utter_stop

  # The rules below have no condition, so they also apply inside the form, which
  # then asks its question again.
  - rule: Ask a clarifying question
    steps:
      - intent: nlu_fallback
      - action: utter_default

  - rule: Answer cancel_order
    steps:
      - intent: cancel_order
      - action: utter_cancel_order

  - rule: Answer change_order
    steps:
      - intent: change_order
      - action: utter_change_order

  - rule: Answer change_shipping_address
    steps:
      - intent: change_shipping_address
      - action: utter_change_shipping_address

  - rule: Answer check_cancellation_fee
    steps:
      - intent: check_cancellation_fee
      - action: utter_check_cancellation_fee

  - rule: Answer check_invoice
    steps:
      - intent: check_invoice
      - action: utter_check_invoice

  - rule: Answer get_invoice
    steps:
      - intent: get_invoice
      - action: utter_get_invoice

  - rule: Answer check_payment_methods
    steps:
      - intent: check_payment_methods
      - action: utter_check_payment_methods

  - rule: Answer check_refund_policy
    steps:
      - intent: check_refund_policy
      - action: utter_check_refund_policy

  - rule: Answer complaint
    steps:
      - intent: complaint
      - action: utter_complaint

  - rule: Answer contact_customer_service
    steps:
      - intent: contact_customer_service
      - action: utter_contact_customer_service

  - rule: Answer contact_human_agent
    steps:
      - intent: contact_human_agent
      - action: utter_contact_human_agent

  - rule: Answer create_account
    steps:
      - intent: create_account
      - action: utter_create_account

  - rule: Answer delete_account
    steps:
      - intent: delete_account
      - action: utter_delete_account

  - rule: Answer delivery_options
    steps:
      - intent: delivery_options
      - action: utter_delivery_options

  - rule: Answer delivery_period
    steps:
      - intent: delivery_period
      - action: utter_delivery_period

  - rule: Answer edit_account
    steps:
      - intent: edit_account
      - action: utter_edit_account

  - rule: Answer get_refund
    steps:
      - intent: get_refund
      - action: utter_get_refund

  - rule: Answer newsletter_subscription
    steps:
      - intent: newsletter_subscription
      - action: utter_newsletter_subscription

  - rule: Answer payment_issue
    steps:
      - intent: payment_issue
      - action: utter_payment_issue

  - rule: Answer place_order
    steps:
      - intent: place_order
      - action: utter_place_order

  - rule: Answer recover_password
    steps:
      - intent: recover_password
      - action: utter_recover_password

  - rule: Answer registration_problems
    steps:
      - intent: registration_problems
      - action: utter_registration_problems

  - rule: Answer review
    steps:
      - intent: review
      - action: utter_review

  - rule: Answer set_up_shipping_address
    steps:
      - intent: set_up_shipping_address
      - action: utter_set_up_shipping_address

  - rule: Answer switch_account
    steps:
      - intent: switch_account
      - action: utter_switch_account

  - rule: Answer track_refund
    steps:
      - intent: track_refund
      - action: utter_track_refund

  - rule: Answer damaged_item
    steps:
      - intent: damaged_item
      - action: utter_damaged_item

  - rule: Answer greet
    steps:
      - intent: greet
      - action: utter_greet

  - rule: Answer goodbye
    steps:
      - intent: goodbye
      - action: utter_goodbye

  - rule: Answer thank
    steps:
      - intent: thank
      - action: utter_thank

  - rule: Answer affirm
    steps:
      - intent: affirm
      - action: utter_affirm

  - rule: Answer deny
    steps:
      - intent: deny
      - action: utter_deny

  - rule: Answer bot_challenge
    steps:
      - intent: bot_challenge
      - action: utter_bot_challenge

  - rule: Answer help
    steps:
      - intent: help
      - action: utter_help

  - rule: Answer stop
    steps:
      - intent: stop
      - action: utter_stop

  - rule: Answer praise
    steps:
      - intent: praise
      - action: utter_praise

  - rule: Answer out_of_scope
    steps:
      - intent: out_of_scope
      - action: utter_out_of_scope
