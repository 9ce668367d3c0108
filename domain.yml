version: "3.1"

intents:
  - cancel_order
  - change_order
  - change_shipping_address
  - check_cancellation_fee
  - check_invoice
  - get_invoice
  - check_payment_methods
  - check_refund_policy
  - complaint
  - contact_customer_service
  - contact_human_agent
  - create_account
  - delete_account
  - delivery_options
  - delivery_period
  - edit_account
  - get_refund
  - newsletter_subscription
  - payment_issue
  - place_order
  - recover_password
  - registration_problems
  - review
  - set_up_shipping_address
  - switch_account
  - track_order
  - track_refund
  - damaged_item
  - greet
  - goodbye
  - thank
  - affirm
  - deny
  - bot_challenge
  - help
  - inform
  - stop
  - praise
  - out_of_scope

entities:
  - order_number:
      influence_conversation: false

slots:
  order_number:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: order_number
        conditions:
          - active_loop: order_form
      - type: from_entity
        entity: order_number
        intent: track_order
      - type: from_entity
        entity: order_number
        intent: inform

forms:
  order_form:
    required_slots:
      - order_number

actions:
  - action_track_order
  - action_acknowledge
  - action_escalate

# Answers state facts only: Attune puts its own sentence of empathy in front of them.
responses:
  utter_cancel_order:
    - text: "You can cancel free of charge until your order is dispatched: open Account > Orders, pick the order and choose Cancel order. After dispatch, you can return it within 30 days of delivery for a full refund."
  utter_change_order:
    - text: "Until your order is dispatched, you can add, remove or swap items under Account > Orders > Edit order. After dispatch, you can return items free of charge within 30 days of delivery."
  utter_change_shipping_address:
    - text: "To correct a saved address, open Account > Addresses and choose Edit. For an order that has not been dispatched, change its address under Account > Orders > Edit order."
  utter_check_cancellation_fee:
    - text: "There is no cancellation fee. Cancelling is free until your order is dispatched, and returns are free for 30 days after delivery."
  utter_check_invoice:
    - text: "You can view all your invoices under Account > Invoices and search them by date or order number."
  utter_check_payment_methods:
    - text: "We accept Visa, Mastercard, American Express, PayPal, Apple Pay, Google Pay and Harbour Goods gift cards. We do not take cash, cheques, bank transfers or cryptocurrency, and we do not offer instalments."
  utter_check_refund_policy:
    - text: "You can return any item free of charge within 30 days of delivery for a full refund. The money goes back to your original payment method within 5 business days of the return reaching us."
  utter_complaint:
    - text: "To file a complaint or claim, use the form at https://example.com/complaints or write to complaints@example.com, with your order number if you have one. The team replies within 2 business days."
  utter_contact_customer_service:
    - text: "You can call customer service on 202-555-0142, Monday to Friday, 8 am to 8 pm Eastern Time. You can also write to support@example.com and get a reply within 2 business days."
  utter_contact_human_agent:
    - text: "You can ask for a human agent at any time by writing \"talk to a person\". The team also answers on 202-555-0142, Monday to Friday, 8 am to 8 pm Eastern Time."
  utter_create_account:
    - text: "You can create a free account at https://example.com/register with your name, an e-mail address and a password. Open the link in the confirmation e-mail to activate it."
  utter_delete_account:
    - text: "To close your account, open Account > Settings and choose Delete account. Deletion is permanent, so download any invoices you need first."
  utter_delivery_options:
    - text: "We offer standard delivery to your door or a pickup point for $4.95 (free on orders over $50), and express delivery for $12.95. We ship within the United States and Canada, and you choose the option at checkout."
  utter_delivery_period:
    - text: "Standard delivery takes 3 to 5 business days and express delivery takes 1 to 2. For an order you have already placed, write \"track my order\"."
  utter_edit_account:
    - text: "You can change your name, e-mail address, phone number and other details under Account > Profile."
  utter_get_invoice:
    - text: "Open Account > Invoices and pick the invoice. Choose Download PDF to save it, or Send by e-mail to get a copy in your inbox."
  utter_get_refund:
    - text: "To request a refund, open Account > Orders within 30 days of delivery and choose Return items to get a free return label. The money goes back to your original payment method within 5 business days of the return reaching us."
  utter_newsletter_subscription:
    - text: "You can subscribe to the newsletter or unsubscribe under Account > Settings > Newsletter. Every newsletter also has an unsubscribe link at the bottom."
  utter_payment_issue:
    - text: "If a payment fails, check the card details and billing address, or try another payment method; any hold from a failed attempt is released within 5 business days. For a double, wrong or unknown charge, call 202-555-0142 or write to support@example.com with the date and amount. Do not share your card number in this chat."
  utter_place_order:
    - text: "To order, add items to your cart at https://example.com, choose Checkout, and enter your address and payment details. Your order number is in the confirmation e-mail."
  utter_recover_password:
    - text: "Enter your e-mail address at https://example.com/reset to get a link for setting a new password or PIN. The link works for 60 minutes; check your spam folder if you do not see it."
  utter_registration_problems:
    - text: "If sign-up fails, try again at https://example.com/register and check your spam folder for the confirmation e-mail. If your address is already in use, reset the password at https://example.com/reset. For any other error, send a screenshot to support@example.com."
  utter_review:
    - text: "To review a product, open Account > Orders, pick the item and choose Write a review. Feedback on the shop or its service can go to feedback@example.com."
  utter_set_up_shipping_address:
    - text: "To add a shipping address, open Account > Addresses and choose Add address. You can save several and pick one at checkout."
  utter_switch_account:
    - text: "To use another account or profile, open the Account menu and choose Switch account. To move to another account tier, go to Account > Settings > Plan."
  utter_track_order:
    - text: "I can look up an order by its number, which is in your confirmation e-mail and under Account > Orders."
  utter_track_refund:
    - text: "You can see the status of your refund under Account > Orders > Refunds. Refunds arrive within 5 business days of the return reaching us; if yours is later than that, write to support@example.com with the order number."
  utter_damaged_item:
    - text: "For a broken, wrong or missing item, open Account > Orders within 30 days of delivery and choose Report a problem, adding a photo if you can. You can choose a free replacement or a full refund."
  utter_greet:
    - text: "Hello, I'm the Harbour Goods support bot. What can I help you with?"
      buttons:
        - title: Track an order
          payload: /track_order
        - title: Get a refund
          payload: /get_refund
        - title: See what I can ask
          payload: /help
  utter_goodbye:
    - text: "Goodbye, and thank you for visiting Harbour Goods."
  utter_thank:
    - text: "You're welcome."
  utter_affirm:
    - text: "All right. What else can I help you with?"
  utter_go_on:
    - text: "All right."
  utter_greet_again:
    - text: "Hello."
  utter_deny:
    - text: "All right. If you need something else, tell me in a few words."
  utter_bot_challenge:
    - text: "I'm a bot, the automated assistant of Harbour Goods. You can ask for a human agent at any time by writing \"talk to a person\"."
  utter_help:
    - text: "I can track an order and answer questions about orders, delivery, refunds, payments, invoices and your account."
      buttons:
        - title: Track an order
          payload: /track_order
        - title: Get a refund
          payload: /get_refund
        - title: Report a damaged item
          payload: /damaged_item
        - title: Reset my password
          payload: /recover_password
        - title: Talk to a person
          payload: /contact_human_agent
  utter_inform:
    - text: "An order number has 5 to 15 digits, with no spaces or letters."
  utter_stop:
    - text: "All right, we'll leave that. What else can I help you with?"
  utter_praise:
    - text: "If you would like to tell other shoppers, you can leave a review under Account > Orders > Write a review."
  utter_out_of_scope:
    - text: "I can only help with Harbour Goods orders, delivery, refunds, payments, invoices and accounts."
  utter_ask_order_number:
    - text: "What is your order number? In this demo, you can try order 10482."
  utter_default:
    - text: "Which of these is closest to what you need?"
      buttons:
        - title: Track an order
          payload: /track_order
        - title: Get a refund
          payload: /get_refund
        - title: See what I can ask
          payload: /help
        - title: Talk to a person
          payload: /contact_human_agent

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
