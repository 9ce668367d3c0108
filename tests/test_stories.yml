version: "3.1"

stories:
  - story: Track an order through the form
    steps:
      - user: |
          hello there
        intent: greet
      - action: utter_greet
      - user: |
          can you track my order
        intent: track_order
      - action: order_form
      - active_loop: order_form
      - user: |
          it is [10482](order_number)
        intent: inform
      - action: order_form
      - active_loop: null
      - action: action_track_order
      - user: |
          thanks a lot
        intent: thank
      - action: utter_thank
      - user: |
          bye for now
        intent: goodbye
      - action: utter_goodbye

  - story: Track an order named in the first message
    steps:
      - user: |
          what is the status of order [10482](order_number)
        intent: track_order
      - action: order_form
      - active_loop: order_form
      - active_loop: null
      - action: action_track_order

  - story: A bare order number starts tracking
    steps:
      - user: |
          it is [10482](order_number)
        intent: inform
      - action: order_form
      - active_loop: order_form
      - active_loop: null
      - action: action_track_order

  - story: A question interrupts the form
    steps:
      - user: |
          can you track my order
        intent: track_order
      - action: order_form
      - active_loop: order_form
      - user: |
          which payment methods can I use
        intent: check_payment_methods
      - action: utter_check_payment_methods
      - action: order_form
      - active_loop: order_form
      - user: |
          it is [10482](order_number)
        intent: inform
      - action: order_form
      - active_loop: null
      - action: action_track_order

  - story: A greeting interrupts the form
    steps:
      - user: |
          can you track my order
        intent: track_order
      - action: order_form
      - active_loop: order_form
      - user: |
          hello there
        intent: greet
      - action: utter_greet_again
      - action: order_form
      - active_loop: order_form
      - user: |
          it is [10482](order_number)
        intent: inform
      - action: order_form
      - active_loop: null
      - action: action_track_order

  - story: Tracking is asked for again inside the form
    steps:
      - user: |
          can you track my order
        intent: track_order
      - action: order_form
      - active_loop: order_form
      - user: |
          where is my order now
        intent: track_order
      - action: utter_track_order
      - action: order_form
      - active_loop: order_form
      - user: |
          it is [10482](order_number)
        intent: inform
      - action: order_form
      - active_loop: null
      - action: action_track_order

  - story: Agree, then leave, inside the form
    steps:
      - user: |
          can you track my order
        intent: track_order
      - action: order_form
      - active_loop: order_form
      - user: |
          ok
        intent: affirm
      - action: utter_go_on
      - action: order_form
      - active_loop: order_form
      - user: |
          bye for now
        intent: goodbye
      - action: action_deactivate_loop
      - active_loop: null
      - action: utter_goodbye

  - story: Give up on the form
    steps:
      - user: |
          can you track my order
        intent: track_order
      - action: order_form
      - active_loop: order_form
      - user: |
          oh never mind
        intent: stop
      - action: action_deactivate_loop
      - active_loop: null
      - action: utter_stop

  - story: Decline the form
    steps:
      - user: |
          can you track my order
        intent: track_order
      - action: order_form
      - active_loop: order_form
      - user: |
          no, thanks
        intent: deny
      - action: action_deactivate_loop
      - active_loop: null
      - action: utter_stop

  - story: Refund questions
    steps:
      - user: |
          what's your policy on refunds
        intent: check_refund_policy
      - action: utter_check_refund_policy
      - user: |
          I would like my money back
        intent: get_refund
      - action: utter_get_refund
      - user: |
          what is the status of my refund
        intent: track_refund
      - action: utter_track_refund

  - story: An upset customer gets the same answer
    steps:
      - user: |
          my plates arrived broken
        intent: damaged_item
      - action: utter_damaged_item
      - user: |
          I'm so upset, my plates arrived broken
        intent: damaged_item
      - action: utter_damaged_item

  - story: An order number in another request does not start tracking
    steps:
      - user: |
          please cancel order [48213](order_number)
        intent: cancel_order
      - action: utter_cancel_order

  - story: Account questions
    steps:
      - user: |
          I have forgotten my password
        intent: recover_password
      - action: utter_recover_password
      - user: |
          please delete my profile
        intent: delete_account
      - action: utter_delete_account

  - story: Ask about the bot, then for a person
    steps:
      - user: |
          is this a bot
        intent: bot_challenge
      - action: utter_bot_challenge
      - user: |
          let me talk to a human
        intent: contact_human_agent
      - action: utter_contact_human_agent

  - story: Off-topic question, then help
    steps:
      - user: |
          will it rain this weekend
        intent: out_of_scope
      - action: utter_out_of_scope
      - user: |
          what are you able to do
        intent: help
      - action: utter_help
