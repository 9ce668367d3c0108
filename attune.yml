# Attune's settings. Every process reads this file when it starts, and no change here needs
# retraining. docs/configuration.md lists them all, and how ATTUNE_* variables override them.

desk:
  name: Harbour Goods

escalation:
  teams:
    billing:
      intents: [check_invoice, get_invoice, get_refund, payment_issue, track_refund]
    orders:
      intents: [cancel_order, change_order, damaged_item, delivery_period, track_order]
  # hours:
  #   timezone: America/New_York
  #   days: {mon: ["08:00-20:00"], tue: ["08:00-20:00"]}

# responder:
#   generator: openai
#   url: http://localhost:11434/v1
#   model: llama3.2
